//! A second look at a failure, in a build that checks for overflow and bad memory accesses.

use anyhow::Result;

use super::Harness;
use crate::build::Announce;
use crate::model::{Case, Job, Profile, Side, Verdict};

impl Harness {
    /// What the checked build finds on `case`, as the rest of a sentence about that build. Nothing
    /// for a language without one. It never bears on the verdict.
    pub fn explain(&self, job: &Job, case: &Case, announce: Announce) -> Result<Option<String>> {
        if job.solution.source().is_none_or(|source| source.language.debug.is_empty()) {
            return Ok(None);
        }
        let Some(program) = self.build(job, Profile::Debug, announce)?.program() else {
            return Ok(Some("does not compile; `--debug` shows why".into()));
        };
        announce(&format!("running {} in the checked build", case.name));
        let judged = self.try_case(&self.jury(&job.problem, announce)?, &program, case)?;
        // An interactor may reject the output that a crash cut short. But if it had the last word,
        // the solution may have crashed on that, after its real mistake.
        let last_turn = judged.transcript.as_ref().and_then(|transcript| transcript.turns.back());
        let was_told = judged.judgement.verdict == Verdict::Wa
            && last_turn.is_some_and(|(side, _)| *side == Side::Interactor);
        let crash = crate::build::read_crash(&program, judged.execution.ending, &judged.stderr)
            .filter(|_| !was_told);
        Ok(Some(match (crash, judged.judgement.verdict) {
            (_, Verdict::Ac) => {
                "passes this case, so suspect an uninitialised value or other undefined behaviour"
                    .into()
            }
            (Some(crash), _) => format!("finds: {}", crash.description),
            (None, Verdict::Tle | Verdict::Mle) => {
                "found nothing before it ran out of time or memory".into()
            }
            (None, _) => "finds no overflow and no bad memory access".into(),
        }))
    }
}
