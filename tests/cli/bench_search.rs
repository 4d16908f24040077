//! `judge bench` beyond the plain shapes: hash attacks, the search, and several solutions.
//!
//! A solution here counts its own work and crashes when that is too much, so no time is checked.

use crate::fixture::{Fixture, has_tools};
use crate::stress::problem;

const BITS: &str = "n\na[n]\nwhere\n1 <= n <= 24\n0 <= a <= 1\n";
const SEARCH: &str = "bench p --time-limit 90s --duration 10m --json";

/// The name and the text of the one input that failed.
fn failure(fixture: &Fixture, command: &str) -> (String, String) {
    let mut events = fixture.judge(command).exits(1).events("bench");
    events.retain(|event| event["verdict"] != "RAN");
    let [event] = &events[..] else { panic!("{events:?}") };
    (event["shape"].as_str().unwrap().into(), fixture.read(event["input"].as_str().unwrap()))
}

#[test]
fn one_shape_fills_a_bucket_of_the_real_unordered_map() {
    if !has_tools(&["g++"]) {
        return;
    }
    let solution = "#include <cstdio>\n#include <unordered_set>
        int main() { int n, a; std::unordered_set<int> seen; std::scanf(\"%d\", &n);
        while (n--) std::scanf(\"%d\", &a), seen.insert(a);
        return seen.bucket_size(seen.bucket(a)) > 2000; }";
    let spec = "n\na[n]\nwhere\n1 <= n <= 5000\n1 <= a <= 10^9\n";
    let fixture = problem(&[("main.cpp", solution), ("input.spec", spec)]);
    // Only libstdc++ has these numbers of buckets.
    if cfg!(target_os = "linux") {
        assert_eq!(failure(&fixture, "bench p --time-limit 90s --json").0, "cpp-hash");
    }
}

#[test]
fn the_search_finds_a_mix_of_shapes_and_names_it_for_gen() {
    if !has_tools(&["gcc"]) {
        return;
    }
    // It walks from each position until it comes back to one that it has seen.
    let solution = "#include <stdio.h>\nint a[9001], seen[9001]; long work;
        int main() { int n; scanf(\"%d\", &n); for (int i = 1; i <= n; i++) scanf(\"%d\", a + i);
        for (int i = 1; i <= n; i++) for (int at = i; seen[at] != i && at < a[at]; at = a[at]) {
            seen[at] = i; if (++work > 4000000) return 1; } }";
    let spec = "n\na[n]\nwhere\n1 <= n <= 9000\n1 <= a <= n\n";
    let fixture = problem(&[("main.c", solution), ("input.spec", spec)]);
    fixture.judge("bench p --time-limit 90s").exits(0);
    let (name, input) = failure(&fixture, SEARCH);
    assert!(input.len() > 10_000);
    if !name.starts_with("edited-") {
        assert_eq!(fixture.judge(&format!("gen p --max --shape {name} --seed 1")).stdout, input);
    }
}

#[test]
fn the_search_edits_its_way_to_a_structure_that_no_shape_has() {
    if !has_tools(&["gcc"]) {
        return;
    }
    // Each value that continues the pattern adds work.
    let solution = "#include <stdio.h>\nvolatile long work;
        int main() { int n, a, run = 0; scanf(\"%d\", &n);
        for (int i = 0; i < n; i++) { scanf(\"%d\", &a);
            if (a == (i * i * i / 7) % 2) for (run++, work = 0; work < 50; work++); }
        return run == 24; }";
    let fixture = problem(&[("main.c", solution), ("input.spec", BITS)]);
    let (name, input) = failure(&fixture, SEARCH);
    let bits = Vec::from_iter((0..24).map(|at| (at * at * at / 7 % 2).to_string()));
    assert!(name.starts_with("edited-"));
    assert_eq!(input, format!("24\n{}\n", bits.join(" ")));
}

#[test]
fn a_program_that_cannot_be_forked_is_searched_with_ordinary_runs() {
    let fixture = problem(&[("main.sh", "read n; [ $n != 23 ]"), ("input.spec", BITS)]);
    let outcome = fixture.judge("bench p --time-limit 90s --duration 10m").exits(1);
    outcome.says("the solution was started anew for each input").says("searched for ");
    fixture.write("problems/p/main.sh", "").judge("bench p --duration 1ms").exits(0);
}

#[test]
fn with_a_generator_the_search_tries_more_seeds() {
    let fixture = problem(&[("main.sh", "read n; [ $n -le 5 ]"), ("gen.sh", "echo $1")]);
    let (name, input) = failure(&fixture, SEARCH);
    assert_eq!(name, format!("seed-{}", input.trim()));
}

#[test]
fn only_the_slowest_input_and_those_that_fail_are_kept() {
    let fixture = problem(&[("main.sh", ""), ("input.spec", BITS)]);
    let events = fixture.judge("bench p --json").exits(0).events("bench");
    let kept = Vec::from_iter(events.iter().filter(|event| event.get("input").is_some()));
    let [slowest] = kept[..] else { panic!("{events:?}") };
    assert!(events.iter().all(|event| event["cpu_ms"].as_f64() <= slowest["cpu_ms"].as_f64()));
    let remake = format!("gen p --max --seed 1 --shape {}", slowest["shape"].as_str().unwrap());
    assert_eq!(fixture.read(slowest["input"].as_str().unwrap()), fixture.judge(&remake).stdout);
}

#[test]
fn a_failure_on_an_input_that_the_reference_rejects_does_not_count() {
    let needs_one = |status| format!("read n; read a; case $a in *1*) ;; *) exit {status};; esac");
    let fixture = problem(&[("main.sh", &needs_one(1)), ("input.spec", BITS)]);
    fixture.judge("bench p").exits(1);
    fixture.write("problems/p/brute.sh", needs_one(43));
    fixture.judge("bench p").exits(0).says("all-min is not timed: the reference rejects its input");
}

#[test]
fn several_solutions_are_shown_side_by_side() {
    let crashes = "read n; read a; case $a in *0*) ;; *) exit 1;; esac";
    let fixture = problem(&[("main.sh", ""), ("other.sh", crashes), ("input.spec", BITS)]);
    let outcome = fixture.judge("bench p problems/p/other.sh").exits(1);
    let row =
        |name| outcome.stdout.lines().rfind(|line| line.trim_start().starts_with(name)).unwrap();
    assert_eq!(Vec::from_iter(row("input").split_whitespace()), ["input", "main.sh", "other.sh"]);
    assert!(row("all-max").trim_end().ends_with(" RE") && !row("all-min").contains("RE"));

    let outcome = fixture.judge("bench p problems/p/other.sh --json").exits(1);
    let shapes = |solution: &str| {
        let own = outcome.events("bench").into_iter().filter(|event| event["solution"] == solution);
        Vec::from_iter(own.map(|event| event["shape"].clone()))
    };
    assert!(shapes("main.sh") == shapes("other.sh") && shapes("main.sh").len() == 8);

    fixture.write("problems/q/main.sh", "").write("problems/q/input.spec", BITS);
    fixture.judge("bench p q").exits(2).says("p and q have different inputs");
    fixture.judge("bench p problems/p/other.sh --svg a.svg").exits(2).says("name only one");
}
