//! One job while it is judged: its builds, and which runs are not to be taken at their word.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;

use super::floor::Floor;
use super::{Allowance, Judge, Referee, Trial, verdict};
use crate::build::{Announce, Built};
use crate::model::{
    Case, CaseResult, Ending, Event, Evidence, Execution, Job, Profile, Program, Stop, Verdict,
    locked,
};
use crate::process::Cancelled;

/// With no more cases than this, an output that has no answer is worth showing.
const FEW_CASES: usize = 3;

pub struct Contender<'a> {
    judge: &'a Judge,
    pub job: &'a Job,
    profile: Profile,
    referee: OnceLock<Result<Referee>>,
    built: OnceLock<Result<Built>>,
    /// The judge's own build, made when a quick one comes near a limit, unless they are the same.
    faithful: OnceLock<Option<Program>>,
    has_run: AtomicBool,
    timed_out: AtomicBool,
    /// The failures whose evidence was kept: each one's position, verdict and size of input.
    shown: Mutex<Vec<(usize, Verdict, u64)>>,
}

impl<'a> Contender<'a> {
    pub fn new(judge: &'a Judge, job: &'a Job, profile: Profile) -> Self {
        let (referee, built, faithful, has_run, timed_out, shown) = Default::default();
        Self { judge, job, profile, referee, built, faithful, has_run, timed_out, shown }
    }

    pub fn build_solution(&self, announce: Announce) {
        self.built.get_or_init(|| self.judge.build(self.job, self.profile, announce));
    }

    pub fn build_referee(&self, announce: Announce) {
        self.referee.get_or_init(|| self.judge.referee(&self.job.problem, announce));
    }

    pub fn is_ready(&self) -> bool {
        self.parts().is_some()
    }

    fn parts(&self) -> Option<(&Referee, &Program)> {
        match (self.referee.get()?, self.built.get()?) {
            (Ok(referee), Ok(Ok(program))) => Some((referee, program)),
            _ => None,
        }
    }

    /// How its builds went.
    pub fn beginning(&self) -> Event<'_> {
        let job = self.job;
        match (self.referee.get(), self.built.get()) {
            (Some(Err(error)), _) | (_, Some(Err(error))) => {
                Event::Unjudgeable { problem: &job.problem.id, error }
            }
            (_, Some(Ok(Err(errors)))) => Event::Built { job, errors: Some(errors) },
            _ => Event::Built { job, errors: None },
        }
    }

    /// Nothing for a case that has become pointless. The only error is a cancellation.
    pub fn judge(&self, position: usize, case: &Case, floor: &Floor) -> Result<Option<CaseResult>> {
        let Some((referee, program)) = self.parts().filter(|_| !self.timed_out.load(SeqCst)) else {
            return Ok(None);
        };
        let trial = self.try_faithfully(referee, program, case, floor);
        let mut result = match trial.and_then(|trial| self.conclude(trial, position, case)) {
            Err(error) if !error.is::<Cancelled>() => {
                let ruling = Verdict::Je.because(format!("{error:#}"));
                let ruling = ruling.hinting("fix that, or leave the case out with --case");
                CaseResult {
                    ruling,
                    execution: Execution::default(),
                    time_limit: referee.rules.limits.time,
                    mismatch: None,
                    evidence: None,
                }
            }
            result => result?,
        };
        if result.ruling.verdict == Verdict::Tle && result.ruling.hint.is_none() {
            result.ruling.hint = program.slowness.clone();
        }
        if self.job.stops_at_timeout && result.ruling.verdict == Verdict::Tle {
            self.timed_out.store(true, SeqCst);
        }
        Ok(Some(result))
    }

    fn try_faithfully(
        &self,
        referee: &Referee,
        built: &Program,
        case: &Case,
        floor: &Floor,
    ) -> Result<Trial> {
        if let Some(Some(faithful)) = self.faithful.get() {
            return self.try_fairly(referee, faithful, case, floor);
        }
        let trial = self.try_fairly(referee, built, case, floor)?;
        let is_rough = self.profile == Profile::Quick;
        if !(is_rough && verdict::is_near_a_limit(&trial.execution, &referee.rules.limits)) {
            return Ok(trial);
        }
        let faithful = self.faithful.get_or_init(|| {
            let program = self.judge.build(self.job, Profile::Judge, &|_| {});
            program.ok()?.ok().filter(|program| program.command != built.command)
        });
        faithful
            .as_ref()
            .map_or(Ok(trial), |program| self.try_fairly(referee, program, case, floor))
    }

    /// Runs the case again, alone, if the machine rather than the solution may have decided it.
    fn try_fairly(
        &self,
        referee: &Referee,
        program: &Program,
        case: &Case,
        floor: &Floor,
    ) -> Result<Trial> {
        let attempt = || self.judge.try_case(referee, program, case);
        let is_first_launch = !self.has_run.load(SeqCst);
        let (trial, was_alone) = floor.shared(attempt);
        self.has_run.store(true, SeqCst);
        let trial = trial?;

        // Some systems inspect a new binary when it is first started, and it waits meanwhile.
        let was_held_up = is_first_launch
            && trial.execution.ending == Ending::Stopped(Stop::Idle)
            && trial.ruling.verdict == Verdict::Tle
            && trial.output.size()? == 0
            // Elsewhere, a missing flush is far likelier, and should not be waited for twice.
            && (cfg!(target_os = "macos") || trial.transcript.is_none());
        let limits = Allowance::limits_of(program, &referee.rules);
        let was_crowded = !was_alone && verdict::is_borderline(&trial.execution, &limits);
        if was_held_up || was_crowded { floor.alone(attempt) } else { Ok(trial) }
    }

    /// Keeps the evidence only if a person may be shown it.
    fn conclude(&self, trial: Trial, position: usize, case: &Case) -> Result<CaseResult> {
        let is_wanted = match trial.ruling.verdict {
            Verdict::Ac => false,
            Verdict::Ran => self.job.problem.cases.len() <= FEW_CASES,
            verdict => {
                let size = trial.input.size()?;
                let mut shown = locked(&self.shown);
                let mut rivals =
                    shown.iter().filter(|rival| rival.0 < position && rival.1 == verdict);
                let is_clearest = rivals.all(|rival| Evidence::is_clearer(size, rival.2));
                shown.extend(is_clearest.then_some((position, verdict, size)));
                is_clearest
            }
        };
        if !is_wanted {
            return Ok(trial.into_result());
        }
        let owner = format!("{}\0{}", self.job.problem.folder.display(), self.job.solution.name());
        trial.into_shown_result(case, &owner, &self.judge.cache)
    }
}
