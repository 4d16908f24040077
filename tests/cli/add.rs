//! `judge add`.

use std::fs;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::fixture::{Fixture, Outcome};
use crate::init::files;

fn problem() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("problems/a/problem.toml", "");
    fixture
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in entries {
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, options).unwrap(),
            None => {
                zip.start_file(*name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

/// As in `own/1.in=text`.
fn cases(fixture: &Fixture) -> Vec<String> {
    files(&fixture.path("cases/a"))
        .into_iter()
        .map(|(name, text)| format!("{name}={text}"))
        .collect()
}

#[test]
fn a_piped_case_takes_the_next_free_number() {
    let fixture = problem();
    fixture.write("cases/a/own/1.ans", "mine");
    fixture
        .judge_with_input("add a", "\u{feff}1\r\n---\r\n--- answer\r\n2")
        .exits(0)
        .says("cases/a/own/2.in");
    fixture.judge_with_input("add a", "1\n---\n--- answer\n2\n").exits(0).says("nothing added");
    fixture.judge_with_input("add a", "3\n").exits(0).says("run but not checked");
    assert_eq!(
        cases(&fixture),
        ["own/1.ans=mine", "own/2.ans=2\n", "own/2.in=1\n---\n", "own/3.in=3\n"]
    );
}

#[test]
fn files_are_copied_as_they_are_for_the_problem_one_stands_in() {
    let fixture = problem();
    fixture.write("problems/a/x.txt", "1 \r\n").write("problems/a/y.txt", "2");
    Outcome::of(fixture.command("add . x.txt y.txt").current_dir(fixture.path("problems/a")))
        .exits(0);
    assert_eq!(cases(&fixture), ["own/1.ans=2", "own/1.in=1 \r\n"]);
}

#[test]
#[cfg(unix)]
fn a_loose_file_finds_the_case_added_to_it() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("echo.sh", "cat");
    fixture.judge_with_input("add echo.sh", "1\n--- answer\n1\n").exits(0);
    fixture.judge("test echo.sh --json").exits(0).has_verdicts("own/1=AC");
}

#[test]
fn a_folder_in_another_layout_becomes_a_group_once() {
    let fixture = problem();
    fixture.write("Old Tests/in/x.txt", "1").write("Old Tests/out/x.txt", "2");
    fixture.judge("add a 'Old Tests/'").exits(0).says("added 1 case: cases/a/old-tests");
    fixture.judge("add a 'Old Tests'").exits(0).says("nothing added");
    fixture
        .write("Old Tests/in/y.txt", "3")
        .judge("add a 'Old Tests'")
        .exits(0)
        .says("leaving out 1 case");
    assert_eq!(cases(&fixture), ["old-tests-2/y.in=3", "old-tests/x.ans=2", "old-tests/x.in=1"]);
}

#[test]
fn a_zip_keeps_its_groups_and_loses_its_wrapping() {
    let fixture = problem();
    let entries = [
        ("p/data/small/1.IN", "1"),
        ("p/data/small/1.OUT", "2"),
        ("p\\data\\big\\I.1", "3"),
        ("p\\data\\big\\O.1", "4"),
        ("p/data/big/9.ans", "stray"),
        ("p/data/big/link.in", "-> ../small/1.IN"),
        ("__MACOSX/p/data/small/._1.IN", ""),
    ];
    fixture.write("Tests.ZIP", zip(&entries));
    fixture
        .judge("add a Tests.ZIP")
        .exits(0)
        .says("link.in: it is a link")
        .says("Tests.ZIP/p/data/big/9.ans: an answer with no input");
    assert_eq!(
        cases(&fixture),
        ["tests/big/1.ans=4", "tests/big/1.in=3", "tests/small/1.ans=2", "tests/small/1.in=1"]
    );
}

#[test]
fn a_bad_zip_adds_nothing() {
    let fixture = problem();
    let good = zip(&[("1.in", "payload")]);
    let patched = |mark: &[u8], offset: usize, bytes: &[u8]| {
        let mut zip = good.clone();
        let at = memchr::memmem::find(&zip, mark).unwrap() + offset;
        zip[at..at + bytes.len()].copy_from_slice(bytes);
        zip
    };
    let mut huge = zip(&[("1.in", ""), ("1.ans", "")]);
    for header in memchr::memmem::find_iter(&huge.clone(), b"PK\x01\x02") {
        huge[header + 27] = 0xf0;
    }
    let outside = fixture.path("outside.in");
    for (bytes, reason) in [
        (b"<html>".to_vec(), "not a zip"),
        (good[..good.len() - 30].to_vec(), "not a zip"),
        (patched(b"payload", 0, b"x"), "`1.in` is damaged"),
        (patched(b"PK\x01\x02", 24, &[2]), "`1.in` is damaged"),
        (huge, "unpacks to over 4096 MiB"),
        (zip(&[("1.in", ""), ("../../../../outside.in", "")]), "leads outside"),
        (zip(&[("..\\outside.in", "")]), "leads outside"),
        (zip(&[(outside.to_str().unwrap(), "")]), "leads outside"),
        (zip(&[(&("a/".repeat(40) + "1.in"), "")]), "folders deep"),
        (zip(&[("statement.pdf", "")]), "no cases in bad.zip"),
    ] {
        fixture
            .write("bad.zip", bytes)
            .judge("add a bad.zip")
            .exits(2)
            .says("bad.zip")
            .says(reason);
        assert_eq!(
            Vec::from_iter(files(&fixture.root).into_keys()),
            ["bad.zip", "problems/a/problem.toml"]
        );
    }
}

#[test]
fn mistakes_are_named() {
    let fixture = problem();
    fs::create_dir(fixture.path("empty")).unwrap();
    fixture.judge("add a").exits(2).says("no input");
    fixture
        .judge_with_input("add a", "1\n--- answer\n2\n--- answer\n")
        .exits(2)
        .says("line 4 is a second");
    fixture.judge("add b").exits(2).says("no problem or file `b`");
    fixture.judge("add tests.zip").exits(2).says("judge add ID tests.zip");
    fixture.write("in.txt", "").judge("add in.txt ans.txt").exits(2).says("judge add ID in.txt");
    fixture.judge("add a missing.txt").exits(2).says("cannot read missing.txt");
    fixture.judge("add a empty").exits(2).says("no cases in empty");
    fixture.write("t.tar.gz", "").judge("add a t.tar.gz").exits(2).says("unpack it");
    assert!(cases(&fixture).is_empty());
}

#[test]
#[cfg(unix)]
fn a_package_gets_its_new_cases_as_secret_data() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("p/problem.yaml", "limits:\n  time_limit: 5\n");
    fixture.case("p/data/sample/1", "1\n", "1\n").write("p/submissions/accepted/a.sh", "cat");
    fixture.judge_with_input("add p", "2\n--- answer\n2\n").exits(0).says("p/data/secret/own/1.in");
    let entries = [("1.in", "1\n"), ("1.ans", "1\n"), ("2.in", "3\n"), ("2.ans", "4\n")];
    fixture.write("more.zip", zip(&entries));
    fixture
        .judge("add p more.zip")
        .exits(0)
        .says("added 1 case: p/data/secret/more, leaving out 1");
    let verdicts = "sample/1=AC secret/more/2=WA secret/own/1=AC";
    fixture.judge("test p --json").exits(1).has_verdicts(verdicts);
}

