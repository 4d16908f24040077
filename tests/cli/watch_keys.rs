//! `judge test --watch` on a terminal.

use crate::fixture::{Fixture, has_tools};
use crate::subtests::lists;
use crate::terminal::Terminal;
use crate::watch::save;

/// The end of the list of keys, which is the last thing that each run prints.
const WAITING: &str = "quit";

/// The shell says at the end whether the settings of the terminal are as they were.
fn watching(fixture: &Fixture, target: &str) -> Terminal {
    let line = format!(
        "trap : INT; before=$(stty -g); $JUDGE test --watch {target}; \
         [ $before = $(stty -g) ] && echo terminal restored || echo terminal broken"
    );
    Terminal::start(fixture, &line)
}

#[test]
fn keys_rerun_show_everything_and_quit() {
    if !has_tools(&["script"]) {
        return;
    }
    let fixture = lists("print(sum(a))\nprint('tracing', file=sys.stderr)");
    let mut terminal = watching(&fixture, "a");
    assert!(!terminal.read_to(WAITING).contains("tracing"));
    assert!(terminal.types("v").read_to(WAITING).contains("tracing"));
    assert!(terminal.types("r").read_to(WAITING).contains("tracing"));
    let brief = terminal.types("v").read_to(WAITING);
    assert!(brief.contains("1 passed") && !brief.contains("tracing"), "{brief}");
    terminal.types("q").shows("terminal restored");
}

#[test]
fn ctrl_c_restores_the_terminal_too() {
    if !has_tools(&["script"]) {
        return;
    }
    let fixture = lists("print(sum(a))");
    watching(&fixture, "a").shows(WAITING).types("\x03").shows("terminal restored");
}

#[test]
fn on_a_folder_it_follows_the_problem_that_was_saved_last() {
    if !has_tools(&["script"]) {
        return;
    }
    let fixture = Fixture::new();
    for id in ["first", "second"] {
        fixture.write(&format!("problems/round/{id}/main.py"), "print(1)");
        fixture.case(&format!("cases/round/{id}/1"), "", "1\n");
    }
    let mut terminal = watching(&fixture, "round");
    terminal.shows(WAITING);
    for (id, other) in [("first", "second"), ("second", "first")] {
        save(&fixture, &format!("problems/round/{id}/main.py"), "print(2)");
        let screen = terminal.shows(&format!("WA round/{id}")).read_to(WAITING);
        assert!(screen.contains("0 passed, 1 failed") && !screen.contains(other), "{screen}");
    }
    terminal.types("a").shows("0 passed, 2 failed");
}

#[test]
fn keys_run_other_commands_on_the_solution_and_come_back() {
    if !has_tools(&["script"]) {
        return;
    }
    let fixture = lists("assert min(a) > 0\nprint(sum(a))");
    let mut terminal = watching(&fixture, "a");
    terminal.shows(WAITING).types("d").shows("judge debug a --case sample/1 --subtest 4");
    terminal.shows("(Pdb) ").types("p a\n").shows("[5, -1, 2, 9]").types("q\n").shows(WAITING);
    terminal.types("s").shows("judge stress a").shows("RE").shows(WAITING);
    terminal.types("b").shows("judge bench a").shows("input.spec").shows(WAITING);
    terminal.types("q").shows("terminal restored");
}
