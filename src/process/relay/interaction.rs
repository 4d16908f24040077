//! Moving bytes between the two programs, and recording the transcript. `policy` makes the decisions.

use std::io::{self, PipeReader, Write};
use std::time::Duration;

use anyhow::Result;

use super::policy::{RelayAction, RelayEvent, RelayPolicy};
use super::recorder::Recorder;
use super::spin::while_talking;
use crate::model::{Ending, Execution, Program, Side, Stop, Transcript};
use crate::process::idle::{TICK, Ticker};
use crate::process::os::{self, Interest, Writer, wait_for};
use crate::process::output::OutputPipe;
use crate::process::{HardLimits, Runner};

pub struct Participant<'a> {
    pub runner: &'a mut Runner,
    pub program: &'a Program,
    pub hard_limits: HardLimits,
    pub stderr: &'a mut dyn Write,
    /// Whether an execution leaves the verdict to the other side.
    pub is_success: &'a dyn Fn(&Execution) -> bool,
}

/// What happened in an interaction.
#[derive(Default)]
pub struct Interaction {
    pub solution: Execution,
    pub interactor: Execution,
    /// The interactor did not end because the solution had.
    pub interactor_first: bool,
    /// The interactor read none of the solution's output, and did not see that it was empty.
    pub never_listened: bool,
    /// Both waited for the other, and the solution was stopped.
    pub deadlock: bool,
    pub transcript: Transcript,
}

impl Interaction {
    /// All that they say goes to `file`.
    pub fn run<'a>(
        solution: Participant<'a>,
        interactor: Participant<'a>,
        file: &'a mut dyn Write,
    ) -> Result<Self> {
        let mut policy = RelayPolicy::new(solution.hard_limits.idle, interactor.hard_limits.idle);
        let mut relay = Relay {
            interactor: Endpoint::start(Side::Interactor, interactor)?,
            solution: Endpoint::start(Side::Solution, solution)?,
            recorder: Recorder::new(file),
        };
        let mut ticker = Ticker::start();
        while relay.solution.is_running() || relay.interactor.is_running() {
            relay.solution.participant.runner.cancel.check()?;
            relay.wait()?;
            let mut quiet_time = None;
            if relay.forward()? {
                policy.record(RelayEvent::Traffic);
                ticker = Ticker::start();
            } else {
                quiet_time = ticker.tick();
            }
            relay.solution.report(quiet_time, &mut policy);
            relay.interactor.report(quiet_time, &mut policy);
            for action in policy.decide() {
                relay.apply(action)?;
            }
        }

        let Relay { mut solution, mut interactor, mut recorder } = relay;
        Ok(Self {
            interactor_first: policy.interactor_first,
            deadlock: policy.deadlock,
            never_listened: interactor.has_read_nothing(),
            solution: solution.finish(&mut recorder)?,
            interactor: interactor.finish(&mut recorder)?,
            transcript: recorder.finish()?.0,
        })
    }
}

struct Relay<'a> {
    solution: Endpoint<'a>,
    interactor: Endpoint<'a>,
    recorder: Recorder<&'a mut dyn Write>,
}

impl Relay<'_> {
    /// Waits for one tick at most, until a side ends or one of its pipes is ready.
    fn wait(&mut self) -> Result<()> {
        let Self { solution, interactor, .. } = self;
        let interests = [
            solution.end_interest(),
            interactor.end_interest(),
            solution.forward_interest(interactor),
            interactor.forward_interest(solution),
            solution.stderr.interest(),
            interactor.stderr.interest(),
        ];
        let [solution_ended, interactor_ended, ..] = wait_for(interests, TICK)?;
        solution.collect(solution_ended)?;
        interactor.collect(interactor_ended)
    }

    /// Moves bytes both ways, for one tick at most. Says whether there was any traffic.
    fn forward(&mut self) -> Result<bool> {
        let Self { solution, interactor, recorder } = self;
        while_talking(|| {
            let sent = solution.forward_to(interactor, recorder)?;
            let replied = interactor.forward_to(solution, recorder)?;
            Ok(sent || replied)
        })
    }

    fn apply(&mut self, action: RelayAction) -> Result<()> {
        let (RelayAction::CloseInput(side) | RelayAction::Stop(side, _)) = action;
        let endpoint = match side {
            Side::Solution => &mut self.solution,
            Side::Interactor => &mut self.interactor,
        };
        match action {
            RelayAction::CloseInput(_) => endpoint.stdin = None,
            RelayAction::Stop(_, reason) => {
                endpoint.participant.runner.supervisors.current().stop(reason)?
            }
        }
        Ok(())
    }
}

/// One of the two programs, with the harness's ends of its pipes.
struct Endpoint<'a> {
    side: Side,
    participant: Participant<'a>,
    stdin: Option<Writer>,
    /// The interactor's own end of that pipe, where what it has not read stays.
    unread: Option<PipeReader>,
    /// How many bytes went into its stdin.
    received: u64,
    stdout: OutputPipe,
    stderr: OutputPipe,
    buffer: Vec<u8>,
    /// Output for which the other side's stdin had no room yet.
    pending: Vec<u8>,
    ended: Option<Execution>,
}

