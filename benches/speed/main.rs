//! `scripts/bench` compares `judge` with the same work done without a harness, and with other tools.
//!
//! Each topic sets up a [`Workspace`], runs [`comparison::Comparison`]s in it and adds rows to the
//! table. A missed target is only marked, because the machine may be busy. A failed command is an error.

mod command;
mod comparison;
mod other_tools;
mod table;
mod topics;
mod workspace;

use std::env;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, bail};

use table::Table;
use workspace::Workspace;

/// Set after the restart: `offline`, or `online` if the network could not be turned off.
const NETWORK: &str = "JUDGE_BENCH_NETWORK";

fn main() -> Result<ExitCode> {
    // `cargo test --all-targets` starts this too, unoptimised and without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let wanted: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let names = topics::ALL.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no topic `{unknown}`; the topics are {}", names.join(", "));
    }
    if env::var_os(NETWORK).is_none() {
        return Ok(if restart()?.status()?.success() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        });
    }

    for reason in other_tools::skipped() {
        println!("skipped: {reason}");
    }
    let mut table = Table::start();
    let mut exit = ExitCode::SUCCESS;
    for (name, measure) in topics::ALL {
        if (wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
            && let Err(error) =
                Workspace::new(name).and_then(|workspace| measure(&workspace, &mut table))
        {
            eprintln!("error: the topic `{name}` is broken: {error:#}");
            exit = ExitCode::FAILURE;
        }
    }
    table.finish();
    Ok(exit)
}

/// This program again, without a network. So every side is measured in the same environment, and no
/// sample includes the time to enter it.
fn restart() -> Result<Command> {
    let probe = Command::new("unshare").args(["-rn", "true"]).stderr(Stdio::null()).status();
    let is_offline = probe.is_ok_and(|status| status.success());
    let mut command = Command::new(if is_offline { "unshare" } else { "env" });
    if is_offline {
        command.arg("-rn");
    }
    command.arg(env::current_exe()?).args(env::args_os().skip(1));
    command.env(NETWORK, if is_offline { "offline" } else { "online" });

    // Cargo's library path slows the start of every program, which would make each ratio look better.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.ends_with("_LIBRARY_PATH") || text.starts_with("CARGO") && text != "CARGO_HOME" {
            command.env_remove(&name);
        }
    }
    Ok(command)
}

fn is_offline() -> bool {
    env::var(NETWORK).is_ok_and(|network| network == "offline")
}
