//! `judge merge` as a table: a line for each solution, and then its first failures.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use crate::event::{Event, JsonEvent};
use crate::model::{Summary, Time, Verdict, escaped, truncated};
use crate::report::console::{self, DIM, paint};
use crate::report::phrases::{LISTED_FAILURES, label, points, totals};

pub fn report(event: &Event) -> Result<()> {
    match event {
        Event::Merged(results) => {
            let starts_job =
                |it: &JsonEvent| matches!(it, JsonEvent::Build { .. } | JsonEvent::Error { .. });
            let jobs = results.chunk_by(|_, next| !starts_job(next));
            let mut counts: HashMap<&str, usize> = HashMap::new();
            jobs.clone().for_each(|job| *counts.entry(job[0].problem()).or_default() += 1);
            let rows = jobs.flat_map(|job| rows(job, counts[job[0].problem()] > 1));
            console::print(&console::table(&Vec::from_iter(rows)))
        }
        Event::Summary { summary, .. } => console::print(&format!("\n{}\n", totals(*summary))),
        _ => Ok(()),
    }
}

/// A report is a file, so none of its text is trusted.
fn rows(job: &[JsonEvent], has_several_solutions: bool) -> Vec<Vec<String>> {
    let first_line = |message: &str| {
        paint(DIM, truncated(&escaped(message.lines().next().unwrap_or_default()), 100))
    };
    let name = match &job[0] {
        JsonEvent::Build { problem, solution, .. } if has_several_solutions => {
            escaped(format!("{problem} {solution}"))
        }
        first => escaped(first.problem()),
    };
    let (mut verdicts, mut slowest, mut failures) = (Vec::new(), Duration::ZERO, Vec::new());
    let mut total = None;
    for result in job {
        match result {
            JsonEvent::Error { message, .. } => {
                return vec![vec![label(Verdict::Je), name, first_line(message)]];
            }
            JsonEvent::Build { ok: false, message, .. } => {
                return vec![vec![label(Verdict::Ce), name, first_line(message)]];
            }
            JsonEvent::Case { case, verdict, cpu_ms, message, .. } => {
                verdicts.push(*verdict);
                slowest = slowest.max((*cpu_ms).into());
                if verdict.is_trouble() {
                    let case = format!("{} {}", label(*verdict), escaped(case));
                    failures.push(vec![String::new(), case, first_line(message)]);
                }
            }
            JsonEvent::Score { score, max, .. } => {
                total = Some(points(Some(score.0), max.map(|it| it.0)))
            }
            _ => {}
        }
    }
    let Some(verdict) = Verdict::of_group(verdicts.iter().copied()) else { return Vec::new() };
    let passed = format!("{}/{}", Summary::of(verdicts.iter().copied()).passed, verdicts.len());
    let mut rows = vec![vec![label(verdict), name, format!("{passed:>7}  {:>6}", Time(slowest))]];
    rows[0].extend(total);
    let more = failures.len().saturating_sub(LISTED_FAILURES);
    rows.extend(failures.into_iter().take(LISTED_FAILURES));
    if more > 0 {
        rows.push(vec![String::new(), paint(DIM, format!("and {more} more"))]);
    }
    rows
}
