//! Running a solution against an interactor. All that they print goes through the harness.

mod interaction;
mod policy;
mod recorder;
#[cfg(test)]
mod tests;

pub use interaction::{Interaction, Participant};
