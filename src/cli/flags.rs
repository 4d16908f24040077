//! Flags that several commands share, so that each has one name and one meaning.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use clap::Args;

use crate::model::{Bytes, Protocol, Spacing, counted, parse_duration};
use crate::process;
use crate::report::console;
use crate::report::phrases::quoted;
use crate::workspace::{Overrides, Settings, parse};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Limits (these beat problem.toml and judge.toml)")]
pub struct LimitFlags {
    /// CPU time, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Peak memory, and the size of the stack, such as 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
    /// The most that a solution may print
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Bytes>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

#[derive(Args, Clone, Copy, Default)]
pub struct SandboxFlag {
    /// Run other people's code with no network, no credentials, and only a scratch folder to write in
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

impl LimitFlags {
    pub fn overrides(&self) -> Overrides {
        let Self { time_limit, memory_limit, output_limit, sandbox } = *self;
        Overrides {
            settings: Settings {
                time_limit,
                memory_limit,
                output_limit,
                ..sandbox.overrides().settings
            },
            ..Overrides::default()
        }
    }
}

/// Everything that decides a verdict.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Checking (these beat problem.toml and judge.toml)")]
pub struct RuleFlags {
    /// lines (the same tokens on the same lines), tokens (any whitespace) or exact
    #[arg(long, value_name = "HOW", value_parser = parse::spacing)]
    compare: Option<Spacing>,
    /// Numbers match within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse::tolerance)]
    tolerance: Option<f64>,
    /// Letters match in either case
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    ignore_case: Option<bool>,
    /// The source of a program that judges the output
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    #[command(flatten)]
    running: RunFlags,
}

impl RuleFlags {
    pub fn overrides(&self) -> Overrides {
        let Self { compare, tolerance, ignore_case, checker, running } = self.clone();
        let overrides = running.overrides();
        let settings = Settings { compare, tolerance, ignore_case, ..overrides.settings };
        Overrides { settings, checker, ..overrides }
    }
}

/// What it takes to run a solution, whether or not its output is checked.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running (these beat problem.toml and judge.toml)")]
pub struct RunFlags {
    /// The source of a program that talks to the solution
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How the checker or interactor is called: testlib or icpc
    #[arg(long, value_name = "NAME", value_parser = parse::protocol)]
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
    pub fn overrides(&self) -> Overrides {
        let Self { interactor, protocol, input_file, output_file, limits } = self.clone();
        let settings =
            Settings { protocol, input_file, output_file, ..limits.overrides().settings };
        Overrides { settings, interactor, ..Overrides::default() }
    }
}

/// The flags that make these choices again, each with a space before it.
pub fn spelled(overrides: &Overrides) -> String {
    let Overrides { settings, cases, command, checker, interactor } = overrides;
    let path =
        |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
    let size = |size: Option<Bytes>| size.map(|size| size.to_string().replace(' ', ""));
    let flags = [
        ("cases", path(cases)),
        ("command", command.clone()),
        ("checker", path(checker)),
        ("interactor", path(interactor)),
        ("protocol", settings.protocol.map(|protocol| format!("{protocol:?}").to_lowercase())),
        ("compare", settings.compare.map(|spacing| format!("{spacing:?}").to_lowercase())),
        ("tolerance", settings.tolerance.map(|tolerance| format!("{tolerance:e}"))),
        ("input-file", settings.input_file.clone()),
        ("output-file", settings.output_file.clone()),
        ("time-limit", settings.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
        ("memory-limit", size(settings.memory_limit)),
        ("output-limit", size(settings.output_limit)),
    ];
    let valued = flags
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" --{name} {}", quoted(&value?))));
    let switches = [("ignore-case", settings.ignore_case), ("sandbox", settings.sandbox)];
    let switches = switches
        .into_iter()
        .filter_map(|(name, on)| Some(format!(" --{name}{}", if on? { "" } else { "=false" })));
    valued.chain(switches).collect()
}

#[derive(Args, Clone, Copy, Default)]
pub struct JobsFlag {
    /// How many programs run at once [default: one a core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl JobsFlag {
    pub fn threads(self) -> usize {
        static WARNED: Once = Once::new();
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let wanted = self.jobs.map_or_else(cores, usize::from);
        let jobs = process::most_jobs(wanted);
        if jobs < wanted && self.jobs.is_some() {
            WARNED.call_once(|| {
                console::warn(&format!(
                    "the limit on open files (`ulimit -n`) leaves room for only {}",
                    counted(jobs, "job")
                ));
            });
        }
        jobs
    }
}
