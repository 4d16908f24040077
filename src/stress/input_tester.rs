//! The programs of a search in their two forms. Forked ones try an input first, because they are
//! several times faster. Only the ordinary ones can say that it fails.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::programs::{InputResult, Programs, Reference};
use super::source_text::SourceText;
use crate::disk;
use crate::inputs::Constraints;
use crate::judging::{Evaluator, ForkedBuild, Harness, Jury, reference_limits};
use crate::model::{Data, Job, Limits, Profile, Program, Source};

pub struct InputTester<'a> {
    job: &'a Arc<Job>,
    constraints: &'a Constraints,
    profile: Profile,
    reference: Option<&'a Source>,
    pub source_text: Arc<SourceText>,
    ordinary: Programs,
    forked: Option<Programs>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Ordinary,
    /// Forked first, once [`InputTester::fork`] has been called.
    Forked,
    /// An ordinary run of the solution, with no reference and no check of its output.
    Alone,
}

impl<'a> InputTester<'a> {
    /// Builds all its ordinary programs at once. None if the solution does not compile.
    pub fn build(
        harness: &Harness,
        job: &'a Arc<Job>,
        constraints: &'a Constraints,
        profile: Profile,
        reference: Option<&'a Source>,
    ) -> Result<Option<Self>> {
        let problem = &job.problem;
        let build_reference = |source: &Source| {
            let program = harness.build_unjudged(problem, source, "reference")?;
            as_reference(harness, job, source, program)
        };
        let (build, (built_reference, jury)) = rayon::join(
            || harness.build(job, profile),
            || rayon::join(|| reference.map(build_reference), || Jury::build(harness, problem)),
        );
        harness.events.idle();
        let (built_reference, jury) = (built_reference.transpose()?, jury?);
        let Some(program) = harness.report_build(job, build?)? else { return Ok(None) };
        let sources = job.solution.source().into_iter().chain(reference);
        let texts = sources.map(|source| disk::read(&source.path)).collect::<Result<Vec<_>>>()?;
        Ok(Some(Self {
            job,
            constraints,
            profile,
            reference,
            source_text: SourceText::new(&String::from_utf8_lossy(&texts.join(&b'\n'))).into(),
            ordinary: Programs::new(jury, program, problem.limits, built_reference),
            forked: None,
        }))
    }

    /// Builds the forked programs, and reports each that cannot be forked.
    pub fn fork(&mut self, harness: &Harness) -> Result<()> {
        let Self { job, ordinary, .. } = &*self;
        let problem = &job.problem;
        let build = |source: Option<&Source>, profile| match source {
            Some(source) => harness.build_forked_solution(problem, source, profile),
            None => Ok(ForkedBuild::Unavailable("it has no source file".into())),
        };
        let build_jury = || {
            let (jury, mut notes) = ordinary.jury.forked(harness)?;
            notes.extend(self.constraints.fork_validator(harness, problem)?);
            anyhow::Ok((jury, notes))
        };
        let build_reference = || self.reference.map(|it| build(Some(it), Profile::Release));
        let (solution, (reference, jury)) = rayon::join(
            || build(job.solution.source(), self.profile),
            || rayon::join(build_reference, build_jury),
        );
        harness.events.idle();
        let (jury, mut notes) = jury?;
        let solution = solution?.or_note("the solution", &mut notes);
        let solution = solution.unwrap_or_else(|| ordinary.program.clone());
        let reference =
            reference.transpose()?.and_then(|it| it.or_note("the reference", &mut notes));
        let reference = match self.reference.zip(reference) {
            Some((source, program)) => Some(as_reference(harness, job, source, program)?),
            None => ordinary.reference.clone(),
        };
        self.forked = Some(Programs::new(jury, solution, problem.limits, reference));
        harness.events.notes(notes)
    }

    /// The reference keeps its own limits.
    pub fn with_time_limit(&self, time: Duration) -> Self {
        let limits = Limits { time, ..self.job.problem.limits };
        Self {
            source_text: self.source_text.clone(),
            ordinary: self.ordinary.with_limits(limits),
            forked: self.forked.as_ref().map(|forked| forked.with_limits(limits)),
            ..*self
        }
    }

    pub fn time_limit(&self) -> Duration {
        self.job.problem.limits.time
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    /// `input` has passed the validator, but perhaps only its forked form.
    pub fn test(&self, harness: &Harness, input: &[u8], mode: Mode) -> Result<InputResult> {
        if let Some(forked) = self.forked.as_ref().filter(|_| mode == Mode::Forked) {
            let result = forked.test(harness, input, &self.source_text)?;
            // These only steer the search.
            if let InputResult::Passed(..)
            | InputResult::Invalid { .. }
            | InputResult::TooLarge(_) = result
            {
                return Ok(result);
            }
        }
        let result = match mode {
            Mode::Alone => self.ordinary.test_alone(harness, input, None)?,
            _ => self.ordinary.test(harness, input, &self.source_text)?,
        };
        if let InputResult::Failed(_) | InputResult::ReferenceFailed(_) = result
            && let Some(reason) = self.constraints.confirmed_violation(harness, input)?
        {
            return Ok(InputResult::Invalid { reason, by_reference: false });
        }
        Ok(result)
    }

    /// For a case that has its own answer.
    pub fn test_with_answer(
        &self,
        harness: &Harness,
        input: &[u8],
        answer: Data,
    ) -> Result<InputResult> {
        self.ordinary.test_alone(harness, input, Some(answer))
    }
}

fn as_reference(
    harness: &Harness,
    job: &Job,
    source: &Source,
    program: Program,
) -> Result<Arc<Reference>> {
    let jury = Jury::build_for_running(harness, &job.problem)?;
    let evaluator = Evaluator::new(&jury, &program, reference_limits(job.problem.limits));
    Ok(Arc::new(Reference { name: source.name.clone(), program, evaluator }))
}
