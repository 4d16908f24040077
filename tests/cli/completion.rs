//! Completion in real shells.

use std::env;
use std::path::Path;

use crate::fixture::{Fixture, JUDGE, Outcome, REPOSITORY, has_tools};
use crate::short_names::{contests, judge_in};

const ODD_NAME: &str = r#"odd $(touch ran) 'a' "b"; *!&"#;

/// Each line is typed in `folder`, and must run with these words, which are joined by `|`.
#[track_caller]
fn press_tab(fixture: &Fixture, shell: &str, folder: &str, lines: &[(&str, &str)]) {
    let script = fixture.judge(&format!("completions {shell}")).exits(0).stdout;
    fixture.write(".completions", script);
    let programs = Path::new(JUDGE).parent().unwrap();
    let mut python = fixture.program("python3");
    python
        .arg(Path::new(REPOSITORY).join("tests/cli/programs/press_tab.py"))
        .arg(shell)
        .arg(fixture.path(".completions"))
        .args(lines.iter().map(|(typed, _)| format!("judge {typed}")))
        .env("HOME", &fixture.root)
        .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
        .current_dir(fixture.path(folder));
    let printed = Outcome::of(&mut python).exits(0).stdout;
    let words = printed.lines().map(|line| line.trim_matches(['<', '>']).replace("><", "|"));
    assert_eq!(Vec::from_iter(words), Vec::from_iter(lines.iter().map(|(_, words)| *words)));
}

fn completes_in(shell: &str) {
    if !has_tools(&[shell, "python3"]) {
        return;
    }
    let fixture = contests();
    fixture.case("cases/cf/1999/a/edge/largest", "", "").case("cases/cf/2000/b/own/7", "", "");
    fixture.write(&format!("cases/cf/1999/c1/{ODD_NAME}.in"), "");
    fixture.write(&format!("problems/{ODD_NAME}/main.sh"), "");
    fixture.write("old/my file.sh", "").write("old/xy.in", "");
    let (odd_target, odd_case) = (format!("test|{ODD_NAME}"), format!("test|c1|--case|{ODD_NAME}"));
    let at_the_root = [
        ("sub\t--hel\t", "submit|--help"),
        ("test c1 --fail-f\t", "test|c1|--fail-fast"),
        ("test kattis/\t", "test|kattis/Hello"),
        ("stress --seed 3 Hel\t--debug", "stress|--seed|3|Hello|--debug"),
        ("list Hello 1999/c\t", "list|Hello|1999/c1"),
        ("new 1999/c\t--with gen,int\t", "new|1999/c1|--with|gen,interactor"),
        ("run ol\tm\t", "run|old/my file.sh"),
        ("run old/my\\ \t", "run|old/my file.sh"),
        ("add c1 old/x\t", "add|c1|old/xy.in"),
        ("test 1999/a --case edge/\t", "test|1999/a|--case|edge/largest"),
        ("test 1999/a --case=lar\t", "test|1999/a|--case=largest"),
        ("test 2000/a --case pro\t", "test|2000/a|--case|pro"),
        (
            "test ~/old/my\\ file.sh --case x\t",
            &format!("test|{}/old/my file.sh|--case|xy", fixture.root.display()),
        ),
        ("test od\t", &odd_target),
        ("test c1 --case od\t", &odd_case),
        ("test c1 --case 'odd \t", &odd_case),
        ("test c1 --case \"od\t", &odd_case),
    ];
    press_tab(&fixture, shell, "", &at_the_root);
    assert!(!fixture.path("ran").exists());
    let in_a_problem = [("test --case own/\t", "test|--case|own/7"), ("test a\t-j2", "test|a|-j2")];
    press_tab(&fixture, shell, "problems/cf/2000/b", &in_a_problem);
}

#[test]
fn bash_completes_targets_and_cases() {
    completes_in("bash");
}

#[test]
fn zsh_completes_targets_and_cases() {
    completes_in("zsh");
}

#[test]
fn fish_completes_targets_and_cases() {
    completes_in("fish");
}

/// The reply to a shell whose cursor is at the end of `line`, in one line.
fn offered(fixture: &Fixture, folder: &str, line: &str) -> String {
    let cursor = shlex::split(line).unwrap().len();
    let asked = judge_in(fixture, folder, &format!("completions zsh -- {cursor} judge {line}"));
    assert_eq!(asked.stderr, "");
    Vec::from_iter(asked.exits(0).stdout.lines()).join(" ")
}

