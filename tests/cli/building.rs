//! Languages, and a cache that is never stale.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::SystemTime;

use crate::fixture::{Fixture, Outcome, has_tools};

/// A language whose compiler copies a script, and adds a line to `builds` each time.
#[cfg(unix)]
pub fn with_counting_compiler(fixture: &Fixture) {
    let toml = "[languages.copy]\nextensions = [\"cp\"]\n\
        compile = \"./compile {source} {binary}\"\nrun = \"sh {binary}\"";
    fixture.write("judge.toml", toml).script("compile", "echo >> builds; . ./hook; cp $1 $2");
    fixture.write("hook", "").write("problems/a/main.cp", "echo 1").case("cases/a/1", "", "1");
}

/// Rewrites a file so that neither its size nor its time gives the change away.
pub fn edit_unnoticed(fixture: &Fixture, file: &str, from: &str, to: &str) {
    let before: SystemTime = fs::metadata(fixture.path(file)).unwrap().modified().unwrap();
    fixture.write(file, fixture.read(file).replace(from, to));
    File::open(fixture.path(file)).unwrap().set_modified(before).unwrap();
}

#[test]
#[cfg(unix)]
fn a_source_is_built_once_for_its_contents() {
    let fixture = Fixture::with_own_cache();
    with_counting_compiler(&fixture);
    fixture.judge("test").exits(0);
    fixture.write("problems/a/main.cp", "echo 1").judge("test").exits(0);
    assert_eq!(fixture.read("builds").len(), 1);
    edit_unnoticed(&fixture, "problems/a/main.cp", "1", "2");
    fixture.judge("test").exits(1);
}

