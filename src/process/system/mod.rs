//! What Unix systems share. `linux` and `macos` each supply the same few functions on top, and a
//! port to another system starts by doing that too.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod native;

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, WaitId, WaitIdOptions, getrlimit, setrlimit, waitid};

use super::HardLimits;
use crate::model::{Bytes, Ending, Fault};

pub use native::{adopt_orphans, anonymous_file, children, enlarge_pipe, own_executable, sample};

fn fault_of(signal: i32) -> Fault {
    match signal {
        libc::SIGSEGV => Fault::InvalidAccess,
        libc::SIGBUS => Fault::BusError,
        libc::SIGFPE => Fault::Arithmetic,
        libc::SIGILL => Fault::IllegalInstruction,
        libc::SIGTRAP => Fault::Trap,
        libc::SIGABRT => Fault::Abort,
        libc::SIGKILL => Fault::Killed,
        libc::SIGTERM => Fault::Terminated,
        libc::SIGPIPE => Fault::BrokenPipe,
        libc::SIGXFSZ => Fault::FileTooLarge,
        _ => Fault::Other(signal),
    }
}

/// The name of its signal, and what that usually means for a contestant.
pub fn describe_fault(fault: Fault) -> String {
    match fault {
        Fault::InvalidAccess => "SIGSEGV (invalid memory access)".into(),
        Fault::BusError => "SIGBUS (invalid memory access)".into(),
        Fault::Arithmetic => "SIGFPE (division by zero, or its overflow)".into(),
        Fault::IllegalInstruction => {
            "SIGILL (illegal instruction, such as a missing return)".into()
        }
        Fault::Trap => "SIGTRAP".into(),
        Fault::Abort => "SIGABRT (aborted)".into(),
        Fault::Killed => "SIGKILL".into(),
        Fault::Terminated => "SIGTERM".into(),
        Fault::BrokenPipe => "SIGPIPE (wrote to a closed pipe)".into(),
        Fault::FileTooLarge => "SIGXFSZ (wrote too large a file)".into(),
        Fault::Other(signal) => format!("signal {signal}"),
    }
}

/// The hard limit on the stack, if there is one.
pub fn largest_stack() -> Option<Bytes> {
    getrlimit(Resource::Stack).maximum.map(Bytes)
}

/// How many files this process may have open, after asking the system for `wanted`.
pub fn reserve_files(wanted: u64) -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(wanted);
    let raised = wanted.min(maximum.unwrap_or(wanted));
    if raised > current
        && setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }).is_ok()
    {
        return raised;
    }
    current
}

/// Sets the limits of the calling process, between fork and exec: any later, the program could
/// have started before them.
pub fn set_limits(hard_limits: &HardLimits) -> io::Result<()> {
    native::die_with_parent();
    let lower = |resource, wanted: u64| {
        let maximum = getrlimit(resource).maximum;
        setrlimit(
            resource,
            Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum },
        )
    };
    lower(Resource::Core, 0)?;
    lower(Resource::Stack, hard_limits.stack.0.next_multiple_of(64 << 10))?;
    // One byte more than allowed, so that a file which hit the cap is seen to be too long.
    lower(Resource::Fsize, hard_limits.output.0 + 1)?;
    // A backstop for when the supervisor is gone. It can fire early, hence the margin.
    lower(Resource::Cpu, 2 * hard_limits.cpu.as_secs() + 5)?;
    Ok(())
}

/// One process at one moment.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub memory: Bytes,
    /// Whether any thread is running, or would be if it had a core.
    pub busy: bool,
    /// Whether it has ended, and only waits to be reaped.
    pub exited: bool,
}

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
        ending: match libc::WIFSIGNALED(status) {
            true => Ending::Crashed(fault_of(libc::WTERMSIG(status))),
            false => Ending::Exited(libc::WEXITSTATUS(status)),
        },
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: Bytes(usage.ru_maxrss as u64 * native::PEAK_MEMORY_UNIT),
    })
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
pub struct ChildAlarm(UnixStream);

static ALARM_BELL: AtomicI32 = AtomicI32::new(-1);

impl ChildAlarm {
    pub fn install() -> io::Result<Self> {
        extern "C" fn ring(_: libc::c_int) {
            // SAFETY: `write` may be called in a signal handler, and the file is never closed.
            unsafe { libc::write(ALARM_BELL.load(Ordering::Relaxed), c"".as_ptr().cast(), 1) };
        }
        let (alarm, bell) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        ALARM_BELL.store(bell.into_raw_fd(), Ordering::Relaxed);
        // SAFETY: `ring` has a handler's signature.
        unsafe { libc::signal(libc::SIGCHLD, ring as *const () as libc::sighandler_t) };
        Ok(Self(alarm))
    }

    /// Only while it is ringing.
    pub fn silence(&self) -> io::Result<()> {
        (&self.0).read(&mut [0; 64]).map(drop)
    }
}

impl AsFd for ChildAlarm {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
