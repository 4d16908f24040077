//! Verdicts, and the reason that goes with one.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::CaseScore;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// A clean run with no answer to compare, which is never a pass.
    Ran,
    /// The jury or the harness failed, which is never the solution's fault.
    Je,
}

impl Verdict {
    /// Every verdict that blames a solution for one case.
    pub const FAILURES: [Self; 5] = [Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    /// Every verdict that a solution can get on a case that is checked.
    pub const ANY: [Self; 6] = [Self::Ac, Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    /// Whether it says that the solution is right or wrong.
    pub fn is_checked(self) -> bool {
        !matches!(self, Self::Ran | Self::Je)
    }

    /// Whether a person needs to know why: the solution failed, or the judging did.
    pub fn is_trouble(self) -> bool {
        !matches!(self, Self::Ac | Self::Ran)
    }

    /// The verdict of a group: its first failure or error, else AC if anything was checked.
    pub fn of_group(verdicts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let rank = |verdict: &Self| (!verdict.is_trouble(), *verdict == Self::Ran);
        verdicts.into_iter().min_by_key(rank)
    }

    /// `AC or TLE`.
    pub fn either(verdicts: &[Self]) -> String {
        let mut names: Vec<String> = verdicts.iter().map(Self::to_string).collect();
        names.sort();
        names.dedup();
        names.join(" or ")
    }

    pub fn because(self, message: impl Into<String>) -> Judgement {
        Judgement { verdict: self, message: message.into(), hint: None, score: None }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.trim().to_uppercase().as_str() {
            "AC" => Self::Ac,
            "WA" => Self::Wa,
            "TLE" => Self::Tle,
            "MLE" => Self::Mle,
            "OLE" => Self::Ole,
            "RE" | "RTE" => Self::Re,
            "CE" => Self::Ce,
            _ => return Err(format!("`{text}` is not one of AC, WA, TLE, MLE, OLE, RE and CE")),
        })
    }
}

/// A verdict with its reason. The texts are safe to print.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: String,
    /// What to try next, such as the setting that accepts a near miss.
    pub hint: Option<String>,
    pub score: Option<CaseScore>,
}

impl Judgement {
    /// Whether the output went unchecked because of something that the user has to fix.
    pub fn needs_fixing(&self) -> bool {
        self.verdict == Verdict::Ran && self.hint.is_some()
    }

    /// Whether the output is valid, but got less than the full score.
    pub fn is_partial(&self) -> bool {
        self.verdict == Verdict::Wa && self.score.is_some()
    }

    /// An ICPC package counts a partial score as accepted.
    pub fn verdict_in_package(&self) -> Verdict {
        if self.is_partial() { Verdict::Ac } else { self.verdict }
    }

    pub fn with_score(self, score: CaseScore) -> Self {
        Self { score: Some(score), ..self }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}
