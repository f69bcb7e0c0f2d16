//! Adds the tests that reach a version's subdomains, and that show its edits.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::packing::{Requirement, TestDraft};
use super::{FOR_GOALS, Obligation, SuiteBuilder};
use crate::analysis::partition::{Gap, Partition, Paths, Subdomains, subdomain_id};
use crate::diagnostic::{Result, some_of};
use crate::language::model::Value;

/// How many subdomains or edits the purpose of a test names.
const NAMED: usize = 3;

/// The gaps of a suite among some subdomains.
type Gaps<'g> = (&'g Subdomains, &'g [Gap]);

impl SuiteBuilder<'_, '_> {
    /// Adds a small set of tests that fills every gap in the subdomains and meets every obligation.
    pub fn reach(&mut self, subdomains: &Subdomains, obligations: &[Obligation]) -> Result<()> {
        let gaps = subdomains.gaps(self.search.prover.spec, self.metric, &self.runnable());
        let requirement =
            |gap: &Gap| Requirement { witness: Some(gap.witness.clone()), ..gap.term.into() };
        let requirements: Vec<Requirement> = gaps
            .iter()
            .map(requirement)
            .chain(obligations.iter().rev().map(Requirement::from))
            .collect();
        let mut slots = self.pack_and_fill(&self.audit(Some(subdomains))?, &requirements)?;
        slots.sort_by_key(|slot| {
            let obliged =
                slot.requirements.iter().filter(|&&requirement| requirement >= gaps.len());
            (
                obliged
                    .map(|requirement| requirements.len() - requirement)
                    .min()
                    .unwrap_or(usize::MAX),
                slot.requirements.iter().min().map_or(usize::MAX, |&first| first),
            )
        });
        self.add_needed(slots.iter(), obligations, Some((subdomains, &gaps)))
    }

    /// Adds a small set of tests that meets every obligation.
    pub fn oblige(&mut self, obligations: &[Obligation]) -> Result<()> {
        let requirements: Vec<Requirement> =
            obligations.iter().rev().map(Requirement::from).collect();
        let slots = self.pack(&[], &requirements);
        self.add_needed(slots.iter(), obligations, None)
    }

