//! A package's `include/`.

use super::{C_GRADER, C_HEADER, C_SOLUTION, PYTHON_SOLUTION};
use crate::fixture::{Fixture, has_tools};

/// The package `p`, whose answer is twice its input.
fn package(description: &str, files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("p/problem.yaml", format!("limits: {{time_limit: 60}}\n{description}"));
    fixture.case("p/data/secret/1", "4\n", "8\n").case("p/data/secret/2", "5\n", "10\n");
    for (name, text) in files {
        fixture.write(&format!("p/{name}"), text);
    }
    fixture
}

#[test]
fn included_files_replace_those_of_a_submission() {
    let fixture = package(
        "",
        &[
            ("include/c/main.c", C_GRADER),
            ("include/c/task.h", C_HEADER),
            ("include/cpp/other.c", "#error for another language"),
            ("submissions/accepted/one.c", C_SOLUTION),
            ("submissions/accepted/folder/main.c", "#error replaced"),
            ("submissions/accepted/folder/task.h", "#error replaced"),
            ("submissions/accepted/folder/own/two.h", "#define TWO 2"),
            (
                "submissions/accepted/folder/a.c",
                "#include \"own/two.h\"\nint twice(int n) { return TWO * n; }",
            ),
            ("submissions/wrong_answer/main.c", "int twice(int n) { return n; }"),
        ],
    );
    fixture.judge("verify p").exits(0).never_says("not judged");

    let own = format!("#include \"mine.h\"\n{C_SOLUTION}");
    fixture.write("main.c", own).write("mine.h", "// mine\n").write("task.h", "#error a sample");
    fixture.judge("test main.c --cases p").exits(0);
    fixture.write("p/include/c/task.h", C_HEADER.replace("EXTRA 0", "EXTRA 1"));
    fixture.judge("test main.c --cases p --json").has_verdicts("secret/1=WA secret/2=WA");
    fixture
        .write("main.c", "int x = y;")
        .judge("test main.c --cases p")
        .says("main.c:1")
        .never_says("staged");
}

#[test]
fn each_run_has_its_own_copy_of_the_files_with_their_constants() {
    if !has_tools(&["python3"]) {
        return;
    }
    let reading = "import factors\nn = int(open('data.txt').read())\nopen('data.txt', 'w').write('0')\n\
                   print(int(input()) * n * factors.ONE)\n";
    let fixture = package(
        "problem_format_version: 2025-09\nconstants: {two: 2}",
        &[
            ("include/default/data.txt", "{{two}}"),
            ("include/default/factors.py", "ONE = 5"),
            ("include/python3/factors.py", "ONE = {{two}} - 1"),
            ("submissions/accepted/a.py", reading),
        ],
    );
    fixture.judge("verify p -j1").exits(0).never_says("not judged");
    fixture.judge_with_input("run p", "21").exits(0).says("42");
    assert_eq!(fixture.judge("bundle p").exits(0).stdout, reading);
}

#[test]
fn included_code_takes_in_the_solution_and_not_its_neighbour() {
    if !has_tools(&["python3"]) {
        return;
    }
    let including = C_GRADER.replace("task.h", "task.c").replace("EXTRA", "0");
    let importing = "from task import *\nprint(twice(int(input())))\n";
    let fixture =
        package("", &[("include/c/run.c", &including), ("include/python3/__main__.py", importing)]);
    for (end, right) in
        [("c", "static int twice(int n) { return 2 * n; }"), ("py", PYTHON_SOLUTION)]
    {
        fixture
            .write(&format!("task.{end}"), right)
            .write(&format!("b.{end}"), right.replace('2', "3"));
        fixture.judge(&format!("test task.{end} --cases p")).exits(0);
        fixture
            .judge(&format!("test b.{end} --cases p --json"))
            .has_verdicts("secret/1=WA secret/2=WA");
    }
}

#[test]
fn an_included_main_file_starts_the_program() {
    if !has_tools(&["python3", "javac"]) {
        return;
    }
    let searching = "import glob, os, runpy\n[file] = glob.glob(os.path.dirname(__file__) + '/../*.py')\n\
                     print(runpy.run_path(file)['twice'](int(input())))\n";
    let java = "public class Main { public static void main(String[] a) {\n\
                System.out.println(Task.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let rust = "mod task;\nfn main() {\nlet input = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                println!(\"{}\", task::twice(input.trim().parse().unwrap())); }";
    let fixture = package(
        "",
        &[
            ("include/python3/driver/main.py", searching),
            ("include/java/Main.java", java),
            ("include/rust/main.rs", rust),
            ("submissions/accepted/a.py", PYTHON_SOLUTION),
            (
                "submissions/accepted/a.java",
                "public class Task { static int twice(int n) { return 2 * n; } }",
            ),
            ("submissions/accepted/a.rs", "pub fn twice(n: u8) -> u8 { 2 * n }"),
        ],
    );
    fixture.judge("verify p").exits(0).never_says("not judged");
    fixture.write("main.py", PYTHON_SOLUTION).write("neighbour.py", "");
    fixture.judge("test main.py --cases p").exits(0);
}
