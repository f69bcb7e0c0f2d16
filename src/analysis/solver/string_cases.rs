//! Eliminates string variables by case splitting, since Z3 is far faster without string theory. If
//! each test of a string reads no other variable, strings that agree on all those tests are
//! interchangeable, so one example of each equivalence class is enough.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Component, Solver, Verdict};
use crate::analysis::symbolic::{Axis, Node, Reads, Rewriter, Sort, Term, Terms, ValueSet, Var};
use crate::language::model::{Op, Value};

/// The most cases, both for one variable and for the product over a question's variables.
const MAX_CASES: usize = 48;

/// What is known of one string variable.
#[derive(Default)]
pub(super) struct StringCases {
    tests: IndexSet<Term>,
    /// One string for each feasible combination of test outcomes. Incomplete if `is_hopeless`.
    examples: Vec<Value>,
    is_hopeless: bool,
    /// For each string, the substitution of it for the variable.
    fixed: FxHashMap<Value, Rewriter>,
}

impl Solver {
    /// Solves the component by substituting each case of its strings. `None` if case splitting does
    /// not apply, and the component must be solved whole.
    pub(super) fn by_string_cases(
        &mut self,
        whole: &Component,
        values: &mut [Value],
    ) -> Option<Answer> {
        let is_string = |&(var, _): &(Var, ValueSet)| self.terms.variables[var].axis == Axis::Text;
        let (strings, others): (Vec<_>, Vec<_>) = whole.vars.iter().cloned().partition(is_string);
        (!strings.is_empty() && !others.is_empty()).then_some(())?;
        let in_hand: Vec<(Var, Value)> =
            strings.iter().map(|&(var, _)| (var, values[var].clone())).collect();
        let cases = self.combinations(whole, &strings);
        let mut asked = FxHashSet::default();
        for case in [&in_hand].into_iter().chain(cases.iter().flatten()) {
            let Some(constraints) = self.with_strings(&whole.constraints, case) else { continue };
            if !asked.insert(constraints.clone()) {
                continue;
            }
            let rest = Component { vars: others.clone(), constraints };
            let answer = match cases.is_some() {
                true => self.ask(&rest, values),
                false => self.best_effort(|solver| solver.ask(&rest, values)),
            };
            case.iter().for_each(|(var, text)| values[*var] = text.clone());
            match answer {
                Ok(_) if whole.is_met(&self.terms, values) => return Some(Ok(whole.read(values))),
                Err(Verdict::No) => {}
                // The other cases are likely to be as hard.
                _ => return cases.is_some().then_some(Err(Verdict::Unknown)),
            }
        }
        cases.map(|_| Err(Verdict::No))
    }

    /// Every combination of the string variables' cases, if there are few enough.
    fn combinations(
        &mut self,
        whole: &Component,
        strings: &[(Var, ValueSet)],
    ) -> Option<Vec<Vec<(Var, Value)>>> {
        let tests = tests_of_one_string(&self.terms, &whole.constraints)?;
        let mut combinations = vec![Vec::new()];
        for (var, _) in strings {
            let own = tests.iter().filter(|&&(of, _)| of == *var).map(|&(_, test)| test);
            let own: Vec<Term> = own.collect();
            let examples = self.string_cases(*var, &own)?;
            (combinations.len() * examples.len() <= MAX_CASES).then_some(())?;
            let longer = |start: &Vec<_>| -> Vec<_> {
                examples.iter().map(|text| [&start[..], &[(*var, text.clone())]].concat()).collect()
            };
            combinations = combinations.iter().flat_map(longer).collect();
        }
        Some(combinations)
    }

    /// One string for each feasible combination of outcomes of `tests`, which read only `var`.
    /// `None` if there are too many, or the solver gives up.
    pub fn string_cases(&mut self, var: Var, tests: &[Term]) -> Option<Vec<Value>> {
        let mut values = vec![Value::String("".into()); var + 1];
        // The cached examples also distinguish earlier questions' tests, so drop the duplicates.
        let (mut examples, mut met) = (self.examples(var, tests, &mut values)?, Vec::new());
        examples.retain(|example| {
            values[var] = example.clone();
            let outcomes = self.outcomes(tests, &values);
            !met.contains(&outcomes) && {
                met.push(outcomes);
                true
            }
        });
        Some(examples)
    }

