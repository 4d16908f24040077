//! Languages with their real toolchains, and the settings that concern them.

#[cfg(unix)]
mod choosing;
mod local;
#[cfg(unix)]
mod precompiled;
#[cfg(unix)]
mod runtimes;
