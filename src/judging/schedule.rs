//! Judging many jobs at once: builds first, then cases, with the events put back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use anyhow::Result;

use super::{Allowance, Judge, Referee, Trial, verdict};
use crate::build::Built;
use crate::model::{
    Case, CaseResult, Ending, Event, Execution, Job, Profile, Program, Stop, Verdict,
};
use crate::process::{self, Cancelled};

/// For how many of a job's failures the evidence is kept.
const SHOWN_FAILURES: usize = 3;

#[derive(Clone, Copy)]
pub struct Plan {
    pub threads: usize,
    pub profile: Profile,
    pub fail_fast: bool,
}

pub type Sink<'a> = &'a mut (dyn FnMut(Event) -> Result<()> + Send);

/// Calls `work` for each index below `count`, starting them in order, until one returns an error.
pub fn in_parallel(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, SeqCst));
        indexes
            .take_while(|&index| index < count)
            .try_for_each(&work)
            .inspect_err(|_| next.store(count, SeqCst))
    };
    match threads.min(count) {
        0 | 1 => drain(),
        threads => rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?
            .broadcast(|_| drain())
            .into_iter()
            .collect(),
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Judge {
    /// An error is the sink's, or a cancellation. Whatever else goes wrong becomes an event.
    pub fn run(&self, jobs: &[Job], plan: Plan, sink: Sink) -> Result<()> {
        let wanted = jobs.iter().map(|job| job.problem.rules.limits.memory).max();
        if let Some(largest) = process::largest_stack().filter(|largest| Some(*largest) < wanted) {
            sink(Event::Warning(&format!(
                "this system caps the stack at {largest}, so deep recursion that a judge allows may crash here"
            )))?;
        }
        let prepared = self.prepare(jobs, plan, sink)?;
        let mut steps = Vec::new();
        for one in &prepared {
            steps.push((one, Step::Begin));
            if one.ready().is_some() {
                steps.extend(one.job.problem.cases.iter().map(|case| (one, Step::Case(case))));
                steps.push((one, Step::End));
            }
        }
        let total = steps.iter().filter(|(_, step)| matches!(step, Step::Case(_))).count();
        let queue = Mutex::new(Queue { sink, next: 0, waiting: BTreeMap::new(), done: 0, total });
        let run = Run {
            judge: self,
            plan,
            steps,
            queue,
            last: AtomicUsize::new(usize::MAX),
            floor: Floor::default(),
        };
        let outcome =
            in_parallel(run.steps.len(), plan.threads.min(total), |index| run.take(index));
        if locked(&run.queue).next > run.last.load(SeqCst) {
            self.runners.cancel.set(false);
            return outcome
                .or_else(|error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) });
        }
        outcome
    }

    fn prepare<'a>(&self, jobs: &'a [Job], plan: Plan, sink: Sink) -> Result<Vec<Prepared<'a>>> {
        let sink = Mutex::new(sink);
        let announce = |doing: &str| _ = locked(&sink)(Event::Doing(doing));
        let prepared: Vec<Prepared> = jobs.iter().map(Prepared::new).collect();
        let has_jury = |one: &&Prepared| {
            one.job.problem.checker.is_some() || one.job.problem.interactor.is_some()
        };
        let juries: Vec<&Prepared> = prepared.iter().filter(has_jury).collect();
        let referee = |one: &Prepared| {
            _ = one.referee.get_or_init(|| self.referee(&one.job.problem, &announce))
        };
        in_parallel(prepared.len() + juries.len(), plan.threads, |index| {
            match prepared.get(index) {
                Some(one) => {
                    _ = one.built.set(self.build(&one.job.solution, plan.profile, &announce))
                }
                None => referee(juries[index - prepared.len()]),
            }
            Ok(self.runners.cancel.check()?)
        })?;
        prepared.iter().for_each(referee);
        Ok(prepared)
    }
}

struct Prepared<'a> {
    job: &'a Job,
    referee: OnceLock<Result<Referee>>,
    built: OnceLock<Result<Built>>,
    has_run: AtomicBool,
    timed_out: AtomicBool,
    /// The steps whose evidence was kept.
    shown: Mutex<Vec<usize>>,
}

impl<'a> Prepared<'a> {
    fn new(job: &'a Job) -> Self {
        let (has_run, timed_out, shown) = Default::default();
        Self { job, referee: OnceLock::new(), built: OnceLock::new(), has_run, timed_out, shown }
    }

    fn ready(&self) -> Option<(&Referee, &Program)> {
        Some((self.referee.get()?.as_ref().ok()?, self.built.get()?.as_ref().ok()?.as_ref().ok()?))
    }

    fn beginning(&self) -> Event<'_> {
        match (self.referee.get(), self.built.get()) {
            (Some(Err(error)), _) | (_, Some(Err(error))) => {
                Event::Unjudgeable { problem: &self.job.problem.id, error }
            }
            (_, Some(Ok(Err(errors)))) => Event::Built { job: self.job, errors: Some(errors) },
            _ => Event::Built { job: self.job, errors: None },
        }
    }
}

enum Step<'a> {
    Begin,
    Case(&'a Case),
    End,
}

