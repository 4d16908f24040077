//! A stress test as a person sees it, and as JSON.

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::console::{self, BOLD, DIM, GOOD, NOTABLE, Progress, paint};
use super::json::{self, Record};
use super::{failure, phrases};
use crate::disk::{self, shown};
use crate::model::{
    Bytes, Case, CaseResult, Data, Event, Job, Source, Summary, Time, Verdict, counted,
};
use crate::stress::{Mishap, Probe, Tally, Update};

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
    pub result: CaseResult,
    pub original: Bytes,
    pub ran_out_of_time: bool,
    /// Without one, `judge test` cannot tell that it fails.
    pub needs_answer: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "counterexample")]
struct CounterexampleRecord {
    verdict: Verdict,
    seed: u64,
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
            Update::Found(..) if self.is_json => {}
            // Said at once, so that an interruption loses nothing.
            Update::Found(probe, verdict, tally) => {
                let line = format!(
                    "  {}  {}, after {}\n",
                    phrases::label(verdict),
                    named(probe),
                    extent(tally)
                );
                _ = progress.above(|| console::print(&line));
            }
        }
    }

    pub fn none_found(&self, tally: &Tally) -> Result<()> {
        let mut notes = Vec::new();
        if tally.summary.unchecked > 0 {
            let what = if self.job.problem.checker.is_some() {
                "compared with an answer"
            } else {
                "checked"
            };
            notes.push(format!(
                "no output was {what}; for that, write a brute.* or name a solution with --against"
            ));
        }
        notes.extend(tally.setback.iter().map(|(probe, what)| {
            format!("later inputs were smaller than {}, where {what}", named(probe))
        }));
        if self.is_json {
            notes.iter().for_each(|note| console::warn(note));
            return json::print(&Record::summary(tally.summary));
        }
        let (style, what) =
            if tally.summary.unchecked > 0 { (NOTABLE, "no crash") } else { (GOOD, "no failure") };
        console::print(&format!("{} in {}\n", paint(style, what), extent(tally)))?;
        notes.iter().try_for_each(|note| phrases::print_finding(note))
    }

    pub fn found(&self, tally: &Tally, found: &Counterexample) -> Result<()> {
        let Counterexample { probe, case, result, original, .. } = found;
        if self.is_json {
            let path =
                |data: &Data| Some(disk::relative(data.path()?).to_string_lossy().into_owned());
            json::observe(Event::Judged { job: self.job, case, result })?;
            json::print(&CounterexampleRecord {
                verdict: result.ruling.verdict,
                seed: probe.seed,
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
        let mut saved = case.input.path().map(shown).unwrap_or_default();
        saved += if case.answer.is_some() { " and .ans" } else { "" };
        let size = Bytes(case.input.size()?);
        saved.extend((size < *original).then(|| format!(", down from {original} to {size}")));
        saved += if found.ran_out_of_time { " (shrinking ran out of time)" } else { "" };
        let lines = [
            ("saved:", saved),
            ("found:", format!("{} --seed {}", self.commands.stress, probe.seed)),
            ("rerun:", format!("{} --case {}", self.commands.test, phrases::quoted(&case.name))),
        ];
        text.extend(lines.map(|(label, line)| format!("  {} {line}\n", paint(DIM, label))));
        console::print(&text)?;
        if found.needs_answer {
            phrases::print_finding(
                "it has no answer, so `judge test` shows it as RAN until you write its .ans file",
            )?;
        }
        Ok(())
    }

    /// Adds the next step to an error that an input caused.
    pub fn advised(&self, error: anyhow::Error) -> anyhow::Error {
        let Some(Mishap { probe, is_reference, .. }) = error.downcast_ref() else { return error };
        let shape = probe
            .shape
            .as_ref()
            .map(|shape| format!(" --max --shape {}", phrases::quoted(shape.name())));
        let command = format!(
            "{} --seed {}{}",
            self.commands.generate,
            probe.seed,
            shape.unwrap_or_default()
        );
        let narrowing = match is_reference & self.job.problem.spec.is_some() {
            true => {
                "\n  if it is too much for a brute force, narrow the inputs, as with --set n=1..8"
            }
            false => "",
        };
        anyhow!("{error}\n  `{command}` prints that input{narrowing}")
    }
}

fn named(probe: &Probe) -> String {
    match &probe.shape {
        Some(shape) => format!("the largest `{}` input", shape.name()),
        None => format!("seed {}", probe.seed),
    }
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
