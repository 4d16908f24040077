//! Builds valid inputs from a seed.
//!
//! Values are chosen in the order in which they are printed, each from the range that the solver
//! allows. A list with a structure is planned as a whole, and a bounded sum is divided among its
//! elements. Unusual constraints can still lead to a dead end. Then the repetition, or the whole
//! input, starts again.
//!
//! An existing input is edited or enlarged as a `sketch`, which the generator then follows. So one
//! piece of code keeps every new input valid.

mod attempts;
mod chain;
mod collisions;
mod edges;
mod edit;
mod edit_values;
mod enlarge;
mod fast_loop;
mod features;
mod frequency;
mod generator;
mod graphs;
mod loop_state;
mod mix;
mod pairs;
mod parents;
mod pattern;
mod picker;
mod plans;
mod plant;
mod polygons;
mod position;
mod reach;
mod rearrange;
mod request;
mod rng;
mod shape;
mod shape_names;
mod sizes;
mod sketch;
mod sketch_path;
mod special;
mod spread;
mod strategy;
mod summaries;
mod tied_plans;
mod totals;
mod tree_shape;
mod volume;
mod word_order;

pub use attempts::generate;
pub use edit::edit;
pub use enlarge::{Enlargement, enlarge};
pub use request::{EditRequest, GeneratedInput, InputRequest, Scale};
pub use rng::Rng;
pub use shape::Shape;
pub use shape_names::{all_shapes, mixed_name, named_shape};
