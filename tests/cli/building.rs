//! Languages, and a cache that is never stale.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::SystemTime;

use crate::sandbox::{Outcome, Sandbox, has};

/// A language whose compiler copies a script, and adds a line to `builds` each time.
pub fn with_counting_compiler(sandbox: &Sandbox) {
    let toml = "[languages.copy]\nextensions = [\"cp\"]\n\
        compile = \"./compile {source} {binary}\"\nrun = \"sh {binary}\"";
    sandbox.write("judge.toml", toml).script("compile", "echo >> builds; . ./hook; cp $1 $2");
    sandbox.write("hook", "").write("problems/a/main.cp", "echo 1").case("cases/a/1", "", "1");
}

/// Rewrites a file so that neither its size nor its time gives the change away.
pub fn edit_unnoticed(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    let before: SystemTime = fs::metadata(sandbox.path(file)).unwrap().modified().unwrap();
    sandbox.write(file, sandbox.read(file).replace(from, to));
    File::open(sandbox.path(file)).unwrap().set_modified(before).unwrap();
}

#[test]
fn a_source_is_built_once_for_its_contents() {
    let sandbox = Sandbox::with_own_cache();
    with_counting_compiler(&sandbox);
    sandbox.judge("test").exits(0);
    sandbox.write("problems/a/main.cp", "echo 1").judge("test").exits(0);
    assert_eq!(sandbox.read("builds").len(), 1);
    edit_unnoticed(&sandbox, "problems/a/main.cp", "1", "2");
    sandbox.judge("test").exits(1);
}

