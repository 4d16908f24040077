//! Building a program that is started once and forked for each run.
//!
//! Such a run is several times cheaper, but its time and memory are not a judge's, and it ends as
//! if it was killed when its server is lost. So it may guide a search, and decides no verdict.

use anyhow::Result;

use super::harness::{Harness, request_for};
use super::hidden_files::refuse_hidden_code;
use super::limits::LimitedProgram;
use crate::build::{Build, BuildRequest, Form};
use crate::model::{Problem, ProblemKind, Profile, Program, Source};

pub enum ForkedBuild {
    /// It is run like any other program.
    Ready(Program),
    /// It is forked, but the build that records its coverage failed.
    Uninstrumented(Program),
    /// Why not, in a few words.
    Unavailable(String),
}

impl ForkedBuild {
    /// For a program that has to write a file, if it runs in the sandbox.
    pub(super) fn unable_to_write() -> Self {
        Self::Unavailable("in the sandbox, a forked program cannot write files".into())
    }

    /// If anything is missing, it adds a note about `who`, such as "the checker".
    pub fn or_note(self, who: &str, notes: &mut Vec<String>) -> Option<Program> {
        match self {
            Self::Ready(program) => Some(program),
            Self::Uninstrumented(program) => {
                notes.push(format!(
                    "{who} could not be built with coverage, so its code did not guide the search"
                ));
                Some(program)
            }
            Self::Unavailable(reason) => {
                notes.push(format!(
                    "{who} was started anew for each input, which is slower: {reason}"
                ));
                None
            }
        }
    }
}

impl Harness {
    /// With coverage, if that can be.
    pub fn build_forked_solution(
        &self,
        problem: &Problem,
        source: &Source,
        profile: Profile,
    ) -> Result<ForkedBuild> {
        match problem.kind {
            ProblemKind::Tester(_) => Ok(ForkedBuild::Unavailable("the tester starts it".into())),
            _ => self.build_forked(problem, source, profile, true),
        }
    }

    /// The only errors are a cancellation and code that the sandbox hides.
    pub fn build_forked(
        &self,
        problem: &Problem,
        source: &Source,
        profile: Profile,
        with_coverage: bool,
    ) -> Result<ForkedBuild> {
        refuse_hidden_code(problem, source, &self.cache)?;
        if problem.options.sandbox && problem.options.output_file.is_some() {
            return Ok(ForkedBuild::unable_to_write());
        }
        let attempt = |form| {
            let request = BuildRequest { form, ..request_for(problem, profile) };
            let Build::Ready(program) = self.builder.build(source, request)? else {
                anyhow::bail!("it does not compile with the code that forks it");
            };
            let limited = LimitedProgram::solution(&program, problem.limits);
            let refusal = self
                .runners
                .with(|runner| runner.try_forking(&limited.program, limited.hard_limits))?;
            refusal.map_or(Ok(program), |reason| Err(anyhow::Error::msg(reason)))
        };
        let forked = || attempt(Form::Forked);
        let built = match with_coverage {
            true => attempt(Form::Instrumented)
                .map(ForkedBuild::Ready)
                .or_else(|_| forked().map(ForkedBuild::Uninstrumented)),
            false => forked().map(ForkedBuild::Ready),
        };
        self.token().check()?;
        Ok(built.unwrap_or_else(|error| ForkedBuild::Unavailable(error.to_string())))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
