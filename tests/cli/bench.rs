//! `judge bench`. The only measured times that a test checks come from `programs/spin.c`, which
//! controls its own CPU time.

use crate::fixture::{Fixture, Outcome, has_tools};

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

/// The shapes that got `verdict`.
fn shapes_with(outcome: &Outcome, verdict: &str) -> String {
    let mut events = outcome.events("bench");
    events.retain(|event| event["verdict"] == verdict);
    events.iter().map(|event| event["shape"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The rest of the last line that starts with `name`.
fn row<'a>(outcome: &'a Outcome, name: &str) -> &'a str {
    outcome.stdout.lines().rev().find_map(|line| line.strip_prefix(name)).unwrap().trim()
}

/// The input that was saved. The command in the report must print the same one.
#[track_caller]
fn worst_input(fixture: &Fixture, outcome: &Outcome) -> String {
    let kept = fixture.read(row(outcome, "input "));
    assert_eq!(fixture.judge(row(outcome, "remake  judge")).exits(0).stdout, kept);
    kept
}

#[test]
fn every_shape_runs_at_full_size_and_the_slowest_at_doubling_sizes() {
    let fixture = problem("");
    let log = fixture.path("log");
    fixture.write("problems/p/main.sh", format!("{{ cat; echo; }} >> '{}'", log.display()));
    let outcome = fixture.judge("bench p --json").exits(0);
    assert_eq!(shapes_with(&outcome, "RAN"), SHAPES);
    assert!(outcome.events("bench").iter().all(|event| event["memory_kib"].as_u64() > Some(0)));
    assert_eq!(outcome.events("summary")[0]["unchecked"], 8);

    // An input is run several times in a row, and a blank line follows each run in the log.
    let log = fixture.read("log");
    let mut inputs: Vec<&str> = log.split_terminator("\n\n").collect();
    inputs.dedup();
    let size = |input: &&str| input.lines().next().unwrap().parse::<u32>().unwrap();
    for (index, shape) in SHAPES.split(' ').enumerate() {
        let generated = fixture.judge(&format!("gen p --max --shape {shape} --seed 1")).exits(0);
        assert_eq!(inputs[index], generated.stdout.trim_end(), "{shape}");
        assert_eq!(size(&inputs[index]), 64, "{shape}");
    }

    let mut sizes: Vec<u32> = inputs.iter().map(size).collect();
    sizes.sort();
    sizes.dedup();
    assert!(sizes.ends_with(&[7, 15, 31, 64]), "{sizes:?}");
}

/// The problem `p`, whose solution takes `full_ms` on the largest input.
fn problem_with_growth(exponent: u32, full_ms: u32) -> Fixture {
    let program = include_str!("programs/spin.c");
    let source = format!("#define EXPONENT {exponent}\n#define FULL_MS {full_ms}\n{program}");
    let fixture = Fixture::new();
    fixture.write("problems/p/main.c", source);
    fixture.write("problems/p/input.spec", "n\nwhere\n1 <= n <= 1024\n");
    fixture
}

#[test]
fn linear_and_quadratic_solutions_are_told_apart() {
    if !has_tools(&["gcc"]) {
        return;
    }
    for (exponent, full_ms, name) in [(1, 100, "linear"), (2, 400, "quadratic")] {
        let outcome = problem_with_growth(exponent, full_ms).judge("bench p").exits(0);
        let outcome = outcome.says(&format!(": {name}, time ~ size^"));
        let measured: f64 = row(&outcome, "growth").split_once('^').unwrap().1.parse().unwrap();
        assert!((measured - f64::from(exponent)).abs() < 0.25, "{}", outcome.stdout);
    }
}

#[test]
fn the_time_of_a_stopped_run_is_estimated_from_smaller_sizes() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let outcome = problem_with_growth(2, 1600).judge("bench p --time-limit 600ms --json").exits(1);
    assert_eq!(outcome.events("bench")[0]["verdict"], "TLE");
    let growth = &outcome.events("growth")[0];
    assert!((1.75..2.25).contains(&growth["exponent"].as_f64().unwrap()), "{growth}");
    assert!((1300.0..2000.0).contains(&growth["estimate_ms"].as_f64().unwrap()), "{growth}");
}

#[test]
fn a_standalone_file_gets_its_headroom_its_worst_input_and_a_plot() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a<b.sh", "read n").write("my a.spec", SPEC);
    let outcome =
        fixture.judge("bench 'a<b.sh' --spec 'my a.spec' --time-limit 9s --svg out/plot.svg");
    let outcome = outcome.exits(0).says("% of 9 s; ").says("× headroom").says("% of 256 MiB");
    assert!(worst_input(&fixture, &outcome).starts_with("64\n"));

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
    assert_eq!(shapes_with(&outcome, "RE"), "all-max");
    assert!(outcome.events("growth").is_empty());
    let outcome = fixture.judge("bench p --svg plot.svg").exits(1);
    let outcome = outcome.says("RE all-max: exit status 3").says("no zero").never_says("headroom");
    assert_eq!(worst_input(&fixture, &outcome), format!("64\n{}\n", ["1"; 64].join(" ")));
    assert!(fixture.read("plot.svg").contains("p: RE on all-max"));
}

#[test]
fn the_plot_is_never_drawn_over_a_solution() {
    let fixture = problem("");
    fixture.judge("bench --svg problems/p/main.sh").exits(2).says("such as plot.svg");
    assert!(!fixture.read("problems/p/main.sh").contains("<svg"));
}

