//! A bundle is checked with only what the judge has, and its bytes are the program's own.

use std::fs;

use crate::fixture::{Fixture, Outcome, has_tools};
#[cfg(unix)]
use crate::relinking::archive;

const LIBRARY_CHECKER: &str = "url = 'https://judge.yosupo.jp/problem/aplusb'";
const ONLY_HERE: &str = "the solution is fine in the workspace";
const SHIFT_JIS: &[u8] = b"\x93\x9a\x82\xa6";

fn c_with(flags: &str, main: &str) -> Fixture {
    let fixture = Fixture::new();
    let command = format!("languages.c.compile = 'gcc {{source}} -o {{binary}} {flags}'");
    fixture.write("judge.toml", command).write("problems/a/main.c", main);
    fixture
}

#[test]
fn a_header_is_bundled_however_the_compiler_finds_it() {
    if !has_tools(&["g++"]) {
        return;
    }
    for (flags, variable) in [
        ("", "CPLUS_INCLUDE_PATH"),
        ("", "CPATH"),
        ("-idirafter mine", "NONE"),
        ("--include-directory=mine", "NONE"),
        ("-Wp,-Imine", "NONE"),
        ("@flags", "NONE"),
    ] {
        let fixture = Fixture::new();
        let command = format!("languages.cpp.compile = 'g++ {flags} {{source}} -o {{binary}}'");
        fixture.write("judge.toml", command).write("flags", "-I mine");
        fixture.write("mine/stdio.h", "#include_next <stdio.h>\n").write("mine/n.h", "int n = 47;");
        fixture.write("a.cpp", "#include <stdio.h>\n#include <n.h>\nint main() { putchar(n); }");
        let bundled = Outcome::of(fixture.command("bundle a.cpp").env(variable, "mine")).exits(0);
        assert_eq!(bundled.stdout, "#include <stdio.h>\nint n = 47;\nint main() { putchar(n); }\n");
    }
}

#[test]
fn an_optional_header_is_bundled_only_if_the_solution_needs_it() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let head =
        "#if __has_include( <acl/all> ) && !__has_include(<none>)\n#include <acl/all>\n#endif\n";
    let bundle = |main: &str| {
        let fixture = c_with("-Imine", &format!("{head}{main}"));
        fixture.write("mine/acl/all", "int n;").judge("bundle a").exits(0)
    };
    assert_eq!(bundle("int main() {}").stdout, format!("{head}int main() {{}}\n"));
    let needed = bundle("int main() { return n; }").says("keeps the headers that `__has_include`");
    assert!(needed.stdout.starts_with("#if 1 && !__has_include(<none>)\nint n;\n#endif\n"));
}

#[test]
#[cfg(unix)]
fn what_only_the_users_command_supplies_does_not_count() {
    if !has_tools(&["gcc", "ar"]) {
        return;
    }
    let debugging = "#ifdef LOCAL\n#define debug(x)\n#endif\nint main() { debug(1); }";
    let calling = "int f(void); int main() { return f(); }";
    for (flags, main) in [
        ("-DLOCAL", debugging),
        ("-D LOCAL=1", debugging),
        ("@flags", debugging),
        ("-include local.h", debugging),
        ("", "#ifndef ONLINE_JUDGE\nint main() {}\n#endif"),
        ("-L. -lf", calling),
        ("libf.a", calling),
        ("f.c", calling),
    ] {
        let fixture = c_with(flags, main);
        archive(&fixture, "libf.a", 0);
        fixture.write("flags", "-DLOCAL").write("local.h", "#define LOCAL");
        fixture.judge("bundle a").exits(1).says(ONLY_HERE);
        fixture.write("problems/a/main.c", "int main() {}").judge("bundle a").exits(0);
    }
    let graded = c_with("grader.c", "int f(void) { return 0; }");
    graded.write("grader.c", calling).judge("bundle a").exits(0);
}

#[test]
fn a_file_that_the_bundler_cannot_follow_is_not_the_judges_either() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = c_with("", "");
    let far = fixture.write("far/n.h", "").path("far/n.h");
    let c = format!("#define H {far:?}\n#include H\nint main() {{}}");
    let rust = format!("fn main() {{ include_str!(concat!({far:?})); }}");
    for (file, text) in [("a.c", c), ("a.rs", rust)] {
        let refused = fixture.write(file, text).judge(&format!("bundle {file}")).exits(1);
        refused.says("far/n.h, which the judge does not have");
    }
    fixture.write("a.c", "#define H <n.h>\n#include H\nint main() {}");
    fixture.write("a.rs", "fn main() { env!(\"CPATH\"); }");
    for file in ["a.c", "a.rs"] {
        let mut command = fixture.command(&format!("bundle {file}"));
        Outcome::of(command.env("CPATH", "far")).exits(1).says(ONLY_HERE);
    }
}

