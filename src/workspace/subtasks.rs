//! The `[groups]` of `problem.toml`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::glob::Glob;
use super::toml_errors::error_at;
use super::toml_values::{ListValue, PointsValue};
use crate::disk::{self, shown};
use crate::model::{
    Aggregate, Case, Member, Points, Problem, ScoredGroup, Scoring, did_you_mean, escaped,
    is_same_score,
};

/// Each is matched against every case.
const MOST_GROUPS: usize = 1000;
const USUAL_TOTAL: f64 = 100.0;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSettings {
    points: PointsValue,
    cases: Option<ListValue>,
    requires: Option<ListValue>,
    aggregate: Option<AggregateValue>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct AggregateValue(Aggregate);

impl TryFrom<String> for AggregateValue {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "min" => Ok(Self(Aggregate::Min)),
            "mean" => Ok(Self(Aggregate::Mean)),
            _ => Err(format!("`{text}` is not an aggregate; use \"min\" or \"mean\"")),
        }
    }
}

/// `file` is the `problem.toml` that `groups` and `max_score` are from.
pub fn scoring(
    problem: &mut Problem,
    file: &Path,
    groups: &BTreeMap<String, Spanned<GroupSettings>>,
    max_score: Option<&Spanned<PointsValue>>,
) -> Result<Scoring> {
    let mut listed = Vec::from_iter(groups);
    listed.sort_by_key(|(_, settings)| settings.span().start);
    let error = |offset: usize, message: String| match disk::read_text(file) {
        Ok(text) => error_at(file, &text, offset, &message),
        Err(error) => error,
    };
    let error_in = |index: usize, message| error(listed[index].1.span().start, message);
    if listed.len() > MOST_GROUPS {
        return Err(error_in(
            MOST_GROUPS,
            format!("there are over {MOST_GROUPS} groups; use fewer"),
        ));
    }

    let indexes: HashMap<&str, usize> =
        listed.iter().enumerate().map(|(index, (name, _))| (name.as_str(), index)).collect();
    let mut scored = Vec::new();
    for (index, (name, settings)) in listed.iter().enumerate() {
        let group = group(name, settings.get_ref(), &problem.cases, &indexes);
        scored.push(group.map_err(|message| error_in(index, format!("{message:#}")))?);
    }
    let total = ScoredGroup::total_of(&scored);
    let sum = total.max.unwrap_or_default();
    let added = format!("the points of the groups add up to {}", Points(sum));
    match max_score {
        Some(stated) if !is_same_score(sum, stated.get_ref().0) => {
            let stated_points = Points(stated.get_ref().0);
            let message = format!("{added}, not {stated_points}; correct them, or max_score");
            return Err(error(stated.span().start, message));
        }
        None if !is_same_score(sum, USUAL_TOTAL) => problem.warnings.push(format!(
            "{}: {added}, not {USUAL_TOTAL}; correct them, or put max_score = {sum} at the top",
            shown(file)
        )),
        _ => {}
    }
    scored.push(total);
    Scoring::new(scored).map_err(|cycle| {
        let names = Vec::from_iter(cycle.iter().map(|index| listed[*index].0.as_str()));
        let message = format!("`requires` has a cycle: {}; remove one", names.join(" requires "));
        error_in(cycle[0], message)
    })
}

fn group(
    name: &str,
    settings: &GroupSettings,
    cases: &[Case],
    indexes: &HashMap<&str, usize>,
) -> Result<ScoredGroup> {
    let index_of = |required: &String| {
        indexes.get(required.as_str()).copied().ok_or_else(|| {
            let advice = did_you_mean(required, indexes.keys());
            anyhow!("the group `{name}` requires `{required}`, which is not a group{advice}")
        })
    };
    let requires = settings.requires.iter().flat_map(|list| &list.0).map(index_of);
    let points = Some(settings.points.0);
    let member = |case: &Case| Member::Case { name: case.name.clone(), points };
    Ok(ScoredGroup {
        name: escaped(name),
        members: cases_of(name, settings, cases)?.into_iter().map(member).collect(),
        aggregate: settings.aggregate.map_or(Aggregate::Min, |aggregate| aggregate.0),
        max: points,
        requires: requires.collect::<Result<_>>()?,
        is_shown: true,
        legacy: None,
    })
}

fn cases_of<'a>(name: &str, settings: &GroupSettings, all: &'a [Case]) -> Result<Vec<&'a Case>> {
    let is_in = |folder: &str, case: &Case| Path::new(&case.name).starts_with(folder);
    let example = all.first().map_or("", |case| &case.name);
    let Some(ListValue(patterns)) = &settings.cases else {
        let found = Vec::from_iter(all.iter().filter(|case| is_in(name, case)));
        if found.is_empty() {
            let advice = did_you_mean(name, all.iter().map(Case::folder));
            bail!(
                "the group `{name}` has no cases; put them in a folder named {name}, \
                 or list them, as in cases = [\"{example}\"]{advice}"
            );
        }
        return Ok(found);
    };
    ensure!(!patterns.is_empty(), "the group `{name}` has no cases; list some in `cases`");
    let mut is_chosen = vec![false; all.len()];
    for pattern in patterns {
        let glob = Glob::new(pattern.trim().trim_end_matches('/'))?;
        let mut matches = (0..all.len()).filter(|index| glob.covers(&all[*index].name)).peekable();
        ensure!(
            matches.peek().is_some(),
            "the group `{name}` has no cases that match `{pattern}`; they have names like `{example}`"
        );
        matches.for_each(|index| is_chosen[index] = true);
    }
    Ok(all
        .iter()
        .zip(is_chosen)
        .filter_map(|(case, is_chosen)| is_chosen.then_some(case))
        .collect())
}
