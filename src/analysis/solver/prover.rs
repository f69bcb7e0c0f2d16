//! The [`Prover`]: a spec's domain, its versions as formulas, and the solver that they share.

use std::rc::Rc;
use std::time::Duration;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Region, Solver, Verdict, best_effort};
use crate::analysis::symbolic::{Encoding, Term, Terms, encode, encode_predicate};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::language::model::{Predicate, Spec, Value};

pub(crate) struct Prover<'a> {
    pub spec: &'a Spec,
    pub solver: Solver,
    /// The formula of each `assume`.
    pub assumptions: Vec<Term>,
    /// Causes of undecided answers, other than the solver's.
    pub doubts: IndexSet<String>,
    /// The bounds and presumptions that were found to matter, each as a clause.
    pub limits: IndexSet<String>,
    /// Whether the user takes them as given.
    pub adopts_limits: bool,
    /// The pairs of versions that are proved to differ nowhere within them.
    pub same_within_limits: FxHashSet<(usize, usize)>,
    /// For the versions asked about, whether a run can pass a bound that is not adopted.
    pub(super) passes_bound: FxHashMap<usize, bool>,
    domain: Region,
    encodings: Vec<Option<Rc<Encoding>>>,
}

impl<'a> Prover<'a> {
    /// Fails if no input is known to lie in the domain.
    pub fn new(spec: &'a Spec, timeout: Duration) -> Result<Self> {
        super::z3::refuse_if_old()?;
        let mut terms = Terms::new(&spec.inputs);
        if let Some((input, _)) =
            spec.inputs.iter().zip(&terms.variables).find(|(_, variable)| variable.span.is_empty())
        {
            let message = format!("no value of `{}` lies in its range", input.name);
            return Err(Diagnostic::error(message)
                .at(&spec.sources, input.span)
                .help("widen the range")
                .into());
        }
        let assumptions = spec
            .assumptions
            .iter()
            .map(|assumption| encode_predicate(&mut terms, spec, assumption));
        let assumptions: Vec<Term> = assumptions.collect::<Result<_>>()?;
        super::typical::guess(&mut terms, spec)?;
        let mut domain = Region::unconstrained(&terms);
        let assumed = terms.all(assumptions.iter().copied());
        let mut solver = Solver::new(terms, timeout);
        match domain.add(&mut solver, assumed) {
            Verdict::Yes => Ok(Self {
                spec,
                solver,
                assumptions,
                doubts: IndexSet::new(),
                limits: IndexSet::new(),
                adopts_limits: false,
                same_within_limits: FxHashSet::default(),
                passes_bound: FxHashMap::default(),
                domain,
                encodings: vec![None; spec.versions.len()],
            }),
            Verdict::No => {
                let clashing = domain.conflict(&mut solver, &assumptions).into_iter();
                Err(empty_domain(
                    spec,
                    &clashing.map(|at| &spec.assumptions[at]).collect::<Vec<_>>(),
                ))
            }
            Verdict::Unknown => Err(Diagnostic::error(
                "the solver cannot tell whether any input meets the assumptions",
            )
            .at(&spec.sources, spec.assumptions[0].span)
            .help("simplify the assumptions, or raise `--timeout`")
            .undecided()
            .into()),
        }
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.solver.terms
    }

    pub fn domain(&self) -> Region {
        self.domain.clone()
    }

    /// Every input within its type and range, whatever the assumptions say.
    pub fn ranges(&self) -> Region {
        Region::unconstrained(&self.solver.terms)
    }

    /// Splits an example of a self-composed region into the inputs of its two runs.
    pub fn two_runs<'v>(&self, values: &'v [Value]) -> [&'v [Value]; 2] {
        let count = self.spec.inputs.len();
        [&values[..count], &values[count + 1..][..count]]
    }

    pub fn predicate(&mut self, predicate: &Predicate) -> Result<Term> {
        encode_predicate(&mut self.solver.terms, self.spec, predicate)
    }

    pub fn encoding(&mut self, version: usize) -> Result<Rc<Encoding>> {
        let encoding = match &self.encodings[version] {
            Some(known) => known.clone(),
            None => {
                Rc::new(encode(&mut self.solver.terms, self.spec, &self.spec.versions[version])?)
            }
        };
        Ok(self.encodings[version].insert(encoding).clone())
    }

    /// As [`Solver::best_effort`].
    pub fn best_effort<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        best_effort(self, |prover| &mut prover.solver, ask)
    }

    /// The error for a witness that the solver found once, but could not find again in time.
    pub fn lost(&self) -> Error {
        let message = format!(
            "the solver gave up on a question about {} that it had answered before",
            self.spec.file()
        );
        Diagnostic::error(message).help("raise `--timeout`").undecided().into()
    }

    /// Fails unless the evaluator's replay agreed and the inputs are in the domain.
    pub fn confirm(&self, inputs: &[Value], is_borne_out: bool) -> Result<()> {
        if is_borne_out && self.spec.violation(inputs).is_none() {
            return Ok(());
        }
        Err(Diagnostic::error(
            "the solver's answer did not replay in the evaluator, so nothing is reported",
        )
        .note(format!("the input was {}", self.spec.show_inputs(inputs)))
        .help(format!("this is a bug in pdt; please report it with {}", self.spec.file()))
        .undecided()
        .into())
    }
}

fn empty_domain(spec: &Spec, clashing: &[&Predicate]) -> Error {
    let mut error = Diagnostic::error("no input meets the assumptions and the inputs' ranges");
    if let Some((last, others)) = clashing.split_last() {
        error = others.iter().fold(error.at(&spec.sources, last.span), |error, other| {
            error.note(format!(
                "it contradicts `assume {}` at {}",
                other.text,
                spec.sources.locate(other.span)
            ))
        });
    }
    error.help("weaken or remove an assumption").into()
}
