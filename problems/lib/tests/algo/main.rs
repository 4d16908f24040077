//! Each part of the library against a slow and obvious way of doing the same.

mod editions;
mod grid;
mod input;
mod output;
mod random;
mod search;