#[test]
fn each_judge_has_its_own_macros() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let codeforces = "url = 'https://codeforces.com/contest/1/problem/A'";
    let fixture = c_with("", "#ifdef EVAL\n#error here\n#endif\nint main() {}");
    fixture.write("problems/a/other.rs", "#[cfg(ONLINE_JUDGE)] fn main() {}");
    for (url, status) in [(codeforces, 0), (LIBRARY_CHECKER, 1)] {
        fixture.write("problems/a/problem.toml", url).judge("bundle a").exits(status);
        fixture.judge("bundle problems/a/other.rs").exits(status);
    }
    fixture.write("judge.toml", "languages.rust.compile = 'rustc --cfg mine {source} -o {binary}'");
    fixture
        .write("a.rs", "#[cfg(mine)] fn main() {}")
        .judge("bundle a.rs")
        .exits(1)
        .says(ONLY_HERE);
}

#[test]
fn java_needs_the_class_that_the_judge_starts_and_no_other_file() {
    if !has_tools(&["javac", "java"]) {
        return;
    }
    let fixture = Fixture::new();
    let bundle = |head: &str, body: &str| {
        let main = format!("{head} {{ public static void main(String[] a) {{ {body} }} }}");
        fixture.write("problems/a/Main.java", main).judge("bundle a")
    };
    fixture.write("problems/a/problem.toml", LIBRARY_CHECKER);
    for head in ["public class Solution", "class Solution", "package p; public class Main"] {
        assert_eq!(bundle(head, "").exits(1).says("the judge builds Main.java").stdout, "");
    }
    bundle("class Main", "").exits(0);
    fixture.write("problems/a/problem.toml", "url = 'https://open.kattis.com/problems/a'");
    bundle("public class Solution", "").exits(0).says("Solution.java");

    fixture.write("judge.toml", "languages.java.compile = 'javac -cp far -d {folder} {source}'");
    fixture.write("far/H.java", "class H {}");
    bundle("class Main", "new H();").exits(1).says(ONLY_HERE);
}

#[test]
fn another_version_of_the_judges_crate_gets_a_warning() {
    let fixture = Fixture::with_own_cache();
    // A registry that is a folder, so that the test chooses the version.
    let registry = "source.crates-io.replace-with = 'own'\nsource.own.directory = 'registry'";
    let manifest = "package = { name = 'a', edition = '2021' }\nworkspace = {}\n\
        lib.path = 'empty.rs'\ndependencies.itertools = '0.16'";
    fixture
        .write(".cargo/config.toml", registry)
        .write("registry/it/Cargo.toml", "package = { name = 'itertools', version = '0.16.0' }")
        .write("registry/it/.cargo-checksum.json", r#"{"files":{}}"#)
        .write("registry/it/src/lib.rs", "pub fn f() {}")
        .write("problems/Cargo.toml", manifest)
        .write("problems/empty.rs", "")
        .write("problems/a/main.rs", "fn main() { itertools::f() }")
        .write("problems/a/problem.toml", "url = 'https://atcoder.jp/contests/abc1/tasks/abc1_a'");
    fixture.judge("bundle a").exits(0).says("with itertools 0.16.0, but the judge has 0.14.0");
}

#[test]
#[cfg(unix)]
fn bytes_that_are_not_utf8_stay_as_they_are() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    let around = |start: &str, end: &str| [start.as_bytes(), SHIFT_JIS, end.as_bytes()].concat();
    let (header, main) = (around("char *a = \"", "\";\n"), around("int main() {} // ", "\n"));
    fixture.with_shell_language().write("a.h", &header).write("a.sh", around("echo ", "\n"));
    fixture.write("a.c", [&b"#include \"a.h\"\n"[..], &main].concat());
    for (file, expected) in [("a.c", [header, main].concat()), ("a.sh", around("echo ", "\n"))] {
        fixture.judge(&format!("bundle {file} -o out/{file}")).exits(0);
        assert_eq!(fs::read(fixture.path(&format!("out/{file}"))).unwrap(), expected);
    }

    fixture.write("a.rs", around("fn main() {\n\"", "\"; }"));
    assert_eq!(fixture.judge("bundle a.rs").exits(1).says("a.rs").says("UTF-8").stdout, "");
    fixture.write("a.rs", "fn main() { include_str!(\"a.h\"); }");
    assert_eq!(fixture.judge("bundle a.rs").exits(1).says("a.h").stdout, "");
}
