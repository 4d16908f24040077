//! A problem as Companion describes it. Its parsers vary, so nearly every field may be missing.

use serde::Deserialize;
use serde_json::Value;

use crate::disk;
use crate::import::Draft;
use crate::import::id::plain_name;
use crate::model::{clipped, visible};
use crate::remote::{Page, Sample};
use crate::workspace::parse;

const MOST_SAMPLES: usize = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    pub(super) group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// Milliseconds.
    #[serde(default)]
    time_limit: Value,
    /// MiB.
    #[serde(default)]
    memory_limit: Value,
    tests: Option<Tests>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub(super) batch: Option<Batch>,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Test>")]
struct Tests(Vec<Test>);

impl TryFrom<Vec<Test>> for Tests {
    type Error = String;

    fn try_from(tests: Vec<Test>) -> Result<Self, String> {
        if tests.len() > MOST_SAMPLES {
            Err(format!("it has over {MOST_SAMPLES} samples"))
        } else {
            Ok(Self(tests))
        }
    }
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: Option<String>,
    file_name: Option<String>,
}

/// The problems of one contest share an ID.
#[derive(Deserialize)]
pub(super) struct Batch {
    pub id: String,
    pub size: usize,
}

impl Task {
    /// A part of an ID, for a problem that its URL does not identify.
    pub(super) fn own_name(&self) -> String {
        let digest = disk::key([self.group.as_deref().unwrap_or_default(), &self.name]);
        format!("{}-{}", plain_name(&self.name), &digest[..6]).trim_start_matches('-').into()
    }

    pub(super) fn into_draft(self) -> Draft {
        let mut draft = match self.url.as_deref().map(Page::parse) {
            Some(Ok(page)) => Draft::at(&page),
            _ => {
                let group = plain_name(self.group.as_deref().unwrap_or_default());
                let mut draft = Draft::named(
                    &format!("companion/{group}/{}", self.own_name()).replace("//", "/"),
                );
                draft.notes.push(
                    "it came with no URL; set `url` in its problem.toml before you submit".into(),
                );
                draft
            }
        };
        draft.title = Some(clipped(self.name.trim(), 200)).filter(|title| !title.is_empty());
        draft.set_limits(self.time_limit.as_f64(), self.memory_limit.as_f64());
        draft.input_file = named_file(self.input, "input", &mut draft.notes);
        draft.output_file = named_file(self.output, "output", &mut draft.notes);

        let tests = self.tests.map(|tests| tests.0).unwrap_or_default();
        if self.interactive == Some(true) {
            draft.notes.push("it is interactive, so its samples are dialogues and were left out; to test it, write an interactor".into());
        } else if tests.is_empty() {
            draft.notes.push("it came with no samples; paste one with `judge add`".into());
        } else {
            let sample =
                |test: Test| Sample { input: test.input.into(), answer: test.output.into() };
            draft.samples = tests.into_iter().map(sample).collect();
        }
        draft
    }
}

/// The file that stands in for standard input or output, if there is one and it can be used.
fn named_file(stream: Option<Stream>, role: &str, notes: &mut Vec<String>) -> Option<String> {
    let stream = stream?;
    let fault = match stream.kind.as_deref()? {
        "file" => match parse::file_name(&stream.file_name.unwrap_or_default()) {
            Ok(name) => return Some(name),
            Err(fault) => clipped(&visible(fault), 120),
        },
        "regex" => "it has a pattern for a name".into(),
        _ => return None,
    };
    notes.push(format!(
        "the {role} file is left unset ({fault}); set `{role}_file` in problem.toml"
    ));
    None
}
