//! Which goals a choice meets.

use super::goals::Goal;
use super::graph::Graph;
use super::lists::Lists;

/// Counts the goals that a choice meets, updated incrementally as nodes are set and unset.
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
