//! Talks to the solution: stdout goes to it, and stdin comes from it. Replace this example.
//!
//! The case's input holds a secret number. The solution reads the largest possible one. It asks
//! "? x", and reads "<", ">" or "=", as in "secret < x". It ends with "! secret".

use std::cmp::Ordering;
use std::fs;
use std::io::{self, Write};

// The exit status is the verdict.
const ACCEPT: i32 = 0;
const REJECT: i32 = 1;
const BAD_CASE: i32 = 3;

const LARGEST: i64 = 1_000_000_000;
const MAX_QUERIES: usize = 30;

fn finish(status: i32, reason: &str) -> ! {
    eprintln!("{reason}");
    std::process::exit(status)
}

fn send(message: &str) {
    println!("{message}");
    // Without a flush, the solution could wait for ever.
    io::stdout().flush().unwrap();
}

fn receive() -> Option<(String, i64)> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).ok()?;
    let (kind, number) = line.trim().split_once(' ')?;
    Some((kind.into(), number.trim().parse().ok()?))
}

fn main() {
    let argv: Vec<String> = std::env::args().collect();
    let input = fs::read_to_string(&argv[1]).unwrap();
    let secret: i64 = match input.split_ascii_whitespace().next().map(str::parse) {
        Some(Ok(number)) => number,
        _ => finish(BAD_CASE, "the input must start with a number"),
    };

    send(&LARGEST.to_string());
    for queries in 0.. {
        let (kind, x) = receive().unwrap_or_default();
        match kind.as_str() {
            "?" if queries == MAX_QUERIES => finish(REJECT, "too many queries"),
            "?" => send(match secret.cmp(&x) {
                Ordering::Less => "<",
                Ordering::Greater => ">",
                Ordering::Equal => "=",
            }),
            "!" => {
                // A checker, if there is one, gets this as the output.
                fs::write(&argv[2], format!("{x}\n")).unwrap();
                let status = if x == secret { ACCEPT } else { REJECT };
                finish(status, &format!("the secret is {secret}"));
            }
            _ => finish(REJECT, "expected \"? x\" or \"! x\""),
        }
    }
}
