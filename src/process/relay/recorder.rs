//! Recording what the two programs say: its end for a report, and all of it for a file.

use std::io::{self, BufWriter, Write};

use crate::model::{Side, Transcript};

pub struct Recorder<'a> {
    transcript: Transcript,
    file: BufWriter<&'a mut dyn Write>,
    /// The side whose line in the file has not ended.
    in_line: Option<Side>,
}

impl<'a> Recorder<'a> {
    pub fn new(file: &'a mut dyn Write) -> Self {
        Self { transcript: Transcript::default(), file: BufWriter::new(file), in_line: None }
    }

    pub fn record(&mut self, side: Side, bytes: &[u8]) -> io::Result<()> {
        self.transcript.record(side, bytes);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.in_line.take_if(|speaker| *speaker != side).is_some() {
                self.file.write_all(b"\n")?;
            }
            if self.in_line.is_none() {
                self.file.write_all(side.mark())?;
            }
            self.file.write_all(line)?;
            self.in_line = (!line.ends_with(b"\n")).then_some(side);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Transcript> {
        self.file.flush()?;
        Ok(self.transcript)
    }
}
