//! Situations: the inputs whose run, without a fault, evaluates one decision in one way.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::analysis::coverage::{
    Aim, Criterion, Metric, Recorder, Vector, WitnessSearch, canonical_pairs, condition_name,
};
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::Term;
use crate::language::model::{Conditions, Decision, DecisionId, Flavour, Program, Seen};
use crate::progress;

/// A decision of up to this many conditions has a situation for every vector.
const MAX_NARROW: usize = 2;

/// A way in which a decision is evaluated.
#[derive(Clone, Debug)]
pub(super) enum Way {
    Outcome(bool),
    /// A condition is evaluated with this value.
    Value(usize, bool),
    /// A condition has this value, and is not masked.
    Unmasked(usize, bool),
    /// The conditions have these values. A skipped one without a value may have any.
    Vector(Vector),
}

pub(super) struct Situation {
    pub decision: DecisionId,
    pub way: Way,
    /// Its condition on the inputs, which does not exclude runs that fault.
    pub term: Term,
}

/// Maps an evaluation of one decision to its situations' numbers. Each array has false first.
#[derive(Clone, Default)]
struct Index {
    outcomes: [Option<u32>; 2],
    values: Vec<[Option<u32>; 2]>,
    unmasked: Vec<[Option<u32>; 2]>,
    vectors: FxHashMap<Conditions, u32>,
}

pub(super) struct Situations {
    metric: Metric,
    /// In the order in which a run first meets their decisions. Within one, the smaller ones tend
    /// to come later.
    pub list: Vec<Situation>,
    indexes: Vec<Index>,
}

impl Situations {
    pub fn new(search: &mut WitnessSearch, metric: Metric) -> Self {
        let (program, encoding) = (search.program, search.encoding.clone());
        let mut decisions: Vec<DecisionId> = (0..program.decisions.len()).collect();
        decisions
            .retain(|&it| program.decisions[it].is_counted && !encoding.sites_of[it].is_empty());
        decisions.sort_by_key(|&decision| encoding.sites_of[decision][0]);
        progress::begin("listing situations", Some(decisions.len()));
        let indexes = vec![Index::default(); program.decisions.len()];
        let mut situations = Self { metric, list: Vec::new(), indexes };
        for decision in decisions {
            progress::advance(1);
            match program.decisions[decision].conditions.len() {
                _ if metric.criterion == Criterion::Branch => {
                    situations.add_outcomes(search, decision)
                }
                1 => situations.add_outcomes(search, decision),
                ..=MAX_NARROW => situations.add_narrow(search, decision),
                _ => situations.add_wide(search, decision),
            }
        }
        situations
    }

    pub fn recorder(&self) -> Recorder {
        let is_cdc = self.metric.criterion == Criterion::Cdc;
        Recorder::new(self.metric).with_skipped_up_to(if is_cdc { MAX_NARROW } else { 0 })
    }

    /// Visits the situation of each evaluation in a run, perhaps more than once.
    pub fn visit(&self, program: &Program, run: &Recorder, mut visit: impl FnMut(usize)) {
        let mut visit = |number: Option<u32>| number.into_iter().for_each(|it| visit(it as usize));
        for (decision, seen) in run.evaluations() {
            let (index, logic) = (&self.indexes[decision], &program.decisions[decision].logic);
            if let Ok(outcome) = logic.short_circuit(&mut |at| seen[at].evaluated().ok_or(())) {
                visit(index.outcomes[usize::from(outcome)]);
            }
            for (numbers, seen) in index.values.iter().zip(seen) {
                visit(seen.evaluated().and_then(|value| numbers[usize::from(value)]));
            }
            if !index.unmasked.is_empty() {
                for at in Vector::new(logic, seen).unmasked {
                    visit(index.unmasked[at][usize::from(seen[at] == Seen::True)]);
                }
            }
            if !index.vectors.is_empty() {
                visit(index.vectors.get(seen).copied());
            }
        }
    }

    /// A sort key that orders situations as a walk through the code meets them, true before false.
    /// A false outcome comes after everything nested in the true branch.
    pub fn place(&self, search: &WitnessSearch, situation: usize) -> impl Ord + use<> {
        let Situation { decision, ref way, .. } = self.list[situation];
        let (site, logic) =
            (search.encoding.sites_of[decision][0], &search.program.decisions[decision].logic);
        let (is_false, mut seen) = match way {
            Way::Outcome(value) => (!value, Vec::new()),
            Way::Vector(vector) => (!vector.outcome, vector.seen.to_vec()),
            &(Way::Value(at, value) | Way::Unmasked(at, value)) => {
                (false, [vec![Seen::Skipped; at], vec![Seen::of(value)]].concat())
            }
        };
        // As with `--paths`, a skipped value that forms no independence pair sorts last.
        if let [first, second @ (Seen::SkippedTrue | Seen::SkippedFalse)] = &mut seen[..]
            && self.metric.needs_skipped()
        {
            let flipped = [*first == Seen::False, *second == Seen::SkippedTrue];
            if logic.short_circuit(&mut |at| Ok::<_, ()>(flipped[at])) == Ok(!is_false) {
                *second = Seen::Skipped;
            }
        }
        let enclosed = if is_false { search.encoding.sites[site].enclosed } else { 0 };
        (site + enclosed, is_false, Reverse(site), seen)
    }

