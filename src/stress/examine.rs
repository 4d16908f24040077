//! Ruling on one input: the reference gives the answer, and the solution is judged against it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::build::{Announce, Build};
use crate::judging::{Harness, JudgedRun, Jury};
use crate::model::{Bytes, Case, Data, Job, Judgement, Problem, Profile, Program, Source, Verdict};

/// A reference need not meet the problem's limits, and gets at least these.
const REFERENCE_TIME: Duration = Duration::from_secs(1);
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

#[derive(Clone)]
pub struct Examiner {
    pub(super) jury: Jury,
    pub(super) solution: Program,
    reference: Option<Reference>,
    problem: Arc<Problem>,
}

#[derive(Clone)]
struct Reference {
    name: String,
    program: Program,
    /// With no checker: its output is the answer.
    jury: Jury,
}

pub(super) enum Finding {
    /// AC, or RAN where nothing could check the output.
    Passed(Judgement),
    Failed(Box<Failure>),
    /// Nothing can be said about so large an input, as when the reference runs out of time.
    TooMuch(String),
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

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.judged.judgement.verdict
    }
}

impl Examiner {
    /// Builds all its programs at once. The inner error is the solution's compile error.
    pub fn new(
        harness: &Harness,
        job: &Job,
        profile: Profile,
        reference: Option<&Source>,
        announce: Announce,
    ) -> Result<Result<Self, String>> {
        let problem = &job.problem;
        let build_reference = |source| harness.build_jury(problem, source, "reference", announce);
        let (solution, (program, jury)) = rayon::join(
            || harness.build(job, profile, announce),
            || rayon::join(|| reference.map(build_reference), || harness.jury(problem, announce)),
        );
        let reference = reference.zip(program.transpose()?).map(|(source, program)| {
            let mut unchecked = Problem { checker: None, ..Problem::clone(problem) };
            let limits = &mut unchecked.rules.limits;
            limits.time = limits.time.max(REFERENCE_TIME);
            limits.memory = limits.memory.max(REFERENCE_MEMORY);
            let jury = harness.jury(&unchecked, announce)?;
            anyhow::Ok(Reference { name: source.name.clone(), program, jury })
        });
        let (jury, reference) = (jury?, reference.transpose()?);
        Ok(match solution? {
            Build::Ready(solution) => {
                Ok(Self { jury, solution, reference, problem: problem.clone() })
            }
            Build::CompileError(errors) => Err(errors),
        })
    }

    pub(super) fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub(super) fn examine(&self, harness: &Harness, input: &[u8]) -> Result<Finding> {
        let mut case = self.problem.new_case("stress", Data::Memory(input.into()));
        if let Some(Reference { name, program, jury }) = &self.reference {
            let JudgedRun { judgement, output, .. } = harness.try_case(jury, program, &case)?;
            let what = |how| format!("the reference {name} {how}: {}", judgement.message);
            let ran_out_of =
                |what| Finding::TooMuch(format!("the reference {name} ran out of {what}"));
            match judgement.verdict {
                Verdict::Ac | Verdict::Ran => case.answer = Some(output),
                Verdict::Tle => return Ok(ran_out_of("time")),
                Verdict::Mle => return Ok(ran_out_of("memory")),
                Verdict::Je => return Ok(Finding::JuryFailed(judgement.to_string())),
                Verdict::Re => return Ok(Finding::ReferenceFailed(what("crashed"))),
                _ => return Ok(Finding::ReferenceFailed(what("failed"))),
            }
        }
        let mut judged = harness.try_case(&self.jury, &self.solution, &case)?;
        let mut needs_answer = false;
        // A checker that needs an answer can still refuse an output as its own answer.
        if judged.judgement.verdict == Verdict::Ran
            && case.answer.is_none()
            && self.problem.checker.is_some()
        {
            let own = Case { answer: Some(judged.output.clone()), ..case.clone() };
            let again = harness.try_case(&self.jury, &self.solution, &own)?;
            if again.judgement.verdict != Verdict::Ac {
                (judged, needs_answer) = (again, true);
            }
        }
        Ok(match judged.judgement.verdict {
            // With an answer in hand, no later input would be checked either.
            Verdict::Ran if self.has_reference() => {
                Finding::JuryFailed(format!("the output was not checked: {}", judged.judgement))
            }
            Verdict::Ac | Verdict::Ran => Finding::Passed(judged.judgement),
            Verdict::Je => Finding::JuryFailed(judged.judgement.to_string()),
            _ => Finding::Failed(
                Failure { input: input.into(), answer: case.answer, judged, needs_answer }.into(),
            ),
        })
    }

    /// The failure on `input`, if there is one with this verdict.
    pub(super) fn reproduce(
        &self,
        harness: &Harness,
        input: &[u8],
        verdict: Verdict,
    ) -> Result<Option<Failure>> {
        Ok(match self.examine(harness, input)? {
            Finding::Failed(failure) if failure.verdict() == verdict => Some(*failure),
            _ => None,
        })
    }
}
