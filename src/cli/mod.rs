//! The command line: a file a command, each of which parses, calls, and chooses the exit status.

mod add;
mod batch;
mod bench;
mod bundle;
mod completions;
mod explain;
mod flags;
mod generate;
mod init;
mod list;
mod listen;
mod merge;
mod new;
mod run;
mod select;
mod spec_flag;
mod stress;
mod submit;
mod test;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::model::{Summary, escaped, sanitized};
use crate::report::console;

/// Test, time, stress and submit competitive-programming solutions.
#[derive(Parser)]
#[command(name = "judge", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
A TARGET is a problem's ID, a folder of problems, a source file, or an ICPC package's folder.
With none, it is the problem in the current folder, else every problem.

Exit status: 0 if something was checked and nothing failed, 1 if a solution failed, 2 if there
was no judging to be had. `judge COMMAND --help` shows examples.";

#[derive(Subcommand)]
enum Command {
    Test(test::Arguments),
    Run(run::Arguments),
    List(list::Arguments),
    Verify(verify::Arguments),
    Init(init::Arguments),
    New(new::Arguments),
    Listen(listen::Arguments),
    Add(add::Arguments),
    Bundle(bundle::Arguments),
    Submit(submit::Arguments),
    Gen(generate::Arguments),
    Stress(stress::Arguments),
    Bench(bench::Arguments),
    Merge(merge::Arguments),
    Completions(completions::Arguments),
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// Something was checked, and nothing failed.
    Passed = 0,
    Failed = 1,
    CouldNotJudge = 2,
}

impl From<Summary> for Exit {
    fn from(summary: Summary) -> Self {
        match summary {
            Summary { errors: 1.., .. } | Summary { passed: 0, failed: 0, .. } => {
                Self::CouldNotJudge
            }
            Summary { failed: 1.., .. } => Self::Failed,
            _ => Self::Passed,
        }
    }
}

/// The parser's errors quote the arguments as they are.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let is_odd = |word: OsString| word.to_str().is_none_or(|word| escaped(word) != word);
        if error.use_stderr() && std::env::args_os().any(is_odd) {
            console::remark(sanitized(&error.to_string(), false).trim_end());
            std::process::exit(error.exit_code());
        }
        error.exit()
    })
}

pub fn main() -> ExitCode {
    let outcome = match parse().command {
        Command::Test(arguments) => arguments.run(),
        Command::Run(arguments) => arguments.run(),
        Command::List(arguments) => arguments.run(),
        Command::Verify(arguments) => arguments.run(),
        Command::Init(arguments) => arguments.run(),
        Command::New(arguments) => arguments.run(),
        Command::Listen(arguments) => arguments.run(),
        Command::Add(arguments) => arguments.run(),
        Command::Bundle(arguments) => arguments.run(),
        Command::Submit(arguments) => arguments.run(),
        Command::Gen(arguments) => arguments.run(),
        Command::Stress(arguments) => arguments.run(),
        Command::Bench(arguments) => arguments.run(),
        Command::Merge(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
    };
    ExitCode::from(outcome.inspect_err(console::complain).unwrap_or(Exit::CouldNotJudge) as u8)
}
