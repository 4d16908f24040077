//! Running a program on an input, collecting what it prints.

use std::io::Write;
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Context, Result};

use super::input::Input;
use super::streams::{Outlet, wait_for};
use super::tree::{TICK, Ticker};
use super::{HardLimits, Launch, Runner, system};
use crate::model::{Data, Ending, Execution, Program, Stop};

/// Reading each small write as it comes would bill the program for waking the harness. So after
/// a small read, the pipes are left to fill for this long.
const PAUSE: Duration = Duration::from_millis(2);
const SMALL_READ: usize = 16 << 10;

pub struct Streams<'a> {
    /// Nothing to read if none.
    pub stdin: Option<&'a Data>,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

impl Runner {
    pub fn run(
        &mut self,
        program: &Program,
        hard_limits: HardLimits,
        streams: Streams,
    ) -> Result<Execution> {
        let (mut stdout, their_stdout) = Outlet::open()?;
        let (mut stderr, their_stderr) = Outlet::open()?;
        system::enlarge_pipe(&their_stdout);
        let input =
            streams.stdin.map_or_else(Input::empty, |data| Input::new(data, &self.cache))?;
        let launch = Launch { program: program.clone(), hard_limits, group: None };
        self.launch(launch, [input.as_fd(), their_stdout.as_fd(), their_stderr.as_fd()])?;
        drop((their_stdout, their_stderr));

        const UNKEPT: &str = "cannot keep the output; is the disk full?";
        let mut pausing = true;
        let (mut ticker, mut asleep) = (Ticker::start(), Duration::ZERO);
        // The supervisor's word ends the run, not the end of the output: a program may close that
        // early, or leave a child holding it.
        loop {
            self.cancel.check()?;
            let [ended, printed, complained] = match pausing {
                true => wait_for([self.interest(), None, None], PAUSE)?,
                false => wait_for([self.interest(), stdout.interest(), stderr.interest()], TICK)?,
            };
            if ended {
                break;
            }
            let mut moved = 0;
            if printed {
                moved += stdout.pour(&mut self.buffer, streams.stdout).context(UNKEPT)?;
            }
            if complained {
                moved += stderr.pour(&mut self.buffer, streams.stderr)?;
            }
            if stdout.total > hard_limits.output.0 {
                self.stop(Stop::Output)?;
                break;
            }
            // Only just after a small read is it certain that the program does not wait for us.
            if !pausing
                && moved < SMALL_READ
                && let Some(passed) = ticker.tick()
                && self.is_waiting()
            {
                asleep += passed;
            }
            if asleep > hard_limits.idle {
                self.stop(Stop::Idle)?;
                break;
            }
            pausing = (printed || complained) && moved < SMALL_READ;
        }

        let mut execution = self.ended(program)?;
        stdout.pour_rest(&mut self.buffer, streams.stdout).context(UNKEPT)?;
        stderr.pour_rest(&mut self.buffer, streams.stderr)?;
        if stdout.total > hard_limits.output.0 {
            execution.ending = Ending::Stopped(Stop::Output);
        }
        Ok(execution)
    }
}
