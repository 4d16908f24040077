//! Imports that are killed, run out of space or may not write: the user's files stay whole, and
//! the next run gives what an undisturbed one would have.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::fixture::{Fixture, JUDGE, Outcome};
use crate::init::files;
use crate::listen::{ONCE, import, task};

const CASES: &str = "cases/codeforces/1/a";
const ADD: &str = "add codeforces/1/a more";

/// A workspace with an imported problem, a case of the user's among its samples, and cases to add.
fn in_use() -> Fixture {
    let fixture = Fixture::new();
    import(fixture.write("judge.toml", "").command(ONCE), &task(&["a", "b", "c"])).exits(0);
    fixture.case(&format!("{CASES}/sample/mine"), "own", "own");
    fixture.case("more/1", "1", "1").case("more/2", large(), "2");
    fixture
}

fn large() -> String {
    "7\n".repeat(5000)
}

/// It is told how to make a `judge` command from its arguments.
type Import = fn(&dyn Fn(&str) -> Command) -> Outcome;

/// Each way of writing a large file into the workspace.
const IMPORTS: [Import; 4] = [
    |command| import(command(ONCE), &task(&["x", &large()])),
    |command| Outcome::of(&mut command(ADD)),
    |command| Outcome::of(&mut command("add codeforces/1/a more/2.in more/2.ans")),
    |command| Outcome::of(&mut command("init")),
];

/// `judge`, with no file allowed past a few KiB. By default the system kills it in the middle of
/// the write; if `trap` ignores that signal, the write fails as on a full disk.
fn cramped(fixture: &Fixture, trap: &str, arguments: &str) -> Command {
    let mut shell = fixture.program("sh");
    shell.args(["-c", &format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" {arguments}"), JUDGE]);
    shell
}

fn recovers_from(disturbed: impl Fn(&Fixture, &str) -> Command, status: Option<i32>) {
    for run in IMPORTS {
        let (fixture, undisturbed) = (in_use(), in_use());
        let before = files(&fixture.root);
        let outcome = run(&|arguments| disturbed(&fixture, arguments));
        assert_eq!(outcome.status, status, "{outcome:?}");
        let mut after = files(&fixture.root);
        match status {
            Some(_) => _ = outcome.says("check its permissions and free space"),
            None => after.retain(|name, _| !name.contains("/.judge-staging/")),
        }
        assert!(after == before, "{:?}", after.keys());

        Outcome::of(fixture.program("chmod").args(["-R", "u+w", "."])).exits(0);
        for fixture in [&fixture, &undisturbed] {
            run(&|arguments| fixture.command(arguments)).exits(0);
        }
        assert!(files(&fixture.root) == files(&undisturbed.root));
    }
}

#[test]
fn a_kill_in_the_middle_of_a_write() {
    recovers_from(|fixture, arguments| cramped(fixture, "", arguments), None);
}

#[test]
fn a_full_disk() {
    recovers_from(|fixture, arguments| cramped(fixture, "trap '' XFSZ;", arguments), Some(2));
}

#[test]
fn a_read_only_workspace() {
    // Root may write anywhere, so it runs as nobody, who needs a copy of the program within reach.
    let tools = Fixture::new();
    let is_root = fs::metadata(&tools.root).unwrap().uid() == 0;
    Outcome::of(tools.program("cp").args([JUDGE, "judge"])).exits(0);
    Outcome::of(tools.program("chmod").args(["-R", "a+rX", ".."])).exits(0);
    let read_only = |fixture: &Fixture, arguments: &str| {
        Outcome::of(fixture.program("sh").args(["-c", "chmod a+rX .. && chmod -R a+rX,a-w ."]))
            .exits(0);
        let mut command = fixture.program(tools.path("judge"));
        command.args(arguments.split(' '));
        if is_root {
            command.uid(65534).gid(65534);
        }
        command
    };
    recovers_from(read_only, Some(2));
}

#[test]
fn a_kill_between_the_renames_that_swap_the_samples() {
    let again = |fixture: &Fixture| import(fixture.command(ONCE), &task(&["x"])).exits(0);
    let undisturbed = in_use();
    again(&undisturbed);
    for new_set_is_in_place in [false, true] {
        let fixture = in_use();
        let cases = fixture.path(CASES);
        fs::rename(cases.join("sample"), cases.join(".sample-old")).unwrap();
        if new_set_is_in_place {
            for name in ["1.in", "1.ans", ".imported"] {
                let path = format!("{CASES}/sample/{name}");
                fixture.write(&path, undisturbed.read(&path));
            }
            fs::remove_file(cases.join(".sample-old/2.in")).unwrap();
        }
        again(&fixture);
        assert!(files(&fixture.root) == files(&undisturbed.root));
    }
}

#[test]
fn imports_at_the_same_time_lose_nothing() {
    let fixture = in_use();
    fixture.judge("init").exits(0);
    std::thread::scope(|scope| {
        for number in 0..4 {
            let fixture = &fixture;
            scope.spawn(move || fixture.judge(&format!("new p{number}")).exits(0));
            scope.spawn(move || {
                fixture.judge_with_input("add codeforces/1/a", &number.to_string()).exits(0)
            });
        }
    });
    assert_eq!(fixture.read("problems/Cargo.toml").matches("/main.rs").count(), 5);
    assert_eq!(files(&fixture.path(CASES).join("own")).len(), 4);
}
