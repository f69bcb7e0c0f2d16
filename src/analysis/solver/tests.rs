//! Checks the solver against brute force, over many questions so that its caches are exercised.

use std::time::Duration;

use fastrand::Rng;

use super::{Prover, Verdict};
use crate::analysis::symbolic::{Cut, ValueSet};
use crate::language::model::Value;

const TESTS: [&str; 20] = [
    "x + y > 9",
    "abs(x - 4) < y",
    "x == 2 * y",
    "max(x, y) - min(x, y) == 3",
    "(x > 3 ? 1 : 2) + (y > 6 ? 4 : 0) == 5",
    "x % 3 == y / 4",
    "y < x",
    "x + y <= 12",
    "x + y + 1 == 10",
    "y + x - 0.5 < 9",
    "x - 2 <= y",
    "y + 2 == x",
    "x * y > 100",
    "s == \"ab\"",
    "s == \"\"",
    "starts_with(s, \"a\")",
    "contains(s, \"b\")",
    "len(s) > 1",
    "len(s) == x",
    "(ends_with(s, \"a\") ? x : y) > 5",
];

fn formula(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return format!("{}({})", ["", "!"][rng.usize(..2)], TESTS[rng.usize(..TESTS.len())]);
    }
    let operator = ["&&", "&&", "||"][rng.usize(..3)];
    format!("({} {operator} {})", formula(rng, depth - 1), formula(rng, depth - 1))
}

#[test]
fn no_input_meets_what_the_solver_rules_out() {
    let texts = ["", "a", "b", "c", "aa", "ab", "ba", "cc", "ca", "aba", "abb", "bcb", "acc"];
    let pairs = (0..100).map(|at| [at / 10, at % 10].map(Value::whole));
    let inputs = pairs
        .flat_map(|[x, y]| texts.map(|text| [x.clone(), y.clone(), Value::String(text.into())]));
    let (inputs, mut counts): (Vec<_>, _) = (inputs.collect(), [0; 2]);
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let choices: Vec<String> =
            (0..16).map(|at| format!("c{at}: {}", formula(&mut rng, at % 3))).collect();
        let spec = crate::language::check::spec(&format!(
            "input x: int in 0..10 input y: int in 0..10 input s: string category c {{ {} }}",
            choices.join(", ")
        ));
        let mut prover = Prover::new(&spec, Duration::from_secs(10)).unwrap();
        let tests = spec.categories[0].choices.iter().filter_map(|choice| choice.test.as_ref());
        let tests: Vec<_> = tests.collect();
        for _ in 0..25 {
            let (mut region, mut left) = (prover.domain(), Vec::from_iter(&inputs));
            for _ in 0..5 {
                let test = tests[rng.usize(..tests.len())];
                let term = prover.predicate(test).unwrap();
                let verdict = region.add(&mut prover.solver, term);
                let mut satisfying = left.iter().filter(|inputs| spec.holds(test, &inputs[..]));
                match verdict {
                    Verdict::No => {
                        assert_eq!(satisfying.next(), None, "seed {seed}: {}", test.text)
                    }
                    Verdict::Yes => {
                        assert!(spec.holds(test, &region.witness()[..3]), "{}", test.text);
                        left = satisfying.copied().collect();
                    }
                    Verdict::Unknown => continue,
                }
                counts[usize::from(verdict == Verdict::Yes)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 80), "{counts:?}");
}

#[test]
fn a_region_with_many_holes_holds_just_the_values_left() {
    let spec = crate::language::check::spec("input x: int in 0..400");
    let mut prover = Prover::new(&spec, Duration::from_secs(10)).unwrap();
    let (mut region, mut rng) = (prover.domain(), Rng::with_seed(1));
    let (mut left, mut earlier) = (Vec::from_iter(0..400), Vec::new());
    let mut refused = 0;
    for _ in 0..600 {
        let (start, is_inside) = (rng.i32(0..400), rng.u8(..3) == 0);
        let range = start..start + rng.i32(1..4);
        let ends = [range.start, range.end].map(|end| Cut::below(end.into()));
        let term = prover.terms().within(0, &ValueSet::between(Some(&ends[0]), Some(&ends[1])));
        let term = prover.terms().is(term, is_inside);
        earlier.push((region.mark(), left.clone()));
        left.retain(|value| range.contains(value) == is_inside);
        let verdict = region.add(&mut prover.solver, term);
        assert_eq!(verdict, if left.is_empty() { Verdict::No } else { Verdict::Yes });
        refused += usize::from(left.is_empty());
        let example = region.example(&mut prover.solver)[0].small_whole().unwrap();
        assert!(left.is_empty() || left.contains(&(example as i32)), "{example}");
        if is_inside || left.is_empty() || rng.u8(..8) == 0 {
            let (mark, before) = earlier.pop().unwrap();
            region.undo(prover.terms(), mark);
            left = before;
        }
    }
    assert!(refused > 20, "{refused}");
}
