//! A tester's run from its start to its end, with each start of the solution that it asks for.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::start::{EndedStart, Printed, Start};
use crate::disk::Cache;
use crate::model::{Data, Ending, Execution, Program, Stop};
use crate::process::idle::{TICK, Ticker};
use crate::process::input::Input;
use crate::process::os::{self, StandIn, Supervisor, wait_for, wait_for_any};
use crate::process::output::OutputPipe;
use crate::process::relay::while_talking;
use crate::process::{HardLimits, Log, Runner, Runners};

/// How often the tester is looked at while an end is held back from it.
const SHORT_TICK: Duration = Duration::from_micros(300);
/// A tester that asks in a busy loop whether the solution has ended never waits.
const LONGEST_HOLD: Duration = Duration::from_secs(1);
/// Each has its own supervisor, and may use all of the memory limit.
const MOST_AT_ONCE: usize = 64;

pub struct SessionPlan<'a> {
    pub tester: &'a Program,
    pub tester_limits: HardLimits,
    pub solution: &'a Program,
    /// For each start.
    pub solution_limits: HardLimits,
    pub input: &'a Data,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    pub solution_stderr: &'a mut dyn Write,
}

/// What happened in a tester's run.
pub struct Session {
    pub tester: Execution,
    /// In the order in which they ended.
    pub starts: Vec<EndedStart>,
}

impl Session {
    /// The tester runs on `runner`, and the solution on others from the pool.
    pub fn run(
        runners: &Runners,
        runner: &mut Runner,
        stand_in: StandIn,
        plan: SessionPlan,
    ) -> Result<Self> {
        let cache = runner.cache.clone();
        let supervisor = runner.supervisors.choose(plan.tester, runner.scratch.path())?;
        let (stdout, their_stdout) = OutputPipe::open()?;
        let (stderr, their_stderr) = OutputPipe::open()?;
        os::enlarge_pipe(&their_stdout);
        let input = Input::new(plan.input, &cache)?;
        supervisor.start(
            plan.tester,
            plan.tester_limits,
            &input.file,
            their_stdout,
            their_stderr,
        )?;
        Running {
            runners,
            cache: &cache,
            supervisor,
            stand_in,
            plan,
            stdout,
            stderr,
            buffer: &mut runner.buffer,
            tester: None,
            starts: Vec::new(),
            ended: Vec::new(),
        }
        .run_to_end()
    }
}

struct Running<'a, 'p> {
    runners: &'a Runners,
    cache: &'a Cache,
    supervisor: &'a Supervisor,
    stand_in: StandIn,
    plan: SessionPlan<'p>,
    stdout: OutputPipe,
    stderr: OutputPipe,
    buffer: &'a mut [u8],
    /// Once it has ended.
    tester: Option<Execution>,
    starts: Vec<Start<'a>>,
    ended: Vec<EndedStart>,
}

impl Running<'_, '_> {
    fn run_to_end(mut self) -> Result<Session> {
        let (mut ticker, mut idle) = (Ticker::start(), Duration::ZERO);
        let (mut held_since, mut was_waiting) = (None, false);
        loop {
            self.runners.token().check()?;
            let has_moved = self.advance()?;
            if let (Some(tester), []) = (self.tester, &self.starts[..]) {
                return Ok(Session { tester, starts: self.ended });
            }
            if has_moved {
                (ticker, idle) = (Ticker::start(), Duration::ZERO);
            } else if let Some(passed) = ticker.tick() {
                idle = self.stop_waiting_programs(idle, passed)?;
            }

            let holds_back = self.starts.iter().any(Start::holds_back);
            held_since = holds_back.then(|| held_since.unwrap_or_else(Instant::now));
            // Its processes are looked at one by one, and one may wake another meanwhile. So it
            // takes two looks to be sure.
            let is_waiting = holds_back && !has_moved && self.supervisor.is_waiting();
            if is_waiting && was_waiting || held_since.is_some_and(|it| it.elapsed() > LONGEST_HOLD)
            {
                self.copy_printed()?;
                let printed = Printed { stdout: self.stdout.total, stderr: self.stderr.total };
                self.starts.iter_mut().for_each(|start| start.release(printed));
                held_since = None;
            }
            if !has_moved {
                self.wait(if holds_back { SHORT_TICK } else { TICK })?;
            }
            was_waiting = is_waiting;
        }
    }

