//! `judge verify` for a person: a table of solutions against groups, and what went wrong.

use anyhow::Result;

use crate::event::{Event, InvalidInput, Verification, VerifiedSolution, VerifyStatus};
use crate::model::{
    GroupScore, Points, Problem, Profile, Time, Verdict, counted, is_same_score, verdicts_by_group,
};
use crate::report::console::{self, BAD, DIM, GOOD, NOTABLE, gauge, paint, style_of};
use crate::report::phrases;

pub fn report(event: &Event) -> Result<()> {
    let text = match event {
        Event::Verified(verification) => describe(verification),
        Event::Summary { summary, .. } => {
            phrases::totals_as(*summary, ["as expected", "not as expected", "not judged"])
        }
        _ => return Ok(()),
    };
    console::print(&(text + "\n"))
}

fn describe(Verification { problem, solutions, invalid_inputs }: &Verification) -> String {
    let mut text = phrases::heading(&problem.id, &phrases::conditions(problem, true));
    text += &table(problem, solutions);
    let mut errors = Vec::new();
    for solution in solutions {
        let name = paint(BAD, format!("{}:", solution.name));
        match (&solution.status, &solution.job) {
            (VerifyStatus::Missed { reason, case }, Some(job)) => {
                let mut command = job.test_command(Profile::Release);
                if let Some(case) = case {
                    command = command.flag("case", case);
                }
                text += &format!("  {name} {reason}\n  {}", phrases::field("rerun", command));
            }
            // A checker that does not compile gives every solution the same error.
            (VerifyStatus::Error(reason), _) if !errors.contains(&reason) => {
                errors.push(reason);
                text += &format!("  {name} {reason}\n");
            }
            _ => {}
        }
    }
    if invalid_inputs.as_ref().is_some_and(Vec::is_empty) {
        let inputs = counted(problem.cases.len(), "input");
        text += &format!("  {}\n", paint(DIM, format!("{inputs} within the constraints")));
    }
    for InvalidInput { case, reason } in invalid_inputs.iter().flatten() {
        text += &format!("  {} {reason}\n", paint(BAD, format!("{case} breaks the constraints:")));
    }
    text
}

/// If the names of the groups do not fit, they are numbered.
fn table(problem: &Problem, solutions: &[VerifiedSolution]) -> String {
    let body: Vec<_> = solutions.iter().map(|solution| cells(problem, solution)).collect();
    let has_scores = problem.has_scores();
    let with_titles = |titles: &[String]| {
        let head = ["", "solution"].into_iter().chain(titles.iter().map(String::as_str));
        let head = head
            .chain(has_scores.then_some("score"))
            .chain(["slowest"])
            .map(|title| paint(DIM, title))
            .collect();
        console::table(&[&[head], body.as_slice()].concat())
    };
    let names: Vec<String> = problem
        .groups
        .iter()
        .map(|it| match it.name.strip_prefix("secret/").filter(|_| has_scores) {
            None if it.name.is_empty() => "cases".into(),
            short => short.unwrap_or(&it.name).into(),
        })
        .collect();
    let named = with_titles(&names);
    let room_for_gauge = console::width().saturating_sub(16);
    if named.lines().next().is_some_and(|head| console::visible_width(head) <= room_for_gauge)
        || names.len() < 3
    {
        return named;
    }
    let numbers: Vec<String> = (1..=names.len()).map(|number| number.to_string()).collect();
    let legend: Vec<String> =
        (1..).zip(&names).map(|(number, name)| format!("{number} {name}")).collect();
    format!("{}  {}\n", with_titles(&numbers), paint(DIM, legend.join(", ")))
}

fn cells(problem: &Problem, solution: &VerifiedSolution) -> Vec<String> {
    let mark = match solution.status {
        VerifyStatus::Met => paint(GOOD, "ok"),
        VerifyStatus::Missed { .. } => paint(BAD, "FAIL"),
        VerifyStatus::NotJudged(_) => paint(NOTABLE, "--"),
        VerifyStatus::Error(_) => paint(style_of(Verdict::Je), Verdict::Je),
    };
    let mut cells = vec![format!("  {mark}"), solution.name.clone()];
    match (&solution.status, solution.results.iter().map(|result| result.execution.cpu).max()) {
        (VerifyStatus::NotJudged(reason), _) => {
            cells.push(paint(DIM, format!("not judged: {reason}")))
        }
        (VerifyStatus::Error(_), None) => {}
        (_, None) => cells.push(paint(BAD, Verdict::Ce)),
        (_, Some(slowest)) => {
            let scorecard = solution.scorecard.as_deref();
            for (group, verdicts) in
                problem.groups.iter().zip(verdicts_by_group(problem, &solution.results))
            {
                let scored = scorecard.and_then(|card| card.shown_group(&group.name));
                cells.push(group_cell(Verdict::of_group(verdicts), scored));
            }
            if problem.has_scores() {
                let total = scorecard.map(|card| card.total.clone()).unwrap_or_default();
                cells.push(phrases::points(total.score, total.max));
            }
            let used = solution.results.iter().map(|result| result.time_used()).fold(0.0, f64::max);
            cells.push(format!("{:>7} {}", Time(slowest), gauge(used)));
        }
    }
    cells
}

/// A group's points take the place of its verdict, if that alone would not tell them.
fn group_cell(verdict: Option<Verdict>, scored: Option<&GroupScore>) -> String {
    let Some(verdict) = verdict else { return paint(DIM, "-") };
    match scored {
        Some(&GroupScore { score: Some(score), max, .. })
            if !is_same_score(
                score,
                if verdict == Verdict::Ac { max.unwrap_or(f64::NAN) } else { 0.0 },
            ) =>
        {
            paint(phrases::score_style(Some(score), max), Points((score * 100.0).round() / 100.0))
        }
        _ => paint(style_of(verdict), verdict),
    }
}