struct Run<'a> {
    judge: &'a Judge,
    plan: Plan,
    steps: Vec<(&'a Prepared<'a>, Step<'a>)>,
    queue: Mutex<Queue<'a>>,
    /// The last step that matters, once `fail_fast` has seen a failure.
    last: AtomicUsize,
    floor: Floor,
}

/// Steps that are done but wait for an earlier one to be told.
struct Queue<'a> {
    sink: Sink<'a>,
    next: usize,
    waiting: BTreeMap<usize, Option<CaseResult>>,
    done: usize,
    total: usize,
}

impl Run<'_> {
    fn take(&self, index: usize) -> Result<()> {
        if index > self.last.load(SeqCst) {
            return Ok(());
        }
        let (one, step) = &self.steps[index];
        let result = match (step, one.ready()) {
            (Step::Case(case), Some(ready)) if !one.timed_out.load(SeqCst) => {
                Some(self.judge_case(index, case, ready)?)
            }
            _ => None,
        };
        let verdict = result.as_ref().map(|result| result.ruling.verdict);
        one.timed_out.fetch_or(one.job.stops_at_timeout && verdict == Some(Verdict::Tle), SeqCst);
        if self.plan.fail_fast
            && (one.ready().is_none() || verdict.is_some_and(Verdict::is_trouble))
        {
            self.last.fetch_min(index, SeqCst);
        }
        self.tell(index, result)
    }

    fn tell(&self, index: usize, result: Option<CaseResult>) -> Result<()> {
        let queue = &mut *locked(&self.queue);
        queue.done += usize::from(matches!(self.steps[index].1, Step::Case(_)));
        queue.waiting.insert(index, result);
        while queue.next <= self.last.load(SeqCst)
            && let Some(result) = queue.waiting.remove(&queue.next)
        {
            let (one, step) = &self.steps[queue.next];
            match (step, &result) {
                (Step::Begin, _) => (queue.sink)(one.beginning())?,
                (Step::Case(case), Some(result)) => {
                    (queue.sink)(Event::Judged { job: one.job, case, result })?
                }
                (Step::Case(_), None) => {}
                (Step::End, _) => (queue.sink)(Event::Finished(one.job))?,
            }
            if queue.next == self.last.load(SeqCst) {
                self.judge.runners.cancel.set(true);
                result.map(|_| (queue.sink)(Event::Finished(one.job))).transpose()?;
            }
            queue.next += 1;
        }
        (queue.sink)(Event::Progress { done: queue.done, total: queue.total })
    }

    fn judge_case(
        &self,
        index: usize,
        case: &Case,
        (referee, program): (&Referee, &Program),
    ) -> Result<CaseResult> {
        let one = self.steps[index].0;
        let attempt = || self.judge.try_case(referee, program, case);
        let is_first_launch = !one.has_run.load(SeqCst);
        let (trial, was_alone) = self.floor.shared(attempt);
        one.has_run.store(true, SeqCst);
        let is_doubtful = |Trial { execution, ruling, .. }: &Trial| {
            // Some systems inspect a new binary when it is first started, and it waits meanwhile.
            let held_up = is_first_launch
                && execution.ending == Ending::Stopped(Stop::Idle)
                && ruling.verdict == Verdict::Tle;
            held_up
                || (!was_alone
                    && verdict::is_borderline(
                        execution,
                        &Allowance::of_solution(program, &referee.rules).limits,
                    ))
        };
        let trial =
            if trial.as_ref().is_ok_and(is_doubtful) { self.floor.alone(attempt) } else { trial };

        let result = trial.and_then(|trial| {
            let mut shown = locked(&one.shown);
            if trial.ruling.verdict == Verdict::Ac
                || shown.iter().filter(|&&step| step < index).count() >= SHOWN_FAILURES
            {
                return Ok(trial.into_result());
            }
            if trial.ruling.verdict.is_trouble() {
                shown.push(index);
            } else if one.job.problem.cases.len() > SHOWN_FAILURES {
                return Ok(trial.into_result());
            }
            drop(shown);
            let owner =
                format!("{}\0{}", one.job.problem.folder.display(), one.job.solution.name());
            trial.into_shown_result(case, &owner, &self.judge.cache)
        });
        match result {
            Err(error) if !error.is::<Cancelled>() => {
                let ruling = Verdict::Je
                    .because(format!("{error:#}"))
                    .hinting("mend that, or leave the case out with --case");
                Ok(CaseResult {
                    ruling,
                    execution: Execution::default(),
                    mismatch: None,
                    evidence: None,
                })
            }
            result => result,
        }
    }
}

/// Lets a run have the machine to itself.
#[derive(Default)]
struct Floor {
    lock: RwLock<()>,
    entered: AtomicUsize,
    left: AtomicUsize,
}

impl Floor {
    /// Also says whether no other run overlapped it.
    fn shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.lock.read();
        let (left, entered) = (self.left.load(SeqCst), self.entered.fetch_add(1, SeqCst));
        let outcome = run();
        let was_alone = left == entered && self.entered.load(SeqCst) == entered + 1;
        self.left.fetch_add(1, SeqCst);
        (outcome, was_alone)
    }

    fn alone<T>(&self, run: impl FnOnce() -> T) -> T {
        let _alone = self.lock.write();
        run()
    }
}
