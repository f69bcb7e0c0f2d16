//! What a criterion looks at in a trace, and the subdomain that each trace belongs to.

use rustc_hash::FxHashSet;

use crate::coverage::{Criterion, Recorder, Standard};
use crate::model::{DecisionId, Program, Seen, Spec, Value};

/// In a larger decision, C/DC looks only at the evaluated conditions.
pub(super) const MAX_FULL_VECTOR: usize = 4;

/// One evaluation, as the criterion sees it, and the node that it leads to.
type Edge = (Box<[Seen]>, DecisionId, usize);

#[derive(Default)]
struct Node {
    /// In order: true before false.
    edges: Vec<Edge>,
    subdomain: Option<usize>,
}

/// A trace that the solver could not tell was possible.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Unlisted;

/// The traces of a version, sharing their beginnings.
pub(crate) struct Traces {
    standard: Standard,
    nodes: Vec<Node>,
    /// Under unique-cause, for each decision, the vectors that belong to a feasible pair.
    pub(super) pair_vectors: Vec<FxHashSet<Box<[Seen]>>>,
    pub(super) count: usize,
}

impl Traces {
    pub(super) const START: usize = 0;

    pub(super) fn new(program: &Program, standard: Standard) -> Self {
        let pair_vectors = vec![FxHashSet::default(); program.decisions.len()];
        Self { standard, nodes: vec![Node::default()], pair_vectors, count: 0 }
    }

    fn edge(&self, from: usize, decision: DecisionId, looked_at: &[Seen]) -> Result<usize, usize> {
        self.nodes[from]
            .edges
            .binary_search_by(|(seen, own, _)| (&**seen, *own).cmp(&(looked_at, decision)))
    }

    pub(super) fn extend(
        &mut self,
        from: usize,
        decision: DecisionId,
        looked_at: Vec<Seen>,
    ) -> usize {
        let at = self.edge(from, decision, &looked_at).unwrap_or_else(|at| {
            let new = self.nodes.len();
            self.nodes.push(Node::default());
            self.nodes[from].edges.insert(at, (looked_at.into(), decision, new));
            at
        });
        self.nodes[from].edges[at].2
    }

    pub(super) fn end_at(&mut self, node: usize) {
        self.count += usize::from(self.nodes[node].subdomain.replace(0).is_none());
    }

    /// Numbers the subdomains in the order of their traces, and says how many there are.
    pub(super) fn number(&mut self) -> usize {
        let (mut waiting, mut numbers) = (vec![Self::START], 0..);
        while let Some(next) = waiting.pop() {
            let node = &mut self.nodes[next];
            node.subdomain = node.subdomain.and_then(|_| numbers.next());
            waiting.extend(node.edges.iter().rev().map(|edge| edge.2));
        }
        self.count
    }

    pub(super) fn subdomain_at(&self, node: usize) -> Option<usize> {
        self.nodes[node].subdomain
    }

    /// A recorder that sees all that goals and subdomains depend on.
    pub fn recorder(&self) -> Recorder {
        let is_cdc = self.standard.criterion == Criterion::Cdc;
        Recorder::new(self.standard).with_skipped_up_to(if is_cdc { MAX_FULL_VECTOR } else { 0 })
    }

    /// The subdomain of a run that did not fault.
    pub fn subdomain_of(&self, program: &Program, run: &Recorder) -> Result<usize, Unlisted> {
        let (mut node, mut reduced) = (Self::START, Vec::new());
        for (decision, mut seen) in run.evaluations() {
            reduced.clear();
            if self.standard.criterion == Criterion::Branch {
                let outcome = program.decisions[decision]
                    .logic
                    .short_circuit(&mut |at| seen[at].evaluated().ok_or(Unlisted))?;
                reduced.push(Seen::of(outcome));
                seen = &reduced;
            } else if self.standard.needs_skipped()
                && seen.len() > 1
                && !self.pair_vectors[decision].contains(seen)
            {
                reduced.extend(seen.iter().map(|seen| seen.without_skipped_value()));
                seen = &reduced;
            }
            node = self.nodes[node].edges[self.edge(node, decision, seen).map_err(|_| Unlisted)?].2;
        }
        self.nodes[node].subdomain.ok_or(Unlisted)
    }

    /// Runs the inputs in the evaluator. `None` if they fault.
    pub fn run(
        &self,
        spec: &Spec,
        version: usize,
        inputs: &[Value],
    ) -> Result<Option<usize>, Unlisted> {
        let mut run = self.recorder();
        let faults = run.run(spec, version, inputs).is_fault();
        (!faults).then(|| self.subdomain_of(&spec.versions[version].program, &run)).transpose()
    }
}
