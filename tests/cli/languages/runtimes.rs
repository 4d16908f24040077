//! PyPy, Go, Kotlin, C# and JavaScript: templates, crashes, limits and the cache.

use crate::building::edit_unnoticed;
use crate::fixture::{Fixture, Outcome, has_tools};

const LIMITS: &str = "--time-limit 60s --memory-limit 128MiB --explain=false";

/// The template runs as it is, in the sandbox where there is one.
fn template_runs(language: &str) {
    let fixture = Fixture::new();
    fixture.write("judge.toml", "").judge(&format!("new a --lang {language}")).exits(0);
    let sandbox = if cfg!(target_os = "linux") { "--sandbox" } else { "" };
    let outcome =
        fixture.case("cases/a/1", "7\n", "7\n").judge(&format!("test a --json {LIMITS} {sandbox}"));
    outcome.has_verdicts("1=AC").never_says("warning:");
}

/// The input chooses what `code` does: 1 recurses deeply and ends, 2 reads outside an array,
/// 3 recurses forever, and 4 fills the memory. `messages` are those for 2 and 3.
fn crashes_are_explained(file: &str, code: &str, messages: [&str; 2]) {
    let fixture = Fixture::new();
    fixture.write(file, code);
    for input in ["1", "2", "3", "4"] {
        fixture.case(input, input, "200000");
    }
    let outcome = fixture.judge(&format!("test {file} --json {LIMITS}"));
    let cases = outcome.has_verdicts("1=AC 2=RE 3=RE 4=MLE").events("case");
    for (case, start) in cases[1..].iter().zip(messages) {
        assert!(case["message"].as_str().unwrap().starts_with(start), "{case}");
    }
}

#[test]
fn pypy() {
    if !has_tools(&["pypy3", "python3"]) {
        return;
    }
    let fixture = Fixture::new();
    let code = "import sys\ndef f(): f()\nif input() == '2': f()\nprint(sys.implementation.name)";
    fixture.write("a.py", code).case("1", "1", "pypy").case("2", "2", "");
    let outcome = fixture.judge(&format!("test a.py --lang pypy --json {LIMITS}"));
    outcome.has_verdicts("1=AC 2=RE").says("stack overflow (RecursionError").says("at a.py:2");
    fixture.judge("test a.py --json").says("expected pypy, got cpython");
    fixture.write("a.py", "print(").judge("test a.py --lang pypy").exits(1).says("CE a.py");
}

#[test]
fn go() {
    if !has_tools(&["go"]) {
        return;
    }
    template_runs("go");
    let code = r#"package main
        import "fmt"
        var debug, os [][]byte
        func f(n int) int { if n == 0 { return 0 }; return f(n-1) + 1 }
        func main() {
            var k int; fmt.Scan(&k)
            if k == 2 { fmt.Println(debug[k]) }
            for k == 4 { os = append(os, []byte(fmt.Sprintf("%999999d", k))) }
            if k == 3 { f(-1) }
            fmt.Println(f(200000))
        }"#;
    let index = "index out of range [2] with length 0 at a.go:7";
    crashes_are_explained("a.go", code, [index, "stack overflow at a.go:4"]);

    // A panic has the status that a testlib checker rejects with.
    let fixture = Fixture::new();
    fixture.write("checker.go", "package main\nfunc main() { panic(1) }").case("1", "", "");
    fixture.judge("test --command true --cases . --checker checker.go --json").has_verdicts("1=JE");
}

