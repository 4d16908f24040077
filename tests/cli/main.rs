//! Black-box tests of the real binary, a file a command or topic.

mod add;
mod init;
mod interrupted_import;
mod listen;
mod new;
mod sandbox;
mod standin;
