//! A stress test as a person sees it, and as JSON.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::console::{self, BOLD, DIM, GOOD, NOTABLE, Progress, paint};
use super::json::{self, Record};
use super::{failure, phrases};
use crate::disk::{self, shown};
use crate::model::{
    Bytes, Case, CaseResult, Data, Event, Job, Source, Summary, Time, Verdict, counted,
};
use crate::spec::Shape;
use crate::stress::{Probe, SearchError, Tally, Update};

/// An input above this size is too large to read, so the report says why it is no smaller.
const READABLE: Bytes = Bytes(1024);

/// The commands that the report offers, as far as they are known before the search.
pub struct Commands {
    pub generate: String,
    pub stress: String,
    pub test: String,
}

pub struct Report<'a> {
    pub job: &'a Job,
    pub is_json: bool,
    pub commands: Commands,
}

/// A failure that has been made small and saved.
pub struct Counterexample {
    pub probe: Probe,
    pub case: Case,
    /// The folder for `--cases`, if it is not among the problem's own.
    pub apart: Option<PathBuf>,
    /// Why it is not saved where it belongs.
    pub obstacle: Option<anyhow::Error>,
    pub result: CaseResult,
    pub original: Bytes,
    /// Why it may not be the smallest.
    pub cut_short: Option<String>,
    /// Without one, `judge test` cannot tell that it fails.
    pub needs_answer: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "counterexample")]
struct CounterexampleRecord<'a> {
    verdict: Verdict,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<&'a str>,
    input: Option<String>,
    answer: Option<String>,
}

impl Report<'_> {
    pub fn compile_error(&self, errors: &str) -> Result<()> {
        if !self.is_json {
            return console::print(&(phrases::compile_error(self.job, errors) + "\n"));
        }
        json::observe(Event::Built { job: self.job, errors: Some(errors) })?;
        json::print(&Record::summary(Summary { failed: 1, ..Summary::default() }))
    }

    pub fn begin(
        &self,
        reference: Option<&Source>,
        generator: Option<&str>,
        is_checked: bool,
    ) -> Result<()> {
        if self.is_json {
            return json::observe(Event::Built { job: self.job, errors: None });
        }
        let problem = &self.job.problem;
        let mut parts = vec![phrases::conditions(problem)];
        parts.extend(is_checked.then(|| "checked build".into()));
        parts.extend(reference.map(|reference| format!("against {}", reference.name)));
        parts.extend(generator.map(|name| format!("inputs from {name}")));
        console::print(&format!(
            "{}   {}\n",
            paint(BOLD, phrases::title(self.job)),
            paint(DIM, parts.join(", "))
        ))
    }

    pub fn update(&self, progress: &Progress, update: Update) {
        match update {
            Update::Searching(tally) => progress.doing(&format!("no failure in {}", extent(tally))),
            Update::Shrinking(input, runs) => {
                progress.doing(&format!(
                    "shrinking: {} after {}",
                    Bytes(input.len() as u64),
                    counted(runs, "run")
                ));
            }
        }
    }

    /// Said at once, because shrinking can take a while.
    pub fn first_found(&self, progress: &Progress, probe: &Probe, verdict: Verdict, tally: &Tally) {
        if !self.is_json {
            let line = format!("  {}  {probe}, after {}\n", phrases::label(verdict), extent(tally));
            _ = progress.above(|| console::print(&line));
        }
    }

    /// `is_void` where the checker cannot be trusted.
    pub fn none_found(&self, tally: &Tally, is_void: bool) -> Result<()> {
        const ADVICE: &str = "write a brute.* or name a solution with --against";
        let Summary { passed, unchecked, .. } = tally.summary;
        let mut notes = left_out(tally);
        if let Some(why) = &tally.unchecked {
            if is_void {
                let error = anyhow!("no output was checked in {}: {why}", extent(tally));
                if self.is_json {
                    json::observe(Event::Unjudgeable {
                        problem: &self.job.problem.id,
                        error: &error,
                    })?;
                } else {
                    console::complain(&error);
                }
            } else if passed == 0 {
                notes.insert(0, format!("no output was checked; for that, {ADVICE}"));
            } else {
                notes.insert(0, format!("{unchecked} of the outputs were not checked: {why}"));
            }
        }
        if self.is_json {
            notes.iter().for_each(|note| console::warn(note));
            return json::print(&Record::summary(tally.summary));
        }
        if !is_void {
            let (style, what) =
                if unchecked > 0 { (NOTABLE, "no crash") } else { (GOOD, "no failure") };
            console::print(&format!("{} in {}\n", paint(style, what), extent(tally)))?;
        }
        notes.iter().try_for_each(|note| phrases::print_finding(note))
    }

    pub fn found(&self, tally: &Tally, found: &Counterexample) -> Result<()> {
        let Counterexample { probe, case, result, original, .. } = found;
        let size = Bytes(case.input.size()?);
        let notes = notes_on(found, size);
        if self.is_json {
            notes.iter().for_each(|note| console::warn(note));
            let path =
                |data: &Data| Some(disk::relative(data.path()?).to_string_lossy().into_owned());
            json::observe(Event::Judged { job: self.job, case, result })?;
            json::print(&CounterexampleRecord {
                verdict: result.judgement.verdict,
                seed: probe.seed,
                shape: probe.shape.as_ref().map(Shape::name),
                input: path(&case.input),
                answer: case.answer.as_ref().and_then(path),
            })?;
            return json::print(&Record::summary(tally.summary));
        }
        let subject = format!("{} {}", phrases::title(self.job), case.name);
        let mut text = format!("\n{}", failure::headline(&subject, result));
        text.extend(
            result.evidence.iter().map(|evidence| failure::details(evidence, console::width())),
        );
        let saved = case.input.path().map(|path| {
            let answer = if case.answer.is_some() { " and .ans" } else { "" };
            let gain = (size < *original).then(|| format!(", down from {original} to {size}"));
            format!("{}{answer}{}", shown(path), gain.unwrap_or_default())
        });
        let rerun = saved.as_ref().map(|_| {
            let cases = found
                .apart
                .iter()
                .map(|folder| format!(" --cases {}", phrases::quoted(&shown(folder))));
            format!(
                "{}{} --case {}",
                self.commands.test,
                String::from_iter(cases),
                phrases::quoted(&case.name)
            )
        });
        let lines = [
            ("saved:", saved),
            (
                "shape:",
                probe.shape.as_ref().map(|_| format!("{probe}, from {}", self.remake(probe))),
            ),
            ("found:", Some(format!("{} --seed {}", self.commands.stress, probe.seed))),
            ("rerun:", rerun),
        ];
        for (label, line) in lines {
            text.extend(line.map(|line| format!("  {} {line}\n", paint(DIM, label))));
        }
        console::print(&text)?;
        notes.iter().try_for_each(|note| phrases::print_finding(note))
    }

    /// The command that prints the input.
    fn remake(&self, probe: &Probe) -> String {
        let shape = probe
            .shape
            .as_ref()
            .map(|shape| format!(" --max --shape {}", phrases::quoted(shape.name())));
        format!("{} --seed {}{}", self.commands.generate, probe.seed, shape.unwrap_or_default())
    }

    /// Adds the next step to an error that an input caused.
    pub fn advised(&self, error: anyhow::Error) -> anyhow::Error {
        let Some(SearchError { probe, is_reference, .. }) = error.downcast_ref() else {
            return error;
        };
        let command = self.remake(probe);
        let narrowing = match is_reference & self.job.problem.spec.is_some() {
            true => {
                "\n  if it is too much for a brute force, narrow the inputs, as with --set n=1..8"
            }
            false => "",
        };
        anyhow!("{error}\n  `{command}` prints that input{narrowing}")
    }
}

