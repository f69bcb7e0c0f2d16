//! Targets restated as goals over a graph's nodes.

use super::Target;
use super::graph::Position;

/// Indices of the two counts that outrank worth: `is_first` targets, then the others.
pub(super) const FIRST: usize = 0;
pub(super) const OTHERS: usize = 1;

/// A target over nodes. It is met when, in some way, every list has a chosen node.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Goal {
    pub ways: Vec<Vec<Vec<u32>>>,
    /// What meeting it adds to the `FIRST` and `OTHERS` counts.
    pub counts: [u64; 2],
}

impl Goal {
    /// The nodes in any of its lists, sorted.
    pub fn members(&self) -> Vec<u32> {
        let mut members: Vec<_> = self.ways.iter().flatten().flatten().copied().collect();
        members.sort_unstable();
        members.dedup();
        members
    }
}

pub(super) fn from_targets(targets: &[Target]) -> Vec<Goal> {
    let goal = |target: &Target| Goal {
        ways: target.ways.iter().map(|way| way.one_of_each.clone()).collect(),
        counts: [target.is_first, !target.is_first].map(u64::from),
    };
    targets.iter().map(goal).collect()
}

/// Maps goals onto a reduced graph and merges equal ones. Unreachable goals are dropped, and those
/// already met are returned as counts.
pub(super) fn restate(goals: &[Goal], places: &[Position]) -> (Vec<Goal>, [u64; 2]) {
    let (mut open, mut met) = (Vec::new(), [0; 2]);
    for goal in goals {
        let mut ways: Vec<_> =
            goal.ways.iter().filter_map(|way| restate_way(way, places)).collect();
        ways.sort_unstable();
        ways.dedup();
        match ways.first() {
            None => {}
            Some(way) if way.is_empty() => add(&mut met, goal.counts),
            Some(_) => open.push(Goal { ways, counts: goal.counts }),
        }
    }
    open.sort_unstable();
    open.dedup_by(|later, kept| {
        let same = later.ways == kept.ways;
        if same {
            add(&mut kept.counts, later.counts);
        }
        same
    });
    (open, met)
}

/// The counts of a choice that meets every goal.
pub(super) fn all_counts(goals: &[Goal]) -> [u64; 2] {
    let mut counts = [0; 2];
    goals.iter().for_each(|goal| add(&mut counts, goal.counts));
    counts
}

fn add(sum: &mut [u64; 2], counts: [u64; 2]) {
    sum[FIRST] += counts[FIRST];
    sum[OTHERS] += counts[OTHERS];
}

fn restate_way(way: &[Vec<u32>], places: &[Position]) -> Option<Vec<Vec<u32>>> {
    let mut lists = Vec::new();
    for list in way {
        let places = list.iter().map(|&item| places[item as usize]);
        if places.clone().any(|place| place == Position::Decided(true)) {
            continue;
        }
        let node_of = |place| if let Position::Node(node) = place { Some(node) } else { None };
        let mut nodes: Vec<_> = places.filter_map(node_of).collect();
        if nodes.is_empty() {
            return None;
        }
        nodes.sort_unstable();
        nodes.dedup();
        lists.push(nodes);
    }
    lists.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let mut needed: Vec<Vec<u32>> = Vec::new();
    for list in lists {
        if !needed.iter().any(|shorter| is_subset(shorter, &list)) {
            needed.push(list);
        }
    }
    Some(needed)
}

/// Both lists must be sorted.
fn is_subset(small: &[u32], large: &[u32]) -> bool {
    small.len() <= large.len() && small.iter().all(|node| large.binary_search(node).is_ok())
}
