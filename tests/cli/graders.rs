//! Solutions that are built with a contest's grader, or with a package's included files.

mod included;
#[cfg(unix)]
mod prebuilt;

use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::Path;

use crate::fixture::{Fixture, REPOSITORY, has_tools};
use crate::manual::example_files;

const C_GRADER: &str = "#include <stdio.h>\n#include \"task.h\"\n\
    int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n) + EXTRA); }\n";
const C_HEADER: &str = "#pragma once\n#define EXTRA 0\nint twice(int n);\n";
const C_SOLUTION: &str = "#include \"task.h\"\nint twice(int n) { return 2 * n; }\n";
const PYTHON_SOLUTION: &str = "def twice(n):\n    return 2 * n\n";

/// The problem `p`, whose answer is twice its input.
fn problem(grader: &str, files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("judge.toml", "time_limit = '60s'\nexplain = false").case(
        "cases/p/1",
        "4\n",
        "8\n",
    );
    fixture.write("problems/p/problem.toml", format!("grader = '{grader}'\n"));
    for (name, text) in files {
        fixture.write(&format!("problems/p/{name}"), text);
    }
    fixture
}

fn c_problem() -> Fixture {
    let files =
        [("grader/grader.c", C_GRADER), ("grader/task.h", C_HEADER), ("main.c", C_SOLUTION)];
    problem("grader/grader.c", &files)
}

/// `right` passes. A copy with a mistake must fail, even if the grader names `right`.
#[track_caller]
fn tells_apart(fixture: &Fixture, right: &str) {
    let wrong = Path::new("problems/p/wrong").with_extension(right.rsplit('.').next().unwrap());
    let (right, wrong) = (format!("problems/p/{right}"), wrong.to_str().unwrap());
    fixture.write(wrong, fixture.read(&right).replace("2 * n", "3 * n"));
    fixture.judge(&format!("test {right} --json")).has_verdicts("1=AC");
    fixture.judge(&format!("test {wrong} --json")).has_verdicts("1=WA");
}

