//! Adds two numbers, and works until its time is up, as a heuristic solution does.

use std::time::{Duration, Instant};

fn main() {
    let began = Instant::now();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let sum: u64 = input.split_whitespace().map(|word| word.parse::<u64>().unwrap()).sum();
    while began.elapsed() < Duration::from_millis(20) {}
    println!("{sum}");
}
