//! Black-box tests of the real binary, a file a command or topic.

// Some helpers serve only the tests that need Unix. The Unix build still reports what no test uses.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

mod add;
mod building;
mod bundle;
mod bundle_check;
mod bundle_crates;
mod bundle_python;
mod drafting;
mod fixture;
mod graders;
mod init;
mod languages;
mod listen;
mod main_jobs;
mod manual;
mod manual_examples;
mod mock_judges;
mod new;
mod rebuilding;
mod reimport;
mod short_names;
mod skeletons;
mod subtests;
mod testers;
mod watching;
#[cfg(windows)]
mod windows;

// These need `sh`, links, signals or a pseudo-terminal.
#[cfg(unix)]
mod accept;
#[cfg(unix)]
mod bench;
#[cfg(unix)]
mod bench_search;
#[cfg(unix)]
mod case_layouts;
#[cfg(unix)]
mod checkers_and_interactors;
#[cfg(unix)]
mod comparing;
#[cfg(unix)]
mod compatibility;
#[cfg(unix)]
mod compilers;
#[cfg(unix)]
mod completion;
#[cfg(unix)]
mod debug;
#[cfg(unix)]
mod explaining;
#[cfg(unix)]
mod finding_cases;
#[cfg(unix)]
mod forking;
#[cfg(unix)]
mod generate;
#[cfg(unix)]
mod heuristics;
#[cfg(unix)]
mod hostile_files;
#[cfg(unix)]
mod interrupted_import;
#[cfg(unix)]
mod machine_faults;
#[cfg(unix)]
mod old_rust;
#[cfg(unix)]
mod overwriting;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod passes;
#[cfg(unix)]
mod polygon;
#[cfg(unix)]
mod private_copies;
#[cfg(unix)]
mod relinking;
#[cfg(unix)]
mod running;
#[cfg(unix)]
mod sandboxing;
#[cfg(unix)]
mod scored_packages;
#[cfg(unix)]
mod seeing;
#[cfg(unix)]
mod settings;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod stress_bugs;
#[cfg(unix)]
mod stress_case;
#[cfg(unix)]
mod stress_saving;
#[cfg(unix)]
mod stress_search;
#[cfg(unix)]
mod submit;
#[cfg(unix)]
mod subtasks;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod test;
#[cfg(unix)]
mod verify;
#[cfg(unix)]
mod watch;
#[cfg(unix)]
mod watch_keys;
