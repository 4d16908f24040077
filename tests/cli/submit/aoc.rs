//! Advent of Code, whose input here is `20 22`, with the answers 42 and 440.

use super::{Contestant, RECORDS};
use crate::mock_judges::{MockServer, Response, aoc};

fn on_day_one() -> (Contestant, MockServer) {
    let (user, server) = (Contestant::solving("https://adventofcode.com/2024/day/1"), aoc::start());
    log_in(&user, &server, aoc::TOKEN);
    user.write("cases/a/1.ans", "3\n2\n");
    (user, server)
}

fn log_in(user: &Contestant, server: &MockServer, token: &str) {
    let url = server.url();
    user.credentials(&format!(
        "aoc = {{ url = '{url}', token = '{token}', contact = 'ada@example.org' }}"
    ));
}

/// A solution that is right on the example, and does this on the real input.
fn doing<'a>(user: &'a Contestant, real: &str) -> &'a Contestant {
    user.write(
        "problems/a/main.sh",
        format!("read a b; if [ $a = 1 ]; then echo 3; echo 2; else {real}; fi"),
    )
}

fn let_time_pass(user: &Contestant, number: u32) {
    let mut record = user.record(&format!("aoc/2024/1/{number}"));
    record["time"] = "2024-12-01T05:00:00Z".into();
    user.write(&format!("{RECORDS}/aoc/2024/1/{number}/record.json"), record.to_string());
}

#[test]
fn the_parts_are_answered_in_turn_from_an_input_fetched_once() {
    let (user, server) = on_day_one();
    doing(&user, "echo $((a + b)); echo $((a * b))");
    user.submit("--yes").exits(0).says("42 to part 1 of day 1 of Advent of Code 2024");
    user.submit("--yes").exits(0).says("440 is the right answer to part 2").never_says("unchecked");
    user.submit("--yes --part 1").exits(0).says("42 was accepted for part 1 before");
    doing(&user, "echo 41")
        .submit("--yes --part 1")
        .exits(1)
        .says("the answer to part 1 is 42, not 41");

    assert_eq!(["/input", "/answer"].map(|path| server.requests(path).len()), [1, 2]);
    assert!(server.requests("/input")[0].header("user-agent").contains("ada@example.org"));
    assert_eq!(user.fixture.read("cases/a/private/input.in"), aoc::INPUT);
    assert_eq!(user.fixture.read("cases/a/private/.gitignore"), "*\n");
}

#[test]
fn wrong_answers_their_bounds_and_the_cool_down_are_remembered() {
    let (user, server) = on_day_one();
    let answering = |answer: &str| doing(&user, &format!("echo {answer}")).submit("--yes");
    answering("50").exits(1).says("WA      50 is too high for part 1").says("next answer in 1m");
    let_time_pass(&user, 1);
    answering("50").exits(1).says("50 was too high before");
    answering("100").exits(1).says("100 is too high: even 50 was");
    answering("-7").exits(1).says("too low");
    let_time_pass(&user, 2);
    answering("-8").exits(1).says("-8 is too low: even -7 was");
    assert_eq!(server.requests("/answer").len(), 2);

    server.fail(
        "/answer",
        aoc::article("You gave an answer too recently. You have 59m 5s left to wait."),
    );
    answering("42").exits(2).says("not judged: the site takes the next answer in 59m 5s");
    user.submit("--yes --force").exits(1).says("because the site takes the next answer in");
    assert_eq!(server.requests("/answer").len(), 3);

    user.write("cases/a/private/input.in", "another account's");
    answering("50").exits(2).says("not judged");
}

#[test]
fn nothing_is_posted_without_a_clean_answer() {
    let (user, server) = on_day_one();
    user.submit("--yes").exits(1).says("because it fails 1");
    doing(&user, "echo 42; exit 1").submit("--yes --force").exits(1).says("it fails on your input");
    doing(&user, "echo 42").submit("--yes --part 2").exits(1).says("it prints nothing on line 2");
    user.submit("").exits(2).says("give --yes");
    assert!(server.requests("/answer").is_empty());
}

#[test]
fn each_fault_of_the_site_has_its_message() {
    let (user, server) = on_day_one();
    log_in(doing(&user, "echo 42; echo 440"), &server, "expired0");
    user.submit("--yes").exits(2).says("refused the token").never_says("expired0");
    assert!(!user.fixture.path("cases/a/private").exists());

    log_in(&user, &server, aoc::TOKEN);
    user.submit("--yes --part 2").exits(2).says("part 2 is solved already, or not open yet");
    server.fail("/answer", Response::hang_up());
    user.submit("--yes").exits(2).says("The answer may have arrived");
    user.submit("--yes").exits(1).says("42 may have arrived");
    server.fail("/answer", aoc::article("Something new"));
    user.submit("--yes --force").exits(2).says("an unknown reply: Something new");

    let requests = server.requests("").len();
    user.write("problems/a/problem.toml", "url = 'https://adventofcode.com/2999/day/1'");
    user.submit("--yes").exits(2).says("day 1 of Advent of Code 2999 opens in");
    assert_eq!(server.requests("").len(), requests);
}

#[test]
fn each_part_is_checked_where_its_answer_is_known() {
    let (user, _server) = on_day_one();
    let examples =
        [("1", "3\n"), ("2", "\n2\n"), ("3", "3\r\n2\r\n"), ("4", "\u{feff}\r\n2"), ("5", "2")];
    for (name, answer) in examples {
        user.fixture.case(&format!("cases/a/{name}"), "1 2\n", answer);
    }
    let printing = |text: &str| {
        user.write("problems/a/main.sh", format!("printf '{text}'")).fixture.judge("test a --json")
    };
    printing(r"3\n2\n").has_verdicts("1=AC 2=AC 3=AC 4=AC 5=WA");
    user.fixture.judge("test a --case 5").exits(1).says("put an empty line before it");
    printing(r"3\n9\n").has_verdicts("1=AC 2=WA 3=WA 4=WA 5=WA");
    printing(r"9\n2\n").has_verdicts("1=WA 2=AC 3=WA 4=AC 5=WA");
    printing(r"3\n").has_verdicts("1=AC 2=WA 3=WA 4=WA 5=WA");
    printing(r"2\n3\n").has_verdicts("1=WA 2=WA 3=WA 4=WA 5=AC");
    printing(r"3\n2\n2\n").has_verdicts("1=AC 2=WA 3=WA 4=WA 5=WA");

    user.write("problems/a/problem.toml", "");
    printing(r"3\n2\n").has_verdicts("1=WA 2=WA 3=AC 4=WA 5=WA");
}

#[test]
fn an_example_of_one_part_lets_an_answer_be_posted() {
    let (user, _server) = on_day_one();
    doing(user.write("cases/a/1.ans", "3\n"), "echo 42; echo 440");
    user.submit("--yes").exits(0).says("right answer to part 1").never_says("untested");
    user.submit("--yes").exits(0).says("part 2 is untested").says("right answer to part 2");
}
