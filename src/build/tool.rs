//! Finding and running compilers. They run supervised like any program, so none outlives the
//! harness.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::Builder;
use crate::disk::{Cache, shown};
use crate::model::{Bytes, Ending, Program, Source, visible, visible_lines};
use crate::process::{Budget, Streams};

const BUDGET: Budget = Budget {
    cpu: Duration::from_secs(20 * 60),
    idle: Duration::from_secs(10 * 60),
    memory: Bytes::mib(8192),
    stack: Bytes::mib(64),
    output: Bytes::mib(4096),
};

/// The first errors are the ones that matter, and a template can produce megabytes.
const LONGEST_MESSAGES: usize = 32 << 10;
const LONGEST_REPLY: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
#[error(
    "{file} needs `{tool}`, which is not installed; install it, or name another under [languages.{language}] in judge.toml"
)]
pub struct MissingTool {
    pub tool: String,
    file: String,
    language: String,
}

pub fn locate(tool: &str, source: &Source) -> Result<PathBuf, MissingTool> {
    which::which_in(tool, std::env::var_os("PATH"), &source.base).map_err(|_| MissingTool {
        tool: visible(tool),
        file: shown(&source.path),
        language: source.language.name.clone(),
    })
}

pub struct ToolRun {
    pub succeeded: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl ToolRun {
    pub fn messages(&self) -> String {
        keeping_colours(&[self.stdout.as_slice(), &self.stderr].concat())
    }
}

/// Compilers quote the source, so every escape but a colour is made harmless.
pub fn keeping_colours(messages: &[u8]) -> String {
    let kept = &messages[..messages.len().min(LONGEST_MESSAGES)];
    let mut parts = kept.split(|&byte| byte == 0x1b);
    let mut text = parts.next().map(visible_lines).unwrap_or_default();
    for part in parts {
        let code = part
            .strip_prefix(b"[")
            .and_then(|rest| rest.iter().find(|byte| !b"0123456789;".contains(byte)));
        text += if matches!(code, Some(b'm' | b'K')) { "\x1b" } else { "\\x1B" };
        text += &visible_lines(part);
    }
    if kept.len() < messages.len() {
        text += "\x1b[0m\n… and more\n";
    }
    text
}

impl Builder {
    pub(super) fn run_tool(&self, command: Vec<OsString>, folder: &Path) -> Result<ToolRun> {
        let program = Program { folder: Some(folder.into()), ..Program::new(command) };
        let mut stdout = Head(Vec::new(), LONGEST_REPLY);
        let mut stderr = Head(Vec::new(), 2 * LONGEST_MESSAGES);
        let streams = Streams { stdin: None, stdout: &mut stdout, stderr: &mut stderr };
        let execution = self.runners.with(|runner| runner.run(&program, BUDGET, streams))?;
        let run = ToolRun {
            succeeded: execution.ending == Ending::CLEAN,
            stdout: stdout.0,
            stderr: stderr.0,
        };
        if !run.succeeded {
            blame_the_machine(&program, execution.ending, &run, &self.cache)?;
        }
        Ok(run)
    }
}

/// A compiler that was killed or ran out of disk has found no fault in the source.
fn blame_the_machine(
    program: &Program,
    ending: Ending,
    run: &ToolRun,
    cache: &Cache,
) -> Result<()> {
    let name = visible(program.command[0].as_encoded_bytes());
    let said = String::from_utf8_lossy(&run.stderr);
    let signs = [
        "No space left on device",
        "Disk quota exceeded",
        "File size limit exceeded",
        "File too large",
    ];
    match (ending, signs.into_iter().find(|sign| said.contains(sign))) {
        (_, Some(sign)) => bail!("{}: `{name}` says: {sign}", cache.unwritable()),
        (Ending::Exited(_), None) => Ok(()),
        (Ending::Signalled(signal), None) => {
            bail!("`{name}` was killed by {}; try again", crate::process::describe_signal(signal))
        }
        (Ending::Stopped(_), None) => {
            bail!("`{name}` was stopped: it used too much time or memory")
        }
    }
}

/// Keeps only the start of what is written to it.
struct Head(Vec<u8>, usize);

impl Write for Head {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes.iter().take(self.1 - self.0.len()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
