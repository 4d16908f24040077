//! How `bundle` and `submit` can end.

use crate::event::Events;
use crate::model::RemoteVerdict;

pub enum BundleOutcome {
    Written,
    /// The solution cannot be bundled, or its bundle does not compile.
    Refused,
}

pub enum SubmitOutcome {
    Judged(RemoteVerdict),
    /// The browser or the user's own command has it, and there is no verdict to follow.
    HandedOver,
    Refused,
}

/// Why the work stopped early.
pub enum Abort {
    /// The solution or its answer is not good enough to send. This counts as a failed solution.
    Refused(String),
    Error(anyhow::Error),
}

impl Abort {
    pub fn not_submitted(reason: &str) -> Self {
        Self::Refused(format!("not submitted, because {reason}"))
    }

    /// Reports a refusal, whose outcome is `refused`. An error stays an error.
    pub fn into_outcome<T>(self, refused: T, events: &Events) -> anyhow::Result<T> {
        match self {
            Self::Refused(message) => {
                events.error(&anyhow::Error::msg(message));
                Ok(refused)
            }
            Self::Error(error) => Err(error),
        }
    }
}

impl<E: Into<anyhow::Error>> From<E> for Abort {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}
