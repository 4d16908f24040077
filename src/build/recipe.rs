//! A language's commands, filled in for one source.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{BINARY, java, tool};
use crate::disk;
use crate::model::{Profile, Program, Source};

/// Compilers that are understood well enough to cache exactly.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Rustc,
    /// Clang too.
    Gcc,
    Javac,
    Other,
}

impl Family {
    /// By the command's first two words, because the first may be a wrapper such as `ccache`.
    fn of(command: &[String]) -> Self {
        let names = command.iter().take(2).map(|word| word.rsplit('/').next().unwrap_or(word));
        let known = names.flat_map(|name| name.split('-')).find_map(|part| match part {
            "rustc" => Some(Self::Rustc),
            "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" => Some(Self::Gcc),
            "javac" => Some(Self::Javac),
            _ => None,
        });
        known.unwrap_or(Self::Other)
    }
}

#[derive(Clone)]
pub struct Recipe<'a> {
    pub source: &'a Source,
    pub text: &'a str,
    pub profile: Profile,
    pub family: Family,
    /// The compile command, with its placeholders.
    pub command: Vec<String>,
    pub compiler: PathBuf,
    /// A folder that keeps the compiler's work from one edit to the next. The output is made there
    /// too, because rustc throws that work away when the output's path changes.
    pub workbench: Option<PathBuf>,
    /// Libraries that the compiler reads but does not list.
    pub linked: Vec<PathBuf>,
    /// The real cause, should the compiler refuse: a library that it needs did not build.
    pub excuse: Option<String>,
}

impl<'a> Recipe<'a> {
    pub fn new(source: &'a Source, text: &'a str, profile: Profile) -> Result<Self> {
        let language = &source.language;
        let profile = match profile {
            Profile::Checked if language.debug.is_empty() => Profile::Judge,
            profile => profile,
        };
        let command = if profile == Profile::Checked { &language.debug } else { &language.compile };
        let compiler = command.first().map(|name| tool::locate(name, source)).transpose()?;
        Ok(Self {
            source,
            text,
            profile,
            family: Family::of(command),
            command: command.clone(),
            compiler: compiler.unwrap_or_default(),
            workbench: None,
            linked: Vec::new(),
            excuse: None,
        })
    }

    pub fn key(&self) -> String {
        let files = std::iter::once(&self.source.path).chain(&self.source.companions);
        let files: Vec<PathBuf> = files.map(|path| self.relative(path)).collect();
        let variables =
            ["RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
        let variables = variables.map(|name| std::env::var(name).unwrap_or_default());
        let quick = self.workbench.is_some();
        let fixed = [env!("CARGO_PKG_VERSION"), self.text, if quick { "quick" } else { "" }];
        let words =
            fixed.into_iter().chain(self.command.iter().chain(&variables).map(String::as_str));
        let paths = files.iter().chain([&self.compiler]).map(|path| path.as_os_str().as_bytes());
        disk::key(words.map(str::as_bytes).chain(paths))
    }

    /// A path as the compiler is given it, and so as its messages will show it.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let path = path.strip_prefix(&self.source.base).unwrap_or(path);
        match path.as_os_str().as_bytes() {
            [b'-' | b'@', ..] => Path::new(".").join(path),
            _ => path.into(),
        }
    }

    pub fn siblings(&self) -> impl Iterator<Item = PathBuf> {
        let path = &self.source.path;
        let beside = path.parent().and_then(|folder| fs::read_dir(folder).ok());
        let beside = beside.into_iter().flatten().flatten().map(|entry| entry.path());
        beside.filter(|other| other.extension() == path.extension())
    }

    pub fn compile_command(&self, main: &Path, folder: &Path) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in &self.command {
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
        program.checked = self.profile == Profile::Checked;
        if program.checked {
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
