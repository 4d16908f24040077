//! Prints its seed and a 7. With no seed, as under oj, it counts its runs in the file `counter`.

use std::io::{Seek, Write};

fn main() {
    let seed = std::env::args().nth(1).map(|seed| seed.parse::<u64>().unwrap() % 1_000_000_000);
    let count = || {
        let mut counter = std::fs::File::options().append(true).open("counter").unwrap();
        counter.write_all(b".").unwrap();
        counter.stream_position().unwrap()
    };
    println!("{} 7", seed.unwrap_or_else(count));
}
