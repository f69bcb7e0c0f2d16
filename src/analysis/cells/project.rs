//! Projects conditions on the inputs onto the cells, without enumerating the cells.
//!
//! Categories that share no input or condition are handled separately. Within a dependent group,
//! choices are made level by level, keeping only the residue: what the choices so far imply about
//! the inputs that later levels read. Results are memoised by residue (dynamic programming).

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::categories::Level;
use super::eliminate::eliminate;
use super::{CellSet, Diagram, Factor};
use crate::analysis::solver::{Prover, Region, Solver, Verdict};
use crate::analysis::symbolic::{Term, Terms, ValueSet, Var};
use crate::progress;

/// Inputs that categories and assumptions tie together.
#[derive(Default)]
struct Group {
    inputs: usize,
    levels: Vec<usize>,
    assumptions: Vec<Term>,
}

/// A memo key: the levels to choose at, how many are already chosen, and the residue.
type Task = (Rc<[usize]>, usize, Vec<Term>);

pub(super) struct Projector {
    /// The remaining budget of steps. At zero, results are invalid and must be discarded.
    pub steps_left: usize,
    ranges: Region,
    /// The mark after the domain's own conditions, in any region derived from the domain.
    domain_mark: usize,
    group_of: Vec<usize>,
    groups: Vec<Group>,
    /// For each input, the last level that reads it.
    last_level: Vec<Option<usize>>,
    known: FxHashMap<Task, CellSet>,
    /// Cached factors for inputs that are independent of all others, by their set of values.
    lone: FxHashMap<(Var, ValueSet), Factor>,
}

impl Projector {
    /// Also returns the levels, sorted into the diagram's order.
    pub fn new(prover: &mut Prover, levels: Vec<Level>) -> (Vec<Level>, Self) {
        let domain = prover.domain();
        let inputs = prover.spec.inputs.len();
        let assumptions = conditions(prover.terms(), &domain, 0);
        let terms = &mut prover.solver.terms;
        // A category that reads no input is assigned to the spare variable after the inputs.
        let mut reads = |parts: &[Term]| {
            let vars: FxHashSet<Var> =
                parts.iter().flat_map(|&part| terms.support(part).to_vec()).collect();
            if vars.is_empty() { vec![inputs] } else { vars.into_iter().collect::<Vec<Var>>() }
        };
        let levels: Vec<(Vec<Var>, Level)> =
            levels.into_iter().map(|level| (reads(&level.slots), level)).collect();
        let assumed: Vec<Vec<Var>> = assumptions.iter().map(|&term| reads(&[term])).collect();
        let mut tied = UnionFind::new(inputs + 1);
        for vars in levels.iter().map(|(vars, _)| vars).chain(&assumed) {
            vars.iter().for_each(|&var| _ = tied.union(vars[0], var));
        }
        let group_of = tied.into_labeling();
        let mut groups: Vec<Group> = group_of.iter().map(|_| Group::default()).collect();
        group_of.iter().for_each(|&group| groups[group].inputs += 1);
        let mut last_level = vec![None; inputs + 1];
        let levels =
            in_order(levels, &group_of).into_iter().enumerate().map(|(at, (vars, level))| {
                groups[group_of[vars[0]]].levels.push(at);
                vars.iter().for_each(|&var| last_level[var] = Some(at));
                level
            });
        let levels = levels.collect();
        for (vars, term) in assumed.iter().zip(assumptions) {
            groups[group_of[vars[0]]].assumptions.push(term);
        }
        let projector = Self {
            steps_left: usize::MAX,
            ranges: prover.ranges(),
            domain_mark: domain.mark(),
            group_of,
            groups,
            last_level,
            known: FxHashMap::default(),
            lone: FxHashMap::default(),
        };
        (levels, projector)
    }

    /// One factor for each group.
    pub fn all(
        &mut self,
        solver: &mut Solver,
        levels: &[Level],
        diagram: &mut Diagram,
    ) -> Vec<Factor> {
        (0..self.groups.len())
            .map(|group| self.factor(solver, levels, diagram, vec![group], Vec::new()))
            .collect()
    }

