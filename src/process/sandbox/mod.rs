//! Running other people's programs: no network, no writing outside the scratch folder, and no
//! reading of credentials. `docs/sandbox.md` is the specification, and `os` enforces it.

mod visibility;

use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::os;

pub use visibility::Visibility;

/// Says why not, if this system cannot enforce the sandbox.
pub fn require_sandbox() -> Result<()> {
    static SUPPORT: OnceLock<Result<(), String>> = OnceLock::new();
    SUPPORT.get_or_init(os::check_sandbox).clone().map_err(|cause| {
        anyhow!(
            "the sandbox cannot be enforced here, so nothing was run: {cause}. \
             If you trust the code, pass --sandbox=false"
        )
    })
}
