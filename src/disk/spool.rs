//! Collects text of unknown length: in memory while it is small, in the cache after that.

use std::io::{self, Write};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::{Cache, CacheFolder};
use crate::model::Data;

const IN_MEMORY: usize = 256 << 10;

pub struct Spool<'a> {
    cache: &'a Cache,
    memory: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl<'a> Spool<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, memory: Vec::new(), file: None }
    }

    /// A copy that outlives the file that `data` is in.
    pub fn copy_of(data: &Data, cache: &'a Cache) -> anyhow::Result<Data> {
        let mut spool = Self::new(cache);
        io::copy(&mut data.reader(0)?, &mut spool)?;
        Ok(spool.finish())
    }

    pub fn finish(self) -> Data {
        match self.file {
            Some(file) => Data::Spilled(Arc::new(file.into_temp_path())),
            None => self.memory.into(),
        }
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.memory.len() + bytes.len() > IN_MEMORY {
            let folder = self.cache.folder(CacheFolder::Scratch).map_err(io::Error::other)?;
            let file = self.file.insert(NamedTempFile::new_in(folder)?);
            file.write_all(&std::mem::take(&mut self.memory))?;
        }
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => self.memory.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
