//! Deciding whether an output is right, and saying where it is not. Memory stays bounded however
//! large the output is.

mod capture;
mod compare;
mod difference;
mod excerpt;
mod near_miss;
mod scanner;
mod tolerance;
mod two_parts;
mod wrong_answer;

pub use capture::{Capture, Captured};
pub use compare::{compare, same_token};
pub use excerpt::{head, tail};
pub use two_parts::known_parts;
pub use wrong_answer::WrongAnswer;

#[cfg(test)]
mod tests;
