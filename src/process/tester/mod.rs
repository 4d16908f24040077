//! Running a tester: a program that starts the solution itself.
//!
//! What it starts is a *stand-in*, which only passes bytes on. For each start, the harness runs the
//! real solution under a supervisor of its own, so it is limited and measured like any other run.

mod call;
mod session;
mod start;

pub use call::{Call, CallInput};
pub use session::{Session, SessionPlan};
pub use start::{EndedStart, Printed};
