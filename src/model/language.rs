//! A language as data: its commands, and what a file's extension says about its text.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::TimeFactor;

/// The macro, `cfg` or property that tells a program that it runs on a judge.
pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

/// How to build and run one language. Commands are words that may hold `{placeholders}`.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// The name of its toolchain. If there is none, each command decides.
    pub toolchain: Option<String>,
    /// Empty where there is nothing to compile.
    pub compile: Vec<String>,
    /// The debug build; empty where the language has none.
    pub debug: Vec<String>,
    /// The build for a debugger; empty where the usual one serves.
    pub for_debugger: Vec<String>,
    pub run: Vec<String>,
    /// Variables for the program.
    pub environment: Vec<(String, String)>,
    /// What the setting `local` adds to the commands.
    pub local_flags: Vec<String>,
    pub debugger: Option<Debugger>,
    pub time_factor: TimeFactor,
    /// What to install if one of its programs is missing.
    pub install: Option<String>,
    /// The judges' names for it, where they are not those of its file type.
    pub on_judge: Option<&'static BTreeMap<String, String>>,
    /// What builds the code that this one rejects, such as an older standard.
    pub fallback: Option<Arc<Language>>,
    /// Why a TLE may not be the code's fault.
    pub timeout_hint: Option<String>,
    /// For a bundle, which is built without the user's files and environment variables.
    pub isolated: bool,
}

impl Language {
    pub fn compile_command(&self, profile: Profile) -> &[String] {
        match self.available(profile) {
            Profile::Release | Profile::Incremental => &self.compile,
            Profile::Debug => &self.debug,
            Profile::Debugger => &self.for_debugger,
        }
    }

    /// The release build stands in for one that the language does not have.
    pub fn available(&self, profile: Profile) -> Profile {
        match profile {
            Profile::Debug if self.debug.is_empty() => Profile::Release,
            Profile::Debugger if self.for_debugger.is_empty() => Profile::Release,
            profile => profile,
        }
    }

    /// Whether the file has one of its extensions, in the same letter case.
    pub fn has_extension_of(&self, file: &Path) -> bool {
        self.extensions.iter().any(|own| file.extension() == Some(own.as_ref()))
    }

    /// For Java: makes the run command start this class.
    pub fn set_main_class(&mut self, class: &str) {
        for word in &mut self.run {
            *word = word.replace("{class}", class);
        }
    }

    /// Whether the run command reads the source itself.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{source}"))
    }

    /// The programs that must be installed to compile and to run it.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let first_words = self.compile.first().into_iter().chain(self.run.first());
        first_words.filter(|word| !word.contains('{'))
    }
}

/// Which build of a source to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Optimised, as a judge builds it.
    #[default]
    Release,
    /// Incremental and less optimised, for Rust: sooner after an edit, but it may run slower.
    Incremental,
    /// With overflow checks, assertions and sanitizers.
    Debug,
    /// The debug build, unoptimised and with all its variables. A failed check aborts, so that a
    /// debugger stops there.
    Debugger,
}

impl Profile {
    pub fn has_checks(self) -> bool {
        matches!(self, Self::Debug | Self::Debugger)
    }
}

/// What can debug the programs of a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Debugger {
    /// gdb or lldb.
    Native,
    /// The same through rustup's wrappers, which print a `Vec` or a `String` by its contents.
    Rust,
    /// Python's own, which is a module of the interpreter.
    Pdb,
}

/// What a source file holds, whichever commands build it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileType {
    pub syntax: Syntax,
    /// Each judge's name for the language, by the name of the judge.
    pub on_judge: BTreeMap<String, String>,
}

/// The languages whose text the harness reads itself, such as to bundle it or to find its class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Rust,
    C,
    Cpp,
    Python,
    Java,
    #[default]
    Other,
}