    fn examples(&mut self, var: Var, tests: &[Term], values: &mut [Value]) -> Option<Vec<Value>> {
        let set = self.terms.variables[var].span.clone();
        let mut cases = self.strings.remove(&var).unwrap_or_default();
        let known = cases.tests.len();
        cases.tests.extend(tests);
        if !cases.is_hopeless && (cases.tests.len() > known || cases.examples.is_empty()) {
            let tests = Vec::from_iter(cases.tests.iter().copied());
            let mut unmet = Component { vars: vec![(var, set)], constraints: Vec::new() };
            cases.is_hopeless = true;
            for at in 0..=MAX_CASES {
                if at == cases.examples.len() {
                    match self.best_effort(|solver| solver.ask(&unmet, values)) {
                        Ok(found) => cases.examples.push(found[0].clone()),
                        Err(verdict) => {
                            cases.is_hopeless = verdict != Verdict::No;
                            break;
                        }
                    }
                }
                values[var] = cases.examples[at].clone();
                let alike = self.outcomes(&tests, values);
                unmet.constraints.push(self.terms.not(alike));
                unmet.constraints.sort_unstable();
            }
        }
        let examples = (!cases.is_hopeless).then(|| cases.examples.clone());
        self.strings.insert(var, cases);
        examples
    }

    /// The condition that each test has the same outcome as it has for `values`.
    fn outcomes(&mut self, tests: &[Term], values: &[Value]) -> Term {
        let terms = &mut self.terms;
        let each = tests.iter().map(|&test| terms.is(test, terms.holds(test, values)));
        let each: Vec<Term> = each.collect();
        terms.all(each)
    }

    /// Substitutes the case's strings into the constraints. `None` if one folds to false.
    fn with_strings(&mut self, constraints: &[Term], case: &[(Var, Value)]) -> Option<Vec<Term>> {
        let (terms, mut constraints) = (&mut self.terms, constraints.to_vec());
        for (var, text) in case {
            let fixed = self.strings.entry(*var).or_default().fixed.entry(text.clone());
            let fixed = fixed.or_insert_with(|| {
                let mut fixed = Rewriter::default();
                fixed.replace(terms.var(*var), terms.constant(text.clone()));
                fixed
            });
            constraints.iter_mut().for_each(|term| *term = fixed.rewrite(terms, *term));
        }
        constraints.retain(|&term| term != Term::TRUE);
        constraints.sort_unstable();
        constraints.dedup();
        (!constraints.contains(&Term::FALSE)).then_some(constraints)
    }
}

/// The atomic tests that read one string variable and nothing else. `None` if a string variable is
/// used outside such a test, as in `len(s) == x`.
fn tests_of_one_string(terms: &Terms, constraints: &[Term]) -> Option<Vec<(Var, Term)>> {
    let (mut tests, mut met, mut waiting) =
        (Vec::new(), FxHashSet::default(), constraints.to_vec());
    while let Some(next) = waiting.pop() {
        let facts = terms.facts(next);
        if !facts.features.strings || !met.insert(next) {
            continue;
        }
        let string = match facts.reads {
            Reads::One(var) if terms.variables[var].axis == Axis::Text => Some(var),
            _ => None,
        };
        match (terms.node(next), string) {
            (Node::Var(_), _) => return None,
            (Node::App(op, _), Some(var))
                if facts.sort == Sort::Bool && !matches!(op, Op::Not | Op::And | Op::Select) =>
            {
                tests.push((var, next));
            }
            (Node::App(_, args), _) => waiting.extend(args),
            (Node::Const(_), _) => {}
        }
    }
    Some(tests)
}
