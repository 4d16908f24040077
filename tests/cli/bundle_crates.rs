//! Bundles that take in crates from the registry.

use std::fs;

use crate::bundle::{from_sections, passes_alone};
use crate::fixture::{Fixture, Outcome};

const REGISTRY: &str = include_str!("bundle/registry.txt");
const ATCODER: &str = "url = 'https://atcoder.jp/contests/abc1/tasks/abc1_a'";

fn with_registry() -> Fixture {
    let fixture = from_sections(REGISTRY);
    for folder in fs::read_dir(fixture.path("registry")).unwrap() {
        fs::write(folder.unwrap().path().join(".cargo-checksum.json"), r#"{"files":{}}"#).unwrap();
    }
    fixture.write("problems/a/problem.toml", "url = 'https://judge.example/a'");
    fixture
}

fn bundle_for(fixture: &Fixture, judge: &str) -> Outcome {
    fixture.write("judge.toml", format!("[judges.'judge.example']\n{judge}")).judge("bundle a")
}

#[test]
fn crates_come_with_their_dependencies_features_editions_and_licences() {
    let fixture = with_registry();
    fixture.write("judge.toml", "").judge("test a --time-limit 60s").exits(0);
    let cases = format!("--cases '{}'", fixture.path("cases/a").display());
    let behaves = |edition: u16, limit: usize| {
        let judge = format!("edition = {edition}\nsize_limit = '{limit}B'");
        let bundled = bundle_for(&fixture, &judge).exits(0).never_says("warning:");
        passes_alone(&bundled.stdout, "main.rs", edition, &cases);
        bundled
            .says("// iter-tools 1.2.3, licence MIT OR Apache-2.0, https://code.example/tools\n")
            .says("// Copyright (c) 2020 the authors of the tools\n// Anyone may use this code.\n")
            .says("the authors of either\n// The terms above for iter-tools apply too.\n")
            .says("// either 2.0.0\n// By A team.\n")
            .never_says("never_")
            .never_says("NeverNamed")
            .never_says("idle")
            .never_says("system")
    };
    behaves(2015, 1 << 20);
    let size = behaves(2024, 1 << 20).stdout.len();
    let minified = behaves(2024, size - 1).says("library minified");
    assert_eq!(minified.stdout.matches("Copyright notice of each file").count(), 1);
    bundle_for(&fixture, "size_limit = '1KiB'").exits(1).says("Its largest crates are tools (");

    let bundled = bundle_for(&fixture, "crates = ['either']").exits(0);
    bundled.says("with the judge's either").says("either 1.0.0").never_says("either 2.0.0");
    // AtCoder has both dependencies of `ancient`, but az only in a version that does not fit.
    fixture.write("problems/a/problem.toml", ATCODER);
    let bundled = fixture.judge("bundle a").exits(0).says("with the judge's either and tap");
    bundled.says("// az 0.1.0").never_says("// tap");

    let plain = "fn main() { let tools = 1; }\n";
    assert_eq!(bundle_for(fixture.write("problems/a/main.rs", plain), "").exits(0).stdout, plain);
}

#[test]
#[cfg(unix)]
fn what_cannot_be_bundled_is_an_error_that_says_why() {
    let fixture = with_registry();
    for (main, name, reason) in [
        ("use tools::*; #[fast] fn main() {}", "tools_derive", "it is a procedural macro"),
        ("#[derive(tools::Plain)] struct A; fn main() {}", "tools_derive", "a procedural macro"),
        ("fn main() { tools::seed(); }", "system", "it needs `idle` on this operating system"),
        ("fn main() { generated::N; }", "generated", "its build script generates code"),
        ("fn main() { native::f() }", "native", "it links to a native library"),
    ] {
        let refused = bundle_for(fixture.write("problems/a/main.rs", main), "").exits(1);
        let refused = refused.says(&format!("uses the crate `{name}`")).says(reason);
        assert_eq!(refused.says("Stop using it").stdout, "");
    }
    bundle_for(&fixture, "crates = ['native']").exits(0).says("with the judge's native");
}

#[test]
fn proconio_is_an_import_where_the_judge_has_it_and_is_bundled_elsewhere() {
    // Cargo builds a crate once for each place, so this workspace stays in one.
    let mut fixture = Fixture::new();
    fixture.root = fixture.cache.with_file_name("with-proconio");
    let manifest = "package = { name = 'a', edition = '2021' }\nworkspace = {}\n\
                    lib.path = 'empty.rs'\ndependencies.proconio = '=0.5.0'";
    let main = "use proconio::marker::*;\n\
                fn main() { proconio::input!(n: usize, a: [[Usize1; 2]; n], s: Chars); \
                print!(\"{a:?} {s:?}\") }";
    fixture
        .write("problems/Cargo.toml", manifest)
        .write("problems/empty.rs", "")
        .write("problems/a/main.rs", main)
        .case("cases/a/1", "1\n1 2\nab\n", "[[0, 1]] ['a', 'b']");
    let bundle_for = |url: &str| fixture.write("problems/a/problem.toml", url).judge("bundle a");
    bundle_for(ATCODER)
        .exits(0)
        .says("proconio::input!")
        .says("with the judge's proconio")
        .never_says("warning:");
    bundle_for("").exits(0).says("the bundle imports proconio, which a judge may lack");

    let bundled = bundle_for("url = 'https://codeforces.com/contest/1/problem/A'").exits(0);
    let bundled =
        bundled.says("// proconio 0.5.0, licence MIT OR Apache-2.0").never_says("warning:");
    let cases = format!("--cases '{}'", fixture.path("cases/a").display());
    passes_alone(&bundled.stdout, "main.rs", 2021, &cases);
}
