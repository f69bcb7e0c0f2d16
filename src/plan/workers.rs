//! A plan for several parallel workers, each within the budget.
//!
//! The best choice for their pooled time is an upper bound, and is then assigned to workers by list
//! scheduling. The plan is optimal only if that loses nothing. A worker runs all that its tests
//! require, so a prerequisite may run on several.

use std::cmp::Reverse;
use std::time::Instant;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::choice::Chooser;
use super::explanation::credits;
use super::order::by_value;
use super::prerequisites::Prerequisites;
use super::scale::Scale;
use super::{Basis, Candidate, Method, OverBudget, PlanStatus, Request, Selection, balance, total};
use crate::language::model::Number;

/// Costing each test with its prerequisites only tightens the bound, so it is safe to stop after
/// this many steps.
const MOST_SIZING_STEPS: usize = 5_000_000;

/// What one worker runs.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub chosen: Vec<bool>,
    pub cost: Number,
}

/// Which of the workers that have room gets a test.
#[derive(Clone, Copy)]
enum Rule {
    /// The one that already runs most of its prerequisites, and on a tie the least loaded.
    Together,
    /// Like `Together`, but on a tie the most loaded (best fit), which leaves the largest gaps.
    Tight,
    /// The one that would finish first.
    Soonest,
}

pub(super) fn share(
    request: &Request<'_>,
    prerequisites: &Prerequisites,
) -> Result<Selection, OverBudget> {
    let tests = request.tests;
    let scheduler = Scheduler { request, prerequisites };
    let starts = scheduler.starts()?;
    let pool = &request.budget * Number::from(request.workers);
    let placeable = scheduler.without_oversized(&pool);
    let pooled = Request { tests: &placeable, budget: pool, ..*request };
    let chooser = Chooser::new(&pooled, prerequisites)?;
    let ideal = match request.method {
        Method::Optimal => chooser.best()?.0,
        Method::Greedy => chooser.greedy()?,
    };
    let weigh = |shares: Vec<Share>| {
        let chosen = (0..tests.len()).map(|test| shares.iter().any(|share| share.chosen[test]));
        (chooser.weigh(chosen.collect(), ideal.bound.clone(), PlanStatus::BestFound), shares)
    };
    let deal = |(start, rule): &(Vec<Share>, Rule), order: &[usize]| {
        weigh(scheduler.fill(start.clone(), order, *rule))
    };
    let mut valuable = by_value(tests);
    valuable.retain(|&test| !tests[test].worth.is_zero());
    let mut by_worth = valuable.clone();
    by_worth.sort_by_key(|&test| (Reverse(&tests[test].worth), test));
    let (mut choice, mut shares) = deal(&starts[0], &by_worth);
    let mut baseline = None;
    if request.method == Method::Optimal {
        baseline = Some(choice.clone());
        let credits = credits(request, &ideal);
        let covering: Vec<usize> =
            (0..tests.len()).filter(|&test| !credits[test].is_empty()).collect();
        let wanted: Vec<usize> =
            valuable.iter().copied().filter(|&test| ideal.chosen[test]).collect();
        let orders = [
            [scheduler.largest_first([&covering[..], &wanted].concat()), valuable.clone()].concat(),
            [scheduler.largest_first(covering), wanted, valuable].concat(),
        ];
        let attempts =
            orders.iter().flat_map(|order| starts.iter().map(move |start| (start, order)));
        // In reverse, so that the first attempt, which is the best balanced, wins a tie.
        for (dealt, its_shares) in attempts.rev().map(|(start, order)| deal(start, order)) {
            if dealt.rank() >= choice.rank() {
                (choice, shares) = (dealt, its_shares);
            }
        }
    }
    for wanted in [choice.chosen.clone(), ideal.chosen.clone()] {
        let (spread, its_shares) = weigh(scheduler.spread(&wanted));
        let is_better = (spread.rank(), Reverse(longest(&its_shares)))
            >= (choice.rank(), Reverse(longest(&shares)));
        if is_better && longest(&its_shares) <= Some(&request.budget) {
            (choice, shares) = (spread, its_shares);
        }
    }
    if choice.coverage() != ideal.coverage() {
        // The true optimum may cover less than the pooled plan and have more worth, so the pooled
        // bound does not hold.
        choice.bound = total(tests.iter().map(|test| &test.worth));
    }
    choice.bound = choice.bound.max(choice.worth.clone());
    if ideal.status == PlanStatus::Heuristic || choice.rank() == ideal.rank() {
        choice.status = ideal.status;
    }
    let mut reach = None;
    if request.targets.is_some() {
        // What is enough for one worker is enough for several.
        let alone = Request { budget: pooled.budget.clone(), ..*request };
        reach = Chooser::new(&alone, prerequisites)?.best()?.1;
        reach.iter_mut().for_each(|reach| reach.budget_is_least = false);
    }
    // Numbered by their tests' ids, so that the numbers do not depend on the order of the list.
    shares.sort_by_cached_key(|share| {
        let ids = tests
            .iter()
            .zip(&share.chosen)
            .filter(|it| *it.1)
            .map(|it| &it.0.id)
            .sorted()
            .collect_vec();
        (ids.is_empty(), ids)
    });
    Ok(Selection { choice, baseline, reach, shares })
}

