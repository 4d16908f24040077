//! What a supervisor process does: it starts one program at a time, stops it at its hard limits, and
//! ends every process that it started.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::Instant;

use rustix::process::{Pid, getpid};

use super::children::{self, ChildExits};
use super::files::force_remove;
use super::fork_server::{ForkServer, Watched};
use super::launch::{command_for, end, reap};
use super::messages::{self, Launch, Request, Response};
use super::native;
use super::pipes::{Interest, wait_for};
use super::sandbox::Sandboxes;
use super::tree::Meter;
use crate::model::{Ending, Stop};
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
    let watched = Watched { harness: &harness, exits: &exits };
    let mut state =
        State { folder, watched, sandboxes: Sandboxes::default(), log: None, server: None };
    loop {
        let response = match messages::receive(&harness)? {
            (Request::Start(launch), streams) => state.run(&launch, streams)?,
            (Request::TryForking(launch), _) => match state.take_server(&launch) {
                Ok(server) => {
                    state.server = Some(server);
                    Response::Forks
                }
                Err(error) => Response::NotStarted(error.to_string()),
            },
            (Request::UseLog, mut files) => {
                state.log = files.pop();
                continue;
            }
            (Request::Stop(_), _) => continue,
        };
        messages::send(&harness, &response, &[])?;
    }
}

struct State<'a> {
    folder: &'a Path,
    watched: Watched<'a>,
    sandboxes: Sandboxes,
    log: Option<OwnedFd>,
    server: Option<ForkServer>,
}

impl State<'_> {
    /// A program whose server does not start is run in the ordinary way.
    fn run(&mut self, launch: &Launch, streams: Vec<OwnedFd>) -> io::Result<Response> {
        let Launch { program, hard_limits, .. } = launch;
        if let Some(forking) = &program.forking
            && let Ok(server) = self.take_server(launch)
            && server.begin(program, forking, &streams).is_ok()
        {
            drop(streams);
            let execution;
            (execution, self.server) = server.finish(hard_limits, self.watched)?;
            return Ok(Response::Ended(execution));
        }
        let started = Instant::now();
        let child = match self.start(launch, streams) {
            Ok(child) => child,
            Err(error) => return Ok(Response::NotStarted(error.to_string())),
        };
        let mut meter = Meter::default();
        let stop = watch(child, hard_limits, &mut meter, self.watched);
        let wall = started.elapsed();
        let ending = end(child, &mut meter);
        Ok(Response::Ended(meter.execution(stop?.map_or(ending, Ending::Stopped), wall)))
    }

    fn take_server(&mut self, launch: &Launch) -> io::Result<ForkServer> {
        if let Some(server) = self.server.take().filter(|server| server.can_serve(launch)) {
            return Ok(server);
        }
        let (Some(forking), Some(log)) = (&launch.program.forking, &self.log) else {
            return Err(io::Error::other("too many files are open"));
        };
        ForkServer::start(launch, forking, log, self.folder, &mut self.sandboxes, self.watched)
    }

    fn start(&mut self, launch: &Launch, streams: Vec<OwnedFd>) -> io::Result<Pid> {
        let Ok([stdin, stdout, stderr]) = <[OwnedFd; 3]>::try_from(streams) else {
            return Err(io::Error::other("too many files are open"));
        };
        let mut command =
            command_for(&launch.program, launch.hard_limits, self.folder, &mut self.sandboxes)?;
        command.process_group(launch.group.unwrap_or(0)).stdin(stdin).stdout(stdout).stderr(stderr);
        Ok(Pid::from_child(&command.spawn()?))
    }
}

/// Returns when the child has exited, or with the reason why it must be stopped.
fn watch(
    child: Pid,
    hard_limits: &HardLimits,
    meter: &mut Meter,
    Watched { harness, exits }: Watched,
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
        if let Some(reason) = meter.exceeded(hard_limits) {
            return Ok(Some(reason));
        }
    }
}

/// Lets the binary of the unit tests be a supervisor too, although it has another `main`.
#[cfg(all(test, target_os = "linux"))]
#[used]
#[unsafe(link_section = ".init_array")]
static SERVE_IN_TESTS: extern "C" fn() = {
    extern "C" fn serve() {
        serve_if_asked();
    }
    serve
};
