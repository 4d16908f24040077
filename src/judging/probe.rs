//! Finding out whether a checker's exit status means anything, where no protocol is stated.
//!
//! Under several conventions a checker always exits with 0 and prints its verdict. Read as a testlib
//! checker, it would accept every output. So before its first acceptance counts, it is shown junk.

use std::sync::Mutex;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Harness, Jury};
use crate::check::PrintedVerdict;
use crate::disk::{self, CacheFolder};
use crate::model::{Case, Data, Judgement, Problem, Program, Verdict, locked};

/// A checker may rightly accept anything on one case, such as one whose answer is empty.
const CASES_TRIED: usize = 3;
const WORDS: &[u8] = b"this is junk, to see whether the checker can reject\n";
/// Of the output whose shape the other junk has.
const LONGEST_IMITATED: u64 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Behaviour {
    RejectsJunk,
    /// With the convention that it seems to follow.
    AcceptsJunk(Option<PrintedVerdict>),
    /// It crashes on junk, or was shown none, so only what it prints can give it away.
    #[default]
    Unknown,
}

impl Behaviour {
    /// Why an acceptance does not count, given what the checker printed with it.
    pub fn doubt(self, role: &str, printed: Option<PrintedVerdict>) -> Option<Judgement> {
        use PrintedVerdict::{Scorer, Sinol, Words};
        let (verdict, message) = match (self, printed) {
            // A number may be debug output, but these words are not.
            (Self::RejectsJunk, Some(printed @ (Sinol | Words)))
            | (Self::Unknown, Some(printed)) => (
                // Its other cases may pass, and a rejection must not go unnoticed among them.
                if printed == Scorer { Verdict::Ran } else { Verdict::Je },
                format!("exits with 0, but it {}", printed.describe()),
            ),
            (Self::RejectsJunk | Self::Unknown, _) => return None,
            (Self::AcceptsJunk(known), _) => {
                let unknown = "may follow another protocol, such as CMS's";
                let habit = known.or(printed).map_or(unknown, PrintedVerdict::describe);
                (Verdict::Ran, format!("also accepts junk; it {habit}"))
            }
        };
        Some(verdict.because(format!("the {role} {message}")).hinting(format!(
            "make the {role} exit with 1 for a wrong output. If it does that already, \
             put protocol = \"testlib\" in problem.toml"
        )))
    }
}

/// What is known of one problem's checker.
pub struct Probe {
    /// Cases to try if the one in hand does not settle it.
    spare_cases: Vec<Case>,
    behaviour: Mutex<Option<Behaviour>>,
}

impl Probe {
    pub fn new(problem: &Problem) -> Self {
        let answered = problem.cases.iter().filter(|case| case.answer.is_some());
        Self {
            spare_cases: answered.take(CASES_TRIED).cloned().collect(),
            behaviour: Mutex::default(),
        }
    }
}

/// What the cache remembers for one build of a checker.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    behaviour: Behaviour,
    /// By name.
    cases_tried: Vec<String>,
}

impl Harness {
    /// `accepted` is an output that the checker has just accepted on `case`.
    pub(super) fn probe(
        &self,
        jury: &Jury,
        checker: &Program,
        case: &Case,
        accepted: &Data,
    ) -> Result<Behaviour> {
        let mut known = locked(&jury.probe.behaviour);
        if let Some(behaviour) = *known {
            return Ok(behaviour);
        }
        let path = self.cache.path(CacheFolder::History, &disk::key(["checker", &checker.build]));
        let stored = std::fs::read(&path).ok();
        let mut memory: Memory =
            stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let spares = jury.probe.spare_cases.iter();
        let spares = spares.filter_map(|case| Some((case, case.answer.as_ref()?)));
        for (case, output) in [(case, accepted)].into_iter().chain(spares) {
            if memory.behaviour == Behaviour::RejectsJunk || memory.cases_tried.len() == CASES_TRIED
            {
                break;
            }
            if memory.cases_tried.contains(&case.name) {
                continue;
            }
            memory.cases_tried.push(case.name.clone());
            match self.show_junk(jury, checker, case, output)? {
                Behaviour::Unknown => {}
                behaviour => memory.behaviour = behaviour,
            }
            // Losing it only makes the next run ask again.
            _ = disk::write(&path, serde_json::to_vec(&memory)?);
        }
        Ok(*known.insert(memory.behaviour))
    }

    fn show_junk(
        &self,
        jury: &Jury,
        checker: &Program,
        case: &Case,
        output: &Data,
    ) -> Result<Behaviour> {
        let case = self.with_clean_input(jury, case)?;
        let show = |output: &Data, answer: Option<&Data>| {
            let case = Case { answer: answer.cloned(), ..case.clone() };
            self.run_checker(jury, checker, &case, output)
        };
        // Many checkers crash on what they cannot parse, so the first junk has the right shape.
        let junk = imitation(&output.slice(0, LONGEST_IMITATED)?);
        let is_blank = junk.trim_ascii().is_empty();
        let junk = junk.into();
        let mut checked = show(&junk, case.answer.as_ref())?;
        if checked.judgement.verdict != Verdict::Wa && checked.printed.is_none() {
            // That could be a right output, so a checker that accepts it gets a second chance.
            let second = show(&WORDS.to_vec().into(), case.answer.as_ref())?;
            if second.judgement.verdict != Verdict::Je || is_blank {
                checked = second;
            }
        }
        // A CMS checker takes the answer before the output. So it may have failed on the junk as a
        // bad answer, and gives a score only when the two change places.
        let right = case.answer.as_ref().unwrap_or(output);
        let cms = Some(PrintedVerdict::Cms);
        let scores_low = |answer| anyhow::Ok(show(right, Some(answer))?.printed == cms);
        Ok(match checked.judgement.verdict {
            Verdict::Ac => Behaviour::AcceptsJunk(checked.printed),
            _ if scores_low(&junk)? && !scores_low(right)? => Behaviour::AcceptsJunk(cms),
            Verdict::Wa => Behaviour::RejectsJunk,
            _ => Behaviour::Unknown,
        })
    }
}

/// The same lines of numbers and words, with absurd values.
fn imitation(output: &[u8]) -> Vec<u8> {
    let absurd = |token: &str| if token.parse::<f64>().is_ok() { "-987654321" } else { "junk" };
    let line =
        |line: &str| line.split_whitespace().map(absurd).collect::<Vec<_>>().join(" ") + "\n";
    String::from_utf8_lossy(output).lines().map(line).collect::<String>().into_bytes()
}
