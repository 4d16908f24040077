//! `judge bundle`. What a bundle prints is checked in a folder that holds nothing else.

use std::fs;

use crate::fixture::{Fixture, Outcome, has_tools};

const PITFALLS: &str = include_str!("bundle/pitfalls.txt");

/// A workspace whose library `algo` is this one file.
pub fn with_library(fixture: &Fixture, library: &str) {
    fixture
        .write("problems/Cargo.toml", "[workspace]\nmembers = [\"lib\"]\n")
        .write("problems/lib/Cargo.toml", "[package]\nname = \"algo\"\nedition = \"2021\"\n")
        .write("problems/lib/src/lib.rs", library);
}

/// The files that each follow a `-- path --` line, saved as on Windows.
pub fn from_sections(files: &str) -> Fixture {
    let fixture = Fixture::new();
    for section in files.split("\n-- ").skip(1) {
        let (path, text) = section.split_once(" --").unwrap();
        let text = format!("{}\n", text.trim()).replace('\n', "\r\n");
        fixture.write(path, if path.ends_with(".txt") { text.trim() } else { &text });
    }
    fixture
}

/// Judges a bundle with no workspace, library or header around it.
pub fn passes_alone(bundle: &str, file: &str, edition: u16, arguments: &str) -> Outcome {
    let alone = Fixture::new();
    alone.write(file, bundle).write("judge.toml", format!("languages.rust.edition = {edition}"));
    alone.judge(&format!("test {file} --time-limit 60s {arguments}")).exits(0)
}

fn behaves_as_the_original(fixture: &Fixture, edition: u16) -> Outcome {
    let bundled = fixture.judge("bundle traps").exits(0).never_says("warning:");
    let cases = format!("--cases '{}'", fixture.path("cases/traps").display());
    passes_alone(&bundled.stdout, "main.rs", edition, &cases);
    bundled.says(&format!("edition {edition}"))
}

#[test]
#[cfg(unix)]
fn every_pitfall_behaves_as_the_original_in_each_edition_and_minified() {
    let fixture = from_sections(PITFALLS);
    fixture.write("problems/traps/problem.toml", "url = 'https://judge.example/problem/a'");
    fixture.judge("test traps --time-limit 60s").exits(0);
    let readable = behaves_as_the_original(&fixture, 2021)
        .says("#[cfg(feature = \"contest\")]")
        .says("n / *p")
        .never_says("never_called")
        .never_says("Missing");
    assert!(readable.stdout.starts_with("// The solution's own comment.\n"));

    let limit = format!("size_limit = '{}B'", readable.stdout.len() - 500);
    fixture.write("judge.toml", format!("[judges.'judge.example']\nedition = 2024\n{limit}"));
    behaves_as_the_original(&fixture, 2024).says("library minified").says("(v,)=(n/ *p,)");

    fixture.write("judge.toml", "[judges.'judge.example']\nsize_limit = '1KiB'");
    let refused = fixture.judge("bundle traps").exits(1).says("over the judge's limit of 1 KiB");
    assert_eq!(refused.stdout, "");
}

#[test]
fn every_shipped_problem_passes_alone() {
    let repository = Fixture::in_repository();
    let problems = repository.judge("list --json").exits(0).events("problem");
    assert!(problems.len() >= 7);
    for problem in problems {
        let id = problem["problem"].as_str().unwrap();
        let (alone, folder) = (Fixture::new(), format!("problems/{id}"));
        for role in ["main", "checker", "interactor"] {
            let file = format!("{folder}/{role}.rs");
            if repository.path(&file).exists() {
                let bundled = repository.judge(&format!("bundle {file}")).exits(0);
                alone.write(&file, bundled.never_says("warning:").stdout);
            }
        }
        let file = format!("{folder}/problem.toml");
        let mut settings: toml::Table = repository.read(&file).parse().unwrap();
        settings.remove("expect");
        alone
            .write(&file, settings.to_string())
            .write("judge.toml", "languages.rust.edition = 2024");
        let cases = repository.path(&format!("cases/{id}"));
        alone.judge(&format!("test {id} --time-limit 60s --cases '{}'", cases.display())).exits(0);
    }
}

