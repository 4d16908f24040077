//! Languages with their real toolchains, and the settings that concern them.

mod choosing;
mod local;
mod precompiled;
mod runtimes;
