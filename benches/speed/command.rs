//! A command to time. A sample counts only if the exit status and the output are as expected.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

#[derive(Clone, Copy)]
pub struct Sample {
    pub wall: Duration,
    /// Of the largest process among the command and its descendants.
    pub peak_mib: Option<f64>,
}

pub struct TimedCommand {
    command: Command,
    folder: PathBuf,
    status: i32,
    /// Each text, and how often it must occur at least.
    says: Vec<(String, usize)>,
    stdout: Option<PathBuf>,
}

impl TimedCommand {
    /// Where GNU time leaves its figure, in KiB.
    pub const PEAK: &str = ".peak";
    /// Both streams go to a file: with a pipe, the time would include waking the reader.
    const LOG: &str = ".log";

    pub fn new(command: Command, folder: &Path) -> Self {
        Self { command, folder: folder.into(), status: 0, says: Vec::new(), stdout: None }
    }

    pub fn exits(self, status: i32) -> Self {
        Self { status, ..self }
    }

    pub fn says(self, text: impl Into<String>) -> Self {
        self.repeats(text, 1)
    }

    pub fn repeats(mut self, text: impl Into<String>, count: usize) -> Self {
        self.says.push((text.into(), count));
        self
    }

    /// Expects the last line of a `judge test` in which all cases pass.
    pub fn passes(self, cases: usize) -> Self {
        self.says(format!("\n{cases} passed, 0 failed"))
    }

    pub fn into_file(self, relative: &str) -> Self {
        Self { stdout: Some(self.folder.join(relative)), ..self }
    }

    pub fn with_home(mut self, home: &Path) -> Self {
        self.command.env("HOME", home);
        self
    }

    pub fn once(&mut self) -> Result<Sample> {
        let peak = self.folder.join(Self::PEAK);
        let log = recreate(&self.folder.join(Self::LOG))?;
        let stdout = self.stdout.as_deref().map_or_else(|| Ok(log.try_clone()?), recreate)?;
        self.command.stdin(Stdio::null()).stdout(stdout).stderr(log);
        _ = fs::remove_file(&peak);

        let start = Instant::now();
        let status = self.command.status()?;
        let wall = start.elapsed();

        let output = self.output()?;
        let ending = &output[output.floor_char_boundary(output.len().saturating_sub(1500))..];
        let name = format!("{:?} {:?}", self.command.get_program(), self.command.get_args());
        ensure!(status.code() == Some(self.status), "{name} ended with {status}:\n{ending}");
        for (text, count) in &self.says {
            let found = output.matches(text).count();
            ensure!(
                found >= *count,
                "{name} printed {text:?} {found} times, not {count}:\n{ending}"
            );
        }
        let peak_kib = fs::read_to_string(peak).ok().map(|text| text.trim().parse::<f64>());
        Ok(Sample { wall, peak_mib: peak_kib.transpose()?.map(|kib| kib / 1024.0) })
    }

    /// What the last run in its folder printed.
    pub fn output(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.folder.join(Self::LOG))?).into_owned())
    }
}

/// A new file, because ext4 writes a truncated one out to disk as soon as it is closed.
fn recreate(path: &Path) -> Result<File> {
    _ = fs::remove_file(path);
    Ok(File::create(path)?)
}