#[test]
#[cfg(unix)]
fn a_package_still_loads_after_a_case_with_no_answer() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("p/problem.yaml", "limits:\n  time_limit: 5\n");
    fixture.case("p/data/sample/1", "1\n", "1\n").write("p/submissions/accepted/a.sh", "cat");
    fixture.judge_with_input("add p", "2\n").exits(0).says("--cases p/unanswered");
    fixture.judge("test p --cases p/unanswered --json").has_verdicts("own/1=RAN");
    fixture.case("more/1", "3\n", "3\n").write("more/2.in", "4\n");
    fixture.judge("add p more").exits(2).says("`2` in more has no answer");
    fixture.judge("test p --json").exits(0).has_verdicts("sample/1=AC");
}

#[test]
#[cfg(unix)]
fn an_interactive_case_needs_no_answer() {
    let fixture = problem();
    fixture.with_shell_language().write("problems/a/interactor.sh", "").write("more/1.in", "4\n");
    fixture.judge_with_input("add a", "2\n").exits(0).never_says("not checked");
    fixture.judge("add a more").exits(0).never_says("not checked");

    fixture.write("p/problem.yaml", "validation: custom interactive\nlimits:\n  time_limit: 5\n");
    fixture.write("p/output_validators/v/v.sh", "cat $1; read x; [ $x = ok ] && exit 42; exit 43");
    fixture.write("p/submissions/accepted/a.sh", "read n; echo ok");
    fixture.judge_with_input("add p", "2\n").exits(0).never_says("not checked");
    fixture.judge("add p more").exits(0).never_says("not checked");
    fixture.judge("test p --json").exits(0).has_verdicts("secret/more/1=AC secret/own/1=AC");
}

