//! `judge bench`: timing a solution on the largest valid input of every shape, one run at a time,
//! and then finding how the time of the slowest shape grows.

mod fit;
mod sampler;
mod scaling;
mod series;
mod survey;

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::disk::{self, CacheFolder};
use crate::event::{BenchEvent, BenchResult, Event, WorstInput};
use crate::inputs::InputSource;
use crate::judging::{Collector, Evaluator, Harness, Jury, SingleJob};
use crate::model::{InputRecipe, Job, Profile, Summary, Verdict, grouped_digits};
use sampler::Sampler;
use series::Series;
use survey::Survey;

#[cfg(test)]
pub use fit::growth as fit_growth;

/// A `gen.*` has no shapes, so this many of its seeds are timed instead.
const GENERATOR_SEEDS: u64 = 5;

pub fn run(SingleJob { harness, job, .. }: &SingleJob) -> Result<Summary> {
    let source = InputSource::build(harness, &job.problem, &[])?;
    let mut summary = Summary::default();
    match harness.report_build(job, harness.build(job, Profile::Release)?)? {
        None => summary.count(Verdict::Ce),
        Some(program) => {
            // With no answer to give it, a checker would prove nothing.
            let jury = Jury::build_for_running(harness, &job.problem)?;
            let limits = job.problem.limits;
            let evaluator = Evaluator::new(&jury, &program, limits);
            let sampler = Sampler { harness, source: &source, evaluator, time_limit: limits.time };
            if let Err(error) = measure(&sampler, job, &mut summary) {
                summary.errors += 1;
                harness.events.problem_error(&job.problem.id, error)?;
            }
        }
    }
    harness.events.send(Event::summary(summary))?;
    Ok(summary)
}

fn measure(sampler: &Sampler, job: &Arc<Job>, summary: &mut Summary) -> Result<()> {
    let events = &sampler.harness.events;
    let shapes = sampler.source.shapes().into_iter();
    let mut recipes = Vec::from_iter(shapes.map(|shape| InputRecipe::largest(1, Some(shape))));
    if recipes.is_empty() {
        recipes.extend((1..=GENERATOR_SEEDS).map(|seed| InputRecipe::largest(seed, None)));
    }
    events
        .send(Event::Bench(BenchEvent::Started(recipes.iter().map(InputRecipe::name).collect())))?;
    let mut survey = Survey::default();
    let surveyed = survey.time_all(sampler, &recipes);
    survey.timings.iter().for_each(|timing| summary.count(timing.judgement.verdict));
    surveyed?;

    let mut worst = survey.worst.context("no shape gave a valid input, so nothing was timed")?;
    let had_failed = worst.has_failed();
    let (growth, smaller_failure) = scaling::measure_growth(sampler, &mut worst)?;
    if !had_failed {
        worst = smaller_failure.unwrap_or(worst);
        if worst.has_failed() {
            summary.count(worst.judged.verdict());
            events.send(Event::Bench(BenchEvent::Timed(worst.timing())))?;
        }
    }
    events.idle();

    let largest = survey.timings.iter().map(|timing| timing.size).fold(0.0, f64::max);
    let all_were_small = largest < (survey.intended_size / 2) as f64;
    let result = BenchResult {
        job: job.clone(),
        untried: recipes.len() - survey.timings.len() - survey.skipped.len(),
        timings: survey.timings,
        skipped: survey.skipped,
        all_were_small,
        growth,
        worst: keep(sampler.harness, job, worst)?,
    };
    events.send(Event::Bench(BenchEvent::Finished(result.into())))?;
    // A failure on a small input stands, whatever the large ones would do.
    anyhow::ensure!(
        !all_were_small || summary.failed > 0,
        "nothing large was timed: the largest valid input that was found has the size {}, and the \
         constraints allow about {}. Tighten the spec, or write a gen.* that prints large valid inputs",
        grouped_digits(largest),
        grouped_digits(survey.intended_size as f64),
    );
    Ok(())
}

/// Puts the input in the cache, in a place that is always the same for one solution.
fn keep(harness: &Harness, job: &Job, series: Series) -> Result<WorstInput> {
    let (Series { recipe, case, judged, .. }, owner) = (series, job.identity());
    let name = format!("worst-{}.in", &disk::key([&owner])[..8]);
    let file = case.input.keep_at(harness.cache.folder(CacheFolder::Outputs)?.join(name))?;
    let result = if judged.verdict().is_trouble() {
        Collector::brief(&owner, &harness.cache).result(judged, &case)?
    } else {
        judged.into_result(&case)
    };
    Ok(WorstInput { recipe, result, file })
}
