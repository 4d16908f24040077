//! The second look at a failure: the debug build, and the constraints.

use crate::fixture::{Fixture, has_tools};
use crate::running::zoo;

#[test]
fn an_overflow_is_found_without_changing_the_verdict() {
    let fixture = zoo(&[("1", ""), ("2", "square 99999")]);
    let finding =
        "note: on 2, the debug build finds: attempt to multiply with overflow at main.rs:";
    fixture.judge("test").exits(1).says("WA zoo 2").says(finding);
    fixture.judge("test --debug --json").has_verdicts("1=AC 2=RE");
    fixture.judge("test --json").has_verdicts("1=AC 2=WA").never_says("overflow");
    fixture.write("judge.toml", "explain = false").judge("test").exits(1).never_says("debug build");
    fixture.judge("test --explain").says(finding);
}

#[test]
fn so_is_one_inside_the_library() {
    let fixture = Fixture::new();
    fixture.write("problems/Cargo.toml", "[workspace]\nmembers = [\"lib\"]\nresolver = \"2\"");
    fixture.write("problems/lib/Cargo.toml", "[package]\nname = \"algo\"\nedition = \"2021\"");
    fixture.write("problems/lib/src/lib.rs", "pub fn twice(n: u8) -> u8 { n + n }");
    fixture.write("problems/a/main.rs", r#"fn main() { println!("{}", algo::twice(200)); }"#);
    fixture.case("cases/a/1", "", "400").judge("test").says("add with overflow at lib.rs:1");
}

#[test]
fn the_sanitizers_and_the_librarys_assertions_name_the_line() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "#include <cstdio>\n#include <vector>\nint main() { int n; scanf(\"%d\", &n);\n\
        std::vector<int> v(3); v.reserve(8); int *p = new int[3]();\n\
        if (n == 3) printf(\"%d\", v[n]);\n\
        if (n == 4) printf(\"%d\", p[n]);\n\
        if (n > 9) printf(\"%d\", n * n); }";
    fixture.write("a.cpp", main).case("1", "3", "x").case("2", "4", "x").case("3", "99999", "x");
    let explain =
        |case| fixture.judge(&format!("test a.cpp --case {case}")).exits(1).says("WA a.cpp");
    explain(1).says("finds: index out of range").says("at a.cpp:5");
    explain(2).says("finds: heap-buffer-overflow at a.cpp:6");
    fixture.judge("test a.cpp --case 2 --debug").says("SUMMARY: Address").never_says("redzone");
    explain(3).says("finds: signed integer overflow").says("at a.cpp:7");
}

#[test]
fn a_failing_case_that_breaks_the_constraints_is_pointed_out() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", "cat");
    fixture.write("problems/a/input.spec", "n\nwhere\n1 <= n <= 9\n");
    fixture.case("cases/a/1", "5\n", "6").judge("test").exits(1).never_says("constraints");
    fixture
        .case("cases/a/2", "10\n", "6")
        .judge("test")
        .exits(1)
        .says("the input of 2 breaks the constraints");
}
