//! Input from the user. A question needs an answer, so it is not an event.

use std::io::Read;

pub trait Prompt {
    /// Whether a person is typing the input. If not, it is piped in.
    fn is_terminal(&self) -> bool;

    /// Asks a question whose answer is yes or no. No answer means no.
    fn confirm(&self, question: &str) -> bool;

    /// The text that the user pastes after seeing `request`, or that is piped in.
    fn paste(&self, request: &str) -> Box<dyn Read>;
}
