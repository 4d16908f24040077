//! `judge test --watch`.

use std::fs;

use crate::fixture::{Fixture, eventually, has_tools, is_alive};
use crate::rebuilding::point;
use crate::watching::Watching;

/// As many editors do it.
pub fn save(fixture: &Fixture, file: &str, text: &str) {
    let draft = fixture.path(file).with_file_name(".draft");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, fixture.path(file)).unwrap();
}

fn workspace() -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", "cat");
    fixture.case("cases/a/1", "1\n", "1\n").case("cases/a/2", "2\n", "2\n");
    fixture
}

#[test]
fn each_save_by_renaming_is_one_run_with_the_last_failure_first() {
    let fixture = workspace();
    let watching = Watching::start(&fixture, "a");
    assert_eq!(watching.verdicts(), "1=AC 2=AC");
    for (solution, verdicts) in
        [("echo 1", "1=AC 2=WA"), ("echo 2", "2=AC 1=WA"), ("cat", "1=AC 2=AC")]
    {
        fixture.write("problems/a/.main.sh.swp", "").write("problems/a/notes.txt", "");
        save(&fixture, "problems/a/main.sh", solution);
        assert_eq!(watching.verdicts(), verdicts);
    }
}

#[test]
fn a_save_cancels_the_run_that_it_makes_stale() {
    let fixture = workspace();
    let endless = |name: &str| {
        format!("cd '{}'; echo $$ > draft; mv draft {name}; sleep 1000", fixture.root.display())
    };
    fixture.write("problems/a/main.sh", endless("first"));
    let watching = Watching::start(&fixture, "a -j1 --time-limit 10min");
    eventually("the first run starts", || fixture.path("first").exists());
    // The second save may come before or after the run of the first has started.
    save(&fixture, "problems/a/main.sh", "sleep 1000");
    save(&fixture, "problems/a/main.sh", &endless("second"));
    eventually("the last save is run", || fixture.path("second").exists());
    assert!(!is_alive(fixture.read("first").trim()));
    save(&fixture, "problems/a/main.sh", "cat");
    assert_eq!(watching.verdicts(), "1=AC 2=AC");
    assert!(!is_alive(fixture.read("second").trim()));
}

#[test]
fn a_linked_group_is_watched_and_hidden_links_are_not_followed() {
    let fixture = workspace();
    crate::hostile_files::explode(&fixture, "cases/a/.old");
    fixture.case("far/3", "3\n", "3\n");
    std::os::unix::fs::symlink("../../far", fixture.path("cases/a/g")).unwrap();
    let watching = Watching::start(&fixture, "a");
    watching.comes_to("1=AC 2=AC g/3=AC");
    fixture.write("far/in_4.txt", "4\n").write("far/out_4.txt", "4\n");
    watching.comes_to("1=AC 2=AC g/3=AC g/4=AC");
}

#[test]
fn cases_and_settings_are_watched_too() {
    let fixture = workspace();
    let watching = Watching::start(&fixture, "a");
    watching.comes_to("1=AC 2=AC");
    fixture.case("cases/a/new/3", "3\n", "3.01\n");
    watching.comes_to("1=AC 2=AC new/3=WA");
    save(&fixture, "problems/a/problem.toml", "tolerance = what");
    watching.comes_to("");
    save(&fixture, "problems/a/problem.toml", "tolerance = 0.1");
    watching.comes_to("new/3=AC 1=AC 2=AC");
}

#[test]
fn the_library_is_watched_and_a_slow_case_is_timed_in_the_judges_build() {
    let fixture = Fixture::new();
    let manifest = "[workspace]\nmembers = [\"lib\"]\nresolver = \"2\"";
    fixture.write("problems/Cargo.toml", manifest).case("cases/a/1", "", "2");
    fixture.write("problems/lib/Cargo.toml", "[package]\nname = \"algo\"\nedition = \"2021\"");
    fixture.write("problems/lib/src/lib.rs", "pub const N: u8 = 1;");
    let main = r#"fn main() {
        unsafe extern "C" { safe fn clock() -> i64; }
        while algo::N == 2 && clock() < 100_000 {}
        let line = format!("{}\n", std::env::current_exe().unwrap().display());
        let log = std::fs::File::options().append(true).open(std::io::read_to_string(std::io::stdin()).unwrap());
        std::io::Write::write_all(&mut log.unwrap(), line.as_bytes()).unwrap();
        println!("{}", algo::N);
    }"#;
    fixture.write("problems/a/main.rs", main).write("log", "");
    fixture.write("cases/a/1.in", fixture.path("log").to_str().unwrap());
    let watching = Watching::start(&fixture, "a --time-limit 200ms");
    watching.comes_to("1=WA");
    save(&fixture, "problems/lib/src/lib.rs", "pub const N: u8 = 2;");
    watching.comes_to("1=AC");
    drop(watching);

    fixture.judge("test a").exits(0);
    let log = fixture.read("log");
    let binaries: Vec<&str> = log.lines().rev().collect();
    assert!(binaries[0] == binaries[1] && binaries[1] != binaries[2], "{log}");
}

