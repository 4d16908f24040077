//! What ends up in a bundle's text. `tests/cli/bundle.rs` compiles and runs bundles.

use std::fs;

use proptest::prelude::*;

use super::*;

/// Bundles the first file. Each `NAME/lib.rs` is a library, and may depend on all the others.
fn bundle_with(files: &[(&str, &str)], adjust: impl FnOnce(&mut BundleRequest)) -> Result<Bundle> {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let names = files.iter().filter_map(|it| it.0.strip_suffix("/lib.rs"));
    let library = |name: &str| Library {
        name: name.into(),
        root: dir.path().join(name).join("lib.rs"),
        edition: 2021,
        features: vec!["on".into()],
        dependencies: (names.clone().chain(["rand"]).filter(|it| *it != name))
            .map(|it| (it.into(), it.into()))
            .collect(),
        is_direct: true,
        ..Library::default()
    };
    let native = Library { obstacle: Some(Obstacle::NativeLibrary), ..library("rand") };
    let mut request = BundleRequest {
        grader: &GraderFiles::default(),
        solution: &dir.path().join(files[0].0),
        syntax: match files[0].0.rsplit('.').next() {
            Some("rs") => Syntax::Rust,
            Some("c" | "cpp") => Syntax::Cpp,
            _ => Syntax::Other,
        },
        libraries: &names.clone().map(library).chain([native]).collect::<Vec<_>>(),
        judge_crates: &["rustc_hash".into()],
        edition: 2021,
        include_folders: &[dir.path().join("include")],
        python_modules: &PythonModules::default(),
        size_limit: None,
        pruning: Pruning::Items,
    };
    adjust(&mut request);
    bundle(&request)
}

fn source(files: &[(&str, &str)]) -> String {
    text(bundle_with(files, |_| {}).unwrap())
}

fn text(bundle: Bundle) -> String {
    String::from_utf8(bundle.source).unwrap()
}

fn error(files: &[(&str, &str)]) -> String {
    format!("{:#}", bundle_with(files, |_| {}).unwrap_err())
}

#[track_caller]
fn assert_holds(source: &str, present: &[&str], absent: &[&str]) {
    for text in present {
        assert!(source.contains(text), "no {text:?} in:\n{source}");
    }
    for text in absent {
        assert!(!source.contains(text), "{text:?} in:\n{source}");
    }
}

#[test]
fn a_solution_that_uses_no_library_is_unchanged_and_reads_none() {
    let main = "//! Idea.\n\nfn main() {\n    let algo = 1; // why\n}\n";
    assert_eq!(source(&[("main.rs", main), ("algo/lib.rs", "fn (")]), main);
    assert_eq!(source(&[("main.py", "print(1)\n")]), "print(1)\n");
}

