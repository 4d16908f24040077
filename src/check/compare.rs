//! The built-in comparison, which is used when a problem has no checker.

use anyhow::Result;

use super::wrong_answer::{self, WrongAnswer};
use super::{parts, tolerance};
use crate::model::{Comparison, Data};

/// Nothing if the output is right. The first `identical` bytes are known to be the same.
pub fn compare(
    answer: &Data,
    output: &Data,
    rules: Comparison,
    identical: u64,
) -> Result<Option<WrongAnswer>> {
    if rules.has_parts {
        parts::compare(answer, output, rules)
    } else {
        wrong_answer::find(answer, output, rules, identical)
    }
}

/// Whether two tokens count as the same.
pub fn same_token(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    expected == actual
        || (rules.ignore_case && expected.eq_ignore_ascii_case(actual))
        || tolerance::is_close(expected, actual, rules)
}
