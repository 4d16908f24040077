//! Trying one input: the reference gives the answer, and the solution is judged against it.

use std::sync::Arc;

use anyhow::Result;

use super::feedback::{Counting, Feedback};
use super::source_text::SourceText;
use crate::judging::{Evaluator, Harness, JudgedRun, Jury, declares_invalid};
use crate::model::{Case, Data, Judgement, Limits, Program, Verdict};

/// The solution with its jury and its reference, all ordinary or all forked where they can be.
pub struct Programs {
    pub jury: Jury,
    pub program: Program,
    pub reference: Option<Arc<Reference>>,
    solution: Evaluator,
}

pub struct Reference {
    pub name: String,
    pub program: Program,
    pub evaluator: Evaluator,
}

pub enum InputResult {
    /// AC, or RAN where nothing could check the output.
    Passed(Judgement, Feedback),
    /// The solution ran without an error, and the reference was not asked.
    Unanswered,
    Failed(Box<Failure>),
    /// The reference or the validator says that the statement does not allow the input.
    Invalid {
        reason: String,
        by_reference: bool,
    },
    /// Nothing can be said about so large an input, as when the reference runs out of time.
    TooLarge(String),
    ReferenceFailed(String),
    JuryFailed(String),
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Data>,
    pub judged: JudgedRun,
    /// Without one, `judge test` cannot tell that it fails.
    pub needs_answer: bool,
}

impl Programs {
    pub fn new(
        jury: Jury,
        program: Program,
        limits: Limits,
        reference: Option<Arc<Reference>>,
    ) -> Self {
        Self { solution: Evaluator::new(&jury, &program, limits), jury, program, reference }
    }

    /// The reference keeps its own limits.
    pub fn with_limits(&self, limits: Limits) -> Self {
        Self::new(self.jury.clone(), self.program.clone(), limits, self.reference.clone())
    }

    pub fn test(
        &self,
        harness: &Harness,
        input: &[u8],
        source: &SourceText,
    ) -> Result<InputResult> {
        let mut case = Case::new("stress", Data::Memory(input.into()), None);
        let mut answered = None;
        if let Some(reference) = &self.reference {
            let judged = reference.evaluator.evaluate(harness, &case)?;
            if let Some(result) = reference.why_no_answer(&judged) {
                return Ok(result);
            }
            case.answer = Some(judged.output().clone());
            answered = Some(judged);
        }
        let mut judged = self.solution.evaluate(harness, &case)?;
        let mut needs_answer = false;
        // A checker that needs an answer can still reject an output that is its own answer.
        if judged.verdict() == Verdict::Ran && case.answer.is_none() && self.jury.has_checker() {
            let mut run = judged.run.clone();
            run.case.answer = Some(judged.output().clone());
            let again = self.solution.check(harness, run)?;
            if again.verdict() != Verdict::Ac {
                (judged, needs_answer) = (again, true);
            }
        }
        Ok(match judged.verdict() {
            // There was an answer, so no later input would be checked either.
            Verdict::Ran if self.reference.is_some() => {
                InputResult::JuryFailed(format!("the output was not checked: {}", judged.judgement))
            }
            Verdict::Ac | Verdict::Ran => {
                let runs = [&judged].into_iter().chain(&answered);
                let coverages = Vec::from_iter(runs.filter_map(|it| it.run.coverage.as_ref()));
                let mut feedback = Feedback::new(&coverages, self.counting());
                feedback.add_output(judged.output(), input.len(), source)?;
                InputResult::Passed(judged.judgement, feedback)
            }
            _ => InputResult::of_trouble(input, case.answer, judged, needs_answer),
        })
    }

    /// Judges the solution against a known answer, or else only runs it.
    pub fn test_alone(
        &self,
        harness: &Harness,
        input: &[u8],
        answer: Option<Data>,
    ) -> Result<InputResult> {
        let case = Case::new("stress", Data::Memory(input.into()), answer);
        let judged = match case.answer {
            Some(_) => self.solution.evaluate(harness, &case)?,
            None => self.solution.without_checker().evaluate(harness, &case)?,
        };
        Ok(match judged.verdict() {
            Verdict::Ac | Verdict::Ran => InputResult::Unanswered,
            _ => InputResult::of_trouble(input, case.answer, judged, false),
        })
    }

    fn counting(&self) -> Counting {
        let counting = |program: &Program| match program.forking {
            _ if program.has_coverage() => Counting::Exact,
            Some(_) => Counting::Forked,
            None => Counting::Unknown,
        };
        let of_reference =
            self.reference.as_ref().map_or(Counting::Exact, |it| counting(&it.program));
        counting(&self.program).max(of_reference)
    }
}

impl Reference {
    fn why_no_answer(&self, judged: &JudgedRun) -> Option<InputResult> {
        let who = format!("the reference {}", self.name);
        let failed = |how| {
            InputResult::ReferenceFailed(format!("{who} {how}: {}", judged.judgement.message))
        };
        Some(match judged.verdict() {
            _ if declares_invalid(judged) => {
                InputResult::Invalid { reason: format!("{who} rejected it"), by_reference: true }
            }
            Verdict::Ac | Verdict::Ran => return None,
            Verdict::Tle => InputResult::TooLarge(format!("{who} ran out of time")),
            Verdict::Mle => InputResult::TooLarge(format!("{who} ran out of memory")),
            Verdict::Je => InputResult::JuryFailed(judged.judgement.to_string()),
            Verdict::Re => failed("crashed"),
            _ => failed("failed"),
        })
    }
}

impl InputResult {
    fn of_trouble(
        input: &[u8],
        answer: Option<Data>,
        judged: JudgedRun,
        needs_answer: bool,
    ) -> Self {
        match judged.verdict() {
            Verdict::Je => Self::JuryFailed(judged.judgement.to_string()),
            _ => Self::Failed(Failure { input: input.into(), answer, judged, needs_answer }.into()),
        }
    }
}
