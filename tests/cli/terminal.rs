//! A shell command on a pseudo-terminal, and what a person would type and read there.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::fixture::{Fixture, JUDGE};

pub struct Terminal {
    child: Child,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    /// It needs the tool `script`. In `line`, `$JUDGE` is the binary.
    pub fn start(fixture: &Fixture, line: &str) -> Self {
        Self::start_with(fixture.program("script"), line)
    }

    /// `command` is `script`, in the surroundings that `line` needs.
    pub fn start_with(mut command: Command, line: &str) -> Self {
        command.args(["-qec", line, "/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.envs([("JUDGE", JUDGE), ("SHELL", "/bin/sh"), ("TERM", "dumb"), ("NO_COLOR", "1")]);
        let mut child = command.spawn().unwrap();
        let (mut screen, (sender, output)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { child, output, unread: Vec::new() }
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    /// All that is printed up to the next `text`. The deadline only turns a hang into a failure.
    #[track_caller]
    pub fn read_to(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = memchr::memmem::find(&self.unread, text.as_bytes()) {
                let read = Vec::from_iter(self.unread.drain(..at + text.len()));
                return String::from_utf8_lossy(&read).into();
            }
            match self.output.recv_timeout(Duration::from_secs(180)) {
                Ok(more) => self.unread.extend(more),
                Err(_) => panic!("no {text:?} in\n{}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.read_to(text);
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
