//! A mistake: this asks from opposite corners. Those two distances always have the same sum, so the
//! second one gives no new information. The tap can be anywhere on a diagonal, and this guesses the
//! top end of that diagonal.

use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let mut output = Output::stdout();
    let (rows, cols): (u64, u64) = input.read();

    let mut ask = |row: u64, col: u64| -> u64 {
        output.line(("?", row, col));
        output.flush();
        input.read()
    };
    let from_start = ask(1, 1);
    let from_end = ask(rows, cols);

    let row = rows.saturating_sub(from_end).max(1);
    let col = from_start + 2 - row;
    output.line(("!", row, col));
}
