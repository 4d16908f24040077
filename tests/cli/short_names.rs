//! The end of an ID, and paths from the current folder, as a TARGET.
