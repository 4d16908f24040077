//! The values of `[expect]` in `problem.toml`.

use serde::Deserialize;
use toml::Value;

use super::toml_values::{score, text};
use crate::model::{Expectation, ExpectedScore, Verdict, Wanted};

/// Verdicts, a score, or a table with both.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Value")]
pub struct ExpectValue(pub Expectation);

impl TryFrom<Value> for ExpectValue {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let is_score = |value: &Value| score(value.clone()).is_ok();
        let (verdicts, scores) = match value {
            Value::Table(mut table) => {
                let parts = (table.remove("verdict"), table.remove("score"));
                if !table.is_empty() || parts == (None, None) {
                    return Err("the keys of an expectation are `verdict` and `score`".into());
                }
                parts
            }
            Value::Array(ref list) if list.first().is_some_and(is_score) => (None, Some(value)),
            _ if is_score(&value) => (None, Some(value)),
            _ => (Some(value), None),
        };
        let mut expectation =
            verdicts.map_or(Ok(Expectation::new(&Verdict::ANY, &[])), of_verdicts)?;
        let wanted = scores.map(of_scores).transpose()?;
        expectation.scores.extend(wanted.map(|wanted| ExpectedScore { group: None, wanted }));
        Ok(Self(expectation))
    }
}

/// One verdict that must occur, or a list of those that may.
fn of_verdicts(value: Value) -> Result<Expectation, String> {
    Ok(match value {
        Value::Array(list) if !list.is_empty() => {
            let verdicts: Result<Vec<Verdict>, _> =
                list.into_iter().map(|one| text(one).parse()).collect();
            Expectation::new(&verdicts?, &[])
        }
        one => match text(one).parse()? {
            Verdict::Ac => Expectation::new(&[Verdict::Ac], &[]),
            verdict => Expectation::new(&[Verdict::Ac, verdict], &[verdict]),
        },
    })
}

/// One score, or the lowest and the highest.
fn of_scores(value: Value) -> Result<Wanted, String> {
    let Value::Array(list) = value else { return score(value).map(|it| Wanted::Between(it, it)) };
    match list.into_iter().map(score).collect::<Result<Vec<_>, _>>()?[..] {
        [low, high] if low <= high => Ok(Wanted::Between(low, high)),
        _ => Err("a range of scores has the lowest and the highest, as in [30, 50]".into()),
    }
}
