//! This crate is empty. It gives `Cargo.toml` a target, so that Cargo builds the dependencies
//! listed there; every solution in this folder can then use them.