#[test]
fn the_examples_of_the_manual_pass_and_are_bundled_without_their_graders() {
    if !has_tools(&["g++", "python3", "javac"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.write("judge.toml", "time_limit = '60s'").case("cases/sum/1", "1 2\n", "3\n");
    let page = fs::read_to_string(Path::new(REPOSITORY).join("docs/graders.md")).unwrap();
    for (path, contents) in example_files(&page) {
        fixture.write(path, contents);
    }
    fixture.judge("test sum --json").exits(0).has_verdicts("1=AC 1=AC 1=AC 1=AC");
    for extension in ["cpp", "rs", "py", "java"] {
        let path = format!("problems/sum/main.{extension}");
        assert_eq!(fixture.judge(&format!("bundle {path}")).exits(0).stdout, fixture.read(&path));
    }
}

#[test]
fn a_changed_grader_or_header_is_built_again_and_changes_the_digest() {
    let fixture = c_problem();
    fixture.judge("test p --json").has_verdicts("1=AC");
    fixture.write("problems/p/grader/task.h", C_HEADER.replace("EXTRA 0", "EXTRA 1"));
    fixture.judge("test p --json").has_verdicts("1=WA");
    fixture.write("problems/p/grader/grader.c", C_GRADER.replace("+ EXTRA", ""));
    fixture.judge("test p --json").has_verdicts("1=AC");
    fixture.write("problems/p/task.h", "#error nearer\n").judge("test p").exits(1).says("nearer");

    fixture.write("problems/p/task.h", C_HEADER);
    fixture.write("g/grader.c", C_GRADER).write("g/task.h", C_HEADER);
    let shard =
        |part| fixture.judge(&format!("test p --grader g/grader.c --json --shard {part}/2"));
    fixture.write("1.jsonl", shard(1).stdout).write("2.jsonl", shard(2).stdout);
    fixture.judge("merge 1.jsonl 2.jsonl").exits(0);
    fixture.write("g/task.h", format!("{C_HEADER}\n")).write("2.jsonl", shard(2).stdout);
    fixture.judge("merge 1.jsonl 2.jsonl").exits(2);
}

#[test]
fn every_solution_gets_the_grader_and_no_other_program_does() {
    let fixture = c_problem();
    let settings = "grader = 'grader/grader.c'\n[expect]\n'wrong.c' = 'WA'";
    let generator = "int puts(const char *);\nint main(void) { puts(\"7\"); }";
    fixture
        .write("problems/p/problem.toml", settings)
        .write("problems/p/brute.c", C_SOLUTION.replace("2 * n", "n + n"))
        .write("problems/p/wrong.c", C_SOLUTION.replace("2 * n", "n * n"))
        .write("problems/p/gen.c", generator);
    fixture.judge("verify p").exits(0).says("wrong.c");
    fixture.judge_with_input("run p", "21").exits(0).says("42");
    fixture.judge("run problems/p/gen.c").exits(0).says("7");
    fixture.judge("stress p --runs 5").exits(0).never_says("started anew");
    fixture.judge("stress p --runs 5 --against wrong.c").exits(1).says("49");
    fixture
        .judge("test problems/p/grader/grader.c --grader problems/p/grader/grader.c")
        .says("is the grader");
}

#[test]
fn c_files_may_include_each_other() {
    let including = C_GRADER.replace("task.h\"", "task.h\"\r\n#include \"task.c\"");
    let files = [("grader.c", &*including), ("task.h", C_HEADER), ("task.c", C_SOLUTION)];
    let fixture = problem("grader.c", &files);
    tells_apart(&fixture, "task.c");
    assert_eq!(fixture.judge("bundle problems/p/task.c").exits(0).stdout, C_SOLUTION);
    fixture.write("problems/p/bad.c", "int twice(int n) { return m; }");
    fixture.judge("test problems/p/bad.c").exits(1).says("problems/p/bad.c:1").never_says("staged");

    for grader in ["grader.c", "grader.h"] {
        let solution = format!("#include \"{grader}\"\n{C_SOLUTION}");
        let fixture =
            problem(grader, &[(grader, C_GRADER), ("task.h", C_HEADER), ("main.c", &solution)]);
        tells_apart(&fixture, "main.c");
        assert_eq!(fixture.judge("bundle p").exits(0).stdout, solution);
    }
}

#[test]
fn a_bundle_has_the_users_headers_and_not_the_graders() {
    let fixture = c_problem();
    let solution =
        "#include \"grader/task.h\"\n#include \"mine.h\"\nint twice(int n) { return TWO * n; }\n";
    fixture.write("problems/p/main.c", solution).write("problems/p/mine.h", "#define TWO 2\n");
    let bundle = fixture.judge("bundle p").exits(0).stdout;
    assert_eq!(
        bundle,
        "#include \"task.h\"\n#define TWO 2\nint twice(int n) { return TWO * n; }\n"
    );
    fixture.judge("bundle p -o problems/p/grader/grader.c").exits(2);
    fixture.write("problems/p/main.c", "int other;").judge("bundle p").exits(1).says("twice");
}

#[test]
fn a_python_grader_imports_the_solution_under_any_name() {
    if !has_tools(&["python3"]) {
        return;
    }
    for (import, call) in [
        ("import main", "main.twice"),
        ("from solution import twice", "twice"),
        ("import sys, doubling", "doubling.twice"),
        ("from task import *", "twice"),
    ] {
        let grader = format!("import reader\n{import}\nprint({call}(reader.read()))\n");
        let name = if import.contains("doubling") { "doubling.py" } else { "main.py" };
        let reader = "def read():\n    return int(input())\n";
        let files = [("grader.py", &*grader), ("reader.py", reader), (name, PYTHON_SOLUTION)];
        tells_apart(&problem("grader.py", &files), name);
    }
}

#[test]
fn a_python_solution_keeps_its_file_name_and_its_own_modules() {
    if !has_tools(&["python3"]) {
        return;
    }
    let grader = "import task\nprint(task.twice(int(input())))\n";
    let solution = "from mine import TWO\ndef twice(n):\n    return TWO * n\n";
    let files = [("g/grader.py", grader), ("main.py", solution), ("mine.py", "TWO = 2\n")];
    let fixture = problem("g/grader.py", &files);
    fixture.judge("test p").exits(0);
    fixture.judge("bundle p").exits(0).says("TWO = 2").never_says("input()");
    fixture
        .write("problems/p/brute.py", PYTHON_SOLUTION)
        .write("problems/p/input.spec", "N\nwhere\n1 <= N <= 9\n");
    fixture.judge("stress p --runs 9").exits(0).never_says("started anew");
    fixture.write("problems/p/mine.py", "TWO = None\n").judge("test p").exits(1).says("main.py:3");
    fixture.write("problems/p/main.py", "def twice(:\n").judge("test p").exits(1).says("CE");
}

#[test]
fn a_python_solution_may_import_the_grader() {
    if !has_tools(&["python3"]) {
        return;
    }
    let grader = "import zlib\ndef ask():\n    return int(input())\n";
    let solution = "import grader\nn = grader.ask()\nprint(2 * n)\n";
    for place in ["grader.py", "g/grader.py"] {
        let fixture = problem(place, &[(place, grader), ("main.py", solution)]);
        tells_apart(&fixture, "main.py");
        assert_eq!(fixture.judge("bundle p").exits(0).stdout, solution);
    }
}

#[test]
fn a_rust_solution_is_a_module_that_may_use_libraries() {
    let grader = "mod reader;\n// mod other;\npub mod task;\n\
                  fn main() { println!(\"{}\", task::twice(reader::read())); }";
    let reader = "pub fn read() -> u8 { std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap() }";
    let solution = "#![allow(unused)]\nmod mine;\nuse maths::outer;\n\
                    pub fn twice(n: u8) -> u8 { outer(maths::same!(2 * n)) + mine::ZERO }\n";
    let library = "pub fn outer(n: u8) -> u8 { crate::inner(n) }\npub fn inner(n: u8) -> u8 { n }\n\
                   pub fn unused_one() {}\n\
                   #[macro_export]\nmacro_rules! same { ($n:expr) => { $crate::inner($n) }; }\n";
    let mine = "pub const ZERO: u8 = 0;";
    let files =
        [("grader.rs", grader), ("reader.rs", reader), ("task.rs", solution), ("mine.rs", mine)];
    let fixture = problem("grader.rs", &files);
    let manifest =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let uses = "[lib]\npath = 'lib.rs'\n[dependencies]\nmaths = { path = 'maths' }\n[workspace]";
    fixture
        .write("problems/Cargo.toml", manifest("problems") + uses)
        .write("problems/lib.rs", "")
        .write("problems/maths/Cargo.toml", manifest("maths"))
        .write("problems/maths/src/lib.rs", library);
    tells_apart(&fixture, "task.rs");
    let bundle = fixture.judge("bundle problems/p/task.rs").exits(0);
    bundle.says("crate::task::maths").never_says("unused_one").never_says("fn main");

    fixture.write("problems/p/bad.rs", "fn twice(n: u8) -> u8 { n }");
    let errors = fixture.judge("test problems/p/bad.rs").exits(1).never_says("staged");
    errors.says(" problems/p/grader.rs:4").says(" problems/p/bad.rs:1");
}

#[test]
fn a_java_solution_is_never_replaced_by_its_neighbour() {
    if !has_tools(&["javac"]) {
        return;
    }
    let grader = "\u{feff}public class Grader { public static void main(String[] a) {\n\
                  System.out.println(task.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let solution = "class task { static int twice(int n) { return 2 * n; } }";
    let fixture = problem("grader.java", &[("grader.java", grader), ("task.java", solution)]);
    tells_apart(&fixture, "task.java");
    fixture.write("problems/p/brute.java", solution.replace("task", "brute"));
    fixture.judge("test problems/p/brute.java").exits(2).says("rename the class brute");
}

#[test]
fn a_grader_that_cannot_be_used_gives_an_error_and_no_verdict() {
    let fixture = c_problem();
    fixture.write("problems/p/a.py", PYTHON_SOLUTION).write("problems/p/brute.py", "");
    fixture.judge("test p").exits(0);
    let other = || fixture.judge("test problems/p/a.py --json").exits(2).has_verdicts("");
    other().says("add problems/p/grader/grader.py");
    fixture.write("problems/p/grader/grader.py", "import one, two\n");
    other().says("import solution");

    fixture.judge("test p --grader no.c").exits(2).says("--grader names the grader no.c");
    fixture.judge("test p --grader cases/p/1.in").exits(2).says("no language");
    fixture.write("problems/p/problem.toml", "grader = 'grader/gradr.c'");
    fixture.judge("test p").exits(2).says("problems/p/problem.toml names").says("grader.c`?");
}

#[test]
fn a_solution_without_main_beside_a_grader_suggests_the_key() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = c_problem();
    fixture.write("problems/p/problem.toml", "").write("problems/p/task.h", C_HEADER);
    fixture
        .judge("test p")
        .exits(1)
        .says("grader = \"grader/grader.c\" to problems/p/problem.toml");
    for (name, part, rest) in [
        ("a.py", "import sys\nN = int(1e9)\ndef f():\n    print(8)\n", "f()\n"),
        ("a.rs", "fn f() { println!(\"8\"); }\n", "fn main() { f() }"),
    ] {
        let path = format!("problems/p/{name}");
        fixture.write(&path.replace("a.", "grader."), "").write(&path, part);
        fixture.judge(&format!("test {path}")).exits(1).says("has no main program");
        fixture.write(&path, format!("{part}{rest}"));
        fixture.judge(&format!("test {path}")).exits(0).never_says("grader");
    }
}

#[test]
#[cfg(unix)]
fn another_users_grader_in_a_shared_folder_is_refused() {
    let fixture = c_problem();
    // Only root can give a file away.
    if chown(fixture.path("problems/p/grader/grader.c"), Some(54321), None).is_err() {
        return;
    }
    fixture.judge("test p").exits(0);
    fs::set_permissions(fixture.path("problems/p/grader"), Permissions::from_mode(0o777)).unwrap();
    fixture.judge("test p").exits(2).says("grader.c belongs to another user");
    fixture.judge("test p --grader problems/p/grader/grader.c").exits(0);
}

#[test]
fn a_brute_force_starts_with_the_functions_that_the_grader_calls() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.write("problems/a/problem.toml", "grader = 'grader.py'\ntime_limit = 60");
    fixture.write("problems/a/grader.py", "import solution\nprint(solution.twice(int(input())))");
    fixture.write("problems/a/main.py", "def twice(n):\n    return 2 * n\n").case(
        "cases/a/1",
        "2\n",
        "4\n",
    );
    fixture.judge("new a --with brute").exits(0);
    fixture.judge("verify a").exits(0).says("2 as expected");
}
