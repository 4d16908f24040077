//! Asking the reference whether an input keeps the promises of the statement.
//!
//! It is asked only about an input on which the solution fails. A brute force cannot finish a large
//! input, so it is not asked again once it has run out of time.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::judging::{Evaluator, Harness, Jury, declares_invalid, reference_limits};
use crate::model::{Case, Problem, Verdict, locked};

pub struct Promise {
    problem: Arc<Problem>,
    reference: Mutex<Reference>,
}

enum Reference {
    NotBuilt,
    Ready(Box<Evaluator>),
    /// There is none, or it does not compile, or it is too slow.
    Unusable,
}

impl Promise {
    pub fn new(problem: &Arc<Problem>) -> Self {
        Self { problem: problem.clone(), reference: Mutex::new(Reference::NotBuilt) }
    }

    pub fn is_broken(&self, harness: &Harness, case: &Case) -> Result<bool> {
        let mut reference = locked(&self.reference);
        if let Reference::NotBuilt = *reference {
            *reference =
                self.build(harness).map_or(Reference::Unusable, |it| Reference::Ready(it.into()));
        }
        let Reference::Ready(evaluator) = &*reference else { return Ok(false) };
        harness.events.status("asking the reference whether the input is valid");
        let judged = evaluator.evaluate(harness, case)?;
        if matches!(judged.verdict(), Verdict::Tle | Verdict::Mle) {
            *reference = Reference::Unusable;
        }
        Ok(declares_invalid(&judged))
    }

    fn build(&self, harness: &Harness) -> Option<Evaluator> {
        let problem = &self.problem;
        let program =
            harness.build_unjudged(problem, problem.testing.brute.as_ref()?, "reference").ok()?;
        let jury = Jury::build_for_running(harness, problem).ok()?;
        Some(Evaluator::new(&jury, &program, reference_limits(problem.limits)))
    }
}
