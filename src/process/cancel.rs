//! Stopping runs from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The process ends this long after Ctrl-C has cancelled its runs, whatever it is waiting for.
pub const LONGEST_CLEAN_UP: Duration = Duration::from_secs(10);

/// Cancels the runs that were given this token, a clone of it, or one of its children.
#[derive(Clone, Default)]
pub struct CancelToken(Arc<Node>);

#[derive(Default)]
struct Node {
    cancelled: AtomicBool,
    parent: Option<CancelToken>,
}

#[derive(Debug, thiserror::Error)]
#[error("the run was cancelled")]
pub struct Cancelled;

impl CancelToken {
    /// A token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        Self(Arc::new(Node { cancelled: AtomicBool::new(false), parent: Some(self.clone()) }))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
            || self.0.parent.as_ref().is_some_and(Self::is_cancelled)
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_clones_and_descendants_but_no_parent_or_sibling() {
        let root = CancelToken::default();
        let (child, sibling) = (root.child(), root.child());
        let (clone, grandchild) = (child.clone(), child.child());
        child.cancel();
        assert!(clone.is_cancelled() && grandchild.check().is_err());
        assert!(child.child().is_cancelled());
        assert!(!root.is_cancelled() && sibling.check().is_ok());
        root.cancel();
        assert!(sibling.is_cancelled());
    }
}
