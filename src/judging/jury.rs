//! A problem's own programs, built, and the passes of one case through them.

use std::sync::Arc;

use anyhow::Result;

use super::checker::Checker;
use super::executor::Executor;
use super::harness::Harness;
use super::limits::LimitedProgram;
use super::run::{JudgedRun, Run};
use super::scoring::CustomGrader;
use super::verdict;
use crate::model::{Case, Problem, ProblemKind};

/// It is cheap to clone.
#[derive(Clone)]
pub struct Jury {
    pub(super) problem: Arc<Problem>,
    executor: Arc<Executor>,
    /// For the passes after the first, if the interactor takes no part in them.
    later_executor: Option<Arc<Executor>>,
    checker: Arc<Checker>,
    grader: Option<Arc<CustomGrader>>,
}

impl Jury {
    pub fn build(harness: &Harness, problem: &Arc<Problem>) -> Result<Self> {
        Self::with_checker(harness, problem, Checker::build(harness, problem)?)
    }

    /// For judging all the cases, whose results a package's own grader may have to add up.
    pub(super) fn build_for_scoring(harness: &Harness, problem: &Arc<Problem>) -> Result<Self> {
        let jury = Self::build(harness, problem)?;
        Ok(Self { grader: CustomGrader::build(harness, problem)?.map(Arc::new), ..jury })
    }

    pub(super) fn grader(&self) -> Option<&CustomGrader> {
        self.grader.as_deref()
    }

    /// For cases that have no answer, where only the run itself matters. A clean run is RAN,
    /// unless an interactor judges it.
    pub fn build_for_running(harness: &Harness, problem: &Arc<Problem>) -> Result<Self> {
        match problem.options.passes {
            1 => Self::with_checker(harness, problem, Checker::Comparison),
            // The checker may be what writes the next input.
            _ => Self::build(harness, problem),
        }
    }

    fn with_checker(harness: &Harness, problem: &Arc<Problem>, checker: Checker) -> Result<Self> {
        let executor = Executor::build(harness, problem)?.into();
        let later_executor = problem.options.interacts_once.then(|| {
            let batch = Problem { kind: ProblemKind::Batch, ..Problem::clone(problem) };
            Executor::build(harness, &batch.into()).map(Arc::new)
        });
        let (later_executor, checker) = (later_executor.transpose()?, checker.into());
        Ok(Self { problem: problem.clone(), executor, later_executor, checker, grader: None })
    }

    pub fn has_checker(&self) -> bool {
        matches!(*self.checker, Checker::Program(..))
    }

    /// The same jury with its programs forked, and a note on each that cannot be.
    pub fn forked(&self, harness: &Harness) -> Result<(Self, Vec<String>)> {
        let mut notes = Vec::new();
        let executor = self.executor.forked(harness, &mut notes)?.into();
        let checker = self.checker.forked(harness, &mut notes)?.into();
        Ok((Self { executor, checker, ..self.clone() }, notes))
    }

    /// The result is that of the last pass, with the most time and memory that any pass took.
    pub(super) fn run_and_check(
        &self,
        harness: &Harness,
        solution: &LimitedProgram,
        case: &Case,
    ) -> Result<JudgedRun> {
        let Jury { problem, executor, later_executor, .. } = self;
        let mut judged = self.check(harness, executor.run(harness, solution, case)?)?;
        let first_input = judged.run.case.input.clone();
        while let Some(next) = judged.run.next_pass.take() {
            let (pass, passes) = (judged.run.case.pass(), problem.options.passes);
            let is_empty = next.input.size()? == 0;
            if let Some(end) =
                verdict::of_next_pass(&judged.judgement, &next, is_empty, pass, passes)
            {
                (judged.judgement, judged.reported) = (end.clone(), end);
                break;
            }
            let executor = later_executor.as_ref().unwrap_or(executor);
            let mut run = executor.run(harness, solution, &next.after(&judged.run.case))?;
            run.execution = run.execution.with_peaks_of(judged.run.execution);
            // A checker that follows an interactor gets the case's own input.
            let is_for_checker = problem.kind.interactor().is_some() && run.next_pass.is_none();
            let input = run.case.input.clone();
            if is_for_checker {
                run.case.input = first_input.clone();
            }
            judged = self.check(harness, run)?;
            judged.run.case.input = input;
        }
        if problem.options.passes > 1 && judged.verdict().is_trouble() {
            let message = &mut judged.judgement.message;
            message.insert_str(0, &format!("pass {}: ", judged.run.case.pass()));
        }
        Ok(judged)
    }

    pub(super) fn check(&self, harness: &Harness, run: Run) -> Result<JudgedRun> {
        self.checker.check(harness, &self.problem, run)
    }

    pub(super) fn without_checker(&self) -> Self {
        Self { checker: Checker::Comparison.into(), ..self.clone() }
    }
}