impl<'a> Endpoint<'a> {
    fn start(side: Side, mut participant: Participant<'a>) -> Result<Self> {
        let (their_stdin, stdin) = os::input_pipe()?;
        os::enlarge_pipe(&stdin);
        let (stdout, their_stdout) = OutputPipe::open()?;
        let (stderr, their_stderr) = OutputPipe::open()?;
        let Participant { runner, program, hard_limits, .. } = &mut participant;
        let supervisor = runner.supervisors.choose(program, runner.scratch.path())?;
        supervisor.start(program, *hard_limits, &their_stdin, their_stdout, their_stderr)?;
        Ok(Self {
            side,
            participant,
            stdin: Some(stdin),
            unread: (side == Side::Interactor).then_some(their_stdin),
            received: 0,
            stdout,
            stderr,
            buffer: vec![0; 64 << 10],
            pending: Vec::new(),
            ended: None,
        })
    }

    fn is_running(&self) -> bool {
        self.ended.is_none()
    }

    fn end_interest(&self) -> Option<Interest<'_>> {
        self.is_running().then(|| self.participant.runner.supervisors.current().interest())
    }

    /// What [`Self::forward_to`] needs in order to move anything.
    fn forward_interest<'s>(&'s self, other: &'s Endpoint) -> Option<Interest<'s>> {
        if self.pending.is_empty() {
            self.stdout.interest()
        } else {
            other.stdin.as_ref().map(Interest::write)
        }
    }

    /// Takes its stderr so far, and its execution if it has ended.
    fn collect(&mut self, has_ended: bool) -> Result<()> {
        if has_ended {
            self.ended =
                Some(self.participant.runner.supervisors.current().wait(self.participant.program)?);
        }
        self.stderr.copy_some(&mut self.buffer, self.participant.stderr)?;
        Ok(())
    }

    /// Passes on its output, and says whether there was any traffic. Output for a side that no
    /// longer reads is dropped, so that neither is ever killed by a broken pipe.
    fn forward_to(
        &mut self,
        other: &mut Endpoint,
        recorder: &mut Recorder<impl Write>,
    ) -> Result<bool> {
        if self.pending.is_empty() && !self.stdout.is_closed() {
            let output = self.stdout.read(&mut self.buffer)?;
            if output.is_empty() {
                // Closing its output counts as traffic: it may be the first sign of its end.
                return Ok(self.stdout.is_closed());
            }
            recorder.record(self.side, output)?;
            self.pending.extend_from_slice(output);
        }
        if self.pending.is_empty() {
            return Ok(false);
        }
        let stdin = other.stdin.as_mut().filter(|_| other.ended.is_none());
        let taken = match stdin.map(|pipe| pipe.write(&self.pending)) {
            Some(Ok(taken)) => {
                other.received += taken as u64;
                taken
            }
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => 0,
            Some(Err(_)) | None => self.pending.len(),
        };
        self.pending.drain(..taken);
        Ok(taken > 0)
    }

    /// Tells the policy about this side. `quiet_time` is a tick that has passed without traffic.
    fn report(&self, quiet_time: Option<Duration>, policy: &mut RelayPolicy) {
        let Participant { runner, is_success, .. } = &self.participant;
        let side = self.side;
        match (&self.ended, quiet_time) {
            (Some(ended), _) if is_success(ended) => policy.record(RelayEvent::Succeeded(side)),
            (Some(_), _) => policy.record(RelayEvent::Failed(side)),
            (None, Some(time)) if runner.supervisors.current().is_waiting() => {
                policy.record(RelayEvent::Slept(side, time));
            }
            (None, Some(time)) => policy.record(RelayEvent::Worked(side, time)),
            (None, None) => {}
        }
        if self.stdout.is_closed() && self.pending.is_empty() {
            policy.record(RelayEvent::OutputEnded(side));
        }
        if self.is_over_output_limit() {
            policy.record(RelayEvent::OverOutputLimit(side));
        }
    }

    fn has_read_nothing(&self) -> bool {
        let unread = self.unread.as_ref().and_then(|pipe| os::unread_bytes(pipe).ok());
        unread == Some(self.received) && (self.received > 0 || self.stdin.is_some())
    }

    /// A solution's stderr never changes its verdict. An interactor's counts as output.
    fn is_over_output_limit(&self) -> bool {
        let stderr = if self.side == Side::Interactor { self.stderr.total } else { 0 };
        self.stdout.total + stderr > self.participant.hard_limits.output.0
    }

    /// Reads what is left in its pipes.
    fn finish(&mut self, recorder: &mut Recorder<impl Write>) -> Result<Execution> {
        let mut rest = Vec::new();
        self.stdout.copy_rest(&mut self.buffer, &mut rest)?;
        if !rest.is_empty() {
            recorder.record(self.side, &rest)?;
        }
        self.stderr.copy_rest(&mut self.buffer, self.participant.stderr)?;
        let mut execution = self.ended.unwrap_or_default();
        if self.is_over_output_limit() {
            execution.ending = Ending::Stopped(Stop::Output);
        }
        Ok(execution)
    }
}
