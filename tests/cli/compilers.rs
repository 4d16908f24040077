//! What compilers are told, what they may print, and what they leave behind.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use crate::bundle::with_library;
use crate::fixture::{Fixture, Outcome, eventually, has_tools, signal};

#[test]
fn online_judge_is_defined_in_java_and_rust() {
    if !has_tools(&["javac", "java"]) {
        return;
    }
    let fixture = Fixture::new();
    let java = "class Main { public static void main(String[] a) {\n\
        System.out.print(System.getProperty(\"ONLINE_JUDGE\")); } }";
    fixture.write("a.java", java).write("a.rs", "fn main() { print!(\"{}\", cfg!(ONLINE_JUDGE)) }");
    fixture.case("1", "", "true");
    for target in ["a.java", "a.rs", "a.rs --debug"] {
        fixture.judge(&format!("test {target} --time-limit 60s")).exits(0);
    }
}

#[test]
fn an_escape_in_a_source_is_shown_and_the_compilers_colours_stay() {
    if !has_tools(&["gcc", "python3"]) {
        return;
    }
    let fixture = Fixture::new();
    let hiding = "#error \x1b[8m\x1b[30m\x1b[2Khidden\n";
    fixture.with_shell_language().write("problems/a/main.c", hiding).case("cases/a/1", "", "");
    fixture.write("problems/b/main.sh", "").write("problems/b/checker.c", hiding);
    fixture.write("problems/c/main.py", "x = (\x1b[8m").case("cases/b/1", "", "");
    with_library(&fixture, "");
    fixture.write("problems/lib/build.rs", r#"fn main() { panic!("\x1b[8m") }"#);
    fixture.write("problems/d/main.rs", "use algo; fn main() {}");
    fixture.case("cases/c/1", "", "").case("cases/d/1", "", "");
    for arguments in ["test a", "run a", "bundle a", "test b", "test c", "test d"] {
        let outcome = Outcome::of(fixture.command(arguments).env("CLICOLOR_FORCE", "1"));
        let outcome = outcome.says(r"\x1B[8m").never_says("\x1b[8m");
        let outcome = outcome.never_says("\x1b[30m").never_says("\x1b[2K");
        if arguments == "test a" && cfg!(target_os = "linux") {
            outcome.says("\x1b[01;31merror");
        }
    }
}

#[test]
fn a_cancelled_build_leaves_no_temporary_file() {
    if !cfg!(target_os = "linux") || !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    fixture.write("judge.toml", "languages.c.compile = 'gcc -Bslow/ {source} -o {binary}'");
    // The last argument is the file that GCC has made for the assembler.
    fixture
        .script("slow/as", "for last; do :; done; echo $last > draft; mv draft made; sleep 1000");
    fixture.write("a.c", "int main() {}").case("1", "", "").write("tmp/.keep", "");
    let mut command = fixture.command("test a.c");
    command.env("TMPDIR", fixture.path("tmp")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    eventually("the assembler starts", || fixture.path("made").exists());
    let made = fixture.path(fixture.read("made").trim());
    assert!(made.exists());
    signal("-TERM", &child);
    child.wait().unwrap();
    eventually("the file goes", || !made.exists());
    assert_eq!(fs::read_dir(fixture.path("tmp")).unwrap().count(), 1);
}

#[test]
fn clang_builds_again_after_a_header_changes_and_checks_a_bundle() {
    if !has_tools(&["clang"]) {
        return;
    }
    let fixture = Fixture::new();
    // Clang lists the last file among those that it read, as it does its sanitizers' own.
    let command = "clang -Imine -Xclang -fdepfile-entry=ignored.txt {source} -o {binary}";
    fixture.write("judge.toml", format!("languages.c.compile = '{command}'"));
    fixture.write("a.c", "#include <n.h>\nint main() { return N; }").write("ignored.txt", "");
    fixture.case("1", "", "").write("mine/n.h", "#define N 1").judge("test a.c").exits(1);
    fixture.write("mine/n.h", "#define N 0").judge("test a.c").exits(0);
    fixture.judge("bundle a.c").exits(0).says("#define N 0");
}

#[test]
fn a_cache_that_rustc_cannot_use_is_no_compile_error() {
    let fixture = Fixture::new();
    fixture.write("a.rs", "fn main() {}").case("1", "", "");
    for name in [&b"a,b"[..], b"a\xff"] {
        let cache = fixture.path("").join(OsStr::from_bytes(name));
        let outcome = Outcome::of(fixture.command("test a.rs").env("XDG_CACHE_HOME", cache));
        outcome.exits(2).says("set XDG_CACHE_HOME");
    }
}

#[test]
fn a_missing_crate_gets_the_line_to_add_and_its_place() {
    let fixture = Fixture::new();
    let code = "use proconio::input; use ac_library::Dsu; fn main() { num_traits::one(); }";
    let outcome = fixture.write("a.rs", code).case("1", "", "").judge("test a.rs").exits(1);
    outcome.says("Run `judge init` in this folder").says("proconio = \"*\"");
    with_library(&fixture, "");
    let outcome =
        fixture.judge("test a.rs").exits(1).says("[dependencies] in problems/Cargo.toml:");
    outcome.says("ac-library-rs = \"*\"").says("num-traits = \"*\"");
    fixture.write("a.rs", "use algo::nothing; fn main() { io::stdin(); }");
    fixture.judge("test a.rs").exits(1).never_says("[dependencies]");
}
