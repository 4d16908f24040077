//! Finding the first place where an output differs from the answer.

use anyhow::Result;

use super::scanner::{Item, ItemKind, OwnedItem, PIECE, Scanner};
use super::tolerance::is_close;
use crate::model::{Comparison, Data, Spacing};

pub struct Pair<'a> {
    pub answer: &'a Data,
    pub output: &'a Data,
    /// How many bytes at the start are known to be the same.
    pub identical: u64,
}

#[derive(Debug)]
pub struct Difference {
    pub expected: OwnedItem,
    pub actual: OwnedItem,
}

impl Pair<'_> {
    pub fn first_difference(&self, comparison: Comparison) -> Result<Option<Difference>> {
        self.first_difference_by(comparison, |expected, actual| {
            is_close(expected, actual, comparison)
        })
    }

    /// `accepts` says whether two whole tokens that differ as text still count as the same.
    pub fn first_difference_by(
        &self,
        comparison: Comparison,
        mut accepts: impl FnMut(&[u8], &[u8]) -> bool,
    ) -> Result<Option<Difference>> {
        // Starting inside a token is harmless this far back: it either ends where both sides
        // still agree, or is too long to be a number.
        let mut both = self.scan(self.identical.saturating_sub(2 * PIECE as u64), comparison)?;
        loop {
            both.answer.skip_agreement(&mut both.output);
            let (expected, actual) = (both.answer.next()?, both.output.next()?);
            if !both.agree(&expected, &actual, &mut accepts) {
                let difference = Difference {
                    expected: past_blank_lines(
                        &mut both.answer,
                        &expected,
                        actual.kind,
                        comparison,
                    )?,
                    actual: past_blank_lines(&mut both.output, &actual, expected.kind, comparison)?,
                };
                let ended = [&difference.expected, &difference.actual]
                    .map(|found| found.kind == ItemKind::End);
                return Ok((ended != [true, true]).then_some(difference));
            }
            if expected.kind == ItemKind::End {
                return Ok(None);
            }
        }
    }

    /// How many lines differ when each is compared with the line of the same number.
    pub fn differing_lines(&self, comparison: Comparison) -> Result<u64> {
        let mut both = self.scan(0, Comparison { spacing: Spacing::Lines, ..comparison })?;
        let mut differing = 0;
        loop {
            let (mut expected, mut actual) = (both.answer.next()?, both.output.next()?);
            let in_line = expected.kind == ItemKind::Token || actual.kind == ItemKind::Token;
            if in_line && !both.agree(&expected, &actual, |a, b| is_close(a, b, comparison)) {
                differing += 1;
                for (scanner, item) in
                    [(&mut both.answer, &mut expected), (&mut both.output, &mut actual)]
                {
                    while item.kind == ItemKind::Token {
                        *item = scanner.next()?;
                    }
                }
            }
            if expected.kind == ItemKind::End && actual.kind == ItemKind::End {
                return Ok(differing);
            }
        }
    }

    fn scan(&self, from: u64, comparison: Comparison) -> Result<ScannerPair> {
        let scanner =
            |data: &Data| anyhow::Ok(Scanner::new(data.reader(from)?, from, comparison.spacing));
        Ok(ScannerPair {
            answer: scanner(self.answer)?,
            output: scanner(self.output)?,
            ignore_case: comparison.ignore_case,
        })
    }
}

struct ScannerPair {
    answer: Scanner,
    output: Scanner,
    ignore_case: bool,
}

impl ScannerPair {
    #[inline]
    fn agree(
        &self,
        expected: &Item,
        actual: &Item,
        mut accepts: impl FnMut(&[u8], &[u8]) -> bool,
    ) -> bool {
        let (a, b) = (self.answer.text(expected), self.output.text(actual));
        let alike = a == b || (self.ignore_case && a.eq_ignore_ascii_case(b));
        if alike {
            return (expected.kind, expected.resumed) == (actual.kind, actual.resumed);
        }
        let tokens = self.answer.whole_token(expected).zip(self.output.whole_token(actual));
        tokens.is_some_and(|(a, b)| accepts(a, b))
    }
}

/// Blank lines at the end do not count, so a line end with nothing after it is the end. And where
/// the other side has ended, the token that follows says more than the line end.
fn past_blank_lines(
    scanner: &mut Scanner,
    item: &Item,
    other: ItemKind,
    comparison: Comparison,
) -> Result<OwnedItem> {
    let found = scanner.owned(item);
    if comparison.spacing != Spacing::Lines || item.kind != ItemKind::LineEnd {
        return Ok(found);
    }
    loop {
        let next = scanner.next()?;
        match next.kind {
            ItemKind::End => return Ok(OwnedItem { kind: ItemKind::End, ..found }),
            ItemKind::Token if other == ItemKind::End => return Ok(scanner.owned(&next)),
            ItemKind::Token => return Ok(found),
            ItemKind::LineEnd | ItemKind::Space => {}
        }
    }
}
