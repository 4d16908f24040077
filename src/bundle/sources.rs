//! Reads the files of one bundle, within limits that stop a runaway chain of includes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::disk::{self, shown};
use crate::model::{Bytes, Data};

/// The most source that one bundle may read, a file counting each time that it is included.
const MOST_SOURCE: Bytes = Bytes::mib(16);

/// The longest chain of files that include one another.
pub const MAX_INCLUDE_DEPTH: usize = 64;

#[derive(Default)]
pub struct Sources {
    pub files: Vec<PathBuf>,
    bytes_read: u64,
}

impl Sources {
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = Data::File(path.into()).slice(0, MOST_SOURCE.0 + 1)?;
        self.count(path, bytes.len())?;
        Ok(bytes)
    }

    /// A source file as compilers see it: with no byte-order mark, and `\n` ending its lines.
    pub fn text(&mut self, path: &Path) -> Result<String> {
        let text = disk::read_text(path)?;
        self.count(path, text.len())?;
        Ok(text.replace("\r\n", "\n"))
    }

    fn count(&mut self, path: &Path, size: usize) -> Result<()> {
        self.files.push(path.into());
        self.bytes_read += size as u64;
        ensure!(
            self.bytes_read <= MOST_SOURCE.0,
            "{} takes the sources past {MOST_SOURCE}, the most that can be bundled",
            shown(path)
        );
        Ok(())
    }
}
