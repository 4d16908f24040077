//! Parallel loops that start their items in order, so that the first results come first.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use anyhow::Result;

/// Calls `work` for each index below `count`, until one call returns an error.
pub fn for_each_in_parallel(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, SeqCst));
        let outcome = indexes.take_while(|&index| index < count).try_for_each(&work);
        outcome.inspect_err(|_| next.store(count, SeqCst))
    };
    if threads.min(count) <= 1 {
        return drain();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(count)).build()?;
    pool.broadcast(|_| drain()).into_iter().collect()
}

pub fn map_in_parallel<T: Sync, U: Send + Sync>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results: Vec<OnceLock<U>> = items.iter().map(|_| OnceLock::new()).collect();
    for_each_in_parallel(items.len(), threads, |index| {
        _ = results[index].set(work(&items[index])?);
        Ok(())
    })?;
    Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
}
