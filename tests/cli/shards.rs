//! `judge test --shard`, `judge merge` and `scripts/shards`.

use crate::fixture::{Fixture, JUDGE, Outcome, REPOSITORY, has_tools};

/// Ten problems, of which `7` fails.
fn archive() -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language();
    for id in 1..=10 {
        fixture.write(&format!("problems/{id}/main.sh"), "cat");
        fixture.case(&format!("cases/{id}/1"), "1", if id == 7 { "2" } else { "1" });
    }
    fixture
}

fn shard(fixture: &Fixture, index: u32, flags: &str) {
    let report = fixture.judge(&format!("test --json --shard {index}/3 {flags}")).stdout;
    fixture.write(&format!("{index}.json"), report);
}

fn sharded() -> Fixture {
    let fixture = archive();
    (1..=3).for_each(|index| shard(&fixture, index, ""));
    fixture
}

const MERGE: &str = "merge 3.json 1.json 2.json";

#[test]
fn merged_shards_are_the_whole_run() {
    let fixture = sharded();
    let outline = |outcome: Outcome| {
        let cases = outcome
            .events("case")
            .into_iter()
            .map(|case| [case["problem"].clone(), case["verdict"].clone()]);
        (outcome.status, cases.collect::<Vec<_>>(), outcome.events("summary"))
    };
    assert_eq!(
        outline(fixture.judge(&format!("{MERGE} --json"))),
        outline(fixture.judge("test --json"))
    );
    let outcome = fixture.judge(&format!("{MERGE} --junit all.xml")).exits(1);
    outcome.says("WA   7").says("expected 2, got 1").says("9 passed, 1 failed");
    assert_eq!(fixture.read("all.xml").matches("<testcase").count(), 10);
}

#[test]
fn another_checkout_and_an_empty_shard_merge_too() {
    let (here, there) = (archive(), archive());
    for (index, fixture) in [(1, &here), (2, &there), (3, &there)] {
        let report = fixture.judge(&format!("test 1 --json --shard {index}/3")).stdout;
        here.write(&format!("{index}.json"), report);
    }
    here.judge(MERGE).exits(0).says("1 passed");
}

#[test]
fn a_set_that_is_not_whole_is_refused() {
    let fixture = sharded();
    fixture.judge("merge 1.json 3.json").exits(2).says("shard 2/3 is missing");
    fixture.judge("merge 1.json 2.json 3.json 2.json").exits(2).says("shard 2/3 is repeated");
    let whole = fixture.read("2.json");
    let without =
        |kind| whole.lines().filter(|line| !line.contains(kind)).collect::<Vec<_>>().join("\n");
    let damaged = [
        (without("summary"), "2.json is cut short"),
        (whole[..whole.len() - 9].to_owned(), "2.json is cut short"),
        (String::new(), "2.json is cut short"),
        (without("verdict"), "2.json has lost lines"),
        (format!("warning: hello\n{whole}"), "2.json:1:1"),
        (fixture.judge("test --json").stdout, "2.json is no shard"),
        (fixture.judge("test --json --shard 2/4").stdout, "the same N"),
    ];
    for (report, message) in damaged {
        fixture.write("2.json", report).judge(MERGE).exits(2).says(message);
    }
}

#[test]
fn a_shard_from_other_sources_is_refused() {
    let changes = [
        ("problems/3/main.sh", ""),
        ("cases/3/1.ans", ""),
        ("problems/lib/x.rs", ""),
        ("notes", "--ignore-case"),
    ];
    for (file, flags) in changes {
        let fixture = sharded();
        fixture.write(file, "7");
        shard(&fixture, 2, flags);
        fixture.judge(MERGE).exits(2).says("different sources");
    }
}

#[test]
fn the_digest_is_that_of_the_first_release_however_the_flags_are_typed() {
    let fixture = archive();
    for flags in [
        "--time-limit 20s --memory-limit 1GiB --tolerance 1e-6 --compare tokens --ignore-case",
        "--ignore-case=true --compare TOKENS --tolerance 0.000001 --memory-limit 1024MiB --time-limit 20000ms",
    ] {
        let summary = fixture.judge(&format!("test --json --shard 1/3 {flags}")).events("summary");
        assert_eq!(summary[0]["shard"]["sources"], "425a2db4753afc556d679260f53e6a6d", "{flags}");
    }
}

/// Runs the script with a `judge` that writes down each shard, and dies once in the second.
fn drive(fixture: &Fixture, arguments: &[&str]) -> Outcome {
    let flaky = format!(
        r#"[ "$1" = test ] && echo "$4" >> attempts
        [ "$4" = 2/2 ] && mkdir lost 2> /dev/null && echo '{{"event":"bui' && kill -KILL $$
        exec '{JUDGE}' "$@""#
    );
    let ssh = r#"echo "$1" >> "$HOSTS"; shift; [ "$1" = -- ] && shift; cd /; SHELL=/bin/sh exec sh -c "$*""#;
    fixture.script("bin/judge", &flaky).script("bin/ssh", ssh);
    let path = format!("{}:{}", fixture.path("bin").display(), std::env::var("PATH").unwrap());
    let mut script = fixture.program(format!("{REPOSITORY}/scripts/shards"));
    script.env("PATH", path).env("HOME", fixture.path("bin")).env("HOSTS", fixture.path("hosts"));
    Outcome::of(script.args(arguments))
}

#[test]
fn the_script_retries_a_lost_shard_but_not_a_wrong_answer() {
    if !has_tools(&["parallel"]) {
        return;
    }
    let fixture = archive();
    drive(&fixture, &["-n", "2", "-o", "kept", "--", "--case", "{1,2}"])
        .exits(1)
        .says("9 passed, 1 failed");
    assert_eq!(fixture.read("attempts"), "1/2\n2/2\n2/2\n");
    fixture.judge("merge kept/shard-1.json kept/shard-2.json").exits(1);
}

#[test]
fn the_script_spreads_shards_over_hosts() {
    if !has_tools(&["parallel"]) {
        return;
    }
    let fixture = archive();
    drive(&fixture, &["-S", "one,two", "-n", "2"]).exits(1).says("9 passed, 1 failed");
    let hosts = fixture.read("hosts");
    assert!(hosts.contains("one") && hosts.contains("two"), "{hosts}");
}

#[test]
fn the_script_shows_why_a_shard_never_finishes() {
    if !has_tools(&["parallel"]) {
        return;
    }
    drive(&archive(), &["-n", "1", "--", "nope"]).exits(2).says("no problem or file `nope`");
}
