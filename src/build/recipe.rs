//! A language's commands, filled in for one source.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::{self, CompileCommand};
use super::environment::Environment;
use super::java_class::Classes;
use super::staging::Staged;
use super::tool;
use crate::disk;
use crate::model::{Bytes, Profile, Program, Source};

/// The file that `{binary}` names.
pub const BINARY: &str = if cfg!(windows) { "program.exe" } else { "program" };

#[derive(Clone)]
pub struct Recipe<'a> {
    pub source: &'a Source,
    /// The grader's file that the program starts from.
    entry: Option<&'a Path>,
    /// More places for `#include "…"`.
    pub header_folders: &'a [PathBuf],
    pub bytes: &'a [u8],
    /// For searching. Bytes that are not UTF-8 are lost here.
    pub text: &'a str,
    pub profile: Profile,
    /// The compile command, with its placeholders and without response files.
    pub command: Vec<String>,
    /// Arguments of our own, which follow the command.
    pub added: Vec<String>,
    /// The compiler, after its wrapper if it has one; or else the interpreter.
    pub tools: Vec<PathBuf>,
    pub environment: Environment,
    /// The folder of the real compiler and its libraries, if the command only starts a proxy.
    pub sysroot: Option<PathBuf>,
    /// A folder that keeps the compiler's work from one edit to the next. The output is made there
    /// too, because rustc throws that work away when the output's path changes.
    pub incremental_folder: Option<PathBuf>,
    /// Whether an equal source in another folder needs a build of its own.
    pub is_tied_to_folder: bool,
    /// The size of its stack, where the program's file holds that.
    pub stack: Option<Bytes>,
    /// Libraries that the compiler reads but does not list.
    pub unlisted_inputs: Vec<PathBuf>,
    /// The errors of a library that the source needs. They are shown if the source does not compile.
    pub dependency_errors: Option<String>,
}

impl<'a> Recipe<'a> {
    pub fn new(
        staged: &'a Staged,
        bytes: &'a [u8],
        text: &'a str,
        profile: Profile,
        command: CompileCommand,
        environment: Environment,
    ) -> Result<Self> {
        let CompileCommand { words: command, name_length, .. } = command;
        let source = &staged.source;
        let language = &source.language;
        let profile = language.available(profile);
        let main_command = if command.is_empty() { &language.run } else { &command };
        let mut names = main_command[..name_length].iter();
        let first = names.next().filter(|name| !name.contains('{'));
        let mut tools = Vec::from_iter(first.map(|name| tool::locate(name, source)).transpose()?);
        // A wrapper may have its own way to find the compiler.
        tools.extend(names.flat_map(|name| tool::locate(name, source)));
        Ok(Self {
            source,
            entry: staged.entry.as_deref(),
            header_folders: &staged.header_folders,
            bytes,
            text,
            profile,
            added: Vec::new(),
            tools,
            environment,
            sysroot: None,
            incremental_folder: None,
            // A debugger finds the source by the folder in which it was compiled.
            is_tied_to_folder: profile == Profile::Debugger,
            stack: None,
            unlisted_inputs: Vec::new(),
            dependency_errors: None,
            command,
        })
    }

    /// The compile command, or the run command of a language that has none.
    pub fn main_command(&self) -> &[String] {
        if self.command.is_empty() { &self.source.language.run } else { &self.command }
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.command.iter().chain(&self.added)
    }

    pub fn key(&self) -> String {
        let files = std::iter::once(&self.source.path).chain(&self.source.companions);
        let files = files.map(PathBuf::as_path).chain(self.entry);
        let spelled = |path: &Path| {
            if self.is_tied_to_folder { path.into() } else { self.relative(path) }
        };
        let files: Vec<PathBuf> = files.map(spelled).collect();
        let tools =
            self.tool_key(if self.incremental_folder.is_some() { "incremental" } else { "" });
        let paths = files.iter().map(|path| path.as_os_str().as_encoded_bytes());
        let stack = self.stack.map(|size| size.0.to_le_bytes());
        let parts = [tools.as_bytes(), self.bytes].into_iter().chain(paths);
        disk::key(parts.chain(stack.iter().map(|size| size.as_slice())))
    }

    /// A key for something that depends on the compiler and its settings, but not on the source.
    pub fn tool_key(&self, purpose: &str) -> String {
        let words = self.main_command().iter().chain(&self.added).map(String::as_bytes);
        let paths =
            self.tools.iter().chain(&self.sysroot).map(|path| path.as_os_str().as_encoded_bytes());
        let fixed = [env!("CARGO_PKG_VERSION"), purpose].map(str::as_bytes).into_iter();
        disk::key(fixed.chain(words).chain(paths).chain(self.environment.key_parts()))
    }

