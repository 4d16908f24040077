//! One of the tests in an input that holds several.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Everything counts from 1, and the lines are the input's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subtest {
    pub index: usize,
    pub count: usize,
    pub first_line: usize,
    pub last_line: usize,
}

impl fmt::Display for Subtest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "sub-test {} of {}", self.index, self.count)
    }
}

/// Where the sub-tests of an input are, as offsets in bytes.
#[derive(Debug, PartialEq)]
pub struct DividedInput {
    /// Of the number of sub-tests, or of the spaces before it. None if the input does not state it.
    pub count_at: Option<usize>,
    /// Of each sub-test, and then of the end of the last one.
    pub bounds: Vec<usize>,
}
