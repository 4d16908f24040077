//! Running a case through a contest's own testing tool, which starts the solution itself.

mod command;
mod mistaken;
mod run;
mod verdict;

pub use mistaken::refuse_as_interactor;
pub use run::TesterCommand;
