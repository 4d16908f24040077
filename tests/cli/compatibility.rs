//! What a released version stored still opens, and its commands still give the same results.
//!
//! Each folder of `tests/released` was written by one release, and is never edited:
//!
//! - `workspace/` holds its problems, shard reports and, under `state/`, submission records. The
//!   library is left out, so that its Rust solutions meet today's.
//! - `commands.txt` holds blocks with an empty line between them, which run in order. A block is
//!   `$ ARGUMENTS`, then `exit STATUS`, then whatever the release printed for `--json`.
//!
//! To cover a new format, add a folder for the first release that writes it.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::fixture::{Fixture, Outcome, REPOSITORY};
use crate::mock_judges::{MockServer, Response};

/// Measurements, wording and digests, of which only the type is promised.
const FREE_FIELDS: [&str; 5] = ["cpu_ms", "wall_ms", "memory_kib", "message", "sources"];

#[test]
fn every_release_keeps_its_files_and_its_results() {
    let releases = fs::read_dir(Path::new(REPOSITORY).join("tests/released")).unwrap();
    assert!(releases.map(|release| replay(&release.unwrap().path())).sum::<usize>() > 0);
}

/// Returns how many commands there were.
fn replay(release: &Path) -> usize {
    let fixture = Fixture::new();
    let library = Path::new(REPOSITORY).join("problems/lib");
    for (from, to) in [(release.join("workspace/."), "."), (library, "problems/lib")] {
        Outcome::of(fixture.program("cp").arg("-R").arg(from).arg(to)).exits(0);
    }
    let judge = MockServer::start(|_| Response::new(500, ""));
    let commands = fs::read_to_string(release.join("commands.txt")).unwrap();
    let released = events(commands.lines().filter(|line| line.starts_with('{')));

    for block in commands.split("\n\n") {
        let mut lines = block.lines();
        let mut after = |prefix| lines.next().unwrap().strip_prefix(prefix).unwrap();
        let (arguments, status) = (after("$ "), after("exit "));
        let mut command = fixture.command(arguments);
        command.env("XDG_STATE_HOME", fixture.path("state")).env("no_proxy", "*");
        command.env("JUDGE_AOC_URL", judge.url()).env("JUDGE_AOC_TOKEN", "unused");
        command.env("JUDGE_LIBRARY_CHECKER_URL", judge.url());
        let outcome = Outcome::of(command.env_remove("JUDGE_LIBRARY_CHECKER_TOKEN"));

        let story = format!("{block}\n\nnow gives\n\n{}{}", outcome.stdout, outcome.stderr);
        assert_eq!(outcome.status, status.parse().ok(), "{story}");
        if arguments.contains("--json") {
            let (before, mut now) = (events(lines), events(outcome.stdout.lines()));
            now.retain(|new| released.iter().any(|old| old["event"] == new["event"]));
            assert_eq!(before.len(), now.len(), "{story}");
            for (old, new) in before.iter().zip(&now) {
                assert!(keeps(old, new), "{old} became {new} in\n{story}");
            }
        }
    }
    assert!(judge.requests("").is_empty(), "a record did not stop a second submission");
    commands.split("\n\n").count()
}

fn events<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Value> {
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether `new` has all that `old` had. It may have more fields.
fn keeps(old: &Value, new: &Value) -> bool {
    let Value::Object(fields) = old else { return old == new };
    fields.iter().all(|(key, old)| {
        new.get(key).is_some_and(|new| match FREE_FIELDS.contains(&key.as_str()) {
            true => std::mem::discriminant(old) == std::mem::discriminant(new),
            false => keeps(old, new),
        })
    })
}
