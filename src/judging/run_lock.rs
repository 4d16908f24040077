//! Lets a run have the machine to itself.

use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

#[derive(Default)]
pub struct RunLock {
    lock: RwLock<()>,
    entered: AtomicUsize,
    left: AtomicUsize,
}

impl RunLock {
    /// Also says whether no other run overlapped it.
    pub fn shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.lock.read();
        let (left, entered) = (self.left.load(SeqCst), self.entered.fetch_add(1, SeqCst));
        let outcome = run();
        let was_alone = left == entered && self.entered.load(SeqCst) == entered + 1;
        self.left.fetch_add(1, SeqCst);
        (outcome, was_alone)
    }

    pub fn alone<T>(&self, run: impl FnOnce() -> T) -> T {
        let _alone = self.lock.write();
        run()
    }
}