#[test]
fn a_bundle_that_does_not_compile_is_made_again_with_more() {
    // Only the linker sees that `hidden` is needed.
    let hidden = "#[cfg_attr(any(unix, windows), export_name = \"seven\")] extern \"C\" fn hidden() -> u8 { 7 }";
    let caller = "extern \"C\" { fn seven() -> u8; } pub fn get() -> u8 { unsafe { seven() } }";
    let fixture = Fixture::new();
    fixture.write("problems/a/main.rs", "fn main() { println!(\"{}\", algo::get()) }");

    with_library(&fixture, &format!("{caller} {hidden} mod far {{ fn idle() {{}} }}"));
    let bundled = fixture.judge("bundle a").exits(0);
    bundled.says("did not compile, so it keeps whole modules").says("hidden").never_says("idle");

    with_library(&fixture, &format!("{caller} mod far {{ {hidden} }}"));
    fixture.judge("bundle a").exits(0).says("so it keeps the whole library").says("hidden");
}

#[test]
fn a_mistake_is_shown_in_the_solution_and_an_edition_in_the_bundle() {
    let fixture = Fixture::new();
    for (main, place) in
        [("fn main() { let }", "a/main.rs:1:17"), ("\nfn main() { x }", "a/main.rs:2:13")]
    {
        let refused = fixture.write("problems/a/main.rs", main).judge("bundle a").exits(1);
        assert_eq!(refused.says(place).never_says("warning:").stdout, "");
    }
    fixture
        .write("judge.toml", "languages.rust.compile = 'rustc --edition 2024 {source} -o {binary}'")
        .write("problems/a/main.rs", "fn main() { if let Some(a) = Some(1) && a > 0 {} }");
    fixture.judge("bundle a").exits(0).says("edition 2024");
    fixture.write("problems/a/problem.toml", "url = 'https://open.kattis.com/problems/a'");
    fixture.judge("bundle a").exits(1).says("the judge uses edition 2021").says("let chains");
}

#[test]
fn local_headers_are_inlined_and_the_judge_has_no_others() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "#include <cstdio>\n#include \"a.h\"\n#include <b.h>\nint main() { printf(\"%d\", a + b); }\n";
    fixture
        .write("judge.toml", "languages.cpp.compile = 'g++ -I include {source} -o {binary}'")
        .write("include/b.h", "#pragma once\nconst int b = 2;\n")
        .write("problems/a/a.h", "#include \"b.h\"\nconst int a = b;\n")
        .write("problems/a/main.cpp", main)
        .case("cases/a/1", "", "4");
    let cases = format!("--cases '{}'", fixture.path("cases/a").display());
    passes_alone(&fixture.judge("bundle a").exits(0).stdout, "main.cpp", 2021, &cases);

    fixture.write("problems/a/main.cpp", "#define B <b.h>\n#include B\nint main() { return b; }\n");
    fixture.judge("bundle a").exits(1).says("the judge has none of your other files");
}

#[test]
#[cfg(unix)]
fn the_output_may_replace_a_bundle_but_not_the_users_work() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", "\u{feff}cat\r\n").case(
        "cases/a/1",
        "1",
        "1",
    );
    fixture.write("out/a.sh", "an earlier bundle");
    assert_eq!(fixture.judge("bundle a -o out/a.sh").exits(0).stdout, "");
    assert_eq!(fixture.read("out/a.sh"), "cat\n");
    let others = ["problems/a/problem.toml", "problems/a/input.spec", "problems/b/main.sh"];
    others.iter().for_each(|file| _ = fixture.write(file, "# mine\n"));
    for file in
        others.into_iter().chain(["problems/a/main.sh", "out/../cases/a/1.ans", "judge.toml"])
    {
        let before = fs::read(fixture.path(file)).unwrap();
        fixture.judge(&format!("bundle a -o {file}")).exits(2).says("is not overwritten");
        assert_eq!(fs::read(fixture.path(file)).unwrap(), before);
    }
    fixture.judge("bundle a -o out").exits(2).says("out is not a file");
}
