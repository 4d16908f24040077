//! Keeping all that a program writes for a person to read, such as its debug output.

use std::io::{self, Write};

use super::output::Tail;
use crate::disk::{Cache, Spool};
use crate::model::{Bytes, Data};

/// A print in an endless loop must not fill the disk. Beyond this, only the end is kept.
const LARGEST: Bytes = Bytes::mib(64);
const GAP: &[u8] = b"\n[judge has left out a part here]\n";

/// Writing to it never fails, because a log must not change a verdict.
pub struct Log<'a> {
    /// None after an error.
    start: Option<Spool<'a>>,
    written: u64,
    end: Tail,
}

impl<'a> Log<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { start: Some(Spool::new(cache)), written: 0, end: Tail::default() }
    }

    pub fn finish(self) -> Data {
        let end = self.end.into_bytes();
        let Some(mut start) = self.start else { return end.into() };
        if self.written > LARGEST.0 && start.write_all(&[GAP, &end].concat()).is_err() {
            return end.into();
        }
        start.finish()
    }
}

impl Write for Log<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u64;
        if self.written <= LARGEST.0 {
            self.start.take_if(|start| start.write_all(bytes).is_err());
        }
        self.end.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
