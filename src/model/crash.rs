//! Why a program crashed: what the system saw, and what the program's runtime said.

use serde::{Deserialize, Serialize};

/// What the system ended a program for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    InvalidAccess,
    /// Only Windows tells it from any other invalid access.
    StackOverflow,
    BusError,
    Arithmetic,
    IllegalInstruction,
    Trap,
    Abort,
    Killed,
    Terminated,
    BrokenPipe,
    FileTooLarge,
    /// With the system's own code, which only `process` can read.
    Other(i32),
}

/// What a runtime or sanitizer says has happened. A program's own words never decide this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    StackOverflow,
    FailedAllocation,
    /// A heap whose size is the memory limit.
    FullHeap,
    /// One that the program's author wrote.
    FailedAssertion,
    /// It read past the end of its input.
    EndOfInput,
    Other,
}

#[derive(Clone, Debug)]
pub struct Crash {
    pub cause: Cause,
    /// Such as `attempt to multiply with overflow at main.rs:14`.
    pub description: String,
    /// The runtime then exits with status 1, which is not a status that the program chose.
    pub is_uncaught_exception: bool,
}
