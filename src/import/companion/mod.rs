//! Receives problems from the Competitive Companion browser extension, which posts each one as
//! JSON to a fixed list of ports on localhost.

mod contests;
mod fields;
mod request;
mod server;
mod task;

pub use contests::PendingContests;
pub use server::{Received, Server};
