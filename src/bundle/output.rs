//! A finished bundle.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::sources::SourceReader;
use crate::model::Bytes;

#[derive(Debug)]
pub struct Bundle {
    /// Not always UTF-8: a string in C holds the bytes that it was saved with.
    pub source: Vec<u8>,
    /// Whether the library had to be minified to fit the size limit.
    pub minified: bool,
    /// The judge's crates or Python packages that it still imports.
    pub imports: Vec<String>,
    /// The files that it was made from.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The name and the size of each crate in it.
    pub(super) parts: Vec<(String, Bytes)>,
}

impl Bundle {
    pub(super) fn new(source: impl Into<Vec<u8>>, sources: SourceReader) -> Self {
        Self {
            source: source.into(),
            minified: false,
            imports: Vec::new(),
            files: sources.files,
            warnings: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// A line for an error, or nothing.
    pub(super) fn largest_parts(&self) -> String {
        let mut parts = Vec::from_iter(&self.parts);
        parts.sort_by_key(|(_, size)| Reverse(size.0));
        let largest = Vec::from_iter(parts.iter().take(3).map(|it| format!("{} ({})", it.0, it.1)));
        match largest.is_empty() {
            true => String::new(),
            false => format!("\nIts largest crates are {}", largest.join(", ")),
        }
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.source.len() as u64)
    }
}
