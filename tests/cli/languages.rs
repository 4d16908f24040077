//! Each built-in language, with its real toolchain.
