//! A problem as Companion describes it. Its parsers vary, so nearly every field may be missing.

use serde::Deserialize;

use super::fields::{Limit, NonString, Samples, ShortText};
use crate::import::draft::ProblemDraft;
use crate::import::id::{name_from_title, plain_name};
use crate::model::{escaped, truncated};
use crate::remote::RemoteProblem;
use crate::workspace::parse;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: ShortText,
    pub(super) group: Option<ShortText>,
    url: Option<ShortText>,
    interactive: Option<NonString<bool>>,
    /// Milliseconds.
    #[serde(default)]
    time_limit: Limit,
    /// MiB.
    #[serde(default)]
    memory_limit: Limit,
    tests: Option<NonString<Samples>>,
    input: Option<NonString<IoStream>>,
    output: Option<NonString<IoStream>>,
    pub(super) batch: Option<NonString<Batch>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IoStream {
    #[serde(rename = "type")]
    kind: Option<ShortText>,
    file_name: Option<ShortText>,
}

impl IoStream {
    fn is(&self, kind: &str) -> bool {
        self.kind.as_ref().is_some_and(|own| own.0 == kind)
    }
}

/// The problems of one contest share an ID.
#[derive(Deserialize)]
pub(super) struct Batch {
    pub id: ShortText,
    pub size: NonString<usize>,
}

impl Task {
    pub(super) fn into_draft(self) -> ProblemDraft {
        let ShortText(name) = self.name;
        let remote =
            self.url.and_then(|ShortText(url)| RemoteProblem::with_title(&url, Some(&name)).ok());
        let mut draft = remote.as_ref().map(ProblemDraft::at).unwrap_or_default();
        draft.contest = self.group.unwrap_or_default().0;
        draft.title = Some(truncated(name.trim(), 200)).filter(|title| !title.is_empty());
        if remote.is_none() {
            let group = plain_name(&draft.contest);
            draft.id = format!("companion/{group}/{}", name_from_title(&draft.contest, &name))
                .replace("//", "/");
            draft.notes.push(
                "it came with no URL; set `url` in its problem.toml before you submit".into(),
            );
        }
        draft.set_limits(self.time_limit.0, self.memory_limit.0);
        // A pattern stands for a file that the contestant downloads, as at Hacker Cup. The output's
        // name is then only a suggestion for the upload: the judge never runs the program.
        if !self.input.as_ref().is_some_and(|input| input.0.is("regex")) {
            draft.input_file = named_file(self.input, "input", &mut draft.notes);
            draft.output_file = named_file(self.output, "output", &mut draft.notes);
        }

        let NonString(Samples(samples)) = self.tests.unwrap_or_default();
        if matches!(self.interactive, Some(NonString(true))) {
            draft.notes.push("it is interactive, so its samples are transcripts and were left out; to test it, write an interactor (`judge new ID --with interactor` starts one)".into());
        } else if samples.is_empty() {
            draft.notes.push("it came with no samples; paste one with `judge add`".into());
        } else {
            draft.samples = samples;
        }
        draft
    }
}

/// The file that replaces standard input or output, if there is one and it can be used.
fn named_file(
    stream: Option<NonString<IoStream>>,
    role: &str,
    notes: &mut Vec<String>,
) -> Option<String> {
    let ShortText(name) =
        stream.filter(|stream| stream.0.is("file"))?.0.file_name.unwrap_or_default();
    let reason = match parse::file_name(&name) {
        Ok(name) => return Some(name),
        Err(reason) => truncated(&escaped(reason), 120),
    };
    notes.push(format!(
        "the {role} file is left unset ({reason}); set `{role}_file` in problem.toml"
    ));
    None
}
