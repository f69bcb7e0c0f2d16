//! Why an answer is incomplete, and what would help.

use super::{Prover, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{End, Fault};

impl Prover<'_> {
    /// Whether every question so far was answered.
    pub fn is_complete(&self) -> bool {
        self.solver.gave_up == 0 && self.doubts.is_empty()
    }

    /// Fails if Z3 ran out of memory. That is an error of its own, since more time would not help.
    pub fn check_memory(&self) -> Result<()> {
        let error = Diagnostic::error("out of memory")
            .help("allow pdt more memory, or simplify the arithmetic");
        if self.solver.z3.lacked_memory { Err(error.into()) } else { Ok(()) }
    }

    /// A sentence or two for each cause of what is undecided so far.
    pub fn doubts(&self) -> Vec<String> {
        let (solver, terms) = (&self.solver, &self.solver.terms);
        let lacks_range = |&var: &usize| terms.facts(terms.var(var)).features.unbounded;
        let unbounded = (0..terms.input_count()).find(lacks_range);
        let cure = match unbounded {
            Some(input) => {
                format!("Give `{}` a range, or raise `--timeout`.", self.spec.inputs[input].name)
            }
            None => "Raise `--timeout`, or simplify the arithmetic.".to_owned(),
        };
        let of_solver = [
            (solver.z3.lacked_memory, "The solver ran out of memory.".to_owned()),
            (solver.was_stopped, "The time limit was reached. Raise `--time-limit`.".to_owned()),
            (solver.ran_out, format!("The solver gave up on some questions. {cure}")),
            (solver.met_irrational, "For some condition the solver found only irrational values, which no test can hold. Compare within a tolerance.".to_owned()),
        ];
        let of_solver = of_solver.into_iter().filter(|it| it.0).map(|it| it.1);
        self.doubts.iter().cloned().chain(of_solver).collect()
    }

    /// Returns true, and records a doubt, unless no input can exceed a loop bound of the version.
    /// Call it before making a claim about all inputs.
    pub fn may_pass_bound(&mut self, version: usize) -> Result<bool> {
        let (spec, past) = (self.spec, self.encoding(version)?.past_bound);
        if past == Term::FALSE {
            return Ok(false);
        }
        let name = &spec.versions[version].name;
        let doubt = match self.domain().find(&mut self.solver, past) {
            Err(Verdict::No) => return Ok(false),
            Err(_) => format!(
                "The solver could not tell whether the loops of {name} keep to their bounds."
            ),
            Ok(inputs) => {
                let End::Fault(Fault::LoopBound, span) = spec.run(version, &inputs, &mut ()).end
                else {
                    return self.confirm(&inputs, false).map(|()| false);
                };
                let head = spec.sources.text(span).split('{').next().unwrap_or_default().trim();
                format!(
                    "In {name}, `{head}` ({}) passes its bound for {}, and what lies past it is not \
                     known. Raise the bound, or narrow the inputs.",
                    spec.sources.cite(span),
                    spec.show_inputs(&inputs)
                )
            }
        };
        self.doubts.insert(doubt);
        Ok(true)
    }
}
