//! What a supervisor process does: it starts one program at a time, stops it at its hard limits, and
//! ends every process that it started.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::children::{self, ChildExits};
use super::files::force_remove;
use super::messages::{self, Launch, Request, Response};
use super::native;
use super::pipes::{Interest, wait_for};
use super::resource_limits::set_limits;
use super::sandbox::{self, Sandboxes};
use super::tree::Meter;
use crate::model::{Ending, Execution, Stop};
use crate::process::HardLimits;

/// The first argument that makes this binary a supervisor. The second is its scratch folder.
pub const ARGUMENT: &str = "__supervise";

/// Serves the harness on stdin and exits, if this process was started to do that.
pub fn serve_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if let (Some(first), Some(folder)) = (arguments.next(), arguments.next())
        && first == ARGUMENT
    {
        // Serving ends only with an error, normally because the harness has closed the socket.
        _ = serve(Path::new(&folder));
        _ = force_remove(Path::new(&folder));
        std::process::exit(0);
    }
}

fn serve(folder: &Path) -> io::Result<()> {
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let exits = ChildExits::watch()?;
    native::adopt_orphans();
    let mut sandboxes = Sandboxes::default();
    loop {
        let (Request::Start(launch), files) = messages::receive(&harness)? else { continue };
        let started = Instant::now();
        let response = match start(&launch, files, folder, &mut sandboxes) {
            Ok(child) => {
                let mut meter = Meter::default();
                let stop = watch(child, &launch.hard_limits, &mut meter, &harness, &exits);
                let wall = started.elapsed();
                let ending = end(child, &mut meter);
                let ending = stop?.map_or(ending, Ending::Stopped);
                Response::Ended(Execution { ending, cpu: meter.cpu(), wall, memory: meter.memory })
            }
            Err(error) => Response::NotStarted(error.to_string()),
        };
        messages::send(&harness, &response, &[])?;
    }
}

fn start(
    launch: &Launch,
    files: Vec<OwnedFd>,
    folder: &Path,
    sandboxes: &mut Sandboxes,
) -> io::Result<Pid> {
    let Launch { program, hard_limits, .. } = launch;
    let (Ok([stdin, stdout, stderr]), [name, arguments @ ..]) =
        (<[OwnedFd; 3]>::try_from(files), program.command.as_slice())
    else {
        return Err(io::Error::other("the command is empty, or too many files are open"));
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
        .current_dir(program.folder.as_deref().unwrap_or(folder))
        .process_group(launch.group.unwrap_or(0))
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr);
    let hard_limits = *hard_limits;
    // SAFETY: this process has one thread, and `set_limits` only makes system calls. The hook also
    // makes `spawn` fork, which keeps our own mapped pages out of the child's peak memory.
    unsafe { command.pre_exec(move || set_limits(&hard_limits)) };
    if let Some(sandbox) = &program.sandbox {
        sandbox::set_environment(&mut command, folder);
        sandboxes.confine(&mut command, sandbox, folder)?;
    }
    Ok(Pid::from_child(&command.spawn()?))
}

/// Returns when the child has exited, or with the reason why it must be stopped.
fn watch(
    child: Pid,
    hard_limits: &HardLimits,
    meter: &mut Meter,
    harness: &UnixStream,
    exits: &ChildExits,
) -> io::Result<Option<Stop>> {
    let mut sampled = Instant::now();
    loop {
        let sources = [Some(exits.interest()), Some(Interest::read(harness))];
        let [exited, asked] =
            wait_for(sources, meter.interval().saturating_sub(sampled.elapsed()))?;
        if exited {
            exits.clear()?;
            if children::has_exited(child)? {
                return Ok(None);
            }
            for orphan in native::children(getpid()) {
                if orphan != child && children::has_exited(orphan)? {
                    reap(orphan, meter);
                }
            }
        }
        if asked && let (Request::Stop(reason), _) = messages::receive(harness)? {
            return Ok(Some(reason));
        }
        if sampled.elapsed() < meter.interval() {
            continue;
        }
        meter.measure(getpid());
        sampled = Instant::now();
        if meter.memory > hard_limits.memory {
            return Ok(Some(Stop::Memory));
        } else if meter.cpu() > hard_limits.cpu {
            return Ok(Some(Stop::Cpu));
        }
    }
}

/// Kills and reaps the child and all that it started.
fn end(child: Pid, meter: &mut Meter) -> Ending {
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

fn reap(child: Pid, meter: &mut Meter) -> Ending {
    let usage = children::reap(child).unwrap_or_default();
    meter.add_reaped(&usage);
    usage.ending
}
