//! Running the solution on parts of a case, for a limited time.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::build::Build;
use crate::infer::tokens;
use crate::inputs::LARGEST_SAMPLE;
use crate::judging::{Collector, Evaluator, Harness, JudgedRun, Jury, Run, map_in_parallel};
use crate::model::{Case, Detail, Evidence, Job, Profile, locked};

/// The CPU time of all the runs together, after which no other starts.
const TIME: Duration = Duration::from_secs(4);

pub struct Trials<'a> {
    harness: &'a Harness,
    job: &'a Job,
    evaluator: Evaluator,
    used: Mutex<Duration>,
}

impl<'a> Trials<'a> {
    pub fn new(harness: &'a Harness, job: &'a Job, profile: Profile) -> Result<Self> {
        let Build::Ready(program) = harness.build(job, profile)? else {
            bail!("it does not compile")
        };
        let evaluator =
            Evaluator::new(&Jury::build(harness, &job.problem)?, &program, job.problem.limits);
        Ok(Self { harness, job, evaluator, used: Mutex::default() })
    }

    pub fn run_all(&self, cases: &[Case]) -> Result<Vec<JudgedRun>> {
        map_in_parallel(cases, self.harness.threads, |case| self.run(case))
    }

    pub fn run(&self, case: &Case) -> Result<JudgedRun> {
        ensure!(*locked(&self.used) < TIME, "the runs took too long");
        let judged = self.evaluator.evaluate(self.harness, case)?;
        *locked(&self.used) += judged.run.execution.cpu;
        Ok(judged)
    }

    /// Judges a run as if it had been on `case`, and had printed `output`.
    pub fn rejudge(&self, run: &Run, case: Case, output: Vec<u8>) -> Result<JudgedRun> {
        let mut run = Run { case, ..run.clone() };
        (run.captured.output, run.captured.identical, run.captured.is_answer) =
            (output.into(), 0, false);
        self.evaluator.check(self.harness, run)
    }

    pub fn evidence(&self, judged: &JudgedRun, detail: Detail) -> Result<Evidence> {
        let (owner, cache) = (&self.job.identity(), &self.harness.cache);
        Collector { owner, cache, detail }.evidence(judged, &judged.run.case)
    }
}

/// All that a run printed. It is an error if that is too much to compare in memory.
pub fn output_of(judged: &JudgedRun) -> Result<Vec<u8>> {
    ensure!(judged.output().size()? <= 4 * LARGEST_SAMPLE.0, "the output is too large");
    judged.output().slice(0, u64::MAX)
}

pub fn starts_with_tokens(text: &[u8], start: &[u8]) -> bool {
    let mut text = tokens(text);
    tokens(start).all(|token| text.next() == Some(token))
}
