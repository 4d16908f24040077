//! `problem.toml`, `judge.toml` and the flags that beat them.

use crate::comparing::utf16;
use crate::test::echoing;

#[test]
fn a_flag_beats_the_problem_which_beats_the_workspace() {
    let fixture = echoing();
    let languages = fixture.read("judge.toml");
    fixture.write("judge.toml", format!("time_limit = 3\nmemory_limit = \"1 GB\"\n{languages}"));
    fixture.judge("test a").says("a   3 s, 1024 MiB");
    fixture.write("problems/a/problem.toml", "time_limit = \"1.5 seconds\"");
    fixture.judge("test a").says("a   1.5 s, 1024 MiB");
    fixture.judge("test a --time-limit 700ms").says("a   700 ms, 1024 MiB");
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let fixture = echoing();
    let text = "time_limit = \"3 S\"\r\ncompare = \"Tokens\"\r\n";
    for saved in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16(text)] {
        fixture.write("problems/a/problem.toml", saved).judge("list").exits(0).says("3 s");
    }
}

#[test]
fn a_malformed_setting_gets_its_place_and_a_suggestion() {
    let table = [
        (
            "\ntimelimit = 1",
            "problem.toml:2:1: unknown key `timelimit`; did you mean `time_limit`?",
        ),
        ("time_limit = 2s", "in quotes"),
        ("time_limit = 2000", "problem.toml:1:14: `2000` needs a unit"),
        ("memory_limit = \"lots\"", "write it like \"256MiB\""),
        ("compare = \"fuzzy\"", "use \"lines\", \"tokens\" or \"exact\""),
        ("tolerance = -1", "write it like 1e-6"),
        ("input_file = \"../x\"", "without folders"),
        ("[languages.x]", "belongs in judge.toml"),
        ("[expect]\n\"main.sh\" = \"OK\"", "problem.toml:2:13: `OK` is not one of AC"),
        ("[expect]\n\"mian.sh\" = \"AC\"", "did you mean `main.sh`?"),
    ];
    let fixture = echoing();
    for (text, message) in table {
        fixture.write("problems/a/problem.toml", text).judge("test").exits(2).says(message);
    }
    fixture.write("judge.toml", "[languages.cpp]\ncompile = \"g++ {src}\"");
    fixture.judge("test").exits(2).says("judge.toml:2:11: unknown placeholder {src}");
}

#[test]
fn an_unknown_key_is_offered_only_the_keys_of_its_file() {
    let fixture = echoing();
    for text in ["languagez = \"cpp\"", "zzz = 1"] {
        fixture.write("problems/a/problem.toml", text);
        fixture.judge("test").exits(2).says("unknown key").never_says("languages");
    }
    fixture.write("judge.toml", "titel = 1").judge("test").exits(2).never_says("title");
}

#[test]
fn a_huge_tolerance_gets_a_warning_wherever_it_is_set() {
    let fixture = echoing();
    fixture.judge("test a --tolerance 1e-6").never_says("warning");
    fixture.judge("test a --tolerance 1e6").says("is 1e6, so").says("did you mean 1e-6?");
    fixture.judge("test a --tolerance 6").says("did you mean 1e-6?");
    fixture.write("problems/a/problem.toml", "tolerance = 1e9").judge("verify").says("1e-9?");
    fixture.judge("test a --tolerance 0").never_says("warning");
    fixture.write("p/problem.yaml", "validator_flags: float_relative_tolerance 4");
    fixture.case("p/data/secret/1", "1", "1").judge("test a --cases p").says("1e-4?");
}
