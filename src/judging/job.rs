//! One job while it is judged: its builds, and which runs are not to be taken at their word.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;

use super::run_lock::RunLock;
use super::{Harness, JudgedRun, Jury, LimitedProgram, verdict};
use crate::build::{Announce, Build};
use crate::model::{
    Case, CaseResult, Ending, Event, Evidence, Execution, Job, Profile, Program, Stop, Verdict,
    locked,
};
use crate::process::Cancelled;

/// With no more cases than this, an output that has no answer is worth showing.
const FEW_CASES: usize = 3;

pub struct JobState<'a> {
    harness: &'a Harness,
    pub job: &'a Job,
    profile: Profile,
    jury: OnceLock<Result<Jury>>,
    built: OnceLock<Result<Build>>,
    /// The judge's own build, made when a quick one comes near a limit, unless they are the same.
    faithful: OnceLock<Option<Program>>,
    has_run: AtomicBool,
    timed_out: AtomicBool,
    /// The failures whose evidence was kept: each one's position, verdict and size of input.
    shown: Mutex<Vec<(usize, Verdict, u64)>>,
}

impl<'a> JobState<'a> {
    pub fn new(harness: &'a Harness, job: &'a Job, profile: Profile) -> Self {
        let (jury, built, faithful, has_run, timed_out, shown) = Default::default();
        Self { harness, job, profile, jury, built, faithful, has_run, timed_out, shown }
    }

    pub fn build_solution(&self, announce: Announce) {
        self.built.get_or_init(|| self.harness.build(self.job, self.profile, announce));
    }

    pub fn build_jury_of_job(&self, announce: Announce) {
        self.jury.get_or_init(|| self.harness.jury(&self.job.problem, announce));
    }

    pub fn is_ready(&self) -> bool {
        self.parts().is_some()
    }

    fn parts(&self) -> Option<(&Jury, &Program)> {
        match (self.jury.get()?, self.built.get()?) {
            (Ok(jury), Ok(Build::Ready(program))) => Some((jury, program)),
            _ => None,
        }
    }

    /// How its builds went.
    pub fn beginning(&self) -> Event<'_> {
        let job = self.job;
        match (self.jury.get(), self.built.get()) {
            (Some(Err(error)), _) | (_, Some(Err(error))) => {
                Event::Unjudgeable { problem: &job.problem.id, error }
            }
            (_, Some(Ok(Build::CompileError(errors)))) => {
                Event::Built { job, errors: Some(errors) }
            }
            _ => Event::Built { job, errors: None },
        }
    }

    /// Nothing for a case that has become pointless. The only error is a cancellation.
    pub fn harness(
        &self,
        position: usize,
        case: &Case,
        run_lock: &RunLock,
    ) -> Result<Option<CaseResult>> {
        let Some((jury, program)) = self.parts().filter(|_| !self.timed_out.load(SeqCst)) else {
            return Ok(None);
        };
        let judged = self.try_faithfully(jury, program, case, run_lock);
        let mut result = match judged.and_then(|judged| self.conclude(judged, position, case)) {
            Err(error) if !error.is::<Cancelled>() => {
                let judgement = Verdict::Je.because(format!("{error:#}"));
                let judgement = judgement.hinting("fix that, or leave the case out with --case");
                CaseResult {
                    judgement,
                    execution: Execution::default(),
                    time_limit: jury.rules.limits.time,
                    mismatch: None,
                    evidence: None,
                }
            }
            result => result?,
        };
        if result.judgement.verdict == Verdict::Tle && result.judgement.hint.is_none() {
            result.judgement.hint = program.slowness.clone();
        }
        if self.job.stops_at_timeout && result.judgement.verdict == Verdict::Tle {
            self.timed_out.store(true, SeqCst);
        }
        Ok(Some(result))
    }

    fn try_faithfully(
        &self,
        jury: &Jury,
        built: &Program,
        case: &Case,
        run_lock: &RunLock,
    ) -> Result<JudgedRun> {
        if let Some(Some(faithful)) = self.faithful.get() {
            return self.try_fairly(jury, faithful, case, run_lock);
        }
        let judged = self.try_fairly(jury, built, case, run_lock)?;
        let is_rough = self.profile == Profile::Incremental;
        if !(is_rough && verdict::is_near_a_limit(&judged.execution, &jury.rules.limits)) {
            return Ok(judged);
        }
        let faithful = self.faithful.get_or_init(|| {
            let program = self.harness.build(self.job, Profile::Release, &|_| {});
            program.ok()?.program().filter(|program| program.command != built.command)
        });
        faithful
            .as_ref()
            .map_or(Ok(judged), |program| self.try_fairly(jury, program, case, run_lock))
    }

    /// Runs the case again, alone, if the machine rather than the solution may have decided it.
    fn try_fairly(
        &self,
        jury: &Jury,
        program: &Program,
        case: &Case,
        run_lock: &RunLock,
    ) -> Result<JudgedRun> {
        let attempt = || self.harness.try_case(jury, program, case);
        let is_first_launch = !self.has_run.load(SeqCst);
        let (judged, was_alone) = run_lock.shared(attempt);
        self.has_run.store(true, SeqCst);
        let judged = judged?;

        // Some systems inspect a new binary when it is first started, and it waits meanwhile.
        let was_held_up = is_first_launch
            && judged.execution.ending == Ending::Stopped(Stop::Idle)
            && judged.judgement.verdict == Verdict::Tle
            && judged.output.size()? == 0
            // Elsewhere, a missing flush is far likelier, and should not be waited for twice.
            && (cfg!(target_os = "macos") || judged.transcript.is_none());
        let limits = LimitedProgram::limits_of(program, &jury.rules);
        let was_crowded = !was_alone && verdict::is_borderline(&judged.execution, &limits);
        if was_held_up || was_crowded { run_lock.alone(attempt) } else { Ok(judged) }
    }

    /// Keeps the evidence only if a person may be shown it.
    fn conclude(&self, judged: JudgedRun, position: usize, case: &Case) -> Result<CaseResult> {
        let is_wanted = match judged.judgement.verdict {
            Verdict::Ac => false,
            Verdict::Ran => self.job.problem.cases.len() <= FEW_CASES,
            verdict => {
                let size = judged.input.size()?;
                let mut shown = locked(&self.shown);
                let mut rivals =
                    shown.iter().filter(|rival| rival.0 < position && rival.1 == verdict);
                let is_clearest = rivals.all(|rival| Evidence::is_clearer(size, rival.2));
                shown.extend(is_clearest.then_some((position, verdict, size)));
                is_clearest
            }
        };
        if !is_wanted {
            return Ok(judged.into_result());
        }
        let owner = format!("{}\0{}", self.job.problem.folder.display(), self.job.solution.name());
        judged.into_shown_result(case, &owner, &self.harness.cache)
    }
}
