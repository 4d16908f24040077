//! A supervisor: it starts one program at a time, and a thread stops that at its hard limits.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};

use super::calls::is_signalled;
use super::faults::ending_of;
use super::job_object::JobObject;
use super::launch::{Launch, exit_status};
use super::pipes::{Interest, Ready};
use crate::model::{Ending, Execution, Program, Stop, locked};
use crate::process::idle::TICK;
use crate::process::{CancelToken, HardLimits};

const NO_FORKING: &str = "Windows cannot fork a program";

/// Dropping it ends its program, with all that it started.
pub struct Supervisor {
    scratch: PathBuf,
    /// The one that was started last.
    run: Mutex<Option<Arc<Run>>>,
}

struct Run {
    job: JobObject,
    process: OwnedHandle,
    stop: OnceLock<Stop>,
    execution: OnceLock<Execution>,
}

impl Supervisor {
    /// Programs run in `scratch` unless they name a folder.
    pub fn spawn(scratch: &Path) -> Result<Self> {
        Ok(Self { scratch: scratch.into(), run: Mutex::default() })
    }

    pub fn with_log(self, _: &File) -> Result<Self> {
        bail!(NO_FORKING)
    }

    pub fn try_forking(
        &self,
        _: &Program,
        _: HardLimits,
        _: &CancelToken,
    ) -> Result<Option<String>> {
        Ok(Some(NO_FORKING.into()))
    }

    /// `stdin` is a file or a pipe. The caller is left with no writer, so that it sees the end of
    /// the output.
    pub fn start(
        &self,
        program: &Program,
        hard_limits: HardLimits,
        stdin: &impl AsHandle,
        stdout: PipeWriter,
        stderr: PipeWriter,
    ) -> Result<()> {
        let streams = [stdin.as_handle(), stdout.as_handle(), stderr.as_handle()];
        self.launch(Launch { program, hard_limits, streams, is_attached: false })
    }

    /// Starts a program on the harness's own console and streams, except for a given `stdin`.
    pub fn start_attached(
        &self,
        program: &Program,
        hard_limits: HardLimits,
        stdin: Option<&File>,
    ) -> Result<()> {
        let (own_stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        let stdin = stdin.map_or(own_stdin.as_handle(), File::as_handle);
        let streams = [stdin, stdout.as_handle(), stderr.as_handle()];
        self.launch(Launch { program, hard_limits, streams, is_attached: true })
    }

    fn launch(&self, launch: Launch) -> Result<()> {
        let Launch { program, hard_limits, .. } = launch;
        let start = || {
            let job = JobObject::new(hard_limits.memory)?;
            let process = launch.spawn(&job, &self.scratch)?;
            let run =
                Arc::new(Run { job, process, stop: OnceLock::new(), execution: OnceLock::new() });
            let watched = run.clone();
            thread::Builder::new()
                .spawn(move || watched.execution.set(watched.watch(hard_limits)))?;
            io::Result::Ok(run)
        };
        *locked(&self.run) = Some(start().map_err(|error| anyhow!(program.cannot_start(error)))?);
        Ok(())
    }

    fn current(&self) -> Option<Arc<Run>> {
        locked(&self.run).clone()
    }

    /// Ignored if the program has ended meanwhile.
    pub fn stop(&self, reason: Stop) -> Result<()> {
        if let Some(run) = self.current() {
            _ = run.stop.set(reason);
            run.job.wake();
        }
        Ok(())
    }

    /// Whether its program is asleep or blocked at this moment, with all that it started.
    pub fn is_waiting(&self) -> bool {
        // A program whose end has not been reported yet must not count as one that waits.
        self.current().is_some_and(|run| run.job.is_waiting() && !is_signalled(&run.process, 0))
    }

    /// Ready when [`Self::wait`] would return at once.
    pub fn interest(&self) -> Interest<'_> {
        Interest::read(self)
    }

    /// Waits for the end of the program that was started last.
    pub fn wait(&self, _: &Program) -> Result<Execution> {
        Ok(*self.current().context("no program was started")?.execution.wait())
    }
}

impl Ready for Supervisor {
    fn is_ready(&self) -> bool {
        self.current().is_none_or(|run| run.execution.get().is_some())
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        _ = self.stop(Stop::Unneeded);
        if let Some(run) = self.current() {
            run.execution.wait();
        }
    }
}

impl Run {
    fn watch(&self, hard_limits: HardLimits) -> Execution {
        let (job, began) = (&self.job, Instant::now());
        let ending = loop {
            job.wait_for_event(TICK);
            if is_signalled(&self.process, 0) {
                break ending_of(exit_status(&self.process));
            }
            let exceeded = hard_limits.exceeded(job.cpu(), job.peak_memory());
            if let Some(reason) = self.stop.get().copied().or(exceeded) {
                break Ending::Stopped(reason);
            }
        };
        let wall = began.elapsed();
        job.end();
        Execution { ending, cpu: job.cpu(), wall, memory: job.peak_memory() }
    }
}