/// The inputs that a search did not judge, and why.
fn left_out(tally: &Tally) -> Vec<String> {
    let mut by_reason: Vec<(&str, Vec<&str>)> = Vec::new();
    for (shape, why) in &tally.skipped {
        match by_reason.iter_mut().find(|(known, _)| known == why) {
            Some((_, shapes)) => shapes.push(shape.name()),
            None => by_reason.push((why, vec![shape.name()])),
        }
    }
    let skipped = |(why, shapes): (_, Vec<_>)| {
        format!("skipped the largest input of `{}`: {why}", shapes.join("`, `"))
    };
    let mut notes: Vec<String> = by_reason.into_iter().map(skipped).collect();
    if !notes.is_empty() && tally.shapes_left > 0 {
        let others = counted(tally.shapes_left, "other shape");
        notes.push(format!("the search ended before it came to {others}"));
    }
    if let Some((probe, what)) = &tally.setback {
        notes.push(format!("later inputs were smaller than {probe}, where {what}"));
    }
    notes
}

/// Why a counterexample is no smaller, and why it is not with the other cases.
fn notes_on(found: &Counterexample, size: Bytes) -> Vec<String> {
    let why = found
        .cut_short
        .as_deref()
        .or((size > READABLE).then_some("no smaller input that was tried fails in the same way"));
    let state = if size < found.original { "is still" } else { "was not shrunk, and is" };
    let place = match (&found.obstacle, &found.apart) {
        (Some(error), Some(_)) => {
            Some(format!("{error:#}; so the case is in the cache, from where you can copy it"))
        }
        (Some(error), None) => Some(format!("{error:#}; so the case is not saved")),
        (None, Some(_)) => Some(
            "a package needs an answer for each of its own cases, so this one is kept apart".into(),
        ),
        (None, None) => None,
    };
    let why = why.map(|why| format!("the input {state} {size}: {why}"));
    let unanswered = found.needs_answer.then(|| {
        "it has no answer, so `judge test` shows it as RAN until you write its .ans file. The \
         checker got the output as its answer; if answers have another format, write a brute.*"
            .into()
    });
    [why, place, unanswered].into_iter().flatten().collect()
}

/// `1200 inputs (950 different), 1.5 s`.
fn extent(tally: &Tally) -> String {
    let runs = tally.runs();
    let different = (tally.repeats > 0).then(|| format!(" ({} different)", runs - tally.repeats));
    format!(
        "{}{} and {}",
        counted(runs, "input"),
        different.unwrap_or_default(),
        Time(tally.elapsed)
    )
}
