//! Doubles each number that it is sent, until a zero.

fn main() {
    let numbers = std::io::stdin().lines().map(|line| line.unwrap().parse::<u64>().unwrap());
    for number in numbers.take_while(|&number| number != 0) {
        println!("{}", 2 * number);
    }
}
