//! Enumerates a version's traces depth first. Each branch's value is substituted into later terms
//! ("pinned"), so that counters and flags fold to constants and later queries read only inputs.

use std::rc::Rc;

use super::pair_vectors::PairVectors;
use super::traces::{MAX_FULL_VECTOR, Traces};
use super::tree::{Leaf, Node, Tree};
use crate::analysis::coverage::{Criterion, Metric, WitnessSearch};
use crate::analysis::partition::Limits;
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::analysis::symbolic::{Encoding, Ending, EventKind, Rewriter, Term};
use crate::diagnostic::{Error, Result};
use crate::language::model::Seen;
use crate::progress;

/// Bounds the leaves, which outnumber subdomains: faults add some, and several may share a trace.
const LEAVES_PER_SUBDOMAIN: usize = 8;

pub(super) struct Exploration {
    pub tree: Tree,
    pub traces: Traces,
    /// For each leaf, where its trace ends, unless it faults.
    pub ends: Vec<Option<usize>>,
    pub undecided: usize,
}

pub(super) fn explore(
    prover: &mut Prover,
    version: usize,
    metric: Metric,
    limits: Limits,
) -> Result<Exploration> {
    progress::begin("listing subdomains", None);
    let (region, asked_before) = (prover.domain(), prover.solver.asked);
    let search = WitnessSearch::new(prover, version)?;
    let found = Exploration {
        tree: Tree::default(),
        traces: Traces::new(search.program, metric),
        ends: Vec::new(),
        undecided: 0,
    };
    let (encoding, pairs) = (search.encoding.clone(), PairVectors::default());
    let mut explorer = Explorer {
        search,
        encoding,
        metric,
        limits,
        asked_before,
        region,
        pinned: Rewriter::default(),
        pairs,
        found,
    };
    explorer.proceed(Cursor { event: 0, trace: Traces::START, path: Term::TRUE })?;
    explorer.found.undecided += explorer.pairs.undecided;
    Ok(explorer.found)
}

#[derive(Clone, Copy)]
struct Cursor {
    event: usize,
    trace: usize,
    path: Term,
}

/// Why the explorer cannot advance through the events.
enum Halt {
    /// The region may not decide this term, given as encoded and after substituting pinned values.
    Open(Term, Term),
    Failed(Error),
}

struct Explorer<'a, 's> {
    search: WitnessSearch<'a, 's>,
    encoding: Rc<Encoding>,
    metric: Metric,
    limits: Limits,
    asked_before: usize,
    region: Region,
    pinned: Rewriter,
    pairs: PairVectors,
    found: Exploration,
}