#[test]
fn every_command_with_a_target_or_a_case_completes_it() {
    let fixture = contests();
    let overview = fixture.judge("--help").stdout;
    let listed = overview.split_once("Commands:\n").unwrap().1.split_once("\n  help ").unwrap().0;
    let mut with_target = 0;
    for command in listed.lines().filter_map(|line| line[2..].split(' ').next()) {
        let help = fixture.judge(&format!("{command} --help")).stdout;
        if !command.is_empty() && (help.contains("[TARGET") || help.contains("<TARGET")) {
            assert_eq!(offered(&fixture, "", &format!("{command} H")), "targets Hello");
            with_target += 1;
        }
        if help.contains("--case <") {
            let line = format!("{command} c1 --case ''");
            assert_eq!(offered(&fixture, "", &line), "values sample sample/1", "{command}");
        }
    }
    assert!(with_target >= 10);
}

#[test]
fn an_end_is_offered_only_where_it_means_one_problem() {
    let fixture = contests();
    assert_eq!(offered(&fixture, "", "test 2"), "targets 2000 2000/a 2000/b");
    assert_eq!(offered(&fixture, "", "test a"), "targets");
    let whole =
        "cf cf/1999 cf/1999/a cf/1999/b cf/1999/c1 cf/2000 cf/2000/a cf/2000/b kattis kattis/Hello";
    assert_eq!(offered(&fixture, "", "test ''"), format!("targets {whole}"));
    assert_eq!(offered(&fixture, "problems/cf/2000/a", "test ''"), format!("targets a b {whole}"));
}

#[test]
fn what_is_broken_or_unprintable_is_left_out_silently() {
    let fixture = contests();
    fixture.write("problems/x\ny/main.sh", "").write("problems/x\x1b[2J/main.sh", "");
    assert_eq!(offered(&fixture, "", "test x"), "targets");
    assert_eq!(offered(&fixture, "", "test nope --case ''"), "values");
    fixture.write("judge.toml", "[");
    assert_eq!(offered(&fixture, "", "test H"), "targets");
}

#[test]
fn the_other_shells_get_the_commands_and_flags() {
    for shell in ["elvish", "powershell"] {
        Fixture::new().judge(&format!("completions {shell}")).exits(0).says("--fail-fast");
    }
}

/// PowerShell says what it would offer, so this needs no terminal.
#[test]
fn powershell_completes_targets_and_cases() {
    if !has_tools(&["pwsh"]) {
        return;
    }
    let fixture = contests();
    fixture.case("cases/cf/1999/a/edge/largest", "", "").write("old/my file.sh", "");
    fixture.write(&format!("cases/cf/1999/c1/{ODD_NAME}.in"), "");
    let odd = format!("'{}'", ODD_NAME.replace('\'', "''"));
    // The bar is the cursor.
    let table = [
        ("sub|", "submit"),
        ("test --fail-f|", "--fail-fast"),
        ("test c1 --fail-f|", "--fail-fast"),
        ("test kattis/|", "kattis/Hello"),
        ("stress --seed 3 Hel| --debug", "Hello"),
        ("test --case edge/| 1999/a", "edge/largest"),
        ("test 1999/a --case=lar|", "--case=largest"),
        ("test c1 --case |", &odd),
        ("new c1 --with gen,int|", "interactor"),
        ("run old/my|", "'./old/my file.sh'"),
    ];
    let offer = |(line, _): &(&str, &str)| {
        let cursor = "judge ".len() + line.find('|').unwrap();
        let line = line.replace('|', "");
        format!(
            "(TabExpansion2 'judge {line}' {cursor}).CompletionMatches.CompletionText -join '|'\n"
        )
    };
    let load = "judge completions powershell | Out-String | Invoke-Expression\n";
    fixture.write("offer.ps1", load.to_owned() + &String::from_iter(table.iter().map(offer)));
    let programs = Path::new(JUDGE).parent().unwrap();
    let mut shell = fixture.program("pwsh");
    shell
        .args(["-NoProfile", "-File", "offer.ps1"])
        .envs([
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ])
        .env("HOME", &fixture.root)
        .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    let printed = Outcome::of(&mut shell).exits(0).stdout;
    assert_eq!(printed.lines().count(), table.len(), "{printed}");
    for (offered, (line, expected)) in printed.lines().zip(table) {
        assert!(offered.split('|').any(|one| one == expected), "{line} gives {offered}");
    }
}
