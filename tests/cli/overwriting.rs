//! A flag that writes a file replaces only an empty one, or an earlier one of its own kind.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::Sandbox;

/// Each lacks only the file's name.
const WRITERS: [&str; 4] = [
    "test a.sh --junit",
    "merge shard.json --junit",
    "bench a.sh --spec a.spec --svg",
    "bundle a.sh -o",
];

fn loose_file() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.with_shell_language().write("a.sh", "cat").case("1", "1\n", "1\n");
    sandbox.write("a.spec", "n\nwhere\n1 <= n <= 2\n");
    let shard = sandbox.judge("test a.sh --shard 1/1 --json").exits(0);
    sandbox.write("shard.json", shard.stdout);
    sandbox
}

#[test]
fn a_file_of_another_kind_is_kept_whatever_its_name() {
    let sandbox = loose_file();
    let files = [
        ("problem.xml", "<?xml version=\"1.0\"?>\n<problem><testsuites/></problem>\n"),
        ("figure.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"><circle r=\"1\"/></svg>\n"),
        ("statement.html", "<p>Add two numbers.</p>\n"),
        ("b.sh", "echo mine\n"),
    ];
    for (name, text) in files {
        sandbox.write(&format!("mine/{name}"), text);
        symlink(format!("mine/{name}"), sandbox.path(&format!("link-{name}"))).unwrap();
        for writer in WRITERS {
            for path in ["mine/", "link-"].map(|start| format!("{start}{name}")) {
                sandbox.judge(&format!("{writer} {path}")).exits(2).says("is not overwritten");
            }
            sandbox.judge(&format!("{writer} new/../mine/{name}")).exits(2).says("not there");
        }
        assert_eq!(sandbox.read(&format!("mine/{name}")), text);
    }
    symlink("loop", sandbox.path("loop")).unwrap();
    for writer in WRITERS {
        sandbox.judge(&format!("{writer} mine")).exits(2).says("mine is not a file");
        sandbox.judge(&format!("{writer} loop")).exits(2).says("cannot write loop");
    }
}

#[test]
fn an_earlier_file_of_the_same_kind_is_replaced_through_a_link() {
    let sandbox = loose_file();
    for (number, writer) in WRITERS.iter().enumerate() {
        let (file, link) = (format!("out/{number}"), format!("link-{number}"));
        symlink(&file, sandbox.path(&link)).unwrap();
        let write = |comment: &str| {
            sandbox.write("a.sh", format!("cat # {comment}"));
            sandbox.judge(&format!("{writer} {link}")).exits(0);
            assert!(!sandbox.read(&file).is_empty() && sandbox.path(&link).is_symlink());
        };
        write("where nothing is");
        write("over the earlier one");
        sandbox.write(&file, "");
        write("over an empty file");
    }
    sandbox.judge("test a.sh --junit out/2").exits(2).says("not an earlier JUnit report");
    sandbox.judge("bundle a.sh -o out/0").exits(2).says("not an earlier bundle");
}

#[test]
fn a_file_that_is_saved_during_the_run_is_kept() {
    let sandbox = loose_file();
    let outcome = sandbox.judge("test a.sh --command 'echo mine > late.xml; cat' --junit late.xml");
    outcome.exits(2).says("is not overwritten");
    assert_eq!(sandbox.read("late.xml"), "mine\n");
}

#[test]
fn a_bundle_is_replaced_until_it_is_edited() {
    let sandbox = Sandbox::with_own_cache();
    sandbox.with_shell_language().write("a.sh", "echo 1\n");
    let bundle = || sandbox.judge("bundle a.sh -o out/a.sh");
    bundle().exits(0);
    fs::remove_dir_all(&sandbox.cache).unwrap();
    bundle().exits(0);
    sandbox.write("a.sh", "echo 2\n");
    bundle().exits(0);
    assert_eq!(sandbox.read("out/a.sh"), "echo 2\n");
    sandbox.write("out/a.sh", "echo 2\necho mine\n");
    bundle().exits(2).says("is not overwritten");
}

#[test]
fn a_bundle_that_the_cache_has_forgotten_is_replaced_and_kept() {
    let sandbox = Sandbox::with_own_cache();
    sandbox.with_shell_language().write("a.sh", "echo 2\n").write("submission.sh", "echo 1\n");
    let outcome = sandbox.judge("bundle a.sh -o submission.sh").exits(0);
    let backup =
        outcome.stderr.split_once("what it held is in ").unwrap().1.lines().next().unwrap();
    assert_eq!([sandbox.read("submission.sh"), sandbox.read(backup)], ["echo 2\n", "echo 1\n"]);
}
