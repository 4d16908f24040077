//! Whatever went into a build is tracked, and nothing else makes it run again.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::building::edit_unnoticed;
use crate::bundle::with_library;
use crate::fixture::{Fixture, Outcome, has_tools};

const PRINT_N: &str = "int printf(const char *, ...);\nint main() { printf(\"%d\", N); }\n";

/// Makes a link, or points it elsewhere.
#[cfg(unix)]
pub fn point(fixture: &Fixture, link: &str, target: &str) {
    symlink(target, fixture.path(".link")).unwrap();
    fs::rename(fixture.path(".link"), fixture.path(link)).unwrap();
}

#[track_caller]
pub fn prints_with(fixture: &Fixture, file: &str, variables: &[(&str, &str)], expected: &str) {
    let mut command = fixture.command(&format!("run {file} --time-limit 60s"));
    let outcome = Outcome::of(command.envs(variables.iter().copied())).exits(0);
    assert_eq!(outcome.stdout.trim(), expected, "{}", outcome.stderr);
}

#[track_caller]
pub fn prints(fixture: &Fixture, file: &str, expected: &str) {
    prints_with(fixture, file, &[], expected);
}

pub fn c_with(flags: &str, main: &str) -> Fixture {
    let fixture = Fixture::with_own_cache();
    let command = format!("languages.c.compile = 'gcc {{source}} -o {{binary}} {flags}'");
    fixture.write("judge.toml", command).write("a.c", format!("{main}\n{PRINT_N}"));
    fixture
}

#[test]
#[cfg(unix)]
fn an_unchanged_program_is_not_built_again() {
    if !has_tools(&["gcc", "javac", "java", "python3"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    let settings = "languages.c.compile = './gcc -Inone {source} -o {binary} -lm'\n\
        languages.rust.compile = './rustc {source} -o {binary}'\n\
        languages.java.compile = './javac -d {folder} {source}'\n\
        languages.python.compile = './python3 -c 0 {source}'";
    fixture.write("judge.toml", settings).write("n $.h", "#include <stdio.h>\n#define N 1");
    fixture.write("b.rs", "pub const N: u8 = 1;").write("b.py", "print(1)");
    fixture.write("lib/H.java", "package lib; public class H { public static int N = 1; }");
    let java = "class Main { public static void main(String[] a) { System.out.print(lib.H.N); } }";
    for (compiler, file, text) in [
        ("gcc", "a.c", &*format!("#include \"n $.h\"\n{PRINT_N}")),
        ("rustc", "a.rs", "mod b; fn main() { print!(\"{}\", b::N) }"),
        ("javac", "Main.java", java),
        ("python3", "a.py", "import b"),
    ] {
        fixture
            .script(compiler, &format!("echo >> calls; exec {compiler} \"$@\""))
            .write(file, text);
        prints(&fixture, file, "1");
        fixture.write("calls", "").write("notes.txt", file).write("other.py", file);
        prints(&fixture, file, "1");
        assert_eq!(fixture.read("calls"), "", "{file}");
    }
}

#[test]
fn a_new_header_hides_one_further_along_the_path() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = c_with("-Iabsent -Ifirst -Ilast", "#include \"sub/n.h\"");
    fixture.write("first/other.h", "");
    for (n, folder) in ["last", "first", "absent", "."].iter().enumerate() {
        fixture.write(&format!("{folder}/sub/n.h"), format!("#define N {n}"));
        prints(&fixture, "a.c", &n.to_string());
    }
    fixture.write("a.c", format!("#include <stdio.h>\n#define N EOF\n{PRINT_N}"));
    prints(&fixture, "a.c", "-1");
    fixture.write("last/stdio.h", "#define EOF 7");
    prints(&fixture, "a.c", "7");
}

#[test]
fn a_file_that_a_header_asks_after_may_come_and_go() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = c_with("-Iinclude", "#include \"lib/n.h\"");
    let header = "#define NAME \"named.h\"\n#if __has_include(\"beside.h\")\n#define N 1\n\
        #elif 1 < 2 && \\\n __has_include (<along.h>)\n#define N 2\n\
        #elif __has_include(NAME)\n#define N 3\n#else\n#define N 0\n#endif";
    fixture.write("lib/n.h", header);
    for (file, n) in [("lib/beside.h", "1"), ("include/along.h", "2"), ("lib/named.h", "3")] {
        prints(&fixture, "a.c", "0");
        prints(fixture.write(file, ""), "a.c", n);
        fs::remove_file(fixture.path(file)).unwrap();
    }
}

