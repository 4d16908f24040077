//! The setting `local`.

use crate::fixture::{Fixture, has_tools};

const IN_C: &str = r#"int puts(const char *);
int main() {
#if defined(LOCAL) && !defined(ONLINE_JUDGE)
    puts("local");
#elif defined(ONLINE_JUDGE) && !defined(LOCAL)
    puts("judge");
#endif
}"#;

#[test]
fn only_the_solution_is_local_and_never_where_a_judge_is_imitated() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::new();
    for compile in ["", "languages.c.compile = 'gcc -D ONLINE_JUDGE {source} -o {binary}'"] {
        fixture.write("judge.toml", format!("local = true\n{compile}"));
        fixture.write("problems/a/main.c", IN_C).case("cases/a/1", "", "judge");
        fixture.judge("test a --json").says("expected judge, got local");
        fixture.judge("test a --json --debug").says("expected judge, got local");
        fixture.judge("test a --local=false").exits(0);
        fixture.judge("verify a").exits(0);
    }
    let checker = "int main() {\n#ifdef LOCAL\nreturn 1;\n#endif\n}";
    fixture
        .write("checker.c", checker)
        .judge("test a --checker checker.c --protocol testlib")
        .exits(0);
    fixture.write("a.spec", "n\nwhere\n1 <= n <= 9").write("judge.c", IN_C);
    fixture.judge("stress a --against judge.c --spec a.spec --runs 2").exits(0);
    fixture.write("problems/a/main.c", "#ifdef LOCAL\n#error\n#endif\nint main() {}");
    fixture.judge("bundle a").exits(0);
    fixture.judge("test a").exits(1).says("CE a");
}

#[test]
fn each_language_is_told_in_its_own_way() {
    if !has_tools(&["javac", "java", "python3"]) {
        return;
    }
    let fixture = Fixture::new();
    let java = r#"class A { public static void main(String[] a) { System.out.print(
        Boolean.getBoolean("LOCAL") && !Boolean.getBoolean("ONLINE_JUDGE")); } }"#;
    let rust = r#"fn main() { print!("{}", cfg!(all(LOCAL, not(ONLINE_JUDGE)))) }"#;
    let python = "import os\nprint('true' if os.getenv('LOCAL') and not __debug__ else 'false')";
    fixture.write("judge.toml", "time_limit = '60s'\nlanguages.python.local_flags = '-O'");
    fixture.case("1", "", "true");
    for (file, code) in [("a.java", java), ("a.rs", rust), ("a.py", python)] {
        fixture.write(file, code).judge(&format!("test {file} --local")).exits(0);
        fixture.judge(&format!("test {file} --json")).says("expected true, got false");
    }
}
