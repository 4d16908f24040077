//! A route across the mudflats.
//!
//! A breadth-first search from the goal gives each firm square its distance to the goal. Every square
//! except the goal then has a neighbour whose distance is one less. Follow such neighbours from the
//! start. This gives a shortest route, in the order in which it is printed.
//!
//! O(rows · cols).

use std::iter::successors;

use algo::grid::{Cell, Grid};
use algo::io::{Input, Output};
use algo::search::breadth_first;

fn shortest_route(firm: &Grid<bool>) -> Option<Vec<Cell>> {
    let goal = (firm.rows() - 1, firm.cols() - 1);
    let mut moves_left = Grid::filled(firm.rows(), firm.cols(), None);
    breadth_first(&mut moves_left, firm[goal].then_some(goal), |square| {
        firm.neighbours8(square).filter(|&next| firm[next])
    });
    moves_left[(0, 0)]?;
    let route = successors(Some((0, 0)), |&square| {
        let fewer = moves_left[square]?.checked_sub(1)?;
        firm.neighbours8(square).find(|&next| moves_left[next] == Some(fewer))
    });
    Some(route.collect())
}

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let firm = Grid::from_fn(rows, cols, |_| input.read::<u8>() == 0);

    let mut output = Output::stdout();
    let route = match shortest_route(&firm) {
        Some(route) => route,
        None => return output.line(-1),
    };
    output.line(route.len());
    for (row, col) in route {
        output.line((row + 1, col + 1));
    }
}
