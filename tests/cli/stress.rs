//! `judge stress`: where answers and inputs come from, what is shown and saved, and what stops it.

use serde_json::json;

use crate::fixture::Fixture;

pub const PAIR: &str = "a b\nwhere\n0 <= a, b <= 1000\n";
pub const SUM: &str = "read a b; echo $((a + b))";
/// Wrong once `a` is over 20.
pub const CAPPED_SUM: &str = "read a b; [ $a -gt 20 ] && a=20; echo $((a + b))";

pub fn problem(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language();
    for (name, text) in files {
        fixture.write(&format!("problems/p/{name}"), text);
    }
    fixture
}

pub fn sums(solution: &str) -> Fixture {
    problem(&[("main.sh", solution), ("brute.sh", SUM), ("input.spec", PAIR)])
}

#[test]
fn a_failure_is_shrunk_shown_and_saved_for_test() {
    let fixture = sums(CAPPED_SUM);
    let outcome = fixture.judge("stress p --runs 200").exits(1);
    snapbox::assert_data_eq!(
        outcome.stdout,
        snapbox::str![[r#"
p   2 s, 256 MiB, against brute.sh
  WA   seed [..], after [..]

WA p stress/1: line 1, column 1: expected 21, got 20[..]
  input
    21 0
...
  saved: cases/p/stress/1.in and .ans[..]
  found: judge stress p --seed [..]
  rerun: judge test p --case stress/1

"#]]
    );
    assert_eq!(fixture.read("cases/p/stress/1.ans"), "21\n");
    fixture.judge("test p --case stress/1 --json").exits(1).has_verdicts("stress/1=WA");
}

#[test]
fn the_seed_finds_the_same_case_with_any_number_of_jobs() {
    let fixture = sums(CAPPED_SUM);
    let search = |flags: &str| {
        let outcome = fixture.judge(&format!("stress p --json {flags}")).exits(1);
        (outcome.events("counterexample").remove(0), outcome.events("summary").remove(0))
    };
    let (found, summary) = search("--runs 200 --seed 500 -j 1");
    assert_eq!(search("--runs 200 --seed 500 -j 5"), (found.clone(), summary));
    let seed = &found["seed"];
    let (input, answer) = ("cases/p/stress/1.in", "cases/p/stress/1.ans");
    assert_eq!(
        found,
        json!({"event": "counterexample", "verdict": "WA", "seed": seed, "input": input, "answer": answer})
    );
    assert_eq!(search(&format!("--runs 1 --seed {seed}")).0, found);
}

#[test]
fn no_case_is_overwritten() {
    let fixture = sums(CAPPED_SUM);
    fixture.case("cases/p/stress/1", "21 0\n", "mine\n").write("cases/p/stress/2.ans", "mine\n");
    fixture.judge("stress p --runs 200").exits(1).says("saved: cases/p/stress/3.in");
    assert_eq!(
        ["1", "2"].map(|name| fixture.read(&format!("cases/p/stress/{name}.ans"))),
        ["mine\n"; 2]
    );
}

#[test]
fn a_right_solution_passes_and_leaves_nothing() {
    let fixture = sums(SUM);
    let outcome = fixture.judge("stress p --runs 30 --json").exits(0);
    assert_eq!(outcome.events("summary")[0]["passed"], 30);
    fixture.judge("stress p --duration 1ms").exits(0).says("no failure in ");
    assert!(!fixture.path("cases").exists());
    sums(CAPPED_SUM).judge("stress p --runs 30 --set a=0..20").exits(0);
}

#[test]
fn with_no_reference_only_a_crash_counts() {
    let fixture = problem(&[("main.sh", CAPPED_SUM), ("input.spec", PAIR)]);
    fixture
        .judge("stress p --runs 10")
        .exits(0)
        .says("no crash in 10 inputs")
        .says("no output was checked");
    fixture.write("problems/p/main.sh", "read a b; [ $b -lt 3 ]");
    fixture.judge("stress p --runs 200").exits(1).says("RE p stress/1");
    assert_eq!(fixture.read("cases/p/stress/1.in"), "0 3\n");
    assert!(!fixture.path("cases/p/stress/1.ans").exists());
}

#[test]
fn standalone_files_need_only_a_spec() {
    let fixture = Fixture::new();
    fixture
        .with_shell_language()
        .write("a.sh", CAPPED_SUM)
        .write("slow.sh", SUM)
        .write("a.spec", PAIR);
    let outcome = fixture.judge("stress a.sh --against slow.sh --spec a.spec --runs 200").exits(1);
    let offered = |label| outcome.stdout.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    fixture.judge(offered("  rerun: judge ")).exits(1).says("expected 21, got 20");
    fixture.judge(offered("  found: judge ")).exits(1).says("after 1 input ");
    fixture.judge("stress a.sh --against a.sh --spec a.spec").exits(2).says("compared with itself");
}

#[test]
fn the_checker_decides_with_or_without_a_reference() {
    let checker =
        "read a b < $1; read x < $2; [ $x -ge $((a + b)) ] || { echo too small; exit 1; }";
    let fixture = sums("read a b; echo $((a + b + 1))");
    fixture.write("problems/p/checker.sh", checker).judge("stress p --runs 10").exits(0);
    fixture
        .write("problems/p/main.sh", CAPPED_SUM)
        .judge("stress p --runs 200")
        .exits(1)
        .says("too small");
    let alone = problem(&[("main.sh", CAPPED_SUM), ("checker.sh", checker), ("input.spec", PAIR)]);
    alone.judge("stress p --runs 200").exits(1).says("too small");
    assert_eq!(alone.read("cases/p/stress/1.in"), "21 0\n");
    alone.judge("test p --json").exits(1).has_verdicts("stress/1=WA");
    alone
        .write("problems/p/checker.sh", format!("[ -s $3 ] || exit 3; {checker}"))
        .judge("stress p --runs 1 --set a=21 --set b=0")
        .exits(1)
        .says("shows it as RAN until");
    alone.judge("stress p --runs 1 --set a=1").exits(0).says("no output was checked");
    alone
        .write("problems/p/checker.sh", "echo 0.0")
        .judge("stress p --runs 3")
        .exits(2)
        .says("accepts junk");
    fixture
        .write("problems/p/checker.sh", "exit 3")
        .judge("stress p")
        .exits(2)
        .says("on seed 1, the checker");
}

#[test]
fn an_interactor_needs_no_reference() {
    let interactor = "read a b < $1; echo $a $b; read x; [ $x -eq $((a + b)) ]";
    let fixture =
        problem(&[("main.sh", CAPPED_SUM), ("interactor.sh", interactor), ("input.spec", PAIR)]);
    fixture.judge("stress p --runs 200").exits(1).says("interactor < 21 0").says("solution > 20");
}

#[test]
fn shrinking_obeys_the_validator() {
    let fixture = sums(CAPPED_SUM);
    fixture
        .write("problems/p/validator.sh", "read a b; [ $b -ge 2 ]")
        .judge("stress p --runs 200")
        .exits(1);
    assert_eq!(fixture.read("cases/p/stress/1.in"), "21 2\n");
}

#[test]
fn with_only_a_generator_the_smallest_failure_is_kept() {
    let generator = "echo 30 $(($1 % 7 == 0 ? 5 : 1000 + $1))";
    let fixture = problem(&[("main.sh", CAPPED_SUM), ("brute.sh", SUM), ("gen.sh", generator)]);
    let outcome = fixture.judge("stress p --json").exits(1).never_says("warning");
    let seed = &outcome.events("counterexample")[0]["seed"];
    assert_eq!(fixture.read("cases/p/stress/1.in"), "30 5\n");
    assert_eq!(fixture.judge(&format!("gen p --seed {seed}")).stdout, "30 5\n");
}

#[test]
fn a_generator_that_misuses_its_seed_gets_a_warning() {
    let fixture = problem(&[("main.sh", SUM), ("brute.sh", SUM), ("gen.sh", "echo 1 $2")]);
    fixture.judge("stress p --runs 3").exits(0).says("warning: gen.sh").says("the inputs repeat");
    fixture.write("problems/p/gen.sh", "echo 1 $$");
    fixture.judge("stress p --runs 3").exits(0).says("different inputs for one seed");
}

#[test]
fn a_crash_of_the_generator_or_the_reference_names_it_and_the_seed() {
    let fixture =
        problem(&[("main.sh", SUM), ("brute.sh", SUM), ("gen.sh", "[ $1 != 8 ] && echo $1 1")]);
    fixture.judge("stress p --runs 20").exits(2).says("with seed 8 and size").says("gen.sh failed");
    fixture
        .write("problems/p/gen.sh", "echo $1 1")
        .write("problems/p/brute.sh", "read a b; [ $a != 9 ] && echo $((a + b))");
    let outcome = fixture.judge("stress p --runs 20").exits(2);
    outcome.says("on seed 9, the reference brute.sh crashed").says("`judge gen p --seed 9`");
    assert!(!fixture.path("cases").exists());
}

#[test]
fn inputs_stay_below_where_the_reference_runs_out_of_time() {
    let brute = "read a b; [ $b -gt 9 ] && sleep 60; echo $((a + b))";
    let fixture = problem(&[("main.sh", SUM), ("brute.sh", brute), ("gen.sh", "echo $1 $2")]);
    // Seed 1 has size 4, and seed 5 is the only one of these with a size over 9.
    let outcome = fixture.judge("stress p --runs 6 --time-limit 100ms").exits(0);
    outcome
        .says("no failure in 6 inputs")
        .says("smaller than seed 5, where the reference brute.sh");
}

#[test]
fn a_compile_error_is_the_solutions_fault_unless_it_is_the_references() {
    let fixture = problem(&[("main.rs", "fn main( {}"), ("brute.sh", SUM), ("input.spec", PAIR)]);
    assert_eq!(fixture.judge("stress p --json").exits(1).events("build")[0]["ok"], false);
    let outcome = fixture.judge("stress problems/p/brute.sh --against main.rs").exits(2);
    outcome.says("the reference problems/p/main.rs does not compile");
}

#[test]
fn a_failure_that_took_the_output_for_its_own_answer_says_so() {
    // The answer is a word and a number, and the output only a number.
    let checker = "read word x < $3; read y < $2; [ -n \"$word\" ] || exit 3; [ \"$x\" = $y ]";
    let fixture = problem(&[("main.sh", SUM), ("checker.sh", checker), ("input.spec", PAIR)]);
    fixture
        .judge("stress p --runs 5")
        .exits(1)
        .says("if answers have another format, write a brute.*");
}

#[test]
fn shrinking_obeys_the_set_flags() {
    let spec = "n\na[n]\nwhere\n1 <= n <= 100\n0 <= a <= 9\n";
    let fixture = problem(&[("main.sh", "exit 1"), ("input.spec", spec)]);
    fixture.judge("stress p --set n=50..60 --set a=4..9").exits(1);
    assert_eq!(fixture.read("cases/p/stress/1.in"), format!("50\n{}\n", ["4"; 50].join(" ")));
}

/// Only a largest input is this long.
const LIST: &str = "n\na[n]\nwhere\n1 <= n <= 600\n0 <= a <= 1\n";

#[test]
fn one_slow_shape_does_not_cancel_the_others() {
    let slow = "read n; read a; [ $n = 600 ] || exit 0; case $a in *0*) ;; *) sleep 60;; esac";
    let fixture = problem(&[("main.sh", slow), ("input.spec", LIST)]);
    let stress = "stress p --runs 110 --time-limit 200ms";
    fixture.judge(stress).exits(0).says("skipped the largest input of `all-max`: the solution ran");

    fixture.write("problems/p/main.sh", format!("{slow}; case $a in *1*) ;; *) exit 1;; esac"));
    let outcome = fixture.judge(&format!("{stress} --json")).exits(1);
    assert_eq!(outcome.events("counterexample")[0]["shape"], "all-min");
}

#[test]
fn a_failure_on_a_largest_input_names_its_shape_and_says_why_it_is_large() {
    let solution = "read n; read a; case $n$a in 600*0*) ;; 600*) exit 1;; esac";
    let fixture = problem(&[("main.sh", solution), ("input.spec", LIST)]);
    let outcome = fixture.judge("stress p --runs 110").exits(1).says("the input was not shrunk");
    let (_, rest) =
        outcome.stdout.split_once("shape: the largest `all-max` input, from judge ").unwrap();
    let remade = fixture.judge(rest.lines().next().unwrap()).exits(0).stdout;
    assert_eq!(remade, fixture.read("cases/p/stress/1.in"));
}

#[test]
fn a_checker_that_accepts_junk_is_no_success() {
    let with_reference = sums(CAPPED_SUM);
    let alone = problem(&[("main.sh", CAPPED_SUM), ("input.spec", PAIR)]);
    for fixture in [with_reference, alone] {
        fixture.write("problems/p/checker.sh", "echo 0.0");
        let as_json = fixture.judge("stress p --runs 5 --json").exits(2);
        assert_eq!(as_json.stderr.matches("accepts junk").count(), 1);
        let outcome = fixture.judge("stress p --runs 5").exits(2).says("accepts junk");
        outcome.never_says("no failure").never_says("no crash");
    }
}
