//! How talking to a judge can fail, sorted by whether the judge may have the submission.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request was not served, and only a person in a browser may continue.
    #[error("{0} answered with a bot check or a web page, which only a browser can handle")]
    BotCheck(String),
    /// The judge may or may not have the submission.
    #[error("{0}")]
    MaybeSent(String),
    /// Any other error. The call that returned it delivered no submission.
    #[error("{0}")]
    Failed(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// An [`Error::Failed`] with a formatted message.
macro_rules! failed {
    ($($message:tt)*) => { $crate::remote::Error::Failed(format!($($message)*)) };
}
pub(super) use failed;
