//! The only user of Z3. It is started by the first question that needs it.

mod bits;
mod floats;
mod model;
mod numbers;
mod strings;
mod translate;

use std::rc::Rc;
use std::time::{Duration, Instant};

use z3::{Params, SatResult};

use self::translate::{Theory, Translator};
use super::{Answer, Component, Verdict};
use crate::model::Value;
use crate::symbolic::{Features, Term, Terms};

/// Z3's own count of work, which unlike time is the same on every machine. About a tenth of a second.
const BRIEF_WORK: u32 = 400_000;
/// A brief question that does no counted work is still cut off.
const BRIEF_TIME: Duration = Duration::from_secs(2);
/// How often a model with irrational values is nudged toward a rational one.
const MAX_NUDGES: usize = 4;

/// The version of the Z3 that this process loaded.
pub(crate) fn version() -> String {
    let version = z3::full_version();
    version.strip_prefix("Z3 ").unwrap_or(version).to_owned()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    Brief,
    Full,
}

pub(super) struct Z3 {
    timeout: Duration,
    translators: [Translator; 3],
    /// Kept from one linear question to the next, since making a solver costs many questions' time.
    linear: Option<(Rc<z3::Solver>, Effort)>,
}

impl Z3 {
    pub fn new(timeout: Duration) -> Self {
        let translators =
            [Theory::Arithmetic, Theory::Bits, Theory::FloatsAsReals].map(Translator::new);
        Self { timeout, translators, linear: None }
    }

    /// Uses the component's entries of `values` as scratch.
    pub fn solve(
        &mut self,
        terms: &mut Terms,
        component: &Component,
        values: &mut [Value],
        effort: Effort,
    ) -> Answer {
        let start = Instant::now();
        let of_vars = component.vars.iter().map(|&(var, _)| terms.var(var));
        let features = of_vars.chain(component.constraints.iter().copied());
        let features =
            features.fold(Features::default(), |all, term| all.with(terms.facts(term).features));
        let mut claims = component.constraints.clone();
        claims.extend(component.vars.iter().map(|(var, set)| terms.within(*var, set)));
        for (theory, most) in attempts(features) {
            let effort = if effort == Effort::Brief { effort } else { most };
            let time = self.timeout.saturating_sub(start.elapsed());
            let mut question = Question { terms, component, claims: &claims, values };
            let is_linear = theory != Theory::Bits
                && !features.nonlinear
                && !features.strings
                && !features.bitwise;
            let solver =
                if is_linear { self.linear_solver(effort) } else { new_solver(effort, time) };
            match question.put(&solver, &mut self.translators[theory as usize], is_linear) {
                Verdict::Yes => return Ok(component.read(values)),
                Verdict::No if theory != Theory::FloatsAsReals => return Err(Verdict::No),
                _ => {}
            }
        }
        Err(Verdict::Unknown)
    }

    fn linear_solver(&mut self, effort: Effort) -> Rc<z3::Solver> {
        let (solver, limited_to) =
            self.linear.get_or_insert_with(|| (new_solver(effort, self.timeout), effort));
        if std::mem::replace(limited_to, effort) != effort {
            limit(solver, effort, self.timeout);
        }
        solver.clone()
    }
}

/// The theories to try, in order. Only the last may take all the time.
fn attempts(features: Features) -> Vec<(Theory, Effort)> {
    if features.floats {
        vec![(Theory::FloatsAsReals, Effort::Brief), (Theory::Bits, Effort::Full)]
    } else if features.bitwise {
        vec![(Theory::Bits, Effort::Full)]
    } else if (features.nonlinear || features.wrapping) && !features.unbounded {
        vec![(Theory::Arithmetic, Effort::Brief), (Theory::Bits, Effort::Full)]
    } else {
        vec![(Theory::Arithmetic, Effort::Full)]
    }
}

fn new_solver(effort: Effort, time: Duration) -> Rc<z3::Solver> {
    let solver = z3::Solver::new();
    limit(&solver, effort, time);
    solver.into()
}

fn limit(solver: &z3::Solver, effort: Effort, time: Duration) {
    let (work, time) = match effort {
        Effort::Brief => (BRIEF_WORK, time.min(BRIEF_TIME)),
        Effort::Full => (0, time),
    };
    let mut params = Params::new();
    params.set_u32("rlimit", work);
    params.set_u32("timeout", u32::try_from(time.as_millis()).unwrap_or(u32::MAX).max(1));
    // Else Z3 takes Ctrl-C for itself, and merely gives up on one question.
    params.set_bool("ctrl_c", false);
    solver.set_params(&params);
}

struct Question<'a> {
    terms: &'a mut Terms,
    component: &'a Component,
    claims: &'a [Term],
    values: &'a mut [Value],
}

impl Question<'_> {
    fn put(
        &mut self,
        solver: &z3::Solver,
        translator: &mut Translator,
        is_shared: bool,
    ) -> Verdict {
        // A push also turns off the tactics that nonlinear and bit-level questions need.
        if is_shared {
            solver.push();
        }
        let verdict = self.verdict(solver, translator).unwrap_or(Verdict::Unknown);
        if is_shared {
            solver.pop(1);
        }
        verdict
    }

    fn verdict(&mut self, solver: &z3::Solver, translator: &mut Translator) -> Option<Verdict> {
        for &(var, _) in &self.component.vars {
            solver.assert(translator.span(self.terms, var)?);
        }
        for &claim in self.claims {
            solver.assert(translator.claim(self.terms, claim)?);
        }
        for nudges in 0..MAX_NUDGES {
            match solver.check() {
                SatResult::Unsat if nudges == 0 => return Some(Verdict::No),
                SatResult::Unsat | SatResult::Unknown => return None,
                SatResult::Sat => {}
            }
            let (found, mut rounded) = (solver.get_model()?, None);
            for &(var, _) in &self.component.vars {
                let (value, is_exact) = translator.read(self.terms, &found, var)?;
                self.values[var] = value;
                rounded = rounded.or((!is_exact).then_some(var));
            }
            if self.component.is_met(self.terms, self.values) {
                return Some(Verdict::Yes);
            }
            // Holding one rounded value may leave the others a solution that can be written down.
            let var = rounded?;
            let held = [self.terms.var(var), self.terms.constant(self.values[var].clone())];
            let held = self.terms.apply(crate::model::Op::Eq, &held);
            solver.assert(translator.claim(self.terms, held)?);
        }
        None
    }
}
