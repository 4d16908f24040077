//! Recording what the two programs say: its end for a report, and all of it for a file.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use crate::model::{Side, Transcript};

pub struct Recorder<W: Write> {
    transcript: Transcript,
    file: BufWriter<W>,
    /// The side whose line in the file has not ended.
    in_line: Option<Side>,
}

impl<W: Write> Recorder<W> {
    pub fn new(file: W) -> Self {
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

    pub fn record_all(&mut self, side: Side, said: impl Read) -> io::Result<()> {
        let mut said = BufReader::new(said);
        while let block @ [_, ..] = said.fill_buf()? {
            self.record(side, block)?;
            let length = block.len();
            said.consume(length);
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<(Transcript, W)> {
        Ok((self.transcript, self.file.into_inner().map_err(|error| error.into_error())?))
    }
}
