//! The table under a solution's cases: a verdict for each group, and its points if it has some.

use std::sync::Arc;

use crate::model::{CaseResult, Job, Scorecard, Summary, Verdict, verdicts_by_group};
use crate::report::console::{self, BOLD, DIM, paint};
use crate::report::phrases::{label, points};

/// Without points, there is one only if more than one group was run.
pub fn table(job: &Job, results: &[Arc<CaseResult>], scorecard: Option<&Scorecard>) -> String {
    let problem = &job.problem;
    let scorecard = scorecard.filter(|_| problem.scoring.is_some());
    let mut rows = Vec::new();
    for (group, members) in problem.groups.iter().zip(verdicts_by_group(problem, results)) {
        let verdicts = || members.iter().copied();
        let Some(verdict) = Verdict::of_group(verdicts()) else { continue };
        let scored = scorecard.and_then(|card| card.shown_group(&group.name));
        let mut row = vec![
            format!("  {}", label(verdict)),
            match (scored, group.name.as_str()) {
                (Some(_), name) => name.into(),
                (None, "") => "./".into(),
                (None, name) => format!("{name}/"),
            },
            format!("{} of {}", Summary::of(verdicts()).passed, members.len()),
        ];
        if let Some(scored) = scored {
            row.push(points(scored.score, scored.max));
            let blocker = scored.blocked_by.as_ref();
            row.extend(
                blocker.map(|name| paint(DIM, format!("requires {name}, which does not pass"))),
            );
        }
        rows.push(row);
    }
    match scorecard.map(|card| &card.total) {
        Some(total) => {
            let mut row = vec![
                String::new(),
                paint(BOLD, "total"),
                String::new(),
                points(total.score, total.max),
            ];
            row.extend(
                total.score.is_none().then(|| paint(DIM, "some cases were not run or not checked")),
            );
            rows.push(row);
        }
        None if rows.len() < 2 => return String::new(),
        None => {}
    }
    let numbers = scorecard.map_or(0..0, |_| 2..4);
    format!("{}\n{}", paint(DIM, "by group"), console::table_of_numbers(&rows, numbers))
}
