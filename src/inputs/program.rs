//! Running a problem's generator or validator.

use anyhow::Result;

use crate::judging::{Harness, JuryExit, LimitedProgram};
use crate::model::{Data, Problem, Profile, Program, Source};

pub struct InputProgram {
    pub name: String,
    limited: LimitedProgram,
}

impl InputProgram {
    fn new(problem: &Problem, source: &Source, program: &Program) -> Self {
        Self { name: source.name.clone(), limited: LimitedProgram::jury(program, problem) }
    }

    pub fn build(
        harness: &Harness,
        problem: &Problem,
        source: &Source,
        role: &str,
    ) -> Result<Self> {
        let program = harness.build_unjudged(problem, source, role)?;
        Ok(Self::new(problem, source, &program))
    }

    /// The program of `source`, forked. If it cannot be forked, this adds a note.
    pub fn build_forked(
        harness: &Harness,
        problem: &Problem,
        source: &Source,
        role: &str,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let build = harness.build_forked(problem, source, Profile::Release, false)?;
        Ok(build
            .or_note(&format!("the {role}"), notes)
            .map(|program| Self::new(problem, source, &program)))
    }

    /// Gives how it ended, and what it printed.
    pub fn run(
        &self,
        harness: &Harness,
        arguments: &[String],
        stdin: Option<&Data>,
    ) -> Result<(JuryExit, Data)> {
        harness.run_unjudged(&self.limited, arguments, stdin)
    }
}
