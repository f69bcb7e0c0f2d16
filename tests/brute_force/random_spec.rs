//! Random specs over a few small inputs.

use fastrand::Rng;

use crate::random_code::{COMPARISONS, Coder};
use crate::tree::{Category, Expr, Input, Kind, Logic, Node, Spec, Version, Walk};

/// Its domain may be empty.
pub fn spec(rng: &mut Rng) -> Spec {
    let inputs = inputs(rng);
    let assumptions = (0..rng.usize(..5) / 2).map(|_| Coder::new(rng, &inputs).logic(2, 1));
    let assumptions = assumptions.collect();
    let categories: Vec<_> = (0..rng.usize(0..=4)).map(|_| category(rng, &inputs)).collect();
    let tests = categories.iter().flat_map(|category| &category.choices);
    let mut familiar: Vec<Expr> =
        tests.flat_map(|(test, _)| test).flat_map(Logic::conditions).cloned().collect();
    familiar.extend(Coder::new(rng, &inputs).logic(2, 0).conditions().into_iter().cloned());
    let version = |rng: &mut Rng| {
        let mut coder = Coder::new(rng, &inputs);
        coder.familiar.clone_from(&familiar);
        coder.version()
    };
    let old = version(rng);
    let new = if rng.u8(..5) == 0 { version(rng) } else { mutated(rng, old.clone()) };
    Spec { inputs, assumptions, categories, versions: [old, new].map(numbered) }
}

/// The new version differs from the old by up to three numbers, each on a line of its own.
pub fn edited_spec(rng: &mut Rng) -> Spec {
    let mut spec = spec(rng);
    spec.versions[1] = spec.versions[0].clone();
    let (count, mut lines) = (numbers(&spec.versions[0]).len(), Vec::new());
    for at in rng.choose_multiple(0..count, 3) {
        let (mut edited, number) = (spec.clone(), numbers(&spec.versions[1])[at]);
        set_number(&mut edited.versions[1], at, number + if number < 0 { -1 } else { 1 });
        let line = changed_line(&spec, &edited);
        if !lines.contains(&line) {
            lines.push(line);
            spec = edited;
        }
    }
    spec
}

/// Those of the body, in the order of the text.
pub fn numbers(version: &Version) -> Vec<i64> {
    let mut numbers = Vec::new();
    Walk(|node: Node| {
        if let Node::Expr(Expr::Number(number)) = node {
            numbers.push(*number);
        }
    })
    .block(&mut version.body.clone());
    numbers
}

pub fn set_number(version: &mut Version, at: usize, value: i64) {
    let mut next = 0..;
    Walk(|node: Node| {
        if let Node::Expr(Expr::Number(number)) = node
            && next.next() == Some(at)
        {
            *number = value;
        }
    })
    .block(&mut version.body);
}

/// The first line on which their texts differ, from 1.
pub fn changed_line(one: &Spec, other: &Spec) -> usize {
    let [one, other] = [one, other].map(crate::text::spec);
    one.lines().zip(other.lines()).position(|(a, b)| a != b).unwrap() + 1
}

/// Inputs tied by linear assumptions and categories, often in a chain, and no code to speak of.
pub fn linear_spec(rng: &mut Rng) -> Spec {
    let count = rng.usize(3..=5);
    let inputs: Vec<Input> = (0..count).map(|at| int_input(rng, &format!("x{at}"), 3)).collect();
    let comparison = |rng: &mut Rng, at: usize| {
        let multiple = |rng: &mut Rng, at: usize| {
            let factor = rng.choice([1, 1, 1, 1, 1, -1, 2, -3]).unwrap();
            Expr::Variable(format!("x{}", at % count)).with("*", Expr::Number(factor))
        };
        let mut left = multiple(rng, at);
        if rng.u8(..4) == 0 {
            left = left.with("+", multiple(rng, at + 2));
        }
        let right = multiple(rng, at + 1).with("+", Expr::Number(rng.i64(-1..=1)));
        Logic::Condition(left.with(rng.choice(COMPARISONS).unwrap(), right))
    };
    let assumptions = (0..rng.usize(..3)).map(|at| comparison(rng, 2 * at)).collect();
    let category = |at: usize| {
        let test = match rng.u8(..5) {
            0 => Logic::Or(comparison(rng, at).into(), comparison(rng, at).into()),
            _ => comparison(rng, at),
        };
        let when = (rng.u8(..6) == 0).then(|| comparison(rng, at + 1));
        Category { when, choices: vec![(Some(test), 1), (None, 1)] }
    };
    let categories = (0..count + 3).map(category).collect();
    Spec { inputs, assumptions, categories, versions: Default::default() }
}

