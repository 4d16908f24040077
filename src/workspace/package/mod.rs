//! ICPC and Kattis problem packages, in the legacy and the 2025-09 format, read as they stand.

mod constants;
mod detect;
mod groups;
mod include;
mod languages;
mod load;
mod programs;
mod submissions;
mod yaml_files;

pub use detect::{is_package, owning_cases};
pub use load::load;
