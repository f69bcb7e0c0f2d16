//! Compares the solver with brute force and textbook dynamic programming, on seeded random
//! problems.

use std::ops::Range;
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
    let mut targets = vec![Target::default(); rng.usize(0..10)];
    if !targets.is_empty() && rng.bool() {
        let homes: Vec<_> = (0..items).map(|_| rng.usize(0..targets.len())).collect();
        for (index, target) in targets.iter_mut().enumerate() {
            let list: Vec<_> = (0..items as u32).filter(|&i| homes[i as usize] == index).collect();
            target.is_first = rng.u8(0..3) == 0;
            target.ways.push(Way { one_of_each: vec![list] });
        }
        return targets;
    }
    for target in &mut targets {
        for _ in 0..rng.usize(1..4) {
            let one_of_each = (0..rng.usize(1..3)).map(|_| some_items(rng, items, 4)).collect();
            target.ways.push(Way { one_of_each });
        }
        target.is_first = rng.u8(0..3) == 0;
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
    let first = reached.clone().filter(|target| target.is_first).count();
    (first, reached.count(), sum(&problem.worth, chosen))
}

fn assert_feasible(problem: &Problem, solution: &Solution) {
    assert!(is_closed(problem, &solution.chosen), "{problem:?}");
    assert_eq!(solution.worth, sum(&problem.worth, &solution.chosen));
    assert_eq!(solution.cost, sum(&problem.cost, &solution.chosen));
    assert!(solution.cost <= problem.budget && solution.worth <= solution.bound, "{problem:?}");
}

/// Checks a solution against the best of `subsets`, and that nothing in it is redundant.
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
        let reachable = score(&problem, &targets, &vec![true; problem.worth.len()]).1;
        let full = subsets.iter().filter(|chosen| score(&problem, &targets, chosen).1 == reachable);
        let full_cost = full.map(|chosen| sum(&problem.cost, chosen)).min().unwrap();
        for limit in [NO_LIMIT, Duration::ZERO] {
            let Ok(found) = solve_covering(&problem, &targets, limit) else { continue };
            assert!(limit.is_zero() || found.solution.proved && found.full_cost_proved, "{seed}");
            assert_sound(&problem, &targets, &subsets, &found.solution);
            assert!(found.full_cost >= full_cost, "seed {seed}");
            assert!(!found.full_cost_proved || found.full_cost == full_cost, "seed {seed}");
            let reached = found.reached.iter().filter(|&&reached| reached).count();
            assert_eq!(reached, score(&problem, &targets, &found.solution.chosen).1);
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

/// The most worth from one `(worth, cost)` alternative of each group.
fn plain_table(groups: &[Vec<(u64, u64)>], budget: u64) -> u64 {
    let mut most = vec![0; budget as usize + 1];
    for group in groups {
        for room in (0..most.len()).rev() {
            let fitting = group.iter().filter(|&&(_, cost)| cost as usize <= room);
            let best = fitting.map(|&(worth, cost)| most[room - cost as usize] + worth).max();
            most[room] = most[room].max(best.unwrap_or(0));
        }
    }
    most[budget as usize]
}

/// Cuts the items into runs, and lists what each run's closed subsets are worth and cost.
fn runs(
    problem: &mut Problem,
    rng: &mut Rng,
    mut bonus: impl FnMut(Range<u32>, &[Vec<bool>]) -> Vec<u64>,
) -> Vec<Vec<(u64, u64)>> {
    let (longest, density) = (rng.usize(1..8), rng.usize(0..3));
    let (mut groups, mut first) = (Vec::new(), 0);
    while first < problem.worth.len() {
        let run = first..(first + rng.usize(1..=longest)).min(problem.worth.len());
        let (worth, cost) =
            (problem.worth[run.clone()].to_vec(), problem.cost[run.clone()].to_vec());
        let mut item = || rng.u32(0..run.len() as u32);
        let requires = (0..density * run.len() / 2).map(|_| (item(), item())).collect();
        let part = Problem { worth, cost, requires, ..Problem::default() };
        let offset = first as u32;
        problem.requires.extend(part.requires.iter().map(|&(i, j)| (i + offset, j + offset)));
        let subsets = closed_subsets(&part);
        let bonuses = bonus(offset..run.end as u32, &subsets);
        let totals =
            |(set, bonus): (&Vec<bool>, u64)| (sum(&part.worth, set) + bonus, sum(&part.cost, set));
        groups.push(subsets.iter().zip(bonuses).map(totals).collect());
        first = run.end;
    }
    groups
}

#[test]
fn solve_matches_a_plain_table() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let largest = rng.u64(5..80);
        let mut problem = random_problem(rng, 80, largest);
        let groups = runs(&mut problem, rng, |_, subsets| vec![0; subsets.len()]);
        let found = solve(&problem, NO_LIMIT).unwrap();
        assert_feasible(&problem, &found);
        assert_eq!(
            (found.worth, found.proved),
            (plain_table(&groups, problem.budget), true),
            "{seed}"
        );
        assert_eq!(solve(&problem, NO_LIMIT).unwrap(), found);
    }
}

