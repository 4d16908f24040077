//! The `Score = N` that the tools of a heuristic contest print.

use crate::model::parse_score;

/// What a scorer or a tester has printed.
pub struct ScoreLine<'a> {
    /// The text after `=`, if that is no number.
    pub score: Result<f64, &'a str>,
    /// The other lines, such as why the output is not valid.
    pub rest: String,
}

impl<'a> ScoreLine<'a> {
    /// The last such line counts.
    pub fn find(printed: &'a str) -> Option<Self> {
        let value = |line: &'a str| {
            let (name, value) = line.split_once('=')?;
            name.trim().eq_ignore_ascii_case("score").then(|| value.trim())
        };
        let text = printed.lines().rev().find_map(value)?;
        let rest = Vec::from_iter(printed.lines().filter(|line| value(line).is_none())).join("\n");
        Some(Self { score: parse_score(text).ok_or(text), rest })
    }

    /// These tools exit with 0 whatever happens, and give 0 or -1 to an output that is not valid.
    pub fn is_rejection(&self) -> bool {
        self.score.is_ok_and(|score| score <= 0.0)
    }
}
