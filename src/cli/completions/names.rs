//! The names that a shell is offered. An error only makes the list shorter.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::position::{Position, Wanted};
use crate::disk;
use crate::model::{escaped, natural_order};
use crate::workspace::{self, Overrides, Workspace, ends, with_folders};

/// Reading the cases of a whole archive would keep the user waiting.
const MAX_PROBLEMS: usize = 30;

/// Those that start with what has been typed, in any letter case.
pub fn at(position: &Position) -> Vec<String> {
    let start = position.start.to_lowercase();
    let fits = |name: &str| name.to_lowercase().starts_with(&start) && is_printable(name);
    let names = match &position.wanted {
        Wanted::Target => ids(position.start, fits),
        Wanted::Case => cases(position, fits),
        Wanted::List(choices) => {
            let earlier = position.start.trim_end_matches(|character| character != ',');
            let unused =
                choices.iter().filter(|choice| !earlier.split(',').any(|it| it == *choice));
            Ok(unused
                .map(|choice| format!("{earlier}{choice}"))
                .filter(|list| fits(list))
                .collect())
        }
    };
    let mut names = Vec::from_iter(names.unwrap_or_default());
    names.sort_by(|a, b| natural_order(a, b));
    names
}

/// Whole IDs, and the ends that mean one of them. Before anything is typed, the only ends are the
/// names of the problems in and beside the current folder.
fn ids(start: &str, fits: impl Fn(&str) -> bool) -> Result<BTreeSet<String>> {
    let here = disk::current_folder()?;
    let names = Workspace::around(&here)?.short_names(&here);
    let all: BTreeSet<&str> = names.ids().iter().flat_map(|id| ends(id)).collect();
    let is_offered = |end: &&str| match names.meanings(end).as_slice() {
        [id] if start.is_empty() => id == end || names.is_beside(id) && !end.contains('/'),
        meanings => meanings.len() == 1,
    };
    Ok(all.into_iter().filter(|end| fits(end)).filter(is_offered).map(String::from).collect())
}

/// Cases and groups, and once something is typed, the ends that only one of them has.
fn cases(position: &Position, fits: impl Fn(&str) -> bool) -> Result<BTreeSet<String>> {
    let overrides =
        Overrides { cases: position.case_folder.map(from_home), ..Overrides::default() };
    let targets = position.targets.iter().map(|name| from_home(name).to_string_lossy().into());
    let targets = workspace::resolve(&Vec::from_iter(targets), &overrides)?;
    let mut names = BTreeSet::new();
    for loaded in targets.iter().take(MAX_PROBLEMS).flat_map(|target| target.load(&overrides)) {
        for case in loaded.problem.cases {
            names.extend(with_folders(&case.name).map(String::from));
        }
    }
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for end in names.iter().flat_map(|name| ends(name)).filter(|end| fits(end)) {
        *counts.entry(end).or_default() += 1;
    }
    counts.retain(|end, count| names.contains(*end) || *count == 1 && !position.start.is_empty());
    Ok(counts.into_keys().map(String::from).collect())
}

/// The folders and source files whose paths start with `start`. A folder ends with a slash.
pub fn paths(start: &str) -> Result<Vec<String>> {
    let workspace = Workspace::around(&disk::current_folder()?)?;
    let (folder, name_start) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
    let offered = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let is_hidden = name.starts_with('.') && name_start.is_empty();
        if is_hidden || !name.starts_with(name_start) || !is_printable(name) {
            return None;
        }
        let source = || workspace.languages.can_run(&path).then(|| format!("{folder}{name}"));
        if path.is_dir() { Some(format!("{folder}{name}/")) } else { source() }
    };
    let mut paths =
        Vec::from_iter(disk::children(&Path::new(".").join(folder)).filter_map(offered));
    paths.sort_by(|a, b| natural_order(a, b));
    Ok(paths)
}

/// A line break or an escape sequence in a name must reach neither the script nor the terminal.
fn is_printable(name: &str) -> bool {
    escaped(name) == name
}

/// The shell expands `~/` only when it runs the line.
fn from_home(word: &str) -> PathBuf {
    let below_home = || Some(std::env::home_dir()?.join(word.strip_prefix("~/")?));
    below_home().unwrap_or_else(|| word.into())
}
