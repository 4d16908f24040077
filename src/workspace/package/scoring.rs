//! The scores of a 2025-09 package: `secret` has either cases, or one level of groups.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::group_files::{GroupFiles, GroupYaml};
use super::yaml_files::{Words, keyword, number};
use crate::disk::shown;
use crate::model::{
    Aggregate, Case, Member, Points, ScoreScale, ScoredGroup, Scoring, escaped, is_same_score,
};
use crate::workspace::walk::files_in;

const SAMPLE: &str = "sample";
const SECRET: &str = "secret";
const SECRET_MAX: f64 = 100.0;

/// It also sets the scale of each of `cases`.
pub fn scoring(cases: &mut [&mut Case], files: &mut GroupFiles) -> Result<Scoring> {
    let folder = files.data.join(SECRET);
    let top = files.of_folder(&folder)?.unwrap_or_else(|| {
        Rc::new(GroupYaml { file: folder.join("test_group.yaml"), ..GroupYaml::default() })
    });
    let mut listed = Vec::new();
    for child in files_in(&folder).iter().filter(|child| child.is_dir()) {
        let name = escaped(child.file_name().unwrap_or_default().as_encoded_bytes());
        listed.extend(files.of_folder(child)?.map(|yaml| (format!("{SECRET}/{name}"), yaml)));
    }

    let (mut groups, mut yamls) = (Vec::new(), Vec::new());
    let samples = cases.iter().filter(|case| is_below(case, SAMPLE));
    let members =
        Vec::from_iter(samples.map(|it| Member::Case { name: it.name.clone(), points: None }));
    let is_shown = !members.is_empty();
    let (name, aggregate) = (SAMPLE.into(), Aggregate::PassFail);
    groups.push(ScoredGroup {
        name,
        members,
        aggregate,
        max: Some(0.0),
        is_shown,
        ..ScoredGroup::default()
    });
    for (name, yaml) in &listed {
        groups.push(of_cases(name, yaml, cases).with_context(|| unusable(yaml))?);
        yamls.push(yaml);
    }
    let secret = match listed.is_empty() {
        true => of_cases(SECRET, &top, cases),
        false => of_groups(&top, &groups, cases),
    };
    groups.push(secret.with_context(|| unusable(&top))?);
    yamls.push(&top);

    for (index, yaml) in (1..).zip(&yamls) {
        let in_draft = Words::from(yaml.scoring["require_pass"].clone());
        for name in yaml.require_pass.0.iter().chain(&in_draft.0) {
            let is_it = |group: &ScoredGroup| group.name == name.trim_end_matches('/');
            let required = groups.iter().position(is_it).with_context(|| {
                let name = escaped(name);
                format!("{}: require_pass names `{name}`, which is not a group; write it like secret/group1", unusable(yaml))
            })?;
            groups[index].requires.push(required);
        }
    }
    let names = Vec::from_iter(groups.iter().map(|group| group.name.clone()));
    Scoring::new(groups).map_err(|cycle| {
        let path = Vec::from_iter(cycle.iter().map(|index| names[*index].as_str())).join(" needs ");
        anyhow!("{}: require_pass has a cycle: {path}; remove one", unusable(yamls[cycle[0] - 1]))
    })
}

fn unusable(yaml: &GroupYaml) -> String {
    format!("cannot use the scores of {}", shown(&yaml.file))
}

fn is_below(case: &Case, group: &str) -> bool {
    Path::new(case.folder()).starts_with(group)
}

fn of_cases(name: &str, yaml: &GroupYaml, cases: &mut [&mut Case]) -> Result<ScoredGroup> {
    let own = Vec::from_iter(cases.iter_mut().filter(|case| is_below(case, name)));
    ensure!(!own.is_empty(), "the group {name} has no cases; add one, or remove the group");
    let (aggregate, mut max) = aggregate_and_max(name, yaml)?;
    let shares = if aggregate == Aggregate::Sum { own.len() as f64 } else { 1.0 };
    if !yaml.scoring["score"].is_null() {
        max = Some(number(&yaml.scoring["score"])? * shares);
    }
    let points = max.map(|max| max / shares);
    let scale = match (aggregate, points) {
        (Aggregate::PassFail, None) => bail!("the pass-fail group {name} needs a max_score"),
        (Aggregate::PassFail, Some(_)) => ScoreScale::Forbidden,
        (_, None) => ScoreScale::Unbounded,
        (_, Some(points)) => ScoreScale::OutOf(points),
    };
    let mut members = Vec::new();
    for case in own {
        case.scale = Some(scale);
        members.push(Member::Case { name: case.name.clone(), points });
    }
    Ok(ScoredGroup {
        name: name.into(),
        members,
        aggregate,
        max,
        is_shown: true,
        ..ScoredGroup::default()
    })
}

/// `groups` are the samples, and then those of `secret`.
fn of_groups(yaml: &GroupYaml, groups: &[ScoredGroup], cases: &[&mut Case]) -> Result<ScoredGroup> {
    let (aggregate, max) = aggregate_and_max(SECRET, yaml)?;
    let is_grouped = |case: &Case| groups.iter().any(|group| is_below(case, &group.name));
    if let Some(case) = cases.iter().find(|case| !is_grouped(case)) {
        bail!("the case {} is in no group; move it into one", case.name);
    }
    let maxima: Option<Vec<f64>> = groups[1..].iter().map(|group| group.max).collect();
    match (max, maxima) {
        (None, _) => ensure!(aggregate != Aggregate::PassFail, "pass-fail needs a max_score"),
        (Some(_), _) if aggregate == Aggregate::PassFail => {}
        (Some(_), None) => {
            bail!("a group has no max_score; give it one, or make this one unbounded")
        }
        (Some(max), Some(maxima)) => ensure!(
            is_same_score(aggregate.of(&maxima), max),
            "the max_score of its groups add up to {}, not {}; correct them, or its own",
            Points(aggregate.of(&maxima)),
            Points(max),
        ),
    }
    let members = (1..groups.len()).map(Member::Group).collect();
    Ok(ScoredGroup { name: SECRET.into(), members, aggregate, max, ..ScoredGroup::default() })
}

fn aggregate_and_max(name: &str, yaml: &GroupYaml) -> Result<(Aggregate, Option<f64>)> {
    let is_secret = name == SECRET;
    let stated = [&yaml.score_aggregation, &yaml.scoring["aggregation"]]
        .into_iter()
        .find(|it| !it.is_null());
    let aggregate = match stated.map(keyword).as_deref() {
        None if is_secret => Aggregate::Sum,
        None | Some("pass-fail") => Aggregate::PassFail,
        Some("sum") => Aggregate::Sum,
        Some("min") => Aggregate::Min,
        Some(_) => bail!("score_aggregation must be pass-fail, sum or min"),
    };
    let max = match &yaml.max_score {
        value if value.is_null() => is_secret.then_some(SECRET_MAX),
        value if keyword(value) == "unbounded" => None,
        value => Some(number(value).context("max_score must be a number, or unbounded")?),
    };
    ensure!(max.is_none_or(|max| max >= 0.0), "max_score must not be negative");
    Ok((aggregate, max))
}
