//! The workspace in which one topic is measured. It has its own cache.
//!
//! It stays in `target/tmp/bench` until the topic runs again, so you can use a profiler there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::command::TimedCommand;

/// How `judge` compiles Rust, so that both sides of a comparison start the same program.
pub const RUSTC: &str = "rustc -C opt-level=3 -C strip=debuginfo";

pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    pub fn new(name: &str) -> Result<Self> {
        let workspace =
            Self { root: Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench").join(name) };
        if workspace.root.exists() {
            fs::remove_dir_all(&workspace.root)?;
        }
        workspace.write("judge.toml", "")?;
        Ok(workspace)
    }

    /// A separate workspace inside this one.
    pub fn inner(&self, name: &str) -> Result<Self> {
        let workspace = Self { root: self.path(name) };
        workspace.write("judge.toml", "")?;
        Ok(workspace)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes the cases `1` to `count` of a problem that adds two numbers.
    pub fn write_sums(&self, id: &str, count: usize) -> Result<()> {
        (1..=count).try_for_each(|number| {
            self.write(&format!("cases/{id}/{number}.in"), format!("{number} 7\n"))?;
            self.write(&format!("cases/{id}/{number}.ans"), format!("{}\n", number + 7))
        })
    }

    /// Makes the program `./NAME`.
    pub fn compile(&self, name: &str, source: &str) -> Result<()> {
        self.write(&format!("{name}.rs"), source)?;
        self.timed(&format!("{RUSTC} --edition 2021 {name}.rs"))?.once().map(drop)
    }

    /// A command line, split as a shell would split it.
    pub fn timed(&self, line: &str) -> Result<TimedCommand> {
        Ok(TimedCommand::new(self.command(line)?, &self.root))
    }

    /// The same under GNU time, if that is installed, so that its samples have a peak memory.
    pub fn timed_with_memory(&self, line: &str) -> Result<TimedCommand> {
        let Some(time) = crate::other_tools::gnu_time() else { return self.timed(line) };
        let inner = self.command(line)?;
        let mut command = self.command(&format!("{time} -q -f %M -o {}", TimedCommand::PEAK))?;
        command.arg(inner.get_program()).args(inner.get_args());
        Ok(TimedCommand::new(command, &self.root))
    }

    /// The program is looked up now, so that no sample includes the search.
    pub fn command(&self, line: &str) -> Result<Command> {
        let words = shlex::split(line).context("unbalanced quotes")?;
        let mut command = Command::new(match words[0].as_str() {
            "judge" => env!("CARGO_BIN_EXE_judge").into(),
            name => which::which_in(name, std::env::var_os("PATH"), &self.root)
                .with_context(|| format!("`{name}` is not installed"))?,
        });
        command.args(&words[1..]).current_dir(&self.root);
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.env("XDG_CONFIG_HOME", self.path(".config"));
        command.env("CARGO_TARGET_DIR", self.path("target")).env("NO_COLOR", "1");
        Ok(command)
    }
}
