//! Times a solution on the largest legal input of every shape, one run at a time, and then finds
//! how the time of the slowest shape grows.

mod fit;
mod ladder;
mod series;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::build::Announce;
use crate::disk::{self, CacheFolder};
use crate::judging::{Drawn, Harness, Inputs, JudgedRun, Jury, Refusal};
use crate::model::{Case, CaseResult, Execution, Job, Judgement, Program};
use crate::spec::{self, GeneratedInput, InputRequest, Scale, Shape};
use series::{Patience, Series};

pub use fit::{Point, Unfit};
pub use ladder::Growth;

/// Among quick shapes, a single run would find the slowest by chance.
const PATIENCE: Patience = (3, Duration::from_millis(100));
/// A `gen.*` has no shapes, so a few of its seeds stand in for them.
const GENERATOR_SEEDS: u64 = 5;

/// One kind of largest input, and what `judge gen --max` needs to make it.
#[derive(Clone)]
pub struct Recipe {
    pub name: String,
    pub seed: u64,
    pub shape: Option<Shape>,
}

/// How the solution did on one input.
#[derive(Clone)]
pub struct Timing {
    /// The shape, as in `sorted`; `sorted/8` at an eighth of its size; or `smallest`.
    pub name: String,
    pub size: f64,
    pub judgement: Judgement,
    pub execution: Execution,
}

/// What is known before the end.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Each shape at full size, and a smaller input if it is the first to fail.
    Timed(&'a Timing),
    /// No legal input of this shape was found.
    Skipped { name: &'a str, why: &'a str },
}

pub type Sink<'a> = &'a mut dyn FnMut(Step) -> Result<()>;

pub struct Findings {
    /// The shapes at full size.
    pub timings: Vec<Timing>,
    /// How many shapes were not run at full size, because one had to be stopped.
    pub untried: usize,
    /// The shapes of which no legal input was found.
    pub skipped: Vec<String>,
    /// The size that the constraints allow, if nothing that was timed has even half of it.
    pub unreached: Option<u128>,
    /// With the name of its shape. None where the solution fails for another reason than speed.
    pub growth: Option<(String, Growth)>,
    pub worst: Worst,
}

/// The first input that broke the solution, or else the slowest.
pub struct Worst {
    pub name: String,
    pub result: CaseResult,
    pub input: PathBuf,
    /// None for an input below full size.
    pub recipe: Option<Recipe>,
}

#[derive(Default)]
struct Survey<'a> {
    timings: Vec<Timing>,
    untried: usize,
    skipped: Vec<String>,
    /// Of the largest input that was drawn or aimed for.
    intended_size: u128,
    worst: Option<(&'a Recipe, Series)>,
}

pub struct Bench<'a> {
    harness: &'a Harness,
    job: &'a Job,
    inputs: &'a Inputs,
    program: Program,
    jury: Jury,
    announce: Announce<'a>,
}

impl<'a> Bench<'a> {
    pub fn new(
        harness: &'a Harness,
        job: &'a Job,
        inputs: &'a Inputs,
        program: Program,
        announce: Announce<'a>,
    ) -> Result<Self> {
        let jury = harness.jury(&job.problem, announce)?;
        Ok(Self { harness, job, inputs, program, jury, announce })
    }

    pub fn measure(&self, sink: Sink) -> Result<Findings> {
        let recipes = recipes(self.inputs);
        let Survey { timings, untried, skipped, intended_size, worst } =
            self.survey(&recipes, sink)?;
        let (recipe, mut full) =
            worst.context("no shape gave a legal input, so nothing was timed")?;

        let had_failed = full.has_failed();
        let (growth, smaller) = self.scale_down(recipe, &mut full)?;
        let growth = growth.map(|growth| (recipe.name.clone(), growth));
        let (worst, recipe) = match smaller.filter(|_| !had_failed) {
            Some(failed) => (failed, None),
            None => (full, Some(recipe.clone())),
        };
        if worst.has_failed() && !had_failed {
            sink(Step::Timed(&Timing::of(&worst)))?;
        }
        let is_small = |timing: &Timing| timing.size < (intended_size / 2) as f64;
        let unreached = timings.iter().all(is_small).then_some(intended_size);
        let worst = self.keep(worst, recipe)?;
        Ok(Findings { timings, untried, skipped, unreached, growth, worst })
    }

