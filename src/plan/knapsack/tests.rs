//! The solver races all subsets and a plain table on seeded random problems.

use std::time::Duration;

use fastrand::Rng;

use super::{OverBudget, Problem, Solution, Target, Way, greedy, solve, solve_covering};

const NO_LIMIT: Duration = Duration::MAX;

fn random_problem(rng: &mut Rng, items: usize, largest: u64) -> Problem {
    let cost: Vec<_> = (0..items).map(|_| rng.u64(0..=largest)).collect();
    let shape = rng.u8(0..5);
    let mut worth_of = |cost: u64| match shape {
        0 => cost,
        1 => cost + largest / 10,
        2 => rng.u64(0..3),
        _ => rng.u64(0..=largest),
    };
    let worth = cost.iter().map(|&cost| worth_of(cost)).collect();
    let budget = rng.u64(0..=cost.iter().sum::<u64>() + 1);
    Problem { worth, cost, budget, ..Problem::default() }
}

fn some_items(rng: &mut Rng, items: usize, most: usize) -> Vec<u32> {
    (0..rng.usize(0..=most)).map(|_| rng.u32(0..items as u32)).collect()
}

fn small_problem(rng: &mut Rng) -> Problem {
    let items = if rng.u8(0..40) == 0 { 15 } else { rng.usize(1..=11) };
    let largest = [3, 20, 1000, 1 << 57][rng.usize(0..4)];
    let mut problem = random_problem(rng, items, largest);
    let acyclic = rng.bool();
    for _ in 0..rng.usize(0..=items) * rng.usize(0..3) {
        let (i, j) = (rng.u32(0..items as u32), rng.u32(0..items as u32));
        problem.requires.push(if acyclic { (i.max(j), i.min(j)) } else { (i, j) });
    }
    problem.forced = some_items(rng, items, 1);
    problem
}

fn random_targets(rng: &mut Rng, items: usize) -> Vec<Target> {
    let mut targets = vec![Target::default(); rng.usize(1..10)];
    if rng.bool() {
        let homes: Vec<_> = (0..items).map(|_| rng.usize(0..targets.len())).collect();
        for (index, target) in targets.iter_mut().enumerate() {
            let list: Vec<_> = (0..items as u32).filter(|&i| homes[i as usize] == index).collect();
            target.preferred = list.iter().copied().filter(|_| rng.u8(0..3) == 0).collect();
            target.ways.push(Way { one_of_each: vec![list] });
        }
        return targets;
    }
    for target in &mut targets {
        for _ in 0..rng.usize(1..4) {
            let one_of_each = (0..rng.usize(1..3)).map(|_| some_items(rng, items, 4)).collect();
            target.ways.push(Way { one_of_each });
        }
        target.preferred = some_items(rng, items, 2);
    }
    targets
}

fn sum(values: &[u64], chosen: &[bool]) -> u64 {
    (0..values.len()).filter(|&item| chosen[item]).map(|item| values[item]).sum()
}

fn is_closed(problem: &Problem, chosen: &[bool]) -> bool {
    problem.forced.iter().all(|&item| chosen[item as usize])
        && problem.requires.iter().all(|&(i, j)| !chosen[i as usize] || chosen[j as usize])
}

fn closed_subsets(problem: &Problem) -> Vec<Vec<bool>> {
    let items = problem.worth.len();
    let subset = |bits: u32| (0..items).map(|item| bits >> item & 1 == 1).collect::<Vec<_>>();
    (0..1 << items).map(subset).filter(|chosen| is_closed(problem, chosen)).collect()
}

fn score(problem: &Problem, targets: &[Target], chosen: &[bool]) -> (usize, usize, u64) {
    let is_hit = |list: &Vec<u32>| list.iter().any(|&item| chosen[item as usize]);
    let reached =
        targets.iter().filter(|t| t.ways.iter().any(|way| way.one_of_each.iter().all(is_hit)));
    let preferred = reached.clone().filter(|target| is_hit(&target.preferred)).count();
    (reached.count(), preferred, sum(&problem.worth, chosen))
}

