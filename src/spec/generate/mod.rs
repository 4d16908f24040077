//! Builds valid inputs from a seed.
//!
//! Values are chosen in the order in which they are printed, each from the range that the solver
//! allows. A list with a structure is planned as a whole, and a bounded sum is divided among its
//! elements. Unusual constraints can still lead to a dead end. Then the repetition, or the whole
//! input, starts again.

mod attempts;
mod fast_loop;
mod generator;
mod graphs;
mod loop_state;
mod pattern;
mod picker;
mod plans;
mod request;
mod rng;
mod shape;
mod sizes;
mod strategy;
mod totals;
mod tree_shape;

pub use attempts::generate;
pub use request::{GeneratedInput, InputRequest, Scale};
pub use shape::Shape;
