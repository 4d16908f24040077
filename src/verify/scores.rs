//! Whether a solution's scores are those that are expected of it.

use crate::event::VerifyStatus;
use crate::model::{
    ExpectedScore, GroupScore, Objective, Points, Problem, Scorecard, Verdict, Wanted, escaped,
    is_same_score,
};

pub fn status(
    problem: &Problem,
    expected: &[ExpectedScore],
    scorecard: Option<&Scorecard>,
) -> VerifyStatus {
    for ExpectedScore { group, wanted } in expected {
        let Some(scorecard) = scorecard else {
            return VerifyStatus::Error(format!(
                "a score is expected, but {} has no points; give it groups or an objective, or expect a verdict",
                problem.id
            ));
        };
        let (actual, place) = match group {
            None => (&scorecard.total, String::new()),
            Some(name) if let Some(group) = scorecard.group(name) => (group, format!(" on {name}")),
            Some(name) => {
                let name = escaped(name);
                return VerifyStatus::Error(format!(
                    "a score is expected on `{name}`, which is not a group"
                ));
            }
        };
        let Some(score) = actual.score else {
            return VerifyStatus::NotJudged(format!(
                "its score{place} depends on a case that was not checked"
            ));
        };
        if let Some((wanted, got)) = difference(problem, wanted, actual, score) {
            let reason = format!("expected {wanted}{place}, but got {got}");
            return VerifyStatus::Missed { reason, case: None };
        }
    }
    VerifyStatus::Met
}

/// What was wanted and what it got, unless they agree.
fn difference(
    problem: &Problem,
    wanted: &Wanted,
    actual: &GroupScore,
    score: f64,
) -> Option<(String, String)> {
    let got = Points(score).to_string();
    let verdict = actual.verdict.unwrap_or(Verdict::Ac);
    match *wanted {
        Wanted::Between(low, high) if is_same_score(score, score.max(low).min(high)) => None,
        Wanted::Between(low, high) if low == high => {
            Some((format!("the score {}", Points(low)), got))
        }
        Wanted::Between(low, high) => {
            Some((format!("a score from {} to {}", Points(low), Points(high)), got))
        }
        Wanted::Verdict(verdicts) if verdicts.contains(&verdict) => None,
        Wanted::Verdict(verdicts) => Some((verdicts[0].to_string(), verdict.to_string())),
        Wanted::Partial if verdict != Verdict::Ac && score <= 0.0 => {
            Some(("a partial score".into(), format!("{verdict}, with no points")))
        }
        Wanted::Partial => {
            let is_best = best(problem).is_some_and(|best| is_same_score(score, best));
            is_best.then(|| ("a partial score".into(), format!("the full score of {got}")))
        }
    }
}

fn best(problem: &Problem) -> Option<f64> {
    let scoring = problem.scoring.as_ref()?;
    let total = scoring.groups.last()?;
    match scoring.objective {
        Objective::Max => total.max,
        Objective::Min => Some(*total.legacy.as_ref()?.range.start()),
    }
}
