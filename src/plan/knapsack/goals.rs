//! Targets restated as goals over a graph's nodes, and the tally of which goals a choice meets.

use super::Target;
use super::graph::{Graph, Lists, Place};

/// The two counts that rank above worth, the more important first.
pub(super) const REACHED: usize = 0;
pub(super) const PREFERRED: usize = 1;

/// Met when, for some way, a node of each of its lists is chosen.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Goal {
    pub ways: Vec<Vec<Vec<u32>>>,
    /// What meeting it adds to the `REACHED` and `PREFERRED` counts.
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

/// One goal for reaching each target, and one for reaching it with a preferred item.
pub(super) fn from_targets(targets: &[Target]) -> Vec<Goal> {
    let mut goals = Vec::new();
    for target in targets {
        let mut ways: Vec<_> = target.ways.iter().map(|way| way.one_of_each.clone()).collect();
        goals.push(Goal { ways: ways.clone(), counts: [1, 0] });
        if !target.preferred.is_empty() {
            ways.iter_mut().for_each(|way| way.push(target.preferred.clone()));
            goals.push(Goal { ways, counts: [0, 1] });
        }
    }
    goals
}

/// Moves goals to a smaller graph and merges equal ones. Those out of reach are dropped, and those
/// already met are returned as counts.
pub(super) fn restate(goals: &[Goal], places: &[Place]) -> (Vec<Goal>, [u64; 2]) {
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
    sum[REACHED] += counts[REACHED];
    sum[PREFERRED] += counts[PREFERRED];
}

fn restate_way(way: &[Vec<u32>], places: &[Place]) -> Option<Vec<Vec<u32>>> {
    let mut lists = Vec::new();
    for list in way {
        let places = list.iter().map(|&item| places[item as usize]);
        if places.clone().any(|place| place == Place::Decided(true)) {
            continue;
        }
        let node_of = |place| if let Place::Node(node) = place { Some(node) } else { None };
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

/// Follows a changing choice and keeps the counts of the goals it meets.
#[derive(Clone)]
pub(super) struct Tally<'a> {
    goals: &'a [Goal],
    /// The lists that hold each node, numbered through all goals and ways.
    pub lists_of_node: Lists,
    way_of_list: Vec<usize>,
    goal_of_way: Vec<usize>,
    chosen_in_list: Vec<u32>,
    unmet_in_way: Vec<u32>,
    met_in_goal: Vec<u32>,
    pub chosen: Vec<bool>,
    pub counts: [u64; 2],
}

impl<'a> Tally<'a> {
    /// Starts with nothing chosen. The goals must come from `restate`.
    pub fn new(nodes: usize, goals: &'a [Goal]) -> Self {
        let (mut way_of_list, mut goal_of_way) = (Vec::new(), Vec::new());
        let (mut unmet_in_way, mut memberships) = (Vec::new(), Vec::new());
        for (index, goal) in goals.iter().enumerate() {
            for way in &goal.ways {
                for list in way {
                    memberships.extend(list.iter().map(|&node| (node, way_of_list.len() as u32)));
                    way_of_list.push(goal_of_way.len());
                }
                goal_of_way.push(index);
                unmet_in_way.push(way.len() as u32);
            }
        }
        Self {
            goals,
            lists_of_node: Lists::new(nodes, memberships.iter().copied()),
            chosen_in_list: vec![0; way_of_list.len()],
            way_of_list,
            goal_of_way,
            unmet_in_way,
            met_in_goal: vec![0; goals.len()],
            chosen: vec![false; nodes],
            counts: [0; 2],
        }
    }

    pub fn set(&mut self, node: usize, chosen: bool) {
        if std::mem::replace(&mut self.chosen[node], chosen) == chosen {
            return;
        }
        for list in self.lists_of_node.each(node) {
            let way = self.way_of_list[list];
            let goal = self.goal_of_way[way];
            if step(&mut self.chosen_in_list[list], chosen)
                && step(&mut self.unmet_in_way[way], !chosen)
                && step(&mut self.met_in_goal[goal], chosen)
            {
                for (count, change) in self.counts.iter_mut().zip(self.goals[goal].counts) {
                    *count = if chosen { *count + change } else { *count - change };
                }
            }
        }
    }

    pub fn of(goals: &'a [Goal], chosen: &[bool]) -> Self {
        let mut tally = Self::new(chosen.len(), goals);
        tally.set_all(chosen);
        tally
    }

    pub fn is_met(&self, goal: usize) -> bool {
        self.met_in_goal[goal] > 0
    }

    pub fn set_all(&mut self, chosen: &[bool]) {
        chosen.iter().enumerate().for_each(|(node, &chosen)| self.set(node, chosen));
    }

    /// Drops each of `nodes` in turn, unless a goal or a chosen node needs it.
    pub fn drop_spare(&mut self, graph: &Graph, nodes: impl Iterator<Item = usize>) {
        let counts = self.counts;
        for node in nodes {
            if self.chosen[node] && !graph.users.each(node).any(|user| self.chosen[user]) {
                self.set(node, false);
                self.set(node, self.counts != counts);
            }
        }
    }
}

/// Moves a counter by one, and says whether it left or reached zero.
fn step(counter: &mut u32, up: bool) -> bool {
    *counter = if up { *counter + 1 } else { *counter - 1 };
    *counter == u32::from(up)
}
