//! Problems that run a solution more than once on each case.

use crate::fixture::Fixture;

/// It first turns `encode N` into N + 1, and then `decode M` into M - 1.
pub const SOLUTION: &str =
    "read -r job n\nif [ $job = encode ]; then echo $((n + 1)); else echo $((n - 1)); fi";
/// It keeps the number in a file, and sends nothing.
const CHEAT: &str = "read -r job n\nif [ $job = encode ]; then echo $n > kept; echo 0; \
                     else cat kept 2>/dev/null || echo 0; fi";

const ICPC_CHECKER: &str = r#"read -r job n < "$1"; read -r said
if [ $job = encode ]; then echo $n > "$3/secret"; echo "decode $said" > "$3/nextpass.in"; exit 42; fi
[ "$said" = "$(cat "$3/secret")" ] && exit 42
echo "decoded $said" > "$3/judgemessage.txt"; exit 43"#;

fn problem(settings: &str, jury: &str, code: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", SOLUTION).write("cheat.sh", CHEAT);
    fixture.write("problems/a/problem.toml", format!("time_limit = 20\npasses = 2\n{settings}"));
    fixture.write(&format!("problems/a/{jury}.sh"), code).case("cases/a/1", "encode 7\n", "7\n");
    fixture
}

#[test]
fn only_what_the_jury_passes_on_reaches_the_next_pass() {
    let testlib_checker = r#"read -r job n < "$1"
        if [ $job = encode ]; then echo "decode $(cat "$2")"; else cmp -s "$2" "$3"; fi"#;
    let testlib_interactor = r#"cat "$1"; read -r job n < "$1"; read -r said
        if [ $job = encode ]; then echo "decode $said" > "$2"; else [ "$said" = "$(cat "$3")" ]; fi"#;
    let icpc_interactor = format!("cat \"$1\"\n{ICPC_CHECKER}");
    let table = [
        ("protocol = 'icpc'", "checker", ICPC_CHECKER),
        ("protocol = 'icpc'", "interactor", &icpc_interactor),
        ("", "checker", testlib_checker),
        ("", "interactor", testlib_interactor),
    ];
    for (settings, jury, code) in table {
        let fixture = problem(settings, jury, code);
        fixture.judge("test a --json").exits(0).has_verdicts("1=AC");
        fixture.judge("test a --command 'sh cheat.sh'").exits(1).says("pass 2: ").says("decode 0");
        assert!(!fixture.path("kept").exists());
    }
}

#[test]
fn a_failure_ends_the_case_in_its_own_pass() {
    let fixture = problem("protocol = 'icpc'", "checker", ICPC_CHECKER);
    fixture.judge("test a --command 'exit 3'").exits(1).says("pass 1: exit status 3");
    fixture.write("problems/a/main.sh", "read -r job n; echo 1; [ $job = encode ]");
    fixture.judge("test a").exits(1).says("pass 2: exit status 1");
}

#[test]
fn a_jury_that_breaks_the_rules_of_passes_is_an_error() {
    let table = [
        (
            "protocol = 'icpc'",
            "echo again 1 > \"$3/nextpass.in\"; exit 42",
            "asks for pass 3, but the limit is 2",
        ),
        (
            "protocol = 'icpc'",
            "echo again 1 > \"$3/nextpass.in\"; exit 43",
            "but wrote nextpass.in",
        ),
        ("protocol = 'cms'", "echo 1", "cannot also print the input of the next pass"),
        ("", "exit 0", "wrote no input for the next pass"),
    ];
    for (settings, checker, message) in table {
        problem(settings, "checker", checker).judge("test a").exits(2).says(message);
    }
    problem("", "brute", "")
        .judge("test a")
        .exits(2)
        .says("`passes` needs a checker or an interactor");
    problem("", "checker", "")
        .judge("test a --passes 0")
        .exits(2)
        .says("is not a number of passes");
}

#[test]
fn a_multi_pass_package_is_verified() {
    let fixture = Fixture::new();
    fixture.with_shell_language().case("p/data/secret/1", "encode 7\n", "");
    fixture.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: multi-pass\nlimits: {time_limit: 20}",
    );
    fixture.write("p/output_validator/check.sh", ICPC_CHECKER);
    fixture
        .write("p/submissions/accepted/a.sh", SOLUTION)
        .write("p/submissions/wrong_answer/b.sh", CHEAT);
    fixture.judge("verify p").exits(0).says("2 as expected").says("2 passes");
}

#[test]
fn a_checker_that_needs_an_answer_gives_no_verdict_without_one() {
    let checker = r#"read -r job n < "$1"
        if [ $job = encode ]; then echo "decode $(cat "$2")"; else cmp -s "$2" "$3"; fi"#;
    let fixture = problem("", "checker", checker);
    std::fs::remove_file(fixture.path("cases/a/1.ans")).unwrap();
    fixture.judge("test a --json").has_verdicts("1=RAN");
    fixture.judge("accept a --case 1").exits(0);
    assert_eq!(fixture.read("cases/a/1.ans"), "7\n");
}
