//! `--json`: one object a line. These shapes are promised, so fields are only ever added.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::console::{self, plain};
use crate::model::{Event, Mismatch, Shard, Summary, Verdict};

pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Record {
    Build {
        problem: String,
        solution: String,
        ok: bool,
        message: String,
    },
    Case {
        problem: String,
        solution: String,
        case: String,
        verdict: Verdict,
        cpu_ms: f64,
        wall_ms: f64,
        memory_kib: u64,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        mismatch: Option<Mismatch>,
    },
    Error {
        problem: String,
        message: String,
    },
    Summary {
        format: u32,
        #[serde(flatten)]
        totals: Summary,
        #[serde(skip_serializing_if = "Option::is_none")]
        shard: Option<Stamp>,
    },
}

/// Which shard a report is, and of what.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(flatten)]
    pub shard: Shard,
    /// A digest of the whole archive, the same in every shard of it.
    pub sources: String,
}

impl Record {
    pub fn of(event: Event) -> Option<Self> {
        Some(match event {
            Event::Built { job, errors } => Self::Build {
                problem: job.problem.id.clone(),
                solution: job.solution.name().into(),
                ok: errors.is_none(),
                message: errors.map(plain).unwrap_or_default(),
            },
            Event::Judged { job, case, result } => Self::Case {
                problem: job.problem.id.clone(),
                solution: job.solution.name().into(),
                case: case.name.clone(),
                verdict: result.judgement.verdict,
                cpu_ms: millis(result.execution.cpu),
                wall_ms: millis(result.execution.wall),
                memory_kib: result.execution.memory.as_kib(),
                message: result.judgement.to_string(),
                mismatch: result.mismatch.clone(),
            },
            Event::Unjudgeable { problem, error } => {
                Self::Error { problem: problem.into(), message: plain(&format!("{error:#}")) }
            }
            _ => return None,
        })
    }

    /// Empty for a summary.
    pub fn problem(&self) -> &str {
        match self {
            Self::Build { problem, .. }
            | Self::Case { problem, .. }
            | Self::Error { problem, .. } => problem,
            Self::Summary { .. } => "",
        }
    }

    pub fn summary(totals: Summary) -> Self {
        Self::Summary { format: FORMAT, totals, shard: None }
    }
}

/// To the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Results go to stdout, and what only a person needs to stderr.
pub fn observe(event: Event) -> Result<()> {
    match event {
        Event::Warning(text) => console::warn(text),
        Event::Unjudgeable { error, .. } => console::complain(error),
        _ => {}
    }
    Record::of(event).iter().try_for_each(print)
}

pub fn print(record: &impl Serialize) -> Result<()> {
    let mut line = String::new();
    // JSON lets the controls above ASCII stand as they are, and a terminal would obey them.
    for character in serde_json::to_string(record)?.chars() {
        match character.is_control() {
            true => line += &format!("\\u{:04x}", u32::from(character)),
            false => line.push(character),
        }
    }
    console::print_bytes((line + "\n").as_bytes())
}
