//! A language's commands, filled in for one source.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::environment::Environment;
use super::family::Family;
use super::{BINARY, arguments, java, tool};
use crate::disk;
use crate::model::{Profile, Program, Sandbox, Source};

#[derive(Clone)]
pub struct Recipe<'a> {
    pub source: &'a Source,
    pub bytes: &'a [u8],
    /// For looking at. What is not UTF-8 is lost here.
    pub text: &'a str,
    pub profile: Profile,
    pub family: Family,
    /// The compile command, with its placeholders and without response files.
    pub command: Vec<String>,
    pub response_files: Vec<PathBuf>,
    /// Arguments of our own, which follow the command.
    pub added: Vec<String>,
    /// The compiler, after its wrapper if it has one; or else the interpreter.
    pub tools: Vec<PathBuf>,
    pub environment: Environment,
    /// The folder of the Rust toolchain.
    pub sysroot: Option<PathBuf>,
    /// A folder that keeps the compiler's work from one edit to the next. The output is made there
    /// too, because rustc throws that work away when the output's path changes.
    pub incremental_folder: Option<PathBuf>,
    /// Libraries that the compiler reads but does not list.
    pub linked: Vec<PathBuf>,
    /// The real cause, should the compiler refuse: a library that it needs did not build.
    pub dependency_errors: Option<String>,
}

impl<'a> Recipe<'a> {
    pub fn new(
        source: &'a Source,
        bytes: &'a [u8],
        text: &'a str,
        profile: Profile,
        sandbox: Option<Sandbox>,
    ) -> Result<Self> {
        let language = &source.language;
        let profile = match profile {
            Profile::Debug if language.debug.is_empty() => Profile::Release,
            profile => profile,
        };
        let command = if profile == Profile::Debug { &language.debug } else { &language.compile };
        let (command, response_files) = arguments::expanded(command, &source.base);
        let deciding = if command.is_empty() { &language.run } else { &command };
        let family = Family::of(deciding);
        let mut names = deciding[..Family::name_length(deciding)].iter();
        let first = names.next().filter(|name| !name.contains('{'));
        let mut tools = Vec::from_iter(first.map(|name| tool::locate(name, source)).transpose()?);
        // A wrapper may have its own way to find the compiler.
        tools.extend(names.flat_map(|name| tool::locate(name, source)));
        Ok(Self {
            source,
            bytes,
            text,
            profile,
            family,
            response_files,
            added: Vec::new(),
            tools,
            environment: Environment::new(language, family, sandbox),
            sysroot: None,
            incremental_folder: None,
            linked: Vec::new(),
            dependency_errors: None,
            command,
        })
    }

    /// The compile command, or the run command of a language that has none.
    pub fn deciding_command(&self) -> &[String] {
        if self.command.is_empty() { &self.source.language.run } else { &self.command }
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.command.iter().chain(&self.added)
    }

    pub fn key(&self) -> String {
        let files = std::iter::once(&self.source.path).chain(&self.source.companions);
        let files: Vec<PathBuf> = files.map(|path| self.relative(path)).collect();
        let tools = self.tool_key(if self.incremental_folder.is_some() { "quick" } else { "" });
        let paths = files.iter().map(|path| path.as_os_str().as_bytes());
        disk::key([tools.as_bytes(), self.bytes].into_iter().chain(paths))
    }

    /// A key for something that depends on the compiler and its settings, but not on the source.
    pub fn tool_key(&self, purpose: &str) -> String {
        let words = self.deciding_command().iter().chain(&self.added).map(String::as_bytes);
        let paths = self.tools.iter().chain(&self.sysroot).map(|path| path.as_os_str().as_bytes());
        let fixed = [env!("CARGO_PKG_VERSION"), purpose].map(str::as_bytes).into_iter();
        disk::key(fixed.chain(words).chain(paths).chain(self.environment.read_by(self.family)))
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
        let path = path.strip_prefix(&self.source.base).unwrap_or(path);
        match path.as_os_str().as_bytes() {
            [b'-' | b'@', ..] => Path::new(".").join(path),
            _ => path.into(),
        }
    }

    pub fn compile_command(&self, main: &Path, folder: &Path) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in self.words() {
            words.push(self.fill(word, main, folder));
            if word == "{source}" && matches!(self.family, Family::Gcc | Family::Javac) {
                words.extend(self.source.companions.iter().map(|path| self.relative(path).into()));
            }
        }
        words
    }

    pub fn program(&self, folder: &Path) -> Result<Program> {
        let run = &self.source.language.run;
        let mut program =
            Program::new(run.iter().map(|word| self.fill(word, &self.source.path, folder)));
        if let Some(name) = run.first().filter(|name| !name.contains('{')) {
            program.command[0] = tool::locate(name, self.source)?.into();
        }
        program.hidden_variables.clone_from(&self.environment.hidden);
        program.sandbox.clone_from(&self.environment.sandbox);
        program.slowness = self.source.language.slowness.map(String::from);
        program.is_debug = self.profile == Profile::Debug;
        if program.is_debug {
            // Leaks are no fault in a contest, and a failed assertion should say where it is.
            let options =
                "detect_leaks=0:handle_abort=1:handle_sigill=1:allocator_may_return_null=1";
            program.environment.push(("ASAN_OPTIONS".into(), options.into()));
            program.environment.push(("UBSAN_OPTIONS".into(), "print_stacktrace=1".into()));
        }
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
                Some(("class", rest)) => (java::main_class(self).into(), rest),
                _ => (if index > 0 { "{" } else { "" }.into(), part),
            };
            filled.extend([value, rest.into()]);
        }
        filled
    }
}
