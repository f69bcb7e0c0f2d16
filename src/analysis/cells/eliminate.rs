//! Quantifier elimination for one input: the result holds exactly where some value of that input
//! makes the condition hold. It splits cases on each comparison that reads the input, then pairs
//! every lower bound with every upper bound (Fourier–Motzkin).

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::bound::{Bound, Limit};
use crate::analysis::symbolic::{Node, Reads, Rewriter, Sort, Term, Terms, ValueSet, Var};
use crate::language::model::Op;

const MAX_SPLITS: usize = 256;

/// `None` if the condition is not linear in the input, takes too many case splits, or cannot be
/// eliminated exactly.
pub(super) fn eliminate(terms: &mut Terms, condition: Term, var: Var) -> Option<Term> {
    let set = terms.variables[var].span.clone();
    Elimination { terms, var, splits: 0, bounds: Vec::new() }.expand(condition, &set)
}

struct Elimination<'a> {
    terms: &'a mut Terms,
    var: Var,
    splits: usize,
    /// The bounds from the case splits so far. Comparisons with constants narrow the set instead.
    bounds: Vec<Bound>,
}

impl Elimination<'_> {
    fn expand(&mut self, condition: Term, set: &ValueSet) -> Option<Term> {
        if condition == Term::FALSE || set.is_empty() {
            return Some(Term::FALSE);
        }
        let Some(atom) = self.innermost(condition, &mut FxHashSet::default()) else {
            let room = self.has_room(set)?;
            return Some(self.terms.and(condition, room));
        };
        self.splits += 1;
        (self.splits <= MAX_SPLITS).then_some(())?;
        let mut cases = Vec::new();
        for value in [true, false] {
            let mut rewriter = Rewriter::default();
            rewriter.pin(self.terms, atom, value);
            let rest = rewriter.rewrite(self.terms, condition);
            if let Some((_, inside)) = self.terms.as_set(atom) {
                let side = if value { inside } else { inside.complement() };
                cases.push(self.expand(rest, &set.intersection(&side))?);
                continue;
            }
            for bounds in self.bounds_of(atom, value)? {
                let before = self.bounds.len();
                self.bounds.extend(bounds);
                cases.push(self.expand(rest, set)?);
                self.bounds.truncate(before);
            }
        }
        cases.sort_unstable();
        cases.dedup();
        Some(self.terms.any(cases))
    }

    /// The next atom to split on: a Boolean subterm that reads the input, and either converts to a
    /// set of its values or contains no smaller atom.
    fn innermost(&mut self, term: Term, met: &mut FxHashSet<Term>) -> Option<Term> {
        let reads = self.terms.facts(term).reads;
        if reads != Reads::Many && reads != Reads::One(self.var) || !met.insert(term) {
            return None;
        }
        let is_boolean = self.terms.facts(term).sort == Sort::Bool;
        if is_boolean && self.terms.as_set(term).is_some() {
            return Some(term);
        }
        let Node::App(op, args) = self.terms.node(term).clone() else { return None };
        let inner = args.iter().find_map(|&arg| crate::deep(|| self.innermost(arg, met)));
        let is_atom = is_boolean && !matches!(op, Op::And | Op::Not | Op::Select);
        inner.or_else(|| (is_atom && self.terms.support(term).contains(&self.var)).then_some(term))
    }

    /// The bounds under which a comparison has this value, as a disjunction of conjunctions.
    fn bounds_of(&self, atom: Term, value: bool) -> Option<Vec<Vec<Bound>>> {
        let Node::App(op @ (Op::Eq | Op::Lt | Op::Le), args) = self.terms.node(atom) else {
            return None;
        };
        let (limit, slope) = Limit::of(self.terms, self.var, args[0], args[1])?;
        // The bound under which the left side minus the right has this sign.
        let side = |sign: Ordering, is_strict| Bound {
            limit: limit.clone(),
            is_lower: sign == slope,
            is_strict,
        };
        Some(match (op, value) {
            (Op::Eq, true) => {
                vec![vec![side(Ordering::Less, false), side(Ordering::Greater, false)]]
            }
            (Op::Eq, false) => {
                vec![vec![side(Ordering::Less, true)], vec![side(Ordering::Greater, true)]]
            }
            (_, true) => vec![vec![side(Ordering::Less, *op == Op::Lt)]],
            (_, false) => vec![vec![side(Ordering::Greater, *op == Op::Le)]],
        })
    }

    /// The condition that some member of the set lies within the bounds.
    fn has_room(&mut self, set: &ValueSet) -> Option<Term> {
        if self.bounds.is_empty() {
            return Some(Term::TRUE);
        }
        let axis = self.terms.variables[self.var].axis.clone();
        let given: Vec<Bound> = self
            .bounds
            .iter()
            .map(|bound| bound.on_grid(self.terms, &axis))
            .collect::<Option<_>>()?;
        let mut any = Term::FALSE;
        for (low, high) in set.intervals() {
            let ends = axis.ends(low, high).into_iter().zip([true, false]);
            let ends = ends.filter_map(|(end, is_lower)| {
                let (value, included) = end?;
                Some(Bound { limit: Limit::at(self.terms, value)?, is_lower, is_strict: !included })
            });
            let (lower, upper): (Vec<Bound>, Vec<Bound>) =
                given.iter().cloned().chain(ends).partition(|bound| bound.is_lower);
            let pairs = lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high)));
            let gaps = pairs.map(|(low, high)| low.leaves_room(high, self.terms));
            let gaps: Vec<Term> = gaps.collect::<Option<_>>()?;
            let all = self.terms.all(gaps);
            any = self.terms.or(any, all);
        }
        Some(any)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::eliminate;
    use crate::analysis::symbolic::{Terms, encode_predicate};
    use crate::language::check;
    use crate::language::model::{Number, Value};

    const SEEDS: u64 = 300;

    /// With these factors, and the others at halves, every limit on `x` is a multiple of 1/12. So
    /// the multiples of 1/24 stand for all reals.
    fn condition(rng: &mut Rng, depth: u32) -> String {
        if depth > 0 {
            let [a, b] = [depth - 1, rng.u32(..depth)].map(|depth| condition(rng, depth));
            return format!("({a}) {} ({b})", rng.choice(["&&", "&&", "&&", "||", "=="]).unwrap());
        }
        let left = rng.choice(["x", "x", "x", "-x", "2 * x", "y - 3 * x", "abs(x)", "max(x, z)"]);
        let operator = rng.choice(["<", "<=", ">", ">=", "==", "!="]);
        let right = rng.choice(["y", "z", "y + 1", "z - 0.5", "y + z", "2 * y", "0", "0.5"]);
        [left, operator, right].map(Option::unwrap).join(" ")
    }

    #[test]
    fn the_result_holds_where_some_value_meets_the_condition() {
        let mut eliminated = 0;
        for seed in 0..SEEDS {
            let mut rng = Rng::with_seed(seed);
            let (ty, steps) = rng.choice([("int", 1), ("decimal(1)", 10), ("real", 24)]).unwrap();
            let [y, z] =
                [(); 2].map(|()| rng.choice(["int", "int", "decimal(1)", "real"]).unwrap());
            let (range, test) = (rng.choice(["-2..=2", "-1..2"]).unwrap(), condition(&mut rng, 2));
            let text = format!("input x: {ty} in {range} input y: {y} input z: {z} assume {test}");
            let spec = check::spec(&text);
            let mut terms = Terms::new(&spec.inputs);
            let before = encode_predicate(&mut terms, &spec, &spec.assumptions[0]).unwrap();
            let Some(after) = eliminate(&mut terms, before, 0) else { continue };
            assert!(!terms.support(after).contains(&0), "{text}");
            eliminated += 1;

            let fraction = |n: i32, d: i32| Value::Number(Number::from(n) / Number::from(d));
            for _ in 0..20 {
                let [y, z] =
                    [y, z].map(|ty| fraction(rng.i32(-4..=4), if ty == "int" { 1 } else { 2 }));
                let with = |x: i32| [fraction(x, steps), y.clone(), z.clone()];
                let exists = (-2 * steps..=2 * steps).any(|x| spec.violation(&with(x)).is_none());
                assert_eq!(terms.holds(after, &with(0)), exists, "{text} on {y:?}, {z:?}");
            }
        }
        assert!(eliminated > SEEDS / 3, "only {eliminated} conditions lost their input");
    }

    /// Uses the subnormals next to zero, which are few enough to try exhaustively.
    #[test]
    fn a_float_is_removed_exactly_or_not_at_all() {
        let floats = |most: u32| {
            let sizes = (0..=most).map(f32::from_bits);
            sizes.flat_map(|size| [size, -size]).map(Value::F32).collect::<Vec<_>>()
        };
        let mut eliminated = 0;
        for seed in 0..SEEDS {
            let rng = &mut Rng::with_seed(seed);
            let [a, b, c] = [(); 3].map(|()| {
                let operator = rng.choice(["<", "<=", ">", ">=", "==", "!="]).unwrap();
                let other = rng.choice(["y", "y", "z", "0.0"]).unwrap();
                let [left, right] = if rng.bool() { ["x", other] } else { [other, "x"] };
                format!("{left} {operator} {right}")
            });
            let test = format!("{a} && ({b} {} {c})", rng.choice(["&&", "||"]).unwrap());
            let spec = check::spec(&format!(
                "input x: f32 in -3e-45..=3e-45 input y: f32 input z: f32 assume {test}"
            ));
            let mut terms = Terms::new(&spec.inputs);
            let before = encode_predicate(&mut terms, &spec, &spec.assumptions[0]).unwrap();
            let Some(after) = eliminate(&mut terms, before, 0) else { continue };
            assert!(!terms.support(after).contains(&0), "{test}");
            eliminated += 1;
            for (y, z) in floats(3).iter().flat_map(|y| floats(3).into_iter().map(move |z| (y, z)))
            {
                let with = |x: Value| [x, y.clone(), z.clone()];
                let exists = floats(3).into_iter().any(|x| spec.violation(&with(x)).is_none());
                assert_eq!(
                    terms.holds(after, &with(Value::F32(0.0))),
                    exists,
                    "{test}: {y:?} {z:?}"
                );
            }
        }
        assert!(eliminated > SEEDS / 3, "only {eliminated} conditions lost their input");
    }
}
