use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut words = text.split_ascii_whitespace();

    let n: usize = words.next().unwrap().parse().unwrap();
    println!("{n}");
}
