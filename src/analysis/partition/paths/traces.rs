//! What a criterion looks at in a trace, and the subdomain that each trace belongs to.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::coverage::{Criterion, Metric, Recorder};
use crate::language::model::{Conditions, DecisionId, Program, Seen};

/// In a larger decision, C/DC looks only at the evaluated conditions.
pub(super) const MAX_FULL_VECTOR: usize = 4;

/// One evaluation, as the criterion sees it, and the node that it leads to.
type Edge = (Conditions, DecisionId, usize);

#[derive(Default)]
struct Node {
    /// Sorted, true before false.
    edges: SmallVec<[Edge; 2]>,
    subdomain: Option<usize>,
}

/// A trie of a version's traces.
pub(super) struct Traces {
    metric: Metric,
    nodes: Vec<Node>,
    /// Under unique-cause, for each decision, the vectors that belong to a feasible pair.
    pub(super) pair_vectors: Vec<FxHashSet<Box<[Seen]>>>,
    pub(super) count: usize,
}

impl Traces {
    pub(super) const START: usize = 0;

    pub(super) fn new(program: &Program, metric: Metric) -> Self {
        let pair_vectors = vec![FxHashSet::default(); program.decisions.len()];
        Self { metric, nodes: vec![Node::default()], pair_vectors, count: 0 }
    }

    fn edge(&self, from: usize, decision: DecisionId, looked_at: &[Seen]) -> Result<usize, usize> {
        self.nodes[from]
            .edges
            .binary_search_by(|(seen, own, _)| seen.iter().cmp(looked_at).then(own.cmp(&decision)))
    }

    #[inline]
    fn step(&self, from: usize, decision: DecisionId, looked_at: &[Seen]) -> Option<usize> {
        let edges = &self.nodes[from].edges[..];
        let edge = match (looked_at, edges.len()) {
            (&[only], ..=2) => {
                edges.iter().find(|edge| edge.0[..] == [only] && edge.1 == decision)?
            }
            _ => &edges[self.edge(from, decision, looked_at).ok()?],
        };
        Some(edge.2)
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

    /// A recorder for everything that goals and subdomains depend on.
    pub fn recorder(&self) -> Recorder {
        let is_cdc = self.metric.criterion == Criterion::Cdc;
        Recorder::new(self.metric).with_skipped_up_to(if is_cdc { MAX_FULL_VECTOR } else { 0 })
    }

    /// The subdomain of a run that did not fault, if its trace is listed.
    pub fn subdomain_of(&self, program: &Program, run: &Recorder) -> Option<usize> {
        let (mut node, mut reduced) = (Self::START, Vec::new());
        for (decision, mut seen) in run.evaluations() {
            reduced.clear();
            if self.metric.criterion == Criterion::Branch {
                let outcome = program.decisions[decision]
                    .logic
                    .short_circuit(&mut |at| seen[at].evaluated().ok_or(()))
                    .ok()?;
                reduced.push(Seen::of(outcome));
                seen = &reduced;
            } else if self.metric.needs_skipped()
                && seen.len() > 1
                && !self.pair_vectors[decision].contains(seen)
            {
                reduced.extend(seen.iter().map(|seen| seen.without_skipped_value()));
                seen = &reduced;
            }
            node = self.step(node, decision, seen)?;
        }
        self.nodes[node].subdomain
    }
}