#[test]
fn a_crash_below_full_size_counts_too() {
    let fixture = problem("[ $n != 15 ]");
    let outcome = fixture.judge("bench p").exits(1).says("/4: exit status 1").never_says("remake");
    assert!(fixture.read(row(&outcome, "input ")).starts_with("15\n"));
}

#[test]
fn a_solution_that_is_stopped_is_not_run_on_every_shape() {
    let fixture = problem("while [ $n = 64 ]; do :; done");
    let outcome = fixture.judge("bench p --time-limit 300ms").exits(1);
    let outcome = outcome.says(": stopped after").says("more shapes not run at full size");
    worst_input(&fixture, &outcome);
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
    assert_eq!(shapes_with(&fixture.judge("bench p --json").exits(0), "RAN"), SHAPES);

    fixture.write("talk.sh", "cat \"$1\"; read reply; [ \"$reply\" = ok ]");
    fixture
        .write("problems/p/main.sh", "read n; read a; case $a in *1*) echo ok;; *) echo no;; esac");
    let outcome = fixture.judge("bench p --json --interactor talk.sh").exits(1);
    assert_eq!(shapes_with(&outcome, "WA"), "all-min");
    assert_eq!(shapes_with(&outcome, "AC"), SHAPES.replace(" all-min", ""));
}

#[test]
fn the_validator_filters_the_shapes() {
    let fixture = problem("");
    fixture.write("problems/p/validator.sh", "read n; read a; case $a in *1*) ;; *) exit 1;; esac");
    let outcome = fixture.judge("bench p --json").exits(0).says("all-min is not timed");
    assert_eq!(shapes_with(&outcome, "RAN"), SHAPES.replace(" all-min", ""));
    fixture.write("problems/p/validator.sh", "exit 1");
    fixture.judge("bench p").exits(2).says("no shape gave a valid input");
}

#[test]
fn small_inputs_alone_prove_no_headroom() {
    let fixture = problem("true");
    fixture.write("problems/p/input.spec", "n\nwhere\n1 <= n <= 10^6\n");
    fixture.write("problems/p/validator.sh", "read n; [ $n -le 10 ]");
    let outcome = fixture.judge("bench p").exits(2).never_says("headroom");
    assert!(outcome.stdout.contains("nothing large was timed"));
    let outcome = fixture.judge("bench p --json").exits(2);
    assert_eq!(shapes_with(&outcome, "RAN"), "all-min");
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
fn a_submission_is_held_to_the_limits_of_its_package_and_not_to_its_validator() {
    let fixture = problem("");
    let yaml = "validation: custom\nlimits:\n  time_limit: 7\n  memory: 300\n  output: 1\n";
    fixture.write("q/problem.yaml", yaml).case("q/data/secret/1", "1\n1\n", "1\n");
    fixture.write("q/output_validators/v/v.sh", "exit 43");
    fixture.write("q/submissions/accepted/a.sh", "");
    let outcome = fixture.judge("bench q --spec problems/p/input.spec").exits(0);
    let outcome = outcome.says("% of 7 s; ").says("% of 300 MiB");
    assert!(worst_input(&fixture, &outcome).starts_with("64\n"));

    let two_megabytes = "read n; read a; case $a in *0*) ;; *) head -c 2000000 /dev/zero;; esac";
    fixture.write("q/submissions/wrong_answer/b.sh", two_megabytes);
    let bench = "bench q/submissions/wrong_answer/b.sh --spec problems/p/input.spec --json";
    assert_eq!(shapes_with(&fixture.judge(bench).exits(1), "OLE"), "all-max");
}

#[test]
fn a_package_with_no_time_limit_is_timed_against_the_derived_one() {
    let fixture = problem("");
    // Any quick run is rounded up to the resolution.
    let yaml = "problem_format_version: 2025-09\nlimits:\n  time_resolution: 13\n";
    fixture.write("q/problem.yaml", yaml).case("q/data/secret/1", "1\n1\n", "1\n");
    fixture.write("q/submissions/accepted/a.sh", "echo 1");
    fixture.judge("bench q --spec problems/p/input.spec").exits(0).says("% of 13 s; ");
}

#[test]
fn a_packages_interactor_gets_its_flags() {
    let fixture = problem("");
    let yaml = "validation: custom interactive\nvalidator_flags: easy\nlimits:\n  time_limit: 5\n";
    fixture.write("q/problem.yaml", yaml).write("q/submissions/accepted/a.sh", "");
    fixture.write("q/output_validators/v/v.sh", "[ \"$4\" = easy ] && exit 42; exit 43");
    let outcome = fixture.judge("bench q --spec problems/p/input.spec --json").exits(0);
    assert_eq!(shapes_with(&outcome, "AC"), SHAPES);
}

#[test]
fn a_generator_is_timed_by_seed() {
    let fixture = problem("[ $a != 1 ] || [ $n != 3 ]");
    fixture.write("problems/p/input.spec", "n\na\nwhere\n0 <= n, a <= 100\n");
    fixture.write("problems/p/gen.sh", "echo $1; echo $(($2 / 100))");
    let outcome = fixture.judge("bench p").exits(1).says("RE seed-3: ");
    assert_eq!(worst_input(&fixture, &outcome), "3\n1\n");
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
