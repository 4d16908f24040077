//! Flags that several commands share, so that each has one name and one meaning. Those that
//! are also settings are in `setting_flags`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::event::Events;
use crate::model::counted;
use crate::process;

#[derive(Args)]
pub struct CasesFolderFlag {
    /// Take the cases from this folder or ICPC package
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub struct SubtestFlag {
    /// Use only sub-test K of the case, as an input of one test; the first is 1
    #[arg(long, value_name = "K")]
    pub subtest: Option<usize>,
}

#[derive(Args)]
pub struct CommandFlag {
    /// Judge this command instead of building a solution
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
}

/// What `judge stress` finds a failure with.
#[derive(Args)]
pub struct ReferenceFlags {
    /// A correct solution to compare with [default: the problem's brute.*]
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// Use the debug build, even if a reference or an interactor checks the output
    #[arg(long)]
    pub debug: bool,
}

#[derive(Args)]
pub struct SpecFlag {
    /// Make inputs from this spec, instead of the problem's input.spec or gen.*
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
}

#[derive(Args)]
pub struct SetFlag {
    /// Set a value, or each element of a list, to a number or to LOW..HIGH; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct JobsFlag {
    /// How many programs run at the same time [default: one per core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl JobsFlag {
    pub fn threads(self, events: &Events) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let wanted = self.jobs.map_or_else(cores, usize::from);
        let jobs = process::most_jobs(wanted);
        if jobs < wanted && self.jobs.is_some() {
            let jobs = counted(jobs, "job");
            events
                .warn(format!("the limit on open files (`ulimit -n`) leaves room for only {jobs}"));
        }
        jobs
    }
}

#[derive(Args)]
pub struct LanguageFlag {
    /// rust, cpp, c, python, pypy, java, kotlin, go, csharp, javascript, or one from judge.toml [default: its default_language, else rust]
    #[arg(long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
}
