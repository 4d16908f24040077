//! Uses N MiB of memory. N is its argument, or else its input.

fn main() {
    let input = || std::io::read_to_string(std::io::stdin()).unwrap();
    let mib: usize = std::env::args().nth(1).unwrap_or_else(input).trim().parse().unwrap();
    let block = std::hint::black_box(vec![1_u8; mib << 20]);
    println!("{}", block.len() >> 20);
}
