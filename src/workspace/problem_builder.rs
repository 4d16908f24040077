//! A problem while it is being read. Its files and flags name the checker, the interactor and the
//! protocol one at a time, so its kind is known only at the end.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::{
    Group, JuryProgram, Problem, ProblemKind, Protocol, Source, Tester, TimeFactor,
};

#[derive(Default)]
pub struct ProblemBuilder {
    pub problem: Problem,
    pub checker: Option<Source>,
    pub interactor: Option<Source>,
    pub tester: Option<Tester>,
    pub grader: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub jury_arguments: Vec<String>,
    pub is_local: bool,
    pub language: Option<String>,
    pub time_factor: TimeFactor,
}

impl ProblemBuilder {
    pub fn finish(self) -> Result<Problem> {
        let Self {
            mut problem,
            checker,
            interactor,
            tester,
            protocol,
            jury_arguments,
            time_factor,
            ..
        } = self;
        problem.limits.time = time_factor.applied_to(problem.limits.time);
        if let Some(rule) = &mut problem.time_rule {
            rule.factor = time_factor;
        }
        let program = |source| JuryProgram { source, protocol, arguments: jury_arguments.clone() };
        let kind = match (interactor.map(program), checker.map(program)) {
            _ if let Some(tester) = tester => ProblemKind::Tester(tester),
            (None, None) => ProblemKind::Batch,
            (None, Some(checker)) => ProblemKind::Checker(checker),
            (Some(interactor), checker) => {
                ProblemKind::Interactive { interactor, checker: checker.map(Box::new) }
            }
        };
        Ok(Problem { kind, groups: Group::by_folder(&problem.cases), ..problem })
    }
}
