//! Lists the undominated picks of one connected component, by frontier dynamic programming.
//!
//! Nodes are decided in order. A partial pick keeps one bit for each fact that later nodes depend
//! on: that a neighbour was taken, or that a goal's list was hit. It is dominated by another with
//! the same bits that costs no more and is worth no less. Chains, stars, trees and disjoint targets
//! all need few bits at a time.

use std::cmp::Reverse;

use super::hull::{Group, Pick, front};
use super::lists::Lists;
use super::tabulate::Request;
use super::trail::Trail;

const MOST_PARTIALS: usize = 1 << 17;
/// A limit over all components. It also bounds the picks, as there is at most one for each step.
const MOST_TRAIL_STEPS: usize = 1 << 21;
/// Tests use less, so that small problems branch too.
const EFFORT_PER_NODE: usize = if cfg!(test) { 2 } else { 16 };

/// What taking a node, or leaving it, does to a partial pick.
#[derive(Default)]
struct Branch {
    /// The bits of the neighbours that must have been decided the same way.
    agreeing: u64,
    loss: i128,
    /// The loss for each of these neighbours' bits, if that neighbour was decided the other way.
    arc_losses: Vec<(u64, i128)>,
}

#[derive(Default)]
struct Step {
    leave: Branch,
    take: Branch,
    set_by_taking: u64,
    /// The goals whose last member this is: the bits of each way, and the bonus.
    closing: Vec<(Vec<u64>, i128)>,
    released: u64,
}

#[derive(Clone, Copy)]
struct Partial {
    pick: Pick,
    bits: u64,
    loss: i128,
    has_just_taken: bool,
}

pub(super) struct Sweeper<'a> {
    request: &'a Request<'a>,
    goals_of: &'a Lists,
    /// For a decided node, the bit that says it was taken.
    node_bit: Vec<Option<u64>>,
    neighbours_left: Vec<usize>,
    /// For a goal that is partly decided, a bit for each list of each way.
    list_bits: Vec<Vec<Vec<u64>>>,
    members_left: Vec<usize>,
    bits_in_use: u64,
    reserve: usize,
}

impl<'a> Sweeper<'a> {
    pub fn new(request: &'a Request, members: &[Vec<u32>], goals_of: &'a Lists) -> Self {
        let graph = request.graph;
        Self {
            request,
            goals_of,
            node_bit: vec![None; graph.len()],
            neighbours_left: (0..graph.len()).map(|node| graph.degree(node)).collect(),
            list_bits: vec![Vec::new(); members.len()],
            members_left: members.iter().map(Vec::len).collect(),
            bits_in_use: 0,
            reserve: request.reserve,
        }
    }

    /// `None` if the part needs too many bits, too much effort, memory or time.
    pub fn sweep(&mut self, part: &[usize], trail: &mut Trail) -> Option<Group> {
        let steps: Vec<_> = part.iter().map(|&node| self.plan(node)).collect::<Option<_>>()?;
        let mut effort = self.reserve + self.request.effort + EFFORT_PER_NODE * part.len();
        let mut partials =
            vec![Partial { pick: Pick::NOTHING, bits: 0, loss: 0, has_just_taken: false }];
        let mut next = Vec::new();
        for (&node, step) in part.iter().zip(&steps) {
            effort = effort.checked_sub(partials.len())?;
            let is_late = partials.len() > 256 && self.request.deadline.passed();
            if is_late || partials.len() > MOST_PARTIALS || trail.len() > MOST_TRAIL_STEPS {
                return None;
            }
            next.clear();
            for taken in [false, true] {
                next.extend(
                    partials.iter().filter_map(|from| self.advance(from, node, step, taken)),
                );
            }
            next.sort_by_key(|partial| {
                (partial.bits, partial.pick.cost, Reverse(partial.pick.worth))
            });
            next.dedup_by(|later, kept| {
                later.bits == kept.bits && later.pick.worth <= kept.pick.worth
            });
            for partial in next.iter_mut().filter(|partial| partial.has_just_taken) {
                partial.pick.mark = trail.extend(partial.pick.mark, node);
            }
            std::mem::swap(&mut partials, &mut next);
        }
        self.reserve = self.reserve.min(effort);
        Some(front(partials.into_iter().map(|partial| partial.pick).collect()))
    }

