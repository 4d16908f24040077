//! Looking for an input on which a solution fails, and making that input small.
//!
//! `order` says which inputs are tried, `examine` rules on one, `search` does so in parallel,
//! `reduce` makes the first failure smaller, and `save` keeps it as a case.

mod examine;
mod order;
mod reduce;
mod save;
mod search;

use std::time::Duration;

use anyhow::Result;

use crate::judging::{Harness, Inputs};
use crate::spec::{FixedValue, InputRequest, Scale};

pub use examine::{Examiner, Failure};
pub use order::Probe;
pub use reduce::Reduced;
pub use save::{Saved, save};
pub use search::Tally;

/// Where a search starts, and when it gives up.
#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    pub threads: usize,
}

/// How it is going.
pub enum Update<'a> {
    Searching(&'a Tally),
    /// The smallest failing input so far, and how many smaller ones have been run.
    Shrinking(&'a [u8], usize),
}

/// The program that failed the search itself, and the input that it failed on.
#[derive(Debug, thiserror::Error)]
#[error("on {probe}, {what}")]
pub struct SearchError {
    pub probe: Probe,
    what: String,
    /// Whether smaller inputs might get round it.
    pub is_reference: bool,
}

pub struct Stress<'a> {
    pub harness: &'a Harness,
    pub inputs: &'a Inputs,
    pub settings: &'a [FixedValue],
    pub examiner: &'a Examiner,
    pub plan: Plan,
    pub tell: &'a (dyn Fn(Update) + Sync),
}

impl Stress<'_> {
    fn input(&self, probe: &Probe) -> Result<Vec<u8>> {
        Ok(self.inputs.make(self.harness, &probe.request(self.settings))?.text)
    }
}

/// What is wrong with the way that a `gen.*` uses its seed. It is better heard before a search.
pub fn doubt_about_generator(harness: &Harness, inputs: &Inputs, seed: u64) -> Option<String> {
    const SEEDS: u64 = 8;
    let name = inputs.generator()?;
    let print = |step: u64| {
        let seed = seed.wrapping_add(step);
        let request = InputRequest { seed, scale: Scale::AnyValues(20), shape: None, fixed: &[] };
        inputs.make(harness, &request).ok().map(|input| input.text)
    };
    let first = Some(print(0)?);
    let fault = if print(0) != first {
        "prints different inputs for one seed, so a seed will not find a failure again"
    } else if (1..SEEDS).all(|step| print(step) == first) {
        "prints the same input for different seeds, so the inputs repeat"
    } else {
        return None;
    };
    Some(format!("{name} {fault}; seed its random numbers with its first argument"))
}
