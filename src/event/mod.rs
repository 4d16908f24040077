//! The one stream of events from the workflows to the reporters. An event owns its data, and that
//! data depends only on `model`.

mod bench;
mod import;
mod json;
mod kinds;
mod prompt;
mod standings;
mod stream;
mod stress;
mod submit;
mod verify;

pub use bench::{
    BenchEvent, BenchResult, Growth, NoFit, Point, PowerLaw, SearchEffort, Timing, WorstInput,
};
pub use import::{AddedCases, ContestPosition, ImportEvent, ImportedProblem, StarterFile};
pub use json::{FORMAT, JsonEvent, JsonScore, JsonSubtest, Millis};
pub use kinds::{AnswerChange, CompilerWarnings, Event};
pub use prompt::Prompt;
pub use standings::{RunSummary, ScoreComparison, Standing, Standings};
pub use stream::{Events, Reporter};
pub use stress::{Counterexample, SearchProgress, StressEvent};
pub use submit::{BundleInfo, SubmitEvent};
pub use verify::{InvalidInput, Verification, VerifiedSolution, VerifyStatus};
