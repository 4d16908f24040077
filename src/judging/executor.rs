//! Running a solution on a case, in the way that its kind of problem needs.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::harness::Harness;
use super::hidden_files::refuse_hidden_cases;
use super::jury_command::JuryCommand;
use super::limits::LimitedProgram;
use super::run::{Run, cleaned};
use super::tester::{TesterCommand, refuse_as_interactor};
use super::{batch, interactive};
use crate::model::{Case, Problem, ProblemKind};

pub struct Executor {
    problem: Arc<Problem>,
    interactor: Option<JuryCommand>,
    tester: Option<Arc<TesterCommand>>,
}

impl Executor {
    pub fn build(harness: &Harness, problem: &Arc<Problem>) -> Result<Self> {
        if let Some(reason) = &problem.unsupported {
            bail!("{} is not judged: {reason}", problem.id);
        }
        refuse_hidden_cases(problem, &harness.cache)?;
        problem.kind.interactor().map(refuse_as_interactor).transpose()?;
        let build = |program| JuryCommand::build(harness, problem, program, "interactor");
        let interactor = problem.kind.interactor().map(build).transpose()?;
        let tester = match &problem.kind {
            ProblemKind::Tester(tester) => {
                Some(TesterCommand::new(harness, problem, tester)?.into())
            }
            _ => None,
        };
        Ok(Self { problem: problem.clone(), interactor, tester })
    }

    pub fn forked(&self, harness: &Harness, notes: &mut Vec<String>) -> Result<Self> {
        let interactor = self.interactor.as_ref().zip(self.problem.kind.interactor());
        let forked =
            interactor.map(|(built, program)| built.forked(harness, program, "interactor", notes));
        Ok(Self {
            problem: self.problem.clone(),
            interactor: forked.transpose()?,
            tester: self.tester.clone(),
        })
    }

    /// It does not check the output. An error means that nothing can be said about the solution.
    pub fn run(&self, harness: &Harness, solution: &LimitedProgram, case: &Case) -> Result<Run> {
        let input = cleaned(&case.input, self.problem.comparison_for(case), &harness.cache)?;
        let case = Case { input, ..case.clone() };
        if let Some(tester) = &self.tester {
            return tester.run(harness, solution, case);
        }
        match &self.interactor {
            Some(interactor) => interactive::run(harness, interactor, solution, case),
            None => batch::run(harness, &self.problem, solution, case),
        }
    }
}
