//! `judge bench` for a person: one line per shape, then the growth, then the worst input.

use anyhow::Result;

use super::failure;
use super::warnings;
use crate::disk::shown;
use crate::event::{BenchEvent, BenchResult, Event, Growth, Reporter, Timing};
use crate::model::{
    Colours, Ending, InputSize, Limits, Time, Verdict, counted, grouped_digits, share,
};
use crate::report::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, padded, paint};
use crate::report::phrases::{self, label, memory_and_gauge};
use crate::report::plot::{self, span};

#[derive(Default)]
pub struct BenchReporter {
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
            Event::Bench(BenchEvent::Timed(timing)) => self.line(timing),
            Event::Bench(BenchEvent::Finished(result)) => {
                return console::print_with(Colours::Any, &conclusion(result));
            }
            _ => return Ok(()),
        };
        console::print(&text)
    }
}

impl BenchReporter {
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

fn conclusion(result: &BenchResult) -> String {
    let BenchResult { job, untried, skipped, growth, worst, .. } = result;
    let mut text = String::new();
    if *untried > 0 {
        let line = format!("{} not run at full size", counted(untried, "more shape"));
        text += &format!("  {}\n", paint(DIM, line));
    }
    if !skipped.is_empty() {
        text += &format!("  {} {}\n", paint(NOTABLE, "not timed:"), skipped.join(", "));
    }
    if let Some(growth) = growth {
        text += &format!("\n{}", plot::bars(growth, job.problem.limits.time, console::width()));
    }
    text.push('\n');
    if worst.result.verdict().is_trouble() {
        text += &failure::headline(&worst.recipe.name(), &worst.result.judgement);
        let is_about_a_limit = matches!(worst.result.verdict(), Verdict::Tle | Verdict::Mle);
        if let Some(evidence) = &worst.result.evidence
            && (!is_about_a_limit || evidence.transcript.is_some())
        {
            text += &failure::details(evidence);
        }
    }
    let is_full_size = worst.recipe.size == InputSize::LARGEST;
    let rows = [
        ("time", most_time(result)),
        ("memory", most_memory(result)),
        ("input", Some(shown(&worst.file))),
        ("remake", is_full_size.then(|| job.gen_command(&worst.recipe).to_string())),
    ];
    for (name, row) in rows {
        if let Some(row) = row {
            text += &format!("{} {row}\n", paint(DIM, format!("{name:<7}")));
        }
    }
    text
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
        (span(cpu), format!("; {} headroom", times(1.0 / used)))
    };
    let portion = portion(used, Time(limit));
    Some(format!("{} on {}, {portion}{remark}", paint(BOLD, figure), timing.name))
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
