//! What a toolchain can tell the builder beyond a language's commands.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_inputs::BuildInputs;
use super::context::BuildContext;
use super::environment::{Environment, Variables};
use super::recipe::Recipe;
use super::tool::ToolRun;
use super::tracking::guesses;
use crate::model::{Cause, Ending};

/// A compiler or interpreter, with its runtime. Each default suits one that we know nothing about.
pub trait Toolchain {
    /// What `toolchain` says in `languages.toml`.
    fn name(&self) -> &'static str;

    /// Whether this is one of its programs. It gets each part of a name such as `x86_64-gcc-13`.
    fn has_program(&self, _name: &str) -> bool {
        false
    }

    /// Whether its program also starts the code, and so is named by the run command.
    fn is_interpreter(&self) -> bool {
        false
    }

    fn variables(&self) -> Variables;

    /// The words in an `@file`, if the compiler reads such files.
    fn split_response_file(&self, _text: &str) -> Option<Vec<String>> {
        None
    }

    /// Completes the recipe before it becomes a key of the cache. This runs for cached builds too.
    fn prepare(&self, _: &BuildContext, _: &mut Recipe) -> Result<()> {
        Ok(())
    }

    /// Compiles into `folder`, and adds to `inputs` all that could change the result.
    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        let source = recipe.source;
        let takes_grader = source.grader.is_some() && !source.language.is_interpreted();
        let companions = if takes_grader { &source.companions[..] } else { &[] };
        let command = recipe.compile_command(&recipe.main_file(), companions, folder);
        let run = context.run_compiler(recipe, command, folder)?;
        guesses::add_likely(recipe, inputs);
        Ok(CompilerRun { run, local_file: None })
    }

    /// How its programs get a fork server, if they can.
    fn fork_method(&self, _: &Recipe) -> Option<ForkMethod> {
        None
    }

    /// The warnings among the messages of a build that succeeded.
    fn warnings(&self, messages: String) -> String {
        if messages.to_lowercase().contains("warning") { messages } else { String::new() }
    }

    /// Whether these errors say that the compiler is too old for the command's language standard.
    fn lacks_standard(&self, _errors: &str) -> bool {
        false
    }

    /// Removes from the commands what a judge would not have, and adds the judge's macros.
    fn isolate(&self, _: Isolation) {}

    /// More options for a judge's build of this one text.
    fn judge_options(&self, _text: &str, _: JudgeMacros) -> Vec<String> {
        Vec::new()
    }

    /// What the runtime printed about a crash. Only the endings that the runtime gives count.
    fn read_crash(&self, _: Ending, _stderr: &str) -> Option<CrashReport> {
        None
    }

    /// Whether the place in a report may be some lines off, unless it is from a debug build.
    fn blurs_place(&self, _: &CrashReport) -> bool {
        false
    }

    /// Whether the runtime reports an uncaught exception, after which it exits with status 1.
    fn has_traceback(&self, _stderr: &str) -> bool {
        false
    }
}

pub struct CompilerRun {
    pub run: ToolRun,
    /// A file of the user's that was read besides the source, if the compiler can tell.
    pub local_file: Option<PathBuf>,
}

pub enum ForkMethod {
    /// A server in C is linked in or loaded.
    Native {
        c_compiler: String,
        /// What makes the compiler pass an argument to the C compiler that links for it.
        linker_prefix: &'static str,
        coverage_flags: Vec<String>,
    },
    /// The interpreter runs a server in Python. The source is this word of the run command.
    Python { source_at: usize },
}

/// How a judge tells a program that it runs there.
#[derive(Clone, Copy)]
pub struct JudgeMacros {
    /// What it defines in C and C++ besides `ONLINE_JUDGE`, if that is known.
    pub c: Option<&'static [&'static str]>,
    /// Whether `ONLINE_JUDGE` is a `cfg` in Rust, and a property in Java.
    pub rust: bool,
    pub java: bool,
}

/// A language's commands, while they are changed into a judge's.
pub struct Isolation<'a> {
    pub compile: &'a mut Vec<String>,
    /// How many words at the start of `compile` name the compiler.
    pub name_length: usize,
    pub run: &'a mut Vec<String>,
    /// Where relative paths in the commands start.
    pub base: &'a Path,
    pub environment: &'a Environment,
    pub macros: JudgeMacros,
}

/// What a runtime or sanitizer printed about a crash, not yet safe to show.
#[derive(Debug, PartialEq)]
pub struct CrashReport {
    pub cause: Cause,
    pub what: String,
    /// Such as `main.rs:14`.
    pub place: Option<String>,
}

/// `main.rs:14` from `problems/a/main.rs:14:5`.
pub fn file_and_line(location: &str) -> Option<String> {
    let mut parts = location.rsplit(std::path::is_separator).next()?.split(':');
    Some(format!("{}:{}", parts.next()?.trim(), parts.next()?.parse::<u32>().ok()?))
}
