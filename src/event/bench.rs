//! What `judge bench` reports.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{CaseResult, Execution, InputRecipe, Job, Judgement};

pub enum BenchEvent {
    /// With the names of the inputs that it means to time.
    Started(Vec<String>),
    /// Each shape at full size, each slower input that a search finds, and a smaller input if that
    /// is the first to fail.
    Timed(Timing),
    /// The same times again, once it is known which is the slowest.
    Measured(Arc<Job>, Vec<Timing>),
    /// No valid input of this shape was found.
    Skipped {
        shape: String,
        reason: String,
    },
    Finished(Box<BenchResult>),
    /// Last, if there are several solutions.
    Compared(Vec<(Arc<Job>, Vec<Timing>)>),
}

/// How the solution did on one input.
#[derive(Clone)]
pub struct Timing {
    pub name: String,
    pub size: f64,
    pub judgement: Judgement,
    pub execution: Execution,
    /// Where the input is, if it fails or is the slowest.
    pub file: Option<PathBuf>,
}

/// How many inputs a search for a slower one has tried.
#[derive(Clone, Copy, Default)]
pub struct SearchEffort {
    pub small: usize,
    pub full: usize,
    pub elapsed: Duration,
}

pub struct BenchResult {
    pub job: Arc<Job>,
    pub timings: Vec<Timing>,
    /// How many shapes were not run at full size, because one had to be stopped.
    pub untried: usize,
    /// The shapes of which no valid input was found.
    pub skipped: Vec<String>,
    /// Whether nothing that was timed has even half the size that the constraints allow.
    pub all_were_small: bool,
    pub search: Option<SearchEffort>,
    /// None where the solution fails for another reason than speed, or the worst input has no shape.
    pub growth: Option<Growth>,
    pub worst: WorstInput,
}

/// The first input that broke the solution, or else the slowest.
pub struct WorstInput {
    /// None for an input that a search has edited.
    pub recipe: Option<InputRecipe>,
    pub result: CaseResult,
    pub file: PathBuf,
}

/// The CPU time that an input of some size took.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub size: f64,
    pub cpu: Duration,
}

/// How the time of the slowest shape depends on the size of the input.
pub struct Growth {
    pub shape: String,
    /// The runs that came to their end, by rising size.
    pub points: Vec<Point>,
    /// The run at full size, if it was stopped.
    pub stopped: Option<Point>,
    pub start_up: Duration,
    pub law: Result<PowerLaw, NoFit>,
}

impl Growth {
    /// What the run that was stopped would have taken.
    pub fn estimate(&self) -> Option<Duration> {
        self.law.ok()?.estimate(self.stopped?)
    }
}

/// Why no power law is claimed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoFit {
    /// The constraints leave no room to halve the input.
    FewSizes,
    /// Too few times are clearly above the start-up time.
    TooFast,
    /// The time jumps within one doubling, as an exponential does.
    TooSteep,
    Erratic,
}

/// Time is the start-up time plus a multiple of `size ^ exponent`.
#[derive(Clone, Copy, Debug)]
pub struct PowerLaw {
    pub exponent: f64,
    /// The smallest size that was fitted.
    pub from: f64,
    pub start_up: Duration,
    /// The largest point. The law passes through it, because it is nearest to what is predicted.
    pub anchor: Point,
}

impl PowerLaw {
    pub fn predict(&self, size: f64) -> Duration {
        let net = (self.anchor.cpu - self.start_up).as_secs_f64();
        let net = net * (size / self.anchor.size).powf(self.exponent);
        Duration::try_from_secs_f64(self.start_up.as_secs_f64() + net).unwrap_or(Duration::MAX)
    }

    /// What a run that was stopped would have taken. If by the law it should have ended long
    /// before, then something else happens on that input, and there is no estimate.
    pub fn estimate(&self, stopped: Point) -> Option<Duration> {
        let predicted = self.predict(stopped.size);
        (predicted >= stopped.cpu / 2).then(|| predicted.max(stopped.cpu))
    }

    /// A logarithmic factor adds about 0.1 to an exponent, and outgrowing a cache up to 0.4.
    pub fn name(&self) -> &'static str {
        match self.exponent {
            ..0.2 => "about constant",
            ..0.75 => "less than linear",
            ..1.35 => "linear",
            ..1.7 => "between linear and quadratic",
            ..2.6 => "quadratic",
            ..3.5 => "cubic",
            _ => "worse than cubic",
        }
    }
}
