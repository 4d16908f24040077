//! `judge new --with`.
