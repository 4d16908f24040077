//! Finding the cases in a folder, in whichever layout they are.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::layout::{LAYOUTS, Match};
use crate::disk::shown;
use crate::model::{Case, Data, natural_order, visible};

#[derive(Default)]
pub struct Found {
    /// In natural order.
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
}

/// Every case at or below `folder`; none if there is no such folder.
pub fn find(folder: &Path) -> Result<Found> {
    find_within(folder, |_| true)
}

/// The same, entering only the subfolders that `enter` allows.
pub fn find_within(folder: &Path, enter: impl Fn(&Path) -> bool) -> Result<Found> {
    let mut found = Found::default();
    if folder.symlink_metadata().is_err() {
        return Ok(found);
    }
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || (!is_ignored(&name) && (!entry.file_type().is_dir() || enter(entry.path())))
    });
    for entry in walk {
        let path = match entry {
            Ok(entry) if is_compilers_output(entry.path()) => continue,
            Ok(entry) if entry.file_type().is_file() => entry.into_path(),
            Ok(_) => continue,
            Err(error) => match error.path() {
                Some(path)
                    if path.file_name().is_some_and(|name| is_ignored(&name.to_string_lossy())) =>
                {
                    continue;
                }
                Some(path)
                    if error.loop_ancestor().is_some() || (path.is_symlink() && is_loop(path)) =>
                {
                    found
                        .warnings
                        .push(format!("skipped {}: the link leads in a circle", shown(path)));
                    continue;
                }
                // A broken link may be named like a case, which must then fail rather than vanish.
                Some(path) if path.is_symlink() && path != folder => path.to_owned(),
                path => bail!(
                    "cannot list the cases in {}: {}; check its permissions",
                    shown(path.unwrap_or(folder)),
                    error.io_error().map(ToString::to_string).unwrap_or_default(),
                ),
            },
        };
        files.push((path.strip_prefix(folder)?.to_string_lossy().into_owned(), path));
    }
    files.sort();
    pair(&files, &mut found)?;
    found.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    if let Some([a, b]) = found.cases.array_windows().find(|[a, b]| a.name == b.name) {
        let [first, second] = [a, b].map(|case| case.input.path().map(shown).unwrap_or_default());
        bail!("{first} and {second} would both be the case `{}`; rename or remove one", a.name);
    }
    Ok(found)
}

/// Whether some layout would take this file for an input or an answer.
pub fn is_named_like_a_case(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut patterns = LAYOUTS.iter().flat_map(|layout| {
        layout.answers.iter().chain((!layout.needs_answer).then_some(&layout.input))
    });
    let text = path.to_string_lossy();
    !is_ignored(&name)
        && !is_compilers_output(path)
        && patterns.any(|pattern| Match::of(pattern, &text).is_some())
}

/// `a.out` is either the answer to `a.in` or what `g++ a.cpp` left: an ELF or a Mach-O file.
fn is_compilers_output(path: &Path) -> bool {
    let start = || Data::File(path.into()).slice(0, 4).unwrap_or_default();
    path.ends_with("a.out") && matches!(start().as_slice(), b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// Hidden files, editors' backups, and the inputs that BAPCtools keeps to test validators.
fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || ["invalid_input", "invalid_answer", "invalid_output", "valid_output", "__MACOSX"]
            .contains(&name.trim_end_matches('s'))
}

fn is_loop(link: &Path) -> bool {
    link.metadata().is_err_and(|error| {
        error.kind() != std::io::ErrorKind::NotFound
            && error.kind() != std::io::ErrorKind::PermissionDenied
    })
}

fn pair(files: &[(String, PathBuf)], found: &mut Found) -> Result<()> {
    let mut by_lowercase: HashMap<String, Vec<&(String, PathBuf)>> = HashMap::new();
    for file in files {
        by_lowercase.entry(file.0.to_ascii_lowercase()).or_default().push(file);
    }
    let mut taken = HashSet::new();
    for (relative, path) in files {
        let mut unanswered = None;
        let mut answered = None;
        for layout in &LAYOUTS {
            let Some(input) = Match::of(layout.input, relative) else { continue };
            let mut answers = Vec::new();
            for pattern in layout.answers {
                let alike = by_lowercase.get(&input.path(pattern).to_ascii_lowercase());
                answers.extend(choose(
                    alike.map_or(&[], Vec::as_slice),
                    pattern,
                    &input,
                    &by_lowercase[&relative.to_ascii_lowercase()],
                )?);
            }
            if let Some(&best) = answers.first() {
                answered = Some((input.name(), Some(Data::File(best.clone()))));
                taken.extend(answers);
                break;
            }
            unanswered = unanswered.or((!layout.needs_answer).then(|| (input.name(), None)));
        }
        if let Some((name, answer)) = answered.or(unanswered) {
            found.cases.push(Case::new(visible(name), Data::File(path.clone()), answer));
            taken.insert(path);
        }
    }

    for (relative, path) in files.iter().filter(|(_, path)| !taken.contains(path)) {
        if LAYOUTS
            .iter()
            .flat_map(|layout| layout.answers)
            .any(|pattern| Match::of(pattern, relative).is_some())
        {
            found.warnings.push(format!("skipped {}: an answer with no input", shown(path)));
        }
    }
    Ok(())
}

/// Among files that differ only in letter case, the one that answers `input`. `rivals` are the
/// inputs that differ from it only in letter case, itself included.
fn choose<'a>(
    alike: &[&'a (String, PathBuf)],
    pattern: &str,
    input: &Match,
    rivals: &[&(String, PathBuf)],
) -> Result<Option<&'a PathBuf>> {
    let exact =
        alike.iter().filter(|(relative, _)| Match::of(pattern, relative).as_ref() == Some(input));
    let exact: Vec<_> = exact.copied().collect();
    match if exact.is_empty() && rivals.len() == 1 { alike } else { &exact } {
        [] => Ok(None),
        [(_, only)] => Ok(Some(only)),
        [(_, a), (_, b), ..] => {
            bail!("{} and {} both answer one case; remove one", shown(a), shown(b))
        }
    }
}
