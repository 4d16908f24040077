//! Where a problem with an objective keeps its best scores and its outputs.

use std::path::{Component, Path};

use anyhow::Result;

use super::target::Target;
use crate::disk;
use crate::model::{CaseStorage, ScoreStorage};

const SCORES: &str = "scores";

/// `chosen` is the place given to `--cases`.
pub fn of(target: &Target, cases: &CaseStorage, chosen: Option<&Path>) -> Result<ScoreStorage> {
    let Target { workspace, folder, .. } = target;
    let in_folder = |folder: &Path, name: &str| ScoreStorage {
        folder: folder.join(SCORES).join(name),
        solutions: folder.into(),
    };
    Ok(match (workspace.root.as_ref().zip(workspace.id_of(folder)), chosen) {
        (Some((root, id)), _) => ScoreStorage { solutions: folder.clone(), ..in_folder(root, &id) },
        _ if workspace.is_problem(folder) => in_folder(folder, ""),
        // Standalone files are versions of one solution if they have the same cases.
        (None, Some(place)) => {
            let here = disk::current_folder()?;
            in_folder(&here, &name_for(place, &here))
        }
        (None, None) if cases.folder.is_dir() => {
            in_folder(folder, &name_for(&cases.folder, folder))
        }
        (None, None) => in_folder(folder, ""),
    })
}

/// One word, and never one such as `in`, which would make the outputs look like cases.
fn name_for(cases: &Path, from: &Path) -> String {
    let below = cases.strip_prefix(from).unwrap_or(cases);
    // A drive such as `D:` cannot be a part of a name.
    let names = below.components().filter(|part| matches!(part, Component::Normal(_)));
    let parts = names.map(|part| part.as_os_str().to_string_lossy());
    let parts = parts.filter(|part| part.contains(char::is_alphanumeric));
    let parts = Vec::from_iter(parts.chain(["cases".into()]));
    parts[parts.len().saturating_sub(3)..].join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_near_the_root_get_a_name_without_it() {
        let cases = if cfg!(windows) { r"D:\in" } else { "/in" };
        assert_eq!(name_for(cases.as_ref(), "elsewhere".as_ref()), "in-cases");
    }
}
