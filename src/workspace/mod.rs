//! From what the user names on the command line to problems with their cases and settings.
//!
//! `target` finds the problems, and `load` reads one: with `package` if it is an ICPC package, and
//! with `problem_folder` if it is not.

mod cases;
mod digest;
mod expect;
mod glob;
mod grader;
mod languages;
mod load;
mod overrides;
mod owner_check;
mod owners;
mod package;
mod prebuilt;
mod problem_builder;
mod problem_folder;
mod root;
mod sandbox_setting;
mod score_storage;
mod settings;
mod short_names;
mod sites;
mod solutions;
mod subtasks;
mod target;
mod toml_errors;
mod toml_values;
mod walk;
mod yaml;

pub use cases::{answer_path, describe_ignored, find_given as find_cases, is_named_like_a_case};
pub use digest::digest;
pub use load::LoadedTarget;
pub use overrides::Overrides;
pub use package::{is_package, owning_cases as package_owning_cases};
pub use root::{Workspace, belongs_to_cargo};
pub use settings::{Settings, parse};
pub use short_names::{ambiguous_name, ends, with_folders};
pub use target::{Target, resolve, resolve_one};
