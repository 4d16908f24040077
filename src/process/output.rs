//! Reading what a program prints.

use std::io::{self, PipeWriter, Read, Write};

use super::os::{self, Interest, Reader};

/// The harness's end of a pipe that a program writes to.
pub struct OutputPipe {
    pipe: Option<Reader>,
    /// How many bytes have come through.
    pub total: u64,
}

impl From<Reader> for OutputPipe {
    fn from(reader: Reader) -> Self {
        Self { pipe: Some(reader), total: 0 }
    }
}

impl OutputPipe {
    /// Also returns the program's end.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = os::output_pipe()?;
        Ok((reader.into(), writer))
    }

    pub fn close(&mut self) {
        self.pipe = None;
    }

    pub fn is_closed(&self) -> bool {
        self.pipe.is_none()
    }

    pub fn interest(&self) -> Option<Interest<'_>> {
        self.pipe.as_ref().map(Interest::read)
    }

    /// What is there now, which may be nothing.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let Some(pipe) = &mut self.pipe else { return Ok(&[]) };
        let length = match pipe.read(buffer) {
            Ok(0) => {
                self.pipe = None;
                0
            }
            Ok(length) => length,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            Err(error) => return Err(error),
        };
        self.total += length as u64;
        Ok(&buffer[..length])
    }

    /// Moves one buffer's worth at most, and says how much that was.
    pub fn copy_some(
        &mut self,
        buffer: &mut [u8],
        destination: &mut dyn Write,
    ) -> io::Result<usize> {
        let bytes = self.read(buffer)?;
        if !bytes.is_empty() {
            destination.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    /// Moves what a program that has ended left behind. That is one full pipe at most. The
    /// bound is for a descendant that escaped the clean-up and keeps writing.
    pub fn copy_rest(&mut self, buffer: &mut [u8], destination: &mut dyn Write) -> io::Result<()> {
        let bound = self.total + (2 << 20);
        while self.total < bound && self.copy_some(buffer, destination)? > 0 {}
        Ok(())
    }
}

/// Keeps only the end of what is written to it.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    /// Enough for the longest stack trace that Java prints, whose first line names the cause.
    pub const KEPT: usize = 256 << 10;

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT));
        self.0
    }
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() > 2 * Self::KEPT {
            self.0.drain(..self.0.len() - Self::KEPT);
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_pipe_is_told_from_a_closed_one() {
        let (mut pipe, mut writer) = OutputPipe::open().unwrap();
        let (mut buffer, mut output) = ([0; 2], Vec::new());
        assert_eq!(pipe.copy_some(&mut buffer, &mut output).unwrap(), 0);
        assert!(!pipe.is_closed());
        writer.write_all(b"hello").unwrap();
        drop(writer);
        // Another test's child may hold the writer for a moment, between its fork and its exec.
        while !pipe.is_closed() {
            pipe.copy_rest(&mut buffer, &mut output).unwrap();
        }
        assert_eq!((output.as_slice(), pipe.total), (&b"hello"[..], 5));
    }

    #[test]
    fn a_tail_is_the_last_bytes_and_stays_small() {
        let text: Vec<u8> = (0..5 * Tail::KEPT).map(|index| (index % 251) as u8).collect();
        let mut tail = Tail::default();
        for block in text.chunks(1000) {
            tail.write_all(block).unwrap();
            assert!(tail.0.len() <= 2 * Tail::KEPT + 1000);
        }
        assert!(tail.into_bytes() == text[4 * Tail::KEPT..]);
    }
}
