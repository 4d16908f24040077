//! What a stand-in hands to the harness when a tester starts it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::process::os::{Reader, Writer};

/// One start of the stand-in.
pub struct Call {
    pub folder: PathBuf,
    pub arguments: Vec<OsString>,
    pub input: CallInput,
    pub output: Writer,
    /// Gets a byte when the tester closes its end of the output. Ends when the stand-in does.
    pub notices: Reader,
    /// Takes one byte, the status that it exits with. It must stay open until then.
    pub status: Writer,
}

pub enum CallInput {
    Pipe(Reader),
    /// The tester gave a file, which fast readers map or ask for its size.
    File(File),
}

impl Call {
    /// Ends a stand-in with the status that the harness has sent.
    pub fn exit_with(status: io::Result<u8>) -> ! {
        let status = status.inspect_err(|error| {
            _ = writeln!(io::stderr(), "judge-solution: cannot reach judge: {error}");
        });
        std::process::exit(status.map_or(127, i32::from))
    }
}
