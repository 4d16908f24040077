//! The harness's side of a supervisor, and the pool that they are borrowed from.

use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, getpgrp};
use tempfile::TempDir;

use super::streams::Interest;
use super::wire::{self, Reply, Request};
use super::{Budget, Launch, Unstartable, supervisor, system};
use crate::disk::{Cache, Shelf};
use crate::model::{Execution, Program, Stop, locked, visible};

const LOST: &str = "the process that supervises a run was killed";

/// Ends the runs of a pool from another thread.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self, cancelled: bool) {
        self.0.store(cancelled, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the run was cancelled")]
pub struct Cancelled;

/// Supervisors, started when first needed and then kept.
pub struct Runners {
    cache: Arc<Cache>,
    spare: Mutex<Vec<Runner>>,
    pub cancel: Cancel,
}

impl Runners {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, spare: Mutex::default(), cancel: Cancel::default() }
    }

    /// Has a supervisor start up while the caller gets ready. A fault is met again at the first run.
    pub fn warm_up(&self) {
        _ = self.with(|_| Ok(()));
    }

    /// Lends a runner to `work`. After an error it may be in the middle of a run, so it is
    /// dropped instead of kept, which ends that run.
    pub fn with<T>(&self, work: impl FnOnce(&mut Runner) -> Result<T>) -> Result<T> {
        self.cancel.check()?;
        let kept = locked(&self.spare).pop();
        let mut runner = kept.map_or_else(|| Runner::spawn(&self.cache, &self.cancel), Ok)?;
        let done = work(&mut runner)?;
        for leftover in runner.leftovers() {
            _ = fs::remove_file(&leftover).or_else(|_| fs::remove_dir_all(&leftover));
        }
        locked(&self.spare).push(runner);
        Ok(done)
    }
}

/// Runs one program at a time.
pub struct Runner {
    socket: UnixStream,
    supervisor: Child,
    scratch: TempDir,
    pub(super) cancel: Cancel,
    pub(super) buffer: Vec<u8>,
}

impl Runner {
    fn spawn(cache: &Cache, cancel: &Cancel) -> Result<Self> {
        let scratch =
            TempDir::new_in(cache.shelf(Shelf::Scratch)?).with_context(|| cache.unwritable())?;
        let (socket, theirs) = UnixStream::pair()?;
        let supervisor = Command::new(system::own_executable()?)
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
        Ok(Self { socket, supervisor, scratch, cancel: cancel.clone(), buffer: vec![0; 128 << 10] })
    }

    /// Where its programs run unless they name a folder. It is empty when the runner is lent.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// What is in that folder now.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        fs::read_dir(self.folder())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect()
    }

    /// Runs a program on the harness's own terminal and streams.
    pub fn run_attached(&mut self, program: &Program, budget: Budget) -> Result<Execution> {
        let group = Some(getpgrp().as_raw_pid());
        let launch = Launch { program: program.clone(), budget, group, announce: false };
        self.launch(launch, [io::stdin().as_fd(), io::stdout().as_fd(), io::stderr().as_fd()])?;
        self.ended(program)
    }

    pub(super) fn launch(&self, launch: Launch, streams: [BorrowedFd; 3]) -> Result<()> {
        wire::send(&self.socket, &Request::Start(launch), &streams).context(LOST)
    }

    pub(super) fn stop(&self, reason: Stop) -> Result<()> {
        wire::send(&self.socket, &Request::Stop(reason), &[]).context(LOST)
    }

    /// Ready when the supervisor has something to say.
    pub(super) fn interest(&self) -> Option<Interest<'_>> {
        Some(Interest::Read(self.socket.as_fd()))
    }

    pub(super) fn started(&self, program: &Program) -> Result<Pid> {
        match self.reply(program)? {
            Reply::Started(pid) => Pid::from_raw(pid).context(LOST),
            _ => bail!(LOST),
        }
    }

    pub(super) fn ended(&self, program: &Program) -> Result<Execution> {
        match self.reply(program)? {
            Reply::Ended(execution) => Ok(execution),
            _ => bail!(LOST),
        }
    }

    fn reply(&self, program: &Program) -> Result<Reply> {
        match wire::receive(&self.socket).context(LOST)? {
            (Reply::Unstartable(reason), _) => {
                let name = program.command.first().map(|name| visible(name.as_encoded_bytes()));
                Err(Unstartable { program: name.unwrap_or_default(), reason }.into())
            }
            (reply, _) => Ok(reply),
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.supervisor.wait();
    }
}