pub(crate) fn longest(shares: &[Share]) -> Option<&Number> {
    shares.iter().map(|share| &share.cost).max()
}

struct Scheduler<'a> {
    request: &'a Request<'a>,
    prerequisites: &'a Prerequisites,
}

impl Scheduler<'_> {
    /// Schedules the tests that must run by each rule, and keeps the schedules that fit. Never
    /// empty.
    fn starts(&self) -> Result<Vec<(Vec<Share>, Rule)>, OverBudget> {
        let Request { tests, workers, budget, .. } = self.request;
        let must_run =
            self.largest_first((0..tests.len()).filter(|&test| tests[test].must_run).collect());
        let dealt = |rule, limit: &Number| {
            let idle = Share { chosen: vec![false; tests.len()], cost: Number::ZERO };
            let mut shares = vec![idle; *workers];
            let fits = must_run.iter().all(|&test| self.place(&mut shares, test, rule, limit));
            fits.then_some((shares, rule))
        };
        let rules = [Rule::Together, Rule::Tight, Rule::Soonest];
        let starts: Vec<_> = rules.into_iter().filter_map(|rule| dealt(rule, budget)).collect();
        if !starts.is_empty() {
            return Ok(starts);
        }
        let mut forced = vec![false; tests.len()];
        self.prerequisites.closure(must_run, &mut forced);
        let shares = self.spread(&forced);
        match longest(&shares).filter(|&needed| needed > budget) {
            Some(needed) => Err(OverBudget { needed: needed.clone() }),
            None => Ok(vec![(shares, Rule::Soonest)]),
        }
    }

    /// Divides the `wanted` tests evenly, whatever the budget. Tests that share a prerequisite stay
    /// together, unless they are more than one worker's part.
    fn spread(&self, wanted: &[bool]) -> Vec<Share> {
        let Request { tests, workers, .. } = *self.request;
        let idle = Share { chosen: vec![false; tests.len()], cost: Number::ZERO };
        let mut shares = vec![idle; workers];
        let wanted = wanted.iter().positions(|&is_wanted| is_wanted).collect_vec();
        let (whole, group) =
            (total(wanted.iter().map(|&it| &tests[it].cost)), self.components(&wanted));
        let ordered = self.largest_first(wanted);
        let units = ordered.chunk_by(|&a, &b| group[a] == group[b]);
        let units = units.map(|unit| (unit, total(unit.iter().map(|&it| &tests[it].cost))));
        let (large, small): (Vec<_>, Vec<_>) =
            units.partition(|it| &it.1 * Number::from(workers) > whole);
        for &test in large.iter().flat_map(|it| it.0) {
            self.place(&mut shares, test, Rule::Soonest, &whole);
        }
        let amounts = small
            .iter()
            .map(|it| &it.1)
            .chain(shares.iter().map(|it| &it.cost))
            .cloned()
            .collect_vec();
        let scale = Scale::of(&amounts);
        let mut sizes = amounts.iter().map(|amount| scale.up(amount)).collect_vec();
        let loads = sizes.split_off(small.len());
        for ((unit, cost), worker) in small.into_iter().zip(balance::assign(&sizes, loads)) {
            unit.iter().for_each(|&test| shares[worker].chosen[test] = true);
            shares[worker].cost += cost;
        }
        shares
    }

    /// For each test, a label of its connected component among the prerequisites of `members`.
    fn components(&self, members: &[usize]) -> Vec<usize> {
        let mut is_member = vec![false; self.request.tests.len()];
        members.iter().for_each(|&test| is_member[test] = true);
        let mut groups = UnionFind::<usize>::new(is_member.len());
        for (test, needed) in self.prerequisites.pairs().filter(|it| is_member[it.0 as usize]) {
            groups.union(test as usize, needed as usize);
        }
        groups.into_labeling()
    }

    /// Offers each test in `order` to the workers, for as long as the time limit allows.
    fn fill(&self, mut shares: Vec<Share>, order: &[usize], rule: Rule) -> Vec<Share> {
        let started = Instant::now();
        for &test in order.iter().take_while(|_| started.elapsed() < self.request.time_limit) {
            self.place(&mut shares, test, rule, &self.request.budget);
        }
        shares
    }

    /// Gives `test` and what it requires to one worker, unless none has room.
    fn place(&self, shares: &mut [Share], test: usize, rule: Rule, limit: &Number) -> bool {
        if shares.iter().any(|share| share.chosen[test]) {
            return true;
        }
        let offers = shares.iter_mut().filter_map(|share| {
            let added = self.missing(test, &mut share.chosen).0;
            let finish = &share.cost + &added;
            (finish <= *limit).then_some((added, finish, share))
        });
        let best = offers.min_by(|(added, finish, _), (other_added, other_finish, _)| match rule {
            Rule::Together => (added, finish).cmp(&(other_added, other_finish)),
            Rule::Tight => (added, other_finish).cmp(&(other_added, finish)),
            Rule::Soonest => finish.cmp(other_finish),
        });
        let Some((_, finish, share)) = best else { return false };
        self.prerequisites.closure([test], &mut share.chosen);
        share.cost = finish;
        true
    }

    /// The cost and the number of the tests that `test` would add to `chosen`.
    fn missing(&self, test: usize, chosen: &mut [bool]) -> (Number, usize) {
        let group = self.prerequisites.closure([test], chosen);
        group.iter().for_each(|&test| chosen[test] = false);
        (total(group.iter().map(|&test| &self.request.tests[test].cost)), group.len())
    }

    /// The tests, where any that is too large for one worker is given a cost above the whole
    /// `pool`.
    fn without_oversized(&self, pool: &Number) -> Vec<Candidate> {
        let mut tests = self.request.tests.to_vec();
        let (mut nothing, mut steps) = (vec![false; tests.len()], 0);
        for (index, test) in tests.iter_mut().enumerate() {
            let (cost, size) = match steps {
                ..MOST_SIZING_STEPS => self.missing(index, &mut nothing),
                _ => (test.cost.clone(), 0),
            };
            steps += size;
            if cost > self.request.budget {
                test.cost = Number::from(pool.floor() + 1);
            }
        }
        tests
    }

    /// Sorts `wanted` by connected component of the prerequisites, costliest component and test
    /// first.
    fn largest_first(&self, mut wanted: Vec<usize>) -> Vec<usize> {
        let tests = self.request.tests;
        let members =
            self.prerequisites.closure(wanted.iter().copied(), &mut vec![false; tests.len()]);
        let group = self.components(&members);
        let mut costs = vec![Number::ZERO; tests.len()];
        members.into_iter().for_each(|test| costs[group[test]] += &tests[test].cost);
        wanted.sort_by_key(|&test| {
            // A set-up follows its tests, so that it goes where they do.
            let is_set_up = tests[test].basis == Basis::SetUp;
            (Reverse(&costs[group[test]]), group[test], is_set_up, Reverse(&tests[test].cost))
        });
        wanted
    }
}
