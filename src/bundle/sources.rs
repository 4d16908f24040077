//! Reads the files of one bundle, within limits that stop an endless chain of includes.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::raw_bytes;
use crate::disk::{self, shown};
use crate::model::{Bytes, Data};

/// The most source that one bundle may read, a file counting each time that it is included.
const MAX_SOURCE_SIZE: Bytes = Bytes::mib(16);

/// The longest chain of files that include one another.
pub const MAX_INCLUDE_DEPTH: usize = 64;

#[derive(Default)]
pub struct SourceReader {
    pub files: Vec<PathBuf>,
    bytes_read: u64,
}

impl SourceReader {
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = Data::File(path.into()).slice(0, MAX_SOURCE_SIZE.0 + 1)?;
        self.count(path, bytes.len())?;
        Ok(bytes)
    }

    /// A source file as compilers see it: with no byte-order mark, and `\n` ending its lines.
    /// Every other byte stays, and a file that is no text stays whole.
    pub fn code(&mut self, path: &Path) -> Result<Vec<u8>> {
        let mut code = Vec::new();
        let read =
            disk::decoded(disk::open(path)?).take(MAX_SOURCE_SIZE.0 + 1).read_to_end(&mut code);
        read.with_context(|| format!("cannot read {}", shown(path)))?;
        self.count(path, code.len())?;
        if code.contains(&0) {
            return Ok(code);
        }
        Ok(raw_bytes::from_text(&disk::crlf_to_lf(&raw_bytes::to_text(&code))))
    }

    /// Like [`Self::code`], for a language that is always written in UTF-8.
    pub fn text(&mut self, path: &Path) -> Result<String> {
        utf8(&self.code(path)?, path)
    }

    fn count(&mut self, path: &Path, size: usize) -> Result<()> {
        self.files.push(path.into());
        self.bytes_read += size as u64;
        ensure!(
            self.bytes_read <= MAX_SOURCE_SIZE.0,
            "{} takes the sources past {MAX_SOURCE_SIZE}, the most that can be bundled",
            shown(path)
        );
        Ok(())
    }
}

pub fn utf8(contents: &[u8], path: &Path) -> Result<String> {
    let text = raw_bytes::as_utf8(contents).map(String::from);
    text.map_err(|line| {
        anyhow!("{}:{line}: this is not UTF-8; save the file as UTF-8", shown(path))
    })
}
