//! The built-in comparison, which is used when a problem has no checker.

use anyhow::Result;

use super::wrong_answer::{self, WrongAnswer};
use super::{tolerance, two_parts};
use crate::model::{Comparison, Data};

/// Nothing if the output is right. The first `identical` bytes are known to be the same.
pub fn compare(
    answer: &Data,
    output: &Data,
    comparison: Comparison,
    identical: u64,
) -> Result<Option<WrongAnswer>> {
    if comparison.has_parts {
        two_parts::compare(answer, output, comparison)
    } else {
        wrong_answer::find(answer, output, comparison, identical)
    }
}

/// Whether two tokens count as the same.
pub fn same_token(expected: &[u8], actual: &[u8], comparison: Comparison) -> bool {
    expected == actual
        || (comparison.ignore_case && expected.eq_ignore_ascii_case(actual))
        || tolerance::is_close(expected, actual, comparison)
}
