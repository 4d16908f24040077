//! Languages with their real toolchains, and the settings that concern them.

mod precompiled;
