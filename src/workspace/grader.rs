//! Finding a contest's grader, which is built together with each solution.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::languages::Languages;
use super::walk::files_in;
use crate::disk::{self, shown};
use crate::model::{ForLanguages, Grader, Source, Syntax, did_you_mean};

/// The file, and its siblings in other languages. `origin` is the flag or the file that names it.
pub fn load(path: &Path, origin: &str, languages: &Languages) -> Result<Grader> {
    let path = std::path::absolute(path)?;
    let name = path.file_name().unwrap_or_default();
    // A link stays a link, because the headers and the siblings are beside it.
    let folder = path.parent().and_then(|folder| disk::real_path(folder).ok());
    let files = folder.as_deref().map(files_in).unwrap_or_default();
    let path = folder.map_or(path.clone(), |folder| folder.join(name));
    disk::refuse_special(&path)?;
    let names = files.iter().filter_map(|file| file.file_name()?.to_str());
    ensure!(
        path.is_file(),
        "{origin} names the grader {}, but there is no such file{}",
        shown(&path),
        match did_you_mean(&name.to_string_lossy(), names) {
            hint if hint.is_empty() => "; add it, or correct the name".into(),
            hint => hint,
        },
    );
    ensure!(
        languages.is_code(&path),
        "{origin} names the grader {}, which is in no language that judge knows; name its source \
         file, such as grader.cpp",
        shown(&path),
    );
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let siblings = languages.files_named(&stem, &files).into_iter().filter(|file| **file != path);
    let part =
        |file: &PathBuf| ForLanguages { languages: languages.using(file), part: file.clone() };
    Ok(Grader::Files([&path].into_iter().chain(siblings).map(part).collect()))
}

/// A warning for a solution that cannot start by itself, if a grader is near. `files` are beside it.
pub fn suggestion(solution: &Source, files: &[PathBuf], languages: &Languages) -> Option<String> {
    let folder = files.iter().find(|file| file.ends_with("grader"));
    let inner = folder.map(|folder| files_in(folder)).unwrap_or_default();
    let mut near = [files, &inner].into_iter().flat_map(|all| languages.files_named("grader", all));
    let language = &solution.language;
    let grader = near.find(|file| languages.using(file).contains(&language.name))?;
    let text = disk::read_text(&solution.path).ok()?;
    let mut commands = language.compile.iter().chain(&language.run);
    if can_start(&text, solution.file_type.syntax) || commands.any(|it| it.contains("grader")) {
        return None;
    }
    let folder = solution.path.parent()?;
    Some(format!(
        "{} has no main program; to build it with {}, add the line grader = {:?} to {}",
        shown(&solution.path),
        shown(grader),
        disk::slashed(grader.strip_prefix(folder).ok()?),
        shown(&folder.join("problem.toml")),
    ))
}

/// True in doubt.
fn can_start(text: &str, syntax: Syntax) -> bool {
    let is_definition = |line: &str| {
        let starts = ["def ", "class ", "import ", "from ", "sys.setrecursionlimit"];
        !line.starts_with(char::is_alphabetic)
            || starts.iter().any(|start| line.starts_with(start))
            || line
                .split('(')
                .next()
                .is_some_and(|start| start.contains('=') && !start.contains(':'))
    };
    let has_main = text.match_indices("main").any(|(at, word)| {
        let is_whole = !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
        is_whole && text[at + word.len()..].trim_start().starts_with('(')
    });
    match syntax {
        Syntax::Python => !text.lines().all(is_definition),
        Syntax::C | Syntax::Cpp => {
            has_main || text.lines().any(|line| line.starts_with('#') && line.contains("grader.c"))
        }
        Syntax::Rust | Syntax::Java | Syntax::Other => has_main || text.contains("grader::main"),
    }
}
