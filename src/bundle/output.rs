//! A finished bundle.

use std::path::PathBuf;

use super::sources::SourceReader;
use crate::model::Bytes;

#[derive(Debug)]
pub struct Bundle {
    /// Not always UTF-8: a string in C holds the bytes that it was saved with.
    pub source: Vec<u8>,
    /// Whether the library had to be minified to fit the size limit.
    pub minified: bool,
    /// The judge's crates that it still imports.
    pub imports: Vec<String>,
    /// The files that it was made from.
    pub files: Vec<PathBuf>,
}

impl Bundle {
    pub(super) fn new(source: impl Into<Vec<u8>>, sources: SourceReader) -> Self {
        Self { source: source.into(), minified: false, imports: Vec::new(), files: sources.files }
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.source.len() as u64)
    }
}
