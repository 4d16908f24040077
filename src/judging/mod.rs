//! From a solution and a case to a verdict.
//!
//! An `Executor` runs the solution, and a `Checker` then judges its output. Every command does both
//! through an `Evaluator`, and `schedule` does so for many cases at once. Only `verdict` decides
//! which verdict follows from what happened.

mod batch;
mod case_pattern;
mod checker;
mod evaluator;
mod evidence;
mod executor;
mod forked;
mod harness;
mod hidden_files;
mod history;
mod interactive;
mod job_state;
mod jury;
mod jury_command;
mod limits;
mod links;
mod load;
mod next_pass;
mod on_terminal;
mod parallel;
mod printed_verdict;
mod probe;
mod reference;
mod remarks;
mod run;
mod run_lock;
mod schedule;
mod score_line;
mod scoring;
mod tester;
mod time_limit;
mod verdict;

pub use case_pattern::{CasePattern, cases_named, only_case};
pub use evaluator::Evaluator;
pub use evidence::Collector;
pub use forked::ForkedBuild;
pub use harness::{Harness, request_for};
pub use hidden_files::refuse_hidden_cases;
pub use history::{History, HistoryRecorder};
pub use jury::Jury;
pub use limits::LimitedProgram;
pub use load::{LoadOutcome, SingleJob, load_with_cases};
pub use on_terminal::{run_on_terminal, without_time_limit};
pub use parallel::{for_each_in_parallel, map_in_parallel};
pub use reference::{declares_invalid, reference_limits};
pub use run::{JudgedRun, Run, cleaned};
pub use schedule::{Schedule, judge_each, judge_jobs};
pub use scoring::Rejections;
pub use verdict::JuryExit;
