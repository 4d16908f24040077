//! `--json`: one object per line on stdout. `event/json.rs` defines the objects.

use anyhow::Result;

use super::console::{self, plain};
use crate::disk;
use crate::event::{
    BenchEvent, Counterexample, Event, FORMAT, JsonEvent, Millis, StressEvent, Verification,
    VerifyStatus,
};
use crate::model::{CaseResult, Data, Job, Problem};

pub fn report(event: &Event) -> Result<()> {
    if let Event::Note(text) = event {
        console::warn(text);
    }
    for object in objects(event) {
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
        Event::Built { job, compile_error } => vec![JsonEvent::Build {
            problem: job.problem.id.clone(),
            solution: job.solution.name().into(),
            ok: compile_error.is_none(),
            message: compile_error.as_deref().map(plain).unwrap_or_default(),
        }],
        Event::CaseJudged { job, result } => vec![of_case(job, result)],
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
        Event::Bench(event) => Vec::from_iter(of_bench(event)),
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
    }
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
    Counterexample { job, recipe, result, .. }: &Counterexample,
) -> Vec<JsonEvent> {
    let path = |data: &Data| Some(disk::relative(data.path()?).to_string_lossy().into_owned());
    let counterexample = JsonEvent::Counterexample {
        verdict: result.verdict(),
        seed: recipe.seed,
        shape: recipe.shape.clone(),
        input: path(&result.case.input),
        answer: result.case.answer.as_ref().and_then(path),
    };
    vec![of_case(job, result), counterexample]
}

fn of_bench(event: &BenchEvent) -> Option<JsonEvent> {
    Some(match event {
        BenchEvent::Started(_) => return None,
        BenchEvent::Timed(timing) => {
            let verdict = timing.judgement.verdict;
            JsonEvent::Bench {
                shape: timing.name.clone(),
                verdict,
                cpu_ms: timing.execution.cpu.into(),
                memory_kib: timing.execution.memory.as_kib(),
                message: if verdict.is_trouble() {
                    timing.judgement.to_string()
                } else {
                    "".into()
                },
            }
        }
        BenchEvent::Skipped { shape, reason } => {
            JsonEvent::Skipped { shape: shape.clone(), message: reason.clone() }
        }
        BenchEvent::Finished(result) => {
            let growth = result.growth.as_ref()?;
            JsonEvent::Growth {
                exponent: (growth.law.ok()?.exponent * 100.0).round() / 100.0,
                shape: growth.shape.clone(),
                estimate_ms: growth.estimate().map(|time| Millis(Millis::from(time).0.round())),
            }
        }
    })
}
