//! What a suite's tests did at each decision, as the evaluator saw it.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pairs::{Way, pairs};
use super::{Aim, Goal, Metric, Recorder, Vector};
use crate::language::model::{Conditions, DecisionId, Flavour, Program, Seen};

/// Up to this many evaluations are searched without hashing.
const FEW: usize = 4;

#[derive(Clone, Default)]
struct Evaluations {
    /// The distinct vectors, each with the tests that produce it, in order.
    distinct: IndexMap<Conditions, (Vector, Vec<u32>), FxBuildHasher>,
    /// Each condition's independence pairs, computed on first use.
    pairs: OnceLock<Vec<Vec<Way>>>,
}

impl Evaluations {
    fn position(&self, seen: &[Seen]) -> Option<usize> {
        match self.distinct.len() {
            ..=FEW => self.distinct.keys().position(|known| known.iter().eq(seen)),
            _ => self.distinct.get_index_of(seen),
        }
    }

    fn tests(&self, at: u32) -> &[u32] {
        &self.distinct[at as usize].1
    }
}

/// The vectors that a suite produces. Add all tests before asking about goals: pairs are cached.
#[derive(Clone)]
pub(crate) struct Tally {
    flavour: Flavour,
    /// The most tests that are recorded for each vector.
    most_tests: usize,
    decisions: Vec<Evaluations>,
}

impl Tally {
    pub fn new(program: &Program, metric: Metric) -> Self {
        Self {
            flavour: metric.flavour,
            most_tests: usize::MAX,
            decisions: vec![Evaluations::default(); program.decisions.len()],
        }
    }

    /// Records only the first tests of each vector. That is enough to judge goals, but not to find
    /// redundant tests.
    pub fn of_first(self, most_tests: usize) -> Self {
        Self { most_tests, ..self }
    }

    /// Tests are added in the order of their numbers.
    pub fn add(&mut self, program: &Program, test: usize, run: &Recorder) {
        for (decision, seen) in run.evaluations() {
            let known = &mut self.decisions[decision];
            let at = known.position(seen).unwrap_or_else(|| {
                let vector = Vector::new(&program.decisions[decision].logic, seen);
                known.distinct.insert_full(seen.into(), (vector, Vec::new())).0
            });
            let tests = &mut known.distinct[at].1;
            if tests.len() < self.most_tests && tests.last() != Some(&(test as u32)) {
                tests.push(test as u32);
            }
        }
    }

    /// Merges in a tally of later tests.
    pub fn append(&mut self, later: Self) {
        for (known, more) in self.decisions.iter_mut().zip(later.decisions) {
            for (seen, (vector, tests)) in more.distinct {
                let own = &mut known.distinct.entry(seen).or_insert((vector, Vec::new())).1;
                own.extend(tests.into_iter().take(self.most_tests - own.len()));
            }
        }
    }

    /// Each distinct evaluation of a decision, with the first test that causes it.
    pub fn vectors(&self, decision: DecisionId) -> impl Iterator<Item = (&Vector, usize)> {
        let distinct = self.decisions[decision].distinct.values();
        distinct.map(|(vector, tests)| (vector, tests[0] as usize))
    }

    /// The tests that produce a wanted vector of the decision, possibly with repeats.
    pub fn tests_causing(
        &self,
        decision: DecisionId,
        is_wanted: impl Fn(&Vector) -> bool + Clone,
    ) -> impl Iterator<Item = u32> + Clone {
        let distinct = self.decisions[decision].distinct.values();
        distinct.filter(move |(vector, _)| is_wanted(vector)).flat_map(|(_, tests)| tests).copied()
    }

    pub fn meets(&self, goal: &Goal) -> bool {
        !self.first_ways(goal, 1).is_empty()
    }

    /// Every way to meet a goal: a test from each list. A pair has the true half first.
    pub fn ways_by_test(&self, goal: &Goal) -> Vec<Vec<Vec<u32>>> {
        let ways = self.first_ways(goal, usize::MAX);
        let tests = |vectors: &Vec<u32>| self.first_tests(goal.decision, vectors, usize::MAX);
        ways.iter().map(|way| way.iter().map(tests).collect()).collect()
    }

