//! The milk round.
//!
//! Start with the houses in any order. Reversing a part of the round replaces two of its legs with
//! two others, and leaves the rest as they were. Do so whenever it makes the round shorter, until no
//! reversal does. This is known as 2-opt. No two legs of the final round cross.
//!
//! O(n²) for each sweep, and a few sweeps are usually enough.

use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let n = input.read();
    let houses: Vec<(f64, f64)> = input.vec(n);
    let distance =
        |a: usize, b: usize| (houses[a].0 - houses[b].0).hypot(houses[a].1 - houses[b].1);

    let mut round: Vec<usize> = (0..n).collect();
    let mut has_improved = true;
    while has_improved {
        has_improved = false;
        for first in 1..n {
            for last in first + 1..n {
                let (before, after) = (round[first - 1], round[(last + 1) % n]);
                let old = distance(before, round[first]) + distance(round[last], after);
                let new = distance(before, round[last]) + distance(round[first], after);
                // The margin keeps a rounding error from reversing the same part forever.
                if new < old - 1e-9 {
                    round[first..=last].reverse();
                    has_improved = true;
                }
            }
        }
    }
    Output::stdout().line(round.iter().map(|house| house + 1).collect::<Vec<_>>());
}
