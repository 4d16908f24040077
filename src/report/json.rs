//! `--json`: one object per line on stdout. `event/json.rs` defines the objects.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::console::{self, plain};
use crate::disk;
use crate::event::{
    BenchEvent, BenchResult, Counterexample, Event, FORMAT, JsonEvent, JsonScore, JsonSubtest,
    Millis, Reporter, ScoreComparison, Standings, StressEvent, Timing, Verification, VerifyStatus,
};
use crate::model::{CaseResult, CaseScore, Data, Job, Problem, ScoreScale, Scorecard, Verdict};

pub fn report(event: &Event) -> Result<()> {
    if let Event::Note(text) = event {
        console::warn(text);
    }
    print(objects(event))
}

/// For `judge test --explain`. The sub-test of a case is found after all the cases have run, and
/// the summary must stay last, so it holds back the objects from the first failure on.
#[derive(Default)]
pub struct ExplainingReporter {
    held: Vec<(Option<Arc<CaseResult>>, JsonEvent)>,
}

impl Reporter for ExplainingReporter {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::CaseJudged { job, result } if result.verdict().is_trouble() => {
                self.held.push((Some(result.clone()), of_case(job, result)));
            }
            Event::SubtestFound { result, found, .. } => {
                let is_it = |own: &Arc<CaseResult>| Arc::ptr_eq(own, result);
                let held = self.held.iter_mut().find(|(own, _)| own.as_ref().is_some_and(is_it));
                if let Some((_, JsonEvent::Case { subtest, .. })) = held {
                    *subtest = Some(JsonSubtest { place: found.subtest, alone: found.fails_alone });
                }
            }
            Event::TestFinished | Event::WatchRestarted => {
                self.held.sort_by_key(|(_, object)| matches!(object, JsonEvent::Summary { .. }));
                print(self.held.drain(..).map(|(_, object)| object))?;
            }
            _ if self.held.is_empty() => report(event)?,
            _ => self.held.extend(objects(event).into_iter().map(|object| (None, object))),
        }
        Ok(())
    }
}

fn print(objects: impl IntoIterator<Item = JsonEvent>) -> Result<()> {
    for object in objects {
        let mut line = String::new();
        // JSON lets the controls above ASCII stand as they are, and a terminal would obey them.
        for character in serde_json::to_string(&object)?.chars() {
            match character.is_control() {
                true => line += &format!("\\u{:04x}", u32::from(character)),
                false => line.push(character),
            }
        }
        console::print_bytes((line + "\n").as_bytes())?;
    }
    Ok(())
}

/// The objects that stand for an event. Most events have none.
pub fn objects(event: &Event) -> Vec<JsonEvent> {
    match event {
        Event::Built { job, compile_error, warnings } => vec![JsonEvent::Build {
            problem: job.problem.id.clone(),
            solution: job.solution.name().into(),
            ok: compile_error.is_none(),
            message: compile_error.as_deref().map(plain).unwrap_or_default(),
            warnings: warnings.as_ref().map(|warnings| plain(&warnings.text)),
        }],
        Event::Explanation { job, case, text } => vec![JsonEvent::Explanation {
            problem: job.problem.id.clone(),
            solution: job.solution.name().into(),
            case: case.clone(),
            message: plain(text),
        }],
        Event::CaseJudged { job, result } => vec![of_case(job, result)],
        Event::Scored { job, scorecard } => of_scorecard(job, scorecard),
        Event::Ranked(standings) => of_standings(standings),
        Event::Error { problem: Some(problem), message } => {
            vec![JsonEvent::Error { problem: problem.clone(), message: plain(message) }]
        }
        Event::Summary { summary, shard } => {
            vec![JsonEvent::Summary { format: FORMAT, totals: *summary, shard: shard.clone() }]
        }
        Event::Listed(problems) => problems.iter().map(of_problem).collect(),
        Event::Verified(verification) => of_verification(verification),
        Event::Merged(objects) => objects.clone(),
        Event::Stress(StressEvent::Counterexample(found)) => of_counterexample(found),
        Event::Bench(event) => of_bench(event),
        _ => Vec::new(),
    }
}

fn of_case(job: &Job, result: &CaseResult) -> JsonEvent {
    JsonEvent::Case {
        problem: job.problem.id.clone(),
        solution: job.solution.name().into(),
        case: result.case.name.clone(),
        verdict: result.verdict(),
        cpu_ms: result.execution.cpu.into(),
        wall_ms: result.execution.wall.into(),
        memory_kib: result.execution.memory.as_kib(),
        message: result.judgement.to_string(),
        mismatch: result.mismatch.clone(),
        subtest: None,
        score: case_score(job, result).map(JsonScore),
    }
}

/// Where cases have fractions, one that the jury gave no score has all or nothing.
fn case_score(job: &Job, result: &CaseResult) -> Option<f64> {
    let has_fraction = job.problem.scoring.is_some()
        && result.verdict().is_checked()
        && job.problem.scale_for(&result.case) != ScoreScale::Unbounded;
    let whole = has_fraction.then(|| f64::from(result.verdict() == Verdict::Ac));
    result.judgement.score.map(CaseScore::value).or(whole)
}

