//! What `judge test` adds to starting a program: for each case, and once.

use anyhow::Result;

use super::{BARE, SUM};
use crate::lab::Lab;
use crate::peers::{self, COMPETE, OJ};
use crate::race::{Race, Side};
use crate::table::{Figure, Table};

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    lab.compile("bare", BARE)?;
    lab.compile("solution", SUM)?;

    table.heading("1,000 trivial cases, 2 jobs");
    table.times(&race(lab, "many", 1000, 15)?, 1.5);

    table.heading("One case, nothing to rebuild");
    let sides = race(lab, "one", 1, 51)?;
    table.times(&sides, 3.5);
    if let Some(compete) = sides.iter().find(|side| side.name == COMPETE) {
        table.ratio("judge, against cargo-compete", &sides[1].time(), &compete.time(), Some(0.1));
    }
    Ok(())
}

/// With one job, so that the difference is not shared between cores.
pub fn measure_sandbox(lab: &Lab, table: &mut Table) -> Result<()> {
    const CASES: usize = 1000;
    lab.write("problems/sum/main.rs", SUM)?;
    lab.write_sums("sum", CASES)?;
    let sides = Race::default()
        .side("judge", lab.run("judge test -j 1")?.passes(CASES))
        .side("judge --sandbox", lab.run("judge test -j 1 --sandbox")?.passes(CASES))
        .hold(9)?;
    table.heading("1,000 trivial cases in the sandbox, 1 job");
    sides.iter().for_each(|side| table.plain(side.name, &side.time()));
    let added = (sides[1].time().median() - sides[0].time().median()) / CASES as f64;
    table.bounded("added to each case", &Figure::of([added * 1000.0], "us"), 1000.0);
    Ok(())
}

fn race(lab: &Lab, id: &str, cases: usize, rounds: usize) -> Result<Vec<Side>> {
    lab.write(&format!("problems/{id}/main.rs"), SUM)?;
    lab.write_sums(id, cases)?;
    let bare = lab.run(&format!("./bare 2 {cases} cases/{id}/1.in ./solution"))?;
    let mut race = Race::default()
        .side("bare loop", bare.says(format!("{cases} runs")))
        .side("judge", lab.run(&format!("judge test {id} -j 2"))?.passes(cases));
    if peers::has(COMPETE) {
        // It has no flag for this, and runs one case on each core.
        let compete = lab.run(&peers::compete_test(lab, id)?)?;
        race = race.side(COMPETE, compete.repeats(" Accepted (", cases));
    }
    if peers::has(OJ) {
        let oj = lab.run(&(peers::oj_test(lab, id)? + " -j 2"))?;
        race = race.side(OJ, oj.says(format!("test success: {cases} cases")));
    }
    race.hold(rounds)
}
