//! Black-box tests of the real binary, a file a command or topic.

mod sandbox;
mod standin;
