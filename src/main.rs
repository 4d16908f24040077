//! `judge`, a competitive-programming harness. `docs/architecture.md` is the map of this code.

mod accept;
mod bench;
mod build;
mod bundle;
mod check;
mod cli;
mod debug;
mod disk;
mod event;
mod explain;
mod generate;
mod heuristic;
mod import;
mod infer;
mod inputs;
mod judging;
mod list;
mod merge;
mod model;
mod process;
mod remote;
mod report;
mod run;
mod spec;
mod stress;
mod submit;
mod subtest;
mod test;
mod verify;
mod workspace;

fn main() -> std::process::ExitCode {
    process::enter(cli::main)
}

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
