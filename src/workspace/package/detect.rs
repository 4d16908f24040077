//! Which folders are packages.

use std::path::Path;

use crate::workspace::walk::is_present;

pub fn is_package(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini"].iter().any(|name| is_present(&folder.join(name)))
}

/// The package that `place` is, or that it holds some of the cases of.
pub fn owning_cases(place: &Path) -> Option<&Path> {
    let is_owner = |folder: &&Path| *folder == place || place.starts_with(folder.join("data"));
    place.ancestors().filter(is_owner).find(|folder| is_package(folder))
}
