//! What the lines that a tester or a scorer prints say about the solution.
//!
//! Testers are written for people, and many exit with 0 whatever happens. A line is a verdict only
//! if it starts with one. A word that may mean trouble anywhere else only raises a doubt.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader};

use anyhow::Result;

use crate::model::{Data, Side, escaped, truncated};

const REJECTIONS: &str = "wa, wrong, incorrect, rejected, error, unexpected error, fail, failed, \
    failure, invalid, traceback most recent call last, exception in thread, tle, \
    time limit exceeded";
const ACCEPTANCES: &str = "ok, ac, accepted, correct, success, successful, passed, solved, \
    congratulations, all tests passed";
const DOUBTS: &str = "wrong, incorrect, incorrectly, invalid, illegal, error, fail, fails, \
    failed, failure, rejected, too, exceeded, exceeds, mismatch, differ, differs, expected, \
    unexpected, but, not, isn t, didn t, doesn t, can t, cannot, no, never, bad, lose, loses, \
    lost, loss, killing, killed, should, must, sorry, timeout, timed out, out of, false, instead";
const TIMEOUTS: &str = "tle, time limit, timed out, timeout, timeoutexpired";
/// What may stand before a verdict, as in `Test case #2 passed`.
const LABELS: &str =
    "judge, tester, verdict, result, status, test, case, testcase, your, answer, is";
/// How a line starts that repeats a message of either side, or that is only a warning.
const SKIPPED: [&str; 9] =
    ["<", ">", "read:", "write:", "wrote:", "sent:", "received:", "sol:", "warning"];

/// How many of its last lines may hold an acceptance, and are shown.
const LAST_LINES: usize = 4;
/// The rest of a longer line is not read.
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Meaning {
    Rejection,
    Doubt,
    Acceptance,
    /// The acceptance of one test among several.
    Progress,
    Nothing,
}

/// What a tester has printed on one stream.
#[derive(Default)]
pub struct Remarks {
    pub rejection: Option<Rejection>,
    /// The last line that may mean trouble, unless its only acceptance follows it.
    pub doubt: Option<String>,
    /// Whether one of its last lines is an acceptance.
    pub accepts: bool,
    last_lines: VecDeque<String>,
}

/// The first line that rejects the solution.
pub struct Rejection {
    /// How many bytes come before it.
    pub offset: u64,
    /// With the line after it, if it ends with a colon.
    pub text: String,
}

/// The messages between the two sides that would look like a verdict if the tester repeated them.
#[derive(Default)]
pub struct Messages(HashMap<String, Side>);

impl Messages {
    pub fn add(&mut self, whole_transcript: &Data) -> Result<()> {
        for_each_line(whole_transcript, |_, line| {
            for side in [Side::Solution, Side::Interactor] {
                let mark = String::from_utf8_lossy(side.mark());
                if let Some(said) = line.strip_prefix(&*mark).map(str::trim)
                    && meaning_of(said) != Meaning::Nothing
                {
                    self.0.insert(said.into(), side);
                }
            }
        })
    }
}

impl Remarks {
    pub fn read(printed: &Data, messages: &Messages) -> Result<Self> {
        let mut remarks = Self::default();
        let (mut since_acceptance, mut acceptances) = (usize::MAX, 0);
        let mut doubt = None;
        for_each_line(printed, |offset, line| {
            let is_skipped = |start: &&str| {
                line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
            };
            let meaning = match messages.0.get(line) {
                _ if SKIPPED.iter().any(is_skipped) => return,
                Some(Side::Solution) => return,
                // It may be the verdict as well as an ordinary reply to a query.
                Some(Side::Interactor)
                    if !matches!(meaning_of(line), Meaning::Rejection | Meaning::Doubt) =>
                {
                    return;
                }
                Some(Side::Interactor) => Meaning::Doubt,
                None => meaning_of(line),
            };
            let line = truncated(&escaped(line), 500);
            if let Some(rejection) = remarks.rejection.as_mut().filter(|it| it.text.ends_with(':'))
            {
                rejection.text += &format!(" {}", line.trim_end_matches(':'));
            }
            since_acceptance = since_acceptance.saturating_add(1);
            match meaning {
                Meaning::Rejection if remarks.rejection.is_none() => {
                    remarks.rejection = Some(Rejection { offset, text: line.clone() });
                }
                Meaning::Doubt => (doubt, remarks.doubt) = (Some(line.clone()), Some(line.clone())),
                Meaning::Acceptance => {
                    (remarks.doubt, since_acceptance) = (None, 0);
                    acceptances += 1;
                }
                Meaning::Rejection | Meaning::Progress | Meaning::Nothing => {}
            }
            if remarks.last_lines.len() == LAST_LINES {
                remarks.last_lines.pop_front();
            }
            remarks.last_lines.push_back(line);
        })?;
        if acceptances > 1 {
            remarks.doubt = doubt;
        }
        remarks.accepts = since_acceptance < LAST_LINES;
        Ok(remarks)
    }

