//! The hidden tap.
//!
//! Let the tap be `down` rows from the top and `across` columns from the left. Its distance from the
//! top left corner is `down + across`. From the top right corner it is `down + (cols - 1 - across)`.
//! In the sum of the two, `across` cancels, so we get `down`. The first distance then gives `across`.
//!
//! Two questions, O(1).

use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let mut output = Output::stdout();
    let (_rows, cols): (u64, u64) = input.read();

    let mut ask = |row: u64, col: u64| -> u64 {
        output.line(("?", row, col));
        output.flush();
        input.read()
    };
    let from_left = ask(1, 1);
    let from_right = ask(1, cols);

    let down = (from_left + from_right - (cols - 1)) / 2;
    let across = from_left - down;
    output.line(("!", down + 1, across + 1));
}
