//! `judge verify`: a table of solutions against groups, or the same as JSON.

use anyhow::Result;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, gauge, paint, plain, style_of};
use super::json;
use super::phrases::{conditions, rerun};
use crate::model::{Problem, Summary, Time, Verdict, counted, share};
use crate::verify::{Row, Standing, Verification, Violation};

/// `rerun_flags` are those that a rerun has to repeat, each with a space before it.
pub fn print_table(verification: &Verification, rerun_flags: &str) -> Result<()> {
    let Verification { problem, rows, violations } = verification;
    let mut text = format!("{}   {}\n", paint(BOLD, &problem.id), paint(DIM, conditions(problem)));
    text += &table(problem, rows);
    let mut explained = Vec::new();
    for row in rows {
        let (Standing::Missed { reason, .. } | Standing::Error(reason)) = &row.standing else {
            continue;
        };
        // A checker that does not compile is every solution's trouble.
        if matches!(row.standing, Standing::Error(_)) && explained.contains(&reason) {
            continue;
        }
        explained.push(reason);
        text += &format!("  {} {reason}\n", paint(BAD, format!("{}:", row.name)));
        if let Standing::Missed { case, .. } = &row.standing {
            text += &format!("    {}\n", rerun(&row.target, rerun_flags, case.as_deref()));
        }
    }
    if violations.as_ref().is_some_and(Vec::is_empty) {
        let inputs = counted(problem.cases.len(), "input");
        text += &format!("  {}\n", paint(DIM, format!("{inputs} within the constraints")));
    }
    for Violation { case, reason } in violations.iter().flatten() {
        text += &format!("  {} {reason}\n", paint(BAD, format!("{case} breaks the constraints:")));
    }
    console::print(&(text + "\n"))
}

fn table(problem: &Problem, rows: &[Row]) -> String {
    let mut groups: Vec<&str> = Vec::new();
    for case in &problem.cases {
        if !groups.contains(&case.group()) {
            groups.push(case.group());
        }
    }
    let body: Vec<_> = rows.iter().map(|row| cells(problem, &groups, row)).collect();
    let with_titles = |titles: &[String]| {
        let head = ["", "solution"].into_iter().chain(titles.iter().map(String::as_str));
        let head = head.chain(["slowest"]).map(|title| paint(DIM, title)).collect();
        console::table(&[&[head], body.as_slice()].concat())
    };
    let names: Vec<String> =
        groups.iter().map(|&name| if name.is_empty() { "cases" } else { name }.into()).collect();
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

fn cells(problem: &Problem, groups: &[&str], row: &Row) -> Vec<String> {
    let mark = match row.standing {
        Standing::Met => paint(GOOD, "ok"),
        Standing::Missed { .. } => paint(BAD, "FAIL"),
        Standing::NotJudged(_) => paint(NOTABLE, "--"),
        Standing::Error(_) => paint(style_of(Verdict::Je), "JE"),
    };
    let mut cells = vec![format!("  {mark}"), row.name.clone()];
    match (&row.standing, row.results.iter().map(|(_, result)| result.execution.cpu).max()) {
        (Standing::NotJudged(reason), _) => cells.push(paint(DIM, format!("not judged: {reason}"))),
        (Standing::Error(_), None) => {}
        (_, None) => cells.push(paint(BAD, Verdict::Ce)),
        (_, Some(slowest)) => {
            cells.extend(groups.iter().map(|group| {
                let members = row.results.iter().filter(|(case, _)| case.group() == *group);
                let verdict =
                    Verdict::of_group(members.map(|(_, result)| result.judgement.verdict));
                verdict.map_or(paint(DIM, "-"), |verdict| paint(style_of(verdict), verdict))
            }));
            let used = share(slowest, problem.rules.limits.time);
            cells.push(format!("{:>7} {}", Time(slowest), gauge(used)));
        }
    }
    cells
}

pub fn print_totals(summary: Summary) -> Result<()> {
    let Summary { passed, failed, unchecked, errors } = summary;
    let mut text = format!("{passed} as expected, {failed} not");
    text.extend((unchecked > 0).then(|| format!(", {unchecked} not judged")));
    text.extend((errors > 0).then(|| format!(", {}", counted(errors, "error"))));
    console::print(&(paint(if summary.is_success() { GOOD } else { BAD }, text) + "\n"))
}

pub fn print_json(verification: &Verification) -> Result<()> {
    let problem = &verification.problem.id;
    for row in &verification.rows {
        let (ok, message) = match &row.standing {
            Standing::Met => (Some(true), ""),
            Standing::Missed { reason, .. } => (Some(false), reason.as_str()),
            Standing::NotJudged(reason) | Standing::Error(reason) => (None, reason.as_str()),
        };
        json::print(&json!({
            "event": "expectation",
            "problem": problem,
            "solution": row.name,
            "ok": ok,
            "message": plain(message),
        }))?;
    }
    verification.violations.iter().flatten().try_for_each(|Violation { case, reason }| {
        json::print(
            &json!({ "event": "violation", "problem": problem, "case": case, "message": reason }),
        )
    })
}
