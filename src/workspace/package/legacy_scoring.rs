//! The scores of a legacy package: every folder is a group, and a grader adds up its members.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use serde_norway::Value;

use super::group_files::{GroupFiles, GroupYaml};
use super::yaml_files::{Words, keyword, number};
use crate::disk::shown;
use crate::model::{
    Aggregate, Case, GroupGrader, LegacyGrading, Member, Objective, ScoreScale, ScoredGroup,
    VerdictRule, escaped,
};

/// Each group comes after its members. It also sets the scale of each of `cases`.
pub fn groups(
    cases: &mut [&mut Case],
    files: &mut GroupFiles,
    objective: Objective,
) -> Result<Vec<ScoredGroup>> {
    let names = Vec::from_iter(cases.iter().map(|case| case.name.clone()));
    let mut tree = Tree { files, objective, groups: Vec::new(), scales: HashMap::new() };
    let folder = tree.files.data.clone();
    tree.add("", &folder, names.iter().map(String::as_str).collect())?;
    for case in cases {
        case.scale = tree.scales.get(case.folder()).copied();
    }
    Ok(tree.groups)
}

struct Tree<'a, 'b> {
    files: &'a mut GroupFiles<'b>,
    objective: Objective,
    groups: Vec<ScoredGroup>,
    /// By the name of the group.
    scales: HashMap<String, ScoreScale>,
}

impl Tree<'_, '_> {
    /// `cases` are all those below the folder.
    fn add(&mut self, name: &str, folder: &Path, cases: Vec<&str>) -> Result<Member> {
        let settings = self.files.above(folder)?;
        let accept_score = inherited(&settings, "accept_score", |it| &it.accept_score, number)?;
        let prefix = if name.is_empty() { String::new() } else { format!("{name}/") };
        // The format orders the members by their names, letter by letter.
        let mut children: BTreeMap<(&str, bool), Vec<&str>> = BTreeMap::new();
        for case in cases {
            let rest = &case[prefix.len()..];
            let child = rest.split_once('/').map_or((rest, false), |(folder, _)| (folder, true));
            children.entry(child).or_default().push(case);
        }
        let has_cases = children.keys().any(|(_, is_folder)| !is_folder);
        let mut members = Vec::new();
        for ((child, is_folder), below) in children {
            let name = format!("{prefix}{child}");
            members.push(match is_folder {
                true => self.add(&name, &folder.join(child), below)?,
                false => Member::Case { name, points: Some(accept_score.unwrap_or(1.0)) },
            });
        }

        let (mut grading, aggregate) = grading(&settings)?;
        // A group below the top has no sample to ignore, though it may inherit the flag.
        if let GroupGrader::Default { ignores_sample, .. } = &mut grading.grader {
            *ignores_sample &= name.is_empty();
        }
        let (low, high) = (*grading.range.start(), *grading.range.end());
        let is_max = self.objective == Objective::Max;
        // Only then does a group need the top of its range from every case.
        let has_full_score = is_max
            && matches!(grading.grader, GroupGrader::Default { .. })
            && matches!(aggregate, Aggregate::Min | Aggregate::Mean)
            && (low >= 0.0 && high > 0.0 && high.is_finite());
        let scale = if has_full_score { ScoreScale::OutOf(high) } else { ScoreScale::Graded };
        self.scales.insert(name.into(), scale);
        self.groups.push(ScoredGroup {
            name: name.into(),
            members,
            aggregate,
            max: Some(high).filter(|high| is_max && high.is_finite()),
            requires: Vec::new(),
            is_shown: match name.split_once('/') {
                None => name == "sample" || has_cases,
                Some((top, rest)) => top == "secret" && !rest.contains('/'),
            },
            legacy: Some(grading),
        });
        Ok(Member::Group(self.groups.len() - 1))
    }
}

fn grading(settings: &[Rc<GroupYaml>]) -> Result<(LegacyGrading, Aggregate)> {
    let is_second_of = |first: &'static str, second: &'static str| {
        move |value: &Value| match keyword(value) {
            word if word == first || word == second => Ok(word == second),
            _ => bail!("it must be {first} or {second}"),
        }
    };
    let continues =
        inherited(settings, "on_reject", |it| &it.on_reject, is_second_of("break", "continue"))?;
    let is_custom =
        inherited(settings, "grading", |it| &it.grading, is_second_of("default", "custom"))?;
    let read_grader = |value: &Value| match Words::from(value.clone()).0 {
        flags if is_custom == Some(true) => Ok((GroupGrader::Custom(flags), Aggregate::Sum)),
        flags => default_grader(&flags),
    };
    let grader = inherited(settings, "grader_flags", |it| &it.grader_flags, read_grader)?;
    let (grader, aggregate) = grader.map_or_else(|| read_grader(&Value::Null), Ok)?;
    let reject_score = inherited(settings, "reject_score", |it| &it.reject_score, number)?;
    let (low, high) = inherited(settings, "range", |it| &it.range, range)?
        .unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let grading = LegacyGrading {
        stops_at_rejection: continues != Some(true),
        reject_score: reject_score.unwrap_or(0.0),
        range: low..=high,
        grader,
    };
    Ok((grading, aggregate))
}

/// The key from the nearest of `settings` that has it.
fn inherited<T>(
    settings: &[Rc<GroupYaml>],
    key: &str,
    value: impl Fn(&GroupYaml) -> &Value,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<Option<T>> {
    let Some(nearest) = settings.iter().find(|it| !value(it).is_null()) else { return Ok(None) };
    read(value(nearest))
        .map(Some)
        .with_context(|| format!("cannot use `{key}` in {}", shown(&nearest.file)))
}

fn range(value: &Value) -> Result<(f64, f64)> {
    let ends = Words::from(value.clone()).0;
    let ends: Option<Vec<f64>> = ends.iter().map(|end| end.parse().ok()).collect();
    let Some(&[low, high]) = ends.as_deref() else {
        bail!("it must be two numbers, such as `0 100`")
    };
    ensure!(low <= high, "its first number must not be above its second");
    Ok((low, high))
}

/// Among flags that disagree, the last one counts.
fn default_grader(flags: &[String]) -> Result<(GroupGrader, Aggregate)> {
    let (mut verdict, mut aggregate) = (VerdictRule::WorstError, Aggregate::Sum);
    let (mut accepts_any, mut ignores_sample) = (false, false);
    for flag in flags {
        match flag.to_lowercase().as_str() {
            "worst_error" | "no_errors" => verdict = VerdictRule::WorstError,
            "first_error" => verdict = VerdictRule::FirstError,
            "always_accept" => verdict = VerdictRule::AlwaysAccept,
            "sum" => aggregate = Aggregate::Sum,
            "avg" => aggregate = Aggregate::Mean,
            "min" => aggregate = Aggregate::Min,
            "max" => aggregate = Aggregate::Max,
            "accept_if_any_accepted" => accepts_any = true,
            "ignore_sample" => ignores_sample = true,
            _ => bail!("the default grader has no flag `{}`; correct it", escaped(flag)),
        }
    }
    Ok((GroupGrader::Default { verdict, accepts_any, ignores_sample }, aggregate))
}
