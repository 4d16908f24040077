//! The ends of IDs, such as `1999/a` and `a` for `codeforces/1999/a`, and what each of them means.

use std::collections::{HashMap, HashSet};

use crate::model::{escaped, natural_order};

/// How many meanings of an ambiguous name its error shows.
const MAX_LISTED: usize = 8;

/// The IDs of a workspace's problems and folders of problems, as seen from one folder.
pub struct ShortNames {
    /// In natural order.
    ids: Vec<String>,
    /// Positions in `ids`, by each of their ends in lower case.
    by_end: HashMap<String, Vec<usize>>,
    /// The ID of the current folder with a slash after it, or only a slash if it has no ID.
    here: String,
}

impl ShortNames {
    pub fn new(problems: &[String], here: &str) -> Self {
        let ids: HashSet<&str> = problems.iter().flat_map(|id| with_folders(id)).collect();
        let mut ids: Vec<String> = ids.into_iter().map(String::from).collect();
        ids.sort_by(|a, b| natural_order(a, b));
        let mut by_end: HashMap<_, Vec<_>> = HashMap::new();
        for (position, id) in ids.iter().enumerate() {
            for end in ends(id) {
                by_end.entry(end.to_lowercase()).or_default().push(position);
            }
        }
        Self { ids, by_end, here: format!("{here}/") }
    }

    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// Whether `id` is directly in the current folder, or in the one above it.
    pub fn is_beside(&self, id: &str) -> bool {
        let folders = &id[..id.rfind('/').map_or(0, |slash| slash + 1)];
        self.here.strip_prefix(folders).is_some_and(|rest| rest.matches('/').count() <= 1)
    }

    /// The IDs that `end` fits best. One beside the current folder comes first, then one in the same
    /// letter case, and then one that has no other parts.
    pub fn meanings(&self, end: &str) -> Vec<&str> {
        let positions = self.by_end.get(&end.to_lowercase()).into_iter().flatten();
        let mut ids: Vec<&str> = positions.map(|&position| self.ids[position].as_str()).collect();
        let rank = |id: &str| {
            let own_end = ends(id).nth_back(end.matches('/').count()).unwrap_or(id);
            let folders = &id[..id.len() - own_end.len()];
            let nearness = if self.here.starts_with(folders) { folders.len() } else { 0 };
            (nearness, own_end == end, folders.is_empty())
        };
        let best = ids.iter().map(|id| rank(id)).max();
        ids.retain(|id| Some(rank(id)) == best);
        ids
    }
}

/// Each folder that a name is in, and then the name.
pub fn with_folders(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash]).chain([name])
}

/// The whole name, and then what follows each slash in it.
pub fn ends(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    let shorter = name.match_indices('/').map(|(slash, _)| &name[slash + 1..]);
    std::iter::once(name).chain(shorter)
}

/// The error for a name that has several meanings.
pub fn ambiguous_name(name: &str, meanings: &[impl AsRef<[u8]>]) -> String {
    let mut listed: Vec<String> = meanings.iter().take(MAX_LISTED).map(escaped).collect();
    let last = match meanings.len() - listed.len() {
        0 => listed.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    format!("`{}` could be {} or {last}; type more of it", escaped(name), listed.join(", "))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_end_means_the_nearest_id() {
        let ids = ["abc/1/B", "abc/1/c", "cf/1/a", "cf/1/b", "cf/10/a", "cf/10/ba", "d", "x/d"];
        for (here, end, expected) in [
            ("", "ba", "cf/10/ba"),
            ("", "a", "cf/1/a cf/10/a"),
            ("", "0/a", ""),
            ("", "10", "cf/10"),
            ("", "1", "abc/1 cf/1"),
            ("", "C", "abc/1/c"),
            ("", "b", "cf/1/b"),
            ("", "D", "d"),
            ("cf/10", "a", "cf/10/a"),
            ("cf/10/ba/notes", "A", "cf/10/a"),
            ("cf/10/a", "1", "cf/1"),
            ("abc/1/c", "b", "abc/1/B"),
            ("abc/1/c", "a", "cf/1/a cf/10/a"),
        ] {
            let names = ShortNames::new(&ids.map(String::from), here);
            assert_eq!(names.meanings(end).join(" "), expected, "{end} in {here}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_id_means_itself(ids in prop::collection::vec("[aAİ1]{1,2}(/[aAİ1]{1,2}){0,3}", 1..8)) {
            let names = ShortNames::new(&ids, "");
            for id in &ids {
                prop_assert_eq!(names.meanings(id), [id]);
            }
        }
    }
}