#[test]
fn the_precompiled_header_follows_the_include_path() {
    if !cfg!(target_os = "linux") || !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    fixture.write("a.cpp", "#include <bits/stdc++.h>\nint main() { printf(\"%d\", N); }");
    let header = |n: &str| format!("#include <cstdio>\n#define N {n}");
    for n in ["1", "2"] {
        fixture.write(&format!("v{n}/bits/stdc++.h"), header(n));
        prints_with(&fixture, "a.cpp", &[("CPLUS_INCLUDE_PATH", &format!("new:v{n}"))], n);
    }
    fixture.write("new/bits/stdc++.h", header("3"));
    prints_with(&fixture, "a.cpp", &[("CPLUS_INCLUDE_PATH", "new:v2")], "3");
}

#[test]
#[cfg(unix)]
fn response_files_and_links_are_followed() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = c_with("@flags", "#include <n.h>");
    let system = fixture.path("a-link-with-a-long-name");
    fixture.write("flags", "@more\r\n").write("more", "-Iv1");
    fixture.write("v1/n.h", "#define N 1").write("v2/n.h", "#define N 2");
    prints(&fixture, "a.c", "1");
    prints(fixture.write("more", "-Iv2"), "a.c", "2");
    // GCC lists a system header by its real path where that is shorter.
    fixture.write("more", format!("-isystem '{}'", system.display()));
    for n in ["1", "2"] {
        point(&fixture, "a-link-with-a-long-name", &format!("v{n}"));
        prints(&fixture, "a.c", n);
    }
}

#[test]
fn a_copied_workspace_still_follows_a_header_in_the_original() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let first = c_with("", "");
    let main = format!("#include \"{}\"\n{PRINT_N}", first.path("n.h").display());
    let mut second = c_with("", "");
    second.cache.clone_from(&first.cache);
    for fixture in [&first, &second] {
        prints(fixture.write("a.c", &main).write("n.h", "#define N 1"), "a.c", "1");
    }
    first.write("n.h", "#define N 2");
    prints(&second, "a.c", "2");
}

#[test]
fn a_file_that_the_assembler_reads_counts() {
    if !cfg!(target_os = "linux") || !has_tools(&["gcc"]) {
        return;
    }
    let main = r#"__asm__(".pushsection .rodata; n: .incbin \"n.bin\"; .popsection");"#;
    let fixture = c_with("", &format!("{main}\nextern char n;\n#define N n"));
    prints(fixture.write("n.bin", [1]), "a.c", "1");
    prints(fixture.write("n.bin", [2]), "a.c", "2");
}

#[test]
fn rust_follows_included_files_and_variables() {
    let fixture = Fixture::new();
    let main = r#"fn main() { print!("{}{}", include_str!("n"), option_env!("M").unwrap_or("")) }"#;
    prints(fixture.write("a.rs", main).write("n", "1"), "a.rs", "1");
    edit_unnoticed(&fixture, "n", "1", "2");
    prints(&fixture, "a.rs", "2");
    prints_with(&fixture, "a.rs", &[("M", "3")], "23");
}

#[test]
fn a_librarys_build_script_counts_with_all_that_it_reads() {
    let fixture = Fixture::with_own_cache();
    with_library(
        &fixture,
        r#"pub const N: &str = match option_env!("N") { Some(n) => n, _ => "0" };"#,
    );
    fixture.write("problems/a/main.rs", "fn main() { print!(\"{}\", algo::N) }");
    prints(&fixture, "a", "0");
    let script = r#"fn main() {
        let n = std::env::var("FROM").or(std::fs::read_to_string("n.txt")).unwrap_or("1".into());
        println!("cargo:rustc-env=N={n}\ncargo::rerun-if-env-changed=FROM");
    }"#;
    prints(fixture.write("problems/lib/build.rs", script), "a", "1");
    prints(fixture.write("problems/lib/n.txt", "2"), "a", "2");
    let script =
        script.replace("n.txt", "../n").replace("{n}", "{n}\\ncargo:rerun-if-changed=../n");
    prints(fixture.write("problems/lib/build.rs", script).write("problems/n", "3"), "a", "3");
    prints(fixture.write("problems/n", "4"), "a", "4");
    prints_with(&fixture, "a", &[("FROM", "5")], "5");

    let builds = || walkdir::WalkDir::new(fixture.cache.join("judge/builds")).into_iter().count();
    let before = builds();
    prints_with(&fixture, "a", &[("FROM", "5")], "5");
    assert_eq!(builds(), before);
}