fn assert_feasible(problem: &Problem, solution: &Solution) {
    assert!(is_closed(problem, &solution.chosen), "{problem:?}");
    assert_eq!(solution.worth, sum(&problem.worth, &solution.chosen));
    assert_eq!(solution.cost, sum(&problem.cost, &solution.chosen));
    assert!(solution.cost <= problem.budget && solution.worth <= solution.bound, "{problem:?}");
}

/// Holds a solution to the best of `subsets`, and checks that nothing in it is spare.
fn assert_sound(problem: &Problem, targets: &[Target], subsets: &[Vec<bool>], found: &Solution) {
    assert_feasible(problem, found);
    let fitting = subsets.iter().filter(|chosen| sum(&problem.cost, chosen) <= problem.budget);
    let best = fitting.map(|chosen| score(problem, targets, chosen)).max().unwrap();
    let own = score(problem, targets, &found.chosen);
    assert!(found.bound >= best.2, "{problem:?} {targets:?}");
    assert!(!found.proved || own == best, "{own:?} {best:?} {problem:?} {targets:?}");
    for other in subsets.iter().filter(|&other| *other != found.chosen) {
        let is_part = other.iter().zip(&found.chosen).all(|(&other, &own)| own || !other);
        assert!(!is_part || score(problem, targets, other) < own, "{problem:?} {targets:?}");
    }
}

#[test]
fn solve_matches_all_subsets() {
    for seed in 0..1500 {
        let problem = small_problem(&mut Rng::with_seed(seed));
        let subsets = closed_subsets(&problem);
        let needed = subsets.iter().map(|chosen| sum(&problem.cost, chosen)).min().unwrap();
        if needed > problem.budget {
            assert_eq!(solve(&problem, NO_LIMIT), Err(OverBudget { needed }));
            assert_eq!(greedy(&problem), Err(OverBudget { needed }));
            continue;
        }
        let exact = solve(&problem, NO_LIMIT).unwrap();
        assert!(exact.proved && exact.bound == exact.worth, "seed {seed}");
        for found in [exact, solve(&problem, Duration::ZERO).unwrap(), greedy(&problem).unwrap()] {
            assert_sound(&problem, &[], &subsets, &found);
        }
    }
}

#[test]
fn solve_covering_matches_all_subsets() {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let problem = small_problem(rng);
        let targets = random_targets(rng, problem.worth.len());
        let subsets = closed_subsets(&problem);
        let reachable = score(&problem, &targets, &vec![true; problem.worth.len()]).0;
        let full = subsets.iter().filter(|chosen| score(&problem, &targets, chosen).0 == reachable);
        let full_cost = full.map(|chosen| sum(&problem.cost, chosen)).min().unwrap();
        for limit in [NO_LIMIT, Duration::ZERO] {
            let Ok(found) = solve_covering(&problem, &targets, limit) else { continue };
            assert!(limit.is_zero() || found.solution.proved && found.full_cost_proved, "{seed}");
            assert_sound(&problem, &targets, &subsets, &found.solution);
            assert!(found.full_cost >= full_cost, "seed {seed}");
            assert!(!found.full_cost_proved || found.full_cost == full_cost, "seed {seed}");
            let reached = found.reached.iter().filter(|&&reached| reached).count();
            assert_eq!(reached, score(&problem, &targets, &found.solution.chosen).0);
        }
    }
}

#[test]
fn greedy_follows_its_definition() {
    for seed in 0..500 {
        let problem = small_problem(&mut Rng::with_seed(seed));
        let Ok(found) = greedy(&problem) else { continue };
        let with = |mut chosen: Vec<bool>, items: &[u32]| {
            items.iter().for_each(|&item| chosen[item as usize] = true);
            for &(i, j) in problem.requires.iter().cycle().take(problem.requires.len().pow(2)) {
                chosen[j as usize] |= chosen[i as usize];
            }
            chosen
        };
        let mut chosen = with(vec![false; problem.worth.len()], &problem.forced);
        let mut order: Vec<_> = (0..chosen.len()).filter(|&i| problem.worth[i] > 0).collect();
        order.sort_by_key(|&item| std::cmp::Reverse(problem.worth[item]));
        for item in order {
            let larger = with(chosen.clone(), &[item as u32]);
            if sum(&problem.cost, &larger) <= problem.budget {
                chosen = larger;
            }
        }
        assert_eq!((found.chosen, found.proved), (chosen, false), "seed {seed}");
    }
}
