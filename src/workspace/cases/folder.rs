//! Finding the cases in a folder, in whichever layout they are.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::file_names::{FileRole, interpretations};
use super::pairing::{Pairing, pair};
use crate::disk::{self, shown};
use crate::model::{Case, Data, escaped, natural_order};
use crate::workspace::walk::{WalkEntry, walk};

#[derive(Default)]
pub struct FoundCases {
    /// In natural order.
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
    /// The files that are not part of any case.
    pub ignored_files: Vec<PathBuf>,
}

/// Every case at or below `folder`; none if there is no such folder.
pub fn find(folder: &Path) -> Result<FoundCases> {
    find_within(folder, |_| true)
}

/// Like [`find`] for a folder that the user named, which may hold only inputs, as the `in/` of a
/// heuristic contest does. The `out/` beside that one holds outputs rather than answers.
pub fn find_given(folder: &Path) -> Result<FoundCases> {
    let mut found = search(folder, |_| true, true)?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if found.cases.is_empty() && FileRole::Input.is_folder(&name) {
        let files = std::mem::take(&mut found.ignored_files);
        found.warnings.clear();
        collect(files, folder.parent().unwrap_or(folder), true, &mut found)?;
    }
    Ok(found)
}

/// The same as [`find`], entering only the subfolders that `enter` allows.
pub fn find_within(folder: &Path, enter: impl Fn(&Path) -> bool) -> Result<FoundCases> {
    search(folder, enter, false)
}

fn search(folder: &Path, enter: impl Fn(&Path) -> bool, is_given: bool) -> Result<FoundCases> {
    let mut found = FoundCases::default();
    if folder.symlink_metadata().is_err() {
        return Ok(found);
    }
    let mut files = Vec::new();
    walk(folder, |path, entry| {
        if path != folder && is_ignored(path) {
            return Ok(false);
        }
        match entry {
            WalkEntry::Folder => return Ok(enter(path)),
            // A broken link may be named like a case, and that case must fail instead of disappearing.
            WalkEntry::File | WalkEntry::Broken => files.push(path.to_owned()),
            WalkEntry::Special => match disk::refuse_special(path) {
                Err(error) if is_named_like_a_case(path.strip_prefix(folder)?) => {
                    found.warnings.push(format!("skipped {}: {}", shown(path), error.root_cause()));
                }
                Err(_) => {}
                Ok(()) => files.push(path.to_owned()),
            },
            WalkEntry::Circle => {
                found.warnings.push(format!("skipped {}: the link leads in a circle", shown(path)));
            }
            WalkEntry::Unreadable(error) => {
                bail!("cannot list the cases in {}: {error}; check its permissions", shown(path))
            }
        }
        Ok(false)
    })?;
    collect(files, folder, is_given, &mut found)?;
    Ok(found)
}

/// Makes cases of `files`, named by their paths from `top`.
fn collect(files: Vec<PathBuf>, top: &Path, is_given: bool, found: &mut FoundCases) -> Result<()> {
    let below = Vec::from_iter(files.iter().map(|it| disk::relative_to(top, it)));
    let relative = Vec::from_iter(below.iter().map(|path| path.to_string_lossy()));
    let relative: Vec<&str> = relative.iter().map(AsRef::as_ref).collect();
    let Pairing { cases, lone_inputs, orphans, last_outputs, duplicate_answers } =
        pair(&relative, |file| !is_compilers_output(&files[file]));
    if let Some([a, b]) =
        duplicate_answers.map(|duplicate_answers| duplicate_answers.map(|file| shown(&files[file])))
    {
        bail!("{a} and {b} are both the answer of one case; remove one");
    }
    let last_output =
        "cpbooster keeps the last output there; if it is the answer, change .out to .ans";
    for (skipped, reason) in [(orphans, "an answer with no input"), (last_outputs, last_output)] {
        let warning = |file: usize| format!("skipped {}: {reason}", shown(&files[file]));
        found.warnings.extend(skipped.into_iter().map(warning));
    }

    let mut is_used = vec![false; files.len()];
    for case in if is_given && cases.is_empty() { lone_inputs } else { cases } {
        let mut data = |file: usize| {
            is_used[file] = true;
            Data::File(files[file].clone())
        };
        found.cases.push(Case::new(escaped(case.name), data(case.input), case.answer.map(data)));
    }
    let unused = files.into_iter().zip(is_used).filter(|(_, is_used)| !is_used);
    found.ignored_files = unused.map(|(file, _)| file).collect();
    found.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    if let Some([a, b]) = found.cases.array_windows().find(|[a, b]| a.name == b.name) {
        let [first, second] = [a, b].map(|case| case.input.path().map(shown).unwrap_or_default());
        bail!("{first} and {second} would both be the case `{}`; rename or remove one", a.name);
    }
    Ok(())
}

/// `, and ignored a, b, c and 2 more`, for a message that says there are no cases.
pub fn describe_ignored(files: &[PathBuf]) -> String {
    let (named, rest) = files.split_at(files.len().min(4));
    let named: Vec<String> = named.iter().map(|file| shown(file)).collect();
    match (named.join(", "), rest.len()) {
        (named, _) if named.is_empty() => named,
        (named, 0) => format!(", and ignored {named}"),
        (named, more) => format!(", and ignored {named} and {more} more"),
    }
}

/// Whether this file is an input or an answer, judging by its name and the name of its folder.
pub fn is_named_like_a_case(path: &Path) -> bool {
    let above = path.parent().and_then(Path::parent).unwrap_or(Path::new(""));
    let below = disk::relative_to(above, path);
    let text = below.to_string_lossy();
    let is_clear =
        |role| interpretations(&text, role).iter().any(|interpretation| interpretation.is_clear);
    !is_ignored(path)
        && (is_clear(FileRole::Input) || is_clear(FileRole::Answer))
        && !is_compilers_output(path)
}

/// `a.out` is either the answer to `a.in`, or the ELF or Mach-O file that `g++ a.cpp` made. The
/// same holds for `a.o`, and for a file with no extension.
fn is_compilers_output(path: &Path) -> bool {
    let mut start = [0; 4];
    (path.ends_with("a.out") || path.extension().is_none_or(|extension| extension == "o"))
        && disk::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// Hidden files, editors' backups, and the inputs that BAPCtools keeps to test validators.
fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || ["invalid_input", "invalid_answer", "invalid_output", "valid_output", "__MACOSX"]
            .contains(&name.trim_end_matches('s'))
}
