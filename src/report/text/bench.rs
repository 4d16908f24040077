//! `judge bench` for a person: one line per shape, then the growth, then the worst input.

use std::sync::Arc;

use anyhow::Result;

use super::{failure, growth_bars, warnings};
use crate::disk::shown;
use crate::event::{BenchEvent, BenchResult, Event, Growth, Reporter, SearchEffort, Timing};
use crate::model::{
    Colours, Ending, InputSize, Job, Limits, Time, Verdict, counted, grouped_digits, share,
};
use crate::report::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, padded, paint};
use crate::report::phrases::{self, label, memory_and_gauge};
use crate::report::plot::{self, span};

#[derive(Default)]
pub struct BenchReporter {
    /// With several solutions, the times come at the end, in one table.
    is_comparing: bool,
    limits: Limits,
    name_width: usize,
}

impl Reporter for BenchReporter {
    fn report(&mut self, event: &Event) -> Result<()> {
        warnings::show_new(event);
        let text = match event {
            Event::Built { job, compile_error: Some(messages), .. } => {
                phrases::compile_error(job, messages)
            }
            Event::Built { job, compile_error: None, .. } => {
                self.limits = job.problem.limits;
                phrases::heading(&phrases::title(job), &phrases::conditions(&job.problem, false))
            }
            Event::Bench(BenchEvent::Started(names)) => {
                self.name_width = names.iter().map(String::len).max().unwrap_or(0);
                return Ok(());
            }
            Event::Bench(BenchEvent::Timed(timing)) if !self.is_comparing => self.line(timing),
            Event::Bench(BenchEvent::Finished(result)) => {
                return console::print_with(Colours::Any, &conclusion(result, self.is_comparing));
            }
            Event::Bench(BenchEvent::Compared(columns)) => side_by_side(columns),
            Event::Note(text) => phrases::note(text),
            _ => return Ok(()),
        };
        console::print(&text)
    }
}

impl BenchReporter {
    pub fn new(solutions: usize) -> Self {
        Self { is_comparing: solutions > 1, ..Self::default() }
    }

    fn line(&self, Timing { name, judgement, execution, .. }: &Timing) -> String {
        let verdict = judgement.verdict;
        format!(
            "  {}  {}  {:>7}  {}\n",
            if verdict == Verdict::Ran { paint(DIM, verdict) } else { label(verdict) },
            padded(name, self.name_width),
            span(execution.cpu),
            memory_and_gauge(execution.memory, share(execution.cpu, self.limits.time)),
        )
    }
}

/// One row per input, and one column per solution. The fastest time of a row is marked.
fn side_by_side(columns: &[(Arc<Job>, Vec<Timing>)]) -> String {
    let mut names: Vec<&str> = Vec::new();
    for timing in columns.iter().flat_map(|(_, timings)| timings) {
        if !names.contains(&timing.name.as_str()) {
            names.push(&timing.name);
        }
    }
    let titles = columns.iter().map(|(job, _)| paint(BOLD, job.solution.name()));
    let mut rows = vec![Vec::from_iter([paint(DIM, "input")].into_iter().chain(titles))];
    for name in names {
        let timings = columns.iter().map(|(_, all)| all.iter().rfind(|timing| timing.name == name));
        let passed = timings.clone().flatten().filter(|it| !it.judgement.verdict.is_trouble());
        let fastest = passed.map(|timing| timing.execution.cpu).min();
        let cell = |timing: Option<&Timing>| match timing {
            None => paint(DIM, format!("{:>7}", "-")),
            Some(Timing { judgement, execution, .. }) => {
                match format!("{:>7}", span(execution.cpu)) {
                    time if judgement.verdict.is_trouble() => {
                        format!("{time} {}", label(judgement.verdict))
                    }
                    time if Some(execution.cpu) == fastest => paint(GOOD, time),
                    time => time,
                }
            }
        };
        rows.push([name.to_owned()].into_iter().chain(timings.map(cell)).collect());
    }
    console::table(&rows)
}

