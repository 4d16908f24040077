//! A supervisor's side of a fork server: a program that is started once and copied for each run.
//!
//! The server is in `build/forking`. `JUDGE_FORK_SERVER` gives it the numbers of two open files: a
//! socket and the coverage log. It sends an empty report to show that it is ready. Then it forks,
//! waits for the copy, sends its report, and so on. The copy receives its own run: one message
//! with the arguments, each followed by a zero byte, and with stdin, stdout and stderr attached.
//!
//! A server only has to get the usual run right. To stop a run, or after anything unusual, the
//! supervisor ends the server with all that is below it, and starts another for the next run.

use std::io::{self, PipeWriter, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::Pid;

use super::children::{self, ChildExits, Usage, ending_of};
use super::launch::{command_for, end};
use super::messages::{self, Launch, Request};
use super::native;
use super::pipes::{Interest, wait_for};
use super::sandbox::Sandboxes;
use super::tree::Meter;
use crate::model::{Bytes, Ending, Execution, Fault, Forking, Program};
use crate::process::HardLimits;

/// The size of a server's buffer.
const LONGEST_ARGUMENTS: usize = 16 << 10;
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// A server's own time adds up over all its runs, so the system must not limit it.
const SERVER_CPU: Duration = Duration::from_secs(1 << 30);

/// What the supervisor waits for, besides the server.
#[derive(Clone, Copy)]
pub struct Watched<'a> {
    pub harness: &'a UnixStream,
    pub exits: &'a ChildExits,
}

/// Dropping it ends every child of this process.
pub struct ForkServer {
    pid: Pid,
    socket: UnixStream,
    program: Program,
    hard_limits: HardLimits,
    _lifeline: PipeWriter,
}

impl ForkServer {
    /// An error says why the program cannot be forked.
    pub fn start(
        launch: &Launch,
        forking: &Forking,
        log: &OwnedFd,
        folder: &Path,
        sandboxes: &mut Sandboxes,
        watched: Watched,
    ) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let (their_lifeline, lifeline) = io::pipe()?;
        let inherited = [theirs.as_raw_fd(), log.as_raw_fd(), their_lifeline.as_raw_fd()];
        let mut program = launch.program.clone();
        if let Some(script) = &forking.script {
            program.command.insert(forking.first_argument, script.clone());
        }
        program.environment.extend(forking.environment.iter().cloned());
        let files = format!("{} {}", inherited[0], inherited[1]);
        program.environment.push(("JUDGE_FORK_SERVER".into(), files));

        let hard_limits = HardLimits { cpu: SERVER_CPU, ..launch.hard_limits };
        let mut command = command_for(&program, hard_limits, folder, sandboxes)?;
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let enter = move || {
            native::adopt_orphans();
            native::fix_address_layout();
            for file in inherited {
                // SAFETY: the three files are open until `spawn` has returned.
                fcntl_setfd(unsafe { BorrowedFd::borrow_raw(file) }, FdFlags::empty())?;
            }
            Ok(())
        };
        // SAFETY: this process has one thread, so the child may do anything before `exec`.
        let pid = Pid::from_child(&unsafe { command.pre_exec(enter) }.spawn()?);
        native::kill_group_when_closed(&their_lifeline, pid);
        drop(theirs);

