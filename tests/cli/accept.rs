//! `judge accept`.

use crate::fixture::Fixture;

fn printing(text: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", format!("echo {text}"));
    fixture
}

#[test]
fn every_old_answer_is_kept_and_is_no_case() {
    let fixture = printing("second");
    fixture.case("cases/a/own/1", "", "first\n");
    fixture.judge("accept a --case 1").exits(0).says("old answer: cases/a/own/1.ans.bak");
    fixture.judge("accept a --case 1").exits(0).says("already");
    fixture.write("problems/a/main.sh", "echo third").judge("accept a --case 1").exits(0);
    let answers =
        ["ans.bak", "ans.bak2", "ans"].map(|end| fixture.read(&format!("cases/a/own/1.{end}")));
    assert_eq!(answers, ["first\n", "second\n", "third\n"]);
    let outcome = fixture.judge("test a --json").exits(0).has_verdicts("own/1=AC");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn the_answer_gets_the_name_that_the_layout_uses() {
    let layouts = [
        ("1.in", "1.out"),
        ("in/1.txt", "out/1.txt"),
        ("input1.txt", "output1.txt"),
        ("in1", "ans1"),
        ("test/sample-1.in", "test/sample-1.out"),
    ];
    for (input, answer) in layouts {
        let fixture = Fixture::new();
        fixture.write("a.py", "print('new')").write(input, "").write(answer, "old\n");
        fixture.judge("accept a.py --case '*'").exits(0);
        assert_eq!(
            [answer, &format!("{answer}.bak")].map(|it| fixture.read(it)),
            ["new\n", "old\n"]
        );
        let outcome = fixture.judge("test a.py --json").exits(0);
        assert_eq!((outcome.events("case").len(), &*outcome.stderr), (1, ""), "{input}");
    }
}

#[test]
fn a_case_without_an_answer_gets_one() {
    let fixture = printing("7");
    fixture.write("cases/a/1.in", "").judge("accept a --case 1").exits(0).never_says("old answer");
    fixture.judge("test a --json").has_verdicts("1=AC");
}

#[test]
fn a_run_that_fails_changes_nothing() {
    let fixture = printing("new; exit 3");
    fixture.case("cases/a/1", "", "old\n");
    fixture.judge("accept a --case 1").exits(1).says("the answer is not changed");
    fixture.judge("accept a").exits(2).says("--case");
    assert_eq!(fixture.read("cases/a/1.ans"), "old\n");
    assert!(!fixture.path("cases/a/1.ans.bak").exists());
}
