//! Lean weeks, by adding up every stretch. O(n²).

use algo::io::Input;

fn main() {
    let mut input = Input::stdin();
    let (n, k): (usize, i64) = input.read();
    let profits: Vec<i64> = input.vec(n);
    let mut count = 0_u64;
    for start in 0..n {
        let mut total = 0;
        for profit in &profits[start..] {
            total += profit;
            count += u64::from(total <= k);
        }
    }
    println!("{count}");
}
