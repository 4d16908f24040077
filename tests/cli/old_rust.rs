//! What we ship compiles on Rust 1.63, which DOMjudge has on Debian 12.

use std::fs;
use std::path::Path;

use crate::fixture::{Fixture, Outcome, REPOSITORY, has_tools};

const RUSTC: &str = "rustc-1.63";
const EDITIONS: [&str; 2] = ["2015", "2021"];

#[track_caller]
fn compiles(fixture: &Fixture, file: &Path, flags: &[&str]) {
    let mut command = fixture.program(RUSTC);
    Outcome::of(command.args(["--emit=metadata", "--crate-name=a"]).args(flags).arg(file)).exits(0);
}

/// For a judge of each edition.
fn bundles_compile(fixture: &Fixture, file: &Path) {
    let url = "url = 'https://judge.example/a'";
    fs::write(file.with_file_name("problem.toml"), url).unwrap();
    for edition in EDITIONS {
        // Only the old compiler's verdict matters here, so the new one makes no code.
        let quick = "languages.rust.compile = 'rustc --crate-type=lib {source} -o {binary}'";
        fixture.write("judge.toml", format!("{quick}\njudges.'judge.example'.edition = {edition}"));
        let bundled = Outcome::of(fixture.command("bundle").arg(file)).exits(0);
        let alone = Fixture::new();
        compiles(alone.write("a.rs", bundled.stdout), Path::new("a.rs"), &["--edition", edition]);
    }
}

#[test]
fn the_library_compiles_on_the_oldest_rust() {
    if !has_tools(&[RUSTC]) {
        return;
    }
    let fixture = Fixture::new();
    Outcome::of(fixture.program(RUSTC).arg("-V")).says("rustc 1.63.");
    let library = Path::new(REPOSITORY).join("problems/lib/src/lib.rs");
    for edition in EDITIONS {
        compiles(&fixture, &library, &["--crate-type=lib", "-Dwarnings", "--edition", edition]);
    }
}

#[test]
fn so_do_the_templates_and_every_shipped_program() {
    if !has_tools(&[RUSTC]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.judge("init").exits(0);
    let folders = fs::read_dir(Path::new(REPOSITORY).join("problems")).unwrap();
    let mut folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    folders.retain(|folder| folder.join("problem.toml").exists());
    folders.push(Path::new(REPOSITORY).join("src/import/starter/templates"));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == "rs"));
    assert!(files.len() > 20);
    for file in files {
        fixture.write("problems/a/main.rs", fs::read(&file).unwrap());
        println!("{}", file.display());
        bundles_compile(&fixture, &fixture.path("problems/a/main.rs"));
    }
}