#[test]
fn go_follows_the_packages_of_its_module() {
    if !has_tools(&["go"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "package main\nimport (\"fmt\"; \"mine/lib\")\nfunc main() { fmt.Print(lib.N) }";
    fixture.write("problems/go.mod", "module mine\ngo 1.16").write("problems/a/main.go", main);
    fixture.write("problems/lib/n.go", "package lib\nvar N = 1").case("cases/a/1", "", "1");
    fixture.judge("test a").exits(0);
    edit_unnoticed(&fixture, "problems/lib/n.go", "1", "2");
    fixture.judge("test a --json").says("got 2");
    fixture.write("problems/lib/new.go", "package lib\nfunc init() { N = 3 }");
    fixture.judge("test a --json").says("got 3");
    fixture.judge("bundle a").exits(1).says("mine/lib");
    fixture.write("problems/a/main.go", "package main\nfunc main() { x }");
    fixture.judge("test a").exits(1).says("CE a").says("a/main.go:2:15");
}

#[test]
fn kotlin() {
    if !has_tools(&["kotlinc", "java"]) {
        return;
    }
    template_runs("kotlin");
    let code = "fun f(n: Int): Int = if (n == 0) 0 else f(n - 1) + 1
        fun main() {
            val k = readln().toInt()
            if (k == 2) println(emptyList<Int>()[k])
            if (k == 4) println(LongArray(100_000_000).size)
            println(f(if (k == 3) -1 else 200000))
        }";
    let index =
        "IndexOutOfBoundsException: Empty list doesn't contain element at index 2. at a.kt:4";
    crashes_are_explained("a.kt", code, [index, "stack overflow (StackOverflowError) at a.kt:1"]);
}

#[test]
fn csharp() {
    if !has_tools(&["dotnet"]) {
        return;
    }
    template_runs("csharp");
    let code = "using System;
        class P {
            static int F(int n) => n == 0 ? 0 : F(n - 1) + 1;
            static void Main() {
                int k = int.Parse(Console.ReadLine());
                if (k == 2) Console.WriteLine((new int[1])[k]);
                if (k == 4) Console.WriteLine(new long[100_000_000].GetHashCode());
                Console.WriteLine(k == 5 ? k * 1_000_000_000 : F(k == 3 ? -1 : 200000));
            }
        }";
    let index = "IndexOutOfRangeException: Index was outside the bounds of the array near a.cs:";
    crashes_are_explained("a.cs", code, [index, "stack overflow"]);
    let fixture = Fixture::new();
    fixture.write("a.cs", code).case("1", "5", "5000000000");
    fixture.judge("test a.cs --time-limit 60s").exits(1).says("finds: OverflowException");
    fixture.case("1", "2", "").judge("test a.cs --time-limit 60s").says("the array at a.cs:6");
}

#[test]
fn javascript() {
    if !has_tools(&["node"]) {
        return;
    }
    template_runs("javascript");
    let code = "const k = Number(require('fs').readFileSync(0, 'utf8'));
        const f = (n) => (n == 0 ? 0 : f(n - 1) + 1);
        if (k == 2) [][k].length;
        for (const all = []; k == 4; ) all.push(new Array(100000).fill(0.5));
        console.log(f(k == 3 ? -1 : 200000));";
    let index = "TypeError: Cannot read properties of undefined (reading 'length') at a.js:3";
    crashes_are_explained("a.js", code, [index, "stack overflow at a.js:2"]);
    let fixture = Fixture::new();
    fixture.write("a.js", "f(").case("1", "", "").judge("test a.js").exits(1).says("CE a.js");
}

#[test]
fn a_missing_toolchain_is_named_with_where_to_get_it() {
    let fixture = Fixture::new();
    fixture.case("1", "", "");
    for (file, flags, message) in [
        ("a.py", "--lang pypy", "`pypy3`, which is not installed; install PyPy"),
        ("a.go", "", "`go`, which is not installed; install Go"),
        ("a.kt", "", "`kotlinc`, which is not installed; install the Kotlin compiler"),
        ("a.cs", "", "`dotnet`, which is not installed; install the .NET SDK"),
        ("a.js", "", "`node`, which is not installed; install Node.js"),
    ] {
        let mut command = fixture.write(file, "").command(&format!("test {file} {flags}"));
        Outcome::of(command.env("PATH", fixture.path("nothing"))).exits(2).says(message);
    }
}
