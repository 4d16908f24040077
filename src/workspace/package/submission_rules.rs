//! The entries of `submissions.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_norway::Value;

use super::yaml_files::number;
use crate::disk::shown;
use crate::model::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{Expectation, ExpectedScore, Problem, Requirement, Wanted};
use crate::workspace::glob::Glob;

/// The format has no MLE or OLE. The first is a run-time error there, and systems count the
/// second as that or as a wrong answer.
pub fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.trim().to_uppercase().replace('_', "-").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa, Ole],
        "TLE" | "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => &[Tle],
        "RTE" | "RUN-TIME-ERROR" | "RUN-ERROR" => &[Re, Mle, Ole],
        "OUTPUT-LIMIT" => &[Ole],
        "COMPILER-ERROR" => &[Verdict::Ce],
        _ => return None,
    })
}

/// One entry of `submissions.yaml`. A key that the format does not define names a group of cases.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SubmissionRule {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    use_for_time_limit: Value,
    score: Value,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl SubmissionRule {
    /// A folder's own entry changes its defaults, and any other entry adds to them.
    pub fn apply(
        &self,
        expectation: &mut Expectation,
        is_own: bool,
        problem: &mut Problem,
        file: &Path,
    ) -> Result<()> {
        let Expectation { requirements, scores, .. } = expectation;
        let anything = Expectation::new(&Verdict::ANY, &[]).requirements.remove(0);
        match requirements.first_mut().filter(|_| is_own) {
            Some(usual) => *usual = self.applied_to(usual.clone())?,
            None => requirements.push(self.applied_to(anything.clone())?),
        }
        scores.extend(self.score()?.map(|wanted| ExpectedScore { group: None, wanted }));
        for (key, value) in &self.rest {
            match key.as_str() {
                "authors" | "model_solution" => {}
                "message" => {
                    let warning =
                        format!("{}: `{key}` is not supported, and is ignored", shown(file));
                    problem.warnings.push(warning);
                }
                pattern => {
                    let glob = Glob::new(pattern)?;
                    let names = problem.cases.iter().map(|case| &case.name);
                    let cases = Some(names.filter(|name| glob.covers(name)).cloned().collect());
                    let mut inner: Self = serde_norway::from_value(value.clone())?;
                    if inner.use_for_time_limit.is_null() && self.use_for_time_limit == false {
                        inner.use_for_time_limit = false.into();
                    }
                    requirements.push(inner.applied_to(Requirement { cases, ..anything.clone() })?);
                    let Some(wanted) = inner.score()? else { continue };
                    let groups = problem.scoring.iter().flat_map(|scoring| &scoring.groups);
                    let mut names = Vec::from_iter(
                        groups.map(|it| it.name.as_str()).filter(|it| glob.matches(it)),
                    );
                    if names.is_empty() {
                        names.push(pattern);
                    }
                    let expected = |name: &str| ExpectedScore {
                        group: Some(name.into()),
                        wanted: wanted.clone(),
                    };
                    scores.extend(names.into_iter().map(expected));
                }
            }
        }
        Ok(())
    }

    fn score(&self) -> Result<Option<Wanted>> {
        let (low, high) = match &self.score {
            Value::Null => return Ok(None),
            Value::Sequence(list) if let [low, high] = &list[..] => (low, high),
            one => (one, one),
        };
        let read = |value| number(value).context("`score` must be a number, or a list of two");
        Ok(Some(Wanted::Between(read(low)?, read(high)?)))
    }

    /// What it leaves out stays as in `usual`.
    fn applied_to(&self, usual: Requirement) -> Result<Requirement> {
        let read = |names: &Option<Vec<String>>, usual: Vec<Verdict>| -> Result<Vec<Verdict>> {
            let Some(names) = names else { return Ok(usual) };
            let each = names.iter().map(|name| {
                verdicts(name).with_context(|| format!("`{name}` is not AC, WA, TLE or RTE"))
            });
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        };
        let mut permitted = read(&self.permitted, usual.permitted)?;
        let mut required = read(&self.required, usual.required)?;
        match &self.use_for_time_limit {
            Value::Null | Value::Bool(_) => {}
            bound if bound == "lower" => permitted.retain(|verdict| *verdict != Tle),
            bound if bound == "upper" => required = vec![Tle],
            _ => bail!("`use_for_time_limit` must be true, false, lower or upper"),
        }
        let sets_time_limit = self.use_for_time_limit != false && !permitted.contains(&Tle);
        Ok(Requirement { cases: usual.cases, permitted, required, sets_time_limit })
    }
}
