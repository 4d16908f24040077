//! The exit statuses.

use crate::model::Summary;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// Something was checked, and nothing failed.
    Passed = 0,
    Failed = 1,
    CouldNotJudge = 2,
}

impl Exit {
    pub fn of_success(is_success: bool) -> Self {
        if is_success { Self::Passed } else { Self::Failed }
    }
}

impl From<Summary> for Exit {
    fn from(summary: Summary) -> Self {
        match summary {
            Summary { errors: 1.., .. } | Summary { passed: 0, failed: 0, .. } => {
                Self::CouldNotJudge
            }
            Summary { failed: 1.., .. } => Self::Failed,
            _ => Self::Passed,
        }
    }
}