    /// The cells that intersect the region, as factors over only the categories that it constrains.
    pub fn touched(
        &mut self,
        solver: &mut Solver,
        region: &Region,
        levels: &[Level],
        diagram: &mut Diagram,
    ) -> Vec<Factor> {
        if levels.is_empty() {
            return Vec::new();
        }
        let (sets, mut conditions) = region.since(self.domain_mark);
        let in_ties: FxHashSet<Var> =
            conditions.iter().flat_map(|&tie| solver.terms.support(tie).to_vec()).collect();
        let mut factors = Vec::with_capacity(sets.len());
        for key in sets {
            let (var, set) = &key;
            let group = self.group_of[*var];
            if self.groups[group].inputs > 1 || in_ties.contains(var) {
                let within = solver.terms.within(*var, set);
                conditions.extend(within.truth().is_none().then_some(within));
            } else if let Some(&known) = self.lone.get(&key) {
                factors.push(known);
            } else {
                let within = solver.terms.within(*var, set);
                let factor = self.factor(solver, levels, diagram, vec![group], vec![within]);
                factors.push(*self.lone.entry(key).or_insert(factor));
            }
        }
        for (groups, conditions) in self.clusters(&mut solver.terms, conditions) {
            factors.push(self.factor(solver, levels, diagram, groups, conditions));
        }
        factors.retain(|factor| factor.cells != factor.among);
        factors
    }

    /// The connected components of groups that the conditions link, each with its conditions.
    fn clusters(&self, terms: &mut Terms, conditions: Vec<Term>) -> Vec<(Vec<usize>, Vec<Term>)> {
        let supports: Vec<_> = conditions.iter().map(|&term| terms.support(term)).collect();
        let mut tied = UnionFind::new(if supports.is_empty() { 0 } else { self.groups.len() });
        for vars in &supports {
            vars.iter().for_each(|&var| _ = tied.union(self.group_of[vars[0]], self.group_of[var]));
        }
        let mut clusters: BTreeMap<usize, (Vec<usize>, Vec<Term>)> = BTreeMap::new();
        for (term, vars) in conditions.into_iter().zip(supports) {
            let (groups, terms) =
                clusters.entry(tied.find_mut(self.group_of[vars[0]])).or_default();
            groups.extend(vars.iter().map(|&var| self.group_of[var]));
            terms.push(term);
        }
        clusters.into_values().collect()
    }

    /// The factor for these groups. The conditions must read no input outside them.
    fn factor(
        &mut self,
        solver: &mut Solver,
        levels: &[Level],
        diagram: &mut Diagram,
        mut groups: Vec<usize>,
        conditions: Vec<Term>,
    ) -> Factor {
        groups.sort_unstable();
        groups.dedup();
        let mut order: Vec<usize> =
            groups.iter().flat_map(|&group| self.groups[group].levels.clone()).collect();
        order.sort_unstable();
        let order: Rc<[usize]> = order.into();
        let assumed: Vec<Term> =
            groups.iter().flat_map(|&group| self.groups[group].assumptions.clone()).collect();
        let [cells, among] = [[&conditions[..], &assumed].concat(), assumed]
            .map(|residue| self.project(solver, levels, diagram, &order, 0, residue));
        Factor { cells, among }
    }

    /// The feasible choices at the levels `order[taken..]`. The residue must be satisfiable.
    fn project(
        &mut self,
        solver: &mut Solver,
        levels: &[Level],
        diagram: &mut Diagram,
        order: &Rc<[usize]>,
        taken: usize,
        mut residue: Vec<Term>,
    ) -> CellSet {
        let Some(&level) = order.get(taken) else { return CellSet::ALL };
        residue.sort_unstable();
        let key = (order.clone(), taken, residue);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        if self.steps_left == 0 {
            return CellSet::NONE;
        }
        self.steps_left -= 1;
        let so_far = solver.terms.all(key.2.iter().copied());
        let mut children = Vec::new();
        for &slot in &levels[level].slots {
            let chosen = solver.terms.and(so_far, slot);
            children.push(match self.residue(solver, chosen, level) {
                Some(residue) => {
                    crate::deep(|| self.project(solver, levels, diagram, order, taken + 1, residue))
                }
                None => CellSet::NONE,
            });
        }
        progress::advance(1);
        *self.known.entry(key).or_insert(diagram.branch(level, children))
    }

