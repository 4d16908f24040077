//! Turning sources into programs, through a cache that is never stale.
//!
//! A language is data: its commands, and the name of its toolchain. What is known about one
//! compiler is in `toolchains`. The other files here work in the same way for all of them.

mod arguments;
mod build_inputs;
mod builder;
mod compile;
mod context;
mod crash;
mod environment;
mod forking;
mod java_class;
mod judge_build;
mod memo;
mod messages;
mod recipe;
mod snapshot;
mod stack_size;
mod staging;
mod tool;
mod toolchain;
mod toolchains;
mod tracking;

pub use builder::{Build, BuildRequest, Builder};
pub use crash::read_crash;
pub use forking::Form;
pub use java_class::{java_file_class, java_main_class};
pub use judge_build::JudgeBuild;
pub use tool::missing_tool;
pub use toolchain::JudgeMacros;
pub use toolchains::Crates;
