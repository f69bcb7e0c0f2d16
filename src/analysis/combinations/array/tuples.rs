//! The tuples to cover, and how many rows hold each.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Literal, Row};

#[derive(Clone, Copy, Default)]
struct Tuple {
    rows: u32,
    /// 0 unless it is a goal. The search raises it while the tuple stays open.
    weight: u32,
}

/// A *scope* is a set of factors. Its tuples are numbered in a run, the last factor counting fastest.
pub(in crate::analysis::combinations) struct Tuples {
    pub arities: Vec<usize>,
    /// How many goals no row holds.
    pub missing: usize,
    /// How many tuples have been looked at.
    pub work: usize,
    factors: Vec<u32>,
    /// Where each scope starts in `factors` and in `all`, and then where the last ends.
    starts: Vec<[u32; 2]>,
    all: Vec<Tuple>,
    /// For each factor and each linked scope that has it: the scope's first tuple, the factor's
    /// stride, and `others` pairs of another factor and its stride.
    links: Vec<Vec<u32>>,
    pub others: usize,
    /// The goals that have lost their last row, some of which have one again.
    opened: Vec<u32>,
    is_listed: FixedBitSet,
}

impl Tuples {
    /// The goals are the tuples whose every literal `is_goal`.
    pub fn new(
        arities: Vec<usize>,
        scopes: impl Iterator<Item = impl AsRef<[usize]>>,
        is_goal: impl Fn(Literal) -> bool,
    ) -> Self {
        let (mut factors, mut starts, mut all) = (Vec::new(), vec![[0, 0]], Vec::new());
        let (mut weights, mut longer, mut others) = (Vec::new(), Vec::new(), 0);
        let goals: Vec<Vec<u32>> = (0..arities.len())
            .map(|at| (0..arities[at]).map(|value| is_goal((at, value)).into()).collect())
            .collect();
        for scope in scopes {
            weights.clear();
            weights.push(1);
            for &factor in scope.as_ref() {
                longer.clear();
                longer.extend(
                    weights
                        .iter()
                        .flat_map(|weight| goals[factor].iter().map(move |own| weight & own)),
                );
                std::mem::swap(&mut weights, &mut longer);
                factors.push(factor as u32);
            }
            all.extend(weights.iter().map(|&weight| Tuple { rows: 0, weight }));
            starts.push([factors.len() as u32, all.len() as u32]);
            others = others.max(scope.as_ref().len() - 1);
        }
        let (missing, is_listed) =
            (all.iter().filter(|it| it.weight > 0).count(), FixedBitSet::with_capacity(all.len()));
        let links = vec![Vec::new(); arities.len()];
        Self {
            arities,
            missing,
            work: 0,
            factors,
            starts,
            all,
            links,
            others,
            opened: Vec::new(),
            is_listed,
        }
    }

    pub fn scopes(&self) -> Range<usize> {
        0..self.starts.len() - 1
    }

    pub fn scope(&self, scope: usize) -> &[u32] {
        &self.factors[self.starts[scope][0] as usize..self.starts[scope + 1][0] as usize]
    }

    fn of_scope(&self, scope: usize) -> Range<usize> {
        self.starts[scope][1] as usize..self.starts[scope + 1][1] as usize
    }

    fn held_by(&self, row: &Row, scope: usize) -> usize {
        let step = |at: usize, &factor: &u32| {
            at * self.arities[factor as usize] + row[factor as usize] as usize
        };
        self.starts[scope][1] as usize + self.scope(scope).iter().fold(0, step)
    }

    pub fn literals(&self, tuple: usize) -> SmallVec<[Literal; 4]> {
        let scope = self.starts.partition_point(|start| start[1] as usize <= tuple) - 1;
        let mut rest = tuple - self.starts[scope][1] as usize;
        let literal = |&factor: &u32| {
            let arity = self.arities[factor as usize];
            let value = rest % arity;
            rest /= arity;
            (factor as usize, value)
        };
        let mut literals: SmallVec<_> = self.scope(scope).iter().rev().map(literal).collect();
        literals.reverse();
        literals
    }

    pub fn is_open(&self, tuple: usize) -> bool {
        self.all[tuple].rows == 0 && self.all[tuple].weight > 0
    }

