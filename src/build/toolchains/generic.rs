//! Any other compiler, interpreter or script. Its inputs are guessed.

use crate::build::environment::{Variables, ends, may_be_on_judge, starts};
use crate::build::toolchain::Toolchain;

/// How the names of a compiler's settings usually end.
const SETTING_ENDS: &str = "PATH LIB FLAGS OPT OPTS OPTIONS ROOT _HOME _VERSION";

pub struct Generic;

impl Toolchain for Generic {
    fn name(&self) -> &'static str {
        "generic"
    }

    fn variables(&self) -> Variables {
        let is_read = |name: &str| {
            starts(name, "GO CGO_") || (ends(name, SETTING_ENDS) && !name.starts_with("XDG_"))
        };
        Variables { is_read, is_on_judge: may_be_on_judge }
    }
}
