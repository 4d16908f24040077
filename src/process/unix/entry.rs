//! The start of this binary.

use std::process::ExitCode;

use super::serve::serve_if_asked;
use super::stand_in::stand_in_if_asked;

/// Runs `main`, unless this process was started as a stand-in or a supervisor.
pub fn enter(main: fn() -> ExitCode) -> ExitCode {
    stand_in_if_asked();
    serve_if_asked();
    main()
}
