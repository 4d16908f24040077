//! Grading one group of a legacy ICPC package.

use anyhow::{Context, Result, ensure};

use crate::model::{
    GroupGrader, GroupScore, LegacyGrading, Points, ScoredGroup, Verdict, VerdictRule,
    is_same_score,
};

/// The result of a case or a group, as a grader reads and writes it.
#[derive(Clone, Copy)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

const WORST_FIRST: [Verdict; 5] =
    [Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa];

/// A member is None if its result is not known.
pub fn grade(
    group: &ScoredGroup,
    grading: &LegacyGrading,
    members: impl Iterator<Item = Option<Grade>>,
    run_custom: impl Fn(&[String], &[Grade]) -> Result<Grade>,
) -> Result<GroupScore> {
    let Some(counted) = counted(grading, members) else { return Ok(GroupScore::default()) };
    let name = if group.name.is_empty() { "data" } else { &group.name };
    let Grade { verdict, score } = match grading.grader {
        GroupGrader::Custom(ref flags) => {
            run_custom(flags, &counted).with_context(|| format!("cannot grade {name}"))?
        }
        GroupGrader::Default { verdict: rule, accepts_any, .. } => {
            let verdicts = Vec::from_iter(counted.iter().map(|grade| grade.verdict));
            let failure = match rule {
                _ if accepts_any && verdicts.contains(&Verdict::Ac) => None,
                VerdictRule::AlwaysAccept => None,
                VerdictRule::FirstError => verdicts.into_iter().find(|it| *it != Verdict::Ac),
                VerdictRule::WorstError => WORST_FIRST.into_iter().find(|it| verdicts.contains(it)),
            };
            let scores = Vec::from_iter(counted.iter().map(|grade| grade.score));
            Grade { verdict: failure.unwrap_or(Verdict::Ac), score: group.aggregate.of(&scores) }
        }
    };
    let (low, high) = (*grading.range.start(), *grading.range.end());
    ensure!(
        verdict != Verdict::Ac || is_same_score(score, score.clamp(low, high)),
        "the group {name} scores {}, outside its range of {} to {}; correct its testdata.yaml",
        Points(score),
        Points(low),
        Points(high),
    );
    Ok(GroupScore { score: Some(score), verdict: Some(verdict), ..GroupScore::default() })
}

/// The members that the grader reads, if all of those are known.
fn counted(
    grading: &LegacyGrading,
    members: impl Iterator<Item = Option<Grade>>,
) -> Option<Vec<Grade>> {
    let mut counted = Vec::new();
    for member in members {
        counted.push(member);
        if grading.stops_at_rejection && member?.verdict != Verdict::Ac {
            break;
        }
    }
    if let GroupGrader::Default { ignores_sample: true, .. } = grading.grader {
        counted.drain(..counted.len().saturating_sub(1));
    }
    counted.into_iter().collect()
}
