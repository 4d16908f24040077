//! `judge gen`.

use std::collections::HashSet;

use crate::fixture::Fixture;

const ARRAY: &str = "n\na[n]\nwhere\n1 <= n <= 1000\n1 <= a <= 10^9\n";

fn problem() -> Fixture {
    let fixture = Fixture::new();
    fixture
        .with_shell_language()
        .write("problems/p/main.sh", "")
        .write("problems/p/input.spec", ARRAY);
    fixture
}

fn printed(fixture: &Fixture, arguments: &str) -> String {
    fixture.judge(arguments).exits(0).stdout
}

#[test]
fn a_seed_decides_the_input() {
    let fixture = problem();
    let with_seed = |seed| printed(&fixture, &format!("gen p --seed {seed}"));
    assert_eq!(with_seed(7), with_seed(7));
    assert!((1..=10).map(with_seed).collect::<HashSet<_>>().len() >= 8);
    assert_ne!(printed(&fixture, "gen p --max"), printed(&fixture, "gen p --max"));
}

#[test]
fn sizes_values_and_shapes_can_be_chosen() {
    let fixture = problem();
    assert_eq!(printed(&fixture, "gen p --set n=3 --set a=2e3"), "3\n2000 2000 2000\n");
    assert_eq!(printed(&fixture, "gen p --max").split_whitespace().count(), 1001);
    assert_eq!(printed(&fixture, "gen p --max --shape all-min --set n=1..4"), "4\n1 1 1 1\n");
    fixture.judge("gen p --set n=1001").exits(2).says("`n` can only be from 1 to 1000");
    fixture.judge("gen p --shape star").exits(2).says("this spec has random, all-max");
}

#[test]
fn a_spec_needs_no_problem_however_it_was_saved() {
    let fixture = Fixture::new();
    let windows = format!("\u{feff}{}", ARRAY.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fixture.write("a.spec", ARRAY).write("b.spec", windows).write("c.spec", wide);
    let [a, b, c] =
        ["a", "b", "c"].map(|name| printed(&fixture, &format!("gen --seed 1 --spec {name}.spec")));
    assert_eq!([&b, &c], [&a; 2]);
    fixture.judge("gen a.spec").exits(2).says("`judge gen --spec a.spec`");
    fixture.judge("gen --spec d.spec").exits(2).says("cannot read d.spec");
}

#[test]
fn without_a_spec_it_shows_how_to_write_one() {
    let fixture = Fixture::new();
    fixture.write("problems/p/main.rs", "");
    fixture.judge("gen p").exits(2).says("Write problems/p/input.spec").says("a[n]");
}

#[test]
fn a_bad_spec_is_refused_at_its_place() {
    let deep = "repeat 1: ".repeat(17) + "x";
    for (spec, message) in [
        ("n\nwhere\n1 <= n", "a.spec:1:1: `n` has no upper bound"),
        ("n\nwhere\n5 <= n <= 3", "a.spec:3:1: no input satisfies this spec"),
        ("n\nwhere\n1 <= 2n <= 10^40", "does not fit in 128 bits"),
        ("a b\nwhere\n2 <= a, b <= 10^5\na * b == 1000003", "found no input that satisfies"),
        ("n\na[n][n]\nwhere\n1 <= n <= 10^6\n0 <= a <= 1", "the limit is 50000000"),
        (&deep, "may nest at most 16 deep"),
    ] {
        let fixture = Fixture::new();
        let outcome = fixture.write("a.spec", spec).judge("gen --spec a.spec --max --seed 1");
        assert_eq!(outcome.exits(2).says(message).stdout, "");
    }
}

#[test]
fn the_validator_filters() {
    let fixture = problem();
    fixture.write("problems/p/validator.sh", "read n; [ $n -ge 4 ] && exit 42");
    for seed in [0, 3, 19] {
        assert!(printed(&fixture, &format!("gen p --seed {seed}")).split_whitespace().count() > 4);
    }
    fixture.write("problems/p/validator.sh", "echo never >&2; exit 43");
    fixture.judge("gen p --max").exits(2).says("10 invalid inputs in a row").says("never");
}

#[test]
fn a_generator_replaces_the_spec_but_answers_to_it() {
    let fixture = problem();
    fixture.write("problems/p/gen.sh", "echo 2; echo $1 $2");
    assert_eq!(printed(&fixture, "gen p --seed 5 --max"), "2\n5 100\n");
    assert_eq!(printed(&fixture, "gen p --set n=1 --set a=9"), "1\n9\n");
    fixture.write("problems/p/gen.sh", "echo 1; echo 0");
    fixture.judge("gen p --max").exits(2).says("a = 0, which breaks `1 <= a <= 10^9`");
}

#[test]
fn a_pasted_statement_gives_inputs_that_keep_to_it() {
    let fixture = problem();
    let spec = "n\np_1, p_2, \\ldots, p_n\nwhere\n$2 \\le n \\le 500$, and $p_i \\not= i$\n\
        p is a permutation\n$p_n = 1$\n";
    fixture.write("problems/p/input.spec", spec);
    let input = printed(&fixture, "gen p --max");
    let list: Vec<usize> = input.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
    assert_eq!((HashSet::<_>::from_iter(&list).len(), list[499]), (500, 1));
    assert!(list.iter().zip(1..).all(|(&value, position)| value != position));
}

#[test]
fn words_and_long_numbers_can_be_set() {
    let fixture = problem();
    fixture
        .write("problems/p/input.spec", "w x\nwhere\nw in {\"yes\", \"no\"}\n1 <= x <= 10^100\n");
    assert_eq!(
        printed(&fixture, "gen p --max --shape all-max --set w=no --set len(x)=3"),
        "no 999\n"
    );
    fixture.judge("gen p --set w=maybe").exits(2).says("`w` is one of no, yes");
    fixture.judge("gen p --set x=5").exits(2).says("as in `len(x)=3`");
}
