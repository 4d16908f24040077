//! The system's limits on a process, as `ulimit` shows them.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::native;
use crate::model::Bytes;
use crate::process::HardLimits;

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
    // This stops the program if the supervisor is gone. It can come early, so it has a margin.
    lower(Resource::Cpu, 2 * hard_limits.cpu.as_secs() + 5)?;
    Ok(())
}
