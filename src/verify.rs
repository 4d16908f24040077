//! Holding a problem's solutions to what is expected of them, and its inputs to its constraints.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::disk;
use crate::judging::{Constraints, Harness, Plan, Sink, in_parallel};
use crate::model::{
    Case, CaseResult, Event, Job, JurySolution, Problem, Requirement, Solution, Source, Summary,
    Verdict,
};

pub struct Verification {
    pub problem: Arc<Problem>,
    /// One for each of the problem's entries.
    pub rows: Vec<Row>,
    /// None if the problem states no constraints.
    pub violations: Option<Vec<Violation>>,
}

pub struct Row {
    pub name: String,
    /// The TARGET that names the solution.
    pub target: String,
    pub results: Vec<(Case, CaseResult)>,
    pub standing: Standing,
}

#[derive(Debug, PartialEq)]
pub enum Standing {
    Met,
    /// With the case that shows it, if one does.
    Missed {
        reason: String,
        case: Option<String>,
    },
    /// It needs something that `judge` or this machine lacks.
    NotJudged(String),
    /// The judging side failed.
    Error(String),
}

/// An input that breaks the constraints.
pub struct Violation {
    pub case: String,
    pub reason: String,
}

impl Verification {
    /// Counts solutions, and each illegal input as a failure.
    pub fn add_to(&self, summary: &mut Summary) {
        for row in &self.rows {
            match row.standing {
                Standing::Met => summary.passed += 1,
                Standing::Missed { .. } => summary.failed += 1,
                Standing::NotJudged(_) => summary.unchecked += 1,
                Standing::Error(_) => summary.errors += 1,
            }
        }
        summary.failed += self.violations.as_ref().map_or(0, Vec::len);
    }
}

pub fn verify(
    harness: &Harness,
    problem: Problem,
    threads: usize,
    sink: Sink,
) -> Result<Verification> {
    let problem = Arc::new(problem);
    let violations = violations(harness, &problem, threads)?;
    let mut rows = judge_all(harness, &problem, &problem.jury_solutions, threads, sink)?;
    for (row, entry) in rows.iter_mut().zip(&problem.jury_solutions) {
        let (Standing::Missed { .. }, Ok(source)) = (&row.standing, &entry.source) else {
            continue;
        };
        for (source, how) in alternatives(source) {
            let entry = JurySolution { source: Ok(source), ..entry.clone() };
            let mut quiet = |event: Event| match event {
                Event::Progress { .. } => sink(event),
                _ => Ok(()),
            };
            let again = judge_all(harness, &problem, &[entry], threads, &mut quiet)?.remove(0);
            if again.standing == Standing::Met {
                sink(Event::Warning(&format!("{} is as expected only {how}", row.name)))?;
                *row = again;
                break;
            }
        }
    }
    Ok(Verification { problem, rows, violations })
}

/// The other ways in which a package's jury may have run a submission, each with its description.
fn alternatives(source: &Source) -> Vec<(Source, String)> {
    let mut all = Vec::new();
    // The PyPy here may be older than the jury's, or need more memory than the code does.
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
    jury_solutions: &[JurySolution],
    threads: usize,
    sink: Sink,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut jobs = Vec::new();
    for entry in jury_solutions {
        let mut row = Row {
            name: entry.name.clone(),
            target: String::new(),
            results: Vec::new(),
            standing: Standing::Met,
        };
        match (&problem.unsupported, &entry.source) {
            (Some(reason), _) | (_, Err(reason)) => {
                row.standing = Standing::NotJudged(reason.clone())
            }
            (None, Ok(source)) => {
                row.target = disk::relative(&source.path).to_string_lossy().into_owned();
                let job =
                    Job::new(problem.clone(), Solution::Source(source.clone()), row.target.clone());
                jobs.push(Job { stops_at_timeout: entry.expectation.stops_at_timeout, ..job });
            }
        }
        rows.push(row);
    }

    // Each job's events begin with `Built` or `Unjudgeable`, and the jobs come in order.
    let mut waiting =
        rows.iter_mut().zip(jury_solutions).filter(|(row, _)| row.standing == Standing::Met);
    let mut current: Option<(&mut Row, &JurySolution)> = None;
    harness.run(&jobs, Plan::new(threads), &mut |event| {
        if let Event::Built { .. } | Event::Unjudgeable { .. } = event {
            current = waiting.next();
        }
        match (event, &mut current) {
            (Event::Unjudgeable { error, .. }, Some((row, _))) => {
                row.standing = Standing::Error(format!("{error:#}"));
                return Ok(());
            }
            (Event::Built { errors: Some(errors), .. }, Some((row, entry))) => {
                row.standing = of_compile_error(&entry.expectation.requirements, errors);
            }
            (Event::Judged { case, result, .. }, Some((row, _))) => {
                row.results.push((case.clone(), CaseResult { evidence: None, ..result.clone() }));
            }
            (Event::Finished(_), Some((row, entry))) => {
                row.standing = of_results(&entry.expectation.requirements, &row.results);
            }
            _ => {}
        }
        sink(event)
    })?;
    Ok(rows)
}