    fn advance(&self, from: &Partial, node: usize, step: &Step, taken: bool) -> Option<Partial> {
        let (branch, differing) =
            if taken { (&step.take, !from.bits) } else { (&step.leave, from.bits) };
        if differing & branch.agreeing != 0 {
            return None;
        }
        let mut to = Partial { loss: from.loss + branch.loss, has_just_taken: taken, ..*from };
        for &(_, flow) in branch.arc_losses.iter().filter(|(bit, _)| differing & bit != 0) {
            to.loss = to.loss.saturating_add(flow);
        }
        if taken {
            to.pick = to.pick.with(self.request.graph, node);
            to.bits |= step.set_by_taking;
        }
        for (ways, bonus) in &step.closing {
            if ways.iter().any(|way| way & !to.bits == 0) {
                to.pick.worth += bonus;
            }
        }
        to.bits &= !step.released;
        let allowance = self.request.losses.map_or(0, |(_, allowance)| allowance);
        (to.loss <= allowance && to.pick.cost as u64 <= self.request.room).then_some(to)
    }

    fn plan(&mut self, node: usize) -> Option<Step> {
        let mut step = Step::default();
        self.plan_arcs(node, &mut step)?;
        for goal in self.goals_of.each(node) {
            self.plan_goal(node, goal, &mut step)?;
        }
        self.bits_in_use &= !step.released;
        Some(step)
    }

    fn plan_arcs(&mut self, node: usize, step: &mut Step) -> Option<()> {
        let graph = self.request.graph;
        let relaxation = self.request.losses.map(|(relaxation, _)| relaxation);
        let excess = relaxation.map_or(0, |relaxation| relaxation.excess[node]);
        (step.leave.loss, step.take.loss) = (excess.max(0), (-excess).max(0));
        for other in graph.neighbours(node) {
            let Some(bit) = self.node_bit[other] else { continue };
            let (bound, free) = match other < node {
                true => (&mut step.take, &mut step.leave),
                false => (&mut step.leave, &mut step.take),
            };
            bound.agreeing |= bit;
            if let Some(relaxation) = relaxation {
                let arc = (node.max(other) as u32, node.min(other) as u32);
                let flow = relaxation.flow[graph.arcs.binary_search(&arc).ok()?];
                free.arc_losses.extend((flow > 0).then_some((bit, flow)));
            }
            self.neighbours_left[node] -= 1;
            self.neighbours_left[other] -= 1;
            if self.neighbours_left[other] == 0 {
                step.released |= bit;
            }
        }
        if self.neighbours_left[node] > 0 {
            step.set_by_taking = self.free_bit()?;
            self.node_bit[node] = Some(step.set_by_taking);
        }
        Some(())
    }

    fn plan_goal(&mut self, node: usize, index: usize, step: &mut Step) -> Option<()> {
        let goal = &self.request.goals[index];
        if self.list_bits[index].is_empty() {
            for way in &goal.ways {
                let bits = way.iter().map(|_| self.free_bit()).collect::<Option<_>>()?;
                self.list_bits[index].push(bits);
            }
        }
        let bits = &self.list_bits[index];
        for (list, bit) in goal.ways.iter().flatten().zip(bits.iter().flatten()) {
            if list.binary_search(&(node as u32)).is_ok() {
                step.set_by_taking |= bit;
            }
        }
        self.members_left[index] -= 1;
        if self.members_left[index] == 0 {
            let ways: Vec<u64> = bits.iter().map(|way| way.iter().sum()).collect();
            step.released |= ways.iter().sum::<u64>();
            let bonuses = goal.counts.iter().zip(self.request.bonus);
            step.closing.push((ways, bonuses.map(|(&count, each)| i128::from(count) * each).sum()));
        }
        Some(())
    }

    fn free_bit(&mut self) -> Option<u64> {
        let bit = 1u64.checked_shl(self.bits_in_use.trailing_ones())?;
        self.bits_in_use |= bit;
        Some(bit)
    }
}
