//! How a judge builds a source: its language without the files, macros and variables that only
//! the user has.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::take_option;
use super::context::BuildContext;
use super::environment::{Environment, may_be_on_judge};
use super::toolchain::{Isolation, JudgeMacros, Toolchain};
use super::toolchains::{Compiler, Toolchains, take_include_folders};
use crate::model::{Language, Profile, Source, Syntax};

pub struct JudgeBuild<'a> {
    language: Language,
    toolchain: &'a dyn Toolchain,
    macros: JudgeMacros,
    /// For C and C++: where the user's own headers are, in the order of the search.
    pub include_folders: Vec<PathBuf>,
    /// For Rust: the edition that the source has in the workspace. The commands here leave it out.
    pub edition: Option<String>,
}

impl<'a> JudgeBuild<'a> {
    pub(super) fn new(
        context: &BuildContext,
        toolchains: &'a Toolchains,
        source: &Source,
        macros: JudgeMacros,
    ) -> Result<Self> {
        let Compiler { toolchain, command } = toolchains.compiler(source, Profile::Release);
        let environment = &Environment::new(&source.language, toolchain.variables(), None);
        let mut language = Language {
            compile: command.words,
            debug: Vec::new(),
            for_debugger: Vec::new(),
            fallback: None,
            isolated: true,
            ..Language::clone(&source.language)
        };
        let Language { compile, run, .. } = &mut language;
        let (mut include_folders, mut edition) = (Vec::new(), None);
        match source.file_type.syntax {
            Syntax::C | Syntax::Cpp => {
                include_folders = take_include_folders(compile, source, environment);
            }
            Syntax::Rust => {
                edition = Some(match take_option(compile, &["--edition"]).pop() {
                    Some(in_command) => in_command,
                    None => toolchains.rustc.edition(context, source)?,
                });
            }
            _ => {}
        }
        let (name_length, base) = (command.name_length, &source.base);
        toolchain.isolate(Isolation { compile, name_length, run, base, environment, macros });
        drop_search_paths(compile);
        drop_search_paths(run);
        // Without its variables, `env CPATH=lib g++` shows which compiler it starts.
        let toolchain = toolchains.of(&language, &language.compile);
        Ok(Self { language, toolchain, macros, include_folders, edition })
    }

    /// The language that builds one bundle.
    pub fn language_for(&self, text: &str) -> Language {
        let mut language = self.language.clone();
        language.compile.extend(self.toolchain.judge_options(text, self.macros));
        language
    }
}

/// From a command that sets variables with `env`.
fn drop_search_paths(command: &mut Vec<String>) {
    if command.first().is_some_and(|name| Path::new(name).ends_with("env")) {
        command.retain(|word| {
            let name = word.split_once('=').map(|(name, _)| name);
            name.is_none_or(|name| name.starts_with('-') || may_be_on_judge(name))
        });
    }
}