#[test]
fn java_follows_its_packages_and_its_class_path() {
    if !has_tools(&["javac", "java"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "import lib.*;\nclass Main {\n\
        public static void main(String[] a) { System.out.print(H.N); } }";
    let helper = |n: u8| format!("public class H {{ public static final int N = {n}; }}");
    fixture.write("judge.toml", "languages.java.compile = 'javac -cp far -d {folder} {source}'");
    fixture.write("a/Main.java", main);
    for (file, n) in [("far/lib/H.java", 1), ("a/lib/H.java", 2), ("a/lib/H.java", 3)] {
        fixture.write(file, format!("package lib; {}", helper(n)));
        prints(&fixture, "a/Main.java", &n.to_string());
    }
    prints(fixture.write("a/H.java", helper(4)), "a/Main.java", "4");
    fixture
        .write("a/H.java", "oops")
        .judge("run a/Main.java")
        .says("a/H.java:1")
        .never_says("[pars");
}

#[test]
#[cfg(unix)]
fn an_unknown_compiler_follows_imports_new_neighbours_and_variables() {
    let fixture = Fixture::new();
    let language =
        "[languages.x]\nextensions = ['x']\ncompile = './join {binary}'\nrun = 'cat {binary}'";
    fixture.write("judge.toml", language).write("a.x", "import lib.b\n").write("lib/b.x", "1\n");
    fixture.script("join", "echo $(cat lib/b.x *.x | grep -v import) $MORE > $1");
    prints(&fixture, "a.x", "1");
    prints(fixture.write("lib/b.x", "2\n"), "a.x", "2");
    prints(fixture.write("c.x", "3\n"), "a.x", "2 3");
    prints_with(&fixture, "a.x", &[("MORE", "4")], "2 3 4");
}

#[test]
#[cfg(unix)]
fn a_link_that_moves_during_the_build_is_no_input_to_trust() {
    let fixture = Fixture::with_own_cache();
    let language =
        "[languages.x]\nextensions = ['x']\ncompile = './copy n {binary}'\nrun = 'cat {binary}'";
    fixture.write("judge.toml", language).write("a.x", "").write("1", "1").write("2", "2");
    // The pause is for the file system's clock, which may lag by some milliseconds.
    fixture.script("copy", "cp $1 $2; sleep 0.05; ln -sf 2 n");
    point(&fixture, "n", "1");
    prints(&fixture, "a.x", "1");
    prints(&fixture, "a.x", "2");
}

#[test]
#[cfg(unix)]
fn a_script_that_starts_the_compiler_follows_its_headers() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = c_with("", "#include \"a.h\"");
    fixture.write("judge.toml", "languages.c.compile = 'sh build {source} {binary}'");
    fixture.write("build", "gcc -I far $1 -o $2").write("a.h", "#include <n.h>");
    prints(fixture.write("far/n.h", "#define N 1"), "a.c", "1");
    prints(fixture.write("far/n.h", "#define N 2"), "a.c", "2");
}

#[test]
fn a_new_library_that_a_pattern_names_can_be_used() {
    let fixture = Fixture::new();
    fixture.write("problems/Cargo.toml", "[workspace]\nmembers = ['../libs/*']");
    for name in ["first", "second"] {
        let manifest = format!("package = {{ name = '{name}', workspace = '../../problems' }}");
        fixture.write(&format!("libs/{name}/Cargo.toml"), manifest);
        fixture.write(&format!("libs/{name}/src/lib.rs"), "pub const N: u8 = 1;");
        let main = format!("fn main() {{ print!(\"{{}}\", {name}::N) }}");
        prints(fixture.write("problems/a/main.rs", main), "a", "1");
    }
}

#[test]
#[cfg(unix)]
fn java_follows_a_jar() {
    if !has_tools(&["javac", "java", "jar"]) {
        return;
    }
    let fixture = Fixture::new();
    let compile = "./javac --release 11 -cp \"jars/*\" -d {folder} {source}";
    fixture.write("judge.toml", format!("languages.java.compile = '{compile}'"));
    fixture.script("javac", "echo >> calls; exec javac \"$@\"").write("jars/.keep", "");
    let main = "class Main { public static void main(String[] a) { System.out.print(H.N); } }";
    fixture.write("Main.java", main);
    for n in ["1", "2"] {
        fixture.write("far/H.java", format!("class H {{ static final int N = {n}; }}"));
        let pack = "cd far && javac --release 11 H.java && jar cf ../jars/h.jar H.class";
        Outcome::of(fixture.program("sh").args(["-c", pack])).exits(0);
        prints(&fixture, "Main.java", n);
    }
    prints(fixture.write("calls", ""), "Main.java", "2");
    assert_eq!(fixture.read("calls"), "");
}
