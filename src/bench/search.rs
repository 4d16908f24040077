//! `--duration`: searching for an input that is slower than every shape.
//!
//! Small inputs are quick to measure, so `climb`s work on those. Their best inputs are then made at
//! full size, and only an ordinary run of that gives a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::champions::Candidate;
use super::climb::{self, Attempt, Climb, ClimbContext, ClimbKind, SEED, Suspect};
use super::meter::Meter;
use super::sampler::Sampler;
use super::survey::{self, Survey};
use crate::event::SearchEffort;
use crate::inputs::{Draw, own_samples};
use crate::model::{InputRecipe, Time};
use crate::process::CPU_TIME_STEP;
use crate::spec::{Enlargement, GeneratedInput, InputRequest, Rng, Scale};

/// The values in an input at which a quadratic loop clearly outweighs a linear one.
const MEDIUM: u64 = 4000;
/// The same, for an input so short that single edits can build its structure.
const TINY: u64 = 100;
/// A climb uses smaller inputs if they take longer than this.
const QUICK: Duration = Duration::from_millis(30);
/// A climb has the machine for about this long at a time.
const TURN: Duration = Duration::from_millis(50);
/// To be reported, an input must take this many times as long as the slowest so far, and this much more.
const GAIN: f64 = 1.15;
const NOISE: Duration = Duration::from_millis(1);

/// An input to time at full size.
enum Trial {
    Shape(String),
    /// For a `gen.*`.
    Seed(u64),
    Enlarged(Arc<Candidate>, Enlargement),
    Input(GeneratedInput),
}

struct Search<'a> {
    sampler: &'a Sampler<'a>,
    survey: &'a mut Survey,
    shapes: &'a [String],
    trials: VecDeque<Trial>,
    rng: Rng,
    effort: SearchEffort,
}

/// With no `meter`, the inputs come from a `gen.*`, and only more seeds can be tried.
pub fn search(
    sampler: &Sampler,
    meter: Option<&Meter>,
    survey: &mut Survey,
    duration: Duration,
) -> Result<SearchEffort> {
    let (started, shapes) = (Instant::now(), &sampler.source.shapes());
    let context = meter.map(|meter| ClimbContext {
        harness: sampler.harness,
        source: sampler.source,
        meter,
        shapes,
    });
    let (trials, effort) = Default::default();
    let mut search = Search { sampler, survey, shapes, trials, rng: Rng::new(SEED), effort };
    let mut climbs = context.map_or(Ok(Vec::new()), |context| search.climbs(context))?;
    // The time that each climb has had, and the number of inputs in its next turn.
    let mut turns = vec![(Duration::ZERO, 1); climbs.len()];
    let mut at_full_size = Duration::ZERO;
    while started.elapsed() < duration && !search.survey.has_failure() {
        search.report_progress(duration.saturating_sub(started.elapsed()));
        let (turn, climbing) =
            (Instant::now(), turns.iter().map(|&(spent, _)| spent).sum::<Duration>());
        let behind = climbs.iter_mut().zip(&mut turns).min_by_key(|(_, (spent, _))| *spent);
        match context.zip(behind) {
            Some((context, (climb, (spent, count))))
                if climbing <= at_full_size.max(duration / 10) * 3 / 2 =>
            {
                if let Some(Suspect(input)) = climb.advance(context, *count, &mut search.rng)? {
                    search.time(Trial::Input(input))?;
                }
                search.effort.small += *count;
                *spent += turn.elapsed();
                *count = if turn.elapsed() < TURN { 2 * *count } else { (*count / 2).max(1) };
            }
            _ => {
                match search.trials.pop_front() {
                    Some(trial) => search.time(trial)?,
                    None => search.plan_trials(context, &mut climbs)?,
                }
                at_full_size += turn.elapsed();
            }
        }
    }
    Ok(SearchEffort { elapsed: started.elapsed(), ..search.effort })
}