    pub fn goals(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&tuple| self.all[tuple].weight > 0)
    }

    /// The most goals in one scope. Each of them needs a row of its own.
    pub fn lower_bound(&self) -> usize {
        let goals =
            |scope| self.all[self.of_scope(scope)].iter().filter(|it| it.weight > 0).count();
        self.scopes().map(goals).max().unwrap_or(0)
    }

    /// An open goal of the scope that agrees with the row on the `locked` factors. `turn` says where
    /// the search starts.
    pub fn open_beside(
        &self,
        scope: usize,
        row: &Row,
        locked: &[bool],
        turn: usize,
    ) -> Option<usize> {
        self.open_below(self.scope(scope), [self.starts[scope][1] as usize, 0], row, locked, turn)
    }

    fn open_below(
        &self,
        rest: &[u32],
        [first, at]: [usize; 2],
        row: &Row,
        locked: &[bool],
        turn: usize,
    ) -> Option<usize> {
        let [factor, rest @ ..] = rest else {
            return self.is_open(first + at).then_some(first + at);
        };
        let (factor, arity) = (*factor as usize, self.arities[*factor as usize]);
        let own = if locked[factor] { row[factor] as usize } else { turn % arity };
        let mut values = (own..arity).chain(0..own).take(if locked[factor] { 1 } else { arity });
        values.find_map(|value| {
            self.open_below(rest, [first, at * arity + value], row, locked, turn / arity)
        })
    }

    /// Ends the goals that hold all of these literals, and says how many they were.
    pub fn retire(&mut self, literals: &[Literal]) -> usize {
        let mut count = 0;
        for scope in if literals.len() <= self.others + 1 { self.scopes() } else { 0..0 } {
            if !literals.iter().all(|it| self.scope(scope).contains(&(it.0 as u32))) {
                continue;
            }
            for tuple in self.of_scope(scope) {
                let is_it = self.is_open(tuple) && {
                    let own = self.literals(tuple);
                    literals.iter().all(|it| own.contains(it))
                };
                count += usize::from(is_it && self.end(tuple));
            }
        }
        count
    }

    /// Ends an open goal. Returns false for any other tuple.
    pub fn end(&mut self, tuple: usize) -> bool {
        let is_open = self.is_open(tuple);
        if is_open {
            (self.all[tuple].weight, self.missing) = (0, self.missing - 1);
        }
        is_open
    }

    /// Ends the goals that a fixed row holds.
    pub fn end_all_of(&mut self, row: &Row) {
        self.scopes().for_each(|scope| _ = self.end(self.held_by(row, scope)));
    }

    /// Adds a row, or takes it away, in these scopes.
    pub fn count(&mut self, row: &Row, scopes: impl Iterator<Item = usize>, is_added: bool) {
        for scope in scopes {
            self.work += 1;
            let tuple = self.held_by(row, scope);
            if is_added { self.gain(tuple) } else { self.lose(tuple) }
        }
    }

    /// Counts these rows afresh, in every scope.
    pub fn recount(&mut self, rows: &[Row]) {
        self.all
            .iter_mut()
            .for_each(|tuple| *tuple = Tuple { rows: 0, weight: tuple.weight.min(1) });
        for scope in self.scopes() {
            for row in rows {
                let tuple = self.held_by(row, scope);
                self.all[tuple].rows += 1;
            }
        }
        self.missing = (0..self.all.len()).filter(|&tuple| self.is_open(tuple)).count();
    }

    /// The weight of the goals that only this row holds.
    pub fn worth(&mut self, row: &Row) -> u64 {
        self.work += self.starts.len();
        let own = self.scopes().map(|scope| self.all[self.held_by(row, scope)]);
        own.filter(|tuple| tuple.rows == 1).map(|tuple| u64::from(tuple.weight)).sum()
    }

    #[inline]
    fn gain(&mut self, tuple: usize) {
        self.missing -= usize::from(self.is_open(tuple));
        self.all[tuple].rows += 1;
    }

    #[inline]
    fn lose(&mut self, tuple: usize) {
        self.all[tuple].rows -= 1;
        if self.is_open(tuple) {
            self.missing += 1;
            if !self.is_listed.put(tuple) {
                self.opened.push(tuple as u32);
            }
        }
    }

    /// A random goal that has lost its last row.
    pub fn draw(&mut self, rng: &mut fastrand::Rng) -> Option<usize> {
        while let Some(at) = rng.choice(0..self.opened.len()) {
            let tuple = self.opened[at] as usize;
            if self.is_open(tuple) {
                return Some(tuple);
            }
            self.opened.swap_remove(at);
            self.is_listed.remove(tuple);
        }
        None
    }

    pub fn stress(&mut self, tuple: usize) {
        self.all[tuple].weight += 1;
    }

    /// Lets [`Self::score`], [`Self::gains`] and [`Self::set`] see the scopes that are `wanted`,
    /// and gives those.
    pub fn link(&mut self, wanted: impl Fn(&Self, Range<usize>) -> bool) -> Vec<usize> {
        let scopes: Vec<usize> =
            self.scopes().filter(|&scope| wanted(self, self.of_scope(scope))).collect();
        let (mut links, mut strides) = (std::mem::take(&mut self.links), Vec::new());
        links.iter_mut().for_each(Vec::clear);
        for &scope in &scopes {
            strides.clear();
            let mut stride = 1;
            for &factor in self.scope(scope).iter().rev() {
                strides.push([factor, stride]);
                stride *= self.arities[factor as usize] as u32;
            }
            for &[factor, stride] in &strides {
                let own = &mut links[factor as usize];
                own.extend([self.starts[scope][1], stride]);
                strides
                    .iter()
                    .filter(|other| other[0] != factor)
                    .for_each(|other| own.extend(other));
                own.resize(own.len() + 2 * (self.others + 1 - strides.len()), 0);
            }
        }
        self.links = links;
        scopes
    }

    /// Calls `visit` with the tuple that each linked scope would hold if the factor were 0, and with
    /// the factor's stride. Pairs and triples get loops of their own, which are twice as fast.
    #[inline(always)]
    fn each_link(
        links: &[u32],
        others: usize,
        row: &Row,
        mut visit: impl FnMut(usize, usize),
    ) -> usize {
        let part = |pair: &[u32]| (row[pair[0] as usize] as usize).wrapping_mul(pair[1] as usize);
        match others {
            1 => links.chunks_exact(4).for_each(|it| {
                visit((it[0] as usize).wrapping_add(part(&it[2..])), it[1] as usize)
            }),
            2 => links.chunks_exact(6).for_each(|it| {
                visit(
                    (it[0] as usize).wrapping_add(part(&it[2..])).wrapping_add(part(&it[4..])),
                    it[1] as usize,
                );
            }),
            _ => links.chunks_exact(2 + 2 * others).for_each(|it| {
                visit(
                    it[0] as usize + it[2..].chunks_exact(2).map(part).sum::<usize>(),
                    it[1] as usize,
                );
            }),
        }
        links.len() / (2 + 2 * others)
    }

    /// The weight that the row would win, less what it would lose, by taking this value.
    pub fn score(&mut self, row: &Row, (factor, value): Literal) -> i64 {
        let (own, mut score) = (row[factor] as usize, 0i64);
        self.work += Self::each_link(&self.links[factor], self.others, row, |base, stride| {
            let [old, new] =
                [own, value].map(|it| self.all[base.wrapping_add(it.wrapping_mul(stride))]);
            let won = i64::from(new.weight * u32::from(new.rows == 0));
            score = score.wrapping_add(won - i64::from(old.weight * u32::from(old.rows == 1)));
        });
        score
    }

    /// For each value of the factor, how many open goals a row that is not yet counted would hold.
    pub fn gains(&self, row: &Row, factor: usize, gains: &mut Vec<u32>) {
        gains.clear();
        gains.resize(self.arities[factor], 0);
        Self::each_link(&self.links[factor], self.others, row, |mut at, stride| {
            for gain in gains.iter_mut() {
                let Tuple { rows, weight } = self.all[at];
                (*gain, at) = (
                    gain.wrapping_add(u32::from((rows == 0) & (weight > 0))),
                    at.wrapping_add(stride),
                );
            }
        });
    }

    /// Changes a value of a row that is counted. Every scope must be linked.
    pub fn set(&mut self, row: &mut Row, (factor, value): Literal) {
        let (own, links) = (row[factor] as usize, std::mem::take(&mut self.links[factor]));
        self.work += Self::each_link(&links, self.others, row, |base, stride| {
            self.gain(base + value * stride);
            self.lose(base + own * stride);
        });
        (self.links[factor], row[factor]) = (links, value as u32);
    }
}