#[test]
fn disjoint_targets_match_a_plain_table() {
    const FIRST: u64 = 1 << 40;
    const REACHING: u64 = 1 << 20;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut problem = random_problem(rng, 50, 40);
        problem.budget /= 2;
        let mut targets = Vec::new();
        let groups = runs(&mut problem, rng, |run, subsets| {
            let ways = vec![Way { one_of_each: vec![run.clone().collect()] }];
            targets.push(Target { ways, is_first: false });
            let ways = vec![Way { one_of_each: vec![vec![run.start]] }];
            targets.push(Target { ways, is_first: true });
            let bonus = |set: &Vec<bool>| {
                REACHING * u64::from(set.contains(&true)) + (FIRST + REACHING) * u64::from(set[0])
            };
            subsets.iter().map(bonus).collect()
        });
        let found = solve_covering(&problem, &targets, NO_LIMIT).unwrap().solution;
        assert_feasible(&problem, &found);
        let (first, reached, worth) = score(&problem, &targets, &found.chosen);
        let own = REACHING * reached as u64 + FIRST * first as u64 + worth;
        assert_eq!((own, found.proved), (plain_table(&groups, problem.budget), true), "{seed}");
    }
}

#[test]
fn a_full_table_still_proves_a_subset_sum() {
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        let cost: Vec<_> = (0..18).map(|_| rng.u64(1 << 49..1 << 50)).collect();
        let budget = cost.iter().sum::<u64>() / 2;
        let mut sums = vec![0];
        cost.iter().for_each(|cost| sums.extend(sums.clone().iter().map(|sum| sum + cost)));
        let problem = Problem { worth: cost.clone(), cost, budget, ..Problem::default() };
        let found = solve(&problem, NO_LIMIT).unwrap();
        assert_feasible(&problem, &found);
        assert!(found.proved);
        assert_eq!(Some(found.worth), sums.into_iter().filter(|&sum| sum <= budget).max());
    }
}

#[test]
fn a_long_chain_and_a_long_cycle_need_no_stack() {
    let items = 50_000;
    let requires = (1..items).map(|item| (item - 1, item)).collect();
    let (worth, cost) = (vec![2; items as usize], vec![3; items as usize]);
    let mut problem = Problem { worth, cost, requires, forced: Vec::new(), budget: 70_001 };
    assert_eq!(solve(&problem, NO_LIMIT).unwrap().bound, 46_666);
    assert_eq!(greedy(&problem).unwrap().worth, 46_666);
    problem.requires.push((items - 1, 0));
    assert_eq!(solve(&problem, NO_LIMIT).unwrap().bound, 0);
    problem.budget = u64::MAX;
    assert_eq!(solve(&problem, NO_LIMIT).unwrap().worth, 100_000);
}

#[test]
fn an_empty_problem_has_an_empty_plan() {
    let always = Target { ways: vec![Way::default()], is_first: false };
    let found =
        solve_covering(&Problem::default(), &[Target::default(), always], NO_LIMIT).unwrap();
    assert_eq!((found.reached, found.full_cost), (vec![false, true], 0));
    assert!(found.solution.proved && solve(&Problem::default(), NO_LIMIT).unwrap().proved);
}
