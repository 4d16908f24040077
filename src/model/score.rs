//! The score of one case, and what it is measured against.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::units::with_commas;

/// What a checker, interactor or tester gave an output that it did not simply reject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaseScore {
    pub points: f64,
    /// What a perfect output gets, if that is known.
    pub out_of: Option<f64>,
}

impl CaseScore {
    pub fn plain(points: f64) -> Self {
        Self { points, out_of: None }
    }

    pub fn out_of(points: f64, full: f64) -> Self {
        Self { points, out_of: Some(full) }
    }

    pub fn fraction(self) -> Option<f64> {
        self.out_of.map(|full| if full == 0.0 { 1.0 } else { self.points / full })
    }

    /// Its fraction, or its points if it has no maximum.
    pub fn value(self) -> f64 {
        self.fraction().unwrap_or(self.points)
    }
}

/// What a score means on a case, when its protocol gives only a number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreScale {
    /// The problem has no points, so only the protocol can say.
    #[default]
    Unstated,
    /// A perfect output gets this.
    OutOf(f64),
    /// No number is known to be the full score, so only a fraction can be used.
    Fraction,
    /// Every accepted output needs a score. It is never negative, and has no maximum.
    Unbounded,
    /// Every accepted output needs a score, which can be any number.
    Objective,
    /// The number goes to a package's grader, and does not change the verdict.
    Graded,
    /// The case passes or fails, and a score is a mistake of the checker.
    Forbidden,
    /// The case passes or fails, and a score is dropped.
    Ignored,
}

/// Which scores are better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    #[default]
    Max,
    Min,
}

impl Objective {
    pub fn is_better(self, score: f64, other: f64) -> bool {
        match self {
            Self::Max => score > other,
            Self::Min => score < other,
        }
    }

    /// 1 for a score as good as `best`, and less for a worse one.
    pub fn relative(self, score: f64, best: f64) -> f64 {
        match self {
            // A ratio says nothing unless both are positive.
            _ if score <= 0.0 || best <= 0.0 => f64::from(!self.is_better(best, score)),
            Self::Max => score / best,
            Self::Min => best / score,
        }
    }
}

impl FromStr for Objective {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "max" => Ok(Self::Max),
            "min" => Ok(Self::Min),
            _ => Err(format!("`{text}` is not an objective; use \"max\" or \"min\"")),
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Max { "max" } else { "min" })
    }
}

/// A finite number, as a program prints it.
pub fn parse_score(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|score: &f64| score.is_finite())
}

/// Whether two scores differ by no more than printing and adding them can explain.
pub fn is_same_score(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 + 1e-12 * a.abs().max(b.abs())
}

/// A score for a person: `30`, `12.5` or `1,204,337`.
#[derive(Clone, Copy)]
pub struct Points(pub f64);

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.0.abs();
        if (1e-12..1e-4).contains(&size) {
            return f.pad(&format!("{:.2e}", self.0));
        }
        let text = format!("{size:.*}", if size < 1000.0 { 6 } else { 2 });
        let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
        let (sign, whole) = (if self.0 < 0.0 { "-" } else { "" }, with_commas(whole));
        f.pad(format!("{sign}{whole}.{decimals}").trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_short_and_exact() {
        let shown =
            [0.0, 100.0, 12.5, 0.1 + 0.2, -1234567.891, 1e15].map(|it| Points(it).to_string());
        assert_eq!(shown, ["0", "100", "12.5", "0.3", "-1,234,567.89", "1,000,000,000,000,000"]);
    }

    #[test]
    fn a_tiny_score_is_not_shown_as_zero() {
        assert_eq!(Points(1e-7).to_string(), "1.00e-7");
    }

    #[test]
    fn a_relative_score_is_below_one_only_if_it_is_worse() {
        use Objective::{Max, Min};
        let table = [
            (Max, 1.0, 4.0, 0.25),
            (Min, 4.0, 1.0, 0.25),
            (Min, 0.0, 0.0, 1.0),
            (Min, 2.0, 0.0, 0.0),
        ];
        for (objective, score, best, relative) in table {
            assert_eq!(objective.relative(score, best), relative);
        }
    }
}