    pub fn last_lines(&self) -> String {
        Vec::from_iter(self.last_lines.iter().map(String::as_str)).join("\n")
    }
}

pub fn is_rejection(line: &str) -> bool {
    meaning_of(line.trim()) == Meaning::Rejection
}

/// Whether a rejection is for the tester's own time limit.
pub fn is_timeout(rejection: &str) -> bool {
    has_any(&words_of(rejection.lines().last().unwrap_or_default()), TIMEOUTS)
}

/// Gives each line that is not blank, without the space around it, and where it starts.
fn for_each_line(data: &Data, mut take: impl FnMut(u64, &str)) -> Result<()> {
    let mut offset = 0;
    for line in BufReader::new(data.reader(0)?).split(b'\n') {
        let line = line?;
        let start = line[..line.len().min(LONGEST_LINE)].trim_ascii();
        if !start.is_empty() {
            take(offset, &String::from_utf8_lossy(start));
        }
        offset += line.len() as u64 + 1;
    }
    Ok(())
}

fn meaning_of(line: &str) -> Meaning {
    // Most lines of a long log are numbers and single letters.
    if !line.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic)) {
        return Meaning::Nothing;
    }
    // Code Jam's runner reports the status of the real interactor.
    if let Some(status) = line.strip_prefix("Judge return code: ") {
        return if status == "0" { Meaning::Acceptance } else { Meaning::Rejection };
    }
    let all = words_of(line);
    let is_label = |word: &&String| {
        word.bytes().all(|byte| byte.is_ascii_digit()) || LABELS.split(", ").any(|it| it == *word)
    };
    let (labels, words) = all.split_at(all.iter().take_while(is_label).count());
    // A line such as `Wrong guesses: 3` or `Error = 0.1` may be only a figure.
    let figure = line.split_once([':', '=']).and_then(|(name, value)| {
        Some((name.trim().to_lowercase(), value.trim().parse::<f64>().ok()?))
    });
    let counts_nothing = figure.as_ref().is_some_and(|(name, value)| {
        *value == 0.0 && (name.ends_with("failed") || name.ends_with('s') && !name.ends_with("ss"))
    });
    let starts_badly = starts_with_any(words, REJECTIONS);
    if has_any(words, "wrong answer") || starts_badly && figure.is_none() {
        Meaning::Rejection
    } else if counts_nothing {
        Meaning::Nothing
    } else if starts_badly || has_any(words, DOUBTS) || is_about_answer(words) {
        Meaning::Doubt
    } else if figure.is_some() || !starts_with_any(words, ACCEPTANCES) {
        Meaning::Nothing
    } else if labels.iter().any(|label| label.starts_with(|it: char| it.is_ascii_digit())) {
        Meaning::Progress
    } else {
        Meaning::Acceptance
    }
}

/// As in `Correct answer was 5` or `Passed 3 of 5`, which a wrong solution gets too.
fn is_about_answer(words: &[String]) -> bool {
    match words {
        [first, second, _, ..] if first == "correct" => second == "answer",
        [first, count, rest @ ..] if first == "passed" || first == "solved" => {
            let is_number = |word: &&String| word.parse::<u64>().is_ok();
            is_number(&count) && rest.iter().find(is_number).is_some_and(|total| total != count)
        }
        _ => false,
    }
}

