//! Comparing two solutions case by case, and whether their difference is more than noise.

use crate::event::ScoreComparison;
use crate::model::Objective;

/// How many random ways of swapping the two solutions' scores are tried.
const SHUFFLES: u32 = 10_000;

/// Each pair has a case, the score of `solution`, and the other one's. A failure has no score.
pub fn compare<'a>(
    objective: Objective,
    solution: &str,
    against: Option<&str>,
    pairs: impl Iterator<Item = (&'a str, Option<f64>, Option<f64>)>,
) -> ScoreComparison {
    let gains = Vec::from_iter(
        pairs.map(|(case, own, other)| (case.to_owned(), gain(objective, own, other))),
    );
    let changed = Vec::from_iter(gains.iter().map(|(_, gain)| *gain).filter(|gain| *gain != 0.0));
    let wins = changed.iter().filter(|gain| **gain > 0.0).count();
    ScoreComparison {
        solution: solution.into(),
        against: against.map(Into::into),
        wins,
        losses: changed.len() - wins,
        p_value: p_value(&changed),
        gains,
    }
}

/// As a share of the larger score, so that each case weighs the same, however large its scores are.
fn gain(objective: Objective, own: Option<f64>, other: Option<f64>) -> f64 {
    match (own, other) {
        (None, None) => 0.0,
        (Some(_), None) => 1.0,
        (None, Some(_)) => -1.0,
        (Some(own), Some(other)) if own == other => 0.0,
        (Some(own), Some(other)) => {
            let size = ((own - other).abs() / own.abs().max(other.abs())).min(1.0);
            if objective.is_better(own, other) { size } else { -size }
        }
    }
}

/// A paired permutation test, on both sides. If the solutions were equally good, each gain would be
/// as likely to have the other sign. The same gains always give the same result.
fn p_value(gains: &[f64]) -> f64 {
    let observed = gains.iter().sum::<f64>().abs() * (1.0 - 1e-9);
    // The sum of eight gains, for each way to give them signs.
    let sums = |eight: &[f64]| -> [f64; 256] {
        let signed =
            |signs: usize, bit: usize| if signs >> bit & 1 == 0 { eight[bit] } else { -eight[bit] };
        std::array::from_fn(|signs| (0..eight.len()).map(|bit| signed(signs, bit)).sum())
    };
    let tables = Vec::from_iter(gains.chunks(8).map(sums));
    let (mut random, mut signs) = (blake3::Hasher::new().finalize_xof(), vec![0; tables.len()]);
    let is_as_large = |_: &u32| {
        random.fill(&mut signs);
        let sum: f64 =
            tables.iter().zip(&signs).map(|(sums, signs)| sums[usize::from(*signs)]).sum();
        sum.abs() >= observed
    };
    let as_large = (0..SHUFFLES).filter(is_as_large).count();
    (as_large + 1) as f64 / f64::from(SHUFFLES + 1)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_failure_loses_to_any_score_under_either_objective() {
        assert_eq!(gain(Objective::Min, None, Some(9.0)), -1.0);
        assert_eq!(gain(Objective::Min, Some(3.0), Some(4.0)), 0.25);
        assert_eq!(gain(Objective::Max, Some(3.0), Some(4.0)), -0.25);
        assert_eq!(gain(Objective::Max, Some(-3.0), Some(-4.0)), 0.25);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20, ..crate::seeded() })]

        #[test]
        fn the_p_value_is_near_that_of_trying_every_sign(gains in vec(-0.5..1.0f64, 0..12)) {
            let sum = |signs: u32| -> f64 {
                gains.iter().zip(0..).map(|(gain, bit)| if signs >> bit & 1 == 0 { *gain } else { -gain }).sum()
            };
            let all = 1u32 << gains.len();
            let as_large = (0..all).filter(|signs| sum(*signs).abs() >= sum(0).abs()).count();
            prop_assert!((p_value(&gains) - as_large as f64 / f64::from(all)).abs() < 0.02);
        }
    }
}
