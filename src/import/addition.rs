//! Decides what each case that arrives is: new, known, or the answer that a known case lacks.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::known_cases::{KnownCases, free_answer_path, write_answer};
use crate::disk::shown;
use crate::event::AddedCases;
use crate::model::{Case, Data, MissingAnswer, Problem};
use crate::remote::Sample;
use crate::workspace::find_cases;

/// One `judge add`. It changes no known case before [`Self::finish`], so it can still be refused whole.
pub struct Addition<'a> {
    pub added: AddedCases,
    problem: &'a Problem,
    known: KnownCases<'a>,
    /// By the file that each belongs in.
    answers: BTreeMap<PathBuf, Data>,
    /// Inputs that were set aside, and that are now among the problem's cases.
    moved: Vec<&'a Path>,
}

/// The inputs that a package keeps apart from its cases until they have an answer.
pub fn set_aside(problem: &Problem) -> Result<Vec<Case>> {
    match &problem.storage.missing_answer {
        MissingAnswer::KeptIn(folder) => {
            let mut cases = find_cases(folder)?.cases;
            cases.retain(|case| case.answer.is_none());
            Ok(cases)
        }
        MissingAnswer::Allowed | MissingAnswer::SavedAsEmpty => Ok(Vec::new()),
    }
}

impl<'a> Addition<'a> {
    pub fn new(problem: &'a Problem, set_aside: &'a [Case]) -> Self {
        let is_exact = problem.options.comparison.spacing.keeps_line_ends();
        let known = KnownCases::new(problem.cases.iter().chain(set_aside), is_exact);
        let added = AddedCases::default();
        Self { added, problem, known, answers: BTreeMap::new(), moved: Vec::new() }
    }

    /// Counts the case. If it is new, the caller writes it.
    pub fn is_new(&mut self, case: &Case) -> Result<bool> {
        let same = self.known.find(&case.input, case.answer.as_ref())?;
        let answers_before = self.answers.len();
        for own in same.unanswered {
            if let Some(input) = own.input.path().filter(|input| self.is_set_aside(input)) {
                self.moved.push(input);
            } else if let Some((path, answer)) = free_answer_path(own).zip(case.answer.clone()) {
                self.answers.entry(path).or_insert(answer);
            }
        }
        let completes = self.answers.len() > answers_before;
        let added = &mut self.added;
        if same.is_known {
            added.known += usize::from(!completes);
            return Ok(false);
        }
        // With a checker, an input may well have several right answers.
        if self.problem.kind.checker().is_none() {
            added.contradicted.extend(same.with_other_answer.map(|other| other.name.clone()));
        }
        if !completes {
            let needs_answer = self.problem.kind.partner().is_none();
            added.unchecked += usize::from(needs_answer && case.answer.is_none());
            added.new += 1;
        }
        Ok(!completes)
    }

    fn is_set_aside(&self, input: &Path) -> bool {
        let place = &self.problem.storage.missing_answer;
        matches!(place, MissingAnswer::KeptIn(folder) if input.starts_with(folder))
    }

    /// To be called once the new cases are written.
    pub fn finish(mut self) -> Result<AddedCases> {
        for (path, answer) in self.answers {
            if write_answer(&path, &answer)? {
                self.added.completed.push(path);
            }
        }
        for input in self.moved.into_iter().filter(|input| input.exists()) {
            fs::remove_file(input).with_context(|| format!("cannot remove {}", shown(input)))?;
        }
        Ok(self.added)
    }
}

/// Gives a sample's answer to each case in `folder` that has its input and no answer. Returns the
/// files that it wrote.
pub fn complete_from_samples(folder: &Path, samples: &[Sample]) -> Result<Vec<PathBuf>> {
    // `judge test` reports what is wrong with the folder.
    let mut cases = find_cases(folder).unwrap_or_default().cases;
    cases.retain(|case| case.answer.is_none());
    // A sample is copied to be compared, and it may be large.
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let mut known = KnownCases::new(&cases, false);
    let mut written = Vec::new();
    // Some pages show an input and no output, and Companion then sends an empty one.
    for sample in samples.iter().filter(|sample| !sample.answer.trim_ascii().is_empty()) {
        let [input, answer] = [&sample.input, &sample.answer].map(|text| Data::from(text.clone()));
        let same = known.find(&input, Some(&answer))?;
        for path in same.unanswered.into_iter().filter_map(free_answer_path) {
            if write_answer(&path, &answer)? {
                written.push(path);
            }
        }
    }
    Ok(written)
}
