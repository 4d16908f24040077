//! ICPC and Kattis problem packages, in the legacy and the 2025-09 format, read as they stand.

mod constants;
mod detect;
mod group_files;
mod groups;
mod include;
mod input_validators;
mod languages;
mod legacy_scoring;
mod limits;
mod load;
mod programs;
mod scoring;
mod submission_rules;
mod submissions;
mod yaml_files;

pub use detect::{is_package, owning_cases};
pub use load::load;
