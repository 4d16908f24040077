//! The lines and labels that every command's report has in common.

use anyhow::Result;

use super::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, paint, style_of};
use crate::model::{
    Execution, Job, Judgement, Limits, Problem, Summary, Time, Verdict, counted, escaped, share,
};

pub fn print_finding(text: &str) -> Result<()> {
    console::print(&format!("{} {text}\n", paint(NOTABLE, "note:")))
}

pub fn print_waiting() {
    console::remark(&paint(DIM, "waiting for a save; Ctrl-C stops"));
}

/// `flags` each have a space before them.
pub fn rerun(target: &str, flags: &str, case: Option<&str>) -> String {
    let gap = |case: &str| if case.starts_with('-') { '=' } else { ' ' };
    let case = case.map(|case| format!(" --case{}{}", gap(case), quoted(case))).unwrap_or_default();
    let target = if target == "." { String::new() } else { format!(" {}", quoted(target)) };
    format!("{} judge test{target}{flags}{case}", paint(DIM, "rerun:"))
}

pub fn compile_error(job: &Job, errors: &str) -> String {
    format!(
        "{} {}: it does not compile\n{}",
        paint(BAD, "CE"),
        paint(BOLD, title(job)),
        errors.trim_end()
    )
}

/// What `judge run` says after the program's own output.
pub fn single_run(run: &Execution, limits: &Limits, fault: Option<&Judgement>) -> String {
    let used = share(run.cpu, limits.time) * 100.0;
    let figures = format!(
        "{} CPU ({used:.0}% of {}), {} wall, {}",
        Time(run.cpu),
        Time(limits.time),
        Time(run.wall),
        run.memory
    );
    let fault = fault.map(|judgement| format!("{} {judgement}\n", paint(BAD, judgement.verdict)));
    fault.unwrap_or_default() + &paint(DIM, figures)
}

/// `2 passed, 1 failed`.
pub fn totals(summary: Summary) -> String {
    let Summary { passed, failed, unchecked, errors } = summary;
    let mut text = format!("{passed} passed, {failed} failed");
    text.extend((unchecked > 0).then(|| format!(", {unchecked} unchecked")));
    text.extend((errors > 0).then(|| format!(", {}", counted(errors, "error"))));
    paint(if summary.is_success() { GOOD } else { BAD }, text)
}

/// A word as a shell needs it.
pub fn quoted(word: &str) -> String {
    escaped(shlex::try_quote(word).unwrap_or_default().as_bytes())
}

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
pub fn conditions(problem: &Problem) -> String {
    let rules = &problem.rules;
    let mut parts = vec![Time(rules.limits.time).to_string(), rules.limits.memory.to_string()];
    parts.extend(problem.checker.iter().map(|checker| format!("checked by {}", checker.name)));
    parts.extend(
        problem.interactor.iter().map(|interactor| format!("interactive with {}", interactor.name)),
    );
    let tolerance = rules.comparison.absolute_tolerance.or(rules.comparison.relative_tolerance);
    parts.extend(tolerance.map(|tolerance| format!("tolerance {tolerance:e}")));
    parts.extend([&rules.input_file, &rules.output_file].into_iter().flatten().map(escaped));
    parts.join(", ")
}

pub fn heading(job: &Job) -> String {
    format!("{}   {}\n", paint(BOLD, title(job)), paint(DIM, conditions(&job.problem)))
}

pub fn label(verdict: Verdict) -> String {
    paint(style_of(verdict), format!("{verdict:<3}"))
}
