//! `judge list`.

use anyhow::Result;
use serde_json::json;

use super::console::{self, DIM, paint};
use super::json;
use crate::model::{Problem, Time, escaped};

pub fn print_table(problems: &[Problem]) -> Result<()> {
    let mut rows = vec![
        ["problem", "time", "memory", "cases", "kind", "title"]
            .map(|name| paint(DIM, name))
            .to_vec(),
    ];
    rows.extend(problems.iter().map(|problem| {
        let limits = problem.rules.limits;
        vec![
            problem.id.clone(),
            problem.time_rule.map_or(Time(limits.time).to_string(), |_| "derived".into()),
            limits.memory.to_string(),
            problem.cases.len().to_string(),
            kind(problem).into(),
            problem.title.as_ref().map(escaped).unwrap_or_default(),
        ]
    }));
    console::print(&console::table(&rows))
}

pub fn print_json(problem: &Problem) -> Result<()> {
    let limits = problem.rules.limits;
    json::print(&json!({
        "event": "problem",
        "problem": problem.id,
        "title": problem.title,
        "url": problem.url,
        "kind": kind(problem),
        "time_limit_ms": problem.time_rule.is_none().then(|| json::millis(limits.time)),
        "memory_limit_kib": limits.memory.as_kib(),
        "cases": problem.cases.len(),
    }))
}

fn kind(problem: &Problem) -> &'static str {
    match (&problem.interactor, &problem.checker) {
        (Some(_), _) => "interactive",
        (None, Some(_)) => "checker",
        (None, None) => "batch",
    }
}
