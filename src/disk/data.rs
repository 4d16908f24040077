//! Reading inputs, answers and outputs of any size in bounded memory.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::Encoding;

use super::copy::CopyEntry;
use super::write::{draft, publish};
use super::{Cache, LineEnds, Spool, decoded, open, shown};
use crate::model::Data;

const BLOCK: usize = 64 << 10;

impl Data {
    /// The file that a program has left at `path`. A link or a pipe does not count: reading it could block,
    /// or reach what the program itself may not read.
    pub fn left_at(path: PathBuf) -> Option<Self> {
        path.symlink_metadata().is_ok_and(|file| file.is_file()).then_some(Self::File(path))
    }

    pub fn reader(&self, from: u64) -> Result<Box<dyn Read + Send>> {
        let path = match self {
            Self::File(path) => path,
            Self::Spilled(path) => &***path,
            Self::Memory(bytes) => {
                let mut cursor = Cursor::new(bytes.clone());
                cursor.set_position(from);
                return Ok(Box::new(cursor));
            }
        };
        let mut file = open(path)?;
        if from > 0 {
            file.seek(SeekFrom::Start(from)).with_context(|| self.unreadable())?;
        }
        Ok(Box::new(file))
    }

    pub fn size(&self) -> Result<u64> {
        let of = |path: &Path| fs::metadata(path).with_context(|| self.unreadable());
        Ok(match self {
            Self::File(path) => of(path)?.len(),
            Self::Spilled(path) => of(path)?.len(),
            Self::Memory(bytes) => bytes.len() as u64,
        })
    }

    /// At most `length` bytes from `from` on.
    pub fn slice(&self, from: u64, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader(from)?
            .take(length)
            .read_to_end(&mut bytes)
            .with_context(|| self.unreadable())?;
        Ok(bytes)
    }

    /// Its last `length` bytes, or all of it.
    pub fn end(&self, length: usize) -> Result<Vec<u8>> {
        self.slice(self.size()?.saturating_sub(length as u64), u64::MAX)
    }

    /// Whether there is a byte-order mark or a carriage return, at or after `from`.
    pub fn needs_cleaning(&self, from: u64) -> Result<bool> {
        let mut is_start = from == 0;
        let search = for_each_block(self.reader(from)?, |block| {
            let is_marked = std::mem::take(&mut is_start) && Encoding::for_bom(block).is_some();
            let found = is_marked || memchr::memchr(b'\r', block).is_some();
            Ok(if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        Ok(search.with_context(|| self.unreadable())?.is_break())
    }

    /// The same text as UTF-8 with plain line ends.
    pub fn cleaned(&self, cache: &Cache) -> Result<Self> {
        let entry = CopyEntry::of(self, cache);
        if entry.as_ref().is_some_and(CopyEntry::is_clean) {
            return Ok(self.clone());
        }
        if !self.needs_cleaning(0)? {
            if let Some(entry) = entry {
                entry.mark_clean(cache);
            }
            return Ok(self.clone());
        }
        let mut clean = Spool::new(cache);
        let mut line_ends = LineEnds::default();
        let copied = for_each_block(decoded(self.reader(0)?), |block| {
            clean.write_all(line_ends.plain(block)).map(ControlFlow::Continue)
        });
        _ = copied.context("cannot make a copy of a case with plain line ends")?;
        Ok(clean.finish())
    }

    pub fn write_to(&self, file: &mut File) -> Result<()> {
        match self {
            Self::File(path) => io::copy(&mut open(path)?, file).map(drop),
            Self::Spilled(path) => io::copy(&mut open(path)?, file).map(drop),
            Self::Memory(bytes) => file.write_all(bytes),
        }
        .context("cannot make a copy of a case")
    }

    /// Puts a copy at `path`, which must be the harness's own.
    pub(super) fn copy_to(&self, path: &Path) -> Result<()> {
        // A new file rather than a truncated one, which some file systems flush on closing.
        _ = fs::remove_file(path);
        let file = File::create(path).with_context(|| format!("cannot write {}", shown(path)));
        self.write_to(&mut file?)
    }

    /// Keeps it at a place in the cache, for a person to look at. A large file need not be copied.
    pub fn keep_at(&self, path: PathBuf) -> Result<PathBuf> {
        _ = fs::remove_file(&path);
        if !matches!(self, Self::Spilled(file) if fs::hard_link(&**file, &path).is_ok()) {
            self.copy_to(&path)?;
        }
        Ok(path)
    }

    /// Writes it whole or not at all, making its folder. The old file goes first, because some file
    /// systems flush a file that replaces another, which takes longer than a small case does.
    pub fn save_at(&self, path: &Path) -> Result<()> {
        let save = || {
            let mut draft = draft(path, &[])?;
            self.write_to(draft.as_file_mut())?;
            _ = fs::remove_file(path);
            anyhow::Ok(publish(draft, path)?)
        };
        save().with_context(|| format!("cannot write {}", shown(path)))
    }

    fn unreadable(&self) -> String {
        format!("cannot read {}", self.path().map(shown).unwrap_or_default())
    }
}

/// Hands `reader` to `each` block by block, until it ends or `each` breaks.
pub fn for_each_block(
    reader: impl Read,
    mut each: impl FnMut(&[u8]) -> io::Result<ControlFlow<()>>,
) -> io::Result<ControlFlow<()>> {
    use io::BufRead;
    let mut reader = io::BufReader::with_capacity(BLOCK, reader);
    loop {
        let block = reader.fill_buf()?;
        let length = block.len();
        if length == 0 {
            return Ok(ControlFlow::Continue(()));
        }
        if each(block)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        reader.consume(length);
    }
}
