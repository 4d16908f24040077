//! The command line of each debugger.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::disk;
use crate::model::{Debugger, Job, Language, Program, Source, escaped, shell_quoted};

pub enum Tool {
    Gdb(PathBuf),
    Lldb(PathBuf),
    Pdb,
}

impl Tool {
    pub fn for_language(job: &Job, language: &Language) -> Result<Self> {
        match language.debugger {
            Some(Debugger::Pdb) => Ok(Self::Pdb),
            Some(debugger @ (Debugger::Native | Debugger::Rust)) => {
                let find = |name: &str| {
                    let plain = disk::find_program(name)?;
                    let wrapper = disk::find_program(format!("rust-{name}"));
                    // On Windows, rustup has these wrappers, but they do not work with MSVC.
                    let is_wanted = debugger == Debugger::Rust && !cfg!(windows);
                    Some(wrapper.filter(|_| is_wanted).unwrap_or(plain))
                };
                find("gdb").map(Self::Gdb).or_else(|| find("lldb").map(Self::Lldb)).context(
                    "no debugger is installed; install gdb (on Debian, with `sudo apt install gdb`) or lldb",
                )
            }
            None => bail!(
                "judge knows no debugger for {}; `{}` prints the command to give to your own",
                escaped(&language.name),
                job.command("build")
            ),
        }
    }

    /// The commands that a contestant needs first.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Gdb(_) | Self::Lldb(_) => {
                "b LINE sets a breakpoint, c continues, n runs one line, p NAME prints, r restarts, q quits"
            }
            Self::Pdb => {
                "b LINE sets a breakpoint, c continues, n runs one line, p NAME prints, q quits"
            }
        }
    }

    /// The debugger for a solution that runs in `folder`, where the file `input` is.
    pub fn around(
        &self,
        solution: &Program,
        source: &Source,
        input: &str,
        folder: &Path,
    ) -> Result<Program> {
        let script = |name: &str, text: &str| {
            let path = folder.join(name);
            disk::write(&path, text).map(|()| OsString::from(path))
        };
        let Program { mut command, mut environment, .. } = solution.clone();
        match self {
            Self::Gdb(gdb) => {
                let arguments = command.split_off(1);
                let arguments =
                    arguments.iter().map(|word| shell_quoted(&word.to_string_lossy()) + " ");
                let first =
                    format!("set args {}< {}", arguments.collect::<String>(), shell_quoted(input));
                let commands = format!("{first}\n{}", include_str!("commands.gdb"));
                let mut options =
                    vec![gdb.into(), "-q".into(), "-d".into(), source.base.clone().into()];
                // A gdb without Python reports the first script, and goes on with the second.
                options
                    .extend(["-x".into(), script("own_frames.py", include_str!("own_frames.py"))?]);
                options.extend(["-x".into(), script("commands.gdb", &commands)?]);
                environment.push(("JUDGE_SOURCES".into(), source.base.to_string_lossy().into()));
                command.splice(..0, options);
            }
            Self::Lldb(lldb) => {
                let connect = format!("settings set target.input-path {}", shell_quoted(input));
                let options =
                    ["-Q", "-o", &connect, "-o", "breakpoint set --name main", "-o", "run", "--"];
                command.splice(..0, [lldb.into()].into_iter().chain(options.map(Into::into)));
            }
            Self::Pdb => {
                let at = source.language.run.iter().position(|word| word == "{source}");
                let at =
                    at.context("pdb needs a `run` command that has {source} as a word of its own")?;
                command.splice(
                    at..at,
                    [script("run_in_pdb.py", include_str!("run_in_pdb.py"))?, input.into()],
                );
            }
        }
        Ok(Program { command, environment, ..solution.clone() })
    }
}
