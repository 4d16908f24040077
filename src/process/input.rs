//! A program's stdin. It is a file, as on judges, because fast readers map it or ask for its size.
//! It is a copy, because a program can open its stdin again to write to it.

use std::fs::File;
use std::io::Seek;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::os;
use crate::disk::{Cache, CacheFolder, LARGE, PrivateCopy};
use crate::model::Data;

/// Must last until the program has ended.
pub struct Input {
    pub file: File,
    _on_disk: Option<PrivateCopy>,
}

impl Input {
    pub fn empty() -> Result<Self> {
        Ok(Self { file: os::empty_file()?, _on_disk: None })
    }

    pub fn new(data: &Data, cache: &Cache) -> Result<Self> {
        if data.size()? <= LARGE.0 {
            let mut file = os::anonymous_file()?;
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
