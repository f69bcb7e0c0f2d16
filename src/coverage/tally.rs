//! What a suite's tests did at each decision, as the evaluator saw it.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Aim, Goal, Standard, Vector};
use crate::model::{Decision, DecisionId, Flavour, Observer, Outcome, Program, Seen, Spec, Value};

/// Notes every evaluation of one run.
pub(crate) struct Recorder {
    /// Skipped conditions get their values in decisions of up to this many.
    most_conditions: usize,
    seen: Vec<Seen>,
    /// Each evaluation's decision, and where its conditions end in `seen`.
    ends: Vec<(DecisionId, usize)>,
}

impl Recorder {
    /// Sees all that goals depend on.
    pub fn new(standard: Standard) -> Self {
        let most_conditions = if standard.needs_skipped() { usize::MAX } else { 0 };
        Self { most_conditions, seen: Vec::new(), ends: Vec::new() }
    }

    pub fn with_skipped_up_to(self, conditions: usize) -> Self {
        Self { most_conditions: self.most_conditions.max(conditions), ..self }
    }

    /// A run that faults leaves no evaluations.
    pub fn run(&mut self, spec: &Spec, version: usize, inputs: &[Value]) -> Outcome {
        self.seen.clear();
        self.ends.clear();
        let outcome = spec.run(version, inputs, self);
        if outcome.is_fault() {
            self.ends.clear();
        }
        outcome
    }

    pub fn evaluations(&self) -> impl Iterator<Item = (DecisionId, &[Seen])> {
        let starts = std::iter::once(0).chain(self.ends.iter().map(|&(_, end)| end));
        self.ends
            .iter()
            .zip(starts)
            .map(|(&(decision, end), start)| (decision, &self.seen[start..end]))
    }
}

impl Observer<'_> for Recorder {
    fn wants_skipped(&self, decision: &Decision) -> bool {
        decision.conditions.len() <= self.most_conditions
    }

    fn decided(&mut self, decision: DecisionId, conditions: &[Seen], _: bool) {
        self.seen.extend(conditions);
        self.ends.push((decision, self.seen.len()));
    }
}

/// The distinct evaluations of one decision, each with the tests that cause it, in order.
type Evaluations = IndexMap<Box<[Seen]>, (Vector, Vec<u32>), FxBuildHasher>;

#[derive(Clone)]
pub(crate) struct Tally {
    flavour: Flavour,
    /// How many tests are noted for each evaluation.
    most_tests: usize,
    decisions: Vec<Evaluations>,
}

/// One way to meet a goal: a vector from each list, by its position in the decision's tally.
type Way = Vec<Vec<usize>>;

impl Tally {
    pub fn new(program: &Program, standard: Standard) -> Self {
        Self {
            flavour: standard.flavour,
            most_tests: usize::MAX,
            decisions: vec![Evaluations::default(); program.decisions.len()],
        }
    }

    /// Notes only the first tests of each evaluation. That is enough to judge goals, but not to say
    /// which tests can be spared.
    pub fn of_first(self, most_tests: usize) -> Self {
        Self { most_tests, ..self }
    }

    /// Tests are added in the order of their numbers.
    pub fn add(&mut self, program: &Program, test: usize, run: &Recorder) {
        for (decision, seen) in run.evaluations() {
            let known = &mut self.decisions[decision];
            let at = known.get_index_of(seen).unwrap_or_else(|| {
                let vector = Vector::new(&program.decisions[decision].logic, seen);
                known.insert_full(seen.into(), (vector, Vec::new())).0
            });
            let tests = &mut known[at].1;
            if tests.len() < self.most_tests && tests.last() != Some(&(test as u32)) {
                tests.push(test as u32);
            }
        }
    }

    /// Takes in a tally of later tests.
    pub fn append(&mut self, later: Self) {
        for (known, more) in self.decisions.iter_mut().zip(later.decisions) {
            for (seen, (vector, tests)) in more {
                let own = &mut known.entry(seen).or_insert((vector, Vec::new())).1;
                own.extend(tests.into_iter().take(self.most_tests - own.len()));
            }
        }
    }

    /// Each distinct evaluation of a decision, with the first test that causes it.
    pub fn vectors(&self, decision: DecisionId) -> impl Iterator<Item = (&Vector, usize)> {
        self.decisions[decision].values().map(|(vector, tests)| (vector, tests[0] as usize))
    }

    pub fn meets(&self, goal: &Goal) -> bool {
        !self.ways(goal).is_empty()
    }

    /// Every way to meet a goal: a test from each list. A pair has the true half first.
    pub fn ways_by_test(&self, goal: &Goal) -> Vec<Vec<Vec<u32>>> {
        let tests = |vectors: &Vec<usize>| {
            let mut tests: Vec<u32> = vectors
                .iter()
                .flat_map(|&at| &self.decisions[goal.decision][at].1)
                .copied()
                .collect();
            tests.sort_unstable();
            tests.dedup();
            tests
        };
        self.ways(goal).iter().map(|way| way.iter().map(tests).collect()).collect()
    }

