//! Seeing what a program did: `-v`, stderr, warnings, `run --case` and `build`.

use std::fs;

use crate::fixture::{Fixture, Outcome, has_tools};

fn shell(main: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", main);
    fixture
}

fn numbers(count: usize) -> String {
    (1..=count).map(|number| format!("n{number}\n")).collect()
}

fn on_screen_of(lines: &str, fixture: &Fixture, arguments: &str) -> Outcome {
    Outcome::of(fixture.command(arguments).env("LINES", lines))
}

/// The contents of the file that the report names after `label`.
fn file_after(label: &str, fixture: &Fixture, report: &str) -> String {
    let path = report.split_once(label).unwrap().1.lines().next().unwrap();
    fs::read_to_string(fixture.root.join(path.trim())).unwrap()
}

#[test]
fn verbose_shows_every_case_in_full_even_if_it_passes() {
    let fixture = shell("wc -l; seq -f 'debug %g' 300 >&2");
    fixture.case("cases/a/1", numbers(200), "200\n").case("cases/a/2", "other\n", "1\n");
    fixture.judge("test a").exits(0).never_says("debug").never_says("n1");
    let outcome = fixture.judge("test a -v").exits(0).says("    n200\n").says("    other\n");
    outcome.says("output\n    200\n").says("    debug 1\n").says("    debug 300\n");
}

#[test]
fn the_view_fits_the_terminal_but_never_cuts_a_short_input() {
    let fixture = shell("echo 0");
    fixture.case("cases/a/1", numbers(13), "yes\n");
    on_screen_of("10", &fixture, "test a").exits(1).says("    n13\n");
    fixture.case("cases/a/1", numbers(60), "yes\n");
    on_screen_of("40", &fixture, "test a").says("first 10 of 60 lines").never_says("n11");
    on_screen_of("100", &fixture, "test a").says("    n60\n");
}

#[test]
fn a_long_stderr_is_whole_in_a_file() {
    let fixture = shell("seq -f 'n%g' 100000 >&2");
    let report = fixture.case("cases/a/1", "", "1\n").judge("test a").exits(1).says("n100000\n");
    assert_eq!(file_after("full stderr:", &fixture, &report.stdout), numbers(100_000));
}

#[test]
fn an_endless_stderr_keeps_its_start_and_its_end() {
    let fixture = Fixture::with_own_cache();
    let main = "{ echo first; head -c 80000000 /dev/zero | tr '\\0' .; echo last; } >&2";
    fixture.with_shell_language().write("problems/a/main.sh", main);
    let report = fixture.case("cases/a/1", "", "1\n").judge("test a --time-limit 60s").exits(1);
    let log = file_after("full stderr:", &fixture, &report.stdout);
    assert!(log.starts_with("first\n") && log.ends_with("last\n"));
    assert!(log.len() < 65 << 20 && log.contains("left out a part"));
}

#[test]
fn a_long_transcript_is_whole_in_a_file() {
    let fixture = shell("while read -r word; do echo \"$word\"; done");
    let interactor = "for n in $(seq 2000); do echo \"n$n\"; read -r _; done; exit 1";
    fixture.write("problems/a/interactor.sh", interactor).write("cases/a/1.in", "");
    fixture.write("problems/a/problem.toml", "time_limit = 60");
    let report = fixture.judge("test a").exits(1).says("solution > n2000");
    let transcript = file_after("full transcript:", &fixture, &report.stdout);
    assert_eq!(transcript.lines().count(), 4000);
    assert!(transcript.starts_with("< n1\n> n1\n"), "{transcript}");
}

#[test]
fn debug_output_keeps_its_colours_and_no_other_escapes() {
    let fixture = shell(r"printf '\033[1;35mpink\033[0m \033[2J\033]0;title\007 \033[36mopen' >&2");
    fixture.case("cases/a/1", "", "1\n");
    let coloured = Outcome::of(fixture.command("test a").env("CLICOLOR_FORCE", "1"));
    let coloured = coloured.says("\x1b[1;35mpink").says("\x1b[36mopen\x1b[0m\n").says(r"\x1B[2J");
    coloured.never_says("\x1b[2J").never_says("\x1b]").never_says("\x07");
    fixture.judge("test a").says("    pink ").never_says("\x1b");
}

#[test]
fn warnings_are_shown_once_per_edit_and_are_always_in_json() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    fixture.write("a.cpp", "int main() { int forgotten; }").case("1", "", "");
    fixture.judge("test a.cpp").exits(0).says("unused variable");
    fixture.judge("test a.cpp").exits(0).never_says("unused variable");
    let build = &fixture.judge("test a.cpp --json").events("build")[0];
    assert!(build["warnings"].as_str().unwrap().contains("a.cpp:1:18: warning: unused variable"));
    fixture.judge("build a.cpp").exits(0).says("unused variable");
    fixture.write("a.cpp", "int main() { int forgotten;  }");
    fixture.judge("test a.cpp").says("unused variable");
}

#[test]
fn the_debug_build_says_nothing_when_it_finds_nothing_new() {
    let fixture = Fixture::new();
    fixture.write("a.rs", r#"fn main() { println!("no") }"#).case("1", "", "yes\n");
    fixture.judge("test a.rs").exits(1).never_says("debug build");
    fixture.write("a.rs", r#"fn main() { panic!("known") }"#);
    fixture.judge("test a.rs").exits(1).says("known at a.rs:1").never_says("debug build");
}

#[test]
fn an_output_with_the_shape_of_the_answer_mentions_checkers() {
    let fixture = shell("echo 3 1 2");
    let advice = "add a checker: judge new a --with checker";
    fixture.case("cases/a/1", "", "1 3 2\n").judge("test a").exits(1).says(advice);
    fixture.case("cases/a/1", "", "1 3\n").judge("test a").exits(1).never_says("checker");
    fixture.write("problems/a/main.sh", "echo NO").case("cases/a/1", "", "YES\n");
    fixture.judge("test a").exits(1).never_says("checker");
}

#[test]
fn run_takes_its_input_from_a_case_and_the_end_of_a_name_is_enough() {
    let fixture = shell("cat; echo debug >&2");
    fixture.case("cases/a/sample/1", "one\r\n", "").case("cases/a/sample/11", "eleven\n", "");
    assert_eq!(fixture.judge("run a --case 1").exits(0).says("debug").stdout, "one\n");
    fixture.judge("test a --case 11 --json").has_verdicts("sample/11=WA");
    fixture.case("cases/a/big-5", "", "").judge("test a --case 5 --json").has_verdicts("big-5=AC");
    fixture.judge("run a --case 7").exits(2).says("no case matches `7`");
    fixture.case("cases/a/own/1", "", "").judge("run a --case 1").exits(2).says("own/1");
    fixture.case("cases/a/1", "exact\n", "");
    assert_eq!(fixture.judge("run a --case 1").exits(0).stdout, "exact\n");
}

#[test]
fn build_prints_only_a_command_that_starts_the_program() {
    let fixture = Fixture::new();
    fixture
        .write("my a.rs", r#"fn main() { print!("rust") }"#)
        .write("my b.py", "print('py', end='')");
    for (file, output) in [("my a.rs", "rust"), ("my b.py", "py")] {
        let command = fixture.judge(&format!("build '{file}'")).exits(0).stdout;
        let mut elsewhere = fixture.program("sh");
        assert_eq!(Outcome::of(elsewhere.current_dir("/").args(["-c", &command])).stdout, output);
    }
    let broken = fixture.write("c.rs", "fn main() { x }").judge("build c.rs").exits(1);
    assert_eq!(broken.says("cannot find value").stdout, "");
}
