//! One start of the solution by a tester: its run, and the bytes between it and its stand-in.
//!
//! The end of a stream is held back until the tester waits. So the tester has dealt with all that
//! the solution said before it learns that the solution has ended, whichever of them is faster.

use std::io::{self, Seek, Write};
use std::time::Duration;

use anyhow::Result;

use super::call::{Call, CallInput};
use crate::model::{Data, Ending, Execution, Program, Side, Stop, Transcript};
use crate::process::os::{self, Interest, Supervisor, Writer, wait_for};
use crate::process::output::OutputPipe;
use crate::process::relay::Recorder;
use crate::process::{HardLimits, Log, Runner, Tail};

/// How many bytes the tester has printed on each stream.
#[derive(Clone, Copy, Debug, Default)]
pub struct Printed {
    pub stdout: u64,
    pub stderr: u64,
}

pub struct EndedStart {
    pub execution: Execution,
    /// The end of its stderr, unless it ended cleanly.
    pub last_words: Vec<u8>,
    /// What the tester had printed when it learnt of the end. None if it had finished with the
    /// solution by then.
    pub told_after: Option<Printed>,
    /// Whether the tester was given any of its output, or its end.
    pub was_heard: bool,
    pub transcript: Transcript,
    pub whole_transcript: Data,
}

pub struct Start<'a> {
    runner: Runner,
    program: Program,
    hard_limits: HardLimits,
    /// None if it is a file.
    input: Option<Stream>,
    output: Stream,
    stderr: OutputPipe,
    last_words: Tail,
    notices: OutputPipe,
    status: Writer,
    recorder: Recorder<Log<'a>>,
    execution: Option<Execution>,
    is_stopping: bool,
    has_sent_status: bool,
    /// The tester closed both pipes while the solution was waiting for more.
    was_cut_off: bool,
    told_after: Option<Printed>,
    was_heard: bool,
}

impl<'a> Start<'a> {
    /// All that they say goes to `said`.
    pub fn new(
        mut runner: Runner,
        solution: &Program,
        hard_limits: HardLimits,
        call: Call,
        said: Log<'a>,
    ) -> Result<Self> {
        let mut program = solution.with_arguments(call.arguments);
        program.folder.get_or_insert(call.folder);
        let mut recorder = Recorder::new(said);
        let (stdout, their_stdout) = OutputPipe::open()?;
        let (stderr, their_stderr) = OutputPipe::open()?;
        let supervisor = runner.supervisors.choose(&program, runner.scratch.path())?;
        let input = match call.input {
            CallInput::Pipe(from) => {
                let (their_stdin, stdin) = os::input_pipe()?;
                os::enlarge_pipe(&stdin);
                supervisor.start(
                    &program,
                    hard_limits,
                    &their_stdin,
                    their_stdout,
                    their_stderr,
                )?;
                Some(Stream::new(Side::Interactor, from.into(), stdin))
            }
            CallInput::File(mut file) => {
                recorder.record_all(Side::Interactor, &mut file)?;
                file.rewind()?;
                supervisor.start(&program, hard_limits, &file, their_stdout, their_stderr)?;
                None
            }
        };
        Ok(Self {
            runner,
            program,
            hard_limits,
            input,
            output: Stream::new(Side::Solution, stdout, call.output),
            stderr,
            last_words: Tail::default(),
            notices: call.notices.into(),
            status: call.status,
            recorder,
            execution: None,
            is_stopping: false,
            has_sent_status: false,
            was_cut_off: false,
            told_after: None,
            was_heard: false,
        })
    }

    fn supervisor(&self) -> &Supervisor {
        self.runner.supervisors.current()
    }

    pub fn is_running(&self) -> bool {
        self.execution.is_none()
    }

    pub fn is_busy(&self) -> bool {
        self.is_running() && !self.supervisor().is_waiting()
    }

    /// Whether its stand-in has exited or been killed.
    pub fn is_abandoned(&self) -> bool {
        self.notices.is_closed()
    }

    fn is_listened_to(&self) -> bool {
        !self.is_abandoned() && self.notices.total == 0
    }

    pub fn is_over(&self) -> bool {
        !self.is_running() && self.is_abandoned()
    }

