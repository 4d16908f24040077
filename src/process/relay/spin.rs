//! Passing on a quick exchange of messages without sleeping between them.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::process::idle::TICK;

/// A reply usually follows within microseconds, and sleeping for it would double the wake-ups
/// of every exchange. So the relay keeps looking for this long. On Windows, even the shortest sleep
/// takes about a millisecond.
const SPIN_TIME: Duration = Duration::from_micros(if cfg!(windows) { 2000 } else { 100 });

/// Repeats `forward` while it finds bytes to move, for one tick at most. Says whether it found any.
pub fn while_talking(mut forward: impl FnMut() -> Result<bool>) -> Result<bool> {
    let began = Instant::now();
    let mut last_traffic = None;
    while began.elapsed() < TICK {
        if forward()? {
            last_traffic = Some(Instant::now());
        } else if last_traffic.is_none_or(|time| time.elapsed() > SPIN_TIME) {
            break;
        }
        std::thread::yield_now();
    }
    Ok(last_traffic.is_some())
}
