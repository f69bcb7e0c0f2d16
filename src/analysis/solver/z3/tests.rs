//! The evaluator, the terms and Z3 agree on every operator and type. `PDT_SEEDS=100..500` runs
//! other seeds.

mod samples;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use z3::SatResult;

use self::samples::{TYPES, Writer};
use super::Effort;
use super::session::new_solver;
use super::translate::{Theory, Translator};
use crate::analysis::symbolic::{Axis, Encoding, Node, Sort, Term, Terms, ValueSet, Var, encode};
use crate::language::model::{End, Op, Spec, Value};

/// One random expression, in the spec's version and as terms.
struct Sample {
    text: String,
    spec: Spec,
    terms: Terms,
    encoding: Encoding,
    rng: Rng,
}

fn samples(count: u64) -> impl Iterator<Item = Sample> {
    let seeds: Range<u64> = std::env::var("PDT_SEEDS").map_or(0..count, |range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    seeds.map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let ty = if seed % 3 == 0 { "bool" } else { TYPES[seed as usize % TYPES.len()] };
        let (depth, frugal) = (rng.u32(1..=3), rng.u8(..3) == 0);
        let body = Writer { rng: &mut rng, frugal }.body(ty, depth);
        Sample::new(&body, seed)
    })
}

/// How an input is fixed to its value in Z3.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// `x == v`. Z3 folds the constants, so it always decides, but its theory solvers go untested.
    Equation,
    Bounds,
}

impl Sample {
    fn new(body: &str, seed: u64) -> Self {
        let spec = crate::language::check::spec(&samples::spec(body));
        let mut terms = Terms::new(&spec.inputs);
        let encoding = encode(&mut terms, &spec, &spec.versions[0]).unwrap();
        let (text, rng) = (format!("seed {seed}: {body}"), Rng::with_seed(!seed));
        Self { text, spec, terms, encoding, rng }
    }

    fn draw(&mut self, var: Var) -> Value {
        let input = &self.spec.inputs[var];
        let mut values = std::iter::repeat_with(|| samples::value(&mut self.rng, &input.ty));
        values.find(|value| input.admits(value)).unwrap()
    }

    fn draw_all(&mut self) -> Vec<Value> {
        (0..self.spec.inputs.len()).map(|var| self.draw(var)).collect()
    }

    /// The terms for the fault and the result, each with the value that the evaluator gives it.
    fn expected(&self, inputs: &[Value]) -> Vec<(Term, Value)> {
        let end = self.spec.run(0, inputs, &mut ()).end;
        let faults = (self.encoding.faults, Value::Bool(matches!(end, End::Fault(..))));
        match end {
            End::Value(value) => vec![faults, (self.encoding.ending.value.unwrap(), value)],
            _ => vec![faults],
        }
    }

    /// Every subterm of the fault condition and the result.
    fn parts(&self) -> BTreeSet<Term> {
        let mut waiting: Vec<Term> = self.encoding.ending.value.into_iter().collect();
        waiting.push(self.encoding.faults);
        let mut parts = BTreeSet::new();
        while let Some(part) = waiting.pop() {
            if let (true, Node::App(_, args)) = (parts.insert(part), self.terms.node(part)) {
                waiting.extend(args);
            }
        }
        parts
    }

    fn vars(&self) -> Vec<Var> {
        let parts = self.parts();
        (0..self.spec.inputs.len()).filter(|&var| parts.contains(&self.terms.var(var))).collect()
    }

    fn value_of(&self, term: Term, inputs: &[Value]) -> Value {
        self.terms.evaluate(term, inputs, &mut FxHashMap::default())
    }

    fn identical(&mut self, term: Term, value: Value) -> Term {
        let value = self.terms.constant(value);
        self.terms.apply(Op::Identical, &[term, value])
    }

    fn held(&mut self, var: Var, value: Value, hold: Hold) -> Term {
        let subject = self.terms.var(var);
        // Bounds cannot tell the two zeros apart.
        let is_ordered =
            matches!(value, Value::Number(_)) || value.float().is_some_and(|at| at != 0.0);
        if hold == Hold::Equation || !is_ordered {
            return self.identical(subject, value);
        }
        let value = self.terms.constant(value);
        let bounds =
            [[value, subject], [subject, value]].map(|sides| self.terms.apply(Op::Le, &sides));
        self.terms.all(bounds)
    }

    /// Asserts that, on random inputs, Z3 allows the evaluator's result and no other, unless it
    /// gives up. Returns whether Z3 decided both questions.
    fn race_z3(&mut self, theory: Theory, hold: Hold) -> bool {
        let (inputs, mut translator) = (self.draw_all(), Translator::new(theory));
        let mut given = Vec::new();
        for var in self.vars() {
            let held = self.held(var, inputs[var].clone(), hold);
            given.push(translator.span(&self.terms, var).unwrap());
            given.push(translator.claim(&self.terms, held).unwrap());
        }
        let mut agrees = Term::TRUE;
        for (term, value) in self.expected(&inputs) {
            let same = self.identical(term, value);
            agrees = self.terms.and(agrees, same);
        }
        let agrees = translator.claim(&self.terms, agrees);
        let agrees = agrees.unwrap_or_else(|| panic!("not in {theory:?}: {}", self.text));
        let answers =
            [(agrees.not(), SatResult::Sat), (agrees, SatResult::Unsat)].map(|(claim, wrong)| {
                let solver = new_solver(Effort::Brief, Duration::from_secs(10));
                given.iter().chain([&claim]).for_each(|each| solver.assert(each));
                let answer = solver.check();
                assert_ne!(answer, wrong, "in {theory:?}, {}", self.describe(&inputs));
                answer
            });
        !answers.contains(&SatResult::Unknown)
    }

