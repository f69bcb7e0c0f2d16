use std::time::Duration;

use super::{
    Candidate, History, Method, Plan, PlanStatus, Priority, Record, Request, Run, Target, Targets,
    Urgency, Verdict, Way, choose, co_occurrence, total,
};
use crate::language::model::{Number, parse_number};

fn number(text: &str) -> Number {
    parse_number(text).unwrap()
}

fn test(index: usize, worth: Number, cost: Number) -> Candidate {
    Candidate { id: index.to_string(), worth, cost, ..Candidate::default() }
}

fn plan(tests: &[Candidate], budget: &Number, targets: Option<&Targets>) -> Option<Plan> {
    let (budget, time_limit) = (budget.clone(), Duration::MAX);
    choose(&Request {
        tests,
        ties: &[],
        targets,
        budget,
        workers: 1,
        method: Method::Optimal,
        priority: Priority::First,
        time_limit,
    })
    .ok()
}

/// The most worth of any legal subset.
fn optimum(tests: &[Candidate], budget: &Number) -> Option<Number> {
    let legal = (0..1u32 << tests.len()).filter(|subset| {
        tests.iter().enumerate().all(|(index, test)| match subset >> index & 1 {
            0 => !test.must_run,
            _ => test.requires.iter().all(|needed| subset >> needed & 1 == 1),
        })
    });
    let taken =
        |subset: u32| tests.iter().enumerate().filter(move |(index, _)| subset >> index & 1 == 1);
    legal
        .filter(|&subset| total(taken(subset).map(|(_, test)| &test.cost)) <= *budget)
        .map(|subset| total(taken(subset).map(|(_, test)| &test.worth)))
        .max()
}

/// Worths and costs are multiples of 0.1, each plus a small multiple of `dust`.
fn random_suite(random: &mut fastrand::Rng, size: usize, dust: &Number) -> Vec<Candidate> {
    let one = |index| {
        let [worth, cost] = [0; 2].map(|_| {
            Number::from(random.u8(..12)) / Number::from(10) + dust * Number::from(random.u8(..3))
        });
        let requires = (0..random.usize(..5) / 2).map(|_| random.u32(..size as u32)).collect();
        Candidate { requires, must_run: random.u8(..20) == 0, ..test(index, worth, cost) }
    };
    (0..size).map(one).collect()
}

#[test]
fn random_plans_have_the_optimum_over_all_subsets() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..160 {
        let tests = random_suite(&mut random, round % 16, &Number::ZERO);
        let budget = Number::from(random.u8(..50)) / Number::from(10);
        let found = plan(&tests, &budget, None);
        assert_eq!(found.as_ref().map(|plan| plan.choice.worth.clone()), optimum(&tests, &budget));
        let Some(Plan { choice, steps, .. }) = found else { continue };
        assert_eq!((choice.status, &choice.bound), (PlanStatus::Optimal, &choice.worth));
        assert!(choice.cost <= budget);
        assert_eq!(total(steps.iter().map(|step| &tests[step.test].cost)), choice.cost);
    }
}

#[test]
fn rounding_never_breaks_the_budget_or_claims_a_false_optimum() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..400 {
        let tests = random_suite(&mut random, round % 9, &number("1e-30"));
        let budget = Number::from(random.u8(..30)) / Number::from(10);
        let (found, best) = (plan(&tests, &budget, None), optimum(&tests, &budget));
        assert_eq!(found.is_some(), best.is_some());
        let (Some(Plan { choice, .. }), Some(best)) = (found, best) else { continue };
        assert!(choice.cost <= budget && best <= choice.bound);
        assert!(choice.status == PlanStatus::BestFound || choice.worth == best);
    }
}

#[test]
fn the_most_urgent_tests_come_before_worth_in_every_subset() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..200 {
        let mut tests = random_suite(&mut random, round % 10, &Number::ZERO);
        for test in tests.iter_mut().filter(|test| !test.worth.is_zero()) {
            test.urgency = (random.u8(..3) == 0).then_some(Urgency::New);
        }
        let budget = Number::from(random.u8(..40)) / Number::from(10);
        let Some(Plan { choice, .. }) = plan(&tests, &budget, None) else { continue };
        // A bonus above all worth together ranks subsets in the same way.
        let bonus = |test: &Candidate| Number::from(100 * u32::from(test.urgency.is_some()));
        let raised =
            |test: &Candidate| Candidate { worth: &test.worth + bonus(test), ..test.clone() };
        let raised: Vec<Candidate> = tests.iter().map(raised).collect();
        let own = total(raised.iter().zip(choice.chosen).filter(|it| it.1).map(|it| &it.0.worth));
        assert_eq!((Some(own), choice.status), (optimum(&raised, &budget), PlanStatus::Optimal));
    }
}

#[test]
fn edits_come_before_coverage_and_coverage_before_worth() {
    let tests: Vec<Candidate> = [("9", "2"), ("0", "1"), ("0", "1.5"), ("0", "4")]
        .iter()
        .enumerate()
        .map(|(index, (worth, cost))| test(index, number(worth), number(cost)))
        .collect();
    let by = |tests: &[u32], is_first| Target {
        ways: vec![Way { one_of_each: vec![tests.to_vec()] }],
        is_first,
    };
    let targets = vec![by(&[2], true), by(&[1], false), by(&[3], false), by(&[], false)];
    let targets = Targets { targets, ..Targets::default() };
    let Plan { choice, steps, reach, .. } = plan(&tests, &number("2"), Some(&targets)).unwrap();
    assert_eq!(choice.chosen, [false, false, true, false]);
    assert_eq!((choice.status, &steps[0].reaches[..]), (PlanStatus::Optimal, &[0][..]));
    let reach = reach.unwrap();
    assert_eq!((reach.reachable, reach.budget, reach.budget_is_least), (2, number("6.5"), true));
}

#[test]
fn the_kept_ties_imply_exactly_the_pairs_of_the_definition() {
    let mut random = fastrand::Rng::with_seed(3);
    for (size, versions) in [(10, 2), (40, 5), (200, 8)] {
        let ran: Vec<u32> = (0..size).map(|_| random.u32(..1 << versions)).collect();
        let tests: Vec<_> = (0..size).map(|index| test(index, Number::ONE, Number::ONE)).collect();
        let record = |ran: u32| {
            let versions = (0..versions).filter(|version| ran >> version & 1 == 1);
            let runs = versions.map(|version| Run::new(version, Verdict::Passed, None)).collect();
            Record { runs, ..Record::default() }
        };
        let history = History {
            versions: (0..versions).map(|version| version.to_string()).collect(),
            tests: tests
                .iter()
                .zip(&ran)
                .map(|(test, &ran)| (test.id.clone(), record(ran)))
                .collect(),
            ..History::default()
        };
        let found = co_occurrence(&tests, &history, history.versions.len(), |_| {}).unwrap();
        let prerequisites = super::Prerequisites::new(&tests, &found.ties);
        for i in 0..size {
            let mut implied = vec![false; size];
            let count = prerequisites.closure([i], &mut implied).len();
            let defined = (0..size).map(|j| i == j || (ran[i] != 0 && ran[i] & !ran[j] == 0));
            assert_eq!(implied, defined.collect::<Vec<_>>());
            assert!(ran[i] == 0 || found.tied_costs[i] == count as f64);
        }
    }
}