#[test]
fn the_solution_comes_first_and_the_library_stays_readable() {
    let math = "\
// Copyright the authors.
use std::cmp::{max, min};

// Not needed.
/* const */
pub fn larger(a: u8) -> u8 { max(a, 1) }

/// Docs.
#[must_use]
pub fn smaller(a: u8) -> u8 {
    // A reason.
    min(a, \"x
y\".len() as u8)
}

#[cfg(test)]
mod tests;
";
    let expected = "\
// Mine.
fn main() { algo::smaller(2); }

// The library code that the solution above uses.
#[allow(warnings, unused, static_mut_refs)]
pub mod algo {
    mod math {
        // Copyright the authors.
        use std::cmp::min;

        pub fn smaller(a: u8) -> u8 {
            // A reason.
            min(a, \"x
y\".len() as u8)
        }
    }
    pub use math::smaller;
}
";
    let bundled = source(&[
        ("main.rs", "\u{feff}// Mine.\r\nfn main() { algo::smaller(2); }\r\n"),
        ("algo/lib.rs", "#![deny(unused)]\nmod math;\npub use math::{larger, smaller};\n"),
        ("algo/math.rs", math),
    ]);
    assert_eq!(bundled, expected);
}

#[test]
fn each_level_keeps_more() {
    let files = [
        ("main.rs", "fn main() { algo::used() }"),
        (
            "algo/lib.rs",
            "mod a { pub fn used() {} pub fn sibling() {} } mod b { pub fn far() {} }
             pub use {a::used, b::far};",
        ),
    ];
    let kept = [Pruning::Items, Pruning::Modules, Pruning::Nothing].map(|level| {
        let source = text(bundle_with(&files, |it| it.pruning = level).unwrap());
        ["fn used", "fn sibling", "fn far"].map(|it| source.contains(it))
    });
    assert_eq!(kept, [[true, false, false], [true, true, false], [true; 3]]);
}

#[test]
fn impls_follow_their_types_however_they_are_written() {
    let library = "
        pub struct A; pub struct Unused;
        impl A { pub fn called(&self) {} pub fn uncalled(&self) {} }
        impl Drop for Unused { fn drop(&mut self) {} }
        impl From<Unused> for A { fn from(_: Unused) -> A { A } }
        pub trait Ext { fn extra(&self) {} } impl Ext for u8 {}
        pub trait Idle { fn idle(&self) {} } impl Idle for u8 {}
        mod alias { type B = crate::A; impl Drop for B { fn drop(&mut self) {} } }
        mod rename { use crate::A as Unused; impl Copy for Unused {} }
        mod generated {
            struct Local;
            macro_rules! dropper { ($($t:ty),*) => { $(impl Drop for $t {})* } }
            dropper!(Local, crate::A);
        }";
    let bundled = source(&[
        ("main.rs", "use algo::*; fn main() { A.called(); 1.extra() }"),
        ("algo/lib.rs", library),
    ]);
    let kept = ["fn called", "Ext for u8", "Drop for B", "Copy for Unused", "dropper!("];
    assert_holds(&bundled, &kept, &["uncalled", "Idle"]);

    let bundled = source(&[
        ("main.rs", "fn main() { algo::A; }"),
        ("algo/lib.rs", library.split("mod alias").next().unwrap()),
    ]);
    assert_holds(&bundled, &["struct A"], &["Unused", "Ext", "impl"]);
}

#[test]
fn a_name_keeps_only_what_it_can_mean_in_its_place() {
    let library = "
        mod rng { pub struct Small; }
        mod thread { pub fn rng() {} }
        pub use {rng::Small, thread::rng};
        pub mod other { pub struct Small(Unseen); }
        pub trait Ext { fn merge(self, by_iterator: u8) {} fn sorted(self) {} }
        impl<T> Ext for T {}
        impl Small { pub fn merge(self, a: u8, b: u8) {} }";
    let main = "use algo::{Ext, Small}; fn main() { let rng = Small; rng.merge(1, 2).sorted() }";
    let bundled = source(&[("main.rs", main), ("algo/lib.rs", library)]);
    assert_holds(&bundled, &["a: u8", "fn sorted"], &["thread", "Unseen", "by_iterator"]);
}

#[test]
fn a_macro_call_stays_for_the_impls_and_the_types_that_it_makes() {
    let library = "
        pub trait Sample { fn sample() {} } pub trait Idle {} pub struct Uniform;
        mod far {
            macro_rules! both { ($t:ty) => {
                impl crate::Idle for $t {}
                impl crate::Sample for crate::Uniform { fn sample() { needed() } }
            } }
            macro_rules! idle { ($t:ty) => { impl crate::Idle for $t {} } }
            both!(u8); idle!(u16);
            fn needed() {}
        }
        macro_rules! named { ($name:ident) => { pub struct $name; } }
        named!(Wanted); named!(Unwanted);";
    let main = "use algo::*; fn main() { Uniform::sample(); Wanted; }";
    let bundled = source(&[("main.rs", main), ("algo/lib.rs", library)]);
    assert_holds(&bundled, &["both!(u8)", "fn needed", "named!(Wanted)"], &["Unwanted"]);
    let bundled = source(&[("main.rs", "fn main() { algo::Wanted; }"), ("algo/lib.rs", library)]);
    assert_holds(&bundled, &["named!(Wanted)"], &["both", "idle"]);
}

const MACRO_PIECES: &str = "impl for where as fn f use mod struct T crate super self $ t :: < > - , ; \
    . ! * # _ () {} [a] (a,b) {fn\tf(){}} {a::*} m";

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_tokens_in_a_macro_break_the_pruning(
        pieces in prop::collection::vec(
            prop::sample::select(Vec::from_iter(MACRO_PIECES.split(' '))),
            0..24,
        ),
    ) {
        let tokens = pieces.join(" ");
        let library = format!(
            "pub trait T {{ fn f(); }} macro_rules! m {{ () => {{ {tokens} }} }} m! {{ {tokens} }} \
             pub fn used() {{ m!() }}"
        );
        let bundled = source(&[("main.rs", "fn main() { algo::used() }"), ("algo/lib.rs", &library)]);
        assert_holds(&bundled, &["fn used", "macro_rules! m"], &[]);
    }
}

#[test]
fn a_crate_that_the_judge_lacks_matters_only_where_it_is_needed() {
    let library = "use rand::Rng; pub fn plain() {} pub fn random() { rand::random(); }";
    let with = |main| [("main.rs", main), ("algo/lib.rs", library)];
    assert_holds(&source(&with("fn main() { algo::plain() }")), &[], &["rand"]);
    source(&with("use rustc_hash::FxHashMap; #[cfg(local)] use rand::Rng;"));
    source(&with("mod rand { pub fn f() {} } fn main() { rand::f() }"));
    let direct = error(&with("use rand::Rng;"));
    assert_holds(&direct, &["main.rs uses the crate `rand`", "    use rand::Rng;"], &[]);
    let indirect = error(&with("fn main() { algo::random() }"));
    assert_holds(&indirect, &["library code that uses the crate `rand`"], &[]);
}

#[test]
fn the_library_is_minified_only_to_fit() {
    let files = [
        ("main.rs", "// Mine.\nfn main() { algo::f() }\n"),
        ("algo/lib.rs", "pub fn f() {\n    // Theirs.\n    let a = 1;\n}\n"),
    ];
    let within = |limit| bundle_with(&files, |it| it.size_limit = Some(Bytes(limit)));
    let size = source(&files).len() as u64;
    assert!(!within(size).unwrap().minified);
    let small = within(size - 1).unwrap();
    assert!(small.minified);
    assert_holds(&text(small), &[files[0].1, "{let a=1;}"], &["Theirs"]);
    let refusal = within(50).unwrap_err().to_string();
    assert_holds(&refusal, &["with its library minified", "limit of 50 B"], &[]);
}

#[test]
fn faults_name_the_file_and_the_place() {
    let deep = "(".repeat(10_000);
    for (main, message) in [
        ("\nmod lost;", "main.rs:2:1: `mod lost` has no file; create "),
        ("fn main() {\n  let é = ;\n}", "main.rs:2:11: expected an expression"),
        ("fn main() {", "main.rs:1:11: this bracket is never closed"),
        ("#[path = \"main.rs\"] mod me;", "does this file include itself?"),
        ("#[cfg_attr(unix, path = \"a.rs\")] mod a;", "depends on the judge's machine"),
        (&deep, "brackets nest more than 256 deep"),
    ] {
        assert_holds(&error(&[("main.rs", main)]), &[message], &[]);
    }
}

#[test]
fn headers_are_inlined_once_and_others_left_alone() {
    let bundled = source(&[
        (
            "main.cpp",
            "#include <vector>\n#include \"a.h\"\n # include \"b.h\" // again\n#include <lib/c>\n\
             /*\n#include \"x.h\"\n*/\nauto s = R\"(\n#include \"x.h\"\n)\";\n\
             #include \"list.h\"\n#include \"list.h\"\n#include \"absent.h\"\n",
        ),
        ("a.h", "#pragma once\r\n#include \"b.h\"\r\nint a;"),
        ("b.h", "#ifndef B\n#define B\n#include \"a.h\"\nint b = 1'000;\n#endif\n"),
        ("include/lib/c", "#include \"../../b.h\"\nint c;\n"),
        ("list.h", "X(1)\n"),
        ("x.h", "wrong\n"),
    ]);
    let expected = "#include <vector>\n#ifndef B\n#define B\nint b = 1'000;\n#endif\nint a;\nint c;\n\
                    /*\n#include \"x.h\"\n*/\nauto s = R\"(\n#include \"x.h\"\n)\";\n\
                    X(1)\nX(1)\n#include \"absent.h\"\n";
    assert_eq!(bundled, expected);
}

#[test]
fn a_header_first_met_in_a_branch_is_inlined_again() {
    let main = "#ifdef LOCAL\n#include \"a.h\"\n#include \"a.h\"\n#endif\n#include \"a.h\"\n";
    let copy = "#ifndef BUNDLED_HEADER_1\n#define BUNDLED_HEADER_1\nint a;\n#endif\n";
    assert_eq!(
        source(&[("main.c", main), ("a.h", "#pragma once\nint a;\n")]),
        format!("#ifdef LOCAL\n{copy}#endif\n{copy}")
    );
}

#[test]
fn headers_lose_their_comments_to_fit_and_cannot_recurse_for_ever() {
    let files = [
        ("main.c", "#include \"a.h\"\n// Mine.\n"),
        ("a.h", "// Copyright\n/* A long\n   comment. */\n\n    char*a=\"//\"; // b\n"),
    ];
    let small = bundle_with(&files, |it| it.size_limit = Some(Bytes(40))).unwrap();
    assert_eq!(text(small), "// Copyright\nchar*a=\"//\";\n// Mine.\n");

    let endless = error(&[files[0], ("a.h", "\n#include \"a.h\"\n")]);
    assert_holds(&endless, &["a.h:2: headers include one another"], &[]);
}
