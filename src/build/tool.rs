//! Finding and running compilers. They run supervised like any program, so none outlives the
//! harness.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::environment::Environment;
use super::messages::keeping_colours;
use crate::disk::{self, Cache, find_program_from, shown};
use crate::model::{Bytes, Ending, Program, Source, escaped};
use crate::process::{HardLimits, Runners, Streams, describe_fault};

const HARD_LIMITS: HardLimits = HardLimits {
    cpu: Duration::from_secs(20 * 60),
    idle: Duration::from_secs(10 * 60),
    memory: Bytes::mib(8192),
    stack: Bytes::mib(64),
    output: Bytes::mib(4096),
};

/// The variables that tell a compiler where to put its temporary files.
const TEMPORARY_FOLDER: &[&str] = if cfg!(windows) { &["TMP", "TEMP"] } else { &["TMPDIR"] };

const MAX_STDERR: usize = 4 << 20;
const MAX_STDOUT: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
#[error(
    "{file} needs `{tool}`, which is not installed; install {install}, or name another command under [languages.{language}] in judge.toml"
)]
pub struct MissingTool {
    tool: String,
    install: String,
    file: String,
    language: String,
}

pub fn locate(tool: &str, source: &Source) -> Result<PathBuf, MissingTool> {
    find_program_from(&source.base, tool).ok_or_else(|| MissingTool {
        tool: escaped(tool),
        install: source.language.install.clone().unwrap_or("it".into()),
        file: shown(&source.path),
        language: source.language.name.clone(),
    })
}

/// The first program that the source's commands start and that is not installed.
pub fn missing_tool(source: &Source) -> Option<MissingTool> {
    source.language.tools().find_map(|tool| locate(tool, source).err())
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

pub struct ToolRunner {
    cache: Arc<Cache>,
    runners: Runners,
}

impl ToolRunner {
    pub fn new(cache: Arc<Cache>, runners: Runners) -> Self {
        Self { cache, runners }
    }

    pub fn run(
        &self,
        command: Vec<OsString>,
        folder: &Path,
        environment: &Environment,
    ) -> Result<ToolRun> {
        self.supervise(Program::new(command), folder, environment)
    }

    /// Like [`Self::run`], for output that we read and that must therefore be in English.
    pub fn run_untranslated(
        &self,
        command: Vec<OsString>,
        folder: &Path,
        environment: &Environment,
    ) -> Result<ToolRun> {
        let untranslated = vec![("LC_ALL".into(), "C".into())];
        let program = Program { environment: untranslated, ..Program::new(command) };
        self.supervise(program, folder, environment)
    }

    /// Every compiler, linker and Cargo is started here.
    fn supervise(
        &self,
        mut program: Program,
        folder: &Path,
        environment: &Environment,
    ) -> Result<ToolRun> {
        program.folder = Some(folder.into());
        program.sandbox.clone_from(&environment.sandbox);
        program.environment.extend(environment.added.iter().cloned());
        // Colours of the user's choice could not be told from escapes in the source.
        program.hidden_variables = [&environment.hidden[..], &["GCC_COLORS".into()]].concat();
        let mut stdout = LimitedBuffer { bytes: Vec::new(), limit: MAX_STDOUT };
        let mut stderr = LimitedBuffer { bytes: Vec::new(), limit: MAX_STDERR };
        let streams = Streams { stdin: None, stdout: &mut stdout, stderr: &mut stderr };
        let execution = self.runners.with(|runner| {
            // A compiler that is killed cannot delete its temporary files. The supervisor does.
            if let Some(scratch) = runner.folder().to_str() {
                let variables = TEMPORARY_FOLDER.iter().map(|&name| (name.into(), scratch.into()));
                program.environment.extend(variables);
            }
            // Microsoft's linkers share a helper process, and the end of one build would end it.
            if cfg!(windows) {
                let own = disk::key([runner.folder().as_os_str().as_encoded_bytes()]);
                program.environment.push(("_MSPDBSRV_ENDPOINT_".into(), own));
            }
            runner.run(&program, HARD_LIMITS, streams)
        })?;
        let run = ToolRun {
            succeeded: execution.ending == Ending::CLEAN,
            stdout: stdout.bytes,
            stderr: stderr.bytes,
        };
        if !run.succeeded {
            check_machine_failure(&program, execution.ending, &run, &self.cache)?;
        }
        Ok(run)
    }
}

/// A compiler that was killed or ran out of disk has found no error in the source.
fn check_machine_failure(
    program: &Program,
    ending: Ending,
    run: &ToolRun,
    cache: &Cache,
) -> Result<()> {
    let name = escaped(program.command[0].as_encoded_bytes());
    let stderr = String::from_utf8_lossy(&run.stderr);
    let signs = [
        "No space left on device",
        "Disk quota exceeded",
        "File size limit exceeded",
        "File too large",
        "not enough space on the disk",
    ];
    match (ending, signs.into_iter().find(|sign| stderr.contains(sign))) {
        (_, Some(sign)) => bail!("{}: `{name}` says: {sign}", cache.unwritable()),
        (Ending::Exited(_), None) => Ok(()),
        (Ending::Crashed(fault), None) => {
            bail!("`{name}` was killed by {}; try again", describe_fault(fault))
        }
        (Ending::Stopped(_), None) => {
            bail!("`{name}` was stopped: it used too much time or memory")
        }
    }
}

/// Keeps only the start of what is written to it.
struct LimitedBuffer {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for LimitedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend(bytes.iter().take(self.limit - self.bytes.len()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