    /// Adds a test for each slot, labelled with its purpose. If `gaps` is given, a test is dropped
    /// when the others already meet all of its requirements, unless combinations may need it.
    pub(super) fn add_needed<'t>(
        &mut self,
        slots: impl Iterator<Item = &'t TestDraft>,
        obligations: &[Obligation],
        gaps: Option<Gaps>,
    ) -> Result<()> {
        let examples: Vec<Vec<Value>> =
            slots.map(|slot| self.example(&slot.region)).collect::<Result<_>>()?;
        let filled = self.tests.iter().filter(|test| !test.filled.is_empty());
        let filled: Vec<Vec<Value>> = filled.filter_map(|test| test.values()).collect();
        let met = self.requirements_met(filled.iter().chain(&examples), obligations, gaps);
        let mut counts = vec![0; obligations.len() + gaps.map_or(0, |(_, gaps)| gaps.len())];
        met.iter().flatten().for_each(|&requirement| counts[requirement] += 1);
        if counts.contains(&0) && gaps.is_some() {
            return Err(self.search.prover.lost());
        }
        let may_drop = gaps.is_some() && self.choices.design.is_none();
        let (of_filled, of_examples) = met.split_at(filled.len());
        let mut kept: Vec<_> = examples.into_iter().zip(of_examples).rev().collect();
        kept.retain(|(_, met)| {
            let is_spare = may_drop && met.iter().all(|&requirement| counts[requirement] > 1);
            met.iter().filter(|_| is_spare).for_each(|&requirement| counts[requirement] -= 1);
            !is_spare
        });
        let mut credited: FxHashSet<usize> = of_filled.iter().flatten().copied().collect();
        for (inputs, met) in kept.into_iter().rev() {
            let own: Vec<usize> =
                met.iter().copied().filter(|&requirement| credited.insert(requirement)).collect();
            self.add(inputs, purpose(&own, obligations, gaps.map_or(&[], |(_, gaps)| gaps)));
        }
        Ok(())
    }

    /// For each input, the indices of the requirements that it meets: obligations first, then gaps.
    fn requirements_met<'v>(
        &self,
        inputs: impl Iterator<Item = &'v Vec<Value>>,
        obligations: &[Obligation],
        gaps: Option<Gaps>,
    ) -> Vec<Vec<usize>> {
        let (spec, terms) = (self.search.prover.spec, &self.search.prover.solver.terms);
        let mut by_term: Vec<_> = obligations.iter().map(|it| it.term).zip(0..).collect();
        let mut by_subdomain = FxHashMap::default();
        for (gap, requirement) in gaps.iter().flat_map(|(_, gaps)| *gaps).zip(obligations.len()..) {
            match gap.subdomain {
                Some(subdomain) => _ = by_subdomain.insert(subdomain, requirement),
                None => by_term.push((gap.term, requirement)),
            }
        }
        let met = |inputs: &Vec<Value>| {
            let mut known = FxHashMap::default();
            let holding = by_term
                .iter()
                .filter(|(term, _)| terms.evaluate(*term, inputs, &mut known).is_true());
            let mut met: Vec<usize> = holding.map(|&(_, requirement)| requirement).collect();
            if let Some((subdomains, _)) = gaps {
                met.extend(
                    subdomains
                        .run(spec, inputs)
                        .subdomains()
                        .filter_map(|it| by_subdomain.get(&it)),
                );
            }
            met
        };
        inputs.map(met).collect()
    }

    /// Completes each partial test, if possible onto a path that no other test takes.
    pub fn fill_for(&mut self, paths: &Paths) -> Result<()> {
        if self.tests.iter().all(|test| test.inputs.iter().all(Option::is_some)) {
            return Ok(());
        }
        let audit = self.audit(Some(paths))?;
        let mut reached: FxHashSet<u32> = audit.subdomains.iter().flatten().copied().collect();
        for (row, mut slot) in self.partial_slots(&audit) {
            let (mut fresh, solver) = (None, &mut self.search.prover.solver);
            paths.tree.walk(&mut slot.region, solver, &mut |leaf, region, solver| {
                let subdomain = paths.tree.leaves[leaf].subdomain;
                if fresh.is_none() && subdomain.is_some_and(|it| reached.insert(it as u32)) {
                    fresh = Some(region.example_near(solver, &self.starts));
                }
                Ok(())
            })?;
            let inputs = fresh.unwrap_or_else(|| slot.region.example_near(solver, &self.starts));
            self.fill(row, inputs)?;
        }
        Ok(())
    }

    /// Adds a test for each path that none takes.
    pub fn reach_paths(&mut self, paths: &Paths) -> Result<()> {
        let rows = self.audit(Some(paths))?.rows_by_subdomain(paths.count());
        if rows.iter().any(Vec::is_empty) {
            let examples = paths.examples_near(self.search.prover, &self.starts)?;
            for (subdomain, (rows, inputs)) in rows.iter().zip(examples).enumerate() {
                if rows.is_empty() {
                    self.add(inputs, format!("reaches {}", subdomain_id(Some(subdomain))));
                }
            }
        }
        Ok(())
    }
}

/// Such as `shows E1; reaches P2, P7`.
fn purpose(requirements: &[usize], obligations: &[Obligation], gaps: &[Gap]) -> String {
    let mut lists = IndexMap::<&str, Vec<&str>>::new();
    for obligation in requirements.iter().filter_map(|&requirement| obligations.get(requirement)) {
        lists.entry(obligation.verb).or_default().push(&obligation.object);
    }
    for objects in lists.values_mut().filter(|objects| objects.len() > 1) {
        objects.retain(|&object| object != Obligation::THE_CHANGE);
    }
    let reached = requirements
        .iter()
        .filter_map(|requirement| gaps[requirement.checked_sub(obligations.len())?].subdomain);
    let reached: Vec<String> = reached.map(|subdomain| subdomain_id(Some(subdomain))).collect();
    lists.insert("reaches", reached.iter().map(String::as_str).collect());
    let said = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let said: Vec<String> =
        said.map(|(verb, names)| format!("{verb} {}", some_of(names.into_iter(), NAMED))).collect();
    if said.is_empty() { FOR_GOALS.to_owned() } else { said.join("; ") }
}
