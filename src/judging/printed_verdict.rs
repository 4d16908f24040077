//! Signs that a checker prints its verdict, instead of giving it by its exit status.

use serde::{Deserialize, Serialize};

use crate::model::is_usage;

/// What a checker does with an output that cannot be right.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum OnJunk {
    Rejects,
    /// With the convention that it seems to follow.
    Accepts(Option<PrintedVerdict>),
    /// It crashes on junk, or was shown none, so only what it prints can tell.
    #[default]
    Unknown,
}

/// A convention under which a checker always exits with 0, and prints its verdict instead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PrintedVerdict {
    /// A fraction of the points, below 1.
    Cms,
    /// `WRONG`, or `OK` with a percentage below 100 on the third line.
    Sinol,
    /// `Score = N`.
    Scorer,
    /// `WA`, `wrong answer` and the like.
    Words,
    /// It refuses its arguments.
    Usage,
}

impl PrintedVerdict {
    /// Recognises what does not mean "accepted".
    pub fn of(stdout: &str, stderr: &str) -> Option<Self> {
        let lines: Vec<&str> = stdout.trim().lines().map(str::trim).collect();
        let is_below = |line: &str, full: f64| line.parse().is_ok_and(|n| (0.0..full).contains(&n));
        let is_rejection = |line: &str| {
            let line = line.trim().to_lowercase();
            ["wa", "wrong answer", "incorrect", "rejected"].iter().any(|word| {
                line.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            })
        };
        let mut all = stdout.lines().chain(stderr.lines());
        match lines[..] {
            [score] if is_below(score, 1.0) => Some(Self::Cms),
            ["WRONG", ..] => Some(Self::Sinol),
            ["OK", _, percent] if is_below(percent, 100.0) => Some(Self::Sinol),
            _ if is_usage(stdout) || is_usage(stderr) => Some(Self::Usage),
            _ if all.clone().any(|line| line.to_lowercase().starts_with("score =")) => {
                Some(Self::Scorer)
            }
            _ => all.any(is_rejection).then_some(Self::Words),
        }
    }

    /// Completes "the checker …".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Cms => "prints a score, so it probably follows the CMS protocol",
            Self::Sinol => "prints OK or WRONG, so it probably follows the Sinol protocol",
            Self::Scorer => "prints a score, so it is probably a heuristic contest's scorer",
            Self::Words => "prints its verdict, which the testlib protocol does not read",
            Self::Usage => "prints its usage, so it does not follow the testlib protocol",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_does_not_mean_accepted_is_a_printed_verdict() {
        use PrintedVerdict::*;
        let table = [
            ("0.0\n", Some(Cms)),
            ("0.5", Some(Cms)),
            ("1.0\n", None),
            ("WRONG\ntoo long\n0\n", Some(Sinol)),
            ("OK\nfine\n40\n", Some(Sinol)),
            ("OK\nfine\n100\n", None),
            ("Score = 12\n", Some(Scorer)),
            ("WA: line 1\n", Some(Words)),
            ("was right\n", None),
            ("Usage: check IN OUT\n", Some(Usage)),
            ("", None),
        ];
        for (stdout, expected) in table {
            assert_eq!(PrintedVerdict::of(stdout, ""), expected, "{stdout}");
        }
    }
}
