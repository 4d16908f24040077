//! Counts the lines of its input. It does little more than read, so any other cost shows.

use std::io::Read;

fn main() {
    let (mut buffer, mut lines) = (vec![0; 1 << 16], 0);
    while let length @ 1.. = std::io::stdin().read(&mut buffer).unwrap() {
        lines += buffer[..length].iter().filter(|&&byte| byte == b'\n').count();
    }
    println!("{lines}");
}
