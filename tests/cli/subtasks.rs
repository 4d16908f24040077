//! `[groups]`, and partial scores from checkers.

use crate::fixture::Fixture;

const GROUPS: &str = "[groups.small]\npoints = 30\n[groups.large]\npoints = 70\n";

/// The solution prints its input, and each answer is `1`.
fn problem(settings: &str, cases: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", "cat");
    fixture.write("problems/a/problem.toml", format!("time_limit = 20\n{settings}"));
    for (name, input) in cases {
        fixture.case(&format!("cases/a/{name}"), format!("{input}\n"), "1\n");
    }
    fixture
}

#[test]
fn a_group_earns_its_points_only_if_all_its_cases_pass() {
    let cases = [("large/1", "1"), ("large/2", "0"), ("sample/1", "1"), ("small/1", "1")];
    let fixture = problem(GROUPS, &cases);
    let outcome = fixture.judge("test --json").exits(1).has_scores("small=30/30 large=0/70 30/100");
    assert_eq!(
        outcome.events("case").iter().map(|it| it["score"].to_string()).collect::<String>(),
        "1011"
    );
    fixture.judge("test").exits(1).says(
        "by group\n  AC   sample/  1 of 1\n  AC   small    1 of 1   30 / 30\n  WA   large    1 of 2    0 / 70\n       total            30 / 100\n",
    );
    fixture.write("cases/a/large/2.in", "1\n").judge("test").exits(0).says("100 / 100");
}

#[test]
fn requirements_are_followed_through_other_groups() {
    let settings = "[groups.c]\npoints = 50\nrequires = ['b']\n[groups.a]\npoints = 20\n\
                    [groups.b]\npoints = 30\nrequires = 'a'\naggregate = 'Mean'\ncases = ['2-*', 'c']";
    let fixture = problem(settings, &[("2-1", "1"), ("a/1", "0"), ("c/1", "1")]);
    fixture.judge("test --json").has_scores("c=0/50 a=0/20 b=0/30 0/100");
    fixture.judge("test").says("requires b, which does not pass");
    fixture.write("cases/a/a/1.in", "1\n").write("cases/a/2-1.in", "0\n");
    fixture.judge("test --json").has_scores("c=0/50 a=20/20 b=15/30 35/100");
}

#[test]
fn a_score_that_depends_on_a_case_that_was_not_judged_is_not_given() {
    let fixture = problem(GROUPS, &[("large/1", "1"), ("large/2", "1"), ("small/1", "1")]);
    fixture.judge("test --json --case small --case large/1").exits(0).has_scores("small=30/30");
    fixture.judge("test --case large/1").says("? / 70").says("? / 100");
    std::fs::remove_file(fixture.path("cases/a/large/2.ans")).unwrap();
    fixture.judge("test --json").has_scores("small=30/30");
    fixture.write("cases/a/large/1.in", "0\n");
    fixture.judge("test --json").has_scores("small=30/30 large=0/70 30/100");
}

