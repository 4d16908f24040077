//! Sums its input in five of the library's modules, plus the number that the benchmark edits in.

use algo::io::{Input, Output};
use algo::{tree01::Tree01, tree20::Tree20, tree40::Tree40, tree60::Tree60, tree80::Tree80};

fn main() {
    let mut input = Input::stdin();
    let count: usize = input.read();
    let values: Vec<u64> = (0..count).map(|_| input.read()).collect();
    let total = Tree01::new(&values).product(0..count)
        + Tree20::new(&values).product(0..count)
        + Tree40::new(&values).product(0..count)
        + Tree60::new(&values).product(0..count)
        + Tree80::new(&values).product(0..count);
    Output::stdout().line(format!("total {}", total + EDIT));
}
