//! Waiting for the supervisor's child processes.

use std::io::{self, PipeReader, Read};
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use signal_hook::consts::SIGCHLD;

use super::faults::fault_of;
use super::native;
use super::pipes::Interest;
use crate::model::{Bytes, Ending};

/// How a process ended, and what it used.
#[derive(Default)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory: Bytes,
}

/// Waits for a child and collects what it, and the children that it waited for, used.
pub fn reap(child: Pid) -> Option<Usage> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are valid during the call.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    while unsafe { libc::wait4(child.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Some(Usage {
        ending: ending_of(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: Bytes(usage.ru_maxrss as u64 * native::PEAK_MEMORY_UNIT),
    })
}

/// From the status that `wait` gives.
pub fn ending_of(status: i32) -> Ending {
    match libc::WIFSIGNALED(status) {
        true => Ending::Crashed(fault_of(libc::WTERMSIG(status))),
        false => Ending::Exited(libc::WEXITSTATUS(status)),
    }
}

const PEEK: WaitIdOptions =
    WaitIdOptions::EXITED.union(WaitIdOptions::NOHANG).union(WaitIdOptions::NOWAIT);

pub fn has_children() -> bool {
    waitid(WaitId::All, PEEK).is_ok()
}

/// Whether a child has exited. It stays unreaped.
pub fn has_exited(child: Pid) -> io::Result<bool> {
    Ok(waitid(WaitId::Pid(child), PEEK)?.is_some())
}

/// Becomes readable when any child exits, so that one `poll` can wait for that and for a message.
pub struct ChildExits(PipeReader);

impl ChildExits {
    pub fn watch() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        signal_hook::low_level::pipe::register(SIGCHLD, writer)?;
        Ok(Self(reader))
    }

    pub fn interest(&self) -> Interest<'_> {
        Interest::read(&self.0)
    }

    /// Call this only while it is readable, or it blocks.
    pub fn clear(&self) -> io::Result<()> {
        (&self.0).read(&mut [0; 64]).map(drop)
    }
}
