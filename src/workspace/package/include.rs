//! The files of `include/`, which are copied over a solution before it is built.
