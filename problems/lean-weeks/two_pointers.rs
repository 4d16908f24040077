//! Lean weeks, for the subtask with no losses.
//!
//! If no profit is negative, every part of a lean stretch is lean too. So keep the longest lean
//! stretch that ends on each day. A loss breaks this, because it can make a stretch lean again.
//!
//! O(n).

use algo::io::Input;

fn main() {
    let mut input = Input::stdin();
    let (n, k): (usize, i64) = input.read();
    let profits: Vec<i64> = input.vec(n);
    let (mut start, mut total, mut count) = (0, 0, 0);
    for end in 0..n {
        total += profits[end];
        while start <= end && total > k {
            total -= profits[start];
            start += 1;
        }
        count += end + 1 - start;
    }
    println!("{count}");
}
