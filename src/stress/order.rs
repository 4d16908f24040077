//! Which inputs a search tries: rounds of seeds, each from small to large, and between them the
//! largest input of each shape.

use std::fmt;

use super::Plan;
use crate::spec::{FixedValue, InputRequest, Scale, Shape};

/// A reference is usually a brute force, so with one the largest inputs come this many rounds apart.
const ROUNDS_PER_SHAPE: u64 = 10;

/// One input to try.
#[derive(Clone, Debug)]
pub struct Probe {
    pub seed: u64,
    /// With a shape, it is the largest input of that shape.
    pub shape: Option<Shape>,
}

impl Probe {
    pub fn scale(&self) -> Scale {
        match self.shape {
            Some(_) => Scale::Largest { halvings: 0 },
            None => Scale::of_seed(self.seed),
        }
    }

    /// About how long its lists are.
    pub(super) fn length(&self) -> u64 {
        match self.scale() {
            Scale::SmallValues(length) | Scale::AnyValues(length) => length,
            Scale::Largest { .. } => u64::MAX,
        }
    }

    pub fn request<'a>(&'a self, fixed: &'a [FixedValue]) -> InputRequest<'a> {
        InputRequest { seed: self.seed, scale: self.scale(), shape: self.shape.as_ref(), fixed }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.shape {
            Some(shape) => write!(f, "the largest `{}` input", shape.name()),
            None => write!(f, "seed {}", self.seed),
        }
    }
}

/// Without end. The plan's own seed is first, so that a seed which failed fails again at once.
pub fn probes(plan: Plan, shapes: Vec<Shape>, has_reference: bool) -> impl Iterator<Item = Probe> {
    let per_round = plan.runs.map_or(Scale::CYCLE, |runs| Scale::CYCLE.min(runs as u64));
    let mut largest =
        shapes.into_iter().map(move |shape| Probe { seed: plan.seed, shape: Some(shape) });
    (0..).flat_map(move |round: u64| {
        let seeds = (0..per_round).map(|step| plan.seed.wrapping_add(round * per_round + step));
        let mut probes: Vec<Probe> = seeds.map(|seed| Probe { seed, shape: None }).collect();
        probes.sort_by_key(|probe| (probe.seed != plan.seed, probe.length()));
        if !has_reference {
            probes.extend(&mut largest);
        } else if (round + 1).is_multiple_of(ROUNDS_PER_SHAPE) {
            probes.extend(largest.next());
        }
        probes
    })
}

/// The lengths that the programs can still be expected to finish. Large values can be too much
/// for a brute force where long lists are not, so inputs without them have their own.
pub struct Ceiling {
    gentle: u64,
    any: u64,
}

impl Ceiling {
    pub const NONE: Self = Self { gentle: u64::MAX, any: u64::MAX };

    pub fn admits(&self, probe: &Probe) -> bool {
        let is_gentle = matches!(probe.scale(), Scale::SmallValues(_));
        probe.length() <= if is_gentle { self.gentle } else { self.any }
    }

    /// Drops well below `probe`, as inputs just under it would be almost as slow. Says whether
    /// anything is left to try.
    pub fn lower(&mut self, probe: &Probe) -> bool {
        let length = probe.length() - probe.length().div_ceil(3);
        self.any = self.any.min(length);
        if matches!(probe.scale(), Scale::SmallValues(_)) {
            self.gentle = length;
        }
        self.gentle > 0
    }
}