/// Each checker gives the fraction that the solution prints.
const CHECKERS: [(&str, &str); 6] = [
    ("testlib", r#"echo debug >&2; echo "points $(cat "$2") nearly" >&2; exit 7"#),
    (
        "testlib",
        r#"p=$(awk '{print $1 * 100}' "$2"); echo "partially correct ($p) x" >&2; exit $p"#,
    ),
    ("icpc", r#"cat > "$3/score_multiplier.txt"; exit 42"#),
    (
        "icpc",
        r#"awk -v n="$(basename "$1")" '{print $1 * (n == "s.in" ? 30 : 70)}' > "$3/score.txt"; exit 42"#,
    ),
    ("cms", r#"cat "$3"; echo translate:partial >&2"#),
    ("sinol", r#"echo OK; echo fine; awk '{print $1 * 200 "/2"}' "$2""#),
];

#[test]
fn every_protocol_can_give_a_part_of_the_points() {
    for (protocol, checker) in CHECKERS {
        let settings = format!("protocol = '{protocol}'\n{GROUPS}");
        let fixture = problem(&settings, &[("large/l", "0.5"), ("small/s", "1")]);
        let outcome = fixture.write("problems/a/checker.sh", checker).judge("test --json").exits(1);
        let outcome = outcome
            .has_verdicts("large/l=WA small/s=AC")
            .has_scores("small=30/30 large=35/70 65/100");
        assert_eq!(outcome.events("case")[0]["score"], 0.5, "{checker}");

        let outcome = fixture.write("cases/a/large/l.in", "1.5\n").judge("test --json").exits(2);
        outcome
            .has_verdicts("large/l=JE small/s=AC")
            .has_scores("small=30/30")
            .says("is not between 0 and");
    }
}

#[test]
fn a_score_that_is_not_a_number_is_an_error_of_the_checker() {
    for (protocol, checker) in
        [CHECKERS[0], CHECKERS[2], CHECKERS[4], ("sinol", "echo OK; echo; cat \"$2\"")]
    {
        let settings = format!("protocol = '{protocol}'\n{GROUPS}");
        let fixture = problem(&settings, &[("large/1", "nan"), ("small/1", "half")]);
        let outcome = fixture.write("problems/a/checker.sh", checker).judge("test --json").exits(2);
        outcome.has_verdicts("large/1=JE small/1=JE").has_scores("").says("not a number");
    }
}

#[test]
fn the_other_protocols_reject_in_their_own_ways() {
    let table = [
        ("cms", "echo 0.0; echo translate:wrong >&2", "WA"),
        ("cms", "echo 1.0; exit 1", "JE"),
        ("cms", "cmp -s \"$2\" \"$1\" || echo 1", "AC"),
        ("sinol", "echo WRONG; echo too long; exit 1", "WA"),
        ("sinol", "echo OK", "AC"),
        ("sinol", "true", "JE"),
        ("oj", "exit 3", "WA"),
        ("oj", "true", "AC"),
        ("testlib", "echo points 7 >&2; exit 7", "WA"),
    ];
    for (protocol, checker, verdict) in table {
        let fixture = problem(&format!("protocol = '{protocol}'"), &[("1", "2")]);
        fixture
            .write("problems/a/checker.sh", checker)
            .judge("test --json")
            .has_verdicts(&format!("1={verdict}"));
    }
}

#[test]
fn an_interactor_gives_no_points_to_a_solution_that_then_crashes() {
    let fixture = problem(GROUPS, &[("large/1", "0.5"), ("small/1", "1")]);
    fixture.write(
        "problems/a/interactor.sh",
        r#"echo go; read -r reply; echo "points $(cat "$1")" >&2; exit 7"#,
    );
    fixture.write("problems/a/main.sh", "read -r word; echo done");
    fixture.judge("test --json").has_scores("small=30/30 large=35/70 65/100");
    fixture.write("problems/a/main.sh", "read -r word; echo done; cat; exit 3");
    fixture
        .judge("test --json")
        .has_verdicts("large/1=RE small/1=RE")
        .has_scores("small=0/30 large=0/70 0/100");
}

#[test]
fn bad_groups_get_an_error_with_their_place() {
    let table = [
        ("[groups.smal]\npoints = 100", "problem.toml:2:1: the group `smal` has no cases"),
        ("[groups.a]\npoints = 100\ncases = ['2-*']", "no cases that match `2-*`"),
        ("[groups.small]\npoints = 100\nrequires = ['smal']", "did you mean `small`"),
        ("[groups.small]\npoints = 100\nrequires = ['small']", "cycle: small requires small"),
        ("[groups.small]\npoints = -1", "problem.toml:3:10: points must be from 0"),
        ("[groups.small]\npoints = nan", "is not a score"),
        ("[groups.small]\npoints = 100\naggregate = 'sum'", "use \"min\" or \"mean\""),
        ("[groups.small]\npoint = 100", "did you mean `points`"),
        ("[groups.small]\npoints = 90\nmax_score = 90", "move it to the top"),
        ("[[groups]]\npoints = 100", "as in [groups.small]"),
        ("max_score = 100\n[groups.small]\npoints = 90", "add up to 90, not 100"),
        ("objective = 'max'\n[groups.small]\npoints = 100", "both [groups] and an objective"),
    ];
    for (settings, message) in table {
        problem(settings, &[("small/1", "1")]).judge("test a").exits(2).says(message);
    }
    let fixture = problem("[groups.small]\npoints = 90", &[("small/1", "1")]);
    fixture.judge("test").exits(0).says("add up to 90, not 100").says("90 / 90");
    let fixture = problem("max_score = 90\n[groups.small]\npoints = 90", &[("small/1", "1")]);
    fixture.judge("test").exits(0).never_says("add up");
    problem(GROUPS, &[("small/1", "1")]).judge_with_input("run a", "7\n").exits(0).says("7");
}

#[test]
fn verify_holds_a_solution_to_its_score() {
    let table = [
        ("30", 0),
        ("[20, 30]", 0),
        ("{ score = 30, verdict = 'WA' }", 0),
        ("{ score = 30, verdict = 'TLE' }", 1),
        ("100", 1),
        ("[30, 20]", 2),
        ("{ points = 30 }", 2),
    ];
    for (expected, status) in table {
        let settings = format!("{GROUPS}[expect]\n'main.sh' = {expected}");
        problem(&settings, &[("large/1", "0"), ("small/1", "1")]).judge("verify").exits(status);
    }
    problem("[expect]\n'main.sh' = 30", &[("1", "1")])
        .judge("verify")
        .exits(2)
        .says("has no points");
}

#[test]
fn scores_pass_through_shards_into_a_merged_report() {
    let fixture = problem(GROUPS, &[("large/1", "0"), ("small/1", "1")]);
    for shard in 1..=2 {
        fixture.write(
            &format!("{shard}.jsonl"),
            fixture.judge(&format!("test --json --shard {shard}/2")).stdout,
        );
    }
    fixture
        .judge("merge 1.jsonl 2.jsonl --json")
        .exits(1)
        .has_scores("small=30/30 large=0/70 30/100");
    fixture.judge("merge 1.jsonl 2.jsonl --junit report.xml").exits(1).says("30 / 100");
    let xml = fixture.read("report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let properties = document.descendants().filter(|node| node.has_tag_name("property"));
    let properties = properties
        .map(|it| format!("{}={}", it.attribute("name").unwrap(), it.attribute("value").unwrap()));
    assert_eq!(
        properties.collect::<Vec<_>>().join(" "),
        "group.small.score=30 group.small.max=30 group.large.score=0 group.large.max=70 score=30 max=100 score=0 score=1"
    );
}

#[test]
fn a_rejection_that_quotes_a_score_gives_no_points() {
    let fixture =
        problem(GROUPS, &[("large/1", "\npartially correct (100)"), ("small/1", "\npoints 1")]);
    fixture.write("problems/a/checker.sh", r#"echo "wrong answer, found $(cat "$2")" >&2; exit 1"#);
    fixture.judge("test --json").exits(1).has_scores("small=0/30 large=0/70 0/100");
}

#[test]
fn points_on_a_case_that_is_worth_none_are_not_guessed_at() {
    let settings = "protocol = 'icpc'\n[groups.a]\npoints = 0\n[groups.b]\npoints = 100";
    let fixture = problem(settings, &[("a/1", "0"), ("a/2", "100"), ("b/1", "100"), ("c/1", "0")]);
    fixture.write("problems/a/checker.sh", r#"cat > "$3/score.txt"; exit 42"#);
    fixture.judge("test --json").has_verdicts("a/1=WA a/2=RAN b/1=AC c/1=WA");
}