/// In lower case, and without the codes that colour them.
fn words_of(line: &str) -> Vec<String> {
    let mut parts = line.split('\x1b');
    let first = parts.next();
    let plain = first.into_iter().chain(parts.map(|it| it.split_once('m').map_or(it, |it| it.1)));
    let words = plain.flat_map(|part| part.split(|it: char| !it.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn starts_with_any(words: &[String], phrases: &str) -> bool {
    phrases.split(", ").any(|phrase| {
        let mut words = words.iter();
        phrase.split(' ').all(|wanted| words.next().is_some_and(|word| word == wanted))
    })
}

fn has_any(words: &[String], phrases: &str) -> bool {
    (0..words.len()).any(|start| starts_with_any(&words[start..], phrases))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn remarks(printed: &str, transcript: &[(Side, &str)]) -> Remarks {
        let lines = transcript.iter().map(|(side, said)| [side.mark(), said.as_bytes(), b"\n"]);
        let mut messages = Messages::default();
        messages.add(&Vec::from_iter(lines.flatten()).concat().into()).unwrap();
        Remarks::read(&printed.as_bytes().to_vec().into(), &messages).unwrap()
    }

    #[test]
    fn only_a_line_that_starts_with_a_verdict_is_one() {
        use Meaning::*;
        let table = [
            ("[*] Wrong Answer: the row is 5", Rejection),
            ("ERROR: bad query", Rejection),
            ("\x1b[31mWA\x1b[0m", Rejection),
            ("judge: Case #3 failed.", Rejection),
            ("Your answer is incorrect", Rejection),
            ("Traceback (most recent call last):", Rejection),
            ("Judge return code: 1", Rejection),
            ("Judge return code: 0", Acceptance),
            ("Test case #2 passed.", Progress),
            ("[*] OK: x = 3", Acceptance),
            ("Passed 5 of 5", Acceptance),
            ("Passed 3 of 5", Doubt),
            ("Correct answer was 7", Doubt),
            ("Correct, but with too many queries", Doubt),
            ("The guess isn't right", Doubt),
            ("Error = 0.25", Doubt),
            ("Invalid move: 0", Doubt),
            ("Wrong guess: 0", Doubt),
            ("WA: 3", Doubt),
            ("Wrong guesses: 0", Nothing),
            ("Failed: 0", Nothing),
            ("Correct: 0", Nothing),
            ("Waiting for t = 3", Nothing),
            ("Queries used: 12", Nothing),
        ];
        for (line, meaning) in table {
            assert_eq!(meaning_of(line), meaning, "{line}");
        }
    }

    #[test]
    fn a_repeated_message_is_no_verdict() {
        let said = [(Side::Solution, "WRONG"), (Side::Solution, "OK")];
        let read = remarks("WRONG\nWrite: incorrect\n< error\nOK\n", &said);
        assert!(read.rejection.is_none() && read.doubt.is_none() && !read.accepts);
        let read = remarks("wrong\n", &[(Side::Interactor, "wrong")]);
        assert!(read.rejection.is_none() && read.doubt.is_some());
    }

    #[test]
    fn an_acceptance_counts_only_near_the_end() {
        assert!(remarks("not yet\nSuccess.\nQueries: 3\n", &[]).doubt.is_none());
        assert!(remarks("OK\nthe sums differ\nOK\n", &[]).doubt.is_some());
        assert!(remarks("Test 1: mismatch\nTest 2: OK\n", &[]).doubt.is_some());
        assert!(remarks("Success.\nQueries: 3\n", &[]).accepts);
        assert!(!remarks("OK, starting\n1\n2\n3\n4\n", &[]).accepts);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_rejection_is_found_at_its_place_in_any_log(log in "([0-9?! é\x1b\r]{0,9}\n){0,9}") {
            let read = remarks(&format!("{log}Error: x\n{log}"), &[]);
            prop_assert_eq!(read.rejection.map(|it| it.offset), Some(log.len() as u64));
        }
    }
}
