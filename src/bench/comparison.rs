//! Several solutions on the same inputs.

use anyhow::{Result, ensure};

use super::sampler::Sampler;
use super::survey::{self, Survey};
use crate::event::{BenchEvent, Event};
use crate::model::Job;
use crate::spec::GeneratedInput;

/// One of the solutions, with its times.
pub struct TimedSolution<'a> {
    pub sampler: Sampler<'a>,
    pub survey: Survey,
}

pub fn require_same_inputs(first: &Job, other: &Job) -> Result<()> {
    let described_by = |job: &Job| {
        let testing = &job.problem.testing;
        (testing.spec.clone(), testing.generator.as_ref().map(|source| source.path.clone()))
    };
    ensure!(
        [described_by(first), (None, None)].contains(&described_by(other)),
        "{} and {} have different inputs; name solutions of one problem, or give both one --spec",
        first.target,
        other.target
    );
    Ok(())
}

/// Runs each solution on the worst input of every other, and reports all the times together.
pub fn compare(solutions: &mut [TimedSolution]) -> Result<()> {
    let worst = solutions.iter().filter_map(|solution| solution.survey.worst.as_ref());
    let inputs =
        Vec::from_iter(worst.map(|it| (it.recipe.clone(), it.case.clone(), it.size as u128)));
    for TimedSolution { sampler, survey } in &mut *solutions {
        let known = survey.timings.len();
        for (recipe, case, size) in &inputs {
            if survey.timings.iter().any(|timing| timing.name == case.name) {
                continue;
            }
            sampler.harness.events.status(format!(
                "timing {} on {}",
                sampler.job.solution.name(),
                case.name
            ));
            let input = GeneratedInput::new(case.input.slice(0, u64::MAX)?, *size);
            if let Some(mut series) = sampler.run_once(recipe.clone(), input)? {
                survey::settle(sampler, &mut series)?;
                survey.record(sampler, series)?;
            }
        }
        let added = survey.timings[known..].to_vec();
        sampler
            .harness
            .events
            .send(Event::Bench(BenchEvent::Measured(sampler.job.clone(), added)))?;
    }
    let columns = solutions.iter().map(|it| (it.sampler.job.clone(), it.survey.timings.clone()));
    let events = &solutions[0].sampler.harness.events;
    events.idle();
    events.send(Event::Bench(BenchEvent::Compared(columns.collect())))
}
