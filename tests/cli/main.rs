//! Black-box tests of the real binary, a file a command or topic.

mod add;
mod bench;
mod building;
mod bundle;
mod comparing;
mod explaining;
mod faults;
mod finding;
mod generate;
mod init;
mod interrupted_import;
mod jury;
mod listen;
mod manual;
mod new;
mod running;
mod sandbox;
mod settings;
mod shards;
mod standin;
mod stress;
mod stress_bugs;
mod submit;
mod test;
mod verify;
mod watch;
