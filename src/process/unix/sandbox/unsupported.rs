//! For a system on which there is no sandbox. It refuses every program.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::model::Sandbox;

const CAUSE: &str = "it needs Linux on x86-64 or ARM64";

pub fn check() -> Result<(), String> {
    Err(CAUSE.into())
}

#[derive(Default)]
pub struct Sandboxes {}

impl Sandboxes {
    pub fn confine(&mut self, _: &mut Command, _: &Sandbox, _: &Path) -> io::Result<()> {
        Err(io::Error::other(CAUSE))
    }
}
