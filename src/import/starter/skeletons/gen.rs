//! Prints one input. It gets a seed, and a size from 1 (tiny) to 100 (the largest input).
//! The same seed and size must always give the same input.

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        low + (bits % (high - low + 1) as u64) as i64
    }
}

fn main() {
    let argv: Vec<String> = std::env::args().collect();
    let mut random = Random(argv[1].parse().unwrap());
    let size: f64 = argv[2].parse().unwrap();
    // A limit that grows with the size, from about 1 to `largest`.
    let scaled = |largest: f64| largest.powf(size / 100.0).round() as i64;

    let n = scaled(2e5);
    let high = scaled(1e9).max(10);
    let a: Vec<String> = (0..n).map(|_| random.between(1, high).to_string()).collect();
    println!("{n}");
    println!("{}", a.join(" "));
}