    fn describe(&self, inputs: &[Value]) -> String {
        let show = |&var: &Var| {
            let input = &self.spec.inputs[var];
            format!("{}: {} = {}", input.name, input.ty, inputs[var].literal(&input.ty))
        };
        format!("{} on {:?}", self.text, self.vars().iter().map(show).collect::<Vec<_>>())
    }
}

#[test]
fn terms_have_the_evaluators_value_and_fault() {
    for mut sample in samples(400) {
        for _ in 0..10 {
            let inputs = sample.draw_all();
            for (term, value) in sample.expected(&inputs) {
                assert_eq!(sample.value_of(term, &inputs), value, "{}", sample.describe(&inputs));
            }
        }
    }
}

#[test]
fn z3_proves_the_evaluators_value_and_fault() {
    for mut sample in samples(200) {
        for theory in [Theory::Arithmetic, Theory::Bits] {
            assert!(
                sample.race_z3(theory, Hold::Equation),
                "{theory:?} gave up on {}",
                sample.text
            );
        }
    }
}

#[test]
fn z3s_theories_never_contradict_the_evaluator() {
    let race = |mut sample: Sample| {
        [Theory::Arithmetic, Theory::Bits].map(|theory| sample.race_z3(theory, Hold::Bounds))
    };
    let decided: Vec<bool> = samples(60).flat_map(race).collect();
    assert!(decided.iter().filter(|&&each| each).count() * 2 > decided.len(), "{decided:?}");
}

/// These casts cross theories, and Z3 seldom decides them inside random expressions.
#[test]
fn z3_rounds_between_floats_and_exact_numbers() {
    for (from, to) in
        [("real", "f32"), ("int", "f64"), ("i64", "f32"), ("f32", "real"), ("f32", "int")]
    {
        let input = TYPES.iter().position(|&ty| ty == from).unwrap();
        let mut sample = Sample::new(&format!("return a{input} as {to}"), 1);
        let decided = [(); 4].map(|()| sample.race_z3(Theory::Bits, Hold::Bounds));
        assert!(decided.contains(&true), "Z3 gave up on {}", sample.text);
    }
}

#[test]
fn values_are_of_their_sort_and_within_their_bounds() {
    for mut sample in samples(400) {
        for _ in 0..5 {
            let inputs = sample.draw_all();
            for part in sample.parts() {
                let Value::Number(number) = sample.value_of(part, &inputs) else { continue };
                let (facts, whole) = (sample.terms.facts(part), number.numerator());
                let fits = (facts.sort == Sort::Real || facts.sort == Sort::Int && number.is_int())
                    && facts
                        .bounds
                        .as_deref()
                        .is_none_or(|(low, high)| (low..=high).contains(&whole));
                assert!(fits, "{number} against {facts:?} in {}", sample.describe(&inputs));
            }
        }
    }
}

#[test]
fn a_slice_holds_the_values_that_make_its_term_true() {
    let (mut slices, mut sets) = (0, 0);
    for mut sample in samples(400) {
        let mut tests = sample.parts();
        tests.retain(|&part| sample.terms.facts(part).sort == Sort::Bool);
        for var in sample.vars() {
            for &test in &tests {
                let inputs = sample.draw_all();
                if let Some(set) = sample.terms.slice(test, var, &inputs) {
                    assert_slice(&mut sample, test, var, &set, inputs);
                    slices += 1;
                }
            }
        }
        for test in tests {
            if let Some((var, set)) = sample.terms.as_set(test) {
                let inputs = sample.draw_all();
                assert_slice(&mut sample, test, var, &set, inputs);
                sets += 1;
            }
        }
    }
    assert!(slices > sets && sets > 0, "{slices} slices, and {sets} sets");
}

/// Tries the values on both sides of each end of the set, and a few more.
fn assert_slice(sample: &mut Sample, test: Term, var: Var, set: &ValueSet, mut inputs: Vec<Value>) {
    let (axis, span) =
        (&sample.terms.variables[var].axis.clone(), &sample.terms.variables[var].span);
    let sides = [set.intersection(span), set.complement().intersection(span)];
    let intervals = sides.iter().flat_map(ValueSet::intervals).filter(|_| *axis != Axis::Text);
    let ends = intervals.flat_map(|(low, high)| axis.ends(low, high)).flatten();
    let mut values: Vec<Value> = ends.map(|(value, _)| value).collect();
    values.retain(|value| sample.spec.inputs[var].admits(value));
    values.extend((0..4).map(|_| sample.draw(var)));
    let within = sample.terms.within(var, set);
    for value in values {
        inputs[var] = value;
        let found = [axis.holds(set, &inputs[var]), sample.terms.holds(within, &inputs)];
        assert_eq!(found, [sample.terms.holds(test, &inputs); 2], "{}", sample.describe(&inputs));
    }
}
