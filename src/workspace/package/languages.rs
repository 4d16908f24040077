//! The languages of a package's programs, which were written for problemtools' commands.

use std::sync::Arc;

use crate::model::Language;
use crate::workspace::Languages;

const STANDARD: &str = "-std=gnu++23";

/// Reads the code, and tries its imports of installed modules, since PyPy often lacks NumPy and the
/// newest parts of Python. None of the submission's own code runs.
const PYPY_CHECK: &str = r#"
import ast, os, sys
sys.tracebacklimit = 0
path = sys.argv[1]
tree = ast.parse(open(path, "rb").read(), path)
compile(tree, path, "exec")
own = [name.split(".")[0] for name in os.listdir(os.path.dirname(path) or ".")]
for node in tree.body:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom) and node.level == 0:
        modules = [node.module]
    else:
        continue
    if not any(module.split(".")[0] in own for module in modules):
        exec(compile(ast.Module([node], []), path, "exec"), dict())
"#;

const NO_PYPY: &str = "packages time Python on PyPy, which is often much faster; install pypy3";
const NOT_ON_PYPY: &str = "packages time Python on PyPy, but the pypy3 here cannot run this code";

/// C++23 for any program. The usual standard remains for an old compiler, and for old code whose
/// names C++23 has taken.
pub fn of_program(languages: &Languages, usual: &Arc<Language>) -> Arc<Language> {
    if usual.name != "cpp" || languages.is_customised(usual) {
        return usual.clone();
    }
    let mut language = Language { fallback: Some(usual.clone()), ..Language::clone(usual) };
    let words = language.compile.iter_mut().chain(&mut language.debug);
    words.filter(|word| word.starts_with("-std=")).for_each(|word| *word = STANDARD.into());
    Arc::new(language)
}

/// PyPy as well. A validator has time to spare, and starts sooner without it.
pub fn of_submission(languages: &Languages, usual: &Arc<Language>) -> Arc<Language> {
    if usual.name != "python" || languages.is_customised(usual) {
        return usual.clone();
    }
    let slow = |why| Arc::new(Language { slowness: Some(why), ..Language::clone(usual) });
    if which::which("pypy3").is_err() {
        return slow(NO_PYPY);
    }
    Arc::new(Language {
        compile: ["pypy3", "-I", "-c", PYPY_CHECK, "{source}"].map(String::from).into(),
        run: ["pypy3", "-B", "{source}"].map(String::from).into(),
        fallback: Some(slow(NOT_ON_PYPY)),
        ..Language::clone(usual)
    })
}

/// The language for one of the format's codes, such as `python3` or `cppgmp`, if it is set up.
pub fn with_code<'a>(languages: &'a Languages, code: &str) -> Option<&'a Arc<Language>> {
    let name = match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        _ => code,
    };
    languages.named(code).or_else(|_| languages.named(name)).ok()
}