impl Explorer<'_, '_> {
    /// Returns the node for the current region.
    fn proceed(&mut self, mut place: Cursor) -> Result<usize> {
        loop {
            let (written, test) = match self.follow(&mut place) {
                Ok(ending) => return self.leaf(place, ending),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Open(written, test)) => (written, test),
            };
            // The region's witness proves one side feasible, so only the other needs the solver.
            let known = self.search.prover.solver.terms.holds(test, self.region.witness());
            let Some(other) = self.side(place, written, test, !known)? else {
                self.pin(written, test, known);
                continue;
            };
            let own = self.side(place, written, test, known)?.unwrap_or(other);
            return Ok(self.node(Node::Fork {
                test,
                sides: if known { [own, other] } else { [other, own] },
            }));
        }
    }

    /// Explores the side where `test` has this value. `None` if that side is infeasible.
    fn side(
        &mut self,
        place: Cursor,
        written: Term,
        test: Term,
        value: bool,
    ) -> Result<Option<usize>> {
        self.keep_within_limits()?;
        let marks = (self.region.mark(), self.pinned.mark());
        let answer = self.search.terms().is(test, value);
        match self.region.add(&mut self.search.prover.solver, answer) {
            Verdict::No => Ok(None),
            Verdict::Unknown => {
                self.found.undecided += 1;
                Ok(Some(self.node(Node::Undecided)))
            }
            Verdict::Yes => {
                self.pin(written, test, value);
                let path = self.search.terms().and(place.path, answer);
                let node = crate::deep(|| self.proceed(Cursor { path, ..place }))?;
                self.region.undo(self.search.prover.terms(), marks.0);
                self.pinned.undo(marks.1);
                Ok(Some(node))
            }
        }
    }

    fn pin(&mut self, written: Term, test: Term, value: bool) {
        for term in [written, test] {
            self.pinned.pin(&self.search.prover.solver.terms, term, value);
        }
    }

    fn ask(&mut self, written: Term) -> Result<bool, Halt> {
        let test = self.pinned.rewrite(self.search.prover.terms(), written);
        if let Some(value) = test.truth() {
            return Ok(value);
        }
        let value = self
            .region
            .settles(self.search.prover.terms(), test)
            .ok_or(Halt::Open(written, test))?;
        self.pin(written, test, value);
        Ok(value)
    }

    /// Moves on through the events for as long as the whole region behaves alike. Gives the
    /// result, or `None` for a fault.
    fn follow(&mut self, place: &mut Cursor) -> Result<Option<Ending>, Halt> {
        let encoding = self.encoding.clone();
        while let Some(event) = encoding.events.get(place.event) {
            if !self.ask(event.reached)? {
                place.event = event.skip_to;
                continue;
            }
            match event.kind {
                EventKind::Fault { when, .. } if self.ask(when)? => return Ok(None),
                EventKind::Exit(ref ending) => {
                    return Ok(Some(
                        ending.map(|part| self.pinned.rewrite(self.search.prover.terms(), part)),
                    ));
                }
                EventKind::Fault { .. } => {}
                EventKind::Site(site) => {
                    let looked_at = self.observe(site)?;
                    place.trace = self.found.traces.extend(
                        place.trace,
                        encoding.sites[site].decision,
                        looked_at,
                    );
                }
            }
            place.event += 1;
        }
        unreachable!("every run ends at a fault or an exit")
    }

    fn observe(&mut self, index: usize) -> Result<Vec<Seen>, Halt> {
        let encoding = self.encoding.clone();
        let site = &encoding.sites[index];
        if self.metric.criterion == Criterion::Branch {
            return Ok(vec![Seen::of(self.ask(site.outcome)?)]);
        }
        let mut seen = vec![Seen::Skipped; site.values.len()];
        let outcome =
            self.search.program.decisions[site.decision].logic.short_circuit(&mut |at| {
                let value = self.ask(site.values[at])?;
                seen[at] = Seen::of(value);
                Ok(value)
            })?;
        self.pin(site.outcome, site.outcome, outcome);
        let looks_at_skipped = match self.metric.criterion {
            Criterion::Cdc => seen.len() <= MAX_FULL_VECTOR,
            _ if self.metric.needs_skipped() && seen.contains(&Seen::Skipped) => {
                let known = &mut self.found.traces.pair_vectors[site.decision];
                let most = (
                    self.limits.subdomains,
                    self.limits.solver_questions.map(|most| most + self.asked_before),
                );
                let in_a_pair = self.pairs.extending(&mut self.search, known, index, &seen, most);
                let in_a_pair = in_a_pair.ok_or_else(|| Halt::Failed(self.too_many()))?;
                self.ask(in_a_pair)?
            }
            _ => false,
        };
        for (at, seen) in seen
            .iter_mut()
            .enumerate()
            .filter(|(_, seen)| looks_at_skipped && **seen == Seen::Skipped)
        {
            *seen = Seen::skipped(if self.ask(site.undefined[at])? {
                None
            } else {
                Some(self.ask(site.values[at])?)
            });
        }
        Ok(seen)
    }

    fn leaf(&mut self, place: Cursor, ending: Option<Ending>) -> Result<usize> {
        let faults = ending.is_none();
        if !faults {
            self.found.traces.end_at(place.trace);
        }
        self.found.ends.push((!faults).then_some(place.trace));
        self.found.tree.leaves.push(Leaf { path: place.path, subdomain: None, ending });
        progress::advance(1);
        self.keep_within_limits()?;
        Ok(self.node(Node::Leaf(self.found.ends.len() - 1)))
    }

    fn node(&mut self, node: Node) -> usize {
        self.found.tree.nodes.push(node);
        self.found.tree.nodes.len() - 1
    }

    fn keep_within_limits(&self) -> Result<()> {
        let Limits { subdomains, solver_questions } = self.limits;
        let is_over = self.found.traces.count > subdomains
            || self.found.ends.len() > subdomains.max(1_000).saturating_mul(LEAVES_PER_SUBDOMAIN)
            || solver_questions
                .is_some_and(|most| self.search.prover.solver.asked > self.asked_before + most);
        if is_over { Err(self.too_many()) } else { Ok(()) }
    }

    fn too_many(&self) -> Error {
        self.limits.passed(self.search.prover.spec, self.search.version)
    }
}
