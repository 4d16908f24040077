//! Running a solution against an interactor, relaying and recording what they say.
//!
//! Which of two processes exits first is a race, so that is never asked. Instead the end of the
//! solution's output is withheld until the interactor has dealt with everything before it and
//! waits for more. An interactor that ends without having been told decided on its own.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::streams::{Interest, Outlet, wait_for};
use super::tree::{TICK, Ticker};
use super::{HardLimits, Launch, Runner, Tail, system};
use crate::model::{Ending, Execution, Program, Side, Stop, Transcript};

/// Asleep for this long, with nothing to read, means waiting for input.
const SETTLED: Duration = Duration::from_millis(50);
/// A reply usually follows within microseconds, and sleeping for it would double the wake-ups
/// of every exchange. So the relay keeps looking for this long.
const ALERT: Duration = Duration::from_micros(100);

pub struct Participant<'a> {
    pub runner: &'a mut Runner,
    pub program: &'a Program,
    pub hard_limits: HardLimits,
    /// Whether a run that ended so leaves the verdict to the other side.
    pub is_success: &'a dyn Fn(&Execution) -> bool,
}

/// How an exchange went.
#[derive(Default)]
pub struct Interaction {
    pub solution: Execution,
    pub interactor: Execution,
    /// The interactor did not end because the solution had.
    pub interactor_first: bool,
    /// The interactor read none of what the solution said, and did not learn that it said nothing.
    pub never_listened: bool,
    /// Both waited for the other, and the solution was stopped.
    pub deadlock: bool,
    pub transcript: Transcript,
    pub solution_stderr: Vec<u8>,
    pub interactor_stderr: Vec<u8>,
}

impl Interaction {
    pub fn run(solution: Participant, interactor: Participant) -> Result<Self> {
        let patience = [solution.hard_limits.idle, interactor.hard_limits.idle];
        let mut interactor = Party::start(Side::Interactor, interactor)?;
        let mut solution = Party::start(Side::Solution, solution)?;
        let mut interaction = Self { interactor_first: true, ..Self::default() };
        let mut buffer = vec![0; 64 << 10];
        let mut ticker = Ticker::start();

        while solution.ended.is_none() || interactor.ended.is_none() {
            solution.speaker.runner.cancel.check()?;
            let [a, b, c, d] = solution.interests(&interactor);
            let [e, f, g, h] = interactor.interests(&solution);
            let [solution_ended, _, _, _, interactor_ended, ..] =
                wait_for([a, b, c, d, e, f, g, h], TICK)?;
            solution.attend(solution_ended, &mut buffer)?;
            interactor.attend(interactor_ended, &mut buffer)?;

            let began = Instant::now();
            let mut heard = None;
            while began.elapsed() < TICK {
                let moved =
                    solution.relay(&mut interactor, &mut buffer, &mut interaction.transcript)?
                        | interactor.relay(
                            &mut solution,
                            &mut buffer,
                            &mut interaction.transcript,
                        )?;
                if moved {
                    heard = Some(Instant::now());
                } else if heard.is_none_or(|heard| heard.elapsed() > ALERT) {
                    break;
                }
                std::thread::yield_now();
            }
            if heard.is_some() {
                (solution.asleep, interactor.asleep) = Default::default();
                ticker = Ticker::start();
            } else if let Some(passed) = ticker.tick() {
                solution.sample(passed);
                interactor.sample(passed);
            }

            // After a rejection the solution is stopped instead, or it would crash on a failed read
            // that is not its fault.
            let goes_on = interactor.ended_content().unwrap_or(interactor.asleep >= SETTLED);
            if interactor.has_said_all() && goes_on {
                solution.stdin = None;
            }
            if interactor.ended_content() == Some(false) {
                solution.stop(Stop::Unneeded)?;
            }
            let clean_exit = solution.ended_content() == Some(true);
            let settled = solution.has_waited(SETTLED) && interactor.has_waited(SETTLED);
            let untold = interactor.ended.is_none() && interactor.stdin.is_some();
            if untold && solution.has_said_all() && (clean_exit || settled) {
                interactor.stdin = None;
                interactor.asleep = Duration::ZERO;
                interaction.interactor_first = solution.ended.is_none();
                // After a deadlock, it remains to be seen whether the interactor was listening.
                if solution.ended_content() == Some(false) && !interaction.deadlock {
                    interactor.stop(Stop::Unneeded)?;
                }
            } else if solution.ended.is_some() {
                if interactor.has_waited(patience[1]) {
                    interactor.stop(Stop::Idle)?;
                }
            } else if solution.has_waited(patience[0]) && interactor.has_waited(patience[0]) {
                interaction.deadlock = untold;
                solution.stop(Stop::Idle)?;
            }
        }

        interaction.never_listened = interactor.has_read_nothing();
        (interaction.solution, interaction.solution_stderr) =
            solution.finish(&mut buffer, &mut interaction.transcript)?;
        (interaction.interactor, interaction.interactor_stderr) =
            interactor.finish(&mut buffer, &mut interaction.transcript)?;
        Ok(interaction)
    }
}

