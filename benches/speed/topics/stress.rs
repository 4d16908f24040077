//! Stress on trivial programs, against only starting the solution and the brute force.
//!
//! The peers need a generator program, and so start three programs a run.

use anyhow::Result;

use super::{BARE, SUM};
use crate::lab::Lab;
use crate::peers::{self, OJ, QUICKTEST};
use crate::race::Race;
use crate::table::Table;

const GENERATE: &str = include_str!("../programs/generate_pair.rs");
const RUNS: usize = 500;

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading(format!("Stress, {RUNS} runs of trivial programs, 2 jobs"));
    let brute = SUM.replace("a + b", "b + a");
    for (name, source) in
        [("bare", BARE), ("solution", SUM), ("brute", &brute), ("generate", GENERATE)]
    {
        lab.compile(name, source)?;
    }
    for id in ["spec", "program"] {
        lab.write(&format!("problems/{id}/main.rs"), SUM)?;
        lab.write(&format!("problems/{id}/brute.rs"), &brute)?;
    }
    lab.write("problems/spec/input.spec", "a b\nwhere\n1 <= a, b <= 10^9\n")?;
    lab.write("problems/program/gen.rs", GENERATE)?;
    lab.write("input", "1 7\n")?;

    let bare = lab.run(&format!("./bare 2 {RUNS} input ./solution ./brute"))?;
    let judge = |id: &str| {
        let run = lab.run(&format!("judge stress {id} --runs {RUNS} --seed 1 -j 2 --json"))?;
        anyhow::Ok(run.says(format!(r#""passed":{RUNS},"failed":0"#)))
    };
    let mut race = Race::default()
        .side("bare loop", bare.says(format!("{RUNS} runs")))
        .side("judge", judge("spec")?)
        .side("judge, with a generator program", judge("program")?);
    if peers::has(QUICKTEST) {
        race = race.side("quicktest, which has one job", peers::quicktest_compare(lab, RUNS)?);
    }
    if peers::has(OJ) {
        // oj goes on until it finds a difference, so it is given one in the last run.
        let last = format!("a + b + u64::from(a >= {RUNS})");
        lab.compile("fails_last", &SUM.replace("a + b", &last))?;
        let line = "oj generate-input -j 2 -d found --hack-actual ./fails_last --hack-expected ./brute ./generate";
        race = race.side_with(OJ, move |_| {
            lab.write("counter", "")?;
            lab.run(line)?.says("WA").repeats("-th attempt", RUNS - 1).once()
        });
    }
    table.times(&race.hold(13)?, 1.5);
    Ok(())
}
