//! `judge verify` for a person: a table of solutions against groups, and what went wrong.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use crate::event::{Event, InvalidInput, Verification, VerifiedSolution, VerifyStatus};
use crate::model::{Problem, Profile, Time, Verdict, counted, verdicts_by_group};
use crate::report::console::{self, BAD, DIM, GOOD, NOTABLE, gauge, paint, plain, style_of};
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
    let with_titles = |titles: &[String]| {
        let head = ["", "solution"].into_iter().chain(titles.iter().map(String::as_str));
        let head = head.chain(["slowest"]).map(|title| paint(DIM, title)).collect();
        console::table(&[&[head], body.as_slice()].concat())
    };
    let names: Vec<String> = problem
        .groups
        .iter()
        .map(|it| if it.name.is_empty() { "cases" } else { &it.name }.into())
        .collect();
    let named = with_titles(&names);
    let room_for_gauge = console::width().saturating_sub(16);
    if named.lines().next().is_some_and(|head| plain(head).width() <= room_for_gauge)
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
            for verdicts in verdicts_by_group(problem, &solution.results) {
                let verdict = Verdict::of_group(verdicts);
                cells.push(verdict.map_or(paint(DIM, "-"), |it| paint(style_of(it), it)));
            }
            let used = solution.results.iter().map(|result| result.time_used()).fold(0.0, f64::max);
            cells.push(format!("{:>7} {}", Time(slowest), gauge(used)));
        }
    }
    cells
}
