//! `judge test --watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::rebuilding::point;
use crate::sandbox::{Sandbox, eventually, has};

struct Watching {
    child: Child,
    events: Receiver<Value>,
}

impl Watching {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(&format!("test --watch --json {arguments}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, events) = mpsc::channel();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, events }
    }

    /// The cases of the next run that finishes.
    fn cases(&self) -> Vec<Value> {
        let mut cases = Vec::new();
        loop {
            let event =
                self.events.recv_timeout(Duration::from_secs(180)).expect("no run finished");
            match event["event"].as_str().unwrap() {
                "build" => cases.clear(),
                "case" => cases.push(event),
                "summary" => return cases,
                _ => {}
            }
        }
    }

    fn verdicts(&self) -> String {
        let each =
            self.cases().into_iter().map(|case| format!("{}={}", case["case"], case["verdict"]));
        each.collect::<Vec<_>>().join(" ").replace('"', "")
    }

    /// On a busy machine, a run may also see an edit half made.
    fn comes_to(&self, verdicts: &str) {
        while self.verdicts() != verdicts {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// As many editors do it.
fn save(sandbox: &Sandbox, file: &str, text: &str) {
    let draft = sandbox.path(file).with_file_name(".draft");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, sandbox.path(file)).unwrap();
}

fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.with_shell_language().write("problems/a/main.sh", "cat");
    sandbox.case("cases/a/1", "1\n", "1\n").case("cases/a/2", "2\n", "2\n");
    sandbox
}

#[test]
fn each_save_by_renaming_is_one_run_with_the_last_failure_first() {
    let sandbox = workspace();
    let watching = Watching::start(&sandbox, "a");
    assert_eq!(watching.verdicts(), "1=AC 2=AC");
    for (solution, verdicts) in
        [("echo 1", "1=AC 2=WA"), ("echo 2", "2=AC 1=WA"), ("cat", "1=AC 2=AC")]
    {
        sandbox.write("problems/a/.main.sh.swp", "").write("problems/a/notes.txt", "");
        save(&sandbox, "problems/a/main.sh", solution);
        assert_eq!(watching.verdicts(), verdicts);
    }
}

#[test]
fn a_save_cancels_the_run_that_it_makes_stale() {
    let sandbox = workspace();
    let started = sandbox.path("started");
    sandbox.write("problems/a/main.sh", format!(": > '{}'; sleep 1000", started.display()));
    let watching = Watching::start(&sandbox, "a --time-limit 10min");
    eventually("the first run starts", || started.exists());
    save(&sandbox, "problems/a/main.sh", "sleep 1000");
    std::thread::sleep(Duration::from_millis(10));
    save(&sandbox, "problems/a/main.sh", "echo 1");
    assert_eq!(watching.verdicts(), "1=AC 2=WA");
}

#[test]
fn a_linked_group_is_watched_and_hidden_links_are_not_followed() {
    let sandbox = workspace();
    crate::odd_files::explode(&sandbox, "cases/a/.old");
    sandbox.case("far/3", "3\n", "3\n");
    std::os::unix::fs::symlink("../../far", sandbox.path("cases/a/g")).unwrap();
    let watching = Watching::start(&sandbox, "a");
    watching.comes_to("1=AC 2=AC g/3=AC");
    sandbox.write("far/in_4.txt", "4\n").write("far/out_4.txt", "4\n");
    watching.comes_to("1=AC 2=AC g/3=AC g/4=AC");
}

#[test]
fn cases_and_settings_are_watched_too() {
    let sandbox = workspace();
    let watching = Watching::start(&sandbox, "a");
    watching.comes_to("1=AC 2=AC");
    sandbox.case("cases/a/new/3", "3\n", "3.01\n");
    watching.comes_to("1=AC 2=AC new/3=WA");
    save(&sandbox, "problems/a/problem.toml", "tolerance = what");
    watching.comes_to("");
    save(&sandbox, "problems/a/problem.toml", "tolerance = 0.1");
    watching.comes_to("new/3=AC 1=AC 2=AC");
}

#[test]
fn so_is_the_library_and_a_slow_case_is_timed_in_the_judges_build() {
    let sandbox = Sandbox::new();
    let manifest = "[workspace]\nmembers = [\"lib\"]\nresolver = \"2\"";
    sandbox.write("problems/Cargo.toml", manifest).case("cases/a/1", "", "2");
    sandbox.write("problems/lib/Cargo.toml", "[package]\nname = \"algo\"\nedition = \"2021\"");
    sandbox.write("problems/lib/src/lib.rs", "pub const N: u8 = 1;");
    let main = r#"fn main() {
        unsafe extern "C" { safe fn clock() -> i64; }
        while algo::N == 2 && clock() < 100_000 {}
        let line = format!("{}\n", std::env::current_exe().unwrap().display());
        let log = std::fs::File::options().append(true).open(std::io::read_to_string(std::io::stdin()).unwrap());
        std::io::Write::write_all(&mut log.unwrap(), line.as_bytes()).unwrap();
        println!("{}", algo::N);
    }"#;
    sandbox.write("problems/a/main.rs", main).write("log", "");
    sandbox.write("cases/a/1.in", sandbox.path("log").to_str().unwrap());
    let watching = Watching::start(&sandbox, "a --time-limit 200ms");
    watching.comes_to("1=WA");
    save(&sandbox, "problems/lib/src/lib.rs", "pub const N: u8 = 2;");
    watching.comes_to("1=AC");
    drop(watching);

    sandbox.judge("test a").exits(0);
    let log = sandbox.read("log");
    let binaries: Vec<&str> = log.lines().rev().collect();
    assert!(binaries[0] == binaries[1] && binaries[1] != binaries[2], "{log}");
}

#[test]
fn so_are_a_new_checker_and_a_header_that_never_compiled() {
    if !has(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.with_shell_language().write("problems/a/main.c", "#include \"../../lib/x.h\"");
    sandbox.write("lib/x.h", "oops").case("cases/a/1", "", "1");
    let watching = Watching::start(&sandbox, "a");
    watching.comes_to("");
    save(&sandbox, "lib/x.h", "int main() {}");
    watching.comes_to("1=WA");
    save(&sandbox, "problems/a/checker.sh", "test ! -s \"$2\"");
    watching.comes_to("1=AC");
}

#[test]
fn a_headers_folder_may_be_deleted_moved_and_restored() {
    if !has(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let header = |status: u8| format!("int main() {{ return {status}; }}");
    sandbox.write("problems/a/main.c", "#include \"../../far/lib/x.h\"").case("cases/a/1", "", "");
    sandbox.write("far/lib/x.h", header(0));
    let watching = Watching::start(&sandbox, "a");
    watching.comes_to("1=AC");
    fs::remove_dir_all(sandbox.path("far")).unwrap();
    watching.comes_to("");
    sandbox.write("far/lib/x.h", header(1));
    watching.comes_to("1=RE");
    save(&sandbox, "far/lib/x.h", &header(0));
    watching.comes_to("1=AC");
    fs::rename(sandbox.path("far"), sandbox.path("away")).unwrap();
    watching.comes_to("");
}

#[test]
fn a_missing_header_and_a_link_that_is_pointed_elsewhere_are_watched() {
    if !has(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "languages.c.compile = 'gcc -Icurrent {source} -o {binary}'");
    sandbox.write("problems/a/main.c", "#include <x.h>").case("cases/a/1", "", "");
    sandbox.write("v1/x.h", "int main() {}").write("v2/x.h", "int main() { return 1; }");
    let watching = Watching::start(&sandbox, "a");
    watching.comes_to("");
    for (version, verdict) in [("v1", "1=AC"), ("v2", "1=RE")] {
        point(&sandbox, "current", version);
        watching.comes_to(verdict);
    }
    save(&sandbox, "v2/x.h", "int main() {}");
    watching.comes_to("1=AC");
}

#[test]
fn python_modules_in_other_folders_are_watched() {
    if !has(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let main = "import os, sys\nsys.path.append(os.path.join(sys.path[0], '..', '..', 'shared'))\n\
        from lib import near\nimport far\nprint(near.N + far.N)";
    sandbox.write("problems/a/main.py", main).case("cases/a/1", "", "2");
    sandbox.write("problems/a/lib/near.py", "from .inner import N");
    sandbox.write("problems/a/lib/inner.py", "N = 1").write("shared/far.py", "N = 1");
    let watching = Watching::start(&sandbox, "a --time-limit 60s");
    watching.comes_to("1=AC");
    save(&sandbox, "problems/a/lib/inner.py", "N = 2");
    watching.comes_to("1=WA");
    save(&sandbox, "shared/far.py", "N = 0");
    watching.comes_to("1=AC");
}

#[test]
fn a_java_package_is_watched_before_it_exists() {
    if !has(&["javac", "java"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let main =
        "import lib.H;\nclass Main { public static void main(String[] a) { System.exit(H.N); } }";
    let helper = |n: u8| format!("package lib; public class H {{ public static int N = {n}; }}");
    sandbox.write("problems/a/Main.java", main).case("cases/a/1", "", "");
    let watching = Watching::start(&sandbox, "a --time-limit 60s");
    watching.comes_to("");
    sandbox.write("problems/a/lib/H.java", helper(1));
    watching.comes_to("1=RE");
    save(&sandbox, "problems/a/lib/H.java", &helper(0));
    watching.comes_to("1=AC");
}

#[test]
fn so_is_a_file_that_rust_could_not_include() {
    let sandbox = Sandbox::new();
    let main = r#"fn main() { print!("{}", include_str!("data/n.txt")) }"#;
    sandbox.write("problems/a/main.rs", main).case("cases/a/1", "", "1");
    let watching = Watching::start(&sandbox, "a");
    watching.comes_to("");
    sandbox.write("problems/a/data/n.txt", "1");
    watching.comes_to("1=AC");
}
