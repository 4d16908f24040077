//! What more `judge test` can say about a failure, once the person has seen it.

use anyhow::Result;

use crate::judging::{Constraints, Harness};
use crate::model::{Case, Event, Job, Profile, Verdict};
use crate::process::Cancelled;
use crate::report::console::{self, Progress};
use crate::report::phrases;

/// So many failing inputs are checked against the constraints.
const SUSPECTS: usize = 20;

#[derive(Default)]
pub struct Explainer {
    failures: Vec<(Job, Case)>,
    /// The first WA or RE.
    unexplained: Option<(Job, Case)>,
}

impl Explainer {
    pub fn observe(&mut self, event: Event) {
        let Event::Judged { job, case, result } = event else { return };
        if result.judgement.verdict.is_trouble() && self.failures.len() < SUSPECTS {
            self.failures.push((job.clone(), case.clone()));
        }
        if matches!(result.judgement.verdict, Verdict::Wa | Verdict::Re)
            && job.problem.rules.explain
        {
            self.unexplained.get_or_insert_with(|| (job.clone(), case.clone()));
        }
    }

    /// Nothing that it finds, or fails at, changes a verdict.
    pub fn report(&self, harness: &Harness, profile: Profile) -> Result<()> {
        let progress = Progress::default();
        let announce = |what: &str| progress.doing(what);
        let tell = |finding: Result<Option<String>>| match finding {
            Ok(None) => Ok(()),
            Ok(Some(text)) => progress.above(|| phrases::print_finding(&text)),
            Err(error) if error.is::<Cancelled>() => Err(error),
            Err(error) => {
                progress.above(|| console::warn(&format!("{error:#}")));
                Ok(())
            }
        };
        for failures in self.failures.chunk_by(|(a, _), (b, _)| a.problem.id == b.problem.id) {
            let constraints = Constraints::of(harness, &failures[0].0.problem, &announce);
            tell(
                constraints.and_then(|constraints| first_illegal(harness, &constraints, failures)),
            )?;
        }
        if let Some((job, case)) = self.unexplained.as_ref().filter(|_| profile != Profile::Debug) {
            let introduce = |what| format!("on {}, the checked build {what}", case.name);
            tell(harness.explain(job, case, &announce).map(|finding| finding.map(introduce)))?;
        }
        Ok(())
    }
}

fn first_illegal(
    harness: &Harness,
    constraints: &Constraints,
    failures: &[(Job, Case)],
) -> Result<Option<String>> {
    for (_, case) in failures {
        if let Some(reason) = constraints.violation(harness, &case.input)? {
            return Ok(Some(format!(
                "the input of {} breaks the constraints: {reason}",
                case.name
            )));
        }
    }
    Ok(None)
}
