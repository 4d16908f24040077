//! The inputs that made a program work hardest: one for the total, and one for each edge of its code.
//!
//! An input that repeats one loop more than any other input does is kept even if its total is low.
//! At a small size, that is how a quadratic loop first shows.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::meter::Work;
use crate::model::ComparedConstant;
use crate::spec::Rng;

/// This many of the highest counts are parents, or are tried at full size.
const LEADERS: usize = 12;

pub struct Candidate {
    /// The shape that it has, or that the input had from which it was edited.
    pub shape: String,
    pub text: Vec<u8>,
    pub size: u128,
    pub constants: Arc<[ComparedConstant]>,
}

struct Record {
    count: u64,
    /// The count that its holder had when it was last scaled up.
    tried: u64,
    holder: Arc<Candidate>,
}

#[derive(Default)]
pub struct Champions {
    /// By edge. The total has none.
    records: BTreeMap<Option<u32>, Record>,
}

impl Champions {
    /// With an equal count the newer input wins, so that a climb can cross a flat part.
    pub fn offer(&mut self, candidate: Candidate, work: &Work) {
        let holder = Arc::new(candidate);
        let edges = work.edges.iter().map(|&(edge, count)| (Some(edge), u64::from(count)));
        for (key, count) in edges.chain([(None, work.total)]) {
            let new = || Record { count, tried: 0, holder: holder.clone() };
            let record = self.records.entry(key).or_insert_with(new);
            if count > record.count || count == record.count && key.is_none() {
                (record.count, record.holder) = (count, holder.clone());
            }
        }
    }

    /// Different inputs, from the highest count down.
    fn leaders(&self) -> Vec<&Record> {
        let mut records = Vec::from_iter(self.records.values());
        records.sort_by_key(|record| std::cmp::Reverse(record.count));
        let mut leaders: Vec<&Record> = Vec::new();
        for record in records {
            if !leaders.iter().any(|leader| Arc::ptr_eq(&leader.holder, &record.holder)) {
                leaders.push(record);
            }
            if leaders.len() == LEADERS {
                break;
            }
        }
        leaders
    }

    /// A parent for the next input, most often one with a high count.
    pub fn pick(&self, rng: &mut Rng) -> Option<Arc<Candidate>> {
        let leaders = self.leaders();
        let rank = rng.magnitude(leaders.len().checked_sub(1)? as u128) as usize;
        Some(leaders[rank].holder.clone())
    }

    /// The leading input that has clearly gained since it was last scaled up.
    pub fn take_untried(&mut self) -> Option<Arc<Candidate>> {
        let leaders = self.leaders();
        let highest = leaders.get(1).map_or(0, |edge| edge.count);
        let has_gained =
            |record: &&Record| 10 * record.count > 11 * record.tried && 8 * record.count >= highest;
        let holder = leaders.into_iter().find(has_gained)?.holder.clone();
        for record in self.records.values_mut().filter(|it| Arc::ptr_eq(&it.holder, &holder)) {
            record.tried = record.count;
        }
        Some(holder)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn offer(champions: &mut Champions, name: &str, counts: [u32; 2]) {
        let (edges, total) = (vec![(1, counts[0]), (2, counts[1])], (counts[0] + counts[1]).into());
        let work =
            Work { total, edges, constants: Arc::default(), cpu: Duration::ZERO, may_fail: false };
        let (shape, constants) = (name.into(), Arc::default());
        champions.offer(Candidate { shape, text: Vec::new(), size: 0, constants }, &work);
    }

    #[test]
    fn the_best_at_each_edge_is_scaled_up_once_for_each_clear_gain() {
        let champions = &mut Champions::default();
        let untried = |champions: &mut Champions| {
            Vec::from_iter(
                std::iter::from_fn(|| champions.take_untried()).map(|it| it.shape.clone()),
            )
        };
        offer(champions, "first loop", [1000, 10]);
        offer(champions, "neither", [900, 10]);
        offer(champions, "second loop", [10, 500]);
        assert_eq!(untried(champions), ["first loop", "second loop"]);
        offer(champions, "a little more", [1050, 10]);
        offer(champions, "much more", [10, 800]);
        assert_eq!(untried(champions), ["much more"]);
    }
}
