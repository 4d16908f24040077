//! From a solution to a judge's verdict: bundle it, check that bundle, send it, and follow it.
//!
//! One text is made, compiled, run and sent, so the judge gets exactly what was tested. The two
//! commands start in `bundle_command` and `submit_command`.

mod bundle_command;
mod bundle_search;
mod bundler;
mod check;
mod deliver;
mod desktop;
mod outcome;
mod past_answers;
mod puzzle;
mod python_modules;
mod records;
mod submit_command;
mod submitter;

pub use bundle_command::bundle;
pub use outcome::{BundleOutcome, SubmitOutcome};
pub use submit_command::submit;
pub use submitter::SubmitOptions;
