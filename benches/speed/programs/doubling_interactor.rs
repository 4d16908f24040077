//! An interactor that sends as many numbers as its input file says, and wants each one doubled.

fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let count: u64 = input.trim().parse().unwrap();
    let mut replies = std::io::stdin().lines();
    for number in 1..=count {
        println!("{number}");
        assert_eq!(replies.next().unwrap().unwrap().parse(), Ok(2 * number));
    }
    println!("0");
    eprintln!("{count} right replies");
}
