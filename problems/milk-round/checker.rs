//! The scorer. It is called as `checker INPUT OUTPUT`, and prints `Score = N`. For an output that is
//! not valid, it prints the reason and `Score = 0`.

use std::env;
use std::fs::{self, File};

use algo::io::Input;

fn score(houses: &[(f64, f64)], output: &str) -> Result<f64, String> {
    let mut is_visited = vec![false; houses.len()];
    let mut round = Vec::new();
    for word in output.split_ascii_whitespace() {
        let house = word.parse().ok().filter(|house| (1..=houses.len()).contains(house));
        let house = house.ok_or(format!("`{word:.20}` is not a house"))?;
        if std::mem::replace(&mut is_visited[house - 1], true) {
            return Err(format!("house {house} is visited twice"));
        }
        round.push(house - 1);
    }
    if let Some(missed) = is_visited.iter().position(|is_visited| !is_visited) {
        return Err(format!("house {} is never visited", missed + 1));
    }
    if round[0] != 0 {
        return Err("the round must start at house 1".to_owned());
    }
    round.push(0);
    let legs = round.windows(2).map(|leg| (houses[leg[0]], houses[leg[1]]));
    let length: f64 = legs.map(|(from, to)| (from.0 - to.0).hypot(from.1 - to.1)).sum();
    Ok(length.round() + 1.0)
}

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = env::args().collect();
    let mut input = Input::new(File::open(&arguments[1])?);
    let n = input.read();
    let houses = input.vec(n);
    match score(&houses, &String::from_utf8_lossy(&fs::read(&arguments[2])?)) {
        Ok(score) => println!("Score = {score}"),
        Err(reason) => println!("{reason}\nScore = 0"),
    }
    Ok(())
}
