//! Lean weeks.
//!
//! A stretch is a pair of prefix sums, and it is lean if the later one is at most `k` above the
//! earlier one. Merge sort counts such pairs. Each pair is split between the two halves exactly
//! once, and when both halves are sorted, two pointers count the pairs between them.
//!
//! O(n log n).

use algo::io::Input;

/// Sorts `sums`, and counts the pairs in it that were lean in their old order.
fn sort_and_count(sums: &mut [i64], k: i64) -> usize {
    if sums.len() < 2 {
        return 0;
    }
    let (earlier, later) = sums.split_at_mut(sums.len() / 2);
    let mut count = sort_and_count(earlier, k) + sort_and_count(later, k);
    let mut lean = 0;
    for start in earlier {
        while lean < later.len() && later[lean] - *start <= k {
            lean += 1;
        }
        count += lean;
    }
    // This sort finds the two sorted halves, and only merges them.
    sums.sort();
    count
}

fn main() {
    let mut input = Input::stdin();
    let (n, k): (usize, i64) = input.read();
    let mut sums = vec![0];
    for day in 0..n {
        sums.push(sums[day] + input.read::<i64>());
    }
    println!("{}", sort_and_count(&mut sums, k));
}
