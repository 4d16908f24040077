//! Misbehaves as its input says, and then prints `ok`.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::Duration;

fn recurse(depth: u64) -> u64 {
    let frame = black_box([depth; 8]);
    if depth == 0 {
        0
    } else {
        black_box(recurse(depth - 1)) + black_box(frame)[0] % 2
    }
}

/// By the clock that the judge reads, so that a busy machine changes nothing.
fn work(millis: u64) {
    unsafe extern "C" {
        safe fn clock() -> i64;
    }
    while clock() < millis as i64 * 1000 {}
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    while let Some(act) = words.next() {
        let amount: u64 = words.next().unwrap().parse().unwrap();
        let mebibytes = (amount as usize).wrapping_shl(20);
        let chunk = "0123456 ".repeat(128);
        match act {
            "work" => work(amount),
            "sleep" => std::thread::sleep(Duration::from_secs(amount)),
            "touch" => drop(black_box(vec![1_u8; mebibytes])),
            "reserve" => black_box(vec![0_u8; mebibytes])[..1 << 20].fill(1),
            "recurse" => drop(black_box(recurse(amount))),
            "thread" => drop(std::thread::spawn(move || recurse(amount)).join().unwrap()),
            "stdout" => (0..amount).for_each(|_| println!("{chunk}")),
            "stderr" => (0..amount).for_each(|_| eprintln!("{chunk}")),
            "square" => println!("{}", black_box(amount as i32) * amount as i32),
            "index" => println!("{}", [0; 3][amount as usize]),
            "pretend" => panic!("stack overflow"),
            "exit" => std::process::exit(amount as i32),
            _ => std::process::abort(),
        }
        io::stdout().flush().unwrap();
    }
    println!("ok");
}