    fn wait(&self, timeout: Duration) -> Result<()> {
        let mut interests = Vec::from_iter(self.starts.iter().flat_map(Start::interests));
        if self.tester.is_none() {
            interests.extend([self.supervisor.interest(), self.stand_in.interest()]);
            interests.extend(self.stdout.interest().into_iter().chain(self.stderr.interest()));
        }
        Ok(wait_for_any(&interests, timeout)?)
    }

    /// Says whether anything passed between the tester and the solution.
    fn advance(&mut self) -> Result<bool> {
        let mut has_moved = while_talking(|| {
            let mut starts = self.starts.iter_mut();
            starts.try_fold(false, |has_moved, start| Ok(start.forward(self.buffer)? || has_moved))
        })?;
        for start in &mut self.starts {
            has_moved |= start.advance(self.buffer, self.plan.solution_stderr)?;
        }
        for start in self.starts.extract_if(.., |start| start.is_over()) {
            let (runner, ended) = start.finish()?;
            self.runners.give_back(runner);
            self.ended.push(ended);
        }
        if self.tester.is_some() {
            return Ok(has_moved);
        }
        let interests = [
            Some(self.supervisor.interest()),
            Some(self.stand_in.interest()),
            self.stdout.interest(),
            self.stderr.interest(),
        ];
        let [has_ended, has_call, has_stdout, has_stderr] = wait_for(interests, Duration::ZERO)?;
        if has_ended || has_stdout || has_stderr {
            self.copy_printed()?;
        }
        if has_ended {
            self.end_tester()?;
        } else if has_call {
            self.start_solution()?;
        }
        Ok(has_moved || has_ended || has_call)
    }

    fn copy_printed(&mut self) -> Result<()> {
        let copied = self.stdout.copy_rest(self.buffer, self.plan.stdout);
        copied.context("cannot keep the tester's output; is the disk full?")?;
        self.stderr.copy_rest(self.buffer, self.plan.stderr)?;
        if self.stdout.total > self.plan.tester_limits.output.0 {
            self.supervisor.stop(Stop::Output)?;
        }
        Ok(())
    }

    fn start_solution(&mut self) -> Result<()> {
        let call = self.stand_in.accept().context("cannot connect the solution to the tester")?;
        let Some(call) = call else { return Ok(()) };
        ensure!(
            self.starts.len() < MOST_AT_ONCE,
            "the tester starts the solution more than {MOST_AT_ONCE} times at once"
        );
        let SessionPlan { solution, solution_limits, .. } = self.plan;
        let (runner, said) = (self.runners.take()?, Log::new(self.cache));
        self.starts.push(Start::new(runner, solution, solution_limits, call, said)?);
        Ok(())
    }

    /// After a clean end, a solution that is still working may yet crash or run out of time.
    fn end_tester(&mut self) -> Result<()> {
        let mut tester = self.supervisor.wait(self.plan.tester)?;
        if self.stdout.total > self.plan.tester_limits.output.0 {
            tester.ending = Ending::Stopped(Stop::Output);
        }
        self.tester = Some(tester);
        for start in &mut self.starts {
            start.abandon();
            if tester.ending != Ending::CLEAN {
                start.stop(Stop::Unneeded)?;
            }
        }
        Ok(())
    }

    /// Returns for how long they have all been waiting, now that more time has `passed`.
    fn stop_waiting_programs(&mut self, idle: Duration, passed: Duration) -> Result<Duration> {
        let mut is_any_busy = self.tester.is_none() && !self.supervisor.is_waiting();
        for start in &mut self.starts {
            if start.is_busy() {
                is_any_busy = true;
            } else if start.is_abandoned() {
                start.stop(Stop::Unneeded)?;
            }
        }
        let idle = if is_any_busy { idle } else { idle + passed };
        if self.starts.iter().any(Start::is_running) {
            if idle > self.plan.solution_limits.idle {
                self.starts.iter_mut().try_for_each(|start| start.stop(Stop::Idle))?;
            }
        } else if idle > self.plan.tester_limits.idle {
            self.supervisor.stop(Stop::Idle)?;
        }
        Ok(idle)
    }
}
