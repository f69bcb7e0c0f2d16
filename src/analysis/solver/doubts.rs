//! Why an answer is incomplete, and what would help.

use super::{Prover, Solver, Verdict};
use crate::analysis::symbolic::{EventKind, Term};
use crate::diagnostic::{Diagnostic, Result, shortened};
use crate::language::model::{End, Fault};

/// How many of a version's bounds are named.
const MAX_LIMITS: usize = 3;
const MAX_SHOWN_INPUTS: usize = 12;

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
        let cure =
            "Raise the bound, narrow the inputs, or pass `--adopt` to take the bounds as given.";
        let cure = self.passes_bound.values().any(|&passes| passes).then(|| cure.to_owned());
        of_solver.chain(self.doubts.iter().cloned()).chain(cure).collect()
    }

    /// Whether a claim about all runs of the version could be false of the program, as some pass a
    /// bound or the spec presumes something. If so, the doubt is recorded.
    pub fn is_limited(&mut self, version: usize) -> Result<bool> {
        let presumptions = &self.spec.presumptions;
        self.limits.extend(presumptions.iter().cloned());
        if !presumptions.is_empty() && !self.adopts_limits {
            self.doubts.insert(format!(
                "The spec presumes that {}. If that is so, pass `--adopt`.",
                presumptions.join("; and that ")
            ));
        }
        Ok(self.may_pass_bound(version)? || !presumptions.is_empty() && !self.adopts_limits)
    }

    /// Returns true, and records a doubt, unless no input passes a loop's bound or reaches an
    /// `unknown`, or the user has adopted those limits.
    pub fn may_pass_bound(&mut self, version: usize) -> Result<bool> {
        if let Some(&known) = self.passes_bound.get(&version) {
            return Ok(known);
        }
        let (spec, encoding) = (self.spec, self.encoding(version)?);
        let mut past = self.terms().without(encoding.past_bound, encoding.outside);
        let (name, mut found) = (&spec.versions[version].name, 0);
        let mut doubts = Vec::new();
        while past != Term::FALSE {
            let mut domain = self.domain();
            let mut find = |solver: &mut Solver| domain.find(solver, past);
            let inputs = match if found == 0 {
                find(&mut self.solver)
            } else {
                self.solver.best_effort(find)
            } {
                Ok(inputs) if found < MAX_LIMITS => inputs,
                Err(Verdict::No) => break,
                _ => {
                    self.limits.insert(format!(
                        "every run of {name} keeps to the other bounds of the spec"
                    ));
                    doubts.extend((found == 0).then(|| format!("The solver could not tell whether the runs of {name} keep to their bounds.")));
                    break;
                }
            };
            let End::Fault(fault, span) = spec.run(version, &inputs, &mut ()).end else {
                return self.confirm(&inputs, false).map(|()| false);
            };
            let (code, place) =
                (shortened(spec.sources.opening(span), 60), spec.sources.cite(span));
            let example = if (1..=MAX_SHOWN_INPUTS).contains(&inputs.len()) {
                format!(" for {}", spec.show_inputs(&inputs))
            } else {
                String::new()
            };
            let (limit, doubt) = match &fault {
                Fault::Unknown(reason) => (
                    format!("it never happens that {reason} ({place})"),
                    format!(
                        "In {name}, {reason} ({place}){example}, and what follows is not known."
                    ),
                ),
                _ => {
                    let head = spec.sources.text(span).split('{').next().unwrap_or_default();
                    let bound = head
                        .rsplit_once("max ")
                        .map_or("its bound".into(), |it| format!("its bound of {}", it.1.trim()));
                    (
                        format!("`{code}` ({place}) keeps to {bound}"),
                        format!(
                            "In {name}, `{code}` ({place}) passes {bound}{example}, and what lies past it is not known."
                        ),
                    )
                }
            };
            self.confirm(&inputs, fault.is_limit())?;
            self.limits.insert(limit);
            doubts.push(doubt);
            found += 1;
            for event in &encoding.events {
                if matches!(&event.kind, EventKind::Fault { fault: own, span: at, .. } if *at == span || *own == fault && fault != Fault::LoopBound)
                {
                    past = self.terms().without(past, event.reached);
                }
            }
        }
        let passes = !doubts.is_empty() && !self.adopts_limits;
        if passes {
            self.doubts.extend(doubts);
        }
        self.passes_bound.insert(version, passes);
        Ok(passes)
    }

    /// What the verdicts so far rest on, if the user has adopted it.
    pub fn adopted(&self) -> Vec<String> {
        self.limits.iter().filter(|_| self.adopts_limits).cloned().collect()
    }
}
