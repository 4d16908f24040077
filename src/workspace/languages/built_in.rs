//! The tables of `languages.toml`. Its opening comment says what each key means.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::command::Command;
use crate::model::{Debugger, FileType};

/// By name.
pub static BUILT_IN: LazyLock<BTreeMap<String, BuiltIn>> = LazyLock::new(|| {
    toml::from_str(include_str!("../languages.toml")).expect("languages.toml is valid")
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuiltIn {
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub toolchain: Option<String>,
    pub compile: Option<Command>,
    debug: Option<Command>,
    run: Option<Command>,
    on_windows: OnWindows,
    pub environment: BTreeMap<String, String>,
    pub install: Option<String>,
    pub secondary: bool,
    pub on_judge: BTreeMap<String, String>,
    pub warnings: Command,
    pub local_flags: Command,
    pub debugger: Option<Debugger>,
    pub debugger_flags: Option<Command>,
    pub flags_at: FlagPlace,
    pub similar_compilers: Vec<String>,
    pub file_type: FileType,
    pub package: InPackage,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OnWindows {
    debug: Option<Command>,
    run: Option<Command>,
}

impl BuiltIn {
    pub fn debug(&self) -> Option<&Command> {
        self.on_windows.debug.as_ref().filter(|_| cfg!(windows)).or(self.debug.as_ref())
    }

    pub fn run(&self) -> Option<&Command> {
        self.on_windows.run.as_ref().filter(|_| cfg!(windows)).or(self.run.as_ref())
    }
}

/// Where more flags go in a language's commands.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlagPlace {
    /// Of the compile command, where they override the earlier ones.
    #[default]
    End,
    BeforeSource,
    /// After the program that the run command starts.
    Runtime,
}

impl FlagPlace {
    pub fn added(self, command: &[String], flags: &[String]) -> Vec<String> {
        let is_program = |word: &String| word != "env" && !word.contains('=');
        let at = match self {
            Self::End => None,
            Self::BeforeSource => command.iter().position(|word| word == "{source}"),
            Self::Runtime => command.iter().position(is_program).map(|at| at + 1),
        };
        let (before, after) = command.split_at(at.unwrap_or(command.len()));
        [before, flags, after].concat()
    }
}

/// How a language differs for the programs of a package.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InPackage {
    pub codes: Vec<String>,
    pub standard: Option<String>,
    pub submissions: Option<ForSubmissions>,
}

/// Faster commands, which a package's time limit assumes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForSubmissions {
    pub compile: Command,
    pub run: Command,
    pub hint_if_missing: String,
    pub hint_if_rejected: String,
}
