//! `judge bench`. No test here looks at a time that was measured: the fit has its own tables.

use crate::fixture::{Fixture, Outcome};

const SPEC: &str = "n\na[n]\nwhere\n1 <= n <= 64\n0 <= a <= 1\n";
const SHAPES: &str = "random all-max all-min sorted reversed alternating mostly-min mostly-max";

/// The problem `p`, whose solution is a shell script that has read `n` and `a`.
fn problem(solution: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture
        .with_shell_language()
        .write("problems/p/input.spec", SPEC)
        .write("problems/p/main.sh", format!("read n; read a\n{solution}\n"));
    fixture
}

/// The shapes that earned `verdict`.
fn earned(outcome: &Outcome, verdict: &str) -> String {
    let mut events = outcome.events("bench");
    events.retain(|event| event["verdict"] == verdict);
    events.iter().map(|event| event["shape"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The rest of the last line that starts with `name`.
fn row<'a>(outcome: &'a Outcome, name: &str) -> &'a str {
    outcome.stdout.lines().rev().find_map(|line| line.strip_prefix(name)).unwrap().trim()
}

/// The input that was kept, which the printed command must make again.
#[track_caller]
fn remade(fixture: &Fixture, outcome: &Outcome) -> String {
    let kept = fixture.read(row(outcome, "input "));
    assert_eq!(fixture.judge(row(outcome, "remake  judge")).exits(0).stdout, kept);
    kept
}

#[test]
fn every_shape_runs_at_full_size_and_the_slowest_at_doubling_sizes() {
    let fixture = problem("");
    let log = fixture.path("sizes");
    fixture.write("problems/p/main.sh", format!("read n; echo $n >> '{}'", log.display()));
    let outcome = fixture.judge("bench p --json").exits(0);
    assert_eq!(earned(&outcome, "RAN"), SHAPES);
    assert!(outcome.events("bench").iter().all(|event| event["memory_kib"].as_u64() > Some(0)));
    assert_eq!(outcome.events("summary")[0]["unchecked"], 8);

    let mut sizes: Vec<u32> = fixture.read("sizes").lines().map(|n| n.parse().unwrap()).collect();
    assert_eq!(sizes[..8], [64; 8]);
    sizes.sort();
    sizes.dedup();
    assert!(sizes.ends_with(&[7, 15, 31, 64]), "{sizes:?}");
}

#[test]
fn a_loose_file_gets_its_headroom_its_worst_input_and_a_plot() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a<b.sh", "read n").write("my a.spec", SPEC);
    let outcome =
        fixture.judge("bench 'a<b.sh' --spec 'my a.spec' --time-limit 9s --svg out/plot.svg");
    let outcome = outcome.exits(0).says("% of 9 s; ").says("× headroom").says("% of 256 MiB");
    assert!(remade(&fixture, &outcome).starts_with("64\n"));

    let svg = fixture.read("out/plot.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let has = |start| {
        svg.descendants().any(|node| node.text().is_some_and(|text| text.starts_with(start)))
    };
    assert!(has("a<b.sh: ") && has("time limit, 9 s"));
    assert!(svg.descendants().filter(|node| node.attribute("class") == Some("timed")).count() >= 4);
}

#[test]
fn a_crash_names_its_shape_and_keeps_its_input() {
    let fixture = problem("case $a in *0*) ;; *) echo no zero >&2; exit 3;; esac");
    let outcome = fixture.judge("bench p --json").exits(1);
    assert_eq!(earned(&outcome, "RE"), "all-max");
    assert!(outcome.events("growth").is_empty());
    let outcome = fixture.judge("bench p --svg plot.svg").exits(1);
    let outcome = outcome.says("RE all-max: exit status 3").says("no zero").never_says("headroom");
    assert_eq!(remade(&fixture, &outcome), format!("64\n{}\n", ["1"; 64].join(" ")));
    assert!(fixture.read("plot.svg").contains("p: RE on all-max"));
}

#[test]
fn the_plot_is_never_drawn_over_a_solution() {
    let fixture = problem("");
    fixture.judge("bench --svg problems/p/main.sh").exits(2).says("such as growth.svg");
    assert!(!fixture.read("problems/p/main.sh").contains("<svg"));
}

#[test]
fn a_crash_below_full_size_counts_too() {
    let fixture = problem("[ $n != 15 ]");
    let outcome = fixture.judge("bench p").exits(1).says("/4: exit status 1").never_says("remake");
    assert!(fixture.read(row(&outcome, "input ")).starts_with("15\n"));
}

#[test]
fn a_hopeless_solution_is_not_run_on_every_shape() {
    let fixture = problem("while [ $n = 64 ]; do :; done");
    let outcome = fixture.judge("bench p --time-limit 300ms").exits(1);
    let outcome = outcome.says(": stopped after").says("more shapes not run at full size");
    remade(&fixture, &outcome);
}

