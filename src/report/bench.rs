//! `judge bench` for a person and as JSON: a line a shape, then the growth, then the worst of it.

use anyhow::Result;
use serde::Serialize;

use super::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, gauge, padded, paint};
use super::phrases::{label, quoted};
use super::plot::{self, span};
use super::{failure, json};
use crate::bench::{Findings, Recipe, Timing};
use crate::disk::shown;
use crate::model::{Bytes, Ending, Execution, Job, Limits, Time, Verdict, counted, share};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Record<'a> {
    Bench {
        shape: &'a str,
        verdict: Verdict,
        cpu_ms: f64,
        memory_kib: u64,
        message: String,
    },
    Skipped {
        shape: &'a str,
        message: &'a str,
    },
    Growth {
        exponent: f64,
        shape: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        estimate_ms: Option<f64>,
    },
}

pub fn print_json_timing(Timing { name, judgement, execution, .. }: &Timing) -> Result<()> {
    json::print(&Record::Bench {
        shape: name,
        verdict: judgement.verdict,
        cpu_ms: json::millis(execution.cpu),
        memory_kib: execution.memory.as_kib(),
        message: if judgement.verdict.is_trouble() { judgement.to_string() } else { String::new() },
    })
}

pub fn print_json_skipped(shape: &str, message: &str) -> Result<()> {
    json::print(&Record::Skipped { shape, message })
}

/// Why the times say nothing about the limits, if they do not.
pub fn too_small(findings: &Findings) -> Option<String> {
    let allowed = findings.unreached?;
    let timed = findings.timings.iter().map(|timing| timing.size).fold(0.0, f64::max);
    Some(format!(
        "nothing large was timed: the largest legal input that was found has the size {}, and the \
         constraints allow about {}. Tighten the spec, or write a gen.* that prints large legal inputs",
        plot::count(timed),
        plot::count(allowed as f64),
    ))
}

/// Nothing, where no growth is claimed.
pub fn print_json_growth(findings: &Findings) -> Result<()> {
    let Some((shape, growth)) = &findings.growth else { return Ok(()) };
    let Ok(law) = growth.law else { return Ok(()) };
    json::print(&Record::Growth {
        exponent: (law.exponent * 100.0).round() / 100.0,
        shape,
        estimate_ms: growth.estimate().map(|estimate| json::millis(estimate).round()),
    })
}

pub fn line(timing: &Timing, limits: &Limits, name_width: usize) -> String {
    let Execution { cpu, memory, .. } = timing.execution;
    let verdict = timing.judgement.verdict;
    format!(
        "  {}  {}  {:>7}  {:>5.1} MiB  {}\n",
        if verdict == Verdict::Ran { paint(DIM, verdict) } else { label(verdict) },
        padded(&timing.name, name_width),
        span(cpu),
        memory.0 as f64 / Bytes::mib(1).0 as f64,
        gauge(share(cpu, limits.time)),
    )
}

/// All that follows the lines. `spec_flag` is what `judge gen` needs besides the target.
pub fn conclusion(job: &Job, findings: &Findings, spec_flag: &str) -> String {
    let Findings { untried, skipped, growth, worst, .. } = findings;
    let limits = job.problem.rules.limits;
    let width = console::width();
    let mut text = String::new();
    if *untried > 0 {
        text += &format!(
            "  {}\n",
            paint(DIM, format!("{} not run at full size", counted(untried, "more shape")))
        );
    }
    if !skipped.is_empty() {
        text += &format!("  {} {}\n", paint(NOTABLE, "not timed:"), skipped.join(", "));
    }
    if let Some((shape, growth)) = growth {
        text += &format!("\n{}", plot::bars(shape, growth, limits.time, width));
    }
    text.push('\n');
    let verdict = worst.result.judgement.verdict;
    if verdict.is_trouble() {
        text += &failure::headline(&worst.name, &worst.result);
        let is_about_a_limit = matches!(verdict, Verdict::Tle | Verdict::Mle);
        let evidence = worst.result.evidence.iter();
        let telling =
            evidence.filter(|evidence| !is_about_a_limit || evidence.transcript.is_some());
        text.extend(telling.map(|evidence| failure::details(evidence, width)));
    }
    let mut rows = extremes(findings, &limits);
    rows.push(("input", shown(&worst.input)));
    rows.extend(worst.recipe.iter().map(|recipe| ("remake", remake(job, recipe, spec_flag))));
    text.extend(
        rows.iter().map(|(name, row)| format!("{} {row}\n", paint(DIM, format!("{name:<7}")))),
    );
    text
}

/// The most time and the most memory, each with its shape.
fn extremes(findings: &Findings, limits: &Limits) -> Vec<(&'static str, String)> {
    let timings = || findings.timings.iter().rev();
    let has_failed = findings.worst.result.judgement.verdict.is_trouble();
    let (fitted, growth) = findings.growth.as_ref().map(|(shape, growth)| (shape, growth)).unzip();
    let slowest =
        timings().max_by_key(|timing| (Some(&timing.name) == fitted, timing.execution.cpu));
    let time = slowest.map(|timing| {
        let estimate = growth.and_then(|growth| growth.estimate());
        let cpu = estimate.unwrap_or(timing.execution.cpu);
        let used = share(cpu, limits.time);
        let (figure, remark) = match estimate {
            Some(_) => (
                format!("about {}", plot::rough(cpu)),
                "; an estimate from the smaller sizes".into(),
            ),
            None if matches!(timing.execution.ending, Ending::Stopped(_)) => {
                (format!("over {}", span(cpu)), "; it was stopped there".into())
            }
            None if has_failed => (span(cpu), String::new()),
            None if findings.unreached.is_some() => (span(cpu), "; nothing large was timed".into()),
            None => (span(cpu), format!("; {} headroom", times(1.0 / used))),
        };
        format!(
            "{} on {}, {}{remark}",
            paint(BOLD, figure),
            timing.name,
            portion(used, Time(limits.time))
        )
    });
    let memory = timings().max_by_key(|timing| timing.execution.memory).map(|timing| {
        let peak = timing.execution.memory;
        let used = peak.0 as f64 / limits.memory.0 as f64;
        format!("{} on {}, {}", paint(BOLD, peak), timing.name, portion(used, limits.memory))
    });
    time.map(|row| ("time", row)).into_iter().chain(memory.map(|row| ("memory", row))).collect()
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
        _ => format!("{}×", plot::count(plot::two_digits(ratio))),
    }
}

fn remake(job: &Job, Recipe { seed, shape, .. }: &Recipe, spec_flag: &str) -> String {
    let shape = shape.as_ref().map(|shape| format!(" --shape {}", quoted(shape.name())));
    format!(
        "judge gen {}{spec_flag} --max{} --seed {seed}",
        quoted(&job.target),
        shape.unwrap_or_default()
    )
}