#[test]
fn so_are_a_new_checker_and_a_header_that_never_compiled() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.c", "#include \"../../lib/x.h\"");
    fixture.write("lib/x.h", "oops").case("cases/a/1", "", "1");
    let watching = Watching::start(&fixture, "a");
    watching.comes_to("");
    save(&fixture, "lib/x.h", "int main() {}");
    watching.comes_to("1=WA");
    save(&fixture, "problems/a/checker.sh", "test ! -s \"$2\"");
    watching.comes_to("1=AC");
}

#[test]
fn a_headers_folder_may_be_deleted_moved_and_restored() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    let header = |status: u8| format!("int main() {{ return {status}; }}");
    fixture.write("problems/a/main.c", "#include \"../../far/lib/x.h\"").case("cases/a/1", "", "");
    fixture.write("far/lib/x.h", header(0));
    let watching = Watching::start(&fixture, "a");
    watching.comes_to("1=AC");
    fs::remove_dir_all(fixture.path("far")).unwrap();
    watching.comes_to("");
    fixture.write("far/lib/x.h", header(1));
    watching.comes_to("1=RE");
    save(&fixture, "far/lib/x.h", &header(0));
    watching.comes_to("1=AC");
    fs::rename(fixture.path("far"), fixture.path("away")).unwrap();
    watching.comes_to("");
}

#[test]
fn a_missing_header_and_a_link_that_is_pointed_elsewhere_are_watched() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.write("judge.toml", "languages.c.compile = 'gcc -Icurrent {source} -o {binary}'");
    fixture.write("problems/a/main.c", "#include <x.h>").case("cases/a/1", "", "");
    fixture.write("v1/x.h", "int main() {}").write("v2/x.h", "int main() { return 1; }");
    let watching = Watching::start(&fixture, "a");
    watching.comes_to("");
    for (version, verdict) in [("v1", "1=AC"), ("v2", "1=RE")] {
        point(&fixture, "current", version);
        watching.comes_to(verdict);
    }
    save(&fixture, "v2/x.h", "int main() {}");
    watching.comes_to("1=AC");
}

#[test]
fn python_modules_in_other_folders_are_watched() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "import os, sys\nsys.path.append(os.path.join(sys.path[0], '..', '..', 'shared'))\n\
        from lib import near\nimport far\nprint(near.N + far.N)";
    fixture.write("problems/a/main.py", main).case("cases/a/1", "", "2");
    fixture.write("problems/a/lib/near.py", "from .inner import N");
    fixture.write("problems/a/lib/inner.py", "N = 1").write("shared/far.py", "N = 1");
    let watching = Watching::start(&fixture, "a --time-limit 60s");
    watching.comes_to("1=AC");
    save(&fixture, "problems/a/lib/inner.py", "N = 2");
    watching.comes_to("1=WA");
    save(&fixture, "shared/far.py", "N = 0");
    watching.comes_to("1=AC");
}

#[test]
fn a_java_package_is_watched_before_it_exists() {
    if !has_tools(&["javac", "java"]) {
        return;
    }
    let fixture = Fixture::new();
    let main =
        "import lib.H;\nclass Main { public static void main(String[] a) { System.exit(H.N); } }";
    let helper = |n: u8| format!("package lib; public class H {{ public static int N = {n}; }}");
    fixture.write("problems/a/Main.java", main).case("cases/a/1", "", "");
    let watching = Watching::start(&fixture, "a --time-limit 60s");
    watching.comes_to("");
    fixture.write("problems/a/lib/H.java", helper(1));
    watching.comes_to("1=RE");
    save(&fixture, "problems/a/lib/H.java", &helper(0));
    watching.comes_to("1=AC");
}

#[test]
fn so_is_a_file_that_rust_could_not_include() {
    let fixture = Fixture::new();
    let main = r#"fn main() { print!("{}", include_str!("data/n.txt")) }"#;
    fixture.write("problems/a/main.rs", main).case("cases/a/1", "", "1");
    let watching = Watching::start(&fixture, "a");
    watching.comes_to("");
    fixture.write("problems/a/data/n.txt", "1");
    watching.comes_to("1=AC");
}
