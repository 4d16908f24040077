//! The environment variables that change what rustc and Cargo build.

use crate::build::environment::{Variables, ends, is_among, starts};
use crate::build::tracking::linker;

pub const OF_RUSTC: Variables = Variables::reading(is_read_by_rustc);

fn is_read_by_rustc(name: &str) -> bool {
    is_among(name, "RUSTUP_TOOLCHAIN RUSTUP_HOME RUSTC_BOOTSTRAP RUST_TARGET_PATH")
        || linker::reads_variable(name)
}

pub fn is_read_by_cargo(name: &str) -> bool {
    let is_setting = starts(name, "RUSTC CARGO_BUILD_ CARGO_PROFILE_ CARGO_TARGET_");
    (is_setting && !ends(name, "_DIR _TMPDIR _JOBS"))
        || name.ends_with("RUSTFLAGS")
        || is_read_by_rustc(name)
}
