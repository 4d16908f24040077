//! From what happened to a verdict, by pure functions. Those for a tester are in `tester/verdict.rs`.
//!
//! This file has the verdicts that need no reasoning, such as that of a missing answer.

mod execution;
mod interaction;
mod jury;
mod message;
mod passes;
mod reply;
mod weight;

pub use execution::{is_borderline, is_near_a_limit, of_execution};
pub use interaction::{of_deadlock, of_interaction};
pub use jury::{JuryExit, of_acceptance, of_jury};
pub use passes::of_next_pass;
pub use reply::Reply;
pub use weight::weighed;

use crate::check::WrongAnswer;
use crate::model::{Judgement, Verdict, escaped};

pub fn of_comparison(wrong: Option<&WrongAnswer>) -> Judgement {
    match wrong {
        None => Verdict::Ac.because(""),
        Some(wrong) => {
            Judgement { hint: wrong.hint.clone(), ..Verdict::Wa.because(&wrong.message) }
        }
    }
}

pub fn of_missing_output_file(name: &str) -> Judgement {
    Verdict::Wa
        .because(format!("it wrote no file named {}", escaped(name)))
        .with_hint("this problem's output goes to that file, not to stdout")
}

pub fn of_missing_answer() -> Judgement {
    Verdict::Ran.because("no answer to compare with")
}

/// `message` is what the checker said with an empty answer.
pub fn of_checker_needing_answer(message: &str) -> Judgement {
    let link = if message.is_empty() { "" } else { "; without one, " };
    Verdict::Ran.because(format!("no answer to give the checker{link}{message}"))
}

/// The harness could not run or check a case.
pub fn of_error(error: &anyhow::Error) -> Judgement {
    let judgement = Verdict::Je.because(format!("{error:#}"));
    judgement.with_hint("fix that, or leave the case out with --case")
}

#[cfg(test)]
mod tests;
