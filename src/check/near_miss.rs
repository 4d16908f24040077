//! Recognising outputs that are nearly right, and naming what would fix them.

use std::hash::{DefaultHasher, Hasher};

use anyhow::Result;

use super::compare::{Difference, Pair};
use super::scanner::{Kind, Scanner};
use super::tolerance::{is_close, rounded};
use crate::model::{Bytes, Comparison, Data, Spacing, counted};

/// Counting and reordering look at every token, where the other questions stop at the first real
/// difference. Above this size they would delay the verdict, and are left out.
const LARGEST_SURVEYED: Bytes = Bytes::mib(8);
/// A larger error is a wrong number, not an imprecise one.
const LARGEST_NEAR_ERROR: f64 = 0.05;
/// The tolerances that a hint chooses from.
const TOLERANCES: [f64; 16] = [
    0.0, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2,
    1e-1,
];

pub struct Review {
    /// Such as `1 of 2 lines differs`.
    pub tally: Option<String>,
    pub hint: Option<String>,
}

pub fn review(
    pair: &Pair,
    rules: Comparison,
    difference: &Difference,
    lines: [u64; 2],
) -> Result<Review> {
    let [answer_lines, output_lines] = lines;
    let surveyed = pair.answer.size()?.max(pair.output.size()?) <= LARGEST_SURVEYED.0;
    let differing =
        if surveyed && answer_lines == output_lines { pair.differing_lines(rules)? } else { 0 };
    let tally = match differing {
        _ if output_lines == 0 => None,
        _ if answer_lines != output_lines => {
            Some(format!("{} for {answer_lines}", counted(output_lines, "line")))
        }
        _ if answer_lines == 1 || rules.spacing == Spacing::Tokens => None,
        0 => None,
        1 => Some(format!("1 of {answer_lines} lines differs")),
        _ => Some(format!("{differing} of {answer_lines} lines differ")),
    };

    let passes = |rules| anyhow::Ok(pair.first_difference(rules)?.is_none());
    let spaced = |spacing| Comparison { spacing, ..rules };
    let hint = if rules.spacing == Spacing::Exact && passes(spaced(Spacing::Lines))? {
        Some("only invisible whitespace differs; compare = \"lines\" accepts it".into())
    } else if rules.spacing != Spacing::Tokens && passes(spaced(Spacing::Tokens))? {
        Some("only the layout differs; compare = \"tokens\" accepts it".into())
    } else if difference.actual.kind == Kind::End {
        (output_lines > 0).then(|| "the output is cut short, and right as far as it goes".into())
    } else if difference.expected.kind == Kind::End {
        Some("extra output follows the whole answer; is a debug print left in?".into())
    } else if !rules.ignore_case && passes(Comparison { ignore_case: true, ..rules })? {
        Some("only letter case differs; ignore_case = true accepts it".into())
    } else if let Some(hint) = float_hint(pair, rules)? {
        Some(hint)
    } else if differing > 1 && bag_of_lines(pair.answer)? == bag_of_lines(pair.output)? {
        Some("the same lines in another order; if any order is right, add a checker".into())
    } else {
        None
    };
    Ok(Review { tally, hint })
}

/// Names a tolerance that accepts the output, if imprecise numbers are all that is wrong.
fn float_hint(pair: &Pair, rules: Comparison) -> Result<Option<String>> {
    let (mut largest, mut needed) = (f64::EPSILON, 0);
    let is_real = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    let rest = pair.first_difference_by(rules, |expected, actual| {
        let Some((a, b)) = rounded(expected).zip(rounded(actual)) else { return false };
        let error = (a - b).abs() / a.abs().max(1.0);
        let accepts = |&index: &usize| {
            let bound = Some(TOLERANCES[index]);
            let rules =
                Comparison { absolute_tolerance: bound, relative_tolerance: bound, ..rules };
            is_close(expected, actual, rules)
        };
        let Some(enough) = (needed..TOLERANCES.len()).find(accepts) else { return false };
        (largest, needed) = (largest.max(error), enough);
        error <= LARGEST_NEAR_ERROR && (is_real(expected) || is_real(actual))
    })?;
    Ok(rest.is_none().then(|| match needed {
        0 => "the same numbers, written differently; tolerance = 1e-9 accepts it".into(),
        _ => format!(
            "only a float error, of {largest:.1e} at most; tolerance = {:e} accepts it",
            TOLERANCES[needed]
        ),
    }))
}

/// A digest of the lines that does not depend on their order.
fn bag_of_lines(data: &Data) -> Result<u64> {
    let mut scanner = Scanner::new(data.reader(0)?, 0, Spacing::Lines);
    let mut bag = 0_u64;
    let mut line = DefaultHasher::new();
    loop {
        let item = scanner.next()?;
        if item.kind == Kind::Token {
            line.write(scanner.text(&item));
            line.write_u8(b' ');
            continue;
        }
        bag = bag.wrapping_add(std::mem::take(&mut line).finish() ^ DefaultHasher::new().finish());
        if item.kind == Kind::End {
            return Ok(bag);
        }
    }
}
