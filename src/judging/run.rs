//! A solution's run on one case, before and after its output is checked.

use std::time::Duration;

use anyhow::Result;

use super::next_pass::NextPass;
use crate::build::read_crash;
use crate::check::{Captured, WrongAnswer};
use crate::disk::Cache;
use crate::model::{
    Case, CaseResult, Comparison, Coverage, Crash, Data, Ending, Execution, Judgement, Program,
    Transcript, Verdict,
};
use crate::process::Tail;

#[derive(Clone)]
pub struct Run {
    /// With the input as the solution got it.
    pub case: Case,
    pub comparison: Comparison,
    pub execution: Execution,
    pub time_limit: Duration,
    /// In an interactive problem, it is what the interactor wrote for a checker.
    pub captured: Captured,
    pub stderr: Data,
    pub crash: Option<Crash>,
    pub transcript: Option<Transcript>,
    /// Each line starts with the mark of its side.
    pub whole_transcript: Option<Data>,
    /// What is known without checking the output: that the run failed, or the interactor's verdict.
    pub judgement: Option<Judgement>,
    /// A file that the solution wrote, if it printed nothing.
    pub stray_file: Option<String>,
    /// From a forked run of an instrumented program, however that has ended.
    pub coverage: Option<Coverage>,
    /// From the interactor or the checker, if it asks for another pass.
    pub next_pass: Option<NextPass>,
}

#[derive(Clone)]
pub struct JudgedRun {
    pub run: Run,
    pub judgement: Judgement,
    /// What the jury said, before its score was weighed for this case.
    pub reported: Judgement,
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
}

/// What the program's runtime said about its crash.
pub fn crash_of(program: &Program, execution: &Execution, stderr: &Data) -> Result<Option<Crash>> {
    // Most runs end cleanly, and a long stderr would have to be read back from its file.
    if execution.ending == Ending::CLEAN {
        return Ok(None);
    }
    Ok(read_crash(program, execution.ending, &stderr.end(Tail::KEPT)?))
}

/// An input or answer as programs get it: with plain line ends, unless every byte counts.
pub fn cleaned(data: &Data, comparison: Comparison, cache: &Cache) -> Result<Data> {
    if comparison.spacing.keeps_line_ends() { Ok(data.clone()) } else { data.cleaned(cache) }
}
