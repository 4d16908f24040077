//! `judge test --shard`, `judge merge` and `scripts/shards`.

use crate::sandbox::{JUDGE, Outcome, REPOSITORY, Sandbox, has};

/// Ten problems, of which `7` fails.
fn archive() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.with_shell_language();
    for id in 1..=10 {
        sandbox.write(&format!("problems/{id}/main.sh"), "cat");
        sandbox.case(&format!("cases/{id}/1"), "1", if id == 7 { "2" } else { "1" });
    }
    sandbox
}

fn shard(sandbox: &Sandbox, index: u32, flags: &str) {
    let report = sandbox.judge(&format!("test --json --shard {index}/3 {flags}")).stdout;
    sandbox.write(&format!("{index}.json"), report);
}

fn sharded() -> Sandbox {
    let sandbox = archive();
    (1..=3).for_each(|index| shard(&sandbox, index, ""));
    sandbox
}

const MERGE: &str = "merge 3.json 1.json 2.json";

#[test]
fn merged_shards_are_the_whole_run() {
    let sandbox = sharded();
    let outline = |outcome: Outcome| {
        let cases = outcome
            .events("case")
            .into_iter()
            .map(|case| [case["problem"].clone(), case["verdict"].clone()]);
        (outcome.status, cases.collect::<Vec<_>>(), outcome.events("summary"))
    };
    assert_eq!(
        outline(sandbox.judge(&format!("{MERGE} --json"))),
        outline(sandbox.judge("test --json"))
    );
    let outcome = sandbox.judge(&format!("{MERGE} --junit all.xml")).exits(1);
    outcome.says("WA   7").says("expected 2, got 1").says("9 passed, 1 failed");
    assert_eq!(sandbox.read("all.xml").matches("<testcase").count(), 10);
}

#[test]
fn another_checkout_and_an_empty_shard_merge_too() {
    let (here, there) = (archive(), archive());
    for (index, sandbox) in [(1, &here), (2, &there), (3, &there)] {
        let report = sandbox.judge(&format!("test 1 --json --shard {index}/3")).stdout;
        here.write(&format!("{index}.json"), report);
    }
    here.judge(MERGE).exits(0).says("1 passed");
}

#[test]
fn a_set_that_is_not_whole_is_refused() {
    let sandbox = sharded();
    sandbox.judge("merge 1.json 3.json").exits(2).says("shard 2/3 is missing");
    sandbox.judge("merge 1.json 2.json 3.json 2.json").exits(2).says("shard 2/3 is repeated");
    let whole = sandbox.read("2.json");
    let without =
        |kind| whole.lines().filter(|line| !line.contains(kind)).collect::<Vec<_>>().join("\n");
    let damaged = [
        (without("summary"), "2.json is cut short"),
        (whole[..whole.len() - 9].to_owned(), "2.json is cut short"),
        (String::new(), "2.json is cut short"),
        (without("verdict"), "2.json has lost lines"),
        (format!("warning: hello\n{whole}"), "2.json:1:1"),
        (sandbox.judge("test --json").stdout, "2.json is no shard"),
        (sandbox.judge("test --json --shard 2/4").stdout, "the same N"),
    ];
    for (report, message) in damaged {
        sandbox.write("2.json", report).judge(MERGE).exits(2).says(message);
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
        let sandbox = sharded();
        sandbox.write(file, "7");
        shard(&sandbox, 2, flags);
        sandbox.judge(MERGE).exits(2).says("different sources");
    }
}

/// Runs the script with a `judge` that writes down each shard, and dies once in the second.
fn drive(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let flaky = format!(
        r#"[ "$1" = test ] && echo "$4" >> attempts
        [ "$4" = 2/2 ] && mkdir lost 2> /dev/null && echo '{{"event":"bui' && kill -KILL $$
        exec '{JUDGE}' "$@""#
    );
    let ssh = r#"echo "$1" >> "$HOSTS"; shift; [ "$1" = -- ] && shift; cd /; SHELL=/bin/sh exec sh -c "$*""#;
    sandbox.script("bin/judge", &flaky).script("bin/ssh", ssh);
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut script = sandbox.program(format!("{REPOSITORY}/scripts/shards"));
    script.env("PATH", path).env("HOME", sandbox.path("bin")).env("HOSTS", sandbox.path("hosts"));
    Outcome::of(script.args(arguments))
}

#[test]
fn the_script_retries_a_lost_shard_but_not_a_wrong_answer() {
    if !has(&["parallel"]) {
        return;
    }
    let sandbox = archive();
    drive(&sandbox, &["-n", "2", "-o", "kept", "--", "--case", "{1,2}"])
        .exits(1)
        .says("9 passed, 1 failed");
    assert_eq!(sandbox.read("attempts"), "1/2\n2/2\n2/2\n");
    sandbox.judge("merge kept/shard-1.json kept/shard-2.json").exits(1);
}

#[test]
fn the_script_spreads_shards_over_hosts() {
    if !has(&["parallel"]) {
        return;
    }
    let sandbox = archive();
    drive(&sandbox, &["-S", "one,two", "-n", "2"]).exits(1).says("9 passed, 1 failed");
    let hosts = sandbox.read("hosts");
    assert!(hosts.contains("one") && hosts.contains("two"), "{hosts}");
}

#[test]
fn the_script_shows_why_a_shard_never_finishes() {
    if !has(&["parallel"]) {
        return;
    }
    drive(&archive(), &["-n", "1", "--", "nope"]).exits(2).says("no problem or file `nope`");
}
