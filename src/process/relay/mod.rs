//! Running a solution against an interactor. All that they print goes through the harness.

mod interaction;
mod policy;
mod recorder;
mod spin;
#[cfg(test)]
mod tests;

pub use interaction::{Interaction, Participant};
pub use recorder::Recorder;
pub use spin::while_talking;
