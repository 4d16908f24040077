//! The flags that override `problem.toml` and `judge.toml`. Each group includes the smaller ones.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::model::{Bytes, Objective, Protocol, Spacing, TimeFactor, parse_duration};
use crate::workspace::{Overrides, Settings, parse};

#[derive(Args)]
#[command(next_help_heading = "Limits (these override problem.toml and judge.toml)")]
pub struct LimitFlags {
    /// The limit on CPU time, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Multiply the time limit, such as by 2 on a slow machine
    #[arg(long, value_name = "FACTOR")]
    time_factor: Option<TimeFactor>,
    /// The limit on memory, which is also the size of the stack, such as 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
    /// The limit on the size of the output
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Bytes>,
    #[command(flatten)]
    build: BuildFlags,
}

impl LimitFlags {
    pub fn overrides(self) -> Overrides {
        let Self { time_limit, time_factor, memory_limit, output_limit, build } = self;
        let inner = build.overrides();
        let settings =
            Settings { time_limit, time_factor, memory_limit, output_limit, ..inner.settings };
        Overrides { settings, ..inner }
    }
}

/// What it takes to build a solution.
#[derive(Args)]
pub struct BuildFlags {
    /// The language of the solution, where several share its extension, such as pypy
    #[arg(long, value_name = "LANGUAGE", help_heading = None)]
    lang: Option<String>,
    /// The contest's grader, which holds `main` and is built together with the solution
    #[arg(long, value_name = "FILE", help_heading = None)]
    grader: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

impl BuildFlags {
    pub fn overrides(self) -> Overrides {
        let mut overrides = self.sandbox.overrides();
        overrides.settings.language = self.lang;
        overrides.settings.grader = self.grader;
        overrides
    }
}

#[derive(Args, Clone, Copy)]
pub struct SandboxFlag {
    /// Run other people's code safely: with no network, no credentials, and one folder to write in
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    sandbox: Option<bool>,
}

impl SandboxFlag {
    pub fn overrides(self) -> Overrides {
        let settings = Settings { sandbox: self.sandbox, ..Settings::default() };
        Overrides { settings, ..Overrides::default() }
    }
}

/// Only the commands that have this flag obey the setting `local`.
#[derive(Args, Clone, Copy)]
pub struct LocalFlag {
    /// Turn your debug output on: define LOCAL, and do not define ONLINE_JUDGE
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    local: Option<bool>,
}

impl LocalFlag {
    pub fn apply(self, overrides: &mut Overrides) {
        overrides.settings.local = self.local;
        overrides.honours_local = true;
    }
}

/// What it takes to run a solution, whether or not its output is checked.
#[derive(Args)]
#[command(next_help_heading = "Running (these override problem.toml and judge.toml)")]
pub struct RunFlags {
    /// The source file of an interactor, which talks to the solution
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// A contest's tool that starts the solution itself, such as 'python3 tool.py {command}'
    #[arg(long, value_name = "CMD", conflicts_with = "interactor")]
    tester: Option<String>,
    /// Run the solution this many times, on inputs that the checker or interactor writes
    #[arg(long, value_name = "N", value_parser = parse::passes)]
    passes: Option<usize>,
    /// Score each output, as a heuristic contest does: max or min
    #[arg(long, value_name = "GOAL")]
    objective: Option<Objective>,
    #[arg(long, value_name = "NAME")]
    #[arg(help = format!("How the checker or interactor is called: {}", Protocol::choices()))]
    protocol: Option<Protocol>,
    /// The file that the solution reads instead of stdin
    #[arg(long, value_name = "NAME", value_parser = parse::file_name)]
    input_file: Option<String>,
    /// The file that the solution writes instead of stdout
    #[arg(long, value_name = "NAME", value_parser = parse::file_name)]
    output_file: Option<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl RunFlags {
    pub fn overrides(self) -> Overrides {
        let Self {
            interactor,
            tester,
            passes,
            objective,
            protocol,
            input_file,
            output_file,
            limits,
        } = self;
        let inner = limits.overrides();
        let settings = Settings {
            tester,
            passes,
            objective,
            protocol,
            input_file,
            output_file,
            ..inner.settings
        };
        Overrides { settings, interactor, ..inner }
    }
}

/// Everything that decides a verdict.
#[derive(Args)]
#[command(next_help_heading = "Checking (these override problem.toml and judge.toml)")]
pub struct JudgingFlags {
    /// How to compare: lines (the same tokens on the same lines), tokens (any whitespace) or exact
    #[arg(long, value_name = "HOW", value_parser = parse::spacing)]
    compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse::tolerance)]
    tolerance: Option<f64>,
    /// Accept letters in upper or lower case
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    ignore_case: Option<bool>,
    /// The source file of a checker, which judges the output
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    #[command(flatten)]
    running: RunFlags,
}

impl JudgingFlags {
    pub fn overrides(self) -> Overrides {
        let Self { compare, tolerance, ignore_case, checker, running } = self;
        let inner = running.overrides();
        let settings = Settings { compare, tolerance, ignore_case, ..inner.settings };
        Overrides { settings, checker, ..inner }
    }
}