    /// Each shape at full size. Once one has to be stopped, only the slowest of the rest follows.
    fn survey<'r>(&self, recipes: &'r [Recipe], sink: Sink) -> Result<Survey<'r>> {
        let mut survey = Survey { untried: recipes.len(), ..Survey::default() };
        for (index, recipe) in recipes.iter().enumerate() {
            if !self.time_in_full(recipe, &mut survey, sink)? {
                continue;
            }
            if let Some((_, full)) = survey.worst.as_ref().filter(|(_, full)| !full.is_broken())
                && let Some(rival) = self.rival(recipe, full, &recipes[index + 1..])?
            {
                self.time_in_full(rival, &mut survey, sink)?;
            }
            break;
        }
        Ok(survey)
    }

    /// Says whether the run had to be stopped.
    fn time_in_full<'r>(
        &self,
        recipe: &'r Recipe,
        survey: &mut Survey<'r>,
        sink: Sink,
    ) -> Result<bool> {
        survey.untried -= 1;
        (self.announce)(&format!("timing {}", recipe.name));
        let mut series = match self.draw(recipe, Scale::Largest { halvings: 0 })? {
            Ok(input) => {
                survey.intended_size = input.intended_size.max(survey.intended_size);
                self.start(&recipe.name, input)?
            }
            Err(Refusal { why, size }) => {
                survey.intended_size = size.max(survey.intended_size);
                survey.skipped.push(recipe.name.clone());
                return sink(Step::Skipped { name: &recipe.name, why: &why }).map(|()| false);
            }
        };
        while series.wants_more(PATIENCE) {
            series.add(self.run(&series.case)?);
        }
        sink(Step::Timed(survey.timings.push_mut(Timing::of(&series))))?;
        let was_stopped = series.was_stopped();
        if survey.worst.as_ref().is_none_or(|(_, worst)| series.is_worse_than(worst)) {
            survey.worst = Some((recipe, series));
        }
        Ok(was_stopped)
    }

    /// The growth up to `full`, and the first smaller input on which the solution failed.
    fn scale_down(
        &self,
        recipe: &Recipe,
        full: &mut Series,
    ) -> Result<(Option<Growth>, Option<Series>)> {
        if full.is_broken() {
            return Ok((None, None));
        }
        // A shape would hold single values at their bounds.
        let shapeless = Recipe { shape: None, ..recipe.clone() };
        let Ok(input) = self.draw(&shapeless, Scale::SmallValues(1))? else {
            return Ok((None, None));
        };
        let mut smallest = self.start("smallest", input)?;
        if smallest.has_failed() {
            return Ok((None, Some(smallest)));
        }
        let mut rungs = self.climb(recipe, full, &smallest)?;
        self.steady(&mut rungs.iter_mut().chain([&mut smallest, full]).collect::<Vec<_>>())?;
        let growth = ladder::growth(&smallest, &rungs, full);
        Ok((Some(growth), rungs.into_iter().chain([smallest]).find(Series::has_failed)))
    }

    fn draw(&self, recipe: &Recipe, scale: Scale) -> Result<Drawn> {
        let request =
            InputRequest { seed: recipe.seed, scale, shape: recipe.shape.as_ref(), fixed: &[] };
        let is_essential = matches!(scale, Scale::Largest { halvings: 0 })
            && recipe.shape.as_ref().is_some_and(Shape::is_random);
        match self.inputs.draw(self.harness, &request) {
            // One shape or size can be out of reach of a spec that is sound.
            Err(error) if !is_essential => Ok(Err(Refusal {
                why: error.downcast::<spec::Error>()?.headline().into(),
                size: 0,
            })),
            drawn => drawn,
        }
    }

    fn start(&self, name: &str, input: GeneratedInput) -> Result<Series> {
        let case = self.job.problem.new_case(name, input.text.into());
        let first = self.run(&case)?;
        Ok(Series::new(case, input.size as f64, first))
    }

    fn run(&self, case: &Case) -> Result<JudgedRun> {
        self.harness.try_case(&self.jury, &self.program, case)
    }

    /// Puts the input in the cache, in a place that is the same for each solution.
    fn keep(&self, series: Series, recipe: Option<Recipe>) -> Result<Worst> {
        let Series { case, judged, .. } = series;
        let owner = format!("{}\0{}", self.job.problem.folder.display(), self.job.solution.name());
        let name = format!("worst-{}.in", &disk::key([&owner])[..8]);
        let input =
            case.input.keep_at(self.harness.cache.folder(CacheFolder::Outputs)?.join(name))?;
        let result = if judged.judgement.verdict.is_trouble() {
            judged.into_shown_result(&case, &owner, &self.harness.cache)?
        } else {
            judged.into_result()
        };
        Ok(Worst { name: case.name, result, input, recipe })
    }
}

impl Timing {
    fn of(series: &Series) -> Self {
        let JudgedRun { judgement, execution, .. } = &series.judged;
        let name = series.case.name.clone();
        Self { name, size: series.size, judgement: judgement.clone(), execution: *execution }
    }
}

pub fn recipes(inputs: &Inputs) -> Vec<Recipe> {
    match (inputs.generator(), &inputs.constraints.spec) {
        (None, Some(spec)) => {
            let recipe =
                |shape: Shape| Recipe { name: shape.name().into(), seed: 1, shape: Some(shape) };
            spec.shapes().into_iter().map(recipe).collect()
        }
        _ => (1..=GENERATOR_SEEDS)
            .map(|seed| Recipe { name: format!("seed-{seed}"), seed, shape: None })
            .collect(),
    }
}
