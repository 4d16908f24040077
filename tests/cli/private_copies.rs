//! Whatever a program does to the files that it is given, the user's stay whole.

use std::fs;

use crate::fixture::{Fixture, Outcome};

/// Empties, locks and removes each of its arguments.
const DAMAGE: &str = r#"damage() { for file; do
    [ -f "$file" ] && { real=$(readlink -f "$file"); true > "$file"; chmod 0 "$file"; rm -f "$real"; }
done 2> /dev/null; true; }
"#;

fn workspace(solution: &str) -> Fixture {
    let fixture = Fixture::with_own_cache();
    fixture.with_shell_language().write("problems/a/main.sh", format!("{DAMAGE}{solution}"));
    fixture.case("cases/a/1", "1\n", "1\n").case("cases/a/2", "2\n", "2\n");
    fixture
}

#[track_caller]
fn assert_whole(fixture: &Fixture) {
    for (file, text) in [("1.in", "1\n"), ("1.ans", "1\n"), ("2.in", "2\n"), ("2.ans", "2\n")] {
        let path = format!("cases/a/{file}");
        assert_eq!(fixture.read(&path), text);
        assert!(!fs::metadata(fixture.path(&path)).unwrap().permissions().readonly());
    }
}

#[test]
fn a_solution_cannot_change_its_input_for_the_user_or_for_the_checker() {
    let fixture = workspace("cat; damage /dev/stdin");
    fixture.judge("test --json").has_verdicts("1=AC 2=AC");
    fixture.write("problems/a/checker.sh", r#"cmp "$1" "$2""#);
    fixture.judge("test --json").has_verdicts("1=AC 2=AC");
    let redirected = fs::File::open(fixture.path("cases/a/1.in")).unwrap();
    assert_eq!(Outcome::of(fixture.command("run a").stdin(redirected)).exits(0).stdout, "1\n");
    fixture.write("problems/a/main.sh", format!("{DAMAGE}cat in.txt; damage in.txt"));
    fixture.judge("test --json --input-file in.txt").has_verdicts("1=AC 2=AC");
    assert_whole(&fixture);
}

#[test]
fn no_checker_interactor_or_validator_can_change_a_case() {
    for (role, flags, accepted) in [
        ("checker", "--protocol testlib", 0),
        ("checker", "--protocol icpc", 42),
        ("interactor", "--protocol testlib", 0),
        ("interactor", "--protocol icpc", 42),
        ("validator", "", 0),
    ] {
        let fixture = workspace(if role == "interactor" { "true" } else { "cat" });
        let program = format!("{DAMAGE}damage \"$@\" /dev/stdin; exit {accepted}");
        fixture.write(&format!("problems/a/{role}.sh"), program);
        fixture.judge(&format!("verify {flags}")).exits(0);
        assert_whole(&fixture);
    }
}

#[test]
fn the_copy_of_a_large_case_is_used_again_only_while_it_is_the_same() {
    let fixture = workspace("wc -c");
    let large = |size: usize| fixture.case("cases/a/large", "7".repeat(size), format!("{size}"));
    let copies = || {
        let files = walkdir::WalkDir::new(fixture.cache.join("judge/copies")).into_iter().flatten();
        files.filter(|file| file.path().extension().is_some_and(|end| end == "copy")).count()
    };
    let passes = || _ = fixture.judge("test --json --case large").has_verdicts("large=AC");
    large(17 << 20);
    crate::fixture::eventually("a copy is kept", || (passes(), copies()).1 == 1);
    for change in ["damage /dev/stdin", "printf 8 1<> /dev/stdin; touch -d @0 /dev/stdin"] {
        fixture.write("problems/a/main.sh", format!("{DAMAGE}tr -cd 7 | wc -c; {change}"));
        passes();
        passes();
    }
    assert_eq!(fixture.read("cases/a/large.in"), "7".repeat(17 << 20));
    fixture.write("problems/a/main.sh", "wc -c");
    passes();
    large(18 << 20);
    passes();
    assert!(copies() <= 1);
    fixture.write("cases/a/large.in", "7".repeat((18 << 20) - 1) + "\r\n");
    passes();
    passes();
}

#[test]
fn each_case_starts_in_an_empty_folder_whatever_the_last_one_left() {
    let messes = [
        "mkdir -p sub/deep; touch sub/deep/file; chmod 0 sub/deep; chmod 500 sub",
        "touch file; chmod 500 .",
        "rmdir \"$PWD\"",
        "here=$PWD; cd /; rmdir \"$here\"; ln -s \"$CASES\" \"$here\"",
    ];
    for mess in messes {
        let fixture = workspace(&format!("ls -A; touch mine && rm mine && cat; {mess}"));
        let mut command = fixture.command("test --json -j1");
        Outcome::of(command.env("CASES", fixture.path("cases/a"))).has_verdicts("1=AC 2=AC");
        assert_whole(&fixture);
        assert_eq!(fs::read_dir(fixture.cache.join("judge/scratch")).unwrap().count(), 0);
    }
}

#[test]
fn a_pipe_or_a_link_that_a_program_leaves_is_not_read() {
    for leave in ["mkfifo", "ln -s /dev/zero", "mkdir"] {
        let fixture = workspace(&format!("{leave} out.txt"));
        fixture.judge("test --output-file out.txt").exits(1).says("wrote no file named out.txt");
        fixture
            .write("problems/a/problem.toml", "output_file = \"out.txt\"")
            .judge("run a")
            .exits(0);

        let fixture = workspace("cat");
        fixture.write("problems/a/interactor.sh", format!("{leave} \"$2\""));
        fixture.judge("test").exits(0);
        fixture
            .write("problems/a/interactor.sh", format!("{leave} \"$3judgemessage.txt\"; exit 42"));
        fixture.judge("test --protocol icpc").exits(0);
    }
}

#[test]
fn no_program_inherits_a_credential() {
    let fixture = workspace("env >&2; cat");
    fixture.write("problems/a/checker.sh", "env; exit 1");
    for arguments in ["test --json", "run a"] {
        let mut command = fixture.command(arguments);
        let names = ["JUDGE_KATTIS_TOKEN", "JUDGE_DOMJUDGE_PASSWORD", "AOC_SESSION"];
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", &fixture.cache);
        command.envs(names.map(|name| (name, "hunter2"))).env("OTHER", "harmless");
        Outcome::of(&mut command).never_says("hunter2").says("OTHER=harmless");
    }
}