/// A brief one has no plot.
fn conclusion(result: &BenchResult, is_brief: bool) -> String {
    let BenchResult { job, untried, skipped, search, growth, worst, .. } = result;
    let mut text = String::new();
    if *untried > 0 {
        let line = format!("{} not run at full size", counted(untried, "more shape"));
        text += &format!("  {}\n", paint(DIM, line));
    }
    if !skipped.is_empty() {
        text += &format!("  {} {}\n", paint(NOTABLE, "not timed:"), skipped.join(", "));
    }
    if let Some(SearchEffort { small, full, elapsed }) = *search {
        let (full, time) = (counted(full, "more input"), Time(elapsed));
        let line = format!("searched for {time}: {full} at full size, and {small} small ones");
        text += &format!("  {}\n", paint(DIM, line));
    }
    if !is_brief {
        if let Some(growth) = growth {
            let bars = growth_bars::draw(growth, job.problem.limits.time, console::width());
            text += &format!("\n{bars}");
        }
        text.push('\n');
    }
    if worst.result.verdict().is_trouble() {
        text += &failure::headline(&worst.result.case.name, &worst.result.judgement);
        let is_about_a_limit = matches!(worst.result.verdict(), Verdict::Tle | Verdict::Mle);
        if let Some(evidence) = &worst.result.evidence
            && (!is_about_a_limit || evidence.transcript.is_some())
        {
            text += &failure::details(evidence);
        }
    }
    let largest = worst.recipe.as_ref().filter(|recipe| recipe.size == InputSize::LARGEST);
    let rows = [
        ("time", most_time(result)),
        ("memory", most_memory(result)),
        ("input", Some(shown(&worst.file))),
        ("remake", largest.map(|recipe| job.gen_command(recipe).to_string())),
    ];
    for (name, row) in rows {
        if let Some(row) = row {
            text += &format!("{} {row}\n", paint(DIM, format!("{name:<7}")));
        }
    }
    if is_brief { text + "\n" } else { text }
}

fn most_time(result: &BenchResult) -> Option<String> {
    let (limit, growth) = (result.job.problem.limits.time, result.growth.as_ref());
    let is_fitted = |timing: &Timing| growth.is_some_and(|growth| growth.shape == timing.name);
    let timing = result.timings.iter().rev().max_by_key(|it| (is_fitted(it), it.execution.cpu))?;
    let estimate = growth.and_then(Growth::estimate);
    let cpu = estimate.unwrap_or(timing.execution.cpu);
    let used = share(cpu, limit);
    let (figure, remark) = if estimate.is_some() {
        (format!("about {}", plot::rough(cpu)), "; an estimate from the smaller sizes".into())
    } else if matches!(timing.execution.ending, Ending::Stopped(_)) {
        (format!("over {}", span(cpu)), "; it was stopped there".into())
    } else if result.worst.result.verdict().is_trouble() {
        (span(cpu), String::new())
    } else if result.all_were_small {
        (span(cpu), "; nothing large was timed".into())
    } else {
        (span(cpu), headroom(used))
    };
    let portion = portion(used, Time(limit));
    Some(format!("{} on {}, {portion}{remark}", paint(BOLD, figure), timing.name))
}

/// A coarse clock can measure no time at all, which has no ratio to the limit.
fn headroom(used: f64) -> String {
    if used > 0.0 { format!("; {} headroom", times(1.0 / used)) } else { String::new() }
}

fn most_memory(result: &BenchResult) -> Option<String> {
    let timing = result.timings.iter().rev().max_by_key(|timing| timing.execution.memory)?;
    let (peak, limit) = (timing.execution.memory, result.job.problem.limits.memory);
    let portion = portion(peak.0 as f64 / limit.0 as f64, limit);
    Some(format!("{} on {}, {portion}", paint(BOLD, peak), timing.name))
}

/// `41% of 1 s`, or `12× the limit of 1 s`.
fn portion(used: f64, limit: impl std::fmt::Display) -> String {
    let percent = used * 100.0;
    match used {
        ..0.001 => paint(GOOD, format!("under 0.1% of {limit}")),
        ..0.01 => paint(GOOD, format!("{percent:.1}% of {limit}")),
        ..0.5 => paint(GOOD, format!("{percent:.0}% of {limit}")),
        ..=1.0 => paint(NOTABLE, format!("{percent:.0}% of {limit}")),
        ..2.0 => paint(BAD, format!("{percent:.0}% of {limit}")),
        _ => paint(BAD, format!("{} the limit", times(used))),
    }
}

fn times(ratio: f64) -> String {
    match ratio {
        ..10.0 => format!("{ratio:.1}×"),
        _ => format!("{}×", grouped_digits(plot::two_digits(ratio))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_zero_has_no_figure_for_its_headroom() {
        assert_eq!([0.4, 0.003, 0.0].map(headroom), ["; 2.5× headroom", "; 330× headroom", ""]);
    }
}
