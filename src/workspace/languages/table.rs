//! One language, from its built-in table and the user's changes to it.

use serde::Deserialize;

use super::built_in::BuiltIn;
use super::command::Command;
use crate::model::{Language, TimeFactor, program_name};

/// One `[languages.NAME]` table. What it leaves out stays as built in.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSettings {
    pub(super) extensions: Option<Vec<String>>,
    compile: Option<Command>,
    debug: Option<Command>,
    run: Option<Command>,
    local_flags: Option<Command>,
    time_factor: Option<TimeFactor>,
    pub(super) edition: Option<toml::Value>,
}

impl LanguageSettings {
    pub(super) fn changes_release_build(&self) -> bool {
        self.compile.is_some() || self.run.is_some()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.extensions.is_some() && self.run.is_some()
    }

    pub(super) fn applied_to(self, name: &str, base: &'static BuiltIn) -> Language {
        // The user's commands may be for another toolchain. That of a secondary language is never
        // found from them, so it stays while the compiler is the same.
        let keeps_toolchain = match base.secondary {
            true => self.compile.as_ref().is_none_or(|own| is_for_same_compiler(own, base)),
            false => !self.changes_release_build() && self.debug.is_none(),
        };
        let built_in = |command: Option<&Command>| {
            Some(Command([command?.0.clone(), base.warnings.0.clone()].concat()))
        };
        let debug = self.debug.or_else(|| with_checks(self.compile.as_ref()?, base));
        let debug = debug.or_else(|| built_in(base.debug())).unwrap_or_default();
        let compile = self.compile.or_else(|| built_in(base.compile.as_ref())).unwrap_or_default();
        let checked = if debug.0.is_empty() { &compile } else { &debug };
        let for_debugger = match &base.debugger_flags {
            Some(flags) if is_for_same_compiler(checked, base) => {
                base.flags_at.added(&checked.0, &flags.0)
            }
            _ => debug.0.clone(),
        };
        let extensions = self.extensions.as_ref().unwrap_or(&base.extensions);
        Language {
            name: name.into(),
            extensions: extensions.iter().map(|end| end.trim_start_matches('.').into()).collect(),
            toolchain: base.toolchain.clone().filter(|_| keeps_toolchain),
            compile: compile.0,
            debug: debug.0,
            for_debugger,
            run: self.run.or_else(|| base.run().cloned()).unwrap_or_default().0,
            local_flags: self.local_flags.unwrap_or_else(|| base.local_flags.clone()).0,
            debugger: base.debugger,
            environment: base.environment.clone().into_iter().collect(),
            time_factor: self.time_factor.unwrap_or_default(),
            install: base.install.clone().filter(|_| keeps_toolchain),
            on_judge: Some(&base.on_judge),
            ..Language::default()
        }
    }
}

/// A user's compile command with the checks of the built-in debug build after it, so that their
/// standard, includes and definitions carry over. Nothing if it is for another compiler.
fn with_checks(compile: &Command, built_in: &BuiltIn) -> Option<Command> {
    let (Command(usual), Command(debug)) = (built_in.compile.as_ref()?, built_in.debug()?);
    // The sanitizers cannot be linked statically.
    let own = compile.0.iter().filter(|word| *word != "-static");
    let checks = debug.iter().filter(|word| !usual.contains(word));
    is_for_same_compiler(compile, built_in).then(|| Command(own.chain(checks).cloned().collect()))
}

/// Whether a command accepts the options of the built-in ones.
fn is_for_same_compiler(command: &Command, built_in: &BuiltIn) -> bool {
    let usual = built_in.compile.as_ref().and_then(|usual| usual.0.first());
    let is_alike = |word: &String| match built_in.secondary {
        // Short names are parts of others, as `go` is of `gccgo`.
        true => usual.is_some_and(|name| program_name(word) == name),
        false => built_in.similar_compilers.iter().chain(usual).any(|name| word.contains(name)),
    };
    command.0.iter().take(2).any(is_alike)
}
