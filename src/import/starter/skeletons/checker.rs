//! Decides whether an output is correct. For now it must have the same words as the answer.

use std::fs::File;
use std::io::Read;
use std::process::exit;

// The exit status is the verdict.
const ACCEPT: i32 = 0;
const REJECT: i32 = 1;

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    exit(REJECT)
}

fn words(mut file: impl Read) -> Vec<String> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).split_ascii_whitespace().map(String::from).collect()
}

fn main() {
    let argv: Vec<String> = std::env::args().collect();
    // The case's input, what the solution printed, and the case's answer.
    let _input = words(File::open(&argv[1]).unwrap());
    let output = words(File::open(&argv[2]).unwrap());
    let answer = words(File::open(&argv[3]).unwrap());

    // Replace these checks with the problem's rules. The output can be any text, so check each
    // word before you use it as a number or an index.
    if output.len() != answer.len() {
        reject(&format!("expected {} words, got {}", answer.len(), output.len()));
    }
    for (i, (actual, expected)) in output.iter().zip(&answer).enumerate() {
        if actual != expected {
            reject(&format!("word {}: expected {expected}, got {actual}", i + 1));
        }
    }
    exit(ACCEPT)
}
