//! Bundles of Python solutions and their modules. Each is run in a folder that holds nothing else.

use std::fs;

use crate::bundle::from_sections;
use crate::fixture::{Fixture, Outcome, has_tools, installed_name};

const MODULES: &str = include_str!("bundle/modules.txt");
const JUDGE: &str = "url = 'https://judge.example/a'\ntime_limit = '60s'";

fn run_alone(interpreter: &str, bundle: &str) -> Outcome {
    let alone = Fixture::new();
    let mut python = alone.write("sent.py", bundle).program(installed_name(interpreter));
    let mut outcome = Outcome::of(python.arg("sent.py"));
    outcome.stdout = outcome.stdout.replace("\r\n", "\n");
    assert_eq!(fs::read_dir(&alone.root).unwrap().count(), 1, "the bundle wrote a file");
    outcome
}

/// With folders of the user's and of installed packages in the search path.
fn judge(fixture: &Fixture, arguments: &str) -> Outcome {
    let path = std::env::join_paths(["mine", "site-packages"].map(|it| fixture.path(it)));
    Outcome::of(fixture.command(arguments).env("PYTHONPATH", path.unwrap()))
}

/// The judge is a command that copies the bundle to `sent`.
fn with_judge(fixture: &Fixture, settings: &str) {
    let copy = r#"python3 -c "import shutil, sys; shutil.copy(*sys.argv[1:])""#;
    let command = format!("{copy} {{file}} \"{}\"", fixture.path("sent").display());
    let table = format!("[judges.'judge.example']\ncommand = '{command}'\n{settings}");
    fixture.write("judge.toml", table).write("problems/a/problem.toml", JUDGE);
}

fn install(fixture: &Fixture, name: &str, text: &str) {
    let folder = format!("site-packages/{name}-1.2.dist-info");
    fixture
        .write(&format!("site-packages/{name}/__init__.py"), text)
        .write(&format!("{folder}/RECORD"), format!("{name}/__init__.py,,\n"))
        .write(&format!("{folder}/METADATA"), format!("Name: {name}\nVersion: 1.2\nLicense: Own\n"))
        .write(&format!("{folder}/licenses/LICENSE"), "Copyright 2020 the authors\n\nUse it.\n");
}

#[test]
fn every_kind_of_import_behaves_as_the_original_on_each_interpreter_and_minified() {
    if !has_tools(&["python3", "pypy3"]) {
        return;
    }
    let fixture = from_sections(MODULES);
    judge(&fixture, "test a --time-limit 60s").exits(0);
    let answer = fixture.read("cases/a/1.ans").replace('\r', "");
    let behaves = |settings: &str| {
        with_judge(&fixture, settings);
        let bundled = judge(&fixture, "bundle a").exits(0).never_says("warning:");
        for interpreter in ["python3", "pypy3"] {
            assert_eq!(run_alone(interpreter, &bundled.stdout).exits(0).stdout, answer);
        }
        bundled.says("Copyright the authors").never_says("NEVER_IMPORTED").never_says("\r")
    };
    let readable = behaves("").says("# A reason.").never_says("parents[2]");
    assert!(readable.stdout.starts_with("#!/usr/bin/env python3\n\"\"\"The idea.\"\"\"\nfrom __"));
    assert!(readable.stdout.ends_with("if __name__ == \"__main__\":\n    main()  # Mine.\n"));

    let limit = format!("size_limit = '{}B'", readable.stdout.len() - 1);
    behaves(&limit).says("library minified").says("# Mine.").never_says("# A reason.");
    with_judge(&fixture, "");
    fixture.write("problems/a/problem.toml", format!("{JUDGE}\nlanguage = 'pypy'"));
    assert_eq!(judge(&fixture, "bundle a").exits(0).stdout, readable.stdout);

    judge(&fixture, "submit a --yes").exits(0).says("1 case passed");
    assert_eq!(fixture.read("sent"), readable.stdout);
    judge(&fixture, "bundle a -o mine/far.py").exits(2).says("is not overwritten");
}

#[test]
fn a_solution_without_modules_is_unchanged_and_is_not_run() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = format!(
        "# coding: latin-1\nimport os.path, sys, heapq, math\nsys.path.append('..')\n\
         path = []\nv = os.mkdir({:?})\npath.append(v)\n",
        fixture.path("ran")
    );
    let bundled = fixture.write("a.py", &main).judge("bundle a.py").exits(0).never_says("warning");
    assert_eq!(bundled.stdout, main);
    assert!(!fixture.path("ran").exists());
}

