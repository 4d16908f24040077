//! Checking a huge output: the time against `cmp`, and the harness's own memory.

use std::fs;

use anyhow::Result;

use crate::lab::Lab;
use crate::peers::{self, COMPETE, OJ};
use crate::race::Race;
use crate::run::Run;
use crate::table::Table;

const PRINT: &str = include_str!("../programs/print.rs");
/// Each number that it prints takes ten bytes.
const NUMBERS_A_MB: usize = 100_000;
const MOST_MIB: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
enum Wrong {
    Nowhere,
    /// So that `cmp` has to read it all too.
    AtTheEnd,
    Everywhere,
}

/// One way of printing, against the answer of its size and layout.
struct Trial {
    id: String,
    numbers: usize,
    is_one_line: bool,
    wrong: Wrong,
}

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    // An explanation is a second run in another build, after the verdict has been shown.
    lab.write("judge.toml", "time_limit = \"60s\"\noutput_limit = \"1024MiB\"\nexplain = false\n")?;
    lab.compile("solution", PRINT)?;
    for megabytes in [50, 500] {
        if megabytes > 50 {
            table.heading(format!("{megabytes} MB of output: judge's peak memory"));
        }
        for (is_one_line, layout) in [(false, "many lines"), (true, "one line")] {
            let numbers = megabytes * NUMBERS_A_MB;
            lab.write("right.in", format!("{numbers} {is_one_line} {numbers}\n"))?;
            lab.run("sh -c './solution < right.in'")?.into_file("answer").once()?;
            for (wrong, how) in [
                (Wrong::Nowhere, "right"),
                (Wrong::AtTheEnd, "wrong at the end"),
                (Wrong::Everywhere, "wrong everywhere"),
            ] {
                let work = format!("{layout}, {how}");
                let id = format!("{megabytes}-{work}").replace(',', "").replace(' ', "-");
                let trial = Trial { id, numbers, is_one_line, wrong };
                trial.write(lab)?;
                if megabytes > 50 {
                    // A race's first round keeps the compiler's memory out of the figure.
                    let sides = Race::default().side("judge", trial.judge(lab)?).hold(1)?;
                    sides[0].memory().inspect(|peak| table.bounded(&work, peak, MOST_MIB));
                } else {
                    table.heading(format!("{megabytes} MB of output, {work}"));
                    trial.compare(lab, table)?;
                }
            }
        }
    }
    // These hold gigabytes.
    ["cases", ".cache"].iter().try_for_each(|folder| fs::remove_dir_all(lab.path(folder)))?;
    Ok(fs::remove_file(lab.path("answer"))?)
}

impl Trial {
    fn right_numbers(&self) -> usize {
        match self.wrong {
            Wrong::Nowhere => self.numbers,
            Wrong::AtTheEnd => self.numbers - 1,
            Wrong::Everywhere => 0,
        }
    }

    fn write(&self, lab: &Lab) -> Result<()> {
        let Self { id, numbers, is_one_line, .. } = self;
        lab.write(&format!("problems/{id}/main.rs"), PRINT)?;
        let input = format!("{numbers} {is_one_line} {}\n", self.right_numbers());
        lab.write(&format!("cases/{id}/1.in"), input)?;
        Ok(fs::hard_link(lab.path("answer"), lab.path(&format!("cases/{id}/1.ans")))?)
    }

    /// A wrong output has to be caught at the right place.
    fn judge(&self, lab: &Lab) -> Result<Run> {
        let run = lab.weigh(&format!("judge test {}", self.id))?;
        let before = self.right_numbers();
        Ok(match (self.wrong, self.is_one_line) {
            (Wrong::Nowhere, _) => run.passes(1),
            (_, true) => run.exits(1).says(format!("line 1, column {}:", 10 * before + 1)),
            (_, false) => run.exits(1).says(format!("line {}, column 1:", before + 1)),
        })
    }

    fn compare(&self, lab: &Lab, table: &mut Table) -> Result<()> {
        let (id, is_right) = (&self.id, self.wrong == Wrong::Nowhere);
        // `cmp` would stop at the first byte, but a verdict needs the solution to run to its end.
        let rest = if self.wrong == Wrong::Everywhere { "; cat > /dev/null" } else { "" };
        let pipeline =
            format!("./solution < cases/{id}/1.in | {{ cmp - answer; echo cmp $?{rest}; }}");
        let cmp = lab.weigh(&format!("sh -c '{pipeline}'"))?;
        let cmp = if is_right { cmp.says("cmp 0") } else { cmp.says("differ").says("cmp 1") };
        let mut race = Race::default().side("solution | cmp", cmp).side("judge", self.judge(lab)?);
        if peers::has(COMPETE) && !self.is_one_line && self.wrong != Wrong::Everywhere {
            let compete = lab.weigh(&peers::compete_test(lab, id)?)?;
            let (status, verdict) = if is_right { (0, "Accepted") } else { (1, "Wrong Answer") };
            race = race.side(COMPETE, compete.exits(status).says(verdict));
        }
        // oj needs minutes to show a wrong one.
        if peers::has(OJ) && !self.is_one_line && is_right {
            race = race.side(OJ, lab.weigh(&peers::oj_test(lab, id)?)?.says("test success"));
        }
        let sides = race.hold(11)?;
        table.times(&sides, 1.5);
        sides[1].memory().inspect(|peak| table.bounded("judge, peak memory", peak, MOST_MIB));
        for peer in &sides[2..] {
            peer.memory().inspect(|peak| table.plain(&format!("{}, peak memory", peer.name), peak));
        }
        Ok(())
    }
}
