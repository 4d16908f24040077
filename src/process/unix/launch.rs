//! How a supervisor starts a program within its limits, and ends it with all that it started.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::resource_limits::set_limits;
use super::sandbox::{self, Sandboxes};
use super::tree::Meter;
use super::{children, native};
use crate::model::{Ending, Program};
use crate::process::HardLimits;

/// The caller chooses its streams and its process group. `folder` is the scratch folder.
pub fn command_for(
    program: &Program,
    hard_limits: HardLimits,
    folder: &Path,
    sandboxes: &mut Sandboxes,
) -> io::Result<Command> {
    let [name, arguments @ ..] = program.command.as_slice() else {
        return Err(io::Error::other("the command is empty"));
    };
    // Without it, only a Rust program's main thread would get the large stack. It is set here
    // rather than on the command, which would copy the whole environment for every run.
    // SAFETY: this process has one thread.
    unsafe { std::env::set_var("RUST_MIN_STACK", hard_limits.stack.0.to_string()) };
    let mut command = Command::new(name);
    for hidden in &program.hidden_variables {
        command.env_remove(hidden);
    }
    command
        .args(arguments)
        .envs(program.environment.iter().map(|(name, value)| (name, value)))
        .current_dir(program.folder.as_deref().unwrap_or(folder));
    // SAFETY: this process has one thread, and `set_limits` only makes system calls. The hook also
    // makes `spawn` fork, which keeps our own mapped pages out of the child's peak memory.
    unsafe { command.pre_exec(move || set_limits(&hard_limits)) };
    if let Some(sandbox) = &program.sandbox {
        sandbox::set_environment(&mut command, folder);
        // A fork server lives on between runs, when it could put a link where the harness is about
        // to write or read a file.
        let writable = if program.forking.is_some() { Path::new("/dev/null") } else { folder };
        sandboxes.confine(&mut command, sandbox, writable)?;
    }
    Ok(command)
}

/// Kills and reaps the child and all that it started.
pub fn end(child: Pid, meter: &mut Meter) -> Ending {
    // The group goes first: while its leader is unreaped, its number cannot be anyone else's.
    _ = kill_process_group(child, Signal::KILL);
    _ = kill_process(child, Signal::KILL);
    let ending = reap(child, meter);
    while children::has_children() {
        let orphans = native::children(getpid());
        if orphans.is_empty() {
            break;
        }
        for orphan in orphans {
            _ = kill_process(orphan, Signal::KILL);
            reap(orphan, meter);
        }
    }
    ending
}

pub fn reap(child: Pid, meter: &mut Meter) -> Ending {
    let usage = children::reap(child).unwrap_or_default();
    meter.add_reaped(&usage);
    usage.ending
}
