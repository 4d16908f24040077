//! One case tried, with everything that the run left behind.

use std::time::Duration;

use anyhow::Result;

use crate::check::{self, WrongAnswer};
use crate::disk::{self, Cache, CacheFolder};
use crate::model::{
    Case, CaseResult, Comparison, Data, Evidence, Execution, Judgement, Transcript, Verdict,
};

const SHOWN_STDERR: usize = 64 << 10;

pub struct JudgedRun {
    pub judgement: Judgement,
    pub execution: Execution,
    pub(super) time_limit: Duration,
    pub output: Data,
    /// Its end only.
    pub stderr: Vec<u8>,
    pub(super) input: Data,
    pub(super) comparison: Comparison,
    pub(super) wrong: Option<WrongAnswer>,
    pub(super) transcript: Option<Transcript>,
}

impl JudgedRun {
    pub fn into_result(self) -> CaseResult {
        let mismatch = self.wrong.map(|wrong| wrong.mismatch);
        CaseResult {
            judgement: self.judgement,
            execution: self.execution,
            time_limit: self.time_limit,
            mismatch,
            evidence: None,
        }
    }

    /// With what it takes to show the case. The whole output goes to the cache, in a place that
    /// is the same whenever `owner` is.
    pub fn into_shown_result(
        mut self,
        case: &Case,
        owner: &str,
        cache: &Cache,
    ) -> Result<CaseResult> {
        let mut evidence = Evidence {
            input: check::head(&self.input)?,
            comparison: self.comparison,
            stderr: self.stderr.split_off(self.stderr.len().saturating_sub(SHOWN_STDERR)),
            transcript: self.transcript.take(),
            ..Evidence::default()
        };
        if evidence.transcript.is_none() {
            let (answer, mut output) = match (&self.wrong, self.judgement.verdict) {
                (Some(wrong), _) => (Some(wrong.answer.clone()), wrong.output.clone()),
                (None, Verdict::Wa | Verdict::Ran | Verdict::Je) => {
                    (None, check::head(&self.output)?)
                }
                (None, _) => (None, check::tail(&self.output)?),
            };
            let name = format!("{}.out", &disk::key([owner, &case.name])[..12]);
            // The verdict stands even if there is no room for this.
            output.path = cache
                .folder(CacheFolder::Outputs)
                .map(|folder| folder.join(name))
                .and_then(|path| self.output.keep_at(path))
                .ok();
            (evidence.answer, evidence.output) = (answer, Some(output));
        }
        evidence.input.path = case.input.path().map(Into::into);
        Ok(CaseResult { evidence: Some(evidence.into()), ..self.into_result() })
    }
}
