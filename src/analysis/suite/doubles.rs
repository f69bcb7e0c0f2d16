//! Moves a test's reals to values at which a program that computes in doubles agrees with the spec.

use super::SuiteBuilder;
use crate::analysis::solver::{Region, Verdict};
use crate::language::model::{Number, Type, Value};

/// Values are tried on grids of halves, quarters and so on, this many of them.
const GRIDS: u32 = 12;

impl SuiteBuilder<'_, '_> {
    /// Inputs of the region that doubles reproduce: these, or nearby ones, if any are found.
    pub(super) fn safe_in_doubles(&mut self, region: &Region, inputs: Vec<Value>) -> Vec<Value> {
        let Some(doubles) = self.doubles.as_ref().filter(|it| !it.reproduces(&inputs)) else {
            return inputs;
        };
        let (spec, solver) = (self.search.prover.spec, &mut self.search.prover.solver);
        let reals = inputs.iter().enumerate().filter(|&(at, _)| spec.inputs[at].ty == Type::Real);
        let reals: Vec<(usize, Number)> =
            reals.filter_map(|(at, value)| Some((at, value.exact()?))).collect();
        for (scale, shift) in
            (0..GRIDS).flat_map(|bits| [0, 1, -1].map(|shift| (Number::from(1u32 << bits), shift)))
        {
            let mut moved = region.clone();
            for (at, size) in &reals {
                let value = Value::Number(Number::from((size * &scale).round() + shift) / &scale);
                let term = solver.terms.equal_to(*at, value);
                if solver.best_effort(|solver| moved.add(solver, term)) == Verdict::Unknown {
                    return inputs;
                }
            }
            let moved = moved.example_near(solver, std::slice::from_ref(&inputs));
            if doubles.reproduces(&moved) {
                return moved;
            }
        }
        inputs
    }
}