    /// The same recipe without the source and the output.
    pub fn flags_only(&self) -> Self {
        let mut flags = Self { added: Vec::new(), ..self.clone() };
        let is_file = |word: &String| word.contains("{source}") || word.contains("{binary}");
        arguments::take_option(&mut flags.command, &["-o"]);
        flags.command.retain(|word| !is_file(word));
        flags
    }

    /// A path as the compiler is given it, and so as its messages will show it.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let path = disk::relative_to(&self.source.base, path);
        match path.as_os_str().as_encoded_bytes() {
            [b'-' | b'@', ..] => Path::new(".").join(path),
            _ => path.into(),
        }
    }

    /// The file that the compiler starts from, as it is given it. An interpreter only checks the
    /// syntax, so it gets the source's own.
    pub fn main_file(&self) -> PathBuf {
        let entry = self.entry.filter(|_| !self.source.language.is_interpreted());
        self.relative(entry.unwrap_or(&self.source.path))
    }

    /// As the compiler is given them.
    pub fn companions(&self) -> impl Iterator<Item = PathBuf> {
        self.source.companions.iter().map(|path| self.relative(path))
    }

    /// The source's file name without its extension.
    pub fn stem(&self) -> String {
        self.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// `companions` follow `main`, for a compiler that takes several files.
    pub fn compile_command(
        &self,
        main: &Path,
        companions: &[PathBuf],
        folder: &Path,
    ) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in self.words() {
            words.push(self.fill(word, main, folder));
            if word == "{source}" {
                words.extend(companions.iter().map(|path| self.relative(path).into()));
            }
        }
        words
    }

    /// The program that was built into `folder`.
    pub fn program(&self, folder: &Path) -> Result<Program> {
        let run = &self.source.language.run;
        let entry = self.entry.unwrap_or(&self.source.path);
        let mut program = Program::new(run.iter().map(|word| self.fill(word, entry, folder)));
        if let Some(name) = run.first().filter(|name| !name.contains('{')) {
            program.command[0] = tool::locate(name, self.source)?.into();
        }
        program.hidden_variables.clone_from(&self.environment.hidden);
        program.sandbox.clone_from(&self.environment.sandbox);
        program.timeout_hint.clone_from(&self.source.language.timeout_hint);
        program.environment.clone_from(&self.source.language.environment);
        program.is_debug = self.profile.has_checks();
        let options = check_options(self.profile).iter();
        program.environment.extend(options.map(|&(name, value)| (name.into(), value.into())));
        // Each build gets a new folder, so its name stands for all the inputs of that build.
        let words = program.command.iter().map(|word| word.as_encoded_bytes());
        program.build = disk::key(words.chain([folder.as_os_str().as_encoded_bytes()]));
        Ok(program)
    }

    /// `{memory}`, `{heap}` and `{stack}` stay: they depend on the limits of each run.
    fn fill(&self, word: &str, source: &Path, folder: &Path) -> OsString {
        let mut filled = OsString::new();
        for (index, part) in word.split('{').enumerate() {
            let (value, rest): (OsString, _) = match part.split_once('}').filter(|_| index > 0) {
                Some(("source", rest)) => (source.into(), rest),
                Some(("folder", rest)) => (folder.into(), rest),
                Some(("binary", rest)) => (folder.join(BINARY).into(), rest),
                Some(("class", rest)) => {
                    (Classes::of(self.text).start_class(&self.stem()).into(), rest)
                }
                _ => (if index > 0 { "{" } else { "" }.into(), part),
            };
            filled.extend([value, rest.into()]);
        }
        filled
    }
}

/// Leaks do not matter in a contest, and a failed check should say where it is.
fn check_options(profile: Profile) -> &'static [(&'static str, &'static str)] {
    match profile {
        Profile::Release | Profile::Incremental => &[],
        Profile::Debug => &[
            (
                "ASAN_OPTIONS",
                "detect_leaks=0:handle_abort=1:handle_sigill=1:allocator_may_return_null=1",
            ),
            ("UBSAN_OPTIONS", "print_stacktrace=1"),
        ],
        Profile::Debugger => &[
            (
                "ASAN_OPTIONS",
                "detect_leaks=0:abort_on_error=1:allocator_may_return_null=1:print_legend=0",
            ),
            ("UBSAN_OPTIONS", "abort_on_error=1"),
            ("GOTRACEBACK", "crash"),
        ],
    }
}
