//! Prints its argument, then that many values from 1 to 10^9.

use std::io::{self, BufWriter, Write};

fn main() {
    let count: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    writeln!(output, "{count}").unwrap();
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    for place in 1..=count {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        write!(output, "{}", state % 1_000_000_000 + 1).unwrap();
        output.write_all(if place < count { b" " } else { b"\n" }).unwrap();
    }
}
