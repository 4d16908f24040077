//! Globs over the names of cases, groups and submissions.

use std::path::Path;

use anyhow::{Result, ensure};
use globset::{GlobBuilder, GlobSet};

/// Braces in a glob nest, and are read by recursion.
const MAX_BRACES: usize = 100;

pub struct Glob(GlobSet);

impl Glob {
    pub fn new(glob: &str) -> Result<Self> {
        ensure!(glob.matches('{').count() <= MAX_BRACES, "it has over {MAX_BRACES} braces");
        // A set reports a glob that is too large, where a single matcher would panic.
        Ok(Self(GlobSet::new([GlobBuilder::new(glob).literal_separator(true).build()?])?))
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    /// Whether it matches `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| self.0.is_match(path))
    }
}