    /// The first tests that meet a goal, up to `most`; for independence, one pair.
    pub fn witnesses(&self, goal: &Goal, most: usize) -> Vec<usize> {
        let most = if matches!(goal.aim, Aim::Independence(_)) { 1 } else { most };
        let way = self.first_ways(goal, most).into_iter().take(1).flatten();
        let tests = way.flat_map(|vectors| self.first_tests(goal.decision, &vectors, most));
        tests.map(|test| test as usize).collect()
    }

    fn first_tests(&self, decision: DecisionId, vectors: &[u32], most: usize) -> Vec<u32> {
        let of_vector = |&at: &u32| self.decisions[decision].tests(at).iter().take(most).copied();
        let mut tests: Vec<u32> = vectors.iter().take(most).flat_map(of_vector).collect();
        tests.sort_unstable();
        tests.dedup();
        tests.truncate(most);
        tests
    }

    /// For independence, up to `most` ways to form a pair. For any other goal, at most one way,
    /// with up to `most` vectors.
    fn first_ways(&self, goal: &Goal, most: usize) -> Vec<Way> {
        let vectors = self.vectors(goal.decision).map(|(vector, _)| vector);
        if let Aim::Independence(condition) = goal.aim {
            let of_all = || pairs(&vectors.collect::<Vec<_>>(), self.flavour);
            let of_all = self.decisions[goal.decision].pairs.get_or_init(of_all);
            return of_all.get(condition).into_iter().flatten().take(most).cloned().collect();
        }
        let matching = (0..).zip(vectors).filter(|(_, vector)| vector.meets(goal.aim));
        let matching: Vec<u32> = matching.map(|(at, _)| at).take(most).collect();
        if matching.is_empty() { Vec::new() } else { vec![vec![matching]] }
    }

    /// A subset of the tests, in order, that meets the same goals. It keeps all before
    /// `first_optional`, and greedily drops later ones until none of them is redundant.
    pub fn essential(&self, goals: &[Goal], first_optional: usize) -> Vec<usize> {
        let mut kept: BTreeSet<usize> = (0..first_optional).collect();
        kept.extend(goals.iter().flat_map(|goal| self.witnesses(goal, 1)));
        // How many of the kept tests cause each vector, and which vectors each optional one causes.
        let mut support: Vec<Vec<usize>> =
            self.decisions.iter().map(|known| vec![0; known.distinct.len()]).collect();
        let mut caused = FxHashMap::<usize, Vec<(u32, u32)>>::from_iter(
            kept.iter().map(|&test| (test, Vec::new())),
        );
        for (decision, known) in self.decisions.iter().enumerate() {
            for (at, (_, tests)) in known.distinct.values().enumerate() {
                for test in tests {
                    if let Some(vectors) = caused.get_mut(&(*test as usize)) {
                        vectors.push((decision as u32, at as u32));
                        support[decision][at] += 1;
                    }
                }
            }
        }
        // For each decision, the ways to meet each goal that is met.
        let mut ways_of = vec![Vec::new(); self.decisions.len()];
        for goal in goals {
            let ways = self.first_ways(goal, usize::MAX);
            ways_of[goal.decision].extend(Some(ways).filter(|ways| !ways.is_empty()));
        }
        for test in kept.split_off(&first_optional).into_iter().rev() {
            let vectors =
                caused[&test].iter().map(|&(decision, at)| (decision as usize, at as usize));
            vectors.clone().for_each(|(decision, at)| support[decision][at] -= 1);
            let loses_a_goal = |(decision, _): (usize, usize)| {
                let is_caused = |&at: &u32| support[decision][at as usize] > 0;
                let is_open = |way: &Way| way.iter().all(|half| half.iter().any(is_caused));
                ways_of[decision].iter().any(|ways: &Vec<Way>| !ways.iter().any(is_open))
            };
            let mut lost = vectors.clone().filter(|&(decision, at)| support[decision][at] == 0);
            if lost.any(loses_a_goal) {
                vectors.for_each(|(decision, at)| support[decision][at] += 1);
                kept.insert(test);
            }
        }
        kept.into_iter().collect()
    }
}