        let program = launch.program.clone();
        let server = Self { pid, socket, program, hard_limits, _lifeline: lifeline };
        server.socket.set_read_timeout(Some(START_TIMEOUT))?;
        server.wait_until_ready(watched).map(|()| server)
    }

    fn wait_until_ready(&self, Watched { harness, .. }: Watched) -> io::Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        let mut ready = [false; 2];
        while ready == [false; 2] && Instant::now() < deadline {
            let sources = [Some(Interest::read(&self.socket)), Some(Interest::read(harness))];
            ready = wait_for(sources, deadline.saturating_duration_since(Instant::now()))?;
        }
        if !ready[0] || self.read_report().is_none() {
            return Err(io::Error::other("it did not stop where it should be forked"));
        }
        // A copy would have only the thread that forked.
        if native::thread_count(self.pid) > 1 {
            return Err(io::Error::other("a library starts a thread before the program begins"));
        }
        Ok(())
    }

    /// Whether it is alive, and was started in the way that this run needs.
    pub fn can_serve(&self, Launch { program, hard_limits, .. }: &Launch) -> bool {
        let (own, limits) = (&self.program, &self.hard_limits);
        (&own.build, &own.forking, &own.environment, &own.folder, &own.sandbox)
            == (
                &program.build,
                &program.forking,
                &program.environment,
                &program.folder,
                &program.sandbox,
            )
            && own.command.len() == program.command.len()
            && (limits.stack, limits.output) == (hard_limits.stack, hard_limits.output)
            && children::has_exited(self.pid).is_ok_and(|has_exited| !has_exited)
    }

    /// Hands a run to the copy that is waiting.
    pub fn begin(
        &self,
        program: &Program,
        forking: &Forking,
        streams: &[OwnedFd],
    ) -> io::Result<()> {
        let words = program.command.iter().skip(forking.first_argument);
        let words: Vec<u8> =
            words.flat_map(|word| [word.as_encoded_bytes(), b"\0"].concat()).collect();
        if words.len() > LONGEST_ARGUMENTS {
            return Err(io::Error::other("its arguments are too long"));
        }
        messages::send_bytes(&self.socket, &words, &Vec::from_iter(streams.iter().map(AsFd::as_fd)))
    }

    /// Waits for the end of that run. Also gives the server back, if it can make another.
    pub fn finish(
        self,
        hard_limits: &HardLimits,
        Watched { harness, exits }: Watched,
    ) -> io::Result<(Execution, Option<Self>)> {
        let (started, mut meter) = (Instant::now(), Meter::default());
        let (mut sampled, mut own_cpu_before) = (started, None);
        let lost = Ending::Crashed(Fault::Killed);
        let (ending, is_reusable) = loop {
            let sources = [Interest::read(&self.socket), exits.interest(), Interest::read(harness)];
            let [reported, exited, asked] =
                wait_for(sources.map(Some), meter.interval().saturating_sub(sampled.elapsed()))?;
            if reported {
                let Some((usage, has_leftovers)) = self.read_report() else { break (lost, false) };
                meter.add_reaped(&usage);
                // A copy that was killed may not have taken its message yet.
                let was_killed =
                    matches!(usage.ending, Ending::Crashed(Fault::Killed | Fault::Terminated));
                break (usage.ending, !has_leftovers && !was_killed);
            }
            if exited {
                exits.clear()?;
                if children::has_exited(self.pid)? {
                    break (lost, false);
                }
            }
            if asked && let (Request::Stop(reason), _) = messages::receive(harness)? {
                break (Ending::Stopped(reason), false);
            }
            if sampled.elapsed() < meter.interval() {
                continue;
            }
            meter.measure(self.pid);
            sampled = Instant::now();
            if let Some(reason) = meter.exceeded(hard_limits) {
                break (Ending::Stopped(reason), false);
            }
            // The harness stops a run whose server sleeps, but not one whose server is busy.
            let own_cpu = native::status(self.pid).unwrap_or_default().cpu;
            if own_cpu > *own_cpu_before.get_or_insert(own_cpu) + hard_limits.cpu {
                break (lost, false);
            }
        };
        Ok((meter.execution(ending, started.elapsed()), is_reusable.then_some(self)))
    }

    /// Also says whether the copy has left processes behind.
    fn read_report(&self) -> Option<(Usage, bool)> {
        let mut report = [[0; 8]; 4];
        (&self.socket).read_exact(report.as_flattened_mut()).ok()?;
        let [status, cpu, peak, has_leftovers] = report.map(u64::from_ne_bytes);
        let usage = Usage {
            ending: ending_of(status as i32),
            cpu: Duration::from_micros(cpu),
            memory: Bytes(peak.saturating_mul(native::PEAK_MEMORY_UNIT)),
        };
        Some((usage, has_leftovers != 0))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        end(self.pid, &mut Meter::default());
    }
}
