//! What is known about a problem before any of its files are written.

use std::time::Duration;

use crate::event::{ContestPosition, ImportedProblem, StarterFile};
use crate::model::{Bytes, parse_duration};
use crate::remote::{RemoteProblem, Sample};

#[derive(Default)]
pub struct ProblemDraft {
    pub id: String,
    pub title: Option<String>,
    /// The name of its contest; empty if that is not known.
    pub contest: String,
    pub position: Option<ContestPosition>,
    pub url: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub samples: Vec<Sample>,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

impl ProblemDraft {
    pub fn named(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub fn at(remote: &RemoteProblem) -> Self {
        Self { url: Some(remote.url().to_string()), ..Self::named(&remote.id()) }
    }

    /// Takes the limits that a judge states, except those that `problem.toml` would refuse, such as 0.
    pub fn set_limits(&mut self, millis: Option<f64>, mib: Option<f64>) {
        self.time_limit = millis.and_then(|millis| parse_duration(&format!("{millis}ms")).ok());
        self.memory_limit = mib
            .filter(|&mib| mib >= 1.0)
            .and_then(|mib| format!("{}MiB", mib.round()).parse().ok());
        let missing = match (self.time_limit, self.memory_limit) {
            (Some(_), Some(_)) => return,
            (None, Some(_)) => "time limit",
            (Some(_), None) => "memory limit",
            (None, None) => "time or memory limit",
        };
        self.notes.push(format!(
            "the judge gave no {missing}, so the default applies until you set one in problem.toml"
        ));
    }

    pub fn into_imported(
        self,
        solution: StarterFile,
        skeletons: Vec<StarterFile>,
    ) -> ImportedProblem {
        ImportedProblem {
            id: self.id,
            title: self.title,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            sample_count: self.samples.len(),
            input_file: self.input_file,
            output_file: self.output_file,
            position: self.position,
            solution,
            skeletons,
            notes: self.notes,
        }
    }

    /// The keys of its `problem.toml`.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let time = |limit: Duration| match limit.subsec_millis() {
            0 => format!("{}s", limit.as_secs()),
            _ => format!("{}ms", limit.as_millis()),
        };
        let keys = [
            ("title", self.title.clone()),
            ("url", self.url.clone()),
            ("time_limit", self.time_limit.map(time)),
            ("memory_limit", self.memory_limit.map(|limit| format!("{}MiB", limit.as_mib()))),
            ("input_file", self.input_file.clone()),
            ("output_file", self.output_file.clone()),
        ];
        keys.into_iter().filter_map(|(key, text)| Some((key, text?)))
    }
}
