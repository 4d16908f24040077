//! The name under which a grader imports the solution.
//!
//! A judge saves each submission under that name, whatever its file was called. Here a problem has
//! several solutions side by side, so the name must lead to the one that is judged, and never to a
//! neighbour.

use std::collections::BTreeSet;
use std::path::Path;

use crate::build::environment::is_among;
use crate::bundle::{self, FileReference};
use crate::model::{Source, Syntax};

/// Those that a grader may well use. Any other is told from the solution by how it is used.
const STANDARD_MODULES: &str = "__future__ __main__ abc argparse array ast atexit base64 bisect \
    builtins cmath collections contextlib copy ctypes dataclasses datetime decimal enum fileinput \
    fractions functools gc hashlib heapq importlib inspect io itertools json logging math mmap \
    multiprocessing numbers operator os pathlib pickle platform queue random re resource runpy \
    secrets select signal statistics string struct subprocess sys tempfile threading time \
    traceback types typing warnings";

/// The places at which `text` takes in other files of code, one of which may be the solution.
pub fn references(text: &str, solution: &Source) -> Vec<FileReference> {
    match solution.file_type.syntax {
        Syntax::C | Syntax::Cpp => {
            let is_code = |name: &str| solution.language.has_extension_of(name.as_ref());
            let mut all = bundle::quoted_includes(text);
            all.retain(|include| !include.is_conditional && is_code(&include.file));
            all
        }
        Syntax::Rust => bundle::rust_files(text),
        Syntax::Python => python_imports(text),
        Syntax::Java | Syntax::Other => Vec::new(),
    }
}

fn python_imports(text: &str) -> Vec<FileReference> {
    let code = text.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    let lines = code.flat_map(str::lines).flat_map(|line| line.split('#').next());
    let mut modules = BTreeSet::new();
    for statement in lines.flat_map(|line| line.split([';', ':'])).map(str::trim) {
        let list = match statement.split_once(char::is_whitespace) {
            Some(("import", list)) => list,
            Some(("from", rest)) => rest.split_once(" import").unwrap_or_default().0,
            _ => {
                let calls = ["import_module(", "__import__("].into_iter();
                let mut arguments = calls.filter_map(|call| Some(statement.split_once(call)?.1));
                let literal = arguments.next().and_then(|rest| rest.strip_prefix(['"', '\'']));
                literal.and_then(|rest| words(rest).next()).unwrap_or_default()
            }
        };
        modules.extend(list.split(',').filter_map(|item| words(item).next()));
    }
    modules.retain(|name| !is_among(name, STANDARD_MODULES));
    let reference = |name: &str| FileReference {
        name: name.into(),
        file: format!("{name}.py"),
        ..FileReference::default()
    };
    modules.into_iter().map(reference).collect()
}

/// The reference that has a usual name, or through which the grader uses what the solution defines.
pub fn evident<'a>(
    references: &'a [FileReference],
    grader: &str,
    solution: &Source,
    text: &str,
) -> Option<&'a FileReference> {
    let stem = solution.path.file_stem().unwrap_or_default().to_string_lossy();
    let named = |name: &str| references.iter().find(|it| it.name.eq_ignore_ascii_case(name));
    let all = Vec::from_iter(words(text));
    let definitions = all.windows(2).filter(|pair| is_among(pair[0], "def class fn struct"));
    let defined = BTreeSet::from_iter(definitions.map(|pair| pair[1]));
    let is_used = |reference: &&FileReference| {
        let name = &reference.name;
        let paths = [format!("{name}."), format!("{name}::")];
        let members = paths.iter().flat_map(|path| grader.split(path).skip(1));
        let members = members.filter_map(|rest| words(rest).next());
        let lists = [format!("from {name} import"), format!("{name}::{{")];
        let imported = lists.iter().flat_map(|start| grader.split(start).skip(1));
        let imported = imported.filter_map(|rest| rest.lines().next()).flat_map(words);
        let used = Vec::from_iter(members.chain(imported));
        // A helper of the grader may share one name with the solution, such as `new` or `read`.
        2 * used.iter().filter(|word| defined.contains(*word)).count() > used.len()
    };
    let by_use = only(references.iter().filter(is_used));
    named("main").or_else(|| named("solution")).or(by_use).or_else(|| named(&stem))
}

/// The only reference, or else the only one that has no file in the grader's `folder`.
pub fn remaining<'a>(references: &'a [FileReference], folder: &Path) -> Option<&'a FileReference> {
    let is_missing =
        |it: &&FileReference| !folder.join(&it.file).exists() && !folder.join(&it.name).is_dir();
    only(references.iter()).or_else(|| only(references.iter().filter(is_missing)))
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn imported(text: &str) -> String {
        Vec::from_iter(python_imports(text).into_iter().map(|it| it.name)).join(" ")
    }

    #[test]
    fn python_imports_are_found_however_they_are_written() {
        let text = "'''\nimport no\n'''\r\nimport sys, a as b, c.d  # import no\r\n\
                    def f():\n    from e import (g,\n        h)\ntry: import i; import j\n\
                    k = __import__('l')\nm = importlib.import_module(name)\nfrom_here = 1\n";
        assert_eq!(imported(text), "a c e i j l");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_comment_imports_nothing(comment in "(import |from |[a,;:é. ]){0,10}") {
            prop_assert_eq!(imported(&format!("import task #{comment}\n")), "task");
        }
    }
}
