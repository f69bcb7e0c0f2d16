//! Which inputs a term's value depends on, at one point of the domain.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Encoding, Node, Term, Terms};
use crate::language::model::{Op, Value};

impl Terms {
    /// For each input, whether it takes part in how two results differ at `inputs`. Whatever the
    /// other inputs are, each run ends the same way, with the same values in the differing outputs.
    pub fn relevant_to(&self, runs: [&Encoding; 2], inputs: &[Value]) -> Vec<bool> {
        let mut known = FxHashMap::default();
        let mut value = |term| self.evaluate(term, inputs, &mut known);
        let ending: Vec<_> =
            runs.iter().filter(|run| !value(run.faults).is_true()).map(|run| &run.ending).collect();
        let mut waiting: Vec<Term> =
            runs.iter().flat_map(|run| [run.faults, run.past_bound]).collect();
        waiting.extend(ending.iter().flat_map(|end| end.value.into_iter().chain([end.kind])));
        if let [old, new] = ending[..] {
            let pairs = old.outputs.iter().copied().zip(new.outputs.iter().copied());
            waiting
                .extend(pairs.filter(|&(a, b)| value(a) != value(b)).flat_map(<[Term; 2]>::from));
        }
        let (mut relevant, mut met) = (vec![false; inputs.len()], FxHashSet::default());
        while let Some(term) = waiting.pop() {
            match self.node(term) {
                _ if !met.insert(term) => {}
                Node::Const(_) => {}
                Node::Var(var) => relevant[*var] = true,
                Node::App(Op::Select, args) => {
                    waiting.extend([args[if value(args[0]).is_true() { 1 } else { 2 }], args[0]]);
                }
                // One false operand is enough, and one that is needed anyway adds nothing.
                Node::App(Op::And, args) if !value(term).is_true() => {
                    let false_ones = args.iter().filter(|&&arg| !value(arg).is_true());
                    waiting.extend(false_ones.min_by_key(|arg| !met.contains(arg)));
                }
                Node::App(_, args) => waiting.extend(args),
            }
        }
        relevant
    }
}
