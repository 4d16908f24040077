//! The harness's connection to one supervisor process.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, getpgrp};

use super::messages::{self, Launch, Request, Response};
use super::pipes::{Interest, wait_for};
use super::{native, serve, tree};
use crate::model::{Execution, Program, Stop};
use crate::process::idle::TICK;
use crate::process::{CancelToken, HardLimits, detached_command};

const LOST: &str = "the process that supervises a run was killed";

/// Runs one program at a time. Dropping it ends that program, with all that it started.
pub struct Supervisor {
    socket: UnixStream,
    process: Child,
}

impl Supervisor {
    /// Programs run in `scratch` unless they name a folder. The supervisor removes it when it exits.
    pub fn spawn(scratch: &Path) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        // It must outlive Ctrl-C, so that it can clean up.
        let process = detached_command(native::own_executable()?)
            .arg0("judge")
            .arg(serve::ARGUMENT)
            .arg(scratch)
            // A backtrace would add tens of milliseconds and megabytes to a panic.
            .env("RUST_BACKTRACE", "0")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process to supervise the runs")?;
        Ok(Self { socket, process })
    }

    /// The same, ready to fork programs, which record their coverage in `log`.
    pub fn with_log(self, log: &File) -> Result<Self> {
        messages::send(&self.socket, &Request::UseLog, &[log.as_fd()]).context(LOST)?;
        Ok(self)
    }

    /// Starts the program's fork server, and says why not if it does not answer.
    pub fn try_forking(
        &self,
        program: &Program,
        hard_limits: HardLimits,
        cancel: &CancelToken,
    ) -> Result<Option<String>> {
        let launch = Launch { program: program.clone(), hard_limits, group: None };
        messages::send(&self.socket, &Request::TryForking(launch.into()), &[]).context(LOST)?;
        while wait_for([Some(self.interest())], TICK)? == [false] {
            cancel.check()?;
        }
        Ok(match messages::receive(&self.socket).context(LOST)?.0 {
            Response::NotStarted(reason) => Some(reason),
            Response::Forks | Response::Ended(_) => None,
        })
    }

    /// `stdin` is a file or a pipe. The caller is left with no writer, so that it sees the end of
    /// the output.
    pub fn start(
        &self,
        program: &Program,
        hard_limits: HardLimits,
        stdin: &impl AsFd,
        stdout: PipeWriter,
        stderr: PipeWriter,
    ) -> Result<()> {
        let launch = Launch { program: program.clone(), hard_limits, group: None };
        self.launch(launch, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])
    }

    /// Starts a program on the harness's own terminal and streams, except for a given `stdin`.
    pub fn start_attached(
        &self,
        program: &Program,
        hard_limits: HardLimits,
        stdin: Option<&File>,
    ) -> Result<()> {
        let own_stdin = io::stdin();
        let stdin = stdin.map_or(own_stdin.as_fd(), File::as_fd);
        let group = Some(getpgrp().as_raw_pid());
        let launch = Launch { program: program.clone(), hard_limits, group };
        self.launch(launch, [stdin, io::stdout().as_fd(), io::stderr().as_fd()])
    }

    fn launch(&self, launch: Launch, streams: [BorrowedFd; 3]) -> Result<()> {
        messages::send(&self.socket, &Request::Start(launch.into()), &streams).context(LOST)
    }

    pub fn stop(&self, reason: Stop) -> Result<()> {
        messages::send(&self.socket, &Request::Stop(reason), &[]).context(LOST)
    }

    /// Whether its program is asleep or blocked at this moment, with all that it started.
    pub fn is_waiting(&self) -> bool {
        tree::is_waiting(Pid::from_child(&self.process))
    }

    /// Ready when [`Self::wait`] would return at once.
    pub fn interest(&self) -> Interest<'_> {
        Interest::read(&self.socket)
    }

    /// Waits for the end of `program`, which is the one that was started last.
    pub fn wait(&self, program: &Program) -> Result<Execution> {
        match messages::receive(&self.socket).context(LOST)?.0 {
            Response::Ended(execution) => Ok(execution),
            Response::Forks => bail!(LOST),
            Response::NotStarted(reason) => bail!(program.cannot_start(reason)),
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.process.wait();
    }
}
