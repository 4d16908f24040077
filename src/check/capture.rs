//! Takes a solution's output as it is printed, and gives it the same line ends as a case gets.
//!
//! Most right outputs are the answer byte for byte. While that holds, nothing is stored, because
//! the answer is already a copy; storing begins at the first byte that differs.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use anyhow::Result;

use crate::disk::{Cache, LineEnds, Spool, for_each_block};
use crate::model::{Data, Spacing};

pub struct Capture<'a> {
    /// The answer and the place in it, for as long as the output follows it.
    following: Option<(&'a Data, Box<dyn Read + Send>)>,
    identical: u64,
    expected: Vec<u8>,
    spool: Spool<'a>,
    /// None if line ends count too.
    line_ends: Option<LineEnds>,
}

#[derive(Clone)]
pub struct Captured {
    pub output: Data,
    /// How many bytes at the start are known to be the answer's.
    pub identical: u64,
    pub is_answer: bool,
}

impl<'a> Capture<'a> {
    pub fn new(answer: Option<&'a Data>, spacing: Spacing, cache: &'a Cache) -> Result<Self> {
        let following = answer.map(|answer| anyhow::Ok((answer, answer.reader(0)?))).transpose()?;
        let line_ends = (!spacing.keeps_line_ends()).then(LineEnds::default);
        let spool = Spool::new(cache);
        Ok(Self { following, identical: 0, expected: Vec::new(), spool, line_ends })
    }

    pub fn finish(mut self) -> Result<Captured> {
        if let Some((answer, rest)) = &mut self.following
            && rest.read(&mut [0])? == 0
        {
            return Ok(Captured {
                output: (*answer).clone(),
                identical: self.identical,
                is_answer: true,
            });
        }
        self.stop_following()?;
        Ok(Captured { output: self.spool.finish(), identical: self.identical, is_answer: false })
    }

    fn stop_following(&mut self) -> io::Result<()> {
        if let Some((answer, _)) = self.following.take() {
            let agreed = answer.reader(0).map_err(io::Error::other)?.take(self.identical);
            _ = for_each_block(agreed, |block| {
                self.spool.write_all(block).map(ControlFlow::Continue)
            })?;
        }
        Ok(())
    }

    fn accept(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some((_, answer)) = &mut self.following {
            self.expected.resize(self.expected.len().max(bytes.len()), 0);
            let expected = &mut self.expected[..bytes.len()];
            if answer.read_exact(expected).is_ok() && expected == bytes {
                self.identical += bytes.len() as u64;
                return Ok(());
            }
            self.stop_following()?;
        }
        self.spool.write_all(bytes)
    }
}

impl Write for Capture<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut line_ends = self.line_ends.take();
        let accepted = self.accept(line_ends.as_mut().map_or(bytes, |ends| ends.plain(bytes)));
        self.line_ends = line_ends;
        accepted.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
