//! A second look at a failure, in a build that checks for overflow and bad memory accesses.

use anyhow::Result;

use super::{Judge, crash};
use crate::build::Announce;
use crate::model::{Case, Job, Profile, Verdict};

impl Judge {
    /// What the checked build finds on `case`, as the rest of a sentence about that build. Nothing
    /// for a language without one. It never bears on the verdict.
    pub fn explain(&self, job: &Job, case: &Case, announce: Announce) -> Result<Option<String>> {
        if job.solution.source().is_none_or(|source| source.language.debug.is_empty()) {
            return Ok(None);
        }
        let Ok(program) = self.build(&job.solution, Profile::Checked, announce)? else {
            return Ok(Some("does not compile; `--debug` shows why".into()));
        };
        announce(&format!("running {} in the checked build", case.name));
        let trial = self.try_case(&self.referee(&job.problem, announce)?, &program, case)?;
        // Where an interactor rejects, the solution's crash may be hidden behind that.
        Ok(Some(match (crash::cause(&trial.stderr), trial.ruling.verdict) {
            (_, Verdict::Ac) => {
                "passes this case, so suspect an uninitialised value or other undefined behaviour"
                    .into()
            }
            (Some(cause), _) => format!("finds: {cause}"),
            (None, Verdict::Tle | Verdict::Mle) => {
                "found nothing before it ran out of time or memory".into()
            }
            (None, _) => "finds no overflow and no bad memory access".into(),
        }))
    }
}
