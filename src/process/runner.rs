//! Running one program to its end.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::cancel::CancelToken;
use super::hard_limits::HardLimits;
use super::idle::{TICK, Ticker};
use super::input::Input;
use super::os::{self, wait_for};
use super::output::OutputPipe;
use super::scratch::Scratch;
use super::supervisors::Supervisors;
use crate::disk::{Cache, CacheFolder};
use crate::model::{Coverage, Data, Ending, Execution, Program, Stop};

/// If each small write were read at once, the program's time would include waking the harness. So
/// after a small read, the pipes are left to fill for this long.
const PAUSE: Duration = Duration::from_millis(2);
const SMALL_READ: usize = 16 << 10;

const CANNOT_KEEP: &str = "cannot keep the output; is the disk full?";

pub struct Streams<'a> {
    /// Without one, the input is empty.
    pub stdin: Option<&'a Data>,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

/// Runs one program at a time.
pub struct Runner {
    // Fields are dropped in order, and the programs must end before their folder is removed.
    pub(super) supervisors: Supervisors,
    pub(super) scratch: Scratch,
    pub(super) cancel: CancelToken,
    pub(super) cache: Arc<Cache>,
    pub(super) buffer: Vec<u8>,
}

impl Runner {
    pub(super) fn spawn(cache: &Arc<Cache>) -> Result<Self> {
        let scratch = Scratch::new_in(&cache.folder(CacheFolder::Scratch)?)
            .with_context(|| cache.unwritable())?;
        Ok(Self {
            supervisors: Supervisors::spawn(scratch.path())?,
            scratch,
            cancel: CancelToken::default(),
            cache: cache.clone(),
            buffer: vec![0; 128 << 10],
        })
    }

    /// Where its programs run unless they name a folder. It is empty when the runner is lent.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// What is in that folder now.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        self.scratch.files()
    }

    /// Runs a program on the harness's own terminal and streams, unless it has another `input`.
    pub fn run_attached(
        &mut self,
        program: &Program,
        hard_limits: HardLimits,
        input: Option<&Data>,
    ) -> Result<Execution> {
        let input = input.map(|input| Input::new(input, &self.cache)).transpose()?;
        let stdin = input.as_ref().map(|input| &input.file);
        let supervisor = self.supervisors.choose(program, self.scratch.path())?;
        supervisor.start_attached(program, hard_limits, stdin)?;
        supervisor.wait(program)
    }

    /// Starts the fork server of a program, and says why not if that fails.
    pub fn try_forking(
        &mut self,
        program: &Program,
        hard_limits: HardLimits,
    ) -> Result<Option<String>> {
        let supervisor = self.supervisors.choose(program, self.scratch.path())?;
        supervisor.try_forking(program, hard_limits, &self.cancel)
    }

    /// What `program`, which ran last, has reached. None unless it is instrumented.
    pub fn coverage(&mut self, program: &Program) -> Option<Coverage> {
        self.supervisors.coverage(program)
    }

    /// Runs a program on an input, and collects what it prints.
    pub fn run(
        &mut self,
        program: &Program,
        hard_limits: HardLimits,
        streams: Streams,
    ) -> Result<Execution> {
        let Self { supervisors, scratch, cancel, cache, buffer } = self;
        let supervisor = supervisors.choose(program, scratch.path())?;
        let (mut stdout, their_stdout) = OutputPipe::open()?;
        let (mut stderr, their_stderr) = OutputPipe::open()?;
        os::enlarge_pipe(&their_stdout);
        let input = streams.stdin.map_or_else(Input::empty, |data| Input::new(data, cache))?;
        supervisor.start(program, hard_limits, &input.file, their_stdout, their_stderr)?;

        let mut pausing = true;
        let (mut ticker, mut asleep) = (Ticker::start(), Duration::ZERO);
        // The run ends when the supervisor says so, and not at the end of the output: a program
        // may close that early, or leave a child that holds it.
        loop {
            cancel.check()?;
            let end = Some(supervisor.interest());
            let [has_ended, has_stdout, has_stderr] = match pausing {
                true => wait_for([end, None, None], PAUSE)?,
                false => wait_for([end, stdout.interest(), stderr.interest()], TICK)?,
            };
            if has_ended {
                break;
            }
            let mut moved = 0;
            if has_stdout {
                moved += stdout.copy_some(buffer, streams.stdout).context(CANNOT_KEEP)?;
            }
            if has_stderr {
                moved += stderr.copy_some(buffer, streams.stderr)?;
            }
            if stdout.total > hard_limits.output.0 {
                supervisor.stop(Stop::Output)?;
                break;
            }
            // Only just after a small read is it certain that the program does not wait for us.
            if !pausing
                && moved < SMALL_READ
                && let Some(passed) = ticker.tick()
                && supervisor.is_waiting()
            {
                asleep += passed;
            }
            if asleep > hard_limits.idle {
                supervisor.stop(Stop::Idle)?;
                break;
            }
            pausing = (has_stdout || has_stderr) && moved < SMALL_READ;
        }

        let mut execution = supervisor.wait(program)?;
        stdout.copy_rest(buffer, streams.stdout).context(CANNOT_KEEP)?;
        stderr.copy_rest(buffer, streams.stderr)?;
        if stdout.total > hard_limits.output.0 {
            execution.ending = Ending::Stopped(Stop::Output);
        }
        Ok(execution)
    }
}
