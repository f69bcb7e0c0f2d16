//! The linear relaxation of the multiple-choice knapsack, solved greedily on convex hulls.

use std::cmp::{Ordering, Reverse};

use super::graph::Graph;
use super::trail::Mark;

/// A ratio of worth to cost. Products of a worth and a cost must stay below 2^125.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub worth: i128,
    pub cost: i64,
}

impl Rate {
    pub const FREE: Self = Self { worth: 0, cost: 1 };

    /// The reduced worth, `worth - rate * cost`, scaled by `self.cost` to stay an integer.
    pub fn gain(self, worth: i128, cost: i64) -> i128 {
        // Checking these products for overflow would cost more than the rest of the inner loops.
        worth.wrapping_mul(self.cost.into()) - self.worth.wrapping_mul(cost.into())
    }

    pub fn compare(self, other: Self) -> Ordering {
        other.gain(self.worth, self.cost).cmp(&0)
    }
}

/// One subset of a group's nodes, with its totals. `mark` finds the nodes in a `Trail`.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub worth: i128,
    pub cost: i64,
    pub items: u32,
    pub mark: Mark,
}

impl Pick {
    pub const NOTHING: Self = Self { worth: 0, cost: 0, items: 0, mark: Mark::START };

    /// Adds a node's values, but leaves the mark to the caller.
    pub fn with(self, graph: &Graph, node: usize) -> Self {
        Self {
            worth: self.worth + i128::from(graph.worth[node]),
            cost: self.cost + graph.cost[node] as i64,
            items: self.items + graph.items[node] as u32,
            mark: self.mark,
        }
    }
}

/// Mutually exclusive picks, strictly increasing in both cost and worth.
pub(super) type Group = Vec<Pick>;

/// The Pareto front: the picks that no other dominates.
pub(super) fn front(mut picks: Vec<Pick>) -> Group {
    picks.sort_by_key(|pick| (pick.cost, Reverse(pick.worth)));
    picks.dedup_by(|later, kept| later.worth <= kept.worth);
    picks
}

/// A step along a group's upper convex hull.
pub(super) struct Upgrade {
    pub rate: Rate,
    pub group: usize,
    pub pick: usize,
}

/// The LP optimum: every group starts at its cheapest pick, and upgrades are taken by decreasing
/// rate while they fit.
pub(super) struct LpSolution {
    /// By decreasing rate.
    pub upgrades: Vec<Upgrade>,
    pub taken: usize,
    /// The critical rate: that of the first upgrade that does not fit.
    pub rate: Rate,
    pub worth: i128,
    pub room_left: i64,
}

impl LpSolution {
    /// No group may be empty. `None` if the cheapest picks do not fit.
    pub fn new(groups: &[Group], room: i64, worth_of: impl Fn(&Pick) -> i128) -> Option<Self> {
        let mut upgrades: Vec<Upgrade> = Vec::with_capacity(groups.len());
        let (mut worth, mut room_left) = (0, room);
        for (group, picks) in groups.iter().enumerate() {
            let first = upgrades.len();
            let mut top = &picks[0];
            worth += worth_of(top);
            room_left -= top.cost;
            for (pick, next) in picks.iter().enumerate().skip(1) {
                let mut rate =
                    Rate { worth: worth_of(next) - worth_of(top), cost: next.cost - top.cost };
                if rate.worth <= 0 {
                    continue;
                }
                while let Some(last) = upgrades[first..].last().map(|last| last.rate)
                    && last.compare(rate).is_lt()
                {
                    rate = Rate { worth: rate.worth + last.worth, cost: rate.cost + last.cost };
                    upgrades.pop();
                }
                upgrades.push(Upgrade { rate, group, pick });
                top = next;
            }
        }
        if room_left < 0 {
            return None;
        }
        upgrades.sort_by(|a, b| b.rate.compare(a.rate));
        let mut taken = 0;
        while let Some(upgrade) = upgrades.get(taken).filter(|next| next.rate.cost <= room_left) {
            worth += upgrade.rate.worth;
            room_left -= upgrade.rate.cost;
            taken += 1;
        }
        let rate = upgrades.get(taken).map_or(Rate::FREE, |upgrade| upgrade.rate);
        Some(Self { upgrades, taken, rate, worth, room_left })
    }

    pub fn bound(&self) -> i128 {
        self.worth + self.rate.worth * i128::from(self.room_left) / i128::from(self.rate.cost)
    }

    /// The pick that each group has reached.
    pub fn picks(&self, groups: usize) -> Vec<usize> {
        let mut picks = vec![0; groups];
        self.upgrades[..self.taken].iter().for_each(|upgrade| picks[upgrade.group] = upgrade.pick);
        picks
    }

    /// How many items the LP optimum holds, rounded down.
    fn items(&self, groups: &[Group]) -> i128 {
        let picks = self.picks(groups.len());
        let items = |group: usize, pick: usize| i128::from(groups[group][pick].items);
        let split = self.upgrades.get(self.taken).map_or(0, |&Upgrade { rate, group, pick }| {
            let added = items(group, pick) - items(group, picks[group]);
            (added * i128::from(self.room_left)).div_euclid(rate.cost.into())
        });
        split + (0..groups.len()).map(|group| items(group, picks[group])).sum::<i128>()
    }
}

/// A cardinality bound on the choices worth more than `record`.
///
/// Where worth is cost plus or minus a constant, the LP's whole gap comes from its fraction of an
/// item. So choices with at most its whole number of items, and with more, are bounded separately.
pub(super) fn counting_bound(groups: &[Group], room: i64, record: i128) -> Option<i128> {
    let picks = || groups.iter().flatten();
    let largest = picks().map(|pick| pick.worth / i128::from(pick.items.max(1))).max()?;
    let all_items: i128 = picks().map(|pick| i128::from(pick.items)).sum();
    largest.checked_mul(all_items).filter(|&charges| charges < 1 << 62)?;
    // A Lagrangian relaxation of the limit on items, with the multiplier `charge` found by
    // bisection. A positive one bounds choices of at most `count` items; a negative, at least.
    let least_bound = |count: i128, mut low: i128, mut high: i128| {
        let mut least = i128::MAX;
        while low <= high && least > record {
            let charge = low.midpoint(high);
            let mix =
                LpSolution::new(groups, room, |pick| pick.worth - charge * i128::from(pick.items))?;
            least = least.min(mix.bound() + charge * count);
            if mix.items(groups) >= count { low = charge + 1 } else { high = charge - 1 }
        }
        Some(least)
    };
    let count = LpSolution::new(groups, room, |pick| pick.worth)?.items(groups);
    let with_fewer = least_bound(count, 0, largest)?;
    if LpSolution::new(groups, room, |pick| pick.items.into())?.bound() <= count {
        return Some(with_fewer);
    }
    Some(with_fewer.max(least_bound(count + 1, -largest, 0)?))
}
