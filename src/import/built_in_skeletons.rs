//! The built-in skeletons. They are written for the testlib protocol, and changed for any other.

use crate::model::Protocol;

macro_rules! starter_files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("starter/skeletons/", $name)))),*]
    };
}

/// File names with their text.
pub const BUILT_IN_SKELETONS: [(&str, &str); 13] = starter_files![
    "brute.cpp",
    "brute.py",
    "brute.rs",
    "checker.cpp",
    "checker.py",
    "checker.rs",
    "gen.cpp",
    "gen.py",
    "gen.rs",
    "input.spec",
    "interactor.cpp",
    "interactor.py",
    "interactor.rs",
];

/// In this order: the exit statuses, a checker's output from stdin, and then its answer.
const FOR_ICPC: [(&str, &str); 8] = [
    ("ACCEPT = 0", "ACCEPT = 42"),
    ("REJECT = 1", "REJECT = 43"),
    ("ACCEPT: i32 = 0", "ACCEPT: i32 = 42"),
    ("REJECT: i32 = 1", "REJECT: i32 = 43"),
    ("words(ifstream(argv[2]))", "words(std::move(cin))"),
    ("words(Path(sys.argv[2]).read_bytes())", "words(sys.stdin.buffer.read())"),
    ("words(File::open(&argv[2]).unwrap())", "words(std::io::stdin())"),
    ("argv[3]", "argv[2]"),
];

/// The comment above the line with which an interactor writes a file for the checker.
const OUTPUT_COMMENT: &str = "gets this as the output";

/// The skeletons of checkers and interactors give no scores.
pub fn has_skeletons(protocol: Protocol) -> bool {
    matches!(protocol, Protocol::Testlib | Protocol::Oj | Protocol::Icpc)
}

pub fn for_protocol(skeleton: &str, protocol: Protocol) -> String {
    match protocol {
        Protocol::Icpc => {
            let mut lines: Vec<&str> = skeleton.split_inclusive('\n').collect();
            if let Some(comment) = lines.iter().position(|line| line.contains(OUTPUT_COMMENT)) {
                lines.drain(comment..=comment + 1);
            }
            FOR_ICPC
                .iter()
                .fold(lines.concat(), |text, (testlib, icpc)| text.replace(testlib, icpc))
        }
        _ => skeleton.into(),
    }
}
