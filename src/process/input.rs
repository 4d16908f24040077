//! A program's stdin. It is a file, as on judges, because fast readers map it or ask for its size.
//! And it is a copy, because a program can open `/dev/stdin` again to write to it.

use std::fs::File;
use std::io::Seek;
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::system;
use crate::disk::{Cache, CacheFolder, LARGE, PrivateCopy};
use crate::model::Data;

/// Must last until the program has ended.
pub struct Input {
    file: File,
    _on_disk: Option<PrivateCopy>,
}

impl Input {
    pub fn empty() -> Result<Self> {
        Ok(Self { file: File::open("/dev/null")?, _on_disk: None })
    }

    pub fn new(data: &Data, cache: &Cache) -> Result<Self> {
        if data.size()? <= LARGE.0 {
            let mut file = system::anonymous_file()?;
            data.write_to(&mut file)?;
            file.rewind()?;
            return Ok(Self { file, _on_disk: None });
        }
        let name = NamedTempFile::new_in(cache.folder(CacheFolder::Scratch)?);
        let path = name.with_context(|| cache.unwritable())?.into_temp_path().keep()?;
        let copy = PrivateCopy::new(data, path, cache)?;
        Ok(Self { file: File::open(copy.path())?, _on_disk: Some(copy) })
    }
}

impl AsFd for Input {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
