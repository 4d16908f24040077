//! The coverage of real programs, which no command shows.

use std::env;
use std::process::Command;

use super::*;
use crate::event::{Event, Events};
use crate::judging::{Evaluator, Jury, SingleJob};
use crate::model::{Case, ComparedConstant, Coverage, Verdict};
use crate::workspace::Overrides;

/// Each loops as often as its clock, its randomness and its input say, and crashes on one input.
const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
volatile long sum;
int main(void) {
    int n;
    scanf("%d", &n);
    srand(time(0) + clock());
    for (int i = rand() % 1000 + n % 1000; i > 0; i--) sum += i;
    if (n == 998244353) abort();
    switch (n) { case -70: sum++; break; case 4000: sum *= 3; break; case 51234: puts("a"); }
}"#;
const CPP: &str = r#"#include <chrono>
#include <iostream>
#include <random>
volatile long sum;
int main() {
    int n;
    std::cin >> n;
    std::mt19937 random(std::random_device{}() + std::chrono::steady_clock::now().time_since_epoch().count());
    for (int i = random() % 1000 + n % 1000; i > 0; i--) sum = sum + i;
    if (n == 998244353) std::abort();
    switch (n) { case -70: sum = 1; break; case 4000: sum = sum * 3; break; case 51234: std::cout << 1; }
}"#;
const RUST: &str = r#"use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let random = RandomState::new().hash_one(std::time::Instant::now()) % 1000;
    for i in 0..random as i32 + n % 1000 { black_box(i); }
    if black_box(n) == 998244353 { std::process::abort() }
    match black_box(n) { -70 => println!("a"), 4000 => eprintln!("b"), 51234 => panic!(), _ => {} }
}"#;

/// The result of each input, from a new harness and so from a new server.
fn run_all(file: &str, profile: Profile, inputs: &[&str]) -> Vec<(Verdict, Coverage)> {
    let events = Events::new(|_: &Event| Ok(()));
    let SingleJob { harness, job, .. } =
        SingleJob::load(Some(file), Overrides::default(), 1, &events).unwrap();
    let (problem, source) = (&job.problem, job.solution.source().unwrap());
    let program = match harness.build_forked(problem, source, profile, true).unwrap() {
        ForkedBuild::Ready(program) => program,
        ForkedBuild::Uninstrumented(_) => panic!("it has no coverage"),
        ForkedBuild::Unavailable(reason) => panic!("{reason}"),
    };
    assert!(program.has_coverage());
    let evaluator =
        Evaluator::new(&Jury::build(&harness, problem).unwrap(), &program, problem.limits);
    let run = |input: &&str| {
        let case = Case::new("case", input.as_bytes().to_vec().into(), None);
        let judged = evaluator.evaluate(&harness, &case).unwrap();
        (judged.verdict(), judged.run.coverage.unwrap())
    };
    inputs.iter().map(run).collect()
}

fn check_coverage(file: &str, text: &str, compiler: &str, settings: &str) {
    if which::which(compiler).is_err() {
        return assert!(env::var_os("JUDGE_TESTS_SKIP_NOTHING").is_none(), "no `{compiler}`");
    }
    // The cache is named by a variable, so the test starts itself again with a cache of its own.
    if env::var_os("JUDGE_TEST_IS_INNER").is_none() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(file), text).unwrap();
        std::fs::write(folder.path().join("judge.toml"), settings).unwrap();
        let mut inner = Command::new(env::current_exe().unwrap());
        inner.args(["--exact", std::thread::current().name().unwrap()]).current_dir(&folder);
        inner.env("JUDGE_TEST_IS_INNER", "1").env("XDG_CACHE_HOME", folder.path().join(".cache"));
        let report = String::from_utf8(inner.output().unwrap().stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    for profile in [Profile::Release, Profile::Debug] {
        let inputs = ["100", "998244353", "100", "900"];
        let runs = run_all(file, profile, &inputs);
        assert_eq!(runs, run_all(file, profile, &inputs));
        let [(Verdict::Ran, small), (Verdict::Re, crash), (_, again), (_, large)] = &runs[..]
        else {
            panic!("{runs:?}")
        };
        assert_eq!(small, again);
        assert!(large.steps >= small.steps + 100 && small.edges.is_sorted());
        assert_eq!(small.steps, small.edges.iter().map(|(_, hits)| u64::from(*hits)).sum::<u64>());
        for (coverage, constant, closest) in
            [(small, 998244353, 100), (crash, 998244353, 998244353), (large, -70, 900)]
        {
            let wanted = ComparedConstant { constant, closest };
            assert!(coverage.comparisons.contains(&wanted), "no {wanted:?} in {coverage:?}");
        }
    }
}

#[test]
fn the_coverage_of_c_depends_only_on_the_input() {
    check_coverage("a.c", C, "gcc", "");
}

#[test]
fn the_coverage_of_cpp_depends_only_on_the_input() {
    check_coverage("a.cpp", CPP, "g++", "");
}

#[test]
fn the_coverage_from_clang_depends_only_on_the_input() {
    let settings = "[languages.cpp]\ncompile = 'clang++ -O2 {source} -o {binary}'\n\
                    debug = 'clang++ -O0 {source} -o {binary}'";
    check_coverage("a.cpp", CPP, "clang++", settings);
}

#[test]
fn the_coverage_of_rust_depends_only_on_the_input() {
    check_coverage("a.rs", RUST, "rustc", "");
}
