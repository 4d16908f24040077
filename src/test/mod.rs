//! `judge test`: judging solutions on their cases, once or after every save.

mod interest;
mod keys;
mod last_subtests;
mod run;
mod selection;
mod watch;
mod watcher;

pub use run::{Explaining, Test};
pub use watch::watch;
