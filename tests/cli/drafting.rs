//! `judge spec`, and `stress` with nothing but the cases.

use snapbox::{assert_data_eq, str};

use crate::fixture::Fixture;
use crate::subtests::lists;

/// Without its comments. It must describe the cases, and be able to make new inputs.
fn draft_of(inputs: &[&str]) -> String {
    let fixture = Fixture::new();
    fixture.write("problems/a/main.py", "print(0)");
    for (index, input) in inputs.iter().enumerate() {
        fixture.write(&format!("cases/a/{index}.in"), input);
    }
    // As a shell leaves it for `judge spec a > input.spec`.
    fixture.write("problems/a/input.spec", "");
    let draft = fixture.judge("spec a").exits(0).says("guess").stdout;
    fixture.write("problems/a/input.spec", &draft).judge("gen a --max").exits(0);
    assert!(fixture.judge("verify a --json").events("violation").is_empty());
    let lines = draft.lines().skip(1).map(|line| line.trim_end_matches("# guess").trim_end());
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn trees_permutations_and_alphabets_are_recognised() {
    let trees = draft_of(&["2\n5\n1 2\n1 3\n3 4\n3 5\n4\n2 1\n2 3\n4 3\n"]);
    assert_data_eq!(
        trees,
        str![[r#"
t
repeat t:
  n
  repeat n - 1: x y
where
1 <= t <= 10
2 <= n <= 10
1 <= x, y <= n
tree(x, y)
"#]]
    );
    let permutations = draft_of(&["5\n3 1 2 5 4\n", "4\n4 2 3 1\n"]);
    assert_data_eq!(
        permutations,
        str![[r#"
n
a[n]
where
1 <= n <= 10
permutation(a)
"#]]
    );
    let grids = draft_of(&["2 5\n..#..\n#...#\n", "3 4\n....\n.##.\n#...\n"]);
    assert_data_eq!(
        grids,
        str![[r#"
n m
g[n][m]
where
1 <= n <= 10
1 <= m <= 10
g in [#.]
"#]]
    );
}

#[test]
fn an_order_that_every_test_has_is_kept() {
    assert!(draft_of(&["3\n5 2\n1 9 3 4 5\n3 3\n7 1 2\n1 1\n5\n"]).contains("\n1 <= m <= n\n"));
    let (rising, falling) = (["1 5\n", "3 3\n", "10 100\n"], ["5 1\n", "3 3\n", "100 10\n"]);
    assert_eq!(draft_of(&rising), "x y\nwhere\n1 <= x <= y <= 100");
    assert_eq!(draft_of(&falling), "x y\nwhere\n1 <= x <= 100\n1 <= y <= x");
}

#[test]
fn cases_that_give_no_draft_get_the_next_step() {
    let fixture = Fixture::new();
    fixture.write("problems/a/main.py", "").judge("spec a").exits(2).says("judge add");
    fixture.case("cases/a/1", "\n", "").judge("spec a").exits(2).says("every input of a is empty");
    fixture.case("cases/a/1", "1 2\n", "").case("cases/a/2", "x\n7 7 7\n\ny z\n1.5\n", "");
    fixture.judge("spec a").exits(2).says("write problems/a/input.spec from the statement");
    fixture.judge("gen a").exits(2).says("`judge spec` prints a draft");
}

#[test]
fn stress_uses_the_draft_says_so_and_shows_it_beside_a_failure() {
    let fixture = lists("print(sum(a) if len(a) != 5 else 0.5)");
    let right = fixture.read("problems/a/main.py").replace(" if len(a) != 5 else 0.5", "");
    fixture.write("problems/a/brute.py", &right).judge("test a").exits(0);
    fixture.judge("stress a --duration 170s").exits(1).says("draft").says("repeat t:");
    assert!(!fixture.path("problems/a/input.spec").exists());
    fixture.write("problems/a/main.py", right);
    fixture.judge("stress a --runs 10").exits(0).says("draft").never_says("repeat t:");
}

#[test]
fn only_a_case_that_was_saved_is_to_be_deleted() {
    let fixture = lists("print(sum(a))");
    fixture.write("problems/a/brute.py", "raise ValueError");
    let blocked = fixture.judge("stress a").exits(2).says("the statement may forbid this input");
    blocked.never_says("saved case");
    fixture.write("problems/a/brute.py", "print('other')");
    fixture.judge("stress a").exits(1).says("delete the saved case");
}
