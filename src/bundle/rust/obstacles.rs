//! Finds what a pruned bundle still needs from outside, and explains what it cannot have.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::lexer::lex;
use super::libraries::Libraries;
use super::names;
use super::tokens::{Token, walk};
use crate::bundle::edits::line_start;
use crate::bundle::request::{BundleRequest, Obstacle};
use crate::disk::shown;
use crate::model::{escaped, truncated};

/// What to use in place of the crates that contestants meet most often.
const ALTERNATIVES: [(&str, &str); 2] = [
    (
        "proconio_derive",
        "Replace `#[fastout]` with a `BufWriter`, and `#[derive_readable]` with an `impl Readable`",
    ),
    ("getrandom", "Give the generator a seed, as in `SmallRng::seed_from_u64(1)`"),
];

/// The judge's crates that the code imports. It is an error if it needs one that has an obstacle.
pub fn imports(
    request: &BundleRequest,
    solution: &str,
    library: &str,
    libraries: &Libraries,
) -> Result<Vec<String>> {
    let whole = format!("{solution}\n{library}");
    let tokens = lex(&whole)?;
    let mut crates = libraries.missing();
    crates.extend(request.judge_crates.iter().cloned());
    let needed = names::crates_needed(&tokens, &crates);

    let blocked = needed.iter().find_map(|it| Some((it.start, libraries.obstacle(it.name)?)));
    let generated = || {
        libraries.modules_in(&tokens).into_iter().find_map(|(loaded, body)| {
            Some((reads_generated(body)?, (loaded.library.name.as_str(), &Obstacle::GeneratedCode)))
        })
    };
    let Some((at, (name, obstacle))) = blocked.or_else(generated) else {
        let names = BTreeSet::from_iter(needed.iter().map(|root| root.name));
        return Ok(names.into_iter().map(String::from).collect());
    };
    let user = if at < solution.len() { "uses" } else { "needs library code that uses" };
    let line = whole[line_start(&whole, at)..].lines().next();
    let alternative = ALTERNATIVES.iter().find(|(known, _)| *known == name);
    bail!(
        "{} {user} the crate `{name}`, which the judge does not provide:\n    {}\n\
         It cannot be bundled, because {}.\n\
         {}. Or, if the judge has the crate, add it to the judge's `crates` in judge.toml",
        shown(request.solution),
        truncated(&escaped(line.unwrap_or_default().trim()), 100),
        reason(obstacle),
        alternative.map_or("Stop using it", |(_, advice)| advice),
    )
}

/// Where the code names the folder that its build script writes to.
fn reads_generated(body: &Token) -> Option<usize> {
    let mut found = None;
    walk(&body.children, &mut |at| {
        if at.peek(0) == "env" && at.macro_arguments().is_some_and(|it| it.text.contains("OUT_DIR"))
        {
            found.get_or_insert(at.token().start);
        }
    });
    found
}

fn reason(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::ProceduralMacro => "it is a procedural macro".into(),
        Obstacle::NativeLibrary => "it links to a native library".into(),
        Obstacle::GeneratedCode => "its build script generates code".into(),
        Obstacle::SystemCrate(name) => {
            format!("it needs `{name}` on this operating system, and the judge may have another")
        }
        Obstacle::Unreadable(error) => format!("of this: {error}"),
    }
}
