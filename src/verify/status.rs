//! Whether a job's results meet an expectation.

use std::sync::Arc;

use super::scores;
use crate::event::VerifyStatus;
use crate::model::{CaseResult, Expectation, JobResult, Problem, Requirement, Verdict};

pub fn of(problem: &Problem, expectation: &Expectation, result: &JobResult) -> VerifyStatus {
    match result {
        JobResult::Error(message) => VerifyStatus::Error(message.clone()),
        JobResult::CompileError(messages) => of_compile_error(&expectation.requirements, messages),
        JobResult::Judged { scorecard: Some(Err(message)), .. } => {
            VerifyStatus::Error(message.clone())
        }
        JobResult::Judged { cases, scorecard } => {
            let scorecard = scorecard.as_ref().and_then(|scorecard| scorecard.as_deref().ok());
            let overall = scorecard.and_then(|scorecard| scorecard.total.verdict);
            match of_cases(expectation, cases) {
                VerifyStatus::Met => {}
                VerifyStatus::Missed { .. }
                    if overall.is_some_and(|verdict| expectation.overall.contains(&verdict)) => {}
                status => return status,
            }
            scores::status(problem, &expectation.scores, scorecard)
        }
    }
}

fn of_compile_error(requirements: &[Requirement], messages: &str) -> VerifyStatus {
    if requirements.iter().all(|requirement| requirement.permitted.contains(&Verdict::Ce)) {
        return VerifyStatus::Met;
    }
    let first_error = messages.lines().find(|line| line.to_lowercase().contains("error"));
    let reason = format!("it does not compile: {}", first_error.unwrap_or(messages.trim_end()));
    VerifyStatus::Missed { reason, case: None }
}

fn of_cases(expectation: &Expectation, results: &[Arc<CaseResult>]) -> VerifyStatus {
    if let Some(broken) = results.iter().find(|result| result.verdict() == Verdict::Je) {
        return VerifyStatus::Error(describe(broken));
    }
    let checked = || results.iter().filter(|result| result.verdict() != Verdict::Ran);
    if checked().next().is_none() {
        let reason = results.iter().map(|result| &result.judgement).find(|it| it.needs_fixing());
        return VerifyStatus::NotJudged(
            reason.map_or("no case has an answer".into(), ToString::to_string),
        );
    }
    let verdict = |result: &CaseResult| expectation.verdict_of(&result.judgement);
    for requirement @ Requirement { permitted, required, .. } in &expectation.requirements {
        let covered = || checked().filter(|result| requirement.covers(&result.case));
        if let Some(result) = covered().find(|result| !permitted.contains(&verdict(result))) {
            let mut reason =
                format!("expected {}, but got {}", Verdict::either(permitted), describe(result));
            if let (Verdict::Tle, Some(hint)) = (result.verdict(), &result.judgement.hint) {
                reason += &format!("; {hint}");
            }
            return VerifyStatus::Missed { reason, case: Some(result.case.name.clone()) };
        }
        if !required.is_empty() && !covered().any(|result| required.contains(&verdict(result))) {
            let reason =
                format!("expected {} on some case, but none got it", Verdict::either(required));
            return VerifyStatus::Missed { reason, case: None };
        }
    }
    VerifyStatus::Met
}

fn describe(CaseResult { case, judgement, .. }: &CaseResult) -> String {
    match judgement.message.as_str() {
        "" => format!("{} on {}", judgement.verdict, case.name),
        message => format!("{} on {}: {message}", judgement.verdict, case.name),
    }
}
