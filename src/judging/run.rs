//! A solution's run on one case, before and after its output is checked.

use std::time::Duration;

use anyhow::Result;

use crate::check::{self, Captured, WrongAnswer};
use crate::disk::{self, Cache, CacheFolder};
use crate::model::{
    Case, CaseResult, Comparison, Crash, Data, Evidence, Execution, Judgement, Spacing, Transcript,
    Verdict,
};

const SHOWN_STDERR: usize = 64 << 10;

#[derive(Clone)]
pub struct Run {
    /// With the input as the solution got it.
    pub case: Case,
    pub comparison: Comparison,
    pub execution: Execution,
    pub time_limit: Duration,
    /// In an interactive problem, it is what the interactor wrote for a checker.
    pub captured: Captured,
    /// Its end only.
    pub stderr: Vec<u8>,
    pub crash: Option<Crash>,
    pub transcript: Option<Transcript>,
    /// What is known without checking the output: that the run failed, or the interactor's verdict.
    pub judgement: Option<Judgement>,
    /// A file that the solution wrote, if it printed nothing.
    pub stray_file: Option<String>,
}

pub struct JudgedRun {
    pub run: Run,
    pub judgement: Judgement,
    /// From the built-in comparison.
    pub wrong_answer: Option<WrongAnswer>,
}

impl JudgedRun {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn output(&self) -> &Data {
        &self.run.captured.output
    }

    /// `case` is the one that the user knows, whose input may be a file that was not clean.
    pub fn into_result(self, case: &Case) -> CaseResult {
        CaseResult {
            case: case.clone(),
            judgement: self.judgement,
            execution: self.run.execution,
            time_limit: self.run.time_limit,
            mismatch: self.wrong_answer.map(|wrong| wrong.mismatch),
            evidence: None,
        }
    }

    /// The whole output goes to the cache, in a place that is the same whenever `owner` is.
    pub fn into_result_with_evidence(
        self,
        case: &Case,
        owner: &str,
        cache: &Cache,
    ) -> Result<CaseResult> {
        let run = &self.run;
        let mut evidence = Evidence {
            input: check::head(&run.case.input)?,
            comparison: run.comparison,
            stderr: run.stderr[run.stderr.len().saturating_sub(SHOWN_STDERR)..].into(),
            transcript: run.transcript.clone(),
            ..Evidence::default()
        };
        evidence.input.path = case.input.path().map(Into::into);
        if evidence.transcript.is_none() {
            evidence.answer = self.wrong_answer.as_ref().map(|wrong| wrong.answer.clone());
            let mut output = match (&self.wrong_answer, self.verdict()) {
                (Some(wrong), _) => wrong.output.clone(),
                (None, Verdict::Wa | Verdict::Ran | Verdict::Je) => check::head(self.output())?,
                (None, _) => check::tail(self.output())?,
            };
            let name = format!("{}.out", &disk::key([owner, &case.name])[..12]);
            // The verdict stands even if there is no room for this.
            let folder = cache.folder(CacheFolder::Outputs);
            output.path = folder.and_then(|folder| self.output().keep_at(folder.join(name))).ok();
            evidence.output = Some(output);
        }
        Ok(CaseResult { evidence: Some(evidence.into()), ..self.into_result(case) })
    }
}

/// An input or answer as programs get it: with plain line ends, unless every byte counts.
pub fn cleaned(data: &Data, comparison: Comparison, cache: &Cache) -> Result<Data> {
    match comparison.spacing {
        Spacing::Exact => Ok(data.clone()),
        Spacing::Lines | Spacing::Tokens => data.cleaned(cache),
    }
}