    /// Adds a situation and returns its number, or `None` if its term is the constant false.
    fn add(&mut self, decision: DecisionId, way: Way, term: Term) -> Option<u32> {
        (term != Term::FALSE).then(|| {
            self.list.push(Situation { decision, way, term });
            self.list.len() as u32 - 1
        })
    }

    fn add_outcomes(&mut self, search: &mut WitnessSearch, decision: DecisionId) {
        self.indexes[decision].outcomes = [false, true].map(|value| {
            let term = search.goal_formula(decision, Aim::Outcome(value), true);
            self.add(decision, Way::Outcome(value), term)
        });
    }

    fn add_narrow(&mut self, search: &mut WitnessSearch, decision: DecisionId) {
        let logic = &search.program.decisions[decision].logic;
        let has_skipped = self.metric.criterion == Criterion::Cdc || self.metric.needs_skipped();
        let mut vectors = IndexMap::new();
        for first in [Some(true), Some(false)] {
            for second in [Some(true), Some(false), None] {
                let vector = Vector::of_values(logic, &[first, second], has_skipped);
                let term = search.somewhere(decision, |terms, at| at.gives(terms, &vector));
                vectors.insert(vector, term);
            }
        }
        // Unique-cause distinguishes skipped values only if a short-circuited vector has a feasible
        // partner. The only candidate is the one vector with the other outcome.
        let is_short = |vector: &Vector| vector.seen[1].evaluated().is_none();
        let short = vectors.keys().find(|vector| is_short(vector)).cloned();
        let partner = vectors.iter().find(|(vector, _)| {
            short.as_ref().is_some_and(|short| short.outcome != vector.outcome)
        });
        let is_unpaired = self.metric.needs_skipped()
            && partner.is_some_and(|(_, &term)| search.allows(term) == Verdict::No);
        let merged = short.filter(|_| is_unpaired).map(|short| {
            let vector = Vector::new(logic, &[short.seen[0], Seen::Skipped]);
            let term = search.somewhere(decision, |terms, at| at.gives(terms, &vector));
            self.add(decision, Way::Vector(vector), term)
        });
        for (vector, term) in vectors {
            let seen = Conditions::from(&vector.seen[..]);
            let merged = merged.filter(|_| is_short(&vector));
            let number = merged.unwrap_or_else(|| self.add(decision, Way::Vector(vector), term));
            self.indexes[decision].vectors.extend(number.map(|number| (seen, number)));
        }
    }

    fn add_wide(&mut self, search: &mut WitnessSearch, decision: DecisionId) {
        self.add_outcomes(search, decision);
        let conditions = 0..search.program.decisions[decision].conditions.len();
        for at in conditions.clone() {
            let numbers = [false, true].map(|value| {
                let term = search.goal_formula(decision, Aim::Value(at, value), true);
                self.add(decision, Way::Value(at, value), term)
            });
            self.indexes[decision].values.push(numbers);
        }
        match self.metric.mcdc() {
            None => {}
            Some(Flavour::Masking) => {
                for at in conditions {
                    let numbers = [false, true].map(|value| {
                        let term = search.goal_formula(decision, Aim::Independence(at), value);
                        self.add(decision, Way::Unmasked(at, value), term)
                    });
                    self.indexes[decision].unmasked.push(numbers);
                }
            }
            Some(flavour) => {
                for vector in canonical_pairs(search, decision, flavour) {
                    let seen = Conditions::from(&vector.seen[..]);
                    if !self.indexes[decision].vectors.contains_key(&seen) {
                        let term = search.somewhere(decision, |terms, at| at.gives(terms, &vector));
                        let number = self.add(decision, Way::Vector(vector), term);
                        self.indexes[decision].vectors.extend(number.map(|number| (seen, number)));
                    }
                }
            }
        }
    }
}

impl Situation {
    /// Whether it is half of a pair chosen for a wide decision, where other pairs might do as well.
    pub fn is_chosen_half(&self) -> bool {
        matches!(&self.way, Way::Vector(vector) if vector.seen.len() > MAX_NARROW)
    }

    /// Such as `` `score < 580` is true ``.
    pub fn text(&self, decision: &Decision) -> String {
        match &self.way {
            Way::Outcome(value) => format!("`{}` is {value}", decision.text),
            &Way::Value(at, value) => format!("{} is {value}", condition_name(decision, at)),
            &Way::Unmasked(at, value) => {
                format!("{} is {value} and not masked", condition_name(decision, at))
            }
            Way::Vector(vector) => vector_text(decision, vector),
        }
    }
}

fn vector_text(decision: &Decision, vector: &Vector) -> String {
    if vector.seen.len() > MAX_NARROW {
        let letters = vector.seen.iter().map(|seen| match seen {
            Seen::True => 'T',
            Seen::False => 'F',
            Seen::SkippedTrue => 't',
            Seen::SkippedFalse => 'f',
            Seen::Undefined => '?',
            Seen::Skipped => '-',
        });
        return format!("`{}` has the values {}", decision.text, String::from_iter(letters));
    }
    let said = vector.seen.iter().enumerate().filter_map(|(at, seen)| {
        let state = match (seen.evaluated(), seen.value()) {
            (Some(value), _) => format!("is {value}"),
            (_, Some(value)) => format!("would be {value}"),
            _ if *seen == Seen::Undefined => "would be undefined".to_owned(),
            _ => return None,
        };
        Some(format!("{} {state}", condition_name(decision, at)))
    });
    said.collect::<Vec<_>>().join(" and ")
}
