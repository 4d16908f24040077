//! A checker or an interactor that is an executable.

use std::os::unix::fs::symlink;

use crate::fixture::Fixture;

/// It accepts only the output `8`.
const CHECKER: &str = "[ \"$(cat \"$2\")\" = 8 ]";

/// Its solution prints `8`, which is not the answer.
fn problem() -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/p/main.sh", "echo 8").case(
        "cases/p/1",
        "4\n",
        "9\n",
    );
    fixture
}

#[test]
fn an_executable_is_run_as_it_is() {
    let fixture = problem();
    fixture.script("tools/vis", CHECKER).judge("test p --checker tools/vis").exits(0);
    fixture.judge("test p").exits(1);
    symlink(fixture.path("tools/vis"), fixture.path("problems/p/checker")).unwrap();
    fixture.judge("test p").exits(0).never_says("warning");
    // The probe's result is kept by the build's digest.
    fixture.script("tools/vis", "true").judge("test p").says("junk");

    let fixture = problem();
    fixture
        .script("problems/p/interactor", "read line; [ \"$line\" = 8 ]")
        .judge("test p")
        .exits(0);
}

#[test]
fn an_executable_beside_its_source_changes_nothing() {
    let fixture = problem();
    fixture.write("problems/p/checker.sh", CHECKER).script("problems/p/checker", "exit 1");
    fixture.judge("test p").exits(0).never_says("warning");
}

#[test]
fn one_that_is_not_used_gets_a_warning() {
    let fixture = problem();
    symlink("not-built", fixture.path("problems/p/checker")).unwrap();
    fixture.judge("test p").exits(1).says("a link to a file that is not there");
    fixture.write("problems/p/not-built", "#!/bin/sh\n").judge("test p").exits(1).says("chmod +x");
    fixture.write("problems/p/not-built", "notes").judge("test p").exits(1).never_says("warning");

    fixture.write("c/a.sh", "echo 8").write("c/b.sh", "").case("c/a1", "4\n", "9\n");
    fixture.script("c/checker", CHECKER).judge("test c/a.sh").exits(1).says("--checker c/checker");
}

#[test]
fn a_program_of_a_cargo_package_must_be_built_first() {
    let fixture = problem();
    fixture
        .write("tools/Cargo.toml", "[package]\nname = 'my-tools'\nversion = '1.0.0'")
        .write("tools/src/lib.rs", "pub fn score() {}")
        .write("tools/src/bin/vis.rs", "use my_tools::*;\nfn main() { score() }");
    let outcome = fixture.judge("test p --checker tools/src/bin/vis.rs").exits(2);
    outcome.says("cargo build --release").says("--checker tools/target/release/vis");
}
