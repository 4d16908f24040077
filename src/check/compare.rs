//! Finding the first place where an output parts from the answer.

use anyhow::Result;

use super::scanner::{Found, Item, Kind, PIECE, Scanner};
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
    pub expected: Found,
    pub actual: Found,
}

impl Pair<'_> {
    pub fn first_difference(&self, rules: Comparison) -> Result<Option<Difference>> {
        self.first_difference_by(rules, |expected, actual| is_close(expected, actual, rules))
    }

    /// `excuse` may accept two whole tokens that differ as text.
    pub fn first_difference_by(
        &self,
        rules: Comparison,
        mut excuse: impl FnMut(&[u8], &[u8]) -> bool,
    ) -> Result<Option<Difference>> {
        // Starting inside a token is harmless this far back: it either ends where both sides
        // still agree, or is too long to be a number.
        let mut both = self.scan(self.identical.saturating_sub(2 * PIECE as u64), rules)?;
        loop {
            both.answer.skip_agreement(&mut both.output);
            let (expected, actual) = (both.answer.next()?, both.output.next()?);
            if !both.agree(&expected, &actual, &mut excuse) {
                let difference = Difference {
                    expected: past_blank_lines(&mut both.answer, &expected, actual.kind, rules)?,
                    actual: past_blank_lines(&mut both.output, &actual, expected.kind, rules)?,
                };
                let ended =
                    [&difference.expected, &difference.actual].map(|found| found.kind == Kind::End);
                return Ok((ended != [true, true]).then_some(difference));
            }
            if expected.kind == Kind::End {
                return Ok(None);
            }
        }
    }

    /// How many lines differ when each is held against the one with its number.
    pub fn differing_lines(&self, rules: Comparison) -> Result<u64> {
        let mut both = self.scan(0, Comparison { spacing: Spacing::Lines, ..rules })?;
        let mut differing = 0;
        loop {
            let (mut expected, mut actual) = (both.answer.next()?, both.output.next()?);
            let in_line = expected.kind == Kind::Token || actual.kind == Kind::Token;
            if in_line && !both.agree(&expected, &actual, |a, b| is_close(a, b, rules)) {
                differing += 1;
                for (scanner, item) in
                    [(&mut both.answer, &mut expected), (&mut both.output, &mut actual)]
                {
                    while item.kind == Kind::Token {
                        *item = scanner.next()?;
                    }
                }
            }
            if expected.kind == Kind::End && actual.kind == Kind::End {
                return Ok(differing);
            }
        }
    }

    fn scan(&self, from: u64, rules: Comparison) -> Result<Lockstep> {
        let scanner =
            |data: &Data| anyhow::Ok(Scanner::new(data.reader(from)?, from, rules.spacing));
        Ok(Lockstep {
            answer: scanner(self.answer)?,
            output: scanner(self.output)?,
            ignore_case: rules.ignore_case,
        })
    }
}

struct Lockstep {
    answer: Scanner,
    output: Scanner,
    ignore_case: bool,
}

impl Lockstep {
    #[inline]
    fn agree(
        &self,
        expected: &Item,
        actual: &Item,
        mut excuse: impl FnMut(&[u8], &[u8]) -> bool,
    ) -> bool {
        let (a, b) = (self.answer.text(expected), self.output.text(actual));
        let alike = a == b || (self.ignore_case && a.eq_ignore_ascii_case(b));
        if alike {
            return (expected.kind, expected.resumed) == (actual.kind, actual.resumed);
        }
        let tokens = self.answer.whole_token(expected).zip(self.output.whole_token(actual));
        tokens.is_some_and(|(a, b)| excuse(a, b))
    }
}

/// Blank lines at the end do not count, so a line end with nothing after it is the end. And where
/// the other side has ended, the token that follows says more than the line end.
fn past_blank_lines(
    scanner: &mut Scanner,
    item: &Item,
    other: Kind,
    rules: Comparison,
) -> Result<Found> {
    let found = scanner.found(item);
    if rules.spacing != Spacing::Lines || item.kind != Kind::LineEnd {
        return Ok(found);
    }
    loop {
        let next = scanner.next()?;
        match next.kind {
            Kind::End => return Ok(Found { kind: Kind::End, ..found }),
            Kind::Token if other == Kind::End => return Ok(scanner.found(&next)),
            Kind::Token => return Ok(found),
            Kind::LineEnd | Kind::Space => {}
        }
    }
}
