//! The groups, points and runs of Polygon packages.

use crate::fixture::Fixture;
use crate::passes::SOLUTION;

/// The solution prints its input.
fn package(judging: &str, testset: &str, assets: &str, inputs: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a.sh", "cat").write(
        "p/problem.xml",
        format!(
            "<problem><judging {judging}><testset name='tests'><time-limit>20000</time-limit>\
             <test-count>{}</test-count><input-path-pattern>tests/%02d</input-path-pattern>\
             <answer-path-pattern>tests/%02d.a</answer-path-pattern>{testset}</testset></judging>\
             <assets>{assets}</assets></problem>",
            inputs.len()
        ),
    );
    for (number, input) in (1..).zip(inputs) {
        fixture
            .write(&format!("p/tests/0{number}"), format!("{input}\n"))
            .write(&format!("p/tests/0{number}.a"), "1\n");
    }
    fixture
}

const TEST: &str = "test a.sh --cases p --json";
const CHECKER: &str = "<checker><source path='check.sh'/></checker>";
const GROUPS: &str = "<tests><test group='e' points='10'/><test group='e' points='30'/>\
    <test group='c' points='60'/><test group='c'/></tests><groups><group name='e' points-policy='each-test'/>\
    <group name='c' points='60' points-policy='complete-group'></group></groups>";

#[test]
fn groups_follow_their_policies_and_dependencies() {
    package("", GROUPS, "", &["0", "1", "1", "1"])
        .judge(TEST)
        .exits(1)
        .has_scores("e=30/40 c=60/60 90/100");
    package("", GROUPS, "", &["1", "1", "1", "0"]).judge(TEST).has_scores("e=40/40 c=0/60 40/100");
    let dependent =
        GROUPS.replace("</group>", "<dependencies><dependency group='e'/></dependencies></group>");
    package("", &dependent, "", &["0", "1", "1", "1"])
        .judge(TEST)
        .has_scores("e=30/40 c=0/60 30/100");
    package("", "<tests><test points='0.0'/></tests>", "", &["1"])
        .judge(TEST)
        .exits(0)
        .has_scores("");
    package("", &GROUPS.replacen("60", "50", 1), "", &["1"; 4])
        .judge(TEST)
        .exits(2)
        .says("its tests add up to 50");
}

#[test]
fn a_checkers_points_are_those_of_the_test_or_a_percentage() {
    let points = r#"echo "points $(cat "$2")" >&2; exit 7"#;
    let percent = "treat-points-from-checker-as-percent='true'";
    let fixture = package(percent, GROUPS, CHECKER, &["100", "50", "100", "25"]);
    fixture.write("p/check.sh", points).judge(TEST).has_scores("e=25/40 c=15/60 40/100");
    let fixture = package("", GROUPS, CHECKER, &["10", "3", "60", "60"]);
    let outcome = fixture.write("p/check.sh", points).judge(TEST);
    outcome.has_verdicts("01=AC 02=WA 03=RAN 04=RAN").has_scores("e=13/40");
}

#[test]
fn the_second_run_gets_what_the_interactor_wrote() {
    let interactor = r#"cat "$1"; read -r job n < "$1"; read -r said
        if [ $job = encode ]; then echo "decode $said"; else echo "$said"; fi > "$2""#;
    for runs in ["", "<runs><run>1</run></runs>", "<runs><run>1</run><run>2</run></runs>"] {
        let assets = format!("{CHECKER}<interactor><source path='talk.sh'/>{runs}</interactor>");
        let fixture = package("run-count='2'", "", &assets, &["encode 7"]);
        fixture
            .write("p/talk.sh", interactor)
            .write("p/check.sh", r#"[ "encode $(cat "$2")" = "$(cat "$1")" ]"#);
        fixture.write("a.sh", SOLUTION).judge(TEST).exits(0).has_verdicts("01=AC");
        fixture.write("a.sh", "read -r line; echo 1").judge(TEST).exits(1).says("pass 2: ");
    }
    package("run-count='2'", "", CHECKER, &["1"])
        .write("p/check.sh", "")
        .judge(TEST)
        .exits(2)
        .says("is not judged");
}
