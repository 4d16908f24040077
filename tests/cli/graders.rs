//! Solutions that are built with a contest's grader, or with a package's included files.
