//! Finding out whether a checker's exit status means anything, where no protocol is stated.
//!
//! Under several conventions a checker always exits with 0 and prints its verdict. Read as a testlib
//! checker, it would accept every output. So before its first acceptance counts, it is shown junk.

use std::sync::Mutex;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::harness::Harness;
use super::jury_command::JuryCommand;
use super::printed_verdict::{OnJunk, PrintedVerdict};
use super::run::cleaned;
use crate::disk::{self, CacheFolder};
use crate::model::{Case, Data, Verdict, locked};

/// A checker may rightly accept anything on one case, such as one whose answer is empty.
const CASES_TRIED: usize = 3;
const WORDS: &[u8] = b"this is junk, to see whether the checker can reject\n";
/// How much of an output the other junk imitates.
const LONGEST_IMITATED: u64 = 1 << 20;

pub struct Probe {
    /// It is never forked, because what it says is remembered.
    checker: JuryCommand,
    known: Mutex<Option<OnJunk>>,
}

/// What the cache remembers for one build of a checker.
#[derive(Default, Serialize, Deserialize)]
struct StoredProbe {
    on_junk: OnJunk,
    /// By name.
    cases_tried: Vec<String>,
}

impl Probe {
    pub fn new(checker: JuryCommand) -> Self {
        Self { checker, known: Mutex::default() }
    }

    /// `accepted` is an output that the checker has just accepted on `case`.
    pub fn run_once(&self, harness: &Harness, case: &Case, accepted: &Data) -> Result<OnJunk> {
        let (checker, mut known) = (&self.checker, locked(&self.known));
        if let Some(on_junk) = *known {
            return Ok(on_junk);
        }
        let key = disk::key(["checker", &checker.limited.program.build]);
        let path = harness.cache.path(CacheFolder::History, &key);
        let stored =
            std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut stored: StoredProbe = stored.unwrap_or_default();
        let others = checker.problem.cases.iter().chain(&checker.problem.other_cases);
        let others = others.filter_map(|case| Some((case, case.answer.as_ref()?)));
        // A part of a case may be so simple that anything is right, and it has the name of the whole.
        let all = [(case, accepted)].into_iter().chain(others);
        for (case, output) in all.filter(|(case, _)| case.subtest.is_none()).take(CASES_TRIED + 1) {
            if stored.on_junk == OnJunk::Rejects || stored.cases_tried.len() == CASES_TRIED {
                break;
            }
            if stored.cases_tried.contains(&case.name) {
                continue;
            }
            stored.cases_tried.push(case.name.clone());
            match show_junk(harness, checker, case, output)? {
                OnJunk::Unknown => {}
                on_junk => stored.on_junk = on_junk,
            }
            // Losing it only makes the next run ask again.
            _ = disk::write(&path, serde_json::to_vec(&stored)?);
        }
        Ok(*known.insert(stored.on_junk))
    }
}

fn show_junk(
    harness: &Harness,
    checker: &JuryCommand,
    case: &Case,
    output: &Data,
) -> Result<OnJunk> {
    let input = cleaned(&case.input, checker.problem.comparison_for(case), &harness.cache)?;
    let case = Case { input, ..case.clone() };
    // Many checkers crash on what they cannot parse, so the first junk has the right shape.
    let junk = imitation(&output.slice(0, LONGEST_IMITATED)?);
    let is_blank = junk.trim_ascii().is_empty();
    let junk = junk.into();
    let mut reply = checker.check(harness, &case, &junk)?;
    if reply.judgement.verdict != Verdict::Wa && reply.printed.is_none() {
        // That could be a right output, so a checker that accepts it gets a second chance.
        let second = checker.check(harness, &case, &WORDS.to_vec().into())?;
        if second.judgement.verdict != Verdict::Je || is_blank {
            reply = second;
        }
    }
    // A CMS checker takes the answer before the output. So it may have failed on the junk as a
    // bad answer, and gives a score only when the two change places.
    let right = case.answer.as_ref().unwrap_or(output);
    let cms = Some(PrintedVerdict::Cms);
    let scores_low = |answer: &Data| {
        let swapped = case.with_answer(Some(answer.clone()));
        anyhow::Ok(checker.check(harness, &swapped, right)?.printed == cms)
    };
    Ok(match reply.judgement.verdict {
        Verdict::Ac => OnJunk::Accepts(reply.printed),
        _ if scores_low(&junk)? && !scores_low(right)? => OnJunk::Accepts(cms),
        Verdict::Wa => OnJunk::Rejects,
        _ => OnJunk::Unknown,
    })
}

/// The same lines of numbers and words, with absurd values.
fn imitation(output: &[u8]) -> Vec<u8> {
    let absurd = |token: &str| if token.parse::<f64>().is_ok() { "-987654321" } else { "junk" };
    let line =
        |line: &str| line.split_whitespace().map(absurd).collect::<Vec<_>>().join(" ") + "\n";
    String::from_utf8_lossy(output).lines().map(line).collect::<String>().into_bytes()
}
