//! Cutting what a report shows out of a run, and keeping the rest in files.

use std::path::PathBuf;

use anyhow::Result;

use super::run::JudgedRun;
use crate::check;
use crate::disk::{self, Cache, CacheFolder};
use crate::model::{
    Case, CaseResult, Data, Detail, Difference, Evidence, Excerpt, LogEnd, Transcript, Verdict,
};

/// More than a screen holds, and than anyone scrolls through.
const SHOWN_STDERR: u64 = 128 << 10;

/// Takes the evidence of one solution's runs.
pub struct Collector<'a> {
    /// The files of one owner and case replace those of the last run.
    pub owner: &'a str,
    pub cache: &'a Cache,
    pub detail: Detail,
}

impl<'a> Collector<'a> {
    pub fn brief(owner: &'a str, cache: &'a Cache) -> Self {
        Self { owner, cache, detail: Detail::Brief }
    }

    /// `case` is the one that the user knows, whose input may be a file that was not clean.
    pub fn result(&self, judged: JudgedRun, case: &Case) -> Result<CaseResult> {
        let evidence = Some(self.evidence(&judged, case)?.into());
        Ok(CaseResult { evidence, ..judged.into_result(case) })
    }

    pub fn evidence(&self, judged: &JudgedRun, case: &Case) -> Result<Evidence> {
        let JudgedRun { run, wrong_answer, .. } = judged;
        let from = run.stderr.size()?.saturating_sub(SHOWN_STDERR);
        let text = run.stderr.slice(from, SHOWN_STDERR)?;
        let path = (!text.is_empty()).then(|| self.keep(&run.stderr, case, "err")).flatten();
        let input = check::head(&run.case.input, self.detail)?;
        let input_path = match run.case.later_pass {
            Some(_) => self.keep(&run.case.input, case, "in"),
            None => case.input.path().map(Into::into),
        };
        let mut evidence = Evidence {
            detail: self.detail,
            input: Excerpt { path: input_path, ..input },
            stderr: LogEnd { text, is_cut: from > 0, path },
            ..Evidence::default()
        };
        if let Some((transcript, whole)) = run.transcript.clone().zip(run.whole_transcript.as_ref())
        {
            let path = self.keep(whole, case, "transcript");
            evidence.transcript = Some(Transcript { path, ..transcript });
            return Ok(evidence);
        }
        let path = self.keep(judged.output(), case, "out");
        evidence.difference = wrong_answer.as_ref().map(|wrong| Difference {
            answer: wrong.answer.clone(),
            output: Excerpt { path: path.clone(), ..wrong.output.clone() },
            comparison: run.comparison,
        });
        let was_stopped =
            matches!(judged.verdict(), Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Ole);
        let output = match self.detail {
            Detail::Brief if wrong_answer.is_some() => None,
            Detail::Brief if was_stopped => Some(check::tail(judged.output())?),
            _ => Some(check::head(judged.output(), self.detail)?),
        };
        evidence.output = output.map(|output| Excerpt { path, ..output });
        Ok(evidence)
    }

    /// The verdict stands even if there is no room for the file.
    fn keep(&self, data: &Data, case: &Case, extension: &str) -> Option<PathBuf> {
        let part = if case.subtest.is_some() { "sub-test" } else { "" };
        let name = format!("{}.{extension}", &disk::key([self.owner, &case.name, part])[..12]);
        data.keep_at(self.cache.folder(CacheFolder::Outputs).ok()?.join(name)).ok()
    }
}
