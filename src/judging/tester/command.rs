//! From the `tester` setting to the words of a command that runs in a scratch folder.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path};

use anyhow::{Context, Result, bail, ensure};

use crate::disk::{find_program, find_program_from, shown};
use crate::model::{escaped, split_command};

const COMMAND: &str = "{command}";
const INPUT: &str = "{input}";
const EXAMPLE: &str = "tester = \"python3 testing_tool.py -f {input} {command}\"";
const SCRIPTS: [&str; 5] = ["py", "sh", "js", "rb", "jar"];

/// The words of `line`, in which the files that it names are found from `base`.
pub fn words_of(line: &str, base: &Path) -> Result<Vec<OsString>> {
    let words = split_command(line).context("the tester has a quote that is never closed")?;
    ensure!(
        words.iter().any(|word| word.contains(COMMAND)),
        "the tester has no {COMMAND}, which stands for the solution; write it as in {EXAMPLE}"
    );
    ensure!(
        words[0] != COMMAND,
        "the tester must start with the tool's own command, as in {EXAMPLE}"
    );
    if let Some(word) = words.iter().find(|word| is_shell_operator(word)) {
        bail!(
            "the tester has `{}`, but no shell runs it. Its stdin is the input and its output is \
             kept, so it needs no redirection; for anything else, name a script",
            escaped(word)
        );
    }
    let find = |(index, word): (usize, &String)| {
        let (name, path) = (Path::new(word), base.join(word));
        if word.contains(COMMAND) || word.contains(INPUT) {
            return Ok(word.into());
        }
        if index == 0 {
            let program = find_program_from(base, word).or_else(|| find_program(&path));
            return program.map(OsString::from).with_context(|| missing_program(word, &path));
        }
        let is_script = name.extension().is_some_and(|own| SCRIPTS.iter().any(|it| own == *it));
        ensure!(
            index > 1 || !is_script || path.exists(),
            "the tester names {}, which is not there",
            shown(&path)
        );
        // A plain word, such as `test`, may be the name of a folder only by chance.
        let is_path = path.is_file() || word.contains(['/', MAIN_SEPARATOR, '.']) && path.exists();
        Ok(if is_path { path.into() } else { word.into() })
    };
    words.iter().enumerate().map(find).collect()
}

fn is_shell_operator(word: &str) -> bool {
    ["|", "||", "&&", ";"].contains(&word)
        || word.trim_start_matches(['1', '2', '&']).starts_with(['<', '>'])
}

fn missing_program(word: &str, path: &Path) -> String {
    match path.is_file() {
        true => format!(
            "the tester {} is not executable; put its interpreter before it, as in {EXAMPLE}",
            shown(path)
        ),
        false => format!(
            "the tester's `{}` is not a program here; check its path, or build it first",
            escaped(word)
        ),
    }
}

/// Puts the two files, which are in the folder that the tester runs in, in place of their names.
pub fn filled(word: &OsString, input: &Path, stand_in: &Path) -> OsString {
    let Some(text) = word.to_str() else { return word.clone() };
    text.replace(INPUT, &plain_path(input)).replace(COMMAND, &plain_path(stand_in)).into()
}

/// Many testers join their arguments for a shell and others do not, so no quoting suits them all.
fn plain_path(file: &Path) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "/._-".contains(it);
    match file.to_str().filter(|path| path.chars().all(is_plain)) {
        Some(path) => path.into(),
        None => format!("./{}", file.file_name().unwrap_or_default().display()),
    }
}
