//! The end of an ID as a TARGET, and paths that start with a dot.

use crate::fixture::{Fixture, Outcome};

/// Each solution prints its input, which is its problem's ID.
pub fn contests() -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language();
    for id in ["cf/1999/a", "cf/1999/b", "cf/1999/c1", "cf/2000/a", "cf/2000/b", "kattis/Hello"] {
        fixture.write(&format!("problems/{id}/main.sh"), "cat");
        fixture.case(&format!("cases/{id}/sample/1"), id, id);
    }
    fixture
}

pub fn judge_in(fixture: &Fixture, folder: &str, arguments: &str) -> Outcome {
    Outcome::of(fixture.command(arguments).current_dir(fixture.path(folder)))
}

#[track_caller]
fn meaning(fixture: &Fixture, folder: &str, target: &str) -> String {
    let listed = judge_in(fixture, folder, &format!("list --json {target}")).exits(0);
    let listed = listed.events("problem");
    Vec::from_iter(listed.iter().map(|event| event["problem"].as_str().unwrap())).join(" ")
}

#[test]
fn a_unique_end_names_a_problem_or_a_folder_of_them() {
    let fixture = contests();
    for (target, ids) in [
        ("1999/a", "cf/1999/a"),
        ("c1/", "cf/1999/c1"),
        ("2000", "cf/2000/a cf/2000/b"),
        ("hello", "kattis/Hello"),
        ("CF/2000/A", "cf/2000/a"),
    ] {
        assert_eq!(meaning(&fixture, "", target), ids);
    }
    for part in ["999/a", "1", "cf/a"] {
        fixture.judge(&format!("list {part}")).exits(2).says("there is no problem or file");
    }
}

#[test]
#[cfg(unix)]
fn every_command_takes_an_end_and_reports_the_whole_id() {
    let fixture = contests();
    fixture.write("problems/cf/1999/c1/input.spec", "n\nwhere\n7 <= n <= 7");
    fixture.write("problems/cf/1999/c1/brute.sh", "echo 7");
    fixture.judge("test c1").exits(0).says("cf/1999/c1");
    fixture.judge("test c1/brute.sh").exits(1).says("brute.sh");
    fixture.judge("stress c1 --runs 1").exits(0);
    fixture.judge("verify 2000").exits(0);
    assert_eq!(fixture.judge("gen c1").exits(0).stdout, "7\n");
    assert_eq!(fixture.judge_with_input("run c1", "hi\n").exits(0).stdout, "hi\n");
    fixture.judge_with_input("add c1", "1").exits(0).says("cases/cf/1999/c1/own/1.in");
}

#[test]
fn an_ambiguous_end_lists_its_meanings() {
    let fixture = contests();
    fixture.judge("test a").exits(2).says("`a` could be cf/1999/a or cf/2000/a; type more of it");
    fixture.write("c1.sh", "").judge("test c1").exits(2).says("could be c1.sh or cf/1999/c1");
    for contest in 1..=9 {
        fixture.write(&format!("problems/cf/{contest}/a/main.sh"), "");
    }
    fixture.judge("test a").exits(2).says("cf/7/a, cf/8/a or 3 more");
}

#[test]
fn inside_a_contest_a_letter_means_its_problem() {
    let fixture = contests();
    for folder in ["problems/cf/2000", "problems/cf/2000/a", "cases/cf/2000/a/sample"] {
        assert_eq!(meaning(&fixture, folder, "b"), "cf/2000/b");
        assert_eq!(meaning(&fixture, folder, "B"), "cf/2000/b");
        assert_eq!(meaning(&fixture, folder, "1999/b"), "cf/1999/b");
    }
}

#[test]
fn a_whole_id_or_a_path_overrides_an_end() {
    let fixture = contests();
    fixture.write("problems/b/main.sh", "").write("c1/main.sh", "");
    assert_eq!(meaning(&fixture, "", "b"), "b");
    assert_eq!(meaning(&fixture, "problems/cf/2000", "b"), "b");
    assert_eq!(meaning(&fixture, "", "c1"), "c1");
}

#[test]
fn a_dot_means_the_current_folder_and_nothing_else() {
    let fixture = contests();
    fixture.write("problems/b/main.sh", "").write("problems/x.sh", "");
    assert_eq!(meaning(&fixture, "problems/cf/2000", "./b"), "cf/2000/b");
    assert_eq!(meaning(&fixture, "problems/cf/2000", "."), "cf/2000/a cf/2000/b");
    assert_eq!(meaning(&fixture, "problems/cf/2000/a", "../b"), "cf/2000/b");
    assert_eq!(meaning(&fixture, "problems/cf/2000/a", ". ./main.sh"), "cf/2000/a cf/2000/a");
    for folder in ["", "problems/cf/2000/a"] {
        for target in ["./b", "./c1", "./x.sh", "../c1", "./c1/main.sh"] {
            judge_in(&fixture, folder, &format!("list {target}"))
                .exits(2)
                .says("no problem or file");
        }
    }
}

#[test]
#[cfg(unix)]
fn an_offered_command_keeps_a_dot_that_matters() {
    let fixture = contests();
    fixture.write("problems/b/main.sh", "").write("b/main.sh", "cat").case("b/1", "1", "2");
    fixture.judge("test ./b").exits(1).says("judge test ./b --case 1");
}
