//! The HTTP client that every judge uses.

mod body;
mod client;
mod proxy;
mod response;
mod tls;

pub use body::Body;
pub use client::Client;
pub use response::Response;