#[test]
fn a_traceback_names_the_modules_own_file_and_line_even_when_minified() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    let module = "def f():\n    '''Long\n    docs.'''\n    # Why\n    # not.\n    return 1 / 0\n";
    fixture
        .write("problems/a/lib/m.py", module)
        .write("problems/a/main.py", "import lib.m\nlib.m.f()");
    let readable = fixture.judge("bundle a").exits(0).stdout;
    with_judge(&fixture, &format!("size_limit = '{}B'", readable.len() - 1));
    for bundle in [readable, fixture.judge("bundle a").exits(0).says("minified").stdout] {
        run_alone("python3", &bundle).exits(1).says("File \"lib/m.py\", line 6, in f");
    }
}

#[test]
fn files_in_any_encoding_become_one_in_utf8() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture
        .write("a.py", b"#\n# coding: cp1251\nimport b, c\nprint(ascii('\xff' + b.s + c.s))\n")
        .write("b.py", b"# -*- coding: latin-1 -*-\rs = '\xe9'")
        .write("c.py", "\u{feff}s = '\u{3042}'\r\n");
    let bundled = fixture.judge("bundle a.py").exits(0).stdout;
    assert_eq!(run_alone("python3", &bundled).exits(0).stdout, "'\\u044f\\xe9\\u3042'\n");
}

#[test]
fn an_installed_package_is_bundled_with_its_licence_only_if_it_is_plain_python() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    install(&fixture, "plain", &format!("from .part import N\nTABLE = '{}'", "x".repeat(2000)));
    fixture.write("site-packages/plain/part.py", "N = 3").write("site-packages/plain/idle.py", "");
    fixture.write("problems/a/main.py", "import plain\nprint(plain.N)\n");
    let bundled = judge(&fixture, "bundle a").exits(0).never_says("idle").never_says("warning");
    let bundled = bundled.says("# plain 1.2, licence Own\n# Copyright 2020 the authors\n# Use it.");
    assert_eq!(run_alone("python3", &bundled.stdout).exits(0).stdout, "3\n");

    with_judge(&fixture, "size_limit = '2KiB'");
    let bundled = judge(&fixture, "bundle a").exits(0).says("so it has no installed package");
    assert_eq!(bundled.stdout, fixture.read("problems/a/main.py"));

    install(&fixture, "compiled", "");
    install(&fixture, "lazy", "def get(name): return __import__(name)");
    let main = "import compiled.fast, lazy\n";
    fixture.write("site-packages/compiled/fast.so", "").write("problems/a/main.py", main);
    let bundled = judge(&fixture, "bundle a").exits(0).says("with the judge's compiled and lazy");
    assert_eq!(bundled.stdout, main);
}

#[test]
fn a_module_in_a_try_is_bundled_only_if_a_case_needs_it() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    with_judge(&fixture, "");
    let main = "try:\n    from local import N\nexcept ImportError:\n    N = 1\nprint(N)\n";
    fixture.write("problems/a/main.py", main).write("problems/a/local.py", "N = 2");
    let submit = |answer| fixture.case("cases/a/1", "", answer).judge("submit a --yes");
    submit("1").exits(0).never_says("warning");
    assert_eq!(fixture.read("sent"), main);
    submit("2").exits(0).says("keeps the modules that are imported inside `try`");
    assert_eq!(run_alone("python3", &fixture.read("sent")).stdout, "2\n");
}

#[test]
fn a_module_that_cannot_be_bundled_is_named_with_its_place() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    with_judge(&fixture, "");
    let compiled = if cfg!(windows) { "fast.pyd" } else { "fast.so" };
    fixture
        .write(&format!("problems/a/{compiled}"), "")
        .write("problems/a/broken.py", "\n\ndef f(:\n");
    let bundle = |main: &str| fixture.write("problems/a/main.py", main).judge("bundle a");
    let refused = bundle("\nimport fast").exits(1).says("main.py:2: the module `fast` cannot be");
    assert_eq!(refused.says(compiled).says("use a .py file").stdout, "");
    bundle("import broken").exits(1).says("problems/a/broken.py:3: ").says("fix this module");
    bundle("import broken\nprint(").exits(1).says("SyntaxError").never_says("warning");
    bundle("import lost").exits(0).says("main.py:1: the module `lost` was not found");

    fixture.write("problems/a/mine.py", "N = 3").case("cases/a/1", "", "3");
    bundle("print(__import__('mi' + 'ne').N)").exits(0);
    fixture.judge("submit a --yes").exits(1).says("none of your other files");
    assert!(!fixture.path("sent").exists());
}
