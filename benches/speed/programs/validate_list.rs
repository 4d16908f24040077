//! Checks that a file holds a count, then a line of that many values from 1 to 10^9.

fn main() {
    let text = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let (count, values) = text.split_once('\n').unwrap();
    let mut found = 0;
    for word in values.split_ascii_whitespace() {
        assert!((1..=1_000_000_000).contains(&word.parse::<i64>().unwrap()));
        found += 1;
    }
    assert_eq!(count.parse(), Ok(found));
    println!("{found} values");
}