#[test]
#[cfg(unix)]
fn runs_at_once_share_one_build() {
    let fixture = Fixture::with_own_cache();
    with_counting_compiler(&fixture);
    fixture.write("hook", "sleep 0.2");
    let start =
        |_| fixture.command("test").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for run in [(); 4].map(start) {
        Outcome::from(run.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(fixture.read("builds").len(), 1);
}

#[test]
fn rust_follows_its_modules_and_its_library() {
    let fixture = Fixture::new();
    let manifest = "[workspace]\n[package]\nname = \"all\"\nedition = \"2024\"\n\
        [lib]\npath = \"none.rs\"\n[dependencies]\nalgo = { path = \"lib\" }";
    fixture.write("problems/Cargo.toml", manifest).write("problems/none.rs", "");
    fixture.write("problems/lib/Cargo.toml", "[package]\nname = \"algo\"\nedition = \"2021\"");
    fixture.write("problems/lib/src/lib.rs", "pub const A: u8 = 1;");
    fixture.write("problems/a/b.rs", "pub const B: u8 = 1;").case("cases/a/1", "", "1 1");
    let main = r#"mod b; fn main() { println!("{} {}", algo::A, b::B); }"#;
    fixture.write("problems/a/main.rs", main).judge("test --json").exits(0);
    edit_unnoticed(&fixture, "problems/a/b.rs", "1", "2");
    fixture.judge("test --json").says("column 3: expected 1, got 2");
    edit_unnoticed(&fixture, "problems/lib/src/lib.rs", "1", "3");
    fixture.judge("test --json").says("column 1: expected 1, got 3");

    fixture.write("problems/lib/src/lib.rs", "pub const A: u8 = \"\";");
    fixture.write("problems/b/main.rs", "fn main() {}").case("cases/b/1", "", "");
    fixture
        .judge("test")
        .exits(1)
        .says("CE a")
        .says(&"lib/src/lib.rs:1:19".replace('/', std::path::MAIN_SEPARATOR_STR))
        .says("1 passed, 1 failed");
}

#[test]
#[cfg(unix)]
fn a_registry_crate_can_be_used() {
    let fixture = Fixture::in_repository();
    let standalone = Fixture::new();
    // The repository's own manifest, so that the test's cache builds proconio only once.
    std::os::unix::fs::symlink(fixture.path("problems"), standalone.path("problems")).unwrap();
    standalone.write("a.rs", r#"fn main() { proconio::input!(n: u8); println!("{}", n + 1); }"#);
    standalone.case("a_1", "1", "2").judge("test a.rs").exits(0);
}

#[test]
fn a_compile_error_is_shown_as_rustc_prints_it_and_blocks_no_other() {
    let fixture = Fixture::new();
    fixture.write("problems/a/main.rs", "fn main() {\n    nothing();\n}").case("cases/a/1", "", "");
    fixture.write("problems/b/main.rs", "fn main() {}").case("cases/b/1", "", "");
    let outcome = fixture.judge("test").exits(1).says("1 passed, 1 failed");
    outcome
        .says("error[E0425]: cannot find function `nothing`")
        .says(" --> problems/a/main.rs:2:5");
    assert_eq!(fixture.judge("test a --json").exits(1).events("build")[0]["ok"], false);
}

#[test]
fn c_is_built_for_a_judge_and_follows_its_headers() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "#include <stdio.h>\n#include \"my lib/n.h\"\nint main() { printf(\"%d %d\", ONLINE_JUDGE, N); }";
    fixture.write("a.c", main).write("my lib/n.h", "#define N 5").case("1", "", "1 5");
    fixture.judge("test a.c").exits(0);
    edit_unnoticed(&fixture, "my lib/n.h", "5", "6");
    fixture.judge("test a.c --json").says("expected 5, got 6");
}

#[test]
#[cfg(unix)]
fn cpp_uses_a_precompiled_standard_library() {
    if !cfg!(target_os = "linux") || !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    // With -H, GCC lists each header that it reads, and marks a precompiled one with `!`.
    let wrapper = "PATH=${PATH#*:}; echo \"$*\" >> calls\n\
        case $* in *a.cpp*) exec g++ -H \"$@\" 2> headers; esac; exec g++ \"$@\"";
    fixture.script("bin/g++", wrapper);
    let path = format!("{}:{}", fixture.path("bin").display(), std::env::var("PATH").unwrap());
    for added in [0, 1] {
        let main = format!("int main() {{ std::cout << ONLINE_JUDGE + {added}; }}");
        fixture.write("a.cpp", format!("#include <bits/stdc++.h>\n{main}")).write("headers", "");
        fixture.case("1", "", (1 + added).to_string());
        Outcome::of(fixture.command("test a.cpp").env("PATH", &path)).exits(0);
        let headers = fixture.read("headers");
        let is_used = |line: &str| line.starts_with("! ") && line.ends_with("bits/stdc++.h.gch");
        assert!(headers.lines().any(is_used), "{headers}");
        assert!(!headers.contains("/vector"), "{headers}");
    }
    assert_eq!(fixture.read("calls").matches("-x c++-header").count(), 1);
}

#[test]
fn python_has_compile_errors_and_crashes() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture
        .write("a.py", "n = int(input())\nprint(6 // n)")
        .case("1", "2", "3")
        .case("2", "0", "0");
    let outcome = fixture.judge("test a.py --json").has_verdicts("1=AC 2=RE");
    outcome.says("ZeroDivisionError").says("at a.py:2");
    fixture.write("a.py", "print(").judge("test a.py").exits(1).says("CE a.py").says("SyntaxError");
}

#[test]
fn java_runs_whatever_its_class_is_called() {
    if !has_tools(&["javac", "java"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "public class Solver {\npublic static void main(String[] a) throws Exception {\n\
        System.out.println(96 / (System.in.read() - '0')); } }";
    fixture.write("a.java", main).case("1", "2", "48").case("2", "0", "0");
    let outcome = fixture.judge("test a.java --json --time-limit 20s").has_verdicts("1=AC 2=RE");
    outcome.says("ArithmeticException: / by zero at Solver.java:3");
}

#[test]
fn a_missing_compiler_is_named() {
    let fixture = Fixture::new();
    fixture.write("judge.toml", "[languages.cpp]\ncompile = \"g++-99 {source} -o {binary}\"");
    fixture.write("a.cpp", "").case("1", "", "");
    fixture.judge("test a.cpp").exits(2).says("a.cpp needs `g++-99`, which is not installed");
    fixture.write("a.zig", "").judge("test a.zig").exits(2).says("add one under [languages]");
}

#[test]
fn every_file_that_a_command_reads_counts() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.write(
        "judge.toml",
        "[languages.c]\ncompile = \"gcc -Ilib {source} lib/grader.c -o {binary}\"",
    );
    let grader = "int printf(const char *, ...), f();\nint main() { printf(\"%d\", f() + 10); }";
    let main = "#include <n.h>\n#if __has_include(\"local.h\")\n#include \"local.h\"\n#endif\nint f() { return N; }";
    fixture.write("lib/grader.c", grader).write("lib/n.h", "#define N 1").write("a.c", main);
    fixture.case("1", "", "11").judge("test a.c").exits(0);
    fixture.write("lib/n.h", "#define N 2").judge("test a.c --json").says("got 12");
    fixture
        .write("lib/grader.c", grader.replace("10", "20"))
        .judge("test a.c --json")
        .says("got 22");
    fixture.write("local.h", "#undef N\n#define N 2147483647");
    // The debug build has the user's flags and files too.
    fixture.judge("test a.c").exits(1).says("the debug build finds: ").says("integer overflow");
}

#[test]
#[cfg(unix)]
fn a_build_script_counts_too() {
    let fixture = Fixture::new();
    let language = "[languages.x]\nextensions = [\"x\"]\ncompile = \"sh build {binary}\"\nrun = \"cat {binary}\"";
    fixture.write("judge.toml", language).write("a.x", "").case("1", "", "1");
    fixture.write("build", "echo 1 > $1").judge("test a.x").exits(0);
    fixture.write("build", "echo 2 > $1").judge("test a.x").exits(1);
}

#[test]
fn java_has_its_neighbours_and_nearly_all_of_the_memory_limit() {
    if !has_tools(&["javac", "java"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "class Main { public static void main(String[] a) throws Exception {\n\
        System.out.println(new byte[System.in.read() * Sizes.UNIT].length >> 20); } }";
    fixture
        .write("Main.java", main)
        .write("Sizes.java", "class Sizes { static int UNIT = 1 << 20; }");
    fixture.case("1", "A", "65").case("2", "z", "122");
    let judge = "test Main.java --json --time-limit 20s --memory-limit 128MiB";
    fixture.judge(judge).has_verdicts("1=AC 2=MLE");
}