impl Search<'_> {
    fn climbs(&self, context: ClimbContext) -> Result<Vec<Climb>> {
        let values = self.measurable_size(context)?;
        let shapes = || self.shapes.iter().rev().cloned().map(Attempt::Shape);
        let editing = |values| {
            let samples =
                own_samples(&self.sampler.job.problem, &context.harness.cache).into_iter();
            let spec = context.source.editing_spec();
            let valid = samples.filter(|(_, text)| {
                text.input.len() as u64 <= 8 * values
                    && spec.is_some_and(|it| it.validate(&text.input).is_ok())
            });
            let waiting = shapes().chain(valid.map(|(_, text)| Attempt::Text(text.input)));
            Climb::new(ClimbKind::Edit, values, waiting.collect())
        };
        let mut climbs =
            vec![Climb::new(ClimbKind::Mix, values, shapes().collect()), editing(values)];
        // The time of a tiny input is only noise.
        if context.meter.is_exact && values.min(self.full_size()) > 3 * TINY {
            climbs.push(editing(TINY));
        }
        Ok(climbs)
    }

    /// A size at which the slowest shape is quick, or as quick as it gets. A time must stay clearly
    /// above the start-up time, so that is found from full size down.
    fn measurable_size(&self, context: ClimbContext) -> Result<u64> {
        let shape = Attempt::Shape(self.slowest_shape().unwrap_or(&self.shapes[0]).into());
        let cpu = |values| {
            let measured = context.measure(&shape, values)?;
            anyhow::Ok(measured.map_or(Duration::ZERO, |(_, work)| work.cpu))
        };
        let mut values = match self.full_size() {
            0 => return Ok(u64::from(u32::MAX)),
            full if context.meter.is_exact && full > 2 * MEDIUM => MEDIUM,
            full => full,
        };
        let mut time = cpu(values)?;
        while time > QUICK && values > 16 {
            let smaller = cpu(values / 2)?;
            if smaller > time * 3 / 4 {
                break;
            }
            (values, time) = (values / 2, smaller);
        }
        Ok(values)
    }

    /// The number of values in a largest input. It is 0 if every input has the same number.
    fn full_size(&self) -> u64 {
        match self.sampler.source.editing_spec() {
            Some(spec) if spec.has_one_length() => 0,
            _ => self.survey.intended_size.try_into().unwrap_or(u64::MAX),
        }
    }

    fn slowest_shape(&self) -> Option<&str> {
        self.survey.worst.as_ref()?.recipe.as_ref()?.shape.as_deref()
    }

    /// What the climbs have found, and a guess. A count misses the work inside libraries, and some
    /// inputs are slow only at full size.
    fn plan_trials(&mut self, context: Option<ClimbContext>, climbs: &mut [Climb]) -> Result<()> {
        for climb in climbs {
            let Some(best) = climb.champions.take_untried() else { continue };
            if let Some(context) = context.filter(|_| climb.kind == ClimbKind::Mix) {
                self.trials.push_back(Trial::Shape(context.simplified(&best.shape, climb.values)?));
            } else if climb.values >= self.full_size() {
                self.trials
                    .push_back(Trial::Input(GeneratedInput::new(best.text.clone(), best.size)));
            } else {
                self.trials.extend(Enlargement::ALL.map(|way| Trial::Enlarged(best.clone(), way)));
            }
        }
        let base = self.slowest_shape().map(String::from).filter(|_| self.rng.one_in(2));
        self.trials.push_back(match self.shapes {
            [] => Trial::Seed(self.rng.next() % 1_000_000),
            shapes => Trial::Shape(climb::mixed(base.as_deref(), shapes, &mut self.rng)),
        });
        Ok(())
    }

    fn time(&mut self, trial: Trial) -> Result<()> {
        let Sampler { harness, source, .. } = self.sampler;
        let (recipe, draw) = match trial {
            Trial::Seed(seed) => {
                let recipe = InputRecipe::largest(seed, None);
                (Some(recipe.clone()), source.draw(harness, &recipe)?)
            }
            Trial::Shape(shape) => {
                let draw = source.draw_once(harness, SEED, Scale::LARGEST, Some(&shape))?;
                (Some(InputRecipe::largest(SEED, Some(shape))), draw)
            }
            Trial::Enlarged(small, way) => {
                let shape = source.shape(Some(&small.shape))?;
                let request = InputRequest {
                    seed: SEED,
                    scale: Scale::LARGEST,
                    shape: shape.as_ref(),
                    fixed: &[],
                };
                let spec = source.editing_spec();
                let Some(input) = spec.and_then(|spec| spec.enlarge(&small.text, way, &request))
                else {
                    return Ok(());
                };
                (None, source.checked(harness, input)?)
            }
            Trial::Input(input) => (None, Draw::Valid(input)),
        };
        let Draw::Valid(input) = draw else { return Ok(()) };
        let Some(mut series) = self.sampler.run_once(recipe, input)? else { return Ok(()) };
        self.effort.full += 1;
        let to_beat = self
            .survey
            .worst
            .as_ref()
            .map_or(Duration::ZERO, |worst| worst.cpu().mul_f64(GAIN) + NOISE + CPU_TIME_STEP);
        if series.cpu() > to_beat && !series.has_failed() {
            self.sampler.run_again(&mut series)?;
            survey::settle(self.sampler, &mut series)?;
        }
        if !series.has_failed() && series.cpu() <= to_beat && self.survey.worst.is_some() {
            return Ok(());
        }
        if series.has_failed()
            && source
                .constraints
                .confirmed_violation(harness, &series.case.input.slice(0, u64::MAX)?)?
                .is_some()
        {
            return Ok(());
        }
        self.survey.record(self.sampler, series)
    }

    fn report_progress(&self, left: Duration) {
        let seconds = Time(Duration::from_secs(left.as_secs() + 1));
        self.sampler.harness.events.status(format!("searching for a slower input; {seconds} left"));
    }
}
