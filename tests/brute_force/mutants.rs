//! Mutants: what is killed and what is harmless.

use serde_json::Value;

use crate::case::{Case, NEW, list, race};
use crate::interpreter::run;
use crate::random_spec::{numbers, set_number};
use crate::suites::points_of;
use crate::tree::{Expr, Logic, Node, Version, Walk};

const FAMILIES: [&[&str]; 2] = [&["<", "<=", ">", ">=", "==", "!="], &["+", "-", "*", "/", "%"]];

/// The oracle's own mutants: each number off by one, each other operator, and each dropped negation.
fn mutants(version: &Version) -> Vec<Version> {
    let mut all = Vec::new();
    for (at, number) in numbers(version).into_iter().enumerate() {
        for step in [1, -1] {
            all.push(version.clone());
            set_number(all.last_mut().unwrap(), at, number + step);
        }
    }
    for wanted in 0.. {
        let (mut mutant, mut count) = (version.clone(), 0..);
        Walk(|node: Node| match node {
            // The oracle's Booleans and colours are numbers, so it leaves their `==` alone.
            Node::Expr(Expr::Binary(_, operator, _)) if !["==", "!="].contains(operator) => {
                let (own, family) =
                    (*operator, FAMILIES.into_iter().find(|it| it.contains(operator)));
                for &other in family.into_iter().flatten().filter(|&&it| it != own) {
                    *operator = if count.next() == Some(wanted) { other } else { operator };
                }
            }
            Node::Decision(decision) => {
                if let Logic::Not(inner) = &decision.logic
                    && count.next() == Some(wanted)
                {
                    decision.logic = *inner.clone();
                }
            }
            _ => {}
        })
        .version(&mut mutant);
        if count.start <= wanted {
            break;
        }
        all.push(mutant);
    }
    all
}

/// The command's answer. A mutant can be undecided where its loop passes the bound.
fn ask(case: &Case, command: &str, flags: &str) -> Value {
    let answer = case.run(command, &format!("new --mutants {flags}"));
    assert!(matches!(answer.code, Some(0 | 3)), "{}", answer.stderr);
    answer.json()
}

#[test]
fn a_generated_suite_kills_each_of_the_oracle_s_mutants_that_any_input_kills() {
    race(12, |case| {
        let suite = points_of(case, &ask(case, "generate", "--minimal")["tests"], &[]);
        for (at, mutant) in mutants(&case.spec.versions[NEW]).iter().enumerate() {
            let kills = |point: usize| {
                let own = &case.runs[NEW][point];
                !own.faults()
                    && run(mutant, &case.spec.inputs, &case.domain[point]).differs_from(own)
            };
            // The oracle knows nothing past a loop's bound, where pdt goes on.
            let goes_on =
                |point: usize| run(mutant, &case.spec.inputs, &case.domain[point]).is_past_bound();
            assert!(
                suite.iter().any(|&it| kills(it) || goes_on(it)) || !case.points().any(kills),
                "mutant {at}: {mutant:?}"
            );
        }
    });
}

#[test]
fn the_solver_s_verdicts_are_those_of_running_every_input() {
    race(12, |case| {
        case.random_suite();
        let few = ask(case, "coverage", "--tests suite.csv --adopt");
        case.write_suite(&case.domain);
        let all = ask(case, "coverage", "--tests suite.csv --adopt");
        let generated = ask(case, "generate", "--adopt");
        let [few, all, generated] = [&few, &all, &generated].map(|it| list(&it["mutants"]["list"]));
        assert_eq!([few.len(), generated.len()], [all.len(); 2]);
        for ((few, all), generated) in few.iter().zip(all).zip(generated) {
            let is_killable = all["status"] == "killed";
            let is_past_bound =
                generated["reason"].as_str().is_some_and(|it| it.contains("limits"));
            assert!(
                generated["status"] == if is_killable { "killed" } else { "harmless" }
                    || is_past_bound,
                "{generated} {all}"
            );
            assert!(
                ["killed", "survived"].contains(&few["status"].as_str().unwrap()) == is_killable
                    || is_past_bound,
                "{few} {all}"
            );
            if let Some(example) = few.get("example") {
                case.assert_result(NEW, case.point(&example["inputs"]), &example["expected"]);
            }
        }
    });
}
