//! Which IDs a new problem may have, and plain names made from any text.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::disk::{self, shown};
use crate::model::{escaped, truncated};
use crate::workspace::Workspace;

const MAX_PART_LENGTH: usize = 160;
const MAX_PARTS: usize = 8;

/// An ID must be safe as a path and in a shell, and must not hide another problem or be hidden by
/// one: a problem's folder is never searched for more.
pub fn check(workspace: &Workspace, problems: &Path, id: &str) -> Result<()> {
    if let Some(rule) = broken_rule(id) {
        bail!("`{}` cannot be a problem's ID: {rule}", truncated(&escaped(id), 60));
    }
    let folder = problems.join(id);
    for place in folder.ancestors().take_while(|place| *place != problems) {
        ensure!(!place.is_file(), "{} is a file; choose another ID", shown(place));
        ensure!(
            !place.join("Cargo.toml").exists() || workspace.is_problem(place),
            "{} is a crate; choose another ID",
            shown(place)
        );
        if place != folder && workspace.is_problem(place) {
            let beside = place.with_file_name(folder.file_name().unwrap_or_default());
            bail!(
                "{} is a problem, so it cannot hold `{id}`; rename it, or choose another ID, such as `{}`",
                shown(place),
                disk::path_name(beside.strip_prefix(problems)?),
            );
        }
    }
    ensure!(
        workspace.problem_folders(&folder)?.iter().all(|found| *found == folder),
        "{} is a folder of problems; choose an ID inside it, such as `{id}/a`",
        shown(&folder),
    );
    Ok(())
}

fn broken_rule(id: &str) -> Option<String> {
    let parts: Vec<&str> = id.split('/').collect();
    let is_plain = |part: &&str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
    };
    // A nested `problems` would mark the folder above it as a workspace.
    let is_reserved = ["lib", "target"].iter().any(|name| parts[0].eq_ignore_ascii_case(name))
        || parts.iter().any(|part| part.eq_ignore_ascii_case("problems"));
    if !parts.iter().all(is_plain) {
        Some(
            "use letters, digits and `-_.+`, starting with a letter or digit, as in `round-1/a`"
                .into(),
        )
    } else if let Some(part) = parts.iter().find(|part| !disk::is_allowed_name(part)) {
        Some(format!("this system does not allow a folder named `{part}`; choose another"))
    } else if parts.len() > MAX_PARTS || parts.iter().any(|part| part.len() > MAX_PART_LENGTH) {
        Some(format!("use at most {MAX_PARTS} parts of {MAX_PART_LENGTH} bytes"))
    } else {
        is_reserved.then(|| {
            "`lib`, `target` and `problems` are the workspace's own folders; choose another".into()
        })
    }
}

/// The ASCII words of `text`, in lower case with hyphens between them. It may be empty.
pub fn plain_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name[..name.len().min(48)].trim_matches(['-', '_']).to_owned()
}

/// A part of an ID, for a problem that its URL does not identify.
pub fn name_from_title(contest: &str, title: &str) -> String {
    let digest = disk::key([contest, title]);
    format!("{}-{}", plain_name(title), &digest[..6]).trim_start_matches('-').into()
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_allowed_id_stays_below_its_folder(id in r"([./\\ a1-]|\.\.|어){0,6}") {
            if broken_rule(&id).is_none() {
                let parts = Path::new(&id).components();
                prop_assert!(parts.clone().all(|part| matches!(part, Component::Normal(_))));
                prop_assert_eq!(parts.count(), id.split('/').count());
            }
        }

        #[test]
        fn any_text_gives_a_part_of_an_id(text in r"([_./' -]|\PC|[a-z]{9}){0,20}") {
            let name = plain_name(&text);
            prop_assert!(name.is_empty() || broken_rule(&format!("x/{name}")).is_none(), "{name}");
        }
    }
}
