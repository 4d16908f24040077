//! Adds to a workspace: its first files, new problems, and cases.
//!
//! Nothing here overwrites what a user wrote. Every step is a whole file or a whole folder put in
//! place by a rename, and skips what is already there, so repeating an import that was interrupted
//! completes it.

mod add;
mod addition;
mod built_in_skeletons;
mod built_in_templates;
mod cargo_examples;
mod cases;
mod companion;
mod draft;
mod id;
mod importer;
mod init;
mod known_cases;
mod listen;
mod new;
mod pasted;
mod placeholders;
mod same_problem;
mod samples;
mod settings_file;
mod skeletons;
mod staging;
mod template;
mod typed_id;
mod unzip;

pub use add::add;
pub use importer::{ImportOutcome, Importer};
pub use init::init;
pub use listen::listen;
pub use new::new_problems;
pub use skeletons::Skeleton;
