//! How the results of cases become the scores of groups, and a solution's total.

use std::ops::RangeInclusive;

use super::{Group, Objective, Source, Verdict};

#[derive(Debug)]
pub struct Scoring {
    /// The last one is the total.
    pub groups: Vec<ScoredGroup>,
    /// Indexes into `groups`. Each comes after its members, and after those that it requires.
    pub order: Vec<usize>,
    pub objective: Objective,
    /// The program of a legacy package that some of its groups are graded by.
    pub custom_grader: Option<Source>,
}

#[derive(Debug, Default)]
pub struct ScoredGroup {
    pub name: String,
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    /// The best score that it can get, if it has one.
    pub max: Option<f64>,
    /// It gets no points unless these groups pass.
    pub requires: Vec<usize>,
    /// Whether reports have a row for it.
    pub is_shown: bool,
    pub legacy: Option<LegacyGrading>,
}

#[derive(Debug)]
pub enum Member {
    /// `points` are for a perfect output. Without them, the case is worth its own score.
    Case {
        name: String,
        points: Option<f64>,
    },
    Group(usize),
}

/// How the scores of a group's members make its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregate {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// Its maximum if every member passes, and else 0.
    PassFail,
}

impl Aggregate {
    /// `PassFail` needs verdicts, and not these scores.
    pub fn of(self, scores: &[f64]) -> f64 {
        let all = scores.iter().copied();
        let combined = match self {
            Self::Sum | Self::Mean => all.reduce(|a, b| a + b),
            Self::Min | Self::PassFail => all.reduce(f64::min),
            Self::Max => all.reduce(f64::max),
        };
        combined.map_or(0.0, |it| if self == Self::Mean { it / scores.len() as f64 } else { it })
    }
}

/// What a group of a legacy ICPC package adds. It has a verdict of its own, which its parent reads.
#[derive(Debug)]
pub struct LegacyGrading {
    /// Whether the members after its first rejected one do not count.
    pub stops_at_rejection: bool,
    pub reject_score: f64,
    pub range: RangeInclusive<f64>,
    pub grader: GroupGrader,
}

#[derive(Debug)]
pub enum GroupGrader {
    /// With its arguments.
    Custom(Vec<String>),
    Default {
        verdict: VerdictRule,
        accepts_any: bool,
        /// Whether only its last member counts.
        ignores_sample: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VerdictRule {
    WorstError,
    FirstError,
    AlwaysAccept,
}

impl Scoring {
    /// The error is a cycle of groups that require each other.
    pub fn new(groups: Vec<ScoredGroup>) -> Result<Self, Vec<usize>> {
        let order = dependency_order(&groups)?;
        Ok(Self { groups, order, objective: Objective::Max, custom_grader: None })
    }

    /// The groups that are shown, each with all the cases below it.
    pub fn shown_groups(&self) -> Vec<Group> {
        let with_cases = |group: &ScoredGroup| {
            let (mut cases, mut open) = (Vec::new(), Vec::from_iter(group.members.iter().rev()));
            while let Some(member) = open.pop() {
                match member {
                    Member::Case { name, .. } => cases.push(name.clone()),
                    Member::Group(index) => open.extend(self.groups[*index].members.iter().rev()),
                }
            }
            Group { name: group.name.clone(), cases }
        };
        self.groups.iter().filter(|group| group.is_shown).map(with_cases).collect()
    }
}

impl ScoredGroup {
    /// A total: the sum of these groups.
    pub fn total_of(groups: &[Self]) -> Self {
        Self {
            members: (0..groups.len()).map(Member::Group).collect(),
            max: groups.iter().map(|group| group.max).sum(),
            ..Self::default()
        }
    }

    fn dependencies(&self) -> impl Iterator<Item = usize> {
        let members = self.members.iter().filter_map(|member| match member {
            Member::Group(index) => Some(*index),
            Member::Case { .. } => None,
        });
        members.chain(self.requires.iter().copied())
    }
}

/// A depth-first search with a stack of its own, so that a long chain cannot overflow the real one.
fn dependency_order(groups: &[ScoredGroup]) -> Result<Vec<usize>, Vec<usize>> {
    let (mut is_seen, mut is_done) = (vec![false; groups.len()], vec![false; groups.len()]);
    let mut order = Vec::new();
    for start in 0..groups.len() {
        if std::mem::replace(&mut is_seen[start], true) {
            continue;
        }
        let mut path = vec![(start, groups[start].dependencies())];
        while let Some((current, rest)) = path.last_mut() {
            match rest.next() {
                None => {
                    is_done[*current] = true;
                    order.push(*current);
                    path.pop();
                }
                Some(next) if is_done[next] => {}
                Some(next) if is_seen[next] => {
                    let open = path.iter().map(|(index, _)| *index);
                    return Err(open.skip_while(|index| *index != next).chain([next]).collect());
                }
                Some(next) => {
                    is_seen[next] = true;
                    path.push((next, groups[next].dependencies()));
                }
            }
        }
    }
    Ok(order)
}

/// What one solution has scored.
#[derive(Debug, Default)]
pub struct Scorecard {
    /// Without the total.
    pub groups: Vec<GroupScore>,
    pub total: GroupScore,
}

#[derive(Clone, Debug, Default)]
pub struct GroupScore {
    pub name: String,
    /// None if it depends on a case that was not run or not checked. So is the verdict.
    pub score: Option<f64>,
    pub max: Option<f64>,
    /// As an ICPC package counts it, where a partial score is accepted.
    pub verdict: Option<Verdict>,
    /// A group that it requires, and that has not passed.
    pub blocked_by: Option<String>,
    pub is_shown: bool,
}

impl Scorecard {
    /// The total has a name too in an ICPC package.
    pub fn group(&self, name: &str) -> Option<&GroupScore> {
        self.groups.iter().chain([&self.total]).find(|group| group.name == name)
    }

    pub fn shown_group(&self, name: &str) -> Option<&GroupScore> {
        self.group(name).filter(|group| group.is_shown)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn groups_are_ordered_unless_they_have_a_real_cycle(all in vec(vec(0..6usize, 0..2), 6)) {
            let group = |requires: &Vec<usize>| ScoredGroup { requires: requires.clone(), ..ScoredGroup::default() };
            match dependency_order(&Vec::from_iter(all.iter().map(group))) {
                Ok(order) => {
                    prop_assert_eq!(order.len(), all.len());
                    for (place, &index) in order.iter().enumerate() {
                        prop_assert!(all[index].iter().all(|needed| order[..place].contains(needed)));
                    }
                }
                Err(cycle) => {
                    prop_assert!(cycle.len() > 1 && cycle.first() == cycle.last());
                    prop_assert!(cycle.array_windows().all(|[a, b]| all[*a].contains(b)));
                }
            }
        }
    }
}
