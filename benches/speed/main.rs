//! `scripts/bench`: `judge` beside the bare cost of the same work, and beside its peers.
//!
//! Each topic sets up a [`lab::Lab`], holds [`race::Race`]s in it and adds rows to the table. A missed
//! target is only marked, since it may be the machine's fault; a run that goes wrong is an error.

mod lab;
mod peers;
mod race;
mod run;
mod table;
mod topics;

use std::env;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, bail};

use lab::Lab;
use table::Table;

/// Set once the surroundings are prepared: `offline`, or `online` where that could not be had.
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
        return Err(restart()?.exec().into());
    }

    for absence in peers::absences() {
        println!("skipped: {absence}");
    }
    let mut table = Table::start();
    let mut exit = ExitCode::SUCCESS;
    for (name, measure) in topics::ALL {
        if (wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
            && let Err(error) = Lab::new(name).and_then(|lab| measure(&lab, &mut table))
        {
            eprintln!("error: the topic `{name}` is broken: {error:#}");
            exit = ExitCode::FAILURE;
        }
    }
    table.finish();
    Ok(exit)
}

/// This program again, with no network, so that every side is measured in the same surroundings
/// and none pays for entering them.
fn restart() -> Result<Command> {
    let probe = Command::new("unshare").args(["-rn", "true"]).stderr(Stdio::null()).status();
    let is_offline = probe.is_ok_and(|status| status.success());
    let mut command = Command::new(if is_offline { "unshare" } else { "env" });
    command.args(is_offline.then_some("-rn")).arg(env::current_exe()?).args(env::args_os().skip(1));
    command.env(NETWORK, if is_offline { "offline" } else { "online" });

    // Cargo's library path slows the start of every program, which would flatter each ratio.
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
