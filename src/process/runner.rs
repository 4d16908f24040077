//! The harness's side of a supervisor, and the pool that they are borrowed from.

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use rustix::process::{Pid, getpgrp};

use super::cancel::CancelToken;
use super::input::Input;
use super::scratch::Scratch;
use super::streams::Interest;
use super::wire::{self, Reply, Request};
use super::{HardLimits, Launch, Unstartable, supervisor, system, tree};
use crate::disk::{Cache, CacheFolder};
use crate::model::{Data, Execution, Program, Stop, credential_variables, escaped, locked};

const LOST: &str = "the process that supervises a run was killed";

/// How many of the `wanted` jobs fit under the system's limit on open files.
pub fn most_jobs(wanted: usize) -> usize {
    /// An interactive case has two sockets and six pipes, and reads its files.
    const PER_JOB: u64 = 20;
    const SHARED: u64 = 24;
    let files = system::reserve_files(SHARED + PER_JOB * wanted as u64);
    wanted.min((files.saturating_sub(SHARED) / PER_JOB).max(1) as usize)
}

/// A handle to the pool of supervisors, which are started when first needed and then kept.
#[derive(Clone)]
pub struct Runners {
    cache: Arc<Cache>,
    spare: Arc<Mutex<Vec<Runner>>>,
    token: CancelToken,
}

impl Runners {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, spare: Arc::default(), token: CancelToken::default() }
    }

    /// The same pool, for runs that `token` cancels.
    pub fn with_token(&self, token: CancelToken) -> Self {
        Self { token, ..self.clone() }
    }

    pub fn token(&self) -> &CancelToken {
        &self.token
    }

    /// Has a supervisor start up while the caller gets ready. A fault is met again at the first run.
    pub fn warm_up(&self) {
        _ = self.with(|_| Ok(()));
    }

    /// Lends a runner to `work`. After an error it may be in the middle of a run, so it is
    /// dropped instead of kept, which ends that run.
    pub fn with<T>(&self, work: impl FnOnce(&mut Runner) -> Result<T>) -> Result<T> {
        self.token.check()?;
        let kept = locked(&self.spare).pop();
        let mut runner = kept.map_or_else(|| Runner::spawn(&self.cache), Ok)?;
        runner.cancel = self.token.clone();
        let done = work(&mut runner)?;
        if runner.scratch.clear() {
            locked(&self.spare).push(runner);
        }
        Ok(done)
    }
}

/// Runs one program at a time.
pub struct Runner {
    socket: UnixStream,
    supervisor: Child,
    scratch: Scratch,
    pub(super) cache: Arc<Cache>,
    pub(super) cancel: CancelToken,
    pub(super) buffer: Vec<u8>,
}

impl Runner {
    fn spawn(cache: &Arc<Cache>) -> Result<Self> {
        let scratch = Scratch::new_in(&cache.folder(CacheFolder::Scratch)?)
            .with_context(|| cache.unwritable())?;
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(system::own_executable()?);
        credential_variables().for_each(|name| _ = command.env_remove(name));
        let supervisor = command
            .arg0("judge")
            .arg(supervisor::ARGUMENT)
            .arg(scratch.path())
            // A backtrace would add tens of milliseconds and megabytes to a panic.
            .env("RUST_BACKTRACE", "0")
            // Out of Ctrl-C's reach, so that it lives to clean up.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process to supervise the runs")?;
        let (cache, cancel) = (cache.clone(), CancelToken::default());
        Ok(Self { socket, supervisor, scratch, cache, cancel, buffer: vec![0; 128 << 10] })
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
        let own_stdin = io::stdin();
        let stdin = input.as_ref().map_or(own_stdin.as_fd(), Input::as_fd);
        let group = Some(getpgrp().as_raw_pid());
        let launch = Launch { program: program.clone(), hard_limits, group };
        self.launch(launch, [stdin, io::stdout().as_fd(), io::stderr().as_fd()])?;
        self.ended(program)
    }

    pub(super) fn launch(&self, launch: Launch, streams: [BorrowedFd; 3]) -> Result<()> {
        wire::send(&self.socket, &Request::Start(launch.into()), &streams).context(LOST)
    }

    pub(super) fn stop(&self, reason: Stop) -> Result<()> {
        wire::send(&self.socket, &Request::Stop(reason), &[]).context(LOST)
    }

    /// Ready when the supervisor has something to say.
    pub(super) fn interest(&self) -> Option<Interest<'_>> {
        Some(Interest::Read(self.socket.as_fd()))
    }

    /// Whether its program is asleep or blocked at this moment, with all that it started.
    pub(super) fn is_waiting(&self) -> bool {
        tree::is_waiting(Pid::from_child(&self.supervisor))
    }

    pub(super) fn ended(&self, program: &Program) -> Result<Execution> {
        match wire::receive(&self.socket).context(LOST)?.0 {
            Reply::Ended(execution) => Ok(execution),
            Reply::Unstartable(reason) => {
                let name = program.command.first().map(|name| escaped(name.as_encoded_bytes()));
                Err(Unstartable { program: name.unwrap_or_default(), reason }.into())
            }
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.supervisor.wait();
    }
}
