//! A Z3 solver instance, used incrementally or for one question. A *claim* is a term to assert.

use std::sync::Once;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use z3::ast::Bool;
use z3::{Model, Params, SatResult};

use super::Effort;
use super::translate::Translator;
use crate::analysis::symbolic::{Term, Terms, Var};

/// The `rlimit` of a brief question, about a tenth of a second. Unlike time, Z3's resource count is
/// the same on every machine.
const BRIEF_WORK: u32 = 400_000;
/// A wall-clock backstop, for work that `rlimit` does not count.
pub(super) const BRIEF_TIME: Duration = Duration::from_secs(2);
/// Beyond about this many stored claims, the inactive ones cost more than starting afresh.
const MAX_STORED: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    /// Each claim is asserted once, behind an activation literal that a question assumes. Z3 keeps
    /// the clauses that it learns.
    Assumptions,
    /// Claims are popped between questions. For theories in which inactive claims slow Z3 down.
    PushPop,
    /// Used for one question only, so Z3 may use non-incremental tactics.
    OneShot,
}

/// A model of the claims, or else an unsat core as sorted indices into them.
pub(super) type Checked = Result<Model, Vec<usize>>;

pub(super) struct Session {
    solver: z3::Solver,
    mode: Mode,
    activation_literals: FxHashMap<Term, Bool>,
    bounded: FxHashSet<Var>,
}

impl Session {
    pub fn new(mode: Mode, effort: Effort, time: Duration) -> Self {
        let solver = new_solver(effort, time);
        if mode != Mode::OneShot {
            solver.push();
        }
        Self {
            solver,
            mode,
            activation_literals: FxHashMap::default(),
            bounded: FxHashSet::default(),
        }
    }

    /// `None` if Z3 gives up.
    pub fn check(
        &mut self,
        translator: &mut Translator,
        terms: &Terms,
        vars: &[Var],
        claims: &[Term],
    ) -> Option<Checked> {
        if self.mode == Mode::PushPop
            || self.activation_literals.len() > MAX_STORED + 2 * claims.len()
        {
            self.forget();
        }
        let checked = self.ask(translator, terms, vars, claims);
        // Z3 may have spent its budget on inactive claims, so retry without them.
        if checked.is_none() && self.activation_literals.keys().any(|claim| !claims.contains(claim))
        {
            self.forget();
            return self.ask(translator, terms, vars, claims);
        }
        checked
    }

    /// Whether the last question was given up for want of memory.
    pub fn lacked_memory(&self) -> bool {
        self.solver
            .get_reason_unknown()
            .is_some_and(|reason| reason.contains("memory") || reason.contains("alloc"))
    }

    fn forget(&mut self) {
        self.solver.pop(1);
        self.solver.push();
        self.activation_literals.clear();
        self.bounded.clear();
    }

    fn ask(
        &mut self,
        translator: &mut Translator,
        terms: &Terms,
        vars: &[Var],
        claims: &[Term],
    ) -> Option<Checked> {
        for &var in vars {
            if !self.bounded.contains(&var) {
                self.solver.assert(translator.span(terms, var)?);
                self.bounded.insert(var);
            }
        }
        let mut assumed = Vec::new();
        for &claim in claims {
            if self.mode != Mode::Assumptions {
                self.solver.assert(translator.claim(terms, claim)?);
                continue;
            }
            if !self.activation_literals.contains_key(&claim) {
                let switch = Bool::fresh_const("claim");
                self.solver.assert(switch.implies(translator.claim(terms, claim)?));
                self.activation_literals.insert(claim, switch);
            }
            assumed.push(self.activation_literals[&claim].clone());
        }
        match if assumed.is_empty() {
            self.solver.check()
        } else {
            self.solver.check_assumptions(&assumed)
        } {
            SatResult::Sat => self.solver.get_model().map(Ok),
            SatResult::Unsat if assumed.is_empty() => Some(Err((0..claims.len()).collect())),
            SatResult::Unsat => {
                let core: FxHashSet<Bool> = self.solver.get_unsat_core().into_iter().collect();
                Some(Err((0..claims.len()).filter(|&at| core.contains(&assumed[at])).collect()))
            }
            SatResult::Unknown => None,
        }
    }
}

pub(super) fn new_solver(effort: Effort, time: Duration) -> z3::Solver {
    let (work, time) = match effort {
        Effort::Brief => (BRIEF_WORK, time.min(BRIEF_TIME)),
        Effort::Full => (0, time),
    };
    // Path conditions share prefixes, which flattening nested `and`s would copy into each. Z3
    // accepts this setting only globally.
    static KEEP_SHARING: Once = Once::new();
    KEEP_SHARING.call_once(|| z3::set_global_param("rewriter.flat_and_or", "false"));
    let mut params = Params::new();
    params.set_u32("rlimit", work);
    params.set_u32("timeout", u32::try_from(time.as_millis()).unwrap_or(u32::MAX).max(1));
    // Otherwise Z3 catches Ctrl-C, and only cancels the current question.
    params.set_bool("ctrl_c", false);
    let solver = z3::Solver::new();
    solver.set_params(&params);
    solver
}
