//! Recognising outputs that are nearly right, and naming what would fix them.

use std::hash::{DefaultHasher, Hasher};

use anyhow::Result;

use super::difference::{Difference, Pair};
use super::scanner::{ItemKind, Scanner};
use super::tolerance::{is_close, rounded};
use crate::model::{Bytes, Comparison, Data, Spacing, counted};

/// Counting and reordering look at every token, but the other checks stop at the first real
/// difference. Above this size they would delay the verdict, and are left out.
const MAX_FULL_SCAN: Bytes = Bytes::mib(8);
/// A larger error is a wrong number, not an imprecise one.
const MAX_NEAR_ERROR: f64 = 0.05;
/// The tolerances that a hint chooses from.
const TOLERANCES: [f64; 16] = [
    0.0, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2,
    1e-1,
];

pub struct NearMiss {
    /// Such as `1 of 2 lines differs`.
    pub line_summary: Option<String>,
    pub hint: Option<String>,
}

pub fn review(
    pair: &Pair,
    comparison: Comparison,
    difference: &Difference,
    lines: [u64; 2],
) -> Result<NearMiss> {
    let [answer_lines, output_lines] = lines;
    let is_small = pair.answer.size()?.max(pair.output.size()?) <= MAX_FULL_SCAN.0;
    let differing = if is_small && answer_lines == output_lines {
        pair.differing_lines(comparison)?
    } else {
        0
    };
    let line_summary = match differing {
        _ if output_lines == 0 => None,
        _ if answer_lines != output_lines => {
            Some(format!("{} instead of {answer_lines}", counted(output_lines, "line")))
        }
        _ if answer_lines == 1 || comparison.spacing == Spacing::Tokens => None,
        0 => None,
        1 => Some(format!("1 of {answer_lines} lines differs")),
        _ => Some(format!("{differing} of {answer_lines} lines differ")),
    };

    let passes = |comparison| anyhow::Ok(pair.first_difference(comparison)?.is_none());
    let spaced = |spacing| Comparison { spacing, ..comparison };
    let hint = if comparison.spacing == Spacing::Exact && passes(spaced(Spacing::Lines))? {
        Some(format!("only invisible whitespace differs; {}", accepts_it("compare", "\"lines\"")))
    } else if comparison.spacing != Spacing::Tokens && passes(spaced(Spacing::Tokens))? {
        Some(format!("only the layout differs; {}", accepts_it("compare", "\"tokens\"")))
    } else if difference.actual.kind == ItemKind::End {
        (output_lines > 0).then(|| "the output is cut short, but it is right up to there".into())
    } else if difference.expected.kind == ItemKind::End {
        Some(
            "extra output follows the whole answer; did you leave a debug print in the code?"
                .into(),
        )
    } else if !comparison.ignore_case && passes(Comparison { ignore_case: true, ..comparison })? {
        Some(format!("only letter case differs; {}", accepts_it("ignore_case", "true")))
    } else if let Some(hint) = float_hint(pair, comparison)? {
        Some(hint)
    } else if differing > 1 && unordered_hash(pair.answer)? == unordered_hash(pair.output)? {
        Some("the same lines in another order; if any order is right, add a checker".into())
    } else {
        None
    };
    Ok(NearMiss { line_summary, hint })
}

/// It names the flag too, because a package has no `problem.toml`, and a flag overrides that file.
fn accepts_it(key: &str, value: &str) -> String {
    let flag = key.replace('_', "-");
    format!("{key} = {value} accepts it (set it in problem.toml, or with --{flag})")
}

/// Names a tolerance that accepts the output, if imprecise numbers are all that is wrong.
fn float_hint(pair: &Pair, comparison: Comparison) -> Result<Option<String>> {
    let (mut largest, mut needed) = (f64::EPSILON, 0);
    let is_real = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    let rest = pair.first_difference_by(comparison, |expected, actual| {
        let Some((a, b)) = rounded(expected).zip(rounded(actual)) else { return false };
        let error = (a - b).abs() / a.abs().max(1.0);
        let accepts = |&index: &usize| {
            let bound = Some(TOLERANCES[index]);
            let comparison =
                Comparison { absolute_tolerance: bound, relative_tolerance: bound, ..comparison };
            is_close(expected, actual, comparison)
        };
        let Some(enough) = (needed..TOLERANCES.len()).find(accepts) else { return false };
        (largest, needed) = (largest.max(error), enough);
        error <= MAX_NEAR_ERROR && (is_real(expected) || is_real(actual))
    })?;
    Ok(rest.is_none().then(|| match needed {
        0 => format!("the same numbers, written differently; {}", accepts_it("tolerance", "1e-9")),
        _ => {
            let advice = accepts_it("tolerance", &format!("{:e}", TOLERANCES[needed]));
            format!("only a float error, of {largest:.1e} at most; {advice}")
        }
    }))
}

/// A hash of the lines that does not depend on their order.
fn unordered_hash(data: &Data) -> Result<u64> {
    let mut scanner = Scanner::new(data.reader(0)?, 0, Spacing::Lines);
    let mut hash = 0_u64;
    let mut line = DefaultHasher::new();
    loop {
        let item = scanner.next()?;
        if item.kind == ItemKind::Token {
            line.write(scanner.text(&item));
            line.write_u8(b' ');
            continue;
        }
        hash =
            hash.wrapping_add(std::mem::take(&mut line).finish() ^ DefaultHasher::new().finish());
        if item.kind == ItemKind::End {
            return Ok(hash);
        }
    }
}
