//! Precompiling `bits/stdc++.h` together with the pragmas above it.

use std::fs;

use crate::fixture::{Fixture, Outcome, has_tools};

const PRAGMAS: &str = "#ifndef LOCAL\n#pragma GCC optimize(\"Ofast,unroll-loops\")\n#endif\n\
    #ifdef __x86_64__\n#pragma GCC target(\"sse4.2,popcnt\")\n#endif\n";
const BODY: &str = "#include <bits/stdc++.h>
    #if defined(__FAST_MATH__) || defined(__SSE4_2__)
    int sees_the_pragmas;
    #endif
    double total(std::vector<double> v) { return std::accumulate(v.begin(), v.end(), 0.0); }
    int bits(std::bitset<4000> b) { return (b | b << 3).count(); }
    int main() { std::cout << std::max(ANSWER, 0) + __LINE__; }\n";

/// With a `g++` that also saves its assembly and its list of headers, where a precompiled one is
/// marked with `!`.
fn with_watched_compiler() -> Fixture {
    let fixture = Fixture::with_own_cache();
    let wrapper = "PATH=${PATH#*:}\ncase $* in\n\
        *a.cpp*) g++ \"$@\" -H -S 2> headers && mv $(echo \"$*\" | grep -o '/[^ ]*/program') ours.s;;\n\
        *c++-header*) echo >> precompiled;;\nesac\nexec g++ \"$@\"";
    fixture.script("bin/g++", wrapper);
    fixture
}

fn judge(fixture: &Fixture, arguments: &str) -> Outcome {
    let path = format!("{}:{}", fixture.path("bin").display(), std::env::var("PATH").unwrap());
    Outcome::of(fixture.command(arguments).env("PATH", path))
}

#[test]
fn pragmas_above_the_library_are_precompiled_with_it_and_change_no_code() {
    if !cfg!(target_os = "linux") || !has_tools(&["g++"]) {
        return;
    }
    let fixture = with_watched_compiler();
    let test = |above: &str, answer: usize| {
        let above = format!("// Problem {answer}\r\n{PRAGMAS}{above}\n");
        fixture.write("a.cpp", format!("{above}{BODY}"));
        fixture.case("1", "", (answer + above.lines().count() + 7).to_string());
        judge(&fixture, "test a.cpp").exits(0);
        let headers = fixture.read("headers");
        headers.lines().any(|line| line.starts_with("! ")) && !headers.contains("/vector")
    };
    assert!(test("#define ANSWER 1", 1));
    assert!(test("#define ANSWER 2 /* new */\n#define PROBLEM \"https://a/b\"", 2));
    let plain = "-std=gnu++20 -O2 -DONLINE_JUDGE -S a.cpp -o plain.s";
    Outcome::of(fixture.program("g++").args(plain.split(' '))).exits(0);
    assert!(fixture.read("ours.s") == fixture.read("plain.s"));
    judge(&fixture, "bundle a.cpp").exits(0);

    // The library has an `#undef max`, so this macro must be gone after it.
    assert!(!test("#define ANSWER 3\n#define max(a, b) broken", 3));
    fixture.write("a.cpp", format!("{PRAGMAS}{BODY}"));
    judge(&fixture, "test a.cpp").exits(1).says("a.cpp:13:").says("ANSWER");
    assert_eq!(fixture.read("precompiled").len(), 1);
}

#[test]
fn many_preambles_do_not_fill_the_cache() {
    if !cfg!(target_os = "linux") || !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    // A library of one line keeps this quick.
    fixture
        .write("judge.toml", "languages.cpp.compile = 'g++ -isystem small {source} -o {binary}'");
    fixture.write("small/bits/stdc++.h", "const int STATUS = 0;").case("1", "", "");
    let test = |limit: usize| {
        let pragma = format!("#pragma GCC optimize(\"align-loops={limit}\")");
        let code = format!("{pragma}\n#include <bits/stdc++.h>\nint main() {{ return STATUS; }}");
        fixture.write("a.cpp", code).judge("test a.cpp --explain=false")
    };
    let headers = || {
        let entries = fs::read_dir(fixture.cache.join("judge/builds")).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.to_string_lossy().contains("/preamble-"));
        paths
    };
    (1..=8).for_each(|limit| _ = test(limit).exits(0));
    let kept = headers();
    assert_eq!(kept.len(), 6);
    fs::File::open(&kept[0]).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    test(9).exits(0);
    assert!(headers().len() == 6 && !kept[0].exists());

    fixture.write("small/bits/stdc++.h", "const int STATUS = 1;");
    test(9).exits(1);
}