#[test]
fn too_much_memory_fails() {
    let outcome = problem("").judge("bench p --memory-limit 64KiB").exits(1);
    outcome.says("MLE random: ").says("× the limit").never_says("growth");
}

#[test]
fn a_checker_is_not_asked_but_an_interactor_is() {
    let fixture = problem("");
    fixture.write("problems/p/checker.sh", "exit 1");
    assert_eq!(earned(&fixture.judge("bench p --json").exits(0), "RAN"), SHAPES);

    fixture.write("talk.sh", "cat \"$1\"; read reply; [ \"$reply\" = ok ]");
    fixture
        .write("problems/p/main.sh", "read n; read a; case $a in *1*) echo ok;; *) echo no;; esac");
    let outcome = fixture.judge("bench p --json --interactor talk.sh").exits(1);
    assert_eq!(earned(&outcome, "WA"), "all-min");
    assert_eq!(earned(&outcome, "AC"), SHAPES.replace(" all-min", ""));
}

#[test]
fn the_validator_filters_the_shapes() {
    let fixture = problem("");
    fixture.write("problems/p/validator.sh", "read n; read a; case $a in *1*) ;; *) exit 1;; esac");
    let outcome = fixture.judge("bench p --json").exits(0).says("all-min is not timed");
    assert_eq!(earned(&outcome, "RAN"), SHAPES.replace(" all-min", ""));
    fixture.write("problems/p/validator.sh", "exit 1");
    fixture.judge("bench p").exits(2).says("no shape gave a legal input");
}

#[test]
fn small_inputs_alone_prove_no_headroom() {
    let fixture = problem("true");
    fixture.write("problems/p/input.spec", "n\nwhere\n1 <= n <= 10^6\n");
    fixture.write("problems/p/validator.sh", "read n; [ $n -le 10 ]");
    let outcome = fixture.judge("bench p").exits(2).never_says("headroom");
    assert!(outcome.stdout.contains("nothing large was timed"));
    let outcome = fixture.judge("bench p --json").exits(2);
    assert_eq!(earned(&outcome, "RAN"), "all-min");
    assert_eq!(outcome.events("skipped")[0]["shape"], "random");
    assert!(outcome.events("error")[0]["message"].as_str().unwrap().starts_with("nothing large"));
    assert_eq!(outcome.stderr.matches("nothing large").count(), 1);
    fixture.write("problems/p/main.sh", "exit 1").judge("bench p").exits(1);

    let words = "n\nrepeat n: s\nwhere\n1 <= n <= 500\ns in [ab]\nlen(s) <= 2\ndistinct(s)\n";
    fixture.write("a.sh", "").write("words.spec", words);
    fixture.judge("bench a.sh --spec words.spec").exits(2).says("nothing large was timed");
    fixture.judge("gen --spec words.spec --max").exits(0).says("warning: found no input of about");
}

#[test]
fn a_packages_interactor_gets_its_flags() {
    let fixture = problem("");
    let yaml = "validation: custom interactive\nvalidator_flags: easy\nlimits:\n  time_limit: 5\n";
    fixture.write("q/problem.yaml", yaml).write("q/submissions/accepted/a.sh", "");
    fixture.write("q/output_validators/v/v.sh", "[ \"$4\" = easy ] && exit 42; exit 43");
    let outcome = fixture.judge("bench q --spec problems/p/input.spec --json").exits(0);
    assert_eq!(earned(&outcome, "AC"), SHAPES);
}

#[test]
fn a_generator_is_timed_by_seed() {
    let fixture = problem("[ $a != 1 ] || [ $n != 3 ]");
    fixture.write("problems/p/input.spec", "n\na\nwhere\n0 <= n, a <= 100\n");
    fixture.write("problems/p/gen.sh", "echo $1; echo $(($2 / 100))");
    let outcome = fixture.judge("bench p").exits(1).says("RE seed-3: ");
    assert_eq!(remade(&fixture, &outcome), "3\n1\n");
}

#[test]
fn what_cannot_be_timed_says_why() {
    let fixture = problem("");
    fixture.write("a.sh", "").judge("bench a.sh").exits(2).says("--spec");
    fixture.write("bad.spec", "n\nwhere\n1 <= n\n");
    fixture.judge("bench p --spec bad.spec").exits(2).says("bad.spec:");
    fixture.write("huge.spec", "n\na[n]\nwhere\n1 <= n <= 10^12\n0 <= a <= 1\n");
    fixture.judge("bench p --spec huge.spec").exits(2).says("huge.spec").never_says("warning");
    fixture.write("problems/p/broken.rs", "fn main() {");
    fixture.judge("bench problems/p/broken.rs").exits(1).says("does not compile");
}
