//! Accepts any shortest route. It uses the testlib protocol: it is called as
//! `checker INPUT OUTPUT ANSWER`, its exit status is the verdict, and it prints the reason on stderr.
//!
//! The same function reads the output and the answer, so a wrong answer file is found too. Only the
//! input is read with `Input`, because a panic would count as a failure of the checker.

use std::fs::{self, File};
use std::process::ExitCode;
use std::{env, io};

use algo::grid::{Cell, Grid};
use algo::io::Input;

const ACCEPTED: u8 = 0;
const WRONG_ANSWER: u8 = 1;
const CHECKER_FAILED: u8 = 3;

/// The number of squares on the route in `text`, or `None` if it claims that there is no route.
fn route_length(firm: &Grid<bool>, text: &str) -> Result<Option<usize>, String> {
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    if words == ["-1"] {
        return Ok(None);
    }
    let numbers = words.iter().map(|word| match word.parse() {
        Ok(number) if number > 0 => Ok(number),
        _ => Err(format!("expected a positive integer, got `{word:.20}`")),
    });
    let numbers = numbers.collect::<Result<Vec<usize>, String>>()?;
    let (&length, coordinates) = numbers.split_first().ok_or("nothing is printed")?;
    if length.checked_mul(2) != Some(coordinates.len()) {
        let count = coordinates.len();
        return Err(format!("{length} squares are announced, but {count} coordinates follow"));
    }

    let route: Vec<Cell> = coordinates.chunks(2).map(|at| (at[0], at[1])).collect();
    let goal = (firm.rows(), firm.cols());
    for &(row, col) in &route {
        if row > goal.0 || col > goal.1 {
            return Err(format!("({row}, {col}) is outside the flats"));
        }
        if !firm[(row - 1, col - 1)] {
            return Err(format!("({row}, {col}) is mud"));
        }
    }
    for (from, to) in route.iter().zip(&route[1..]) {
        if from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) != 1 {
            return Err(format!("{from:?} to {to:?} is not one move"));
        }
    }
    if (route[0], route[length - 1]) != ((1, 1), goal) {
        return Err(format!("the route must lead from (1, 1) to {goal:?}"));
    }
    Ok(Some(length))
}

fn verdict(firm: &Grid<bool>, output: &str, answer: &str) -> (u8, String) {
    match (route_length(firm, output), route_length(firm, answer)) {
        (_, Err(fault)) => (CHECKER_FAILED, format!("in the answer, {fault}")),
        (Err(fault), _) => (WRONG_ANSWER, fault),
        (Ok(found), Ok(best)) if found == best => (ACCEPTED, "ok".to_owned()),
        (Ok(None), Ok(Some(best))) => (WRONG_ANSWER, format!("missed a route of {best} squares")),
        (Ok(Some(found)), Ok(Some(best))) if found > best => {
            (WRONG_ANSWER, format!("the route has {found} squares, but {best} are enough"))
        }
        _ => (CHECKER_FAILED, "the output is better than the answer".to_owned()),
    }
}

fn check(input: &str, output: &str, answer: &str) -> io::Result<(u8, String)> {
    let mut input = Input::new(File::open(input)?);
    let (rows, cols) = input.read();
    let firm = Grid::from_fn(rows, cols, |_| input.read::<u8>() == 0);
    let (output, answer) = (fs::read(output)?, fs::read_to_string(answer)?);
    Ok(verdict(&firm, &String::from_utf8_lossy(&output), &answer))
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().collect();
    let (status, message) = match &arguments[..] {
        [_, input, output, answer, ..] => {
            check(input, output, answer).unwrap_or_else(|error| (CHECKER_FAILED, error.to_string()))
        }
        _ => (CHECKER_FAILED, "usage: checker INPUT OUTPUT ANSWER".to_owned()),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}