/// A score that is not known has no object.
fn of_scorecard(job: &Job, Scorecard { groups, total }: &Scorecard) -> Vec<JsonEvent> {
    let (problem, solution) = (|| job.problem.id.clone(), || job.solution.name().to_owned());
    let groups = groups.iter().chain([total]).filter(|group| group.is_shown).filter_map(|group| {
        let (score, max) = (JsonScore(group.score?), group.max.map(JsonScore));
        let group = group.name.clone();
        Some(JsonEvent::Group { problem: problem(), solution: solution(), group, score, max })
    });
    let total = total.score.map(|score| {
        let (score, max) = (JsonScore(score), total.max.map(JsonScore));
        JsonEvent::Score { problem: problem(), solution: solution(), score, max }
    });
    groups.chain(total).collect()
}

fn of_standings(standings: &Standings) -> Vec<JsonEvent> {
    let object = |comparison: &ScoreComparison| JsonEvent::Comparison {
        problem: standings.solutions[0].job.problem.id.clone(),
        solution: comparison.solution.clone(),
        against: comparison.against.clone(),
        wins: comparison.wins,
        losses: comparison.losses,
        ties: comparison.ties(),
        p_value: comparison.p_value,
    };
    standings.comparisons.iter().map(object).collect()
}

fn of_problem(problem: &Problem) -> JsonEvent {
    JsonEvent::Problem {
        problem: problem.id.clone(),
        title: problem.title.clone(),
        url: problem.url.clone(),
        kind: problem.kind.name().into(),
        time_limit_ms: problem.time_rule.is_none().then(|| problem.limits.time.into()),
        memory_limit_kib: problem.limits.memory.as_kib(),
        cases: problem.cases.len(),
    }
}

fn of_verification(verification: &Verification) -> Vec<JsonEvent> {
    let problem = || verification.problem.id.clone();
    let mut objects = Vec::new();
    for solution in &verification.solutions {
        let (ok, message) = match &solution.status {
            VerifyStatus::Met => (Some(true), String::new()),
            VerifyStatus::Missed { reason, .. } => (Some(false), plain(reason)),
            VerifyStatus::NotJudged(reason) | VerifyStatus::Error(reason) => (None, plain(reason)),
        };
        let solution = solution.name.clone();
        objects.push(JsonEvent::Expectation { problem: problem(), solution, ok, message });
    }
    for input in verification.invalid_inputs.iter().flatten() {
        let (case, message) = (input.case.clone(), input.reason.clone());
        objects.push(JsonEvent::Violation { problem: problem(), case, message });
    }
    objects
}

fn of_counterexample(
    Counterexample { job, origin, seed, runs, result, .. }: &Counterexample,
) -> Vec<JsonEvent> {
    let path = |data: &Data| data.path().map(path_text);
    let counterexample = JsonEvent::Counterexample {
        verdict: result.verdict(),
        seed: *seed,
        runs: *runs,
        shape: origin.recipe().and_then(|recipe| recipe.shape.clone()),
        input: path(&result.case.input),
        answer: result.case.answer.as_ref().and_then(path),
    };
    vec![of_case(job, result), counterexample]
}

fn of_bench(event: &BenchEvent) -> Vec<JsonEvent> {
    match event {
        BenchEvent::Started(_) | BenchEvent::Timed(_) | BenchEvent::Compared(_) => Vec::new(),
        BenchEvent::Measured(job, timings) => timings.iter().map(|it| of_timing(job, it)).collect(),
        BenchEvent::Skipped { shape, reason } => {
            vec![JsonEvent::Skipped { shape: shape.clone(), message: reason.clone() }]
        }
        BenchEvent::Finished(result) => Vec::from_iter(of_growth(result)),
    }
}

fn of_timing(job: &Job, Timing { name, judgement, execution, file, .. }: &Timing) -> JsonEvent {
    JsonEvent::Bench {
        solution: job.solution.name().into(),
        shape: name.clone(),
        verdict: judgement.verdict,
        cpu_ms: execution.cpu.into(),
        memory_kib: execution.memory.as_kib(),
        message: if judgement.verdict.is_trouble() { judgement.to_string() } else { "".into() },
        input: file.as_deref().map(path_text),
    }
}

fn of_growth(result: &BenchResult) -> Option<JsonEvent> {
    let growth = result.growth.as_ref()?;
    Some(JsonEvent::Growth {
        solution: result.job.solution.name().into(),
        exponent: (growth.law.ok()?.exponent * 100.0).round() / 100.0,
        shape: growth.shape.clone(),
        estimate_ms: growth.estimate().map(|time| Millis(Millis::from(time).0.round())),
    })
}

fn path_text(path: &Path) -> String {
    disk::relative(path).to_string_lossy().into()
}
