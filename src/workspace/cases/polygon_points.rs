//! The groups and points of a Polygon package.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use roxmltree::Node;

use crate::model::{
    Aggregate, Case, Member, Points, ScoreScale, ScoredGroup, Scoring, escaped, is_same_score,
    parse_score,
};

/// For the tests that are in no group.
const UNGROUPED: &str = "tests";

/// The first test is 1.
pub fn case_name(number: usize) -> String {
    format!("{number:02}")
}

/// A `<group>`, which its tests need not have, and the name and points of each test.
#[derive(Default)]
struct Listed<'a> {
    name: &'a str,
    node: Option<Node<'a, 'a>>,
    tests: Vec<(String, f64)>,
}

/// None if nothing has points. It also sets what the checker's points mean on each of `cases`.
pub fn scoring(testset: Node, is_percent: bool, cases: &mut [Case]) -> Result<Option<Scoring>> {
    let tagged = |tag| testset.descendants().filter(move |node| node.has_tag_name(tag));
    let mut listed: Vec<Listed> = Vec::new();
    let mut indexes = HashMap::new();
    let groups = tagged("group").map(|node| (node.attribute("name"), node, None));
    let tests = (1..)
        .zip(tagged("test"))
        .map(|(number, node)| (node.attribute("group"), node, Some(number)));
    let mut has_points = false;
    for (name, node, number) in groups.chain(tests) {
        let name = name.unwrap_or(UNGROUPED);
        let index = *indexes.entry(name).or_insert_with(|| {
            listed.push(Listed { name, ..Listed::default() });
            listed.len() - 1
        });
        let points = points(node)?.unwrap_or_default();
        has_points |= points > 0.0;
        match number {
            Some(number) => listed[index].tests.push((case_name(number), points)),
            None => listed[index].node = Some(node),
        }
    }
    if !has_points {
        return Ok(None);
    }

    let mut scored: Vec<ScoredGroup> =
        listed.iter().map(|listed| group(listed, &indexes)).collect::<Result<_>>()?;
    let mut scales = HashMap::new();
    for (group, listed) in scored.iter().zip(&listed) {
        let scale = |points: f64| match group.aggregate {
            _ if is_percent => ScoreScale::OutOf(100.0),
            Aggregate::Sum if points > 0.0 => ScoreScale::OutOf(points),
            _ => ScoreScale::Fraction,
        };
        scales.extend(listed.tests.iter().map(|(name, points)| (name, scale(*points))));
    }
    cases.iter_mut().for_each(|case| case.scale = scales.get(&case.name).copied());
    scored.push(ScoredGroup::total_of(&scored));
    Scoring::new(scored).map(Some).map_err(|cycle| {
        let names = Vec::from_iter(cycle.iter().map(|index| escaped(listed[*index].name)));
        anyhow!("the dependencies of the groups have a cycle: {}; remove one", names.join(", "))
    })
}

fn group(listed: &Listed, indexes: &HashMap<&str, usize>) -> Result<ScoredGroup> {
    let (name, node) = (escaped(listed.name), listed.node);
    ensure!(!listed.tests.is_empty(), "the group {name} has no tests; add one, or remove it");
    let of_tests = listed.tests.iter().fold(0.0, |sum, (_, points)| sum + points);
    let stated = node.map(points).transpose()?.flatten().filter(|points| *points > 0.0);
    let max = stated.unwrap_or(of_tests);
    let aggregate = match node.and_then(|node| node.attribute("points-policy")) {
        None | Some("each-test") => Aggregate::Sum,
        Some("complete-group") => Aggregate::Min,
        Some(other) => bail!("the group {name} has the unknown points-policy `{}`", escaped(other)),
    };
    ensure!(
        is_same_score(max, of_tests) || (aggregate == Aggregate::Min && of_tests == 0.0),
        "the group {name} has {} points, but its tests add up to {}; correct one of them",
        Points(max),
        Points(of_tests)
    );
    let member = |(name, points): &(String, f64)| Member::Case {
        name: name.clone(),
        points: Some(if aggregate == Aggregate::Min { max } else { *points }),
    };
    let dependencies = node.into_iter().flat_map(|node| node.descendants());
    let requires = dependencies.filter(|node| node.has_tag_name("dependency")).map(|dependency| {
        let other = dependency.attribute("group").unwrap_or_default();
        let missing =
            || format!("the group {name} depends on `{}`, which is not a group", escaped(other));
        indexes.get(other).copied().with_context(missing)
    });
    Ok(ScoredGroup {
        members: listed.tests.iter().map(member).collect(),
        aggregate,
        max: Some(max),
        requires: requires.collect::<Result<_>>()?,
        is_shown: true,
        legacy: None,
        name,
    })
}

fn points(node: Node) -> Result<Option<f64>> {
    let parse = |text: &str| {
        let points = parse_score(text).filter(|points| *points >= 0.0);
        points.with_context(|| format!("`{}` is not a number of points", escaped(text)))
    };
    node.attribute("points").map(parse).transpose()
}