    /// The first tests that meet a goal, up to `most`; for independence, one pair.
    pub fn witnesses(&self, goal: &Goal, most: usize) -> Vec<usize> {
        let Some(way) = self.ways(goal).into_iter().next() else { return Vec::new() };
        let tests = |at: &usize| {
            self.decisions[goal.decision][*at].1.iter().take(most).map(|&test| test as usize)
        };
        if way.len() > 1 {
            return way.iter().flat_map(|half| tests(&half[0]).take(1)).collect();
        }
        let mut first: Vec<usize> = way[0].iter().take(most).flat_map(tests).collect();
        first.sort_unstable();
        first.dedup();
        first.truncate(most);
        first
    }

    fn ways(&self, goal: &Goal) -> Vec<Way> {
        let vectors = self.decisions[goal.decision].values().map(|(vector, _)| vector).enumerate();
        let meeting: Vec<usize> = match goal.aim {
            Aim::Outcome(value) => {
                vectors.filter(|(_, vector)| vector.outcome == value).map(|(at, _)| at).collect()
            }
            Aim::Value(condition, value) => vectors
                .filter(|(_, vector)| vector.seen[condition] == Seen::of(value))
                .map(|(at, _)| at)
                .collect(),
            Aim::Independence(condition) => return self.pairs(goal.decision, condition),
        };
        if meeting.is_empty() { Vec::new() } else { vec![vec![meeting]] }
    }

    /// Sorts the vectors that show the condition by what a pair must have in common.
    fn pairs(&self, decision: DecisionId, condition: usize) -> Vec<Way> {
        let vector = |at: usize| &self.decisions[decision][at].0;
        let showing: Vec<usize> = (0..self.decisions[decision].len())
            .filter(|&at| vector(at).shows(condition).is_some())
            .collect();
        let is_unique_cause = self.flavour == Flavour::UniqueCause;
        let has_wildcards =
            is_unique_cause && showing.iter().any(|&at| vector(at).seen.contains(&Seen::Undefined));
        let mut alike = IndexMap::<Vec<Option<bool>>, [Vec<usize>; 2], FxBuildHasher>::default();
        for at in showing {
            let (before, after) = vector(at).seen.split_at(condition);
            let common = match self.flavour {
                Flavour::Masking => Vec::new(),
                _ if is_unique_cause && !has_wildcards => {
                    before.iter().chain(&after[1..]).map(|seen| seen.value()).collect()
                }
                _ => before.iter().map(|seen| seen.evaluated()).collect(),
            };
            alike.entry(common).or_default()[usize::from(after[0] == Seen::False)].push(at);
        }
        let ways = alike.into_values().flat_map(|[true_halves, false_halves]| {
            if !has_wildcards {
                return vec![vec![true_halves, false_halves]];
            }
            let partners = |half: usize| {
                false_halves
                    .iter()
                    .copied()
                    .filter(|&other| {
                        vector(half).pairs_with(vector(other), condition, self.flavour)
                    })
                    .collect()
            };
            true_halves.into_iter().map(|half| vec![vec![half], partners(half)]).collect()
        });
        ways.filter(|way| way.iter().all(|half| !half.is_empty())).collect()
    }

    /// Tests that meet every goal that the suite meets, in order. Of those from `first_optional` on,
    /// none can be spared.
    pub fn essential(&self, goals: &[Goal], first_optional: usize) -> Vec<usize> {
        let mut ways_of = vec![Vec::new(); self.decisions.len()];
        let mut kept: std::collections::BTreeSet<usize> = (0..first_optional).collect();
        for goal in goals {
            kept.extend(self.witnesses(goal, 1));
            ways_of[goal.decision].extend(Some(self.ways(goal)).filter(|ways| !ways.is_empty()));
        }
        // How many of the kept tests cause each vector, and which vectors each optional one causes.
        let mut support: Vec<Vec<usize>> =
            self.decisions.iter().map(|known| vec![0; known.len()]).collect();
        let mut caused = FxHashMap::<usize, Vec<(u32, u32)>>::from_iter(
            kept.iter().map(|&test| (test, Vec::new())),
        );
        for (decision, known) in self.decisions.iter().enumerate() {
            for (at, (_, tests)) in known.values().enumerate() {
                for test in tests {
                    if let Some(vectors) = caused.get_mut(&(*test as usize)) {
                        vectors.push((decision as u32, at as u32));
                        support[decision][at] += 1;
                    }
                }
            }
        }
        for test in kept.split_off(&first_optional).into_iter().rev() {
            let vectors =
                caused[&test].iter().map(|&(decision, at)| (decision as usize, at as usize));
            vectors.clone().for_each(|(decision, at)| support[decision][at] -= 1);
            let is_needed = vectors
                .clone()
                .filter(|&(decision, at)| support[decision][at] == 0)
                .any(|(decision, _)| {
                    let is_open = |way: &Way| {
                        way.iter().all(|half| half.iter().any(|&at| support[decision][at] > 0))
                    };
                    ways_of[decision].iter().any(|ways: &Vec<Way>| !ways.iter().any(is_open))
                });
            if is_needed {
                vectors.for_each(|(decision, at)| support[decision][at] += 1);
                kept.insert(test);
            }
        }
        kept.into_iter().collect()
    }
}
