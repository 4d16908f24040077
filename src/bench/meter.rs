//! Measuring how much work a small input is, quickly and without any effect on a verdict.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::judging::{Evaluator, ForkedBuild, Harness, Jury};
use crate::model::{Case, ComparedConstant, Coverage, Job, Profile, Program};

pub struct Meter {
    evaluator: Evaluator,
    /// Whether the program counts its steps. If not, its CPU time is the measure.
    pub is_exact: bool,
}

pub struct Work {
    /// Steps, or else microseconds.
    pub total: u64,
    /// How often each edge was taken.
    pub edges: Vec<(u32, u32)>,
    pub constants: Arc<[ComparedConstant]>,
    pub cpu: Duration,
    /// An ordinary run must then decide.
    pub may_fail: bool,
}

impl Meter {
    /// It uses the `ordinary` program if that cannot be forked, and says so.
    pub fn build(harness: &Harness, job: &Job, jury: &Jury, ordinary: &Program) -> Result<Self> {
        let build = match job.solution.source() {
            Some(source) => {
                harness.build_forked_solution(&job.problem, source, Profile::Release)?
            }
            None => ForkedBuild::Unavailable("a --command cannot be forked".into()),
        };
        let (jury, mut notes) = jury.forked(harness)?;
        let program = build.or_note("the solution", &mut notes).unwrap_or_else(|| ordinary.clone());
        harness.events.notes(notes)?;
        let evaluator = Evaluator::new(&jury, &program, job.problem.limits);
        Ok(Self { evaluator, is_exact: program.has_coverage() })
    }

    pub fn measure(&self, harness: &Harness, input: &[u8]) -> Result<Work> {
        let case = Case::new("bench", input.to_vec().into(), None);
        let judged = self.evaluator.evaluate(harness, &case)?;
        let (cpu, may_fail) = (judged.run.execution.cpu, judged.verdict().is_trouble());
        let timed = || Coverage { steps: cpu.as_micros() as u64, ..Coverage::default() };
        let Coverage { edges, steps, comparisons } = judged.run.coverage.unwrap_or_else(timed);
        Ok(Work { total: steps, edges, constants: comparisons.into(), cpu, may_fail })
    }
}