#[test]
fn an_input_that_comes_again_with_its_answer_completes_its_case() {
    let fixture = problem();
    for input in ["1", "2", "3", "4"] {
        fixture.judge_with_input("add a", input).exits(0);
    }
    fixture
        .judge_with_input("add a", "1\n--- answer\none\n")
        .exits(0)
        .says("completed 1 case that had no answer: cases/a/own/1.ans");
    fixture.case("two", "\u{feff}2\r\n", "two").judge("add a two.in two.ans").exits(0);
    fixture.case("more/x", "3", "three").judge("add a more").exits(0).never_says("added");
    fixture.write("z.zip", zip(&[("1.in", "4\n"), ("1.ans", "four"), ("2.in", "5\n")]));
    fixture.judge("add a z.zip").exits(0).says("own/4.ans").says("added 1 case");
    let all = "own/1.ans=one\n own/1.in=1\n own/2.ans=two own/2.in=2\n own/3.ans=three own/3.in=3\n \
        own/4.ans=four own/4.in=4\n z/2.in=5\n";
    assert_eq!(cases(&fixture).join(" "), all);

    for again in ["two.in two.ans", "two.in", "more", "z.zip"] {
        fixture.judge(&format!("add a {again}")).exits(0).says("nothing added");
    }
    assert_eq!(cases(&fixture).join(" "), all);
}

#[test]
#[cfg(unix)]
fn a_completed_case_keeps_its_layout_and_its_name() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a.sh", "cat");
    for (input, text) in [("in/x.txt", "1"), ("tests/input2.txt", "2"), ("a.in3", "3")] {
        fixture.write(input, text);
        fixture.judge_with_input("add a.sh", &format!("{text}\n--- answer\n{text}")).exits(0);
    }
    fixture.judge("test a.sh --json").exits(0).has_verdicts("2=AC a_3=AC x=AC");
}

#[test]
fn another_answer_is_never_overwritten() {
    let fixture = problem();
    fixture.case("cases/a/sample/1", "1\n", "old\n");
    fixture
        .judge_with_input("add a", "1\n--- answer\nnew\n")
        .exits(0)
        .says("the same input has a different answer in sample/1");
    assert_eq!(
        cases(&fixture),
        ["own/1.ans=new\n", "own/1.in=1\n", "sample/1.ans=old\n", "sample/1.in=1\n"]
    );
}

#[test]
#[cfg(unix)]
fn with_an_exact_comparison_other_line_ends_are_another_input() {
    let fixture = problem();
    fixture.write("problems/a/problem.toml", "compare = 'exact'").write("cases/a/1.in", "1\r\n");
    fixture.judge_with_input("add a", "1\n--- answer\n2\n").exits(0).says("added 1 case");
    assert_eq!(cases(&fixture), ["1.in=1\r\n", "own/1.ans=2\n", "own/1.in=1\n"]);
}

#[test]
#[cfg(unix)]
fn an_input_that_a_package_set_aside_joins_its_cases_with_its_answer() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("p/problem.yaml", "limits:\n  time_limit: 5\n");
    fixture.case("p/data/sample/1", "1\n", "1\n").write("p/submissions/accepted/a.sh", "cat");
    fixture.judge_with_input("add p", "2\n").exits(0).says("p/unanswered/own/1.in");
    fixture.judge_with_input("add p", "2\n").exits(0).says("nothing added");
    fixture.judge_with_input("add p", "2\n--- answer\n2\n").exits(0);
    assert!(files(&fixture.path("p/unanswered")).is_empty());
    fixture.judge("test p --json").exits(0).has_verdicts("sample/1=AC secret/own/1=AC");
}
