//! Trying one input: the reference gives the answer, and the solution is judged against it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::judging::{Evaluator, ForkedBuild, Harness, JudgedRun, Jury};
use crate::model::{
    Bytes, Case, Data, InputRecipe, Job, Judgement, Limits, Profile, Program, Source, Verdict,
};

/// A reference need not meet the problem's limits, and gets at least these.
const REFERENCE_TIME: Duration = Duration::from_secs(1);
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

pub struct Tester {
    pub limits: Limits,
    jury: Jury,
    program: Program,
    solution: Evaluator,
    reference: Option<Arc<Reference>>,
    has_checker: bool,
    /// The same with forked programs. Only its passes count.
    forked: Option<Box<Tester>>,
}

struct Reference {
    name: String,
    program: Program,
    limits: Limits,
    evaluator: Evaluator,
}

pub enum InputResult {
    /// AC, or RAN where nothing could check the output.
    Passed(Judgement),
    Failed(Box<Failure>),
    /// Nothing can be said about so large an input, as when the reference runs out of time.
    TooLarge(String),
    ReferenceFailed(String),
    JuryFailed(String),
}

pub struct Failure {
    /// The input that it is, or was shrunk from.
    pub recipe: InputRecipe,
    pub input: Vec<u8>,
    pub answer: Option<Data>,
    pub judged: JudgedRun,
    /// Without one, `judge test` cannot tell that it fails.
    pub needs_answer: bool,
}

impl Tester {
    /// Builds all its programs at once. None if the solution does not compile.
    pub fn build(
        harness: &Harness,
        job: &Arc<Job>,
        profile: Profile,
        reference: Option<&Source>,
    ) -> Result<Option<Self>> {
        let (problem, limits) = (&job.problem, job.problem.limits);
        let build_reference = |source: &Source| {
            let program = harness.build_unjudged(problem, source, "reference")?;
            let time = limits.time.max(REFERENCE_TIME);
            let limits = Limits { time, memory: limits.memory.max(REFERENCE_MEMORY), ..limits };
            let evaluator =
                Evaluator::new(&Jury::build_for_running(harness, problem)?, &program, limits);
            anyhow::Ok(Arc::new(Reference {
                name: source.name.clone(),
                program,
                limits,
                evaluator,
            }))
        };
        let (build, (reference, jury)) = rayon::join(
            || harness.build(job, profile),
            || rayon::join(|| reference.map(build_reference), || Jury::build(harness, problem)),
        );
        harness.events.idle();
        let (reference, jury) = (reference.transpose()?, jury?);
        let Some(program) = harness.report_build(job, build?)? else { return Ok(None) };
        let solution = Evaluator::new(&jury, &program, limits);
        let has_checker = problem.kind.checker().is_some();
        Ok(Some(Self { limits, jury, program, solution, reference, has_checker, forked: None }))
    }

    /// Makes it try each input with forked programs first. Gives a note on each that cannot be forked.
    pub fn fork(
        &mut self,
        harness: &Harness,
        job: &Job,
        profile: Profile,
        reference: Option<&Source>,
    ) -> Result<Vec<String>> {
        let problem = &job.problem;
        let build = |source: Option<&Source>, profile| match source {
            Some(source) => harness.build_forked(problem, source, profile, true),
            None => Ok(ForkedBuild::Unavailable("a --command cannot be forked".into())),
        };
        let (jury, mut notes) = self.jury.forked(harness)?;
        let program = build(job.solution.source(), profile)?.or_note("the solution", &mut notes);
        let program = program.unwrap_or_else(|| self.program.clone());
        let mut forked_reference = None;
        if let Some(Reference { name, program, limits, .. }) = self.reference.as_deref() {
            let forked = build(reference, Profile::Release)?.or_note("the reference", &mut notes);
            let (name, limits) = (name.clone(), *limits);
            let program = forked.unwrap_or_else(|| program.clone());
            let evaluator =
                Evaluator::new(&Jury::build_for_running(harness, problem)?, &program, limits);
            forked_reference = Some(Arc::new(Reference { name, program, limits, evaluator }));
        }
        harness.events.idle();
        let solution = Evaluator::new(&jury, &program, self.limits);
        let (limits, has_checker, reference) = (self.limits, self.has_checker, forked_reference);
        self.forked = Some(
            Self { limits, jury, program, solution, reference, has_checker, forked: None }.into(),
        );
        Ok(notes)
    }

    /// The reference keeps its own limits.
    pub fn with_time_limit(&self, time: Duration) -> Self {
        let (jury, program, reference) =
            (self.jury.clone(), self.program.clone(), self.reference.clone());
        let limits = Limits { time, ..self.limits };
        let solution = Evaluator::new(&jury, &program, limits);
        let forked = self.forked.as_ref().map(|forked| forked.with_time_limit(time).into());
        Self { limits, jury, program, solution, reference, has_checker: self.has_checker, forked }
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn test(
        &self,
        harness: &Harness,
        recipe: &InputRecipe,
        input: &[u8],
    ) -> Result<InputResult> {
        if let Some(forked) = &self.forked
            && let passed @ Ok(InputResult::Passed(_)) = forked.test(harness, recipe, input)
        {
            return passed;
        }
        let mut case = Case::new("stress", Data::Memory(input.into()), None);
        if let Some(Reference { name, evaluator, .. }) = self.reference.as_deref() {
            let judged = evaluator.evaluate(harness, &case)?;
            let ran_out_of =
                |what| InputResult::TooLarge(format!("the reference {name} ran out of {what}"));
            let failed = |how| {
                let message = &judged.judgement.message;
                InputResult::ReferenceFailed(format!("the reference {name} {how}: {message}"))
            };
            match judged.verdict() {
                Verdict::Ac | Verdict::Ran => case.answer = Some(judged.output().clone()),
                Verdict::Tle => return Ok(ran_out_of("time")),
                Verdict::Mle => return Ok(ran_out_of("memory")),
                Verdict::Je => return Ok(InputResult::JuryFailed(judged.judgement.to_string())),
                Verdict::Re => return Ok(failed("crashed")),
                _ => return Ok(failed("failed")),
            }
        }
        let mut judged = self.solution.evaluate(harness, &case)?;
        let mut needs_answer = false;
        // A checker that needs an answer can still reject an output that is its own answer.
        if judged.verdict() == Verdict::Ran && case.answer.is_none() && self.has_checker {
            let mut run = judged.run.clone();
            run.case.answer = Some(judged.output().clone());
            let again = self.solution.check(harness, run)?;
            if again.verdict() != Verdict::Ac {
                (judged, needs_answer) = (again, true);
            }
        }
        Ok(match judged.verdict() {
            // There was an answer, so no later input would be checked either.
            Verdict::Ran if self.has_reference() => {
                InputResult::JuryFailed(format!("the output was not checked: {}", judged.judgement))
            }
            Verdict::Ac | Verdict::Ran => InputResult::Passed(judged.judgement),
            Verdict::Je => InputResult::JuryFailed(judged.judgement.to_string()),
            _ => {
                let (recipe, input, answer) = (recipe.clone(), input.into(), case.answer);
                InputResult::Failed(Failure { recipe, input, answer, judged, needs_answer }.into())
            }
        })
    }
}
