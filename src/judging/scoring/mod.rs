//! From the results of a solution's cases to the scores of its groups. A score that depends on a
//! case that was not run or not checked stays unknown.

mod custom_grader;
mod legacy;
mod rejections;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use custom_grader::CustomGrader;
pub use rejections::Rejections;

use super::harness::Harness;
use crate::model::{
    Aggregate, CaseResult, CaseScore, GroupScore, Judgement, Member, Points, Problem, Scorecard,
    ScoredGroup, Scoring, Verdict, is_same_score,
};

/// None for a problem that has no scores.
pub fn scorecard(
    harness: &Harness,
    problem: &Problem,
    grader: Option<&CustomGrader>,
    results: &[Arc<CaseResult>],
) -> Result<Option<Scorecard>> {
    if problem.options.objective.is_some() {
        return Ok(Some(Scorecard { groups: Vec::new(), total: sum_of(results) }));
    }
    let Some(scoring) = &problem.scoring else { return Ok(None) };
    let checked = results.iter().filter(|result| result.verdict().is_checked());
    let cases = checked.map(|result| (result.case.name.as_str(), &result.judgement)).collect();
    let mut tally = Tally {
        scoring,
        cases,
        groups: vec![GroupScore::default(); scoring.groups.len()],
        passes: vec![None; scoring.groups.len()],
    };
    for &index in &scoring.order {
        let group = &scoring.groups[index];
        let score = match &group.legacy {
            Some(grading) => {
                let members = group
                    .members
                    .iter()
                    .map(|member| tally.legacy_member(member, grading.reject_score));
                let run_custom = |flags: &[String], input: &[legacy::Grade]| {
                    grader.context("the package has no grader")?.run(harness, flags, input)
                };
                legacy::grade(group, grading, members, run_custom)?
            }
            None => tally.score(index)?,
        };
        let (name, max, is_shown) = (group.name.clone(), group.max, group.is_shown);
        tally.groups[index] = GroupScore { name, max, is_shown, ..score };
    }
    let mut groups = tally.groups;
    let mut total = groups.pop().unwrap_or_default();
    // A legacy package gives no score to a solution that it does not accept.
    if scoring.groups.last().is_some_and(|group| group.legacy.is_some())
        && total.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    {
        total.score = Some(0.0);
    }
    Ok(Some(Scorecard { groups, total }))
}

/// A case that fails adds nothing.
fn sum_of(results: &[Arc<CaseResult>]) -> GroupScore {
    let verdicts = || results.iter().map(|result| result.verdict());
    let scores = results.iter().filter_map(|result| result.judgement.score);
    let sum = scores.fold(0.0, |sum, score| sum + score.points);
    let is_known = verdicts().all(Verdict::is_checked) && sum.is_finite();
    let verdict = Verdict::of_group(verdicts());
    GroupScore { score: is_known.then_some(sum), verdict, ..GroupScore::default() }
}

struct Tally<'a> {
    scoring: &'a Scoring,
    cases: HashMap<&'a str, &'a Judgement>,
    /// Those that have been scored so far.
    groups: Vec<GroupScore>,
    /// For each, whether all its cases are AC and all that it requires pass.
    passes: Vec<Option<bool>>,
}

impl Tally<'_> {
    fn score(&mut self, index: usize) -> Result<GroupScore> {
        let group @ ScoredGroup { name, members, requires, .. } = &self.scoring.groups[index];
        let members_pass = all(members.iter().map(|member| self.member_passes(member)));
        let required_pass = all(requires.iter().map(|required| self.passes[*required]));
        self.passes[index] = all([members_pass, required_pass]);

        let scores = Vec::from_iter(members.iter().map(|member| self.member_score(member)));
        let own = match group.aggregate {
            Aggregate::PassFail => {
                members_pass.and_then(|pass| group.max.map(|max| max * f64::from(pass)))
            }
            // No score is negative, so nothing that is still unknown could change it.
            Aggregate::Min if scores.contains(&Some(0.0)) => Some(0.0),
            aggregate => {
                scores.into_iter().collect::<Option<Vec<_>>>().map(|all| aggregate.of(&all))
            }
        };
        if let (Some(score), Some(max)) = (own, group.max) {
            ensure!(
                score <= max || is_same_score(score, max),
                "the group {name} scores {}, over its maximum of {}; correct its points",
                Points(score),
                Points(max)
            );
        }
        let blocker = requires.iter().find(|required| self.passes[**required] == Some(false));
        let verdicts = members.iter().map(|member| self.member_verdict(member));
        Ok(GroupScore {
            score: match required_pass {
                Some(true) => own,
                Some(false) => Some(0.0),
                None => own.filter(|score| *score == 0.0),
            },
            verdict: verdicts.collect::<Option<Vec<_>>>().and_then(Verdict::of_group),
            blocked_by: blocker.map(|blocker| self.scoring.groups[*blocker].name.clone()),
            ..GroupScore::default()
        })
    }

    fn member_passes(&self, member: &Member) -> Option<bool> {
        match member {
            Member::Case { name, .. } => {
                Some(self.cases.get(name.as_str())?.verdict == Verdict::Ac)
            }
            Member::Group(index) => self.passes[*index],
        }
    }

    fn member_verdict(&self, member: &Member) -> Option<Verdict> {
        match member {
            Member::Case { name, .. } => Some(self.cases.get(name.as_str())?.verdict_in_package()),
            Member::Group(index) => self.groups[*index].verdict,
        }
    }

    fn member_score(&self, member: &Member) -> Option<f64> {
        let (name, points) = match member {
            Member::Group(index) => return self.groups[*index].score,
            Member::Case { points: Some(0.0), .. } => return Some(0.0),
            Member::Case { name, points } => (name, *points),
        };
        let judgement = self.cases.get(name.as_str())?;
        match (judgement.score, points) {
            (Some(score), Some(points)) => Some(score.fraction()? * points),
            (Some(score), None) => Some(score.points),
            (None, _) if judgement.verdict == Verdict::Ac => points,
            (None, _) => Some(0.0),
        }
    }

    fn legacy_member(&self, member: &Member, reject_score: f64) -> Option<legacy::Grade> {
        let verdict = self.member_verdict(member)?;
        let score = match member {
            Member::Group(index) => self.groups[*index].score?,
            Member::Case { name, points } => match self.cases[name.as_str()].score {
                Some(CaseScore { points, .. }) => points,
                None if verdict == Verdict::Ac => (*points)?,
                None => reject_score,
            },
        };
        Some(legacy::Grade { verdict, score })
    }
}

/// False if any is false, and else unknown if any is unknown.
fn all(values: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let rank = |value: &Option<bool>| (*value != Some(false), value.is_some());
    values.into_iter().min_by_key(rank).unwrap_or(Some(true))
}
