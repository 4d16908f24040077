//! The line that `judge test` shows for one case.

use std::collections::HashMap;

use crate::model::{CaseResult, Job, Points, Time, truncated};
use crate::report::console::{self, DIM, GOOD, padded, paint};
use crate::report::phrases::{label, memory_and_gauge};

/// Enough for a few billions.
const SCORE_WIDTH: usize = 13;

/// `score` is from [`score_cells`], or empty.
pub fn case_line(result: &CaseResult, name_width: usize, score: &str) -> String {
    let mut line = format!(
        "  {}  {}  {score}{:>6}  {}",
        label(result.verdict()),
        padded(&result.case.name, name_width),
        Time(result.execution.cpu),
        memory_and_gauge(result.execution.memory, result.time_used()),
    );
    if let Some(reason) = result.judgement.message.lines().next()
        && let room @ 13.. = console::width().saturating_sub(console::visible_width(&line) + 3)
    {
        line += &format!("  {}", paint(DIM, truncated(reason, room)));
    }
    line + "\n"
}

/// A score that has no maximum, and how it compares with the best so far.
pub fn score_cells(job: &Job, result: &CaseResult, best_scores: &HashMap<String, f64>) -> String {
    let score = result.judgement.score.filter(|score| score.out_of.is_none()).map(|it| it.points);
    let Some(objective) = job.problem.options.objective else {
        return score.map(|score| format!("{:>SCORE_WIDTH$}  ", Points(score))).unwrap_or_default();
    };
    let relative = match score.zip(best_scores.get(&result.case.name)) {
        _ if best_scores.is_empty() => String::new(),
        Some((score, &best)) => paint(
            if objective.is_better(score, best) { GOOD } else { DIM },
            format!("{:>7.2}%", 100.0 * objective.relative(score, best)),
        ),
        None => " ".repeat(8),
    };
    let score = score.map_or("-".into(), |score| Points(score).to_string());
    format!("{score:>SCORE_WIDTH$} {relative} ")
}
