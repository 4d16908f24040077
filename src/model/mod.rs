//! Plain data that every layer shares. Nothing here reads or writes a file.

mod case;
mod colours;
mod command_line;
mod coverage;
mod crash;
mod credentials;
mod evidence;
mod expectation;
mod grader;
mod input_recipe;
mod job;
mod language;
mod natural_order;
mod problem;
mod program;
mod protocol;
mod remote_verdict;
mod results;
mod score;
mod scoring;
mod shard;
mod subtest;
mod tester;
mod text;
mod time_factor;
mod units;
mod url;
mod verdict;

pub use self::url::{Url, encode_form, percent_decode};
#[cfg(windows)]
pub use case::FORBIDDEN_ON_WINDOWS;
pub use case::{
    Case, Comparison, Data, Group, LaterPass, OWN_GROUP, STRESS_GROUP, Spacing, case_name_as_path,
};
pub use colours::{Colours, Style};
pub use command_line::{
    CommandLine, RepeatedFlags, SHELL, program_name, shell_quoted, split_command,
};
pub use coverage::{ComparedConstant, Coverage};
pub use crash::{Cause, Crash, Fault};
#[cfg(test)]
pub use credentials::is_credential;
pub use credentials::{AOC_SESSION, account_variable, credential_variables};
pub use evidence::{
    Detail, Difference, Evidence, Excerpt, ExcerptLine, FailingSubtest, LogEnd, Mismatch, Side,
    Transcript,
};
pub use expectation::{Expectation, ExpectedScore, JurySolution, Requirement, Skipping, Wanted};
pub use grader::{Filled, ForLanguages, Grader};
pub use input_recipe::{InputOrigin, InputRecipe, InputSize};
pub use job::Job;
pub use language::{Debugger, FileType, Language, ONLINE_JUDGE, Profile, Syntax};
pub use natural_order::natural_order;
pub use problem::{
    CaseStorage, InputValidator, JuryProgram, Limits, MissingAnswer, Problem, ProblemKind,
    ScoreStorage, TimeRule,
};
pub use program::{
    Ending, Execution, Forking, Program, Sandbox, Solution, Source, Stop, is_named_main,
};
pub use protocol::{
    JuryFile, Protocol, StatusMeaning, TESTLIB_POINTS, WRONG_ARGUMENTS, is_usage, partial_score,
};
pub use remote_verdict::{RemoteVerdict, SubmissionResult};
pub use results::{CaseResult, JobResult, Summary, verdicts_by_group};
pub use score::{CaseScore, Objective, Points, ScoreScale, is_same_score, parse_score};
pub use scoring::{
    Aggregate, GroupGrader, GroupScore, LegacyGrading, Member, Scorecard, ScoredGroup, Scoring,
    VerdictRule,
};
pub use shard::{Shard, ShardInfo};
pub use subtest::{DividedInput, Subtest};
pub use tester::Tester;
pub use text::{
    counted, did_you_mean, escaped, escaped_lines, sanitized, sanitized_with, truncated,
};
pub use time_factor::TimeFactor;
pub use units::{Bytes, Time, grouped_digits, parse_duration, share};
pub use verdict::{Judgement, Verdict};

/// A thread that panics ends the whole program, so a poisoned lock needs no handling of its own.
pub fn locked<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
