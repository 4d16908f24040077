//! Finding a problem's cases: in a folder, near a source file, or in the files of other tools.

mod answer_path;
mod file_names;
mod folder;
pub mod nearby;
mod neighbours;
pub mod other_tools;
mod pairing;
pub mod polygon;
mod polygon_points;
mod suite;

pub use answer_path::answer_path;
pub use folder::{describe_ignored, find_given, find_within, is_named_like_a_case};
pub use neighbours::Neighbours;
pub use suite::Suite;