    /// What a condition says about the inputs read after this level; `None` if it cannot hold.
    fn residue(&mut self, solver: &mut Solver, condition: Term, level: usize) -> Option<Vec<Term>> {
        let last_level = &self.last_level;
        let is_live = |var: Var| last_level[var] > Some(level);
        let mut simplest = |solver: &mut Solver, term| {
            let parts = self
                .ranges
                .with(solver, term, |region, solver| conditions(&mut solver.terms, region, 0));
            match parts {
                Ok(parts) => Some(bearing_on(&mut solver.terms, parts, is_live)),
                Err(Verdict::No) => None,
                // Undecided: keep the cell. The solver has recorded that it gave up.
                Err(_) => Some(Vec::new()),
            }
        };
        let mut parts = simplest(solver, condition)?;
        let mut dead: Vec<Var> = parts
            .iter()
            .flat_map(|&part| solver.terms.support(part).to_vec())
            .filter(|&var| !is_live(var))
            .collect();
        dead.sort_unstable();
        dead.dedup();
        for var in dead {
            let terms = &mut solver.terms;
            let (reading, others): (Vec<Term>, Vec<Term>) =
                parts.iter().partition(|&&part| terms.support(part).contains(&var));
            let reading = terms.all(reading);
            if let Some(without) = eliminate(terms, reading, var) {
                let rest = terms.all(others.into_iter().chain([without]));
                parts = simplest(solver, rest)?;
            }
        }
        Some(parts)
    }
}

fn conditions(terms: &mut Terms, region: &Region, mark: usize) -> Vec<Term> {
    let (sets, ties) = region.since(mark);
    let sets = sets.iter().map(|(var, set)| terms.within(*var, set));
    sets.chain(ties).filter(|term| term.truth().is_none()).collect()
}

/// The conditions that share an input, directly or through each other, with the live inputs. The
/// rest are independent of later levels, so they can be dropped once known to be satisfiable.
fn bearing_on(
    terms: &mut Terms,
    mut waiting: Vec<Term>,
    is_live: impl Fn(Var) -> bool,
) -> Vec<Term> {
    let mut kept = Vec::new();
    let mut reached = FxHashSet::default();
    loop {
        let before = kept.len();
        waiting.retain(|&term| {
            let vars = terms.support(term);
            let bears = vars.iter().any(|var| is_live(*var) || reached.contains(var));
            if bears {
                reached.extend(vars.iter().copied());
                kept.push(term);
            }
            !bears
        });
        if kept.len() == before {
            return kept;
        }
    }
}

/// Orders the levels group by group. Within one, it greedily takes the category that reads the
/// fewest new inputs, preferring those that share one with earlier levels.
fn in_order(levels: Vec<(Vec<Var>, Level)>, group_of: &[usize]) -> Vec<(Vec<Var>, Level)> {
    let mut groups = IndexMap::<usize, Vec<_>>::new();
    for level in levels {
        groups.entry(group_of[level.0[0]]).or_default().push(level);
    }
    let mut ordered = Vec::new();
    let mut is_read = vec![false; group_of.len()];
    for mut waiting in groups.into_values() {
        let news = |vars: &[Var], is_read: &[bool]| {
            let new = vars.iter().filter(|&&var| !is_read[var]).count();
            (new == vars.len(), new)
        };
        while let Some(next) = (0..waiting.len()).min_by_key(|&at| news(&waiting[at].0, &is_read)) {
            waiting[next].0.iter().for_each(|&var| is_read[var] = true);
            ordered.push(waiting.remove(next));
        }
    }
    ordered
}
