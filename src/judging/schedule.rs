//! Judging many jobs at once: builds first, then cases, with the events put back in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Instant;

use anyhow::Result;

use super::Harness;
use super::job::JobState;
use super::run_lock::RunLock;
use crate::model::{Case, CaseResult, Event, Job, Profile, locked};
use crate::process::{self, Cancelled};

#[derive(Clone, Copy)]
pub struct Plan {
    pub threads: usize,
    pub profile: Profile,
    pub fail_fast: bool,
    /// No case starts sooner than this, though the builds do.
    pub not_before: Option<Instant>,
}

impl Plan {
    /// Every case, in the judge's own build.
    pub fn new(threads: usize) -> Self {
        Self { threads, profile: Profile::Release, fail_fast: false, not_before: None }
    }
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
        let outcome = indexes.take_while(|&index| index < count).try_for_each(&work);
        outcome.inspect_err(|_| next.store(count, SeqCst))
    };
    if threads.min(count) <= 1 {
        return drain();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(count)).build()?;
    pool.broadcast(|_| drain()).into_iter().collect()
}

impl Harness {
    /// An error is the sink's, or a cancellation. Whatever else goes wrong becomes an event.
    pub fn run(&self, jobs: &[Job], plan: Plan, sink: Sink) -> Result<()> {
        let wanted = jobs.iter().map(|job| job.problem.rules.limits.memory).max();
        if let Some(largest) = process::largest_stack().filter(|largest| Some(*largest) < wanted) {
            sink(Event::Warning(&format!(
                "this system caps the stack at {largest}, \
                 so deep recursion that a judge allows may crash here"
            )))?;
        }
        let contenders = self.prepare(jobs, plan, sink)?;
        if let Some(time) = plan.not_before {
            std::thread::sleep(time.saturating_duration_since(Instant::now()));
            self.runners.token().check()?;
        }
        let mut steps = Vec::new();
        for one in &contenders {
            steps.push((one, Step::Begin));
            if one.is_ready() {
                steps.extend(one.job.problem.cases.iter().map(|case| (one, Step::Case(case))));
                steps.push((one, Step::End));
            }
        }
        let total = steps.iter().filter(|(_, step)| matches!(step, Step::Case(_))).count();
        let run = Run {
            harness: self,
            fail_fast: plan.fail_fast,
            steps,
            queue: Mutex::new(Queue { sink, next: 0, waiting: BTreeMap::new(), done: 0, total }),
            last: AtomicUsize::new(usize::MAX),
            run_lock: RunLock::default(),
        };
        let outcome =
            in_parallel(run.steps.len(), plan.threads.min(total), |index| run.take(index));
        if locked(&run.queue).next <= run.last.load(SeqCst) {
            return outcome;
        }
        // The first failure was told, and it was this run that cancelled the cases after it.
        self.runners.token().set(false);
        outcome.or_else(|error| error.downcast::<Cancelled>().map(drop))
    }

    fn prepare<'a>(&'a self, jobs: &'a [Job], plan: Plan, sink: Sink) -> Result<Vec<JobState<'a>>> {
        let sink = Mutex::new(sink);
        let announce = |doing: &str| _ = locked(&sink)(Event::Doing(doing));
        let all: Vec<_> = jobs.iter().map(|job| JobState::new(self, job, plan.profile)).collect();
        let (with_jury, without): (Vec<_>, Vec<_>) = all.iter().partition(|one| {
            one.job.problem.checker.is_some() || one.job.problem.interactor.is_some()
        });
        without.iter().for_each(|one| one.build_jury_of_job(&announce));
        in_parallel(all.len() + with_jury.len(), plan.threads, |index| {
            match all.get(index) {
                Some(one) => one.build_solution(&announce),
                None => with_jury[index - all.len()].build_jury_of_job(&announce),
            }
            Ok(self.runners.token().check()?)
        })?;
        Ok(all)
    }
}

enum Step<'a> {
    Begin,
    Case(&'a Case),
    End,
}

struct Run<'a> {
    harness: &'a Harness,
    fail_fast: bool,
    steps: Vec<(&'a JobState<'a>, Step<'a>)>,
    queue: Mutex<Queue<'a>>,
    /// The last step that matters, once `fail_fast` has seen a failure.
    last: AtomicUsize,
    run_lock: RunLock,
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
        let result = match step {
            Step::Case(case) => one.harness(index, case, &self.run_lock)?,
            Step::Begin | Step::End => None,
        };
        let has_failed =
            result.as_ref().is_some_and(|result| result.judgement.verdict.is_trouble());
        if self.fail_fast && (has_failed || !one.is_ready()) {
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
            let job = one.job;
            match (step, &result) {
                (Step::Begin, _) => (queue.sink)(one.beginning())?,
                (Step::Case(case), Some(result)) => {
                    (queue.sink)(Event::Judged { job, case, result })?
                }
                (Step::Case(_), None) => {}
                (Step::End, _) => (queue.sink)(Event::Finished(job))?,
            }
            if queue.next == self.last.load(SeqCst) {
                self.harness.runners.token().set(true);
                if result.is_some() {
                    (queue.sink)(Event::Finished(job))?;
                }
            }
            queue.next += 1;
        }
        (queue.sink)(Event::Progress { done: queue.done, total: queue.total })
    }
}
