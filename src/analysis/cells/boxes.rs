//! Exact weights for conditions that only compare inputs with constants. Such a condition is a
//! union of boxes, each made of one part of every input, and is held as a decision diagram.

use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::connected;
use super::{CellSet, Combine, Diagram, Parts, Scale};
use crate::analysis::symbolic::{Node, Term, Terms, Var};
use crate::language::model::{Number, Op};

/// The budget of diagram branches. Once it is spent, weights are estimated by sampling.
const MAX_BRANCHES: usize = 6_000_000;

/// A constraint on every input, with the variables that it reads: an assumption, or the link from a
/// tied category's level to its inputs. The set is `None` if boxes cannot express it.
type Constraint = (Arc<[Var]>, Option<CellSet>);

/// The diagram has a level for each input, and then one for each tied category.
pub(crate) struct Boxes {
    diagram: Diagram,
    scale: Scale,
    constraints: Vec<Constraint>,
    known: FxHashMap<Term, Option<CellSet>>,
}

impl Boxes {
    pub fn new(terms: &mut Terms, parts: &Parts) -> Self {
        let of_inputs = parts.of_input.iter();
        let mut shares: Vec<Vec<Number>> =
            of_inputs.map(|parts| parts.iter().map(|part| part.share.clone()).collect()).collect();
        shares.extend(parts.tied.iter().map(|level| vec![Number::ONE; level.slots.len()]));
        let mut diagram = Diagram::new(shares.iter().map(Vec::len).collect());
        diagram.branches_left = MAX_BRANCHES;
        let (scale, known) = (Scale::of_shares(&shares), FxHashMap::default());
        let mut boxes = Self { diagram, scale, constraints: Vec::new(), known };
        for &term in &parts.assumed {
            let set = boxes.set_of(terms, parts, term);
            boxes.constraints.push((terms.support(term), set));
        }
        for (at, level) in (parts.of_input.len()..).zip(&parts.tied) {
            let sets = level.slots.iter().map(|&slot| boxes.set_of(terms, parts, slot));
            let sets: Option<Vec<CellSet>> = sets.collect();
            let set = sets.map(|sets| {
                boxes.scale_choices(&sets[..level.choice_count()], &level.shares, &mut shares[at]);
                boxes.linking(at, &sets)
            });
            let mut vars: Vec<Var> =
                level.slots.iter().flat_map(|&slot| terms.support(slot).to_vec()).collect();
            vars.dedup();
            boxes.constraints.push((vars.into(), set));
        }
        boxes.scale = Scale::of_shares(&shares);
        boxes
    }

    /// The weight of the inputs that meet both conditions, and of those that meet `given`, up to a
    /// common factor. `None` if that depends on more than boxes, or is too much work.
    pub fn share_of(
        &mut self,
        terms: &mut Terms,
        parts: &Parts,
        wanted: Term,
        given: Term,
    ) -> Option<[UBig; 2]> {
        (self.diagram.branches_left > 0).then_some(())?;
        let given = terms.conjuncts(given);
        let is_given: FxHashSet<Term> = given.iter().copied().collect();
        let mut wanted = terms.conjuncts(wanted);
        wanted.retain(|term| !is_given.contains(term));
        // Constraints that share no input with `wanted`, even indirectly, cancel out of the ratio.
        let mut reached: FxHashSet<Var> =
            wanted.iter().flat_map(|&term| terms.support(term).to_vec()).collect();
        // A path's last conjunct is the most restrictive, so it goes first to keep diagrams small.
        let mut waiting: Vec<_> =
            given.iter().rev().map(|&term| (terms.support(term), Err(term))).collect();
        waiting.extend(self.constraints.iter().map(|(vars, set)| (vars.clone(), Ok(*set))));
        let mut within = CellSet::ALL;
        loop {
            let is_tied = |(vars, _): &mut (Arc<[Var]>, _)| {
                let is_tied = vars.iter().any(|var| reached.contains(var));
                reached.extend(vars.iter().filter(|_| is_tied));
                is_tied
            };
            let tied: Vec<_> = waiting.extract_if(.., is_tied).collect();
            if tied.is_empty() {
                break;
            }
            for (_, set) in tied {
                let set = set.unwrap_or_else(|term| self.set_of(terms, parts, term))?;
                within = self.diagram.combine(Combine::Product, within, set);
            }
        }
        let both = wanted.iter().rev().try_fold(within, |both, &term| {
            let set = self.set_of(terms, parts, term)?;
            Some(self.diagram.combine(Combine::Product, both, set))
        })?;
        let weights = [both, within].map(|set| self.scale.weigh(&self.diagram, set));
        (self.diagram.branches_left > 0).then_some(weights)
    }

    /// Sets the factors that give each choice its share of the weight where the category applies.
    fn scale_choices(&mut self, choices: &[CellSet], shares: &[Number], factors: &mut [Number]) {
        let weights = choices.iter().map(|&set| self.scale.weigh(&self.diagram, set));
        let weights: Vec<UBig> = weights.collect();
        let applying = Number::from(weights.iter().sum::<UBig>());
        for ((weight, share), factor) in weights.into_iter().zip(shares).zip(factors) {
            if !weight.is_zero() {
                *factor = share * &applying / Number::from(weight);
            }
        }
    }

    /// The constraint that `level` takes slot i exactly where the inputs lie in `slots[i]`.
    fn linking(&mut self, level: usize, slots: &[CellSet]) -> CellSet {
        let each = slots.iter().enumerate().map(|(slot, &set)| {
            let taken = self.diagram.choosing(level, |each| each == slot);
            self.diagram.combine(Combine::Product, set, taken)
        });
        let each: Vec<CellSet> = each.collect();
        self.diagram.combine_all(Combine::Union, &each)
    }

    fn set_of(&mut self, terms: &mut Terms, parts: &Parts, term: Term) -> Option<CellSet> {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        (self.diagram.branches_left > 0).then_some(())?;
        let set = crate::deep(|| self.build(terms, parts, term));
        *self.known.entry(term).or_insert(set)
    }

    fn build(&mut self, terms: &mut Terms, parts: &Parts, term: Term) -> Option<CellSet> {
        let Some(operands) = connected(terms, term).map(<[Term]>::to_vec) else {
            if let Some((var, meets)) = parts.truth_by_part(terms, term) {
                return Some(self.diagram.choosing(var, |part| meets[part]));
            }
            let spread = terms.spread_over_table(term)?;
            return self.set_of(terms, parts, spread);
        };
        let sets = operands.into_iter().map(|operand| self.set_of(terms, parts, operand));
        let (sets, diagram): (Vec<CellSet>, _) = (sets.collect::<Option<_>>()?, &mut self.diagram);
        let (test, then, otherwise) = match (terms.node(term), &sets[..]) {
            (Node::App(Op::And, _), &[a, b]) => (a, b, CellSet::NONE),
            (_, &[a]) => (a, CellSet::NONE, CellSet::ALL),
            (_, &[a, b]) => (a, b, diagram.combine(Combine::Without, CellSet::ALL, b)),
            (_, &[test, then, otherwise]) => (test, then, otherwise),
            _ => return Some(if term == Term::TRUE { CellSet::ALL } else { CellSet::NONE }),
        };
        let then = diagram.combine(Combine::Product, test, then);
        let otherwise = diagram.combine(Combine::Without, otherwise, test);
        Some(diagram.combine(Combine::Union, then, otherwise))
    }
}
