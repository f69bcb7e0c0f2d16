//! What a planner knows, version by version, of the runs that a replay lets it see.

use std::ops::Range;

use super::candidate::{add_set_ups, assumed_cost, estimate_risks, recorded_cost};
use super::nearness::Names;
use super::{Basis, Candidate, Evidence, Replay, Run};
use crate::language::model::Number;

/// A test that ran in some version.
#[derive(Clone)]
pub(super) struct Entrant {
    pub test: u32,
    /// The positions of that version's runs in the test's record.
    pub runs: Range<u32>,
    pub failed: bool,
    /// Whether it had run before and never failed.
    pub is_unbroken: bool,
    pub cost: f64,
}

pub(super) struct Learner<'a> {
    replay: &'a Replay<'a>,
    names: Option<&'a Names>,
    evidence: Vec<Evidence>,
    /// Each test's latest runs with a time, and the cost that they give.
    costs: Vec<(Vec<Run>, Option<Number>)>,
    /// For each version so far, the tests that were seen to fail.
    failed: Vec<Vec<usize>>,
}

impl<'a> Learner<'a> {
    pub fn new(replay: &'a Replay<'a>, names: Option<&'a Names>) -> Self {
        let tests = replay.history.tests.values();
        let costs: Vec<_> = tests.map(|record| (Vec::new(), record.cost.clone())).collect();
        Self {
            replay,
            names,
            evidence: vec![Evidence::default(); costs.len()],
            costs,
            failed: Vec::new(),
        }
    }

    /// Takes in the next version, of which it sees only these tests.
    pub fn learn<'e>(&mut self, seen: impl Iterator<Item = &'e Entrant>) {
        let mut failed = Vec::new();
        for entrant in seen {
            let (test, Range { start, end }) = (entrant.test as usize, entrant.runs.clone());
            let record = &self.replay.history.tests[test];
            let runs = &record.runs[start as usize..end as usize];
            self.evidence[test] = self.evidence[test].with(runs);
            let (timed, cost) = &mut self.costs[test];
            timed.extend(runs.iter().filter(|run| run.nanoseconds().is_some()));
            timed.drain(..timed.len().saturating_sub(super::candidate::RECENT_DURATIONS));
            *cost = recorded_cost(record, timed, self.replay.unit);
            failed.extend(entrant.failed.then_some(test));
        }
        self.failed.push(failed);
    }

    /// The tests of the next version with their risks, and then their set-ups.
    pub fn candidates(&self, version: u32, entrants: &[Entrant]) -> Vec<Candidate> {
        let Replay { history, unit, default_cost, .. } = self.replay;
        let tests = || entrants.iter().map(|entrant| entrant.test as usize);
        let assumed = assumed_cost(tests().map(|test| &self.costs[test].1), default_cost.as_ref());
        let candidate = |(listed, test): (u32, usize)| {
            let mut candidate = Candidate {
                id: history.tests.keys()[test].clone(),
                basis: Basis::Risk,
                cost: self.costs[test].1.as_ref().unwrap_or(&assumed).clone(),
                listed,
                ..Candidate::default()
            };
            candidate.weigh_evidence(self.evidence[test], version);
            candidate
        };
        let mut all: Vec<Candidate> = (0..).zip(tests()).map(candidate).collect();
        let past = (0..).zip(&self.failed);
        let past =
            past.filter_map(|(at, failed)| Some((&history.changes.get(&at)?[..], &failed[..])));
        let near =
            self.names.zip(history.changes.get(&version)).map(|(it, paths)| it.near(paths, past));
        let near = |at: usize| Some(near.as_ref()?[entrants[at].test as usize]);
        estimate_risks(&mut all, &self.evidence, version, near);
        add_set_ups(
            &mut all,
            tests().map(|test| Some(&history.tests[test])),
            (history, version),
            unit,
        );
        all
    }
}
