//! The sub-tests of a multi-test case: taking one out, and finding the first that fails.
//!
//! A wrong sub-test is worse than none, so every step gives up when it is in doubt.

mod division;
mod independence;
mod locate;
mod own_lengths;
mod trials;

use anyhow::{Context, Result, ensure};

use crate::disk::shown;
use crate::inputs::{LARGEST_SAMPLE, read_spec};
use crate::judging::{Harness, SingleJob, cases_named, only_case};
use crate::model::{Case, CaseResult, FailingSubtest, Job, Problem, Profile, Verdict, counted};
use division::Division;
use trials::Trials;

/// Whether it is worth looking for one.
pub fn may_have_failing(job: &Job, result: &CaseResult) -> bool {
    matches!(result.verdict(), Verdict::Wa | Verdict::Re)
        && job.problem.options.explain
        && job.problem.kind.partner().is_none()
        && result.case.subtest.is_none()
}

/// `profile` is the build that `result` comes from. Whatever goes wrong, it only finds nothing.
pub fn find_failing(
    harness: &Harness,
    job: &Job,
    result: &CaseResult,
    profile: Profile,
) -> Option<FailingSubtest> {
    if !may_have_failing(job, result) {
        return None;
    }
    // The explanation reports a spec that has an error.
    let spec = read_spec(&job.problem).unwrap_or_default();
    let mut division =
        Division::of(&job.problem, &result.case, spec.as_ref(), &harness.cache).ok()??;
    if division.count() < 2 {
        return None;
    }
    harness.events.status(format!("looking for the sub-test of {} that fails", result.case.name));
    let found = Trials::new(harness, job, profile).and_then(|trials| {
        own_lengths::divide_answer(&mut division, &trials)?;
        locate::locate(&division, &trials, result)
    });
    harness.events.idle();
    found.ok()?
}

/// `--case` and `--subtest`, for a command that runs on one input.
pub struct CaseChoice {
    pub name: Option<String>,
    pub subtest: Option<usize>,
}

impl CaseChoice {
    /// With no name, it is `usual`, or else the only case. `what` is the command that needs it.
    pub fn case(
        &self,
        SingleJob { harness, job, .. }: &SingleJob,
        usual: Option<&Case>,
        what: &str,
    ) -> Result<Case> {
        let case = match usual.filter(|_| self.name.is_none()) {
            Some(case) => case,
            None => only_case(&cases_named(&job.problem, self.name.as_slice())?, what)?,
        };
        match self.subtest {
            Some(index) => Ok(division_with(harness, &job.problem, case, index)?.alone(index)),
            None => Ok(case.clone()),
        }
    }
}

/// Sub-test `index` of a case, as a case of one test. Finding its answer may take some runs.
pub fn with_answer(
    harness: &Harness,
    job: &Job,
    case: &Case,
    index: usize,
    profile: Profile,
) -> Result<Case> {
    let mut division = division_with(harness, &job.problem, case, index)?;
    // The run itself reports a solution that does not compile.
    let needs_the_others = Trials::new(harness, job, profile).and_then(|trials| {
        own_lengths::divide_answer(&mut division, &trials)?;
        let verdict = |case| anyhow::Ok(trials.run(&case)?.verdict());
        Ok(verdict(division.alone(index))? == Verdict::Wa
            && verdict(division.up_to(index))? == Verdict::Ac)
    });
    let (name, alone) = (&case.name, division.alone(index));
    let doubt = if division.lacks_answer_parts() {
        format!("it is not certain which lines of the answer of {name} belong to sub-test {index}")
    } else if needs_the_others.unwrap_or(false) {
        format!(
            "sub-test {index} of {name} is right after the earlier ones, and differs by itself; its answer may depend on them"
        )
    } else {
        return Ok(alone);
    };
    harness.events.warn(format!("{doubt}, so its output is not checked"));
    Ok(alone.with_answer(None))
}

fn division_with(
    harness: &Harness,
    problem: &Problem,
    case: &Case,
    index: usize,
) -> Result<Division> {
    ensure!(
        problem.kind.partner().is_none(),
        "--subtest does not work on an interactive problem; leave it out"
    );
    let (name, spec) = (&case.name, read_spec(problem)?);
    ensure!(
        case.input.size()? <= LARGEST_SAMPLE.0,
        "{name} is over {LARGEST_SAMPLE}, which is too large to divide into sub-tests; leave out --subtest"
    );
    let file = shown(problem.testing.spec.as_ref().unwrap_or(&problem.folder.join("input.spec")));
    let division = Division::of(problem, case, spec.as_ref(), &harness.cache)?.with_context(|| match spec {
        Some(_) => format!("{name} has no sub-tests as {file} describes it; for that, the layout must be `t` and then `repeat t:`, and the input must follow it"),
        None => format!("{name} has no sub-tests, or it is not certain where they are; if it has some, describe its format in {file}"),
    })?;
    let count = division.count();
    ensure!(
        (1..=count).contains(&index),
        "there is no sub-test {index}: {name} has {}; use a number from 1 to {count}",
        counted(count, "sub-test")
    );
    Ok(division)
}
