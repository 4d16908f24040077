//! Everything that a workflow can report.

use std::sync::Arc;

use super::{BenchEvent, ImportEvent, JsonEvent, StressEvent, SubmitEvent, Verification};
use crate::model::{
    CaseResult, Execution, Job, Judgement, Limits, Problem, Profile, ShardInfo, Summary,
};

pub enum Event {
    /// A slow step has begun, such as a compilation.
    Status(String),
    Progress {
        done: usize,
        total: usize,
    },
    /// The slow steps have ended, so their status is out of date.
    Idle,
    Info(String),
    Warning(String),
    /// The work goes on. With a `problem`, it is a result: that problem could not be judged.
    Error {
        problem: Option<String>,
        message: String,
    },
    /// More about the result that came just before.
    Note(String),

    /// A job's events come together and in order, however its parallel runs finish.
    Built {
        job: Arc<Job>,
        compile_error: Option<String>,
    },
    CaseJudged {
        job: Arc<Job>,
        result: Arc<CaseResult>,
    },
    /// It follows the last case of a job that was built.
    JobFinished(Arc<Job>),
    Summary {
        summary: Summary,
        shard: Option<ShardInfo>,
    },
    /// What a second look at a failure has found. It never changes a verdict.
    Explanation(String),

    TestStarted {
        jobs: Vec<Job>,
        profile: Profile,
    },
    WatchRestarted,
    WatchWaiting,
    /// `judge run` has ended.
    Ran {
        execution: Execution,
        limits: Limits,
        failure: Option<Judgement>,
    },
    Listed(Vec<Problem>),
    Verified(Verification),
    /// What the shards reported, without their summaries.
    Merged(Vec<JsonEvent>),
    /// A bundle, an input or a script, which must reach stdout unchanged.
    Output(Vec<u8>),
    /// `judge gen` was given no seed, and chose this one.
    SeedChosen(u64),
    Stress(StressEvent),
    Bench(BenchEvent),
    Submit(SubmitEvent),
    Import(ImportEvent),
}

impl Event {
    pub fn summary(summary: Summary) -> Self {
        Self::Summary { summary, shard: None }
    }

    /// Whether it tells how a job went, rather than what is going on.
    pub fn is_job_result(&self) -> bool {
        matches!(
            self,
            Self::Built { .. }
                | Self::CaseJudged { .. }
                | Self::JobFinished(_)
                | Self::Error { .. }
        )
    }
}
