//! Imports point down the table of layers in `docs/architecture.md`, and no files import each other
//! in a circle.

mod imports;
mod modules;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use imports::{circles, upward_imports};
use modules::Crate;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn this_crate() -> Crate {
    Crate::parse(&|file| fs::read_to_string(Path::new(REPOSITORY).join("src").join(file)).ok())
}

#[test]
fn imports_point_down_the_table_of_layers() {
    let page = fs::read_to_string(Path::new(REPOSITORY).join("docs/architecture.md")).unwrap();
    let table = page.split("\n\n").find(|paragraph| paragraph.starts_with("| Modules |")).unwrap();
    let first_cells = table.lines().map(|row| row.split('|').nth(1).unwrap());
    let layers: Vec<Vec<&str>> =
        first_cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect();
    let faults = Vec::from_iter(upward_imports(&this_crate(), &layers));
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = circles(&this_crate());
    assert!(circles.is_empty(), "these files make circles:\n\n{}\n", circles.join("\n\n"));
}

/// A crate with the modules `high` and `low`, and these files added or replaced.
fn example(files: &[(&str, &str)]) -> Crate {
    let usual = [
        ("main.rs", "mod high; mod low; fn main() { high::run() }"),
        ("high.rs", "use crate::low::A; pub fn run() {}"),
        ("low/mod.rs", "mod a; mod b; pub use a::A; pub use self::b::{B as Renamed, b};"),
        ("low/a.rs", "use super::b::B; pub struct A;"),
        ("low/b.rs", "pub struct B; pub fn b() {}"),
    ];
    let files = BTreeMap::from_iter(usual.iter().chain(files).copied());
    Crate::parse(&|file| files.get(file.to_str()?).map(|text| text.to_string()))
}

#[test]
fn every_way_to_name_a_higher_layer_is_found() {
    let layers = [vec!["high"], vec!["low"]];
    assert_eq!(upward_imports(&example(&[]), &layers), BTreeSet::new());
    for code in [
        "use crate::{low::A, high::run};",
        "use crate::{low, high};",
        "pub use crate::high::*;",
        "fn f() { super::super::high::run() }",
        "fn f() { println!(\"{}\", crate::high::run()) }",
        "#[cfg(test)] mod tests { use crate::high; }",
    ] {
        let faults = upward_imports(&example(&[("low/b.rs", code)]), &layers);
        assert_eq!(Vec::from_iter(faults), ["low/b.rs imports high"], "{code}");
    }
    let faults = |layers: &[Vec<&str>]| Vec::from_iter(upward_imports(&example(&[]), layers));
    assert_eq!(faults(&[vec!["high", "low"]]), ["high.rs imports low"]);
    assert_eq!(faults(&[vec!["high"]]), ["low is not in the table"]);
}

#[test]
fn every_way_to_close_a_circle_is_found() {
    for code in [
        "use super::a::A;",
        "use super::{b, A};",
        "use crate::low::A as Other;",
        "use super::*; fn f(_: A) {}",
        "use super::a; fn f() { a::A::new() }",
        "use crate::low::{self}; fn f() { vec![low::A] }",
        "mod inner { fn f() { use super::super::A; } }",
    ] {
        let found = circles(&example(&[("low/b.rs", &format!("pub struct B; {code}"))]));
        assert_eq!(found, ["low/a.rs -> low/b.rs: B\nlow/b.rs -> low/a.rs: A"], "{code}");
    }
    let through_the_parent = [
        ("low/mod.rs", "mod a; mod b; pub use a::A; struct Top(A);"),
        ("low/b.rs", "pub struct B(super::Top);"),
    ];
    let circle = "low/a.rs -> low/b.rs: B\nlow/b.rs -> low/mod.rs: Top\nlow/mod.rs -> low/a.rs: A";
    assert_eq!(circles(&example(&through_the_parent)), [circle]);
}

#[test]
fn re_exports_tests_and_comments_close_no_circle() {
    for code in [
        "use super::Renamed;",
        "pub use super::A;",
        "pub(super) fn f(&self) { assert!(self.A) }",
        "#[cfg(test)] use super::A;",
        "#[cfg(all(test, unix))] mod tests { use crate::low::A; }",
        "#[cfg(test)] mod tests;",
        "/// See [`super::A`].\nfn f() { \"super::A\"; }",
    ] {
        let found = circles(&example(&[("low/b.rs", &format!("pub struct B; {code}"))]));
        assert!(found.is_empty(), "{code}: {found:?}");
    }
}
