//! Every object that `--json` prints. These shapes are promised, so fields are only ever added.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use crate::model::{Mismatch, ShardInfo, Subtest, Summary, Verdict};

pub const FORMAT: u32 = 1;

/// Only those that `judge test` prints are ever read back.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum JsonEvent {
    Build {
        problem: String,
        solution: String,
        ok: bool,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        warnings: Option<String>,
    },
    Case {
        problem: String,
        solution: String,
        case: String,
        verdict: Verdict,
        cpu_ms: Millis,
        wall_ms: Millis,
        memory_kib: u64,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        mismatch: Option<Mismatch>,
        #[serde(skip_serializing_if = "Option::is_none")]
        subtest: Option<JsonSubtest>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<JsonScore>,
    },
    Group {
        problem: String,
        solution: String,
        group: String,
        score: JsonScore,
        max: Option<JsonScore>,
    },
    Score {
        problem: String,
        solution: String,
        score: JsonScore,
        max: Option<JsonScore>,
    },
    Comparison {
        problem: String,
        solution: String,
        against: Option<String>,
        wins: usize,
        losses: usize,
        ties: usize,
        p_value: f64,
    },
    Explanation {
        problem: String,
        solution: String,
        case: String,
        message: String,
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
        shard: Option<ShardInfo>,
    },
    #[serde(skip_deserializing)]
    Problem {
        problem: String,
        title: Option<String>,
        url: Option<String>,
        kind: String,
        time_limit_ms: Option<Millis>,
        memory_limit_kib: u64,
        cases: usize,
    },
    #[serde(skip_deserializing)]
    Expectation {
        problem: String,
        solution: String,
        ok: Option<bool>,
        message: String,
    },
    #[serde(skip_deserializing)]
    Violation {
        problem: String,
        case: String,
        message: String,
    },
    #[serde(skip_deserializing)]
    Counterexample {
        verdict: Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        runs: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        shape: Option<String>,
        input: Option<String>,
        answer: Option<String>,
    },
    #[serde(skip_deserializing)]
    Bench {
        solution: String,
        shape: String,
        verdict: Verdict,
        cpu_ms: Millis,
        memory_kib: u64,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        input: Option<String>,
    },
    #[serde(skip_deserializing)]
    Skipped {
        shape: String,
        message: String,
    },
    #[serde(skip_deserializing)]
    Growth {
        solution: String,
        exponent: f64,
        shape: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        estimate_ms: Option<Millis>,
    },
}

impl JsonEvent {
    /// The problem of a result that `judge test` prints. It is empty for any other object.
    pub fn problem(&self) -> &str {
        match self {
            Self::Build { problem, .. }
            | Self::Case { problem, .. }
            | Self::Group { problem, .. }
            | Self::Score { problem, .. }
            | Self::Comparison { problem, .. }
            | Self::Explanation { problem, .. }
            | Self::Error { problem, .. } => problem,
            _ => "",
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct JsonSubtest {
    #[serde(flatten)]
    pub place: Subtest,
    /// Whether it also fails by itself.
    pub alone: bool,
}

/// A whole score has no decimal point, and a sum has no rounding error in its last digits.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct JsonScore(pub f64);

impl Serialize for JsonScore {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let score = match self.0.fract() {
            0.0 => self.0,
            _ => format!("{:.14e}", self.0).parse().unwrap_or(self.0),
        };
        match score as i64 {
            whole if whole as f64 == score => to.serialize_i64(whole),
            _ => to.serialize_f64(score),
        }
    }
}

/// A time in milliseconds, to the microsecond.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Millis(pub f64);

impl From<Duration> for Millis {
    fn from(time: Duration) -> Self {
        Self(time.as_micros() as f64 / 1000.0)
    }
}

impl From<Millis> for Duration {
    fn from(time: Millis) -> Self {
        Self::try_from_secs_f64(time.0 / 1000.0).unwrap_or_default()
    }
}
