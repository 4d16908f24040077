//! `judge verify`: checking that a problem's jury solutions meet their expectations, and that its
//! inputs obey its constraints.

mod inputs;
mod scores;
mod status;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::disk;
use crate::event::{Event, Events, Verification, VerifiedSolution, VerifyStatus};
use crate::judging::{Harness, LoadOutcome, Rejections, Schedule, judge_jobs, load_with_cases};
use crate::model::{
    Expectation, Job, JobResult, JurySolution, Problem, Solution, Source, Summary, Verdict,
};
use crate::workspace::{self, Overrides, Target};

/// The summary counts solutions, and each invalid input as a failure.
pub fn run(
    names: &[String],
    overrides: &Overrides,
    threads: usize,
    events: &Events,
) -> Result<Summary> {
    let targets = workspace::resolve(names, overrides)?;
    let harness = Harness::new(threads, events)?.in_workspace(&targets[0].workspace);
    let mut summary = Summary::default();
    for target in &targets {
        match verify(&harness, target, overrides) {
            Ok(None) => {}
            Ok(Some(verification)) => {
                for solution in &verification.solutions {
                    match solution.status {
                        VerifyStatus::Met => summary.passed += 1,
                        VerifyStatus::Missed { .. } => summary.failed += 1,
                        VerifyStatus::NotJudged(_) => summary.unchecked += 1,
                        VerifyStatus::Error(_) => summary.errors += 1,
                    }
                }
                summary.failed += verification.invalid_inputs.as_ref().map_or(0, Vec::len);
                events.send(Event::Verified(verification))?;
            }
            Err(error) => {
                summary.errors += 1;
                events.problem_error(&target.id, error)?;
            }
        }
    }
    events.send(Event::summary(summary))?;
    Ok(summary)
}

/// None for a problem, among many, that has no cases yet.
fn verify(
    harness: &Harness,
    target: &Target,
    overrides: &Overrides,
) -> Result<Option<Verification>> {
    let (mut problem, solutions) = match load_with_cases(harness, target, overrides)? {
        LoadOutcome::Ready(loaded) => (loaded.problem, loaded.solutions),
        LoadOutcome::NoCases(message) if target.is_named => bail!(message),
        LoadOutcome::NoCases(message) => {
            harness.events.warn(message);
            return Ok(None);
        }
    };
    if let (Some(file), [(Solution::Source(source), _)]) = (&target.file, &solutions[..]) {
        let source = source.clone();
        let expectation = Expectation::new(&[Verdict::Ac], &[]);
        let unlisted = JurySolution { name: source.name.clone(), source: Ok(source), expectation };
        problem.jury_solutions = vec![problem.jury_solution_at(file).cloned().unwrap_or(unlisted)];
    }
    ensure!(
        !problem.jury_solutions.is_empty(),
        "{} has no solution to verify; add a main.rs, or a package's submissions/accepted/",
        problem.id
    );
    let problem = Arc::new(problem);
    let invalid_inputs = inputs::invalid(harness, &problem)?;
    // A job's error becomes its status, and is reported with that.
    let events = harness.events.without(|event| matches!(event, Event::Error { .. }));
    let mut solutions =
        judge_all(&harness.with_events(events), &problem, &problem.jury_solutions, overrides)?;

    let quiet =
        harness.events.without(|event| !matches!(event, Event::Progress { .. } | Event::Idle));
    let quiet = harness.with_events(quiet);
    for (verified, solution) in solutions.iter_mut().zip(&problem.jury_solutions) {
        let (VerifyStatus::Missed { .. }, Ok(source)) = (&verified.status, &solution.source) else {
            continue;
        };
        for (source, how) in alternatives(source) {
            let alternative = JurySolution { source: Ok(source), ..solution.clone() };
            let again = judge_all(&quiet, &problem, &[alternative], overrides)?.remove(0);
            if again.status == VerifyStatus::Met {
                harness.events.warn(format!("{} is as expected only {how}", solution.name));
                *verified = again;
                break;
            }
        }
    }
    Ok(Some(Verification { problem, solutions, invalid_inputs }))
}

/// The other ways in which a package's authors may have run a solution, each with its description.
fn alternatives(source: &Source) -> Vec<(Source, String)> {
    let mut all = Vec::new();
    // The PyPy here may be older than theirs, or need more memory than the code does.
    if let Some(language) = source.language.fallback.clone()
        && language.run != source.language.run
    {
        let how = format!("with {}", language.run[0]);
        all.push((Source { language, ..source.clone() }, how));
    }
    // BAPCtools fills no constants into submissions, whatever the format says.
    if source.filled.is_some() {
        let how = "if its {{constants}} are left as they are".into();
        all.push((Source { filled: None, ..source.clone() }, how));
    }
    all
}

fn judge_all(
    harness: &Harness,
    problem: &Arc<Problem>,
    solutions: &[JurySolution],
    overrides: &Overrides,
) -> Result<Vec<VerifiedSolution>> {
    let unjudged = |solution: &JurySolution| {
        let (job, reason) = match (&problem.unsupported, &solution.source) {
            (Some(reason), _) | (_, Err(reason)) => (None, reason.clone()),
            (None, Ok(source)) => {
                let code = Solution::Source(source.clone());
                let job = Job {
                    problem: problem.for_solution(&code),
                    solution: code,
                    target: disk::relative(&source.path).to_string_lossy().into_owned(),
                    flags: overrides.flags.clone(),
                    skipping: solution.expectation.skipping,
                    outputs: None,
                };
                (Some(job), String::new())
            }
        };
        let (name, status) = (solution.name.clone(), VerifyStatus::NotJudged(reason));
        VerifiedSolution { name, status, job, results: Vec::new(), scorecard: None }
    };
    let mut all: Vec<VerifiedSolution> = solutions.iter().map(unjudged).collect();
    let jobs: Vec<Job> = all.iter().filter_map(|verified| verified.job.clone()).collect();
    let results = judge_jobs(harness, &jobs, Schedule::ALL_CASES)?;
    let judged = all.iter_mut().zip(solutions).filter(|(verified, _)| verified.job.is_some());
    for ((verified, solution), mut result) in judged.zip(results) {
        if let JobResult::Judged { cases, scorecard } = &mut result {
            // Some of the cases that do not count were started before that was known.
            let rejections = Rejections::new(problem);
            cases.iter().for_each(|case| rejections.add(case));
            cases.retain(|result| rejections.counts(&result.case));
            verified.scorecard = scorecard.clone().and_then(Result::ok);
        }
        verified.status = status::of(problem, &solution.expectation, &result);
        verified.results = result.cases().into();
    }
    Ok(all)
}