    pub fn interests(&self) -> impl Iterator<Item = Interest<'_>> {
        let end = self.is_running().then(|| self.supervisor().interest());
        let input = self.input.as_ref().and_then(Stream::interest);
        [end, input, self.output.interest(), self.stderr.interest(), self.notices.interest()]
            .into_iter()
            .flatten()
    }

    /// Moves what can be moved now. Says whether any message moved, or the solution has ended.
    pub fn advance(&mut self, buffer: &mut [u8], stderr: &mut dyn Write) -> Result<bool> {
        self.notices.read(buffer)?;
        let has_ended = self.is_running()
            && wait_for([Some(self.supervisor().interest())], Duration::ZERO)? == [true];
        if has_ended {
            self.execution = Some(self.supervisor().wait(&self.program)?);
        }
        let mut logs = Both(stderr, &mut self.last_words);
        match has_ended {
            true => self.stderr.copy_rest(buffer, &mut logs)?,
            false => _ = self.stderr.copy_some(buffer, &mut logs)?,
        }
        let has_moved = self.forward(buffer)?;
        // A descendant that escaped the clean-up may still hold the pipe.
        if !self.is_running() && !has_moved && self.output.pending.is_empty() {
            self.output.from.close();
        }
        Ok(has_moved || has_ended)
    }

    /// Moves only messages, and says whether there were any.
    pub fn forward(&mut self, buffer: &mut [u8]) -> Result<bool> {
        let mut has_moved = self.output.forward(buffer, &mut self.recorder)?;
        self.was_heard |= has_moved && self.is_listened_to();
        if self.output.from.total > self.hard_limits.output.0 {
            self.stop(Stop::Output)?;
        }
        if let Some(input) = &mut self.input {
            has_moved |= input.forward(buffer, &mut self.recorder)?;
        }
        Ok(has_moved)
    }

    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        if self.is_running() && !std::mem::replace(&mut self.is_stopping, true) {
            self.supervisor().stop(reason)?;
        }
        Ok(())
    }

    /// For when the tester has ended.
    pub fn abandon(&mut self) {
        self.notices.close();
    }

    fn holds_input_end(&self) -> bool {
        self.is_running() && self.input.as_ref().is_some_and(Stream::holds_end)
    }

    fn holds_status(&self) -> bool {
        !self.is_running() && self.output.is_drained() && !self.has_sent_status
    }

    /// Whether [`Self::release`] has anything to do.
    pub fn holds_back(&self) -> bool {
        !self.is_abandoned()
            && (self.holds_input_end() || self.output.holds_end() || self.holds_status())
    }

    /// Passes on the ends that were held back.
    pub fn release(&mut self, printed: Printed) {
        if !self.holds_back() {
            return;
        }
        // If it is about to end by itself, that must not look like the effect of a closed input.
        if self.holds_input_end() && (self.is_listened_to() || !self.is_busy()) {
            self.was_cut_off = !self.is_listened_to();
            self.input = None;
        }
        if !self.output.holds_end() && !self.holds_status() {
            return;
        }
        self.was_heard |= self.is_listened_to();
        if !self.was_cut_off {
            self.told_after.get_or_insert(printed);
        }
        self.output.to = None;
        if let Some(execution) = self.execution {
            let status = match execution.ending {
                Ending::Exited(status) => u8::try_from(status).unwrap_or(1),
                Ending::Crashed(_) | Ending::Stopped(_) => 1,
            };
            // The stand-in may have been killed just now.
            _ = self.status.write(&[status]);
            self.has_sent_status = true;
        }
    }

    /// Once it [`Self::is_over`].
    pub fn finish(self) -> Result<(Runner, EndedStart)> {
        let mut execution = self.execution.unwrap_or_default();
        if self.output.from.total > self.hard_limits.output.0 {
            execution.ending = Ending::Stopped(Stop::Output);
        }
        let is_clean = execution.ending == Ending::CLEAN;
        let (transcript, said) = self.recorder.finish()?;
        let ended = EndedStart {
            execution,
            last_words: if is_clean { Vec::new() } else { self.last_words.into_bytes() },
            told_after: self.told_after,
            was_heard: self.was_heard,
            transcript,
            whole_transcript: said.finish(),
        };
        Ok((self.runner, ended))
    }
}

/// One direction between the solution and its stand-in.
struct Stream {
    speaker: Side,
    from: OutputPipe,
    /// Without one, what arrives is only recorded.
    to: Option<Writer>,
    /// What `to` had no room for yet.
    pending: Vec<u8>,
}

impl Stream {
    fn new(speaker: Side, from: OutputPipe, to: Writer) -> Self {
        Self { speaker, from, to: Some(to), pending: Vec::new() }
    }

    fn interest(&self) -> Option<Interest<'_>> {
        match self.pending.is_empty() {
            true => self.from.interest(),
            false => self.to.as_ref().map(Interest::write),
        }
    }

    /// Says whether any bytes moved.
    fn forward(&mut self, buffer: &mut [u8], recorder: &mut Recorder<Log>) -> io::Result<bool> {
        let mut has_moved = false;
        if self.pending.is_empty() {
            self.pending.extend(self.from.read(buffer)?);
            if self.pending.is_empty() {
                return Ok(false);
            }
            recorder.record(self.speaker, &self.pending)?;
            has_moved = true;
        }
        match self.to.as_mut().map(|to| to.write(&self.pending)) {
            Some(Ok(length)) => _ = self.pending.drain(..length),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => return Ok(has_moved),
            Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error),
            _ => (self.to, self.pending) = (None, Vec::new()),
        }
        Ok(true)
    }

    fn is_drained(&self) -> bool {
        self.from.is_closed() && self.pending.is_empty()
    }

    fn holds_end(&self) -> bool {
        self.is_drained() && self.to.is_some()
    }
}

struct Both<'a>(&'a mut dyn Write, &'a mut Tail);

impl Write for Both<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(bytes)?;
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
