//! ICPC packages with scores, in both formats, and their input validators.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::fixture::Fixture;
use crate::verify::expectations;

const LEGACY: &str = "type: scoring\nlimits: {time_limit: 20}\n";
const CURRENT: &str = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 20}\n";
const TEST: &str = "test a.sh --cases p --json";

/// `a.sh` prints its input, and each answer is `1`. `groups` are folders below `data`.
fn package(description: &str, groups: &[(&str, &str)], cases: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a.sh", "cat").write("p/problem.yaml", description);
    let name = if description.contains("2025") { "test_group.yaml" } else { "testdata.yaml" };
    for (folder, yaml) in groups {
        fixture.write(&format!("p/data/{folder}/{name}"), yaml);
    }
    for (name, input) in cases {
        fixture.case(&format!("p/data/{name}"), format!("{input}\n"), "1\n");
    }
    fixture
}

/// It rejects 0, and writes any other output to `file`.
fn with_validator(fixture: &Fixture, folder: &str, file: &str) {
    let code = format!("read -r n; [ $n = 0 ] && exit 43; echo $n > \"$3/{file}\"; exit 42");
    fixture.write(&format!("p/{folder}/check.sh"), code);
}

const SUBTASKS: [(&str, &str); 5] = [
    (".", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
    ("sample", "accept_score: 0\nrange: 0 0\ngrader_flags: first_error"),
    ("secret", "grader_flags: first_error accept_if_any_accepted"),
    ("secret/g1", "on_reject: break\naccept_score: 40\nrange: 0 40\ngrader_flags: min"),
    ("secret/g2", "on_reject: break\naccept_score: 60\nrange: 0 60\ngrader_flags: min"),
];

#[test]
fn the_default_grader_follows_its_flags() {
    let cases = [("secret/1", "3"), ("secret/10", "0"), ("secret/2", "5")];
    let table = [
        ("on_reject: Continue\r\ngrader_flags:  ALWAYS_ACCEPT", "8"),
        ("on_reject: continue\ngrader_flags: accept_if_any_accepted max", "5"),
        ("on_reject: continue\nreject_score: 1\ngrader_flags: always_accept min avg", "3"),
        // The format's order is 1, 10, 2.
        ("grader_flags: always_accept", "3"),
        ("on_reject: continue", "0"),
    ];
    for (settings, score) in table {
        let fixture =
            package(&format!("{LEGACY}validation: custom score"), &[("secret", settings)], &cases);
        with_validator(&fixture, "output_validators", "score.txt");
        assert_eq!(
            fixture.judge(TEST).exits(1).events("score")[0]["score"].to_string(),
            score,
            "{settings}"
        );
    }
}

#[test]
fn legacy_submissions_are_held_to_their_folders_and_grades() {
    let cases =
        [("sample/1", "0"), ("secret/g1/1", "1"), ("secret/g2/1", "0"), ("secret/g2/2", "2")];
    let fixture = package(LEGACY, &SUBTASKS, &cases);
    fixture.judge(TEST).exits(1).has_scores("sample=0/0 secret/g1=40/40 secret/g2=0/60 40/100");
    let submissions = [
        ("accepted/a.sh", "echo 1"),
        (
            "partially_accepted/b.sh",
            "# @EXPECTED_GRADES@ AC WA\nread -r n; [ $n = 2 ] && exit 1; echo $n",
        ),
        ("partially_accepted/c.sh", "# @EXPECTED_GRADES@ AC TLE\ncat"),
        ("partially_accepted/d.sh", "echo 1"),
        ("partially_accepted/e.sh", "echo 0"),
        ("partially_accepted/f.sh", "# @EXPECTED_GRADES@ AC\ncat"),
        // Its first error in `secret` is what counts.
        ("wrong_answer/g.sh", "read -r n; [ $n = 0 ] && exit 1; echo 7"),
        ("wrong_answer/h.sh", "read -r n; [ $n = 1 ] && exit 1; echo 7"),
    ];
    for (name, code) in submissions {
        fixture.write(&format!("p/submissions/{name}"), code);
    }
    let outcome = fixture.judge("verify p --json -j 1").exits(1);
    assert_eq!(
        expectations(&outcome).replace("partially_accepted/", ""),
        "accepted/a.sh=true b.sh=true c.sh=false d.sh=false e.sh=false f.sh=null \
         wrong_answer/g.sh=true wrong_answer/h.sh=false "
    );
    // No group goes on after its first rejection, so b.sh never gets the last case.
    let is_of_b = |case: &&Value| case["solution"] == "partially_accepted/b.sh";
    assert_eq!(outcome.events("case").iter().filter(is_of_b).count(), 3);
    outcome.says("expected TLE on secret/g2, but got WA").says("the full score of 100");
}

#[test]
fn a_custom_grader_gets_the_results_of_its_members() {
    let groups =
        [("secret", "grading: custom\ngrader_flags: 10\nrange: 0 100"), (".", "range: 0 100")];
    let fixture = package(
        &format!("{LEGACY}validation: custom score"),
        &groups,
        &[("secret/1", "2"), ("secret/2", "4.5")],
    );
    with_validator(&fixture, "output_validators", "score.txt");
    fixture.judge(TEST).exits(2).says("has no grader");
    fixture.write(
        "p/graders/g.sh",
        r#"awk -v k="$1" '$1 == "AC" { s += $2 } END { print "AC", s * k }'"#,
    );
    fixture.judge(TEST).exits(0).has_scores("secret=65/100 65/100");
    let table = [
        ("echo AC 101", "outside its range"),
        ("echo AC lots", "printed `AC lots`"),
        ("exit 3", "exit status 3"),
    ];
    for (grader, message) in table {
        fixture.write("p/graders/g.sh", grader).judge(TEST).exits(2).has_scores("").says(message);
    }
}

const GROUPS: [(&str, &str); 2] = [
    ("secret/g1", "max_score: 40\nscore_aggregation: sum"),
    ("secret/g2", "max_score: 60\nscore_aggregation: min\nrequire_pass: sample"),
];

#[test]
fn a_score_file_or_a_multiplier_gives_a_part_of_a_case() {
    for (file, [half, full, quarter]) in
        [("score.txt", ["10", "20", "15"]), ("score_multiplier.txt", ["0.5", "1", "0.25"])]
    {
        let cases = [
            ("sample/1", half),
            ("secret/g1/1", half),
            ("secret/g1/2", full),
            ("secret/g2/1", quarter),
        ];
        let fixture = package(CURRENT, &GROUPS, &cases);
        with_validator(&fixture, "output_validator", file);
        let outcome = fixture
            .judge(TEST)
            .exits(1)
            .has_verdicts("sample/1=AC secret/g1/1=WA secret/g1/2=AC secret/g2/1=WA");
        outcome.has_scores("sample=0/0 secret/g1=30/40 secret/g2=15/60 45/100");

        fixture.write("p/submissions/accepted/a.sh", "cat");
        for (rule, status) in [
            ("score: 45", 0),
            ("score: [46, 50]", 1),
            ("secret/g*: {score: [15, 30]}", 0),
            ("secret/g2: {score: 30}", 1),
            ("secret/g3: {score: 0}", 2),
        ] {
            fixture
                .write("p/submissions/submissions.yaml", format!("accepted/a.sh:\n  {rule}"))
                .judge("verify p")
                .exits(status);
        }
        fixture
            .write("p/data/sample/1.in", "0\n")
            .judge(TEST)
            .has_scores("sample=0/0 secret/g1=30/40 secret/g2=0/60 30/100");
    }
}

#[test]
fn a_score_that_the_format_forbids_is_an_error_of_the_validator() {
    let (score, multiplier) =
        ("echo 1 > \"$3/score.txt\";", "echo 1 > \"$3/score_multiplier.txt\";");
    let table = [
        ("", format!("{score} {multiplier} exit 42"), "score.txt and score_multiplier.txt"),
        ("", format!("{score} exit 43"), "an output that it rejects"),
        ("max_score: 0.5", format!("{score} exit 42"), "not between 0 and 0.5"),
        ("score_aggregation: pass-fail", format!("{score} exit 42"), "its group is pass-fail"),
        ("max_score: unbounded", format!("{multiplier} exit 42"), "no maximum score"),
        ("max_score: unbounded", "exit 42".into(), "got no score"),
    ];
    for (settings, validator, message) in table {
        let fixture = package(CURRENT, &[("secret", settings)], &[("secret/1", "1")]);
        fixture
            .write("p/output_validator/check.sh", validator)
            .judge(TEST)
            .exits(2)
            .has_scores("")
            .says(message);
    }
}

#[test]
fn bad_groups_get_an_error_with_their_file() {
    let table = [
        (CURRENT, "max_score: 30", "max_score: 60", "add up to 90, not 100"),
        (
            CURRENT,
            "max_score: 40",
            "{}",
            "g2/test_group.yaml: the pass-fail group secret/g2 needs a max_score",
        ),
        (CURRENT, "max_score: 40", "max_score: lots", "`lots` is not a number"),
        (
            CURRENT,
            "{max_score: 40, require_pass: secret/g2}",
            "{max_score: 60, require_pass: [secret/g1]}",
            "has a cycle",
        ),
        (
            CURRENT,
            "max_score: 40",
            "{max_score: 60, require_pass: g1}",
            "`g1`, which is not a group",
        ),
        (LEGACY, "range: 100", "", "`range` in p/data/secret/g1/testdata.yaml"),
        (LEGACY, "", "grader_flags: mean", "no flag `mean`"),
    ];
    let cases = [("secret/g1/1", "1"), ("secret/g2/1", "1")];
    for (description, first, second, message) in table {
        package(description, &[("secret/g1", first), ("secret/g2", second)], &cases)
            .judge(TEST)
            .exits(2)
            .says(message);
    }
    package(CURRENT, &GROUPS, &cases[..1]).judge(TEST).exits(2).says("secret/g2 has no cases");
}

#[test]
fn a_case_that_judge_adds_changes_no_score() {
    let cases = [("secret/g1/1", "1"), ("secret/g2/1", "1"), ("secret/stress/1", "1")];
    for (description, groups) in [(LEGACY, &SUBTASKS[..]), (CURRENT, &GROUPS)] {
        package(description, groups, &cases)
            .judge(TEST)
            .exits(0)
            .has_scores("secret/g1=40/40 secret/g2=60/60 100/100");
    }
}

#[test]
fn a_linked_case_runs_once_and_counts_in_each_group() {
    let fixture = package(CURRENT, &GROUPS, &[("secret/g1/1", "30")]);
    with_validator(&fixture, "output_validator", "score.txt");
    for name in ["1.in", "1.ans"] {
        symlink(format!("../g1/{name}"), fixture.path(&format!("p/data/secret/g2/{name}")))
            .unwrap();
    }
    fixture.write("a.sh", format!("echo >> '{}'; cat", fixture.path("log").display()));
    fixture.judge(TEST).has_scores("secret/g1=30/40 secret/g2=30/60 60/100");
    assert_eq!(fixture.read("log"), "\n");

    fixture.write("p/data/secret/g2/1.yaml", "output_validator_args: [strict]").judge(TEST);
    assert_eq!(fixture.read("log"), "\n\n\n");
}

#[test]
fn verify_runs_each_input_validator_with_the_arguments_of_the_group() {
    let groups = [
        ("secret", "input_validator_args: {most: ['9']}"),
        ("secret/g1", "input_validator_args: ['2']"),
    ];
    let cases = [("secret/g1/1", "3"), ("secret/g2/1", "3")];
    let fixture = package(&CURRENT.replace("scoring", "pass-fail"), &groups, &cases);
    fixture
        .write("p/submissions/accepted/a.sh", "echo 1")
        .write("p/input_validators/other.ctd", "");
    fixture.write(
        "p/input_validators/most.sh",
        "read -r n; [ $n -le $1 ] && exit 42; echo too large >&2; exit 43",
    );
    let outcome = fixture
        .judge("verify p --json")
        .exits(1)
        .says("other.ctd of p is not run")
        .says("too large");
    assert_eq!(
        Vec::from_iter(outcome.events("violation").iter().map(|it| it["case"].to_string())),
        ["\"secret/g1/1\""]
    );
    fixture
        .write("p/input_validators/most.sh", "exit 0")
        .judge("verify p")
        .exits(1)
        .says("only 42 accepts");
}
