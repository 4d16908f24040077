//! The lines and labels that the reports of several commands have in common.

use std::fmt::Display;

use anstyle::Style;

use super::console::{BAD, BOLD, DIM, GOOD, NOTABLE, gauge, paint, style_of};
use crate::model::{
    Bytes, Job, Objective, Points, Problem, ProblemKind, Summary, Time, Verdict, counted, escaped,
    is_same_score,
};

/// Among many problems, how many failing cases of one are listed.
pub const LISTED_FAILURES: usize = 5;

/// The problem, and the solution unless it is the obvious one.
pub fn title(job: &Job) -> String {
    let (id, name) = (&job.problem.id, job.solution.name());
    match job.solution.source() {
        Some(_) if job.target == *id => id.clone(),
        Some(_) if name.rsplit_once('.').is_some_and(|(stem, _)| stem == id) => name.to_owned(),
        Some(_) => format!("{id} {name}"),
        None => id.clone(),
    }
}

/// The limits, and whatever else decides a verdict that a person might not expect.
pub fn conditions(problem: &Problem, uses_checker: bool) -> Vec<String> {
    let mut parts = vec![Time(problem.limits.time).to_string(), problem.limits.memory.to_string()];
    if let Some(checker) = problem.kind.checker().filter(|_| uses_checker) {
        parts.push(format!("checked by {}", checker.source.name));
    }
    if let Some(interactor) = problem.kind.interactor() {
        parts.push(format!("interactive with {}", interactor.source.name));
    }
    if let ProblemKind::Tester(tester) = &problem.kind {
        parts.push(format!("tested by {}", tester.name()));
    }
    let (options, comparison) = (&problem.options, problem.options.comparison);
    if let Some(tolerance) = comparison.absolute_tolerance.or(comparison.relative_tolerance) {
        parts.push(format!("tolerance {tolerance:e}"));
    }
    if options.passes > 1 {
        parts.push(format!("{} passes", options.passes));
    }
    parts.extend(options.objective.map(|objective| match objective {
        Objective::Max => "higher is better".into(),
        Objective::Min => "lower is better".into(),
    }));
    parts.extend([&options.input_file, &options.output_file].into_iter().flatten().map(escaped));
    parts
}

pub fn heading(title: &str, conditions: &[String]) -> String {
    format!("{}   {}\n", paint(BOLD, title), paint(DIM, conditions.join(", ")))
}

pub fn label(verdict: Verdict) -> String {
    paint(style_of(verdict), format!("{verdict:<3}"))
}

/// `30 / 100`, in the colour of how much of it there is. `?` is a score that is not known.
pub fn points(score: Option<f64>, max: Option<f64>) -> String {
    let text =
        paint(score_style(score, max), score.map_or("?".into(), |it| Points(it).to_string()));
    max.map_or(text.clone(), |max| format!("{text} / {}", Points(max)))
}

pub fn score_style(score: Option<f64>, max: Option<f64>) -> Style {
    match (score, max) {
        (None, _) | (_, Some(0.0)) => DIM,
        (_, None) => BOLD,
        (Some(score), Some(max)) if is_same_score(score, max) => GOOD,
        (Some(0.0), _) => BAD,
        _ => NOTABLE,
    }
}

/// The end of a row: the memory, and the share of the time limit that was `used`.
pub fn memory_and_gauge(memory: Bytes, used: f64) -> String {
    format!("{:>5.1} MiB  {}", memory.0 as f64 / Bytes::mib(1).0 as f64, gauge(used))
}

pub fn compile_error(job: &Job, messages: &str) -> String {
    let (verdict, title) = (paint(BAD, Verdict::Ce), paint(BOLD, title(job)));
    format!("{verdict} {title}: it does not compile\n{}\n", messages.trim_end())
}

pub fn note(text: &str) -> String {
    format!("{} {text}\n", paint(NOTABLE, "note:"))
}

/// An indented line such as `rerun: judge test a`.
pub fn field(name: &str, value: impl Display) -> String {
    format!("  {} {value}\n", paint(DIM, format!("{name}:")))
}

/// `2 passed, 1 failed`.
pub fn totals(summary: Summary) -> String {
    totals_as(summary, ["passed", "failed", "unchecked"])
}

/// With other words for those that passed, failed and were not checked.
pub fn totals_as(summary: Summary, [passed, failed, unchecked]: [&str; 3]) -> String {
    let mut text = format!("{} {passed}, {} {failed}", summary.passed, summary.failed);
    if summary.unchecked > 0 {
        text += &format!(", {} {unchecked}", summary.unchecked);
    }
    if summary.errors > 0 {
        text += &format!(", {}", counted(summary.errors, "error"));
    }
    paint(if summary.is_success() { GOOD } else { BAD }, text)
}
