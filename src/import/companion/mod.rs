//! Receiving problems from the Competitive Companion browser extension, which posts each one as
//! JSON to a fixed list of ports on localhost.

mod batch;
mod fields;
mod request;
mod server;
mod task;

pub use batch::Batches;
pub use server::{Arrival, Server};