/// One of the two, while it runs.
struct Party<'a> {
    side: Side,
    speaker: Participant<'a>,
    stdin: Option<PipeWriter>,
    /// An interactor's own end of that pipe, where what it has not read stays.
    unread: Option<PipeReader>,
    /// How many bytes went into the pipe.
    sent: u64,
    stdout: Outlet,
    stderr: Outlet,
    complaints: Tail,
    /// Said, but not yet taken by the other side.
    pending: Vec<u8>,
    /// For how long it has slept while nothing was said.
    asleep: Duration,
    stopping: bool,
    ended: Option<Execution>,
}

impl<'a> Party<'a> {
    fn start(side: Side, speaker: Participant<'a>) -> Result<Self> {
        let (their_stdin, stdin) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        system::enlarge_pipe(&stdin);
        let (stdout, their_stdout) = Outlet::open()?;
        let (stderr, their_stderr) = Outlet::open()?;
        let launch = Launch {
            program: speaker.program.clone(),
            hard_limits: speaker.hard_limits,
            group: None,
        };
        speaker
            .runner
            .launch(launch, [their_stdin.as_fd(), their_stdout.as_fd(), their_stderr.as_fd()])?;
        Ok(Self {
            side,
            speaker,
            stdin: Some(stdin),
            unread: (side == Side::Interactor).then_some(their_stdin),
            sent: 0,
            stdout,
            stderr,
            complaints: Tail::default(),
            pending: Vec::new(),
            asleep: Duration::ZERO,
            stopping: false,
            ended: None,
        })
    }

    /// First its supervisor, then its streams.
    fn interests<'s>(&'s self, other: &'s Party) -> [Option<Interest<'s>>; 4] {
        let blocked = !self.pending.is_empty();
        [
            self.speaker.runner.interest().filter(|_| self.ended.is_none()),
            self.stdout.interest().filter(|_| !blocked),
            other.stdin.as_ref().filter(|_| blocked).map(|pipe| Interest::Write(pipe.as_fd())),
            self.stderr.interest(),
        ]
    }

    fn attend(&mut self, has_ended: bool, buffer: &mut [u8]) -> Result<()> {
        if has_ended {
            self.ended = Some(self.speaker.runner.ended(self.speaker.program)?);
        }
        self.stderr.pour(buffer, &mut self.complaints)?;
        if self.has_flooded() {
            self.stop(Stop::Output)?;
        }
        Ok(())
    }

    /// Passes on what it has said, and says whether anything moved. Words for a side that has
    /// stopped listening are dropped, so neither is ever killed by a broken pipe.
    fn relay(
        &mut self,
        other: &mut Party,
        buffer: &mut [u8],
        transcript: &mut Transcript,
    ) -> Result<bool> {
        if self.pending.is_empty() && !self.stdout.is_closed() {
            let said = self.stdout.read(buffer)?;
            if said.is_empty() {
                // Closing its output counts as a move: it may be the first sign of its end.
                return Ok(self.stdout.is_closed());
            }
            transcript.record(self.side, said);
            self.pending.extend_from_slice(said);
        }
        if self.pending.is_empty() {
            return Ok(false);
        }
        let listener = other.stdin.as_mut().filter(|_| other.ended.is_none());
        let taken = match listener.map(|pipe| pipe.write(&self.pending)) {
            Some(Ok(taken)) => {
                other.sent += taken as u64;
                taken
            }
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => 0,
            Some(Err(_)) | None => self.pending.len(),
        };
        self.pending.drain(..taken);
        Ok(taken > 0)
    }

    fn sample(&mut self, passed: Duration) {
        if self.ended.is_some() {
            return;
        }
        let busy = !self.speaker.runner.is_waiting();
        // A runtime's housekeeping wakes a waiting program now and then; that must not reset it.
        self.asleep =
            if busy { self.asleep.saturating_sub(4 * passed) } else { self.asleep + passed };
    }

    fn ended_content(&self) -> Option<bool> {
        self.ended.as_ref().map(self.speaker.is_success)
    }

    fn has_waited(&self, long: Duration) -> bool {
        self.ended.is_some() || self.asleep >= long
    }

    fn has_read_nothing(&self) -> bool {
        let left = self.unread.as_ref().and_then(|pipe| rustix::io::ioctl_fionread(pipe).ok());
        left == Some(self.sent) && (self.sent > 0 || self.stdin.is_some())
    }

    fn has_said_all(&self) -> bool {
        self.stdout.is_closed() && self.pending.is_empty()
    }

    /// A solution's stderr never changes its verdict; an interactor's counts as output.
    fn has_flooded(&self) -> bool {
        let stderr = if self.side == Side::Interactor { self.stderr.total } else { 0 };
        self.stdout.total + stderr > self.speaker.hard_limits.output.0
    }

    fn stop(&mut self, reason: Stop) -> Result<()> {
        if self.ended.is_none() && !std::mem::replace(&mut self.stopping, true) {
            self.speaker.runner.stop(reason)?;
        }
        Ok(())
    }

    fn finish(
        mut self,
        buffer: &mut [u8],
        transcript: &mut Transcript,
    ) -> Result<(Execution, Vec<u8>)> {
        let mut unheard = Vec::new();
        self.stdout.pour_rest(buffer, &mut unheard)?;
        if !unheard.is_empty() {
            transcript.record(self.side, &unheard);
        }
        self.stderr.pour_rest(buffer, &mut self.complaints)?;
        let mut execution = self.ended.unwrap_or_default();
        if self.has_flooded() {
            execution.ending = Ending::Stopped(Stop::Output);
        }
        Ok((execution, self.complaints.into_bytes()))
    }
}
