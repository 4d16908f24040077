//! Running a program on an input, collecting what it prints.

use std::fs::File;
use std::io::{Seek, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Context, Result};

use super::streams::{Outlet, wait_for};
use super::{Budget, Launch, Runner, system};
use crate::disk::shown;
use crate::model::{Data, Ending, Execution, Program, Stop};

/// Reading each small write as it comes would bill the program for waking the harness. So after
/// a small read, the pipes are left to fill for this long.
const PAUSE: Duration = Duration::from_millis(2);
const SMALL_READ: usize = 16 << 10;
const CANCEL_DELAY: Duration = Duration::from_millis(20);

pub struct Streams<'a> {
    /// Nothing to read if none.
    pub stdin: Option<&'a Data>,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

impl Runner {
    pub fn run(
        &mut self,
        program: &Program,
        budget: Budget,
        streams: Streams,
    ) -> Result<Execution> {
        let (mut stdout, their_stdout) = Outlet::open()?;
        let (mut stderr, their_stderr) = Outlet::open()?;
        system::enlarge_pipe(&their_stdout);
        let launch = Launch { program: program.clone(), budget, group: None, announce: false };
        self.launch(
            launch,
            [as_file(streams.stdin)?.as_fd(), their_stdout.as_fd(), their_stderr.as_fd()],
        )?;
        drop((their_stdout, their_stderr));

        const UNKEPT: &str = "cannot keep the output; is the disk full?";
        let mut pausing = true;
        // The supervisor's word ends the run, not the end of the output: a program may close that
        // early, or leave a child holding it.
        loop {
            self.cancel.check()?;
            let [ended, printed, complained] = match pausing {
                true => wait_for([self.interest(), None, None], PAUSE)?,
                false => {
                    wait_for([self.interest(), stdout.interest(), stderr.interest()], CANCEL_DELAY)?
                }
            };
            if ended {
                break;
            }
            let mut moved = 0;
            if printed {
                moved += stdout.pour(&mut self.buffer, streams.stdout).context(UNKEPT)?;
            }
            if complained {
                moved += stderr.pour(&mut self.buffer, streams.stderr)?;
            }
            if stdout.total > budget.output.0 {
                self.stop(Stop::Output)?;
                break;
            }
            pausing = (printed || complained) && moved < SMALL_READ;
        }

        let mut execution = self.ended(program)?;
        stdout.pour_rest(&mut self.buffer, streams.stdout).context(UNKEPT)?;
        stderr.pour_rest(&mut self.buffer, streams.stderr)?;
        if stdout.total > budget.output.0 {
            execution.ending = Ending::Stopped(Stop::Output);
        }
        Ok(execution)
    }
}

/// Stdin is always a file, as on judges: fast readers map it or ask for its size.
fn as_file(data: Option<&Data>) -> Result<File> {
    let open = |path| File::open(path).with_context(|| format!("cannot read {}", shown(path)));
    match data {
        None => Ok(File::open("/dev/null")?),
        Some(Data::File(path)) => open(path),
        Some(Data::Spilled(path)) => open(path),
        Some(Data::Memory(bytes)) => {
            let mut file = system::anonymous_file()?;
            file.write_all(bytes)?;
            file.rewind()?;
            Ok(file)
        }
    }
}
