//! What `init`, `new`, `add` and `listen` have written.

use std::path::Path;

use anyhow::Result;

use super::console::{self, BOLD, DIM, GOOD, NOTABLE, paint};
use crate::disk::shown;
use crate::import::{Added, Imported};
use crate::model::shell_quoted;
use crate::model::{Time, counted, escaped};

/// `files` says of each whether it is new, and `outer` is a workspace around this one.
pub fn print_workspace(root: &Path, files: &[(String, bool)], outer: Option<&Path>) -> Result<()> {
    let rows: Vec<_> =
        files.iter().map(|(name, is_new)| vec![fate(*is_new), shown(&root.join(name))]).collect();
    let mut text = console::table(&rows);
    if let Some(outer) = outer {
        text += &format!(
            "{} this lies inside the workspace {}, and shares none of its problems, library or settings\n",
            paint(NOTABLE, "note:"),
            escaped(outer.as_os_str().as_encoded_bytes()),
        );
    }
    text += "\nStart a problem with `judge new ID`, `judge new URL` or `judge listen`";
    if root != Path::new("") {
        text += &format!(", from inside {}", shown(root));
    }
    console::print(&(text + ".\n"))
}

/// `place` is its number in a contest, and the contest's size.
pub fn print_problem(imported: &Imported, place: Option<(usize, usize)>) -> Result<()> {
    let draft = &imported.draft;
    let file =
        |verb, name: &Option<String>| name.as_ref().map(|name| format!("{verb} {}", escaped(name)));
    let facts = [
        draft.time_limit.map(|limit| Time(limit).to_string()),
        draft.memory_limit.map(|limit| limit.to_string()),
        (!draft.samples.is_empty()).then(|| counted(draft.samples.len(), "sample")),
        file("reads", &draft.input_file),
        file("writes", &draft.output_file),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let heading = [
        Some(paint(BOLD, &draft.id)),
        draft.title.as_ref().map(escaped),
        (!facts.is_empty()).then_some(facts),
        place.map(|(number, size)| paint(DIM, format!("({number} of {size})"))),
    ];
    let mut text = heading.into_iter().flatten().collect::<Vec<_>>().join("   ");
    text += &format!("\n  {} {}\n", fate(imported.is_new), shown(&imported.solution));
    for note in &draft.notes {
        text += &format!("  {} {note}\n", paint(NOTABLE, "note:"));
    }
    console::print(&text)
}

pub fn print_added(added: &Added) -> Result<()> {
    added.warnings.iter().for_each(|warning| console::warn(warning));
    let known = counted(added.known, "case");
    if added.new == 0 {
        return console::print(&format!(
            "nothing added: the problem has {} already\n",
            if added.known == 1 { "that case".into() } else { format!("those {known}") }
        ));
    }
    let mut text =
        format!("{} {}: {}", paint(GOOD, "added"), counted(added.new, "case"), shown(&added.path));
    if added.known > 0 {
        text += &format!(", leaving out {known} that the problem has already");
    }
    if added.unchecked > 0 {
        let which =
            if added.new == 1 { "it".into() } else { format!("{} of them", added.unchecked) };
        text += &format!(
            "\n  {} with no answer, {which} will be run but not checked",
            paint(NOTABLE, "note:")
        );
    }
    if let Some(folder) = &added.apart {
        text += &format!(
            "\n  {} a package needs an answer for each of its own cases, so run this one with --cases {}",
            paint(NOTABLE, "note:"),
            shell_quoted(&shown(folder))
        );
    }
    console::print(&(text + "\n"))
}

pub fn print_listening(port: u16, root: &Path) -> Result<()> {
    console::print(&format!(
        "Listening on localhost:{port} for the workspace {}\n{}\n",
        escaped(root.as_os_str().as_encoded_bytes()),
        paint(
            DIM,
            "Click Competitive Companion's plus on a problem's or contest's page. Ctrl-C stops."
        ),
    ))
}

fn fate(is_new: bool) -> String {
    if is_new { paint(GOOD, "created") } else { paint(DIM, "kept") }
}
