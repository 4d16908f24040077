//! Relaying a dialogue, against the two programs piped straight together.

use anyhow::Result;

use crate::lab::Lab;
use crate::race::Race;
use crate::table::Table;

const ASK: &str = include_str!("../programs/ask.rs");
const ANSWER: &str = include_str!("../programs/answer.rs");

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading("100,000 interactive round trips");
    lab.compile("interactor", ASK)?;
    lab.compile("solution", ANSWER)?;
    lab.write("problems/a/interactor.rs", ASK)?;
    lab.write("problems/a/main.rs", ANSWER)?;
    lab.write("cases/a/1.in", "100000\n")?;
    lab.run("mkfifo replies")?.once()?;

    let direct = lab.run("sh -c './interactor cases/a/1.in < replies | ./solution > replies'")?;
    let sides = Race::default()
        .side("direct pipes", direct.says("100000 right replies"))
        .side("judge", lab.run("judge test a --time-limit 60s")?.passes(1))
        .hold(5)?;
    table.times(&sides, 2.0);
    Ok(())
}
