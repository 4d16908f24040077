//! Reads `COUNT IS_ONE_LINE RIGHT`, and prints COUNT nine-digit numbers. The first RIGHT are correct.

use std::io::{self, BufWriter, Write};

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    let [count, right] = [0, 2].map(|place| words[place].parse::<u64>().unwrap());
    let separator = if words[1] == "true" { b" " } else { b"\n" };
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for place in 0..count {
        let base = if place < right { 100_000_000 } else { 500_000_000 };
        write!(output, "{}", base + place * 7919 % 400_000_000).unwrap();
        output.write_all(if place + 1 < count { separator } else { b"\n" }).unwrap();
    }
}
