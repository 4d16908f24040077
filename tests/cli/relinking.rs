//! What the linker reads is tracked like any source.

use crate::fixture::{Fixture, Outcome, has_tools};
use crate::rebuilding::{c_with, prints, prints_with};

/// A static library whose function `f` returns `n`.
pub fn archive(fixture: &Fixture, path: &str, n: u8) {
    fixture.write("f.c", format!("int f(void) {{ return {n}; }}")).write(path, "!<arch>\n");
    let line = format!("gcc -c f.c && ar rcs '{path}' f.o");
    Outcome::of(fixture.program("sh").args(["-c", &line])).exits(0);
}

#[test]
fn a_static_library_counts_and_so_does_one_that_hides_it() {
    if !has_tools(&["gcc", "ar"]) {
        return;
    }
    let fixture = c_with("-Lfirst -L \"my libs\" -lf", "int f(void);\n#define N f()");
    let rust = "languages.rust.compile = 'rustc -Lfirst -L \"my libs\" {source} -o {binary}'";
    fixture.write("judge.toml", format!("{}\n{rust}", fixture.read("judge.toml")));
    let main = "#[link(name = \"f\")] extern \"C\" { fn f() -> i32; }\n\
        fn main() { print!(\"{}\", unsafe { f() }) }";
    fixture.write("a.rs", main);
    for (folder, n) in [("my libs", 1), ("my libs", 2), ("first", 3)] {
        archive(&fixture, &format!("{folder}/libf.a"), n);
        prints(&fixture, "a.c", &n.to_string());
        if cfg!(target_os = "linux") {
            prints(&fixture, "a.rs", &n.to_string());
        }
    }
}

#[test]
fn a_linker_script_and_the_library_path_count() {
    if !cfg!(target_os = "linux") || !has_tools(&["gcc", "ar"]) {
        return;
    }
    let fixture = c_with("-lall", "int f(void);\n#define N f()");
    for (folder, n) in [("v1", 1), ("v1", 2), ("v2", 3)] {
        archive(&fixture, &format!("{folder}.a"), n);
        fixture.write(&format!("{folder}/liball.so"), format!("INPUT({folder}.a)"));
        prints_with(&fixture, "a.c", &[("LIBRARY_PATH", folder)], &n.to_string());
    }
}

#[test]
fn a_linker_that_cannot_list_its_inputs_still_links() {
    if !cfg!(target_os = "linux") || !has_tools(&["gcc", "ar"]) {
        return;
    }
    let fixture = c_with("-Bold/ -L. -lf", "int f(void);\n#define N f()");
    let refusing = "for word; do case $word in --dependency-file*)\n\
        echo >> refusals; echo \"ld: unrecognized option '$word'\" >&2; exit 1; esac; done\n\
        exec ld \"$@\"";
    fixture.script("old/ld", refusing);
    for n in [1, 2] {
        archive(&fixture, "libf.a", n);
        prints(&fixture, "a.c", &n.to_string());
    }
    assert_eq!(fixture.read("refusals"), "\n");
}
