//! Running a case through a contest's own testing tool, which starts the solution itself.
