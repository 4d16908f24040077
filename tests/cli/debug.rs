//! `judge debug`, with the real debuggers.

use std::os::unix::fs::symlink;

use crate::fixture::{Fixture, Outcome, has_tools};
use crate::subtests::lists;
use crate::terminal::Terminal;

const CPP: &str = "#include <cstdio>\n#include <vector>\nint main() {\n\
    int index; scanf(\"%d\", &index);\n\
    std::vector<int> list(3); printf(\"%d\\n\", list.at(index));\n}\n";
const RUST: &str = "fn main() {\n\
    let index: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n\
    let list = vec![0; 3]; println!(\"{}\", list[index]);\n}\n";

/// The second case crashes.
fn indexing(file: &str, source: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write(file, source).case("1", "1\n", "0\n").case("2", "77\n", "0\n");
    fixture
}

fn debugging(fixture: &Fixture, arguments: &str) -> Terminal {
    Terminal::start(fixture, &format!("$JUDGE debug {arguments}; echo status $?"))
}

#[test]
fn gdb_stops_in_the_solutions_own_line_on_the_case_that_failed() {
    if !has_tools(&["script", "gdb", "g++"]) {
        return;
    }
    for (file, source, place) in [("a.cpp", CPP, "a.cpp:5"), ("a.rs", RUST, "a.rs:3")] {
        let fixture = indexing(file, source);
        fixture.judge(&format!("test {file} --explain=false")).exits(1);
        let mut terminal = debugging(&fixture, file);
        terminal.shows(" on 2").shows("In your code").shows(place).shows("(gdb) ");
        terminal.types("p index\n").shows("$1 = 77");
        terminal.types("p list\n").shows("= {0, 0, 0}").types("q\n").shows("status 0");
    }
}

#[test]
fn without_a_crash_it_stops_at_the_first_line() {
    if !has_tools(&["script", "gdb", "g++"]) {
        return;
    }
    let fixture = indexing("a.cpp", CPP);
    let mut terminal = debugging(&fixture, "a.cpp --case 1");
    terminal.shows("It ran to its end").shows("a.cpp:4").shows("(gdb) ");
    terminal.types("n\n").shows("(gdb) ").types("p index\n").shows("$1 = 1");
}

#[test]
fn lldb_is_used_where_there_is_no_gdb() {
    if !has_tools(&["script", "lldb", "g++"]) {
        return;
    }
    let fixture = indexing("a.cpp", CPP);
    fixture.write("bin/.keep", "");
    for tool in ["g++", "as", "ld"] {
        symlink(which::which(tool).unwrap(), fixture.path("bin").join(tool)).unwrap();
    }
    let mut command = fixture.command("debug a.cpp --case 1");
    let outcome = Outcome::of(command.env("PATH", fixture.path("bin"))).exits(2);
    outcome.says("no debugger is installed; install gdb");

    fixture.script("bin/lldb", &format!("exec {} \"$@\"", which::which("lldb").unwrap().display()));
    let mut terminal = Terminal::start(&fixture, "PATH=$PWD/bin $JUDGE debug a.cpp --case 2");
    terminal.shows("a.cpp:4").types("n\n").shows("a.cpp:5").types("p index\n").shows("= 77");
}

#[test]
fn pdb_keeps_the_keyboard_while_the_solution_reads_a_sub_test() {
    if !has_tools(&["script"]) {
        return;
    }
    let fixture = lists("assert min(a) > 0\nprint(sum(a))");
    let mut terminal = debugging(&fixture, "a --subtest 4");
    terminal.shows("sub-test 4 of 5").shows("AssertionError").shows("(Pdb) ");
    terminal.types("p t, a\n").shows("(0, [5, -1, 2, 9])").types("q\n").shows("status 0");
}

#[test]
fn what_cannot_be_debugged_gets_the_next_step() {
    let fixture = indexing("a.py", "");
    fixture.judge("debug a.py").exits(2).says("no case has failed").says("--case");
    fixture.judge("debug a.py --case 1 --sandbox").exits(2).says("--sandbox=false");
    fixture.with_shell_language().write("a.sh", "");
    fixture.judge("debug a.sh --case 1").exits(2).says("`judge build a.sh` prints the command");
}
