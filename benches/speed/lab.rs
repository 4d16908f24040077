//! The folder in which one topic is measured: a workspace with a cache of its own.
//!
//! It stays under `target/tmp/bench` until the topic is next run, for use with a profiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::run::Run;

/// How `judge` compiles Rust, so that both sides of a comparison start the same program.
pub const RUSTC: &str = "rustc -C opt-level=3 -C strip=debuginfo";

pub struct Lab {
    root: PathBuf,
}

impl Lab {
    pub fn new(name: &str) -> Result<Self> {
        let lab = Self { root: Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench").join(name) };
        if lab.root.exists() {
            fs::remove_dir_all(&lab.root)?;
        }
        lab.write("judge.toml", "")?;
        Ok(lab)
    }

    /// A separate workspace inside this one.
    pub fn inner(&self, name: &str) -> Result<Self> {
        let lab = Self { root: self.path(name) };
        lab.write("judge.toml", "")?;
        Ok(lab)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Cases `1` to `count` of a problem that adds two numbers.
    pub fn write_sums(&self, id: &str, count: usize) -> Result<()> {
        (1..=count).try_for_each(|number| {
            self.write(&format!("cases/{id}/{number}.in"), format!("{number} 7\n"))?;
            self.write(&format!("cases/{id}/{number}.ans"), format!("{}\n", number + 7))
        })
    }

    /// Makes the program `./NAME`.
    pub fn compile(&self, name: &str, source: &str) -> Result<()> {
        self.write(&format!("{name}.rs"), source)?;
        self.run(&format!("{RUSTC} --edition 2021 {name}.rs"))?.once().map(drop)
    }

    /// A command line, split as a shell would split it.
    pub fn run(&self, line: &str) -> Result<Run> {
        Ok(Run::new(self.command(line)?, &self.root))
    }

    /// The same under GNU time, if that is installed, so that its samples have a peak memory.
    pub fn weigh(&self, line: &str) -> Result<Run> {
        let Some(time) = crate::peers::gnu_time() else { return self.run(line) };
        let inner = self.command(line)?;
        let mut command = self.command(&format!("{time} -q -f %M -o {}", Run::PEAK))?;
        command.arg(inner.get_program()).args(inner.get_args());
        Ok(Run::new(command, &self.root))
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
