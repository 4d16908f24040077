//! Everything that a workflow can report.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{
    BenchEvent, ImportEvent, JsonEvent, Standings, StressEvent, SubmitEvent, Verification,
};
use crate::model::{
    CaseResult, Detail, Execution, FailingSubtest, Job, Judgement, Limits, Problem, Profile,
    Program, Scorecard, ShardInfo, Summary,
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
        warnings: Option<CompilerWarnings>,
    },
    CaseJudged {
        job: Arc<Job>,
        result: Arc<CaseResult>,
    },
    /// It follows the last case of a problem with scores.
    Scored {
        job: Arc<Job>,
        scorecard: Arc<Scorecard>,
    },
    /// It ends a job that was built.
    JobFinished(Arc<Job>),
    Summary {
        summary: Summary,
        shard: Option<ShardInfo>,
    },
    /// It comes after all the cases, and before the summary.
    SubtestFound {
        job: Arc<Job>,
        result: Arc<CaseResult>,
        found: Box<FailingSubtest>,
    },
    /// What a second look at a failure has found. It never changes a verdict.
    Explanation {
        job: Arc<Job>,
        case: String,
        text: String,
    },

    TestStarted {
        jobs: Vec<Job>,
        profile: Profile,
        detail: Detail,
    },
    /// The best scores so far of the only job, by the name of the case. They come before its cases.
    BestScores(HashMap<String, f64>),
    /// It comes after all the cases, and before the summary.
    Ranked(Standings),
    /// It follows the summary and the explanations.
    TestFinished,
    WatchRestarted,
    /// `keys` has each letter that can be pressed, with its name.
    WatchWaiting {
        keys: Vec<(char, &'static str)>,
    },
    /// A key has started this command.
    WatchCommand(String),
    /// `judge run` has ended.
    Ran {
        execution: Execution,
        limits: Limits,
        failure: Option<Judgement>,
    },
    /// `judge accept` has run a case.
    Accepted {
        job: Arc<Job>,
        result: Arc<CaseResult>,
        change: AnswerChange,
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

pub enum AnswerChange {
    /// The run failed, so there is no output to accept.
    Refused,
    Unchanged,
    Written {
        path: PathBuf,
        old_answer: Option<PathBuf>,
    },
}

pub struct CompilerWarnings {
    pub text: Arc<str>,
    /// Whether they are from this build. If not, an earlier command has shown them.
    pub are_new: bool,
}

impl Event {
    pub fn built(job: Arc<Job>, program: &Program) -> Self {
        let warnings = program.warnings.clone();
        let warnings = warnings.map(|text| CompilerWarnings { text, are_new: program.is_fresh });
        Self::Built { job, compile_error: None, warnings }
    }

    pub fn not_built(job: Arc<Job>, messages: String) -> Self {
        Self::Built { job, compile_error: Some(messages), warnings: None }
    }

    pub fn summary(summary: Summary) -> Self {
        Self::Summary { summary, shard: None }
    }

    /// Whether it tells how a job went, rather than what is going on.
    pub fn is_job_result(&self) -> bool {
        matches!(
            self,
            Self::Built { .. }
                | Self::CaseJudged { .. }
                | Self::Scored { .. }
                | Self::JobFinished(_)
                | Self::Error { .. }
        )
    }
}
