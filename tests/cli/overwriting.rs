//! A flag that writes a file replaces only an empty one, or an earlier one of its own kind.

use std::fs;
use std::os::unix::fs::symlink;

use crate::fixture::Fixture;

/// Each lacks only the file's name.
const WRITERS: [&str; 4] = [
    "test a.sh --junit",
    "merge shard.json --junit",
    "bench a.sh --spec a.spec --svg",
    "bundle a.sh -o",
];

fn loose_file() -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a.sh", "cat").case("1", "1\n", "1\n");
    fixture.write("a.spec", "n\nwhere\n1 <= n <= 2\n");
    let shard = fixture.judge("test a.sh --shard 1/1 --json").exits(0);
    fixture.write("shard.json", shard.stdout);
    fixture
}

#[test]
fn a_file_of_another_kind_is_kept_whatever_its_name() {
    let fixture = loose_file();
    let files = [
        ("problem.xml", "<?xml version=\"1.0\"?>\n<problem><testsuites/></problem>\n"),
        ("figure.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"><circle r=\"1\"/></svg>\n"),
        ("statement.html", "<p>Add two numbers.</p>\n"),
        ("b.sh", "echo mine\n"),
    ];
    for (name, text) in files {
        fixture.write(&format!("mine/{name}"), text);
        symlink(format!("mine/{name}"), fixture.path(&format!("link-{name}"))).unwrap();
        for writer in WRITERS {
            for path in ["mine/", "link-"].map(|start| format!("{start}{name}")) {
                fixture.judge(&format!("{writer} {path}")).exits(2).says("is not overwritten");
            }
            fixture.judge(&format!("{writer} new/../mine/{name}")).exits(2).says("not there");
        }
        assert_eq!(fixture.read(&format!("mine/{name}")), text);
    }
    symlink("loop", fixture.path("loop")).unwrap();
    for writer in WRITERS {
        fixture.judge(&format!("{writer} mine")).exits(2).says("mine is not a file");
        fixture.judge(&format!("{writer} loop")).exits(2).says("cannot write loop");
    }
}

#[test]
fn an_earlier_file_of_the_same_kind_is_replaced_through_a_link() {
    let fixture = loose_file();
    for (number, writer) in WRITERS.iter().enumerate() {
        let (file, link) = (format!("out/{number}"), format!("link-{number}"));
        symlink(&file, fixture.path(&link)).unwrap();
        let write = |comment: &str| {
            fixture.write("a.sh", format!("cat # {comment}"));
            fixture.judge(&format!("{writer} {link}")).exits(0);
            assert!(!fixture.read(&file).is_empty() && fixture.path(&link).is_symlink());
        };
        write("where nothing is");
        write("over the earlier one");
        fixture.write(&file, "");
        write("over an empty file");
    }
    fixture.judge("test a.sh --junit out/2").exits(2).says("not an earlier JUnit report");
    fixture.judge("bundle a.sh -o out/0").exits(2).says("not an earlier bundle");
}

#[test]
fn a_file_that_is_saved_during_the_run_is_kept() {
    let fixture = loose_file();
    let outcome = fixture.judge("test a.sh --command 'echo mine > late.xml; cat' --junit late.xml");
    outcome.exits(2).says("is not overwritten");
    assert_eq!(fixture.read("late.xml"), "mine\n");
}

#[test]
fn a_bundle_is_replaced_until_it_is_edited() {
    let fixture = Fixture::with_own_cache();
    fixture.with_shell_language().write("a.sh", "echo 1\n");
    let bundle = || fixture.judge("bundle a.sh -o out/a.sh");
    bundle().exits(0);
    fs::remove_dir_all(&fixture.cache).unwrap();
    bundle().exits(0);
    fixture.write("a.sh", "echo 2\n");
    bundle().exits(0);
    assert_eq!(fixture.read("out/a.sh"), "echo 2\n");
    fixture.write("out/a.sh", "echo 2\necho mine\n");
    bundle().exits(2).says("is not overwritten");
}

#[test]
fn a_bundle_that_the_cache_has_forgotten_is_replaced_and_kept() {
    let fixture = Fixture::with_own_cache();
    fixture.with_shell_language().write("a.sh", "echo 2\n").write("submission.sh", "echo 1\n");
    let outcome = fixture.judge("bundle a.sh -o submission.sh").exits(0);
    let backup =
        outcome.stderr.split_once("what it held is in ").unwrap().1.lines().next().unwrap();
    assert_eq!([fixture.read("submission.sh"), fixture.read(backup)], ["echo 2\n", "echo 1\n"]);
}