#[test]
fn runs_at_once_share_one_build() {
    let sandbox = Sandbox::with_own_cache();
    with_counting_compiler(&sandbox);
    sandbox.write("hook", "sleep 0.2");
    let start =
        |_| sandbox.command("test").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for run in [(); 4].map(start) {
        Outcome::from(run.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(sandbox.read("builds").len(), 1);
}

#[test]
fn rust_follows_its_modules_and_its_library() {
    let sandbox = Sandbox::new();
    let manifest = "[workspace]\n[package]\nname = \"all\"\nedition = \"2024\"\n\
        [lib]\npath = \"none.rs\"\n[dependencies]\nalgo = { path = \"lib\" }";
    sandbox.write("problems/Cargo.toml", manifest).write("problems/none.rs", "");
    sandbox.write("problems/lib/Cargo.toml", "[package]\nname = \"algo\"\nedition = \"2021\"");
    sandbox.write("problems/lib/src/lib.rs", "pub const A: u8 = 1;");
    sandbox.write("problems/a/b.rs", "pub const B: u8 = 1;").case("cases/a/1", "", "1 1");
    let main = r#"mod b; fn main() { println!("{} {}", algo::A, b::B); }"#;
    sandbox.write("problems/a/main.rs", main).judge("test --json").exits(0);
    edit_unnoticed(&sandbox, "problems/a/b.rs", "1", "2");
    sandbox.judge("test --json").says("column 3: expected 1, got 2");
    edit_unnoticed(&sandbox, "problems/lib/src/lib.rs", "1", "3");
    sandbox.judge("test --json").says("column 1: expected 1, got 3");

    sandbox.write("problems/lib/src/lib.rs", "pub const A: u8 = \"\";");
    sandbox.write("problems/b/main.rs", "fn main() {}").case("cases/b/1", "", "");
    sandbox
        .judge("test")
        .exits(1)
        .says("CE a")
        .says("lib/src/lib.rs:1:19")
        .says("1 passed, 1 failed");
}

#[test]
fn a_registry_crate_can_be_used() {
    let sandbox = Sandbox::in_repository();
    let loose = Sandbox::new();
    // The repository's own manifest, so that the test's cache builds proconio only once.
    std::os::unix::fs::symlink(sandbox.path("problems"), loose.path("problems")).unwrap();
    loose.write("a.rs", r#"fn main() { proconio::input!(n: u8); println!("{}", n + 1); }"#);
    loose.case("a_1", "1", "2").judge("test a.rs").exits(0);
}

#[test]
fn a_compile_error_is_shown_as_rustc_prints_it_and_blocks_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("problems/a/main.rs", "fn main() {\n    nothing();\n}").case("cases/a/1", "", "");
    sandbox.write("problems/b/main.rs", "fn main() {}").case("cases/b/1", "", "");
    let outcome = sandbox.judge("test").exits(1).says("1 passed, 1 failed");
    outcome
        .says("error[E0425]: cannot find function `nothing`")
        .says(" --> problems/a/main.rs:2:5");
    assert_eq!(sandbox.judge("test a --json").exits(1).events("build")[0]["ok"], false);
}

#[test]
fn c_is_built_for_a_judge_and_follows_its_headers() {
    if !has(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let main = "#include <stdio.h>\n#include \"my lib/n.h\"\nint main() { printf(\"%d %d\", ONLINE_JUDGE, N); }";
    sandbox.write("a.c", main).write("my lib/n.h", "#define N 5").case("1", "", "1 5");
    sandbox.judge("test a.c").exits(0);
    edit_unnoticed(&sandbox, "my lib/n.h", "5", "6");
    sandbox.judge("test a.c --json").says("expected 5, got 6");
}

#[test]
fn cpp_uses_a_precompiled_standard_library() {
    if !cfg!(target_os = "linux") || !has(&["g++"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let main = "#include <bits/stdc++.h>\nint main() { std::cout << ONLINE_JUDGE; }";
    sandbox.write("a.cpp", main).case("1", "", "1").judge("test a.cpp").exits(0);
    let files = walkdir::WalkDir::new(&sandbox.cache).into_iter().flatten();
    assert!(files.into_iter().any(|file| file.file_name() == "stdc++.h.gch"));
}

#[test]
fn python_has_compile_errors_and_crashes() {
    if !has(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("a.py", "n = int(input())\nprint(6 // n)")
        .case("1", "2", "3")
        .case("2", "0", "0");
    let outcome = sandbox.judge("test a.py --json").has_verdicts("1=AC 2=RE");
    outcome.says("ZeroDivisionError").says("at a.py:2");
    sandbox.write("a.py", "print(").judge("test a.py").exits(1).says("CE a.py").says("SyntaxError");
}

#[test]
fn java_runs_whatever_its_class_is_called() {
    if !has(&["javac", "java"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let main = "public class Solver {\npublic static void main(String[] a) throws Exception {\n\
        System.out.println(96 / (System.in.read() - '0')); } }";
    sandbox.write("a.java", main).case("1", "2", "48").case("2", "0", "0");
    let outcome = sandbox.judge("test a.java --json --time-limit 20s").has_verdicts("1=AC 2=RE");
    outcome.says("ArithmeticException: / by zero at Solver.java:3");
}

#[test]
fn a_missing_compiler_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "[languages.cpp]\ncompile = \"g++-99 {source} -o {binary}\"");
    sandbox.write("a.cpp", "").case("1", "", "");
    sandbox.judge("test a.cpp").exits(2).says("a.cpp needs `g++-99`, which is not installed");
    sandbox.write("a.zig", "").judge("test a.zig").exits(2).says("add one under [languages]");
}

#[test]
fn every_file_that_a_command_reads_counts() {
    if !has(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "judge.toml",
        "[languages.c]\ncompile = \"gcc -Ilib {source} lib/grader.c -o {binary}\"",
    );
    let grader = "int printf(const char *, ...), f();\nint main() { printf(\"%d\", f() + 10); }";
    let main = "#include <n.h>\n#if __has_include(\"local.h\")\n#include \"local.h\"\n#endif\nint f() { return N; }";
    sandbox.write("lib/grader.c", grader).write("lib/n.h", "#define N 1").write("a.c", main);
    sandbox.case("1", "", "11").judge("test a.c").exits(0);
    sandbox.write("lib/n.h", "#define N 2").judge("test a.c --json").says("got 12");
    sandbox
        .write("lib/grader.c", grader.replace("10", "20"))
        .judge("test a.c --json")
        .says("got 22");
    sandbox.write("local.h", "#undef N\n#define N 2147483647");
    // The checked build has the user's flags and files too.
    sandbox.judge("test a.c").exits(1).says("finds: signed integer overflow");
}

#[test]
fn a_build_script_counts_too() {
    let sandbox = Sandbox::new();
    let language = "[languages.x]\nextensions = [\"x\"]\ncompile = \"sh build {binary}\"\nrun = \"cat {binary}\"";
    sandbox.write("judge.toml", language).write("a.x", "").case("1", "", "1");
    sandbox.write("build", "echo 1 > $1").judge("test a.x").exits(0);
    sandbox.write("build", "echo 2 > $1").judge("test a.x").exits(1);
}

#[test]
fn java_has_its_neighbours_and_nearly_all_of_the_memory_limit() {
    if !has(&["javac", "java"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let main = "class Main { public static void main(String[] a) throws Exception {\n\
        System.out.println(new byte[System.in.read() * Sizes.UNIT].length >> 20); } }";
    sandbox
        .write("Main.java", main)
        .write("Sizes.java", "class Sizes { static int UNIT = 1 << 20; }");
    sandbox.case("1", "A", "65").case("2", "z", "122");
    let judge = "test Main.java --json --time-limit 20s --memory-limit 128MiB";
    sandbox.judge(judge).has_verdicts("1=AC 2=MLE");
}
