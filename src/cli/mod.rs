//! The command line: one file per command, which parses, calls a workflow, and chooses the exit
//! status.

mod accept;
mod add;
mod bench;
mod build;
mod bundle;
mod completions;
mod debug;
mod exit;
mod flags;
mod generate;
mod init;
mod list;
mod listen;
mod merge;
mod new;
mod one_case;
mod output;
mod run;
mod setting_flags;
mod spec;
mod stress;
mod submit;
mod test;
mod typed_flags;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::{escaped, sanitized};
use crate::report::console;
use exit::Exit;

/// Test, time, stress and submit competitive-programming solutions.
#[derive(Parser)]
#[command(name = "judge", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
First steps:
  judge init                 make a workspace in the current folder
  judge new a --lang cpp     start the problem a, and write your solution in problems/a/main.cpp
  judge add a                paste a sample input and its answer
  judge test a               build the solution, and run it on the cases
  judge test a.cpp           or, with no workspace, test one file on the cases beside it

A TARGET is a problem's ID, a folder of problems, a source file, or the folder of an ICPC package.
With no TARGET, a command works on the problem in the current folder, or else on all problems.

The exit status is 0 if something was checked and nothing failed, 1 if a solution failed, and 2 if
nothing could be judged. `judge COMMAND --help` shows the options of a command, with examples.";

#[derive(Subcommand)]
enum Command {
    Test(test::Arguments),
    Run(run::Arguments),
    Debug(debug::Arguments),
    Build(build::Arguments),
    List(list::Arguments),
    Verify(verify::Arguments),
    Init(init::Arguments),
    New(new::Arguments),
    Listen(listen::Arguments),
    Add(add::Arguments),
    Accept(accept::Arguments),
    Bundle(bundle::Arguments),
    Submit(submit::Arguments),
    Spec(spec::Arguments),
    Gen(generate::Arguments),
    Stress(stress::Arguments),
    Bench(bench::Arguments),
    Merge(merge::Arguments),
    Completions(completions::Arguments),
}

pub fn main() -> ExitCode {
    let matches = Cli::command().try_get_matches().unwrap_or_else(|error| exit_with(error));
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| exit_with(error)).command;
    let exit = run(command, matches.subcommand().map_or(&matches, |(_, own)| own));
    let exit = exit.inspect_err(|error| console::error(&format!("{error:#}")));
    ExitCode::from(exit.unwrap_or(Exit::CouldNotJudge) as u8)
}

fn run(command: Command, matches: &ArgMatches) -> Result<Exit> {
    match command {
        Command::Test(arguments) => arguments.run(matches),
        Command::Run(arguments) => arguments.run(matches),
        Command::Debug(arguments) => arguments.run(matches),
        Command::Build(arguments) => arguments.run(),
        Command::List(arguments) => arguments.run(),
        Command::Verify(arguments) => arguments.run(matches),
        Command::Init(arguments) => arguments.run(),
        Command::New(arguments) => arguments.run(),
        Command::Listen(arguments) => arguments.run(),
        Command::Add(arguments) => arguments.run(),
        Command::Accept(arguments) => arguments.run(),
        Command::Bundle(arguments) => arguments.run(matches),
        Command::Submit(arguments) => arguments.run(matches),
        Command::Spec(arguments) => arguments.run(),
        Command::Gen(arguments) => arguments.run(),
        Command::Stress(arguments) => arguments.run(matches),
        Command::Bench(arguments) => arguments.run(matches),
        Command::Merge(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(Cli::command()),
    }
}

/// The parser's errors quote the arguments as they are, so an unusual one has to be escaped.
fn exit_with(error: clap::Error) -> ! {
    let is_unusual = |word: OsString| word.to_str().is_none_or(|word| escaped(word) != word);
    if error.use_stderr() && std::env::args_os().any(is_unusual) {
        console::eprint_line(sanitized(&error.to_string(), false).trim_end());
        std::process::exit(error.exit_code());
    }
    error.exit()
}
