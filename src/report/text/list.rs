//! `judge list` as a table.

use anyhow::Result;

use crate::event::Event;
use crate::model::{Time, escaped};
use crate::report::console::{self, DIM, paint};

pub fn report(event: &Event) -> Result<()> {
    let Event::Listed(problems) = event else { return Ok(()) };
    if problems.is_empty() {
        return Ok(());
    }
    let titles = ["problem", "time", "memory", "cases", "kind", "title"];
    let mut rows = vec![titles.map(|title| paint(DIM, title)).to_vec()];
    for problem in problems {
        rows.push(vec![
            problem.id.clone(),
            problem.time_rule.map_or(Time(problem.limits.time).to_string(), |_| "derived".into()),
            problem.limits.memory.to_string(),
            problem.cases.len().to_string(),
            problem.kind.name().into(),
            problem.title.as_ref().map(escaped).unwrap_or_default(),
        ]);
    }
    console::print(&console::table(&rows))
}