fn int_input(rng: &mut Rng, name: &str, widest: i64) -> Input {
    let low = rng.i64(-2..=1);
    let declared = rng.choice([None, None, Some("-100..=100"), Some("-5..")]).unwrap();
    Input { name: name.to_owned(), kind: Kind::Int, low, high: low + rng.i64(2..=widest), declared }
}

fn inputs(rng: &mut Rng) -> Vec<Input> {
    let ints = ["x", "y", "z"].into_iter().take(rng.usize(1..=3));
    let mut inputs: Vec<Input> = ints.map(|name| int_input(rng, name, 5)).collect();
    for name in ["a", "b", "c"].into_iter().take(rng.usize(0..=4 - inputs.len())) {
        inputs.push(Input {
            name: name.to_owned(),
            kind: Kind::Bool,
            low: 0,
            high: 1,
            declared: None,
        });
    }
    if rng.u8(..3) == 0 {
        let name = "colour".to_owned();
        inputs.push(Input { name, kind: Kind::Colour, low: 0, high: 2, declared: None });
    }
    inputs
}

/// Its choices leave no gap and never overlap, but some may be empty.
fn category(rng: &mut Rng, inputs: &[Input]) -> Category {
    let (low, width, has_when) = (rng.i64(-1..=2), rng.i64(0..=1), rng.u8(..4) == 0);
    let (form, closed) = (rng.u8(..4), rng.bool());
    let mut coder = Coder::new(rng, inputs);
    let when = has_when.then(|| coder.logic(1, 0));
    let tests = match form {
        0 => vec![Some(coder.logic(1, 1)), None],
        1 => {
            let (first, second) = (coder.logic(1, 0), coder.logic(2, 0));
            let second = Logic::And(Logic::Not(first.clone().into()).into(), second.into());
            vec![Some(first), Some(second), None]
        }
        _ => {
            let subject =
                if form == 2 { coder.int(0) } else { coder.int(0).with("-", coder.int(0)) };
            let below = subject.clone().with("<", Expr::Number(low));
            let above = closed.then(|| subject.clone().with(">", Expr::Number(low + width)));
            let between = Expr::Between(subject.into(), low, low + width);
            [Some(below), Some(between), above].map(|test| test.map(Logic::Condition)).into()
        }
    };
    Category { when, choices: tests.into_iter().map(|test| (test, rng.u32(1..=3))).collect() }
}

fn numbered(mut version: Version) -> Version {
    let mut next = 0..;
    Walk(|node: Node| {
        if let Node::Decision(decision) = node {
            decision.id = next.next().unwrap();
        }
    })
    .version(&mut version);
    version
}

/// Changes one node, if the one drawn or any after it can be changed.
fn mutated(rng: &mut Rng, mut version: Version) -> Version {
    let mut nodes = 0;
    Walk(|_: Node| nodes += 1).version(&mut version);
    let (mut to_pass, mut is_done) = (rng.usize(..nodes), false);
    Walk(|node: Node| match to_pass {
        0 => is_done = is_done || mutate(rng, node),
        _ => to_pass -= 1,
    })
    .version(&mut version);
    version
}

fn mutate(rng: &mut Rng, node: Node) -> bool {
    match node {
        Node::Expr(Expr::Number(number)) => *number += if *number < 0 { -1 } else { 1 },
        Node::Expr(Expr::Binary(_, operator @ ("<" | "<=" | ">" | ">="), _)) => {
            *operator = rng.choice(COMPARISONS).unwrap();
        }
        Node::Logic(logic) => {
            *logic = match logic.clone() {
                Logic::And(left, right) if rng.bool() => Logic::And(right, left),
                Logic::And(left, right) => Logic::Or(left, right),
                Logic::Or(left, right) if rng.bool() => Logic::Or(right, left),
                Logic::Or(left, right) => Logic::And(left, right),
                Logic::Not(operand) => *operand,
                Logic::Condition(_) => return false,
            };
        }
        _ => return false,
    }
    true
}
