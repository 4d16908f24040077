//! `judge init`, `new`, `add` and `listen` for a person.

use std::path::Path;

use anyhow::Result;

use crate::disk::shown;
use crate::event::{AddedCases, ContestPosition, Event, ImportEvent, ImportedProblem, StarterFile};
use crate::model::{Time, counted, escaped, shell_quoted};
use crate::report::console::{self, BOLD, DIM, GOOD, paint};
use crate::report::phrases::note;
use crate::report::status_line;

pub fn report(event: &Event) -> Result<()> {
    let Event::Import(event) = event else { return Ok(()) };
    status_line::remove();
    console::print(&match event {
        ImportEvent::WorkspaceCreated { root, files, outer } => {
            describe_workspace(root, files, outer.as_deref())
        }
        ImportEvent::ProblemImported(problem) => describe_problem(problem),
        ImportEvent::CasesAdded(added) => describe_cases(added),
        ImportEvent::Listening { port, root } => {
            let hint = "Click Competitive Companion's plus on a problem's or contest's page. Ctrl-C stops.";
            let root = escaped(root.as_os_str().as_encoded_bytes());
            format!(
                "Listening on localhost:{port} for the workspace {root}\n{}\n",
                paint(DIM, hint)
            )
        }
    })
}

fn describe_workspace(root: &Path, files: &[StarterFile], outer: Option<&Path>) -> String {
    let rows: Vec<_> =
        files.iter().map(|file| vec![created_or_kept(file), shown(&file.path)]).collect();
    let mut text = console::table(&rows);
    if let Some(outer) = outer {
        let outer = escaped(outer.as_os_str().as_encoded_bytes());
        text += &note(&format!(
            "this is inside the workspace {outer}, and shares none of its problems, library or settings"
        ));
    }
    text += "\nStart a problem with `judge new ID`, `judge new URL` or `judge listen`";
    if root != Path::new("") {
        text += &format!(", from inside {}", shown(root));
    }
    text + ".\n"
}

fn describe_problem(problem: &ImportedProblem) -> String {
    let file =
        |verb, name: &Option<String>| name.as_ref().map(|name| format!("{verb} {}", escaped(name)));
    let details = [
        problem.time_limit.map(|limit| Time(limit).to_string()),
        problem.memory_limit.map(|limit| limit.to_string()),
        (problem.sample_count > 0).then(|| counted(problem.sample_count, "sample")),
        file("reads", &problem.input_file),
        file("writes", &problem.output_file),
    ];
    let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let position = |ContestPosition { number, total }| paint(DIM, format!("({number} of {total})"));
    let heading = [
        Some(paint(BOLD, &problem.id)),
        problem.title.as_ref().map(escaped),
        (!details.is_empty()).then_some(details),
        problem.position.map(position),
    ];
    let mut text = heading.into_iter().flatten().collect::<Vec<_>>().join("   ");
    text += "\n";
    for file in [&problem.solution].into_iter().chain(&problem.skeletons) {
        text += &format!("  {} {}\n", created_or_kept(file), shown(&file.path));
    }
    for line in &problem.notes {
        text += &format!("  {}", note(line));
    }
    text
}

fn describe_cases(added: &AddedCases) -> String {
    let known = counted(added.known, "case");
    let mut lines = Vec::new();
    if let [first, others @ ..] = added.completed.as_slice() {
        let (verb, cases) = (paint(GOOD, "completed"), counted(added.completed.len(), "case"));
        lines.push(format!(
            "{verb} {cases} that had no answer: {}",
            and_more(&shown(first), others)
        ));
    }
    if added.new > 0 {
        let cases = counted(added.new, "case");
        lines.push(format!("{} {cases}: {}", paint(GOOD, "added"), shown(&added.path)));
    }
    if lines.is_empty() {
        let which = if added.known == 1 { "that case".into() } else { format!("those {known}") };
        return format!("nothing added: the problem has {which} already\n");
    }
    let mut text = lines.join("\n");
    if added.known > 0 {
        text += &format!(", leaving out {known} that the problem has already");
    }
    text += "\n";
    if let [first, others @ ..] = added.contradicted.as_slice() {
        text += "  ";
        text += &note(&format!(
            "the same input has a different answer in {}; both are kept, so delete the one that is wrong",
            and_more(first, others)
        ));
    }
    if added.unchecked > 0 {
        let which =
            if added.new == 1 { "it".into() } else { format!("{} of them", added.unchecked) };
        text += "  ";
        text += &note(&format!("with no answer, {which} will be run but not checked"));
    }
    if let Some(folder) = &added.separate_folder {
        text += "  ";
        text += &note(&format!(
            "a package needs an answer for each of its own cases, so run this one with --cases {}",
            shell_quoted(&shown(folder))
        ));
    }
    text
}

fn and_more<T>(first: &str, others: &[T]) -> String {
    if others.is_empty() { first.into() } else { format!("{first} and {} more", others.len()) }
}

fn created_or_kept(file: &StarterFile) -> String {
    if file.is_new { paint(GOOD, "created") } else { paint(DIM, "kept") }
}
