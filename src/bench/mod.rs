//! `judge bench`: timing a solution on the largest valid input of every shape, one run at a time.
//! It can then search for a slower input, and it finds how the time of the slowest shape grows.

mod champions;
mod climb;
mod comparison;
mod fit;
mod meter;
mod promise;
mod sampler;
mod scaling;
mod search;
mod series;
mod survey;

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::event::{BenchEvent, BenchResult, Event, SearchEffort, WorstInput};
use crate::inputs::InputSource;
use crate::judging::{Collector, Evaluator, Jury, SingleJob};
use crate::model::{InputRecipe, Profile, Program, Summary, Verdict, grouped_digits};
use climb::SEED;
use comparison::TimedSolution;
use meter::Meter;
use promise::Promise;
use sampler::Sampler;
use series::Series;
use survey::Survey;

#[cfg(test)]
pub use fit::growth as fit_growth;

/// A `gen.*` has no shapes, so this many of its seeds are timed instead.
const GENERATOR_SEEDS: u64 = 5;

/// All the solutions get the inputs of the `first`, and share the `duration` of the search.
pub fn run(first: &SingleJob, others: &[SingleJob], duration: Option<Duration>) -> Result<Summary> {
    others.iter().try_for_each(|other| comparison::require_same_inputs(&first.job, &other.job))?;
    let source = &InputSource::build(&first.harness, &first.job.problem, &[])?;
    let promise = &Promise::new(&first.job.problem);
    let duration = duration.map(|duration| duration / (1 + others.len() as u32));
    let (mut summary, mut solutions) = (Summary::default(), Vec::new());
    for SingleJob { harness, job, .. } in [first].into_iter().chain(others) {
        let Some(program) = harness.report_build(job, harness.build(job, Profile::Release)?)?
        else {
            summary.count(Verdict::Ce);
            continue;
        };
        // With no answer to give it, a checker would prove nothing.
        let jury = Jury::build_for_running(harness, &job.problem)?;
        let evaluator = Evaluator::new(&jury, &program, job.problem.limits);
        let sampler = Sampler { harness, source, evaluator, job, promise };
        let mut survey = Survey::default();
        let timed = time(&sampler, &mut survey).and_then(|()| {
            let search = |duration| search(&sampler, &jury, &program, &mut survey, duration);
            Ok(duration.map(search).transpose()?.flatten())
        });
        if let Err(error) = conclude(&sampler, &mut survey, timed) {
            summary.errors += 1;
            harness.events.problem_error(&job.problem.id, error)?;
        }
        solutions.push(TimedSolution { sampler, survey });
    }
    if solutions.len() > 1 {
        comparison::compare(&mut solutions)?;
    }
    let timings = solutions.iter().flat_map(|solution| &solution.survey.timings);
    timings.for_each(|timing| summary.count(timing.judgement.verdict));
    first.harness.events.send(Event::summary(summary))?;
    Ok(summary)
}

fn time(sampler: &Sampler, survey: &mut Survey) -> Result<()> {
    let shapes = sampler.source.shapes().into_iter();
    let mut recipes = Vec::from_iter(shapes.map(|shape| InputRecipe::largest(SEED, Some(shape))));
    if recipes.is_empty() {
        recipes.extend((1..=GENERATOR_SEEDS).map(|seed| InputRecipe::largest(seed, None)));
    }
    let names = recipes.iter().map(InputRecipe::name).collect();
    sampler.harness.events.send(Event::Bench(BenchEvent::Started(names)))?;
    survey.time_all(sampler, &recipes)
}

/// None if a shape has failed already.
fn search(
    sampler: &Sampler,
    jury: &Jury,
    program: &Program,
    survey: &mut Survey,
    duration: Duration,
) -> Result<Option<SearchEffort>> {
    let Sampler { harness, source, job, .. } = *sampler;
    if survey.has_failure() {
        return Ok(None);
    }
    let mut meter = None;
    if source.generator().is_none() {
        harness.events.notes(source.constraints.fork_validator(harness, &job.problem)?)?;
        meter = Some(Meter::build(harness, job, jury, program)?);
    }
    search::search(sampler, meter.as_ref(), survey, duration).map(Some)
}

/// Measures the growth and reports the result. The times so far are reported after an error too.
fn conclude(
    sampler: &Sampler,
    survey: &mut Survey,
    timed: Result<Option<SearchEffort>>,
) -> Result<()> {
    let Sampler { harness, job, .. } = *sampler;
    let largest = survey.timings.iter().map(|timing| timing.size).fold(0.0, f64::max);
    let measured = timed.and_then(|search| {
        let worst =
            survey.worst.as_mut().context("no shape gave a valid input, so nothing was timed")?;
        let had_failed = worst.has_failed();
        let (growth, smaller_failure) = scaling::measure_growth(sampler, worst)?;
        // A repeated run at full size can fail too.
        if !had_failed
            && let Some(failure) =
                smaller_failure.or_else(|| survey.worst.take_if(|it| it.has_failed()))
        {
            survey.record(sampler, failure)?;
        }
        Ok((search, growth))
    });
    harness.events.idle();
    survey.keep_slowest(sampler)?;
    harness.events.send(Event::Bench(BenchEvent::Measured(job.clone(), survey.timings.clone())))?;
    let (search, growth) = measured?;

    let all_were_small = largest < (survey.intended_size / 2) as f64;
    let Some(worst) = &survey.worst else { return Ok(()) };
    let result = BenchResult {
        job: job.clone(),
        timings: survey.timings.clone(),
        untried: survey.untried,
        skipped: survey.skipped.clone(),
        all_were_small,
        search,
        growth,
        worst: worst_input(sampler, worst, survey)?,
    };
    harness.events.send(Event::Bench(BenchEvent::Finished(result.into())))?;
    // A failure on a small input stands, whatever the large ones would do.
    ensure!(
        !all_were_small || worst.has_failed(),
        "nothing large was timed: the largest valid input that was found has the size {}, and the \
         constraints allow about {}. Tighten the spec, or write a gen.* that prints large valid inputs",
        grouped_digits(largest),
        grouped_digits(survey.intended_size as f64),
    );
    Ok(())
}

fn worst_input(sampler: &Sampler, worst: &Series, survey: &Survey) -> Result<WorstInput> {
    let Series { recipe, case, judged, .. } = worst;
    let own = survey.timings.iter().rev().find(|timing| timing.name == case.name);
    let file = own
        .and_then(|timing| timing.file.clone())
        .map_or_else(|| sampler.keep("worst", case), Ok)?;
    let result = if worst.has_failed() {
        Collector::brief(&sampler.job.identity(), &sampler.harness.cache)
            .result(judged.clone(), case)?
    } else {
        judged.clone().into_result(case)
    };
    Ok(WorstInput { recipe: recipe.clone(), result, file })
}
