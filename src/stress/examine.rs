//! Ruling on one input: the reference gives the answer, and the solution is judged against it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::build::Announce;
use crate::judging::{Judge, Referee, Trial};
use crate::model::{Bytes, Case, Data, Job, Problem, Profile, Program, Ruling, Source, Verdict};

/// A reference need not meet the problem's limits, and gets at least these.
const REFERENCE_TIME: Duration = Duration::from_secs(1);
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

#[derive(Clone)]
pub struct Examiner {
    pub(super) referee: Referee,
    pub(super) solution: Program,
    reference: Option<Reference>,
    problem: Arc<Problem>,
}

#[derive(Clone)]
struct Reference {
    name: String,
    program: Program,
    /// With no checker: its output is the answer.
    referee: Referee,
}

pub(super) enum Finding {
    /// AC, or RAN where nothing could check the output.
    Passed(Ruling),
    Failed(Box<Failure>),
    /// Nothing can be said about so large an input, as when the reference runs out of time.
    TooMuch(String),
    ReferenceFailed(String),
    JuryFailed(String),
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Data>,
    pub trial: Trial,
    /// Without one, `judge test` cannot tell that it fails.
    pub needs_answer: bool,
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.trial.ruling.verdict
    }
}

impl Examiner {
    /// Builds all its programs at once. The inner error is the solution's compile error.
    pub fn new(
        judge: &Judge,
        job: &Job,
        profile: Profile,
        reference: Option<&Source>,
        announce: Announce,
    ) -> Result<Result<Self, String>> {
        let problem = &job.problem;
        let build_reference = |source| judge.build_jury(problem, source, "reference", announce);
        let (solution, (program, referee)) = rayon::join(
            || judge.build(job, profile, announce),
            || rayon::join(|| reference.map(build_reference), || judge.referee(problem, announce)),
        );
        let reference = reference.zip(program.transpose()?).map(|(source, program)| {
            let mut unchecked = Problem { checker: None, ..Problem::clone(problem) };
            let limits = &mut unchecked.rules.limits;
            limits.time = limits.time.max(REFERENCE_TIME);
            limits.memory = limits.memory.max(REFERENCE_MEMORY);
            let referee = judge.referee(&unchecked, announce)?;
            anyhow::Ok(Reference { name: source.name.clone(), program, referee })
        });
        let (referee, reference) = (referee?, reference.transpose()?);
        Ok(solution?.map(|solution| Self {
            referee,
            solution,
            reference,
            problem: problem.clone(),
        }))
    }

    pub(super) fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub(super) fn examine(&self, judge: &Judge, input: &[u8]) -> Result<Finding> {
        let mut case = self.problem.new_case("stress", Data::Memory(input.into()));
        if let Some(Reference { name, program, referee }) = &self.reference {
            let Trial { ruling, output, .. } = judge.try_case(referee, program, &case)?;
            let what = |how| format!("the reference {name} {how}: {}", ruling.message);
            let ran_out_of =
                |what| Finding::TooMuch(format!("the reference {name} ran out of {what}"));
            match ruling.verdict {
                Verdict::Ac | Verdict::Ran => case.answer = Some(output),
                Verdict::Tle => return Ok(ran_out_of("time")),
                Verdict::Mle => return Ok(ran_out_of("memory")),
                Verdict::Je => return Ok(Finding::JuryFailed(ruling.to_string())),
                Verdict::Re => return Ok(Finding::ReferenceFailed(what("crashed"))),
                _ => return Ok(Finding::ReferenceFailed(what("failed"))),
            }
        }
        let mut trial = judge.try_case(&self.referee, &self.solution, &case)?;
        let mut needs_answer = false;
        // A checker that needs an answer can still refuse an output as its own answer.
        if trial.ruling.verdict == Verdict::Ran
            && case.answer.is_none()
            && self.problem.checker.is_some()
        {
            let own = Case { answer: Some(trial.output.clone()), ..case.clone() };
            let again = judge.try_case(&self.referee, &self.solution, &own)?;
            if again.ruling.verdict != Verdict::Ac {
                (trial, needs_answer) = (again, true);
            }
        }
        Ok(match trial.ruling.verdict {
            // With an answer in hand, no later input would be checked either.
            Verdict::Ran if self.has_reference() => {
                Finding::JuryFailed(format!("the output was not checked: {}", trial.ruling))
            }
            Verdict::Ac | Verdict::Ran => Finding::Passed(trial.ruling),
            Verdict::Je => Finding::JuryFailed(trial.ruling.to_string()),
            _ => Finding::Failed(
                Failure { input: input.into(), answer: case.answer, trial, needs_answer }.into(),
            ),
        })
    }

    /// The failure on `input`, if there is one with this verdict.
    pub(super) fn reproduce(
        &self,
        judge: &Judge,
        input: &[u8],
        verdict: Verdict,
    ) -> Result<Option<Failure>> {
        Ok(match self.examine(judge, input)? {
            Finding::Failed(failure) if failure.verdict() == verdict => Some(*failure),
            _ => None,
        })
    }
}
