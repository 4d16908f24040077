//! `bare THREADS RUNS INPUT COMMAND...` starts each command RUNS times, and reads no output.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [threads, runs] = [1, 2].map(|place| arguments[place].parse::<usize>().unwrap());
    let begun = AtomicUsize::new(0);
    let work = || {
        while begun.fetch_add(1, Ordering::Relaxed) < runs {
            for line in &arguments[4..] {
                let input = File::open(&arguments[3]).unwrap();
                let mut words = line.split(' ');
                let mut command = Command::new(words.next().unwrap());
                let status = command.args(words).stdin(input).stdout(Stdio::null()).status();
                assert!(status.unwrap().success());
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(runs) {
            scope.spawn(work);
        }
        work();
    });
    println!("{runs} runs");
}
