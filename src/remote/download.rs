//! What a judge publishes about a problem: its title, limits and samples.

use std::time::Duration;

#[derive(Debug, Default, PartialEq)]
pub struct Download {
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// In the judge's order. They carry no names, so a judge cannot choose where they are written.
    pub samples: Vec<Sample>,
}

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}
