//! The only module that uses Z3. Z3 starts with the first question that needs it.

mod bits;
mod floats;
mod model;
mod numbers;
mod session;
mod strings;
#[cfg(test)]
mod tests;
mod translate;
mod worker;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use self::session::{Checked, Mode, Session};
use self::translate::{Theory, Translator};
use super::Component;
use crate::analysis::symbolic::{Features, Sort, Term, Terms, Var};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{Op, Value};

/// The most models to try when rounding irrational values to a rational solution.
const MAX_NUDGES: usize = 4;

/// The version of the Z3 that this process loaded.
pub(crate) fn version() -> String {
    let version = z3::full_version();
    version.strip_prefix("Z3 ").unwrap_or(version).to_owned()
}

/// Refuses Z3 before version 5, which ignores time limits on some questions and would hang.
pub(super) fn refuse_if_old() -> Result<()> {
    let loaded = version();
    let major = loaded.split('.').next().and_then(|major| major.parse::<u32>().ok());
    match major {
        Some(..5) => {
            Err(Diagnostic::error(format!("pdt needs Z3 5 or later, and has loaded {loaded}"))
                .help("build it again without PDT_Z3_DIR, or with that naming a newer Z3")
                .into())
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    Brief,
    Full,
}

pub(super) enum Reply {
    /// Satisfiable. The solution is in `values`.
    Met,
    /// Unsatisfiable, with an unsat core.
    Refuted(Component),
    /// Z3's model was irrational, and rounding it gave no solution.
    Irrational,
    GaveUp,
}

pub(super) struct Z3 {
    /// Set once a full-effort question, or the start of a thread, fails for lack of memory.
    pub lacked_memory: bool,
    abandoned: Vec<std::thread::JoinHandle<()>>,
    timeout: Duration,
    translators: [Translator; 4],
    /// Solvers reused for brief questions, since creating one costs as much as many questions.
    shared: FxHashMap<(Theory, Mode), Session>,
}

impl Z3 {
    pub fn new(timeout: Duration) -> Self {
        let translators =
            [Theory::Arithmetic, Theory::Bits, Theory::FloatsAsReals, Theory::FloatsUnknown]
                .map(Translator::new);
        Self {
            lacked_memory: false,
            abandoned: Vec::new(),
            timeout,
            translators,
            shared: FxHashMap::default(),
        }
    }

    /// Uses the component's entries of `values` as scratch.
    pub fn solve(
        &mut self,
        terms: &mut Terms,
        component: &Component,
        values: &mut [Value],
        effort: Effort,
        time_left: Duration,
    ) -> Reply {
        match may_overrun(terms, component, effort) {
            true => self.solve_on_thread(terms, component, values, effort, time_left),
            false => self.solve_here(terms, component, values, effort, time_left),
        }
    }

    /// Asks briefly about all but the floats, if those are slow to solve for. Otherwise `None`. After
    /// `GaveUp`, `values` are a good start for a search.
    pub fn solve_without_floats(
        &mut self,
        terms: &mut Terms,
        component: &Component,
        values: &mut [Value],
    ) -> Option<Reply> {
        let (theory, features) = (Theory::FloatsUnknown, features_of(terms, component));
        if features.strings || !is_slow_as_bits(terms, component, features) {
            return None;
        }
        let claims = claims_of(terms, component);
        let mut question =
            Question { terms, component, claims: &claims, values, was_rounded: false };
        let new = || Session::new(Mode::Assumptions, Effort::Brief, self.timeout);
        let session = self.shared.entry((theory, Mode::Assumptions)).or_insert_with(new);
        let translator = &mut self.translators[theory as usize];
        let reply = question.put(translator, |translator, terms, vars, claims| {
            session.check(translator, terms, vars, claims)
        });
        Some(reply.unwrap_or(Reply::GaveUp))
    }

    fn solve_here(
        &mut self,
        terms: &mut Terms,
        component: &Component,
        values: &mut [Value],
        effort: Effort,
        time_left: Duration,
    ) -> Reply {
        let (start, features) = (Instant::now(), features_of(terms, component));
        let claims = claims_of(terms, component);
        let (quick, thorough) = theories(features, is_slow_as_bits(terms, component, features));
        let mut question =
            Question { terms, component, claims: &claims, values, was_rounded: false };
        let attempts = quick.iter().map(|&theory| (theory, Effort::Brief));
        for (theory, effort) in
            attempts.chain((effort == Effort::Full).then_some((thorough, effort)))
        {
            let translator = &mut self.translators[theory as usize];
            let is_plain = (theory == Theory::Bits || !features.nonlinear)
                && !features.floats
                && !features.strings;
            let mode = if is_plain { Mode::Assumptions } else { Mode::PushPop };
            let reply = question.put(translator, |translator, terms, vars, claims| match effort {
                Effort::Brief => {
                    let new = || Session::new(mode, effort, self.timeout);
                    self.shared
                        .entry((theory, mode))
                        .or_insert_with(new)
                        .check(translator, terms, vars, claims)
                }
                Effort::Full => {
                    let time = self.timeout.min(time_left).saturating_sub(start.elapsed());
                    let mut session = Session::new(Mode::OneShot, effort, time);
                    let checked = session.check(translator, terms, vars, claims);
                    self.lacked_memory |= checked.is_none() && session.lacked_memory();
                    checked
                }
            });
            match reply {
                Some(Reply::Refuted(_)) if theory == Theory::FloatsAsReals => {}
                Some(reply) => return reply,
                None => {}
            }
        }
        if question.was_rounded && !features.floats { Reply::Irrational } else { Reply::GaveUp }
    }
}

/// Its constraints, followed by its variables' sets.
fn claims_of(terms: &mut Terms, component: &Component) -> Vec<Term> {
    let sets = component.vars.iter().map(|(var, set)| terms.within(*var, set));
    component.constraints.iter().copied().chain(sets).collect()
}

fn features_of(terms: &Terms, component: &Component) -> Features {
    let of_vars = component.vars.iter().map(|&(var, _)| terms.var(var));
    let all = of_vars.chain(component.constraints.iter().copied());
    all.fold(Features::default(), |all, term| all.with(terms.facts(term).features))
}

/// Whether Z3 may ignore its time limit, so that the question needs its own thread: it has many
/// products of floats or of unbounded numbers. Brief questions about unbounded numbers are exempt,
/// as there are too many to start a Z3 for each.
fn may_overrun(terms: &mut Terms, component: &Component, effort: Effort) -> bool {
    const MAX_PRODUCTS: usize = 6;
    let (features, is_product) =
        (features_of(terms, component), |op, _| usize::from(matches!(op, Op::Mul | Op::Div)));
    (features.floats || features.nonlinear && features.unbounded && effort == Effort::Full)
        && terms.weight(&component.constraints, is_product) > MAX_PRODUCTS
}

/// Whether bit-blasting the floats is too slow for a brief question. An incremental solver ignores
/// its time limit while it does that, and a product or a long chain of arithmetic takes seconds and
/// gigabytes.
fn is_slow_as_bits(terms: &mut Terms, component: &Component, features: Features) -> bool {
    const MAX_ADDITIONS: usize = 12;
    let in_additions = |op, sort| match (op, sort) {
        (Op::Add | Op::Sub, Sort::Float(_)) => 1,
        (Op::Mul, Sort::Float(_)) => 4,
        (Op::Div, Sort::Float(_)) => 12,
        _ => 0,
    };
    features.floats
        && (features.nonlinear
            || terms.weight(&component.constraints, in_additions) > MAX_ADDITIONS)
}

/// The theories to try with brief effort, in order, and the one to try with full effort.
fn theories(features: Features, is_slow_as_bits: bool) -> (&'static [Theory], Theory) {
    if is_slow_as_bits {
        (&[Theory::FloatsAsReals], Theory::Bits)
    } else if features.floats {
        (&[Theory::FloatsAsReals, Theory::Bits], Theory::Bits)
    } else if features.bitwise {
        (&[Theory::Bits], Theory::Bits)
    } else if (features.nonlinear || features.wrapping) && !features.unbounded {
        (&[Theory::Arithmetic, Theory::Bits], Theory::Bits)
    } else {
        (&[Theory::Arithmetic], Theory::Arithmetic)
    }
}

struct Question<'a> {
    terms: &'a mut Terms,
    component: &'a Component,
    claims: &'a [Term],
    values: &'a mut [Value],
    /// Whether some model stopped being a solution when its values were rounded.
    was_rounded: bool,
}

impl Question<'_> {
    /// The part of the component at these sorted claim indices.
    fn part(&self, claims: &[usize]) -> Component {
        let Component { vars, constraints } = self.component;
        let (of_constraints, of_sets) =
            claims.split_at(claims.partition_point(|&at| at < constraints.len()));
        Component {
            vars: of_sets.iter().map(|at| vars[at - constraints.len()].clone()).collect(),
            constraints: of_constraints.iter().map(|&at| constraints[at]).collect(),
        }
    }

    /// Asks Z3 and checks its model. `None` if Z3 gives up or no model passes the check.
    fn put(
        &mut self,
        translator: &mut Translator,
        mut check: impl FnMut(&mut Translator, &Terms, &[Var], &[Term]) -> Option<Checked>,
    ) -> Option<Reply> {
        let (vars, mut claims): (Vec<Var>, _) =
            (self.component.vars.iter().map(|&(var, _)| var).collect(), self.claims.to_vec());
        for nudges in 0..MAX_NUDGES {
            let found = match check(translator, self.terms, &vars, &claims)? {
                Ok(found) => found,
                Err(core) => return (nudges == 0).then(|| Reply::Refuted(self.part(&core))),
            };
            let mut rounded = None;
            for &(var, _) in &self.component.vars {
                if translator.ignores(self.terms, self.terms.var(var)) {
                    continue;
                }
                let (value, is_exact) = translator.read(self.terms, &found, var)?;
                self.values[var] = value;
                rounded = rounded.or((!is_exact).then_some(var));
            }
            if self.component.is_met(self.terms, self.values) {
                return Some(Reply::Met);
            }
            // Fix one variable at its rounded value: the rest may then have a rational solution.
            let var = rounded?;
            self.was_rounded = true;
            let held = [self.terms.var(var), self.terms.constant(self.values[var].clone())];
            claims.push(self.terms.apply(Op::Eq, &held));
        }
        None
    }
}
