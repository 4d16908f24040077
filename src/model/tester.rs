//! A contest's own testing tool, which starts the solution itself.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Tester {
    /// As the user wrote it, with `{input}` and `{command}`.
    pub line: String,
    /// The folder that the paths in it start from.
    pub base: PathBuf,
}
