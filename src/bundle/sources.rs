//! Reads the files of one bundle, within limits that stop a runaway chain of includes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The most source that one bundle may read, a file counting each time that it is included.
const MAX_MIB: u64 = 16;

/// The longest chain of files that include one another.
pub const MAX_INCLUDE_DEPTH: usize = 64;

#[derive(Default)]
pub struct Sources {
    bytes_read: u64,
}

impl Sources {
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let limit = MAX_MIB << 20;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        self.bytes_read += bytes.len() as u64;
        ensure!(
            self.bytes_read <= limit,
            "{} takes the sources past {MAX_MIB} MiB, the most that can be bundled",
            path.display()
        );
        Ok(bytes)
    }

    /// A source file as compilers see it: with no byte-order mark, and `\n` ending its lines.
    pub fn text(&mut self, path: &Path) -> Result<String> {
        let bytes = self.bytes(path)?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }
}