fn violations(
    harness: &Harness,
    problem: &Problem,
    threads: usize,
) -> Result<Option<Vec<Violation>>> {
    if problem.spec.is_none() && problem.validator.is_none() {
        return Ok(None);
    }
    let constraints = Constraints::of(harness, problem, &|_| {})?;
    let found: Vec<OnceLock<Violation>> = problem.cases.iter().map(|_| OnceLock::new()).collect();
    in_parallel(found.len(), threads, |index| {
        let case = &problem.cases[index];
        if let Some(reason) = constraints.violation(harness, &case.input)? {
            _ = found[index].set(Violation { case: case.name.clone(), reason });
        }
        Ok(())
    })?;
    Ok(Some(found.into_iter().filter_map(OnceLock::into_inner).collect()))
}

fn of_compile_error(requirements: &[Requirement], errors: &str) -> Standing {
    if requirements.iter().all(|requirement| requirement.permitted.contains(&Verdict::Ce)) {
        return Standing::Met;
    }
    let gist = errors.lines().find(|line| line.to_lowercase().contains("error"));
    let reason = format!("it does not compile: {}", gist.unwrap_or(errors.trim_end()));
    Standing::Missed { reason, case: None }
}

fn of_results(requirements: &[Requirement], results: &[(Case, CaseResult)]) -> Standing {
    let told = |(case, result): &(Case, CaseResult)| {
        format!("{} on {}: {}", result.judgement.verdict, case.name, result.judgement.message)
    };
    let verdict = |(_, result): &(Case, CaseResult)| result.judgement.verdict;
    if let Some(broken) = results.iter().find(|one| verdict(one) == Verdict::Je) {
        return Standing::Error(told(broken));
    }
    let checked = || results.iter().filter(|one| verdict(one) != Verdict::Ran);
    if checked().next().is_none() {
        let doubt = results.iter().find_map(|(_, result)| result.doubt());
        return Standing::NotJudged(
            doubt.map_or("no case has an answer".into(), ToString::to_string),
        );
    }
    for requirement @ Requirement { permitted, required, .. } in requirements {
        let covered = || checked().filter(|(case, _)| requirement.covers(case));
        if let Some(stray) = covered().find(|one| !permitted.contains(&verdict(one))) {
            let reason =
                format!("expected {}, but got {}", Verdict::either(permitted), told(stray));
            let mut reason = reason.trim_end_matches(": ").to_owned();
            let hint = stray.1.judgement.hint.as_ref().filter(|_| verdict(stray) == Verdict::Tle);
            reason.extend(hint.map(|hint| format!("; {hint}")));
            return Standing::Missed { reason, case: Some(stray.0.name.clone()) };
        }
        if !required.is_empty() && !covered().any(|one| required.contains(&verdict(one))) {
            let reason =
                format!("expected {} on some case, but none got it", Verdict::either(required));
            return Standing::Missed { reason, case: None };
        }
    }
    Standing::Met
}
