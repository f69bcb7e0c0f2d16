//! Combinations of choices, and the models of other tools.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::collections::BTreeSet;

use common::{Folder, each, spec, texts};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Plain,
    Invalid,
    Once,
}

/// Input `i` has two values for each of its choices, and each rule keeps a sum off one value.
struct Model {
    marks: Vec<Vec<Mark>>,
    rules: Vec<([usize; 2], usize, bool)>,
}

type Goal = Vec<(usize, usize)>;

impl Model {
    fn random(rng: &mut Rng) -> Self {
        let mark = |rng: &mut Rng| match rng.u8(..9) {
            0 => Mark::Invalid,
            1 => Mark::Once,
            _ => Mark::Plain,
        };
        let category = |rng: &mut Rng| {
            [Mark::Plain].into_iter().chain((0..rng.u8(1..3)).map(|_| mark(rng))).collect()
        };
        let marks: Vec<Vec<Mark>> = (0..rng.u8(3..6)).map(|_| category(rng)).collect();
        let rule = |rng: &mut Rng| {
            ([(); 2].map(|()| rng.usize(..marks.len())), rng.usize(3..8), rng.bool())
        };
        Self { rules: (0..rng.u8(..4)).map(|_| rule(rng)).collect(), marks }
    }

    fn text(&self, has_code: bool) -> String {
        let mut text = String::new();
        for (at, marks) in self.marks.iter().enumerate() {
            let choice = |(slot, mark): (usize, &Mark)| {
                let mark = ["", "invalid", "once"][*mark as usize];
                format!("c{slot}: x{at} / 2 == {slot} {mark}\n")
            };
            let choices = marks.iter().enumerate().map(choice).join("");
            text += &format!("input x{at}: int in 0..{}\n", 2 * marks.len());
            text += &format!("category x{at} {{\n{choices}}}\n");
        }
        for ([a, b], sum, is_limit) in &self.rules {
            text += &format!("assume x{a} + x{b} {} {sum}\n", if *is_limit { "<" } else { "!=" });
        }
        text + if has_code {
            "version v { if x0 == 1 && x1 > x2 { return 1 } return 0 }"
        } else {
            ""
        }
    }

    fn allows(&self, inputs: &[usize]) -> bool {
        self.rules.iter().all(|&([a, b], sum, is_limit)| {
            inputs[a] + inputs[b] < sum || !is_limit && inputs[a] + inputs[b] != sum
        })
    }

    fn marked(&self, inputs: &[usize], mark: Mark) -> Goal {
        let row = inputs.iter().map(|value| value / 2).enumerate();
        row.filter(|&(at, slot)| self.marks[at][slot] == mark).collect()
    }

    /// The combinations that a test counts for.
    fn goals(&self, inputs: &[usize], strength: usize) -> Vec<Goal> {
        let [plain, invalid, once] =
            [Mark::Plain, Mark::Invalid, Mark::Once].map(|mark| self.marked(inputs, mark));
        match (&invalid[..], &once[..]) {
            ([], []) => plain.into_iter().combinations(strength).collect(),
            ([], _) => once.into_iter().map(|it| vec![it]).collect(),
            ([own], _) => {
                let others = plain.into_iter().combinations(strength - 1);
                others.map(|others| [vec![*own], others].concat()).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn rows(suite: &Value) -> Vec<Vec<usize>> {
    let values = |test: &Value| {
        test["inputs"]
            .as_object()
            .unwrap()
            .values()
            .map(|it| it.as_u64().unwrap() as usize)
            .collect()
    };
    each(&suite["tests"]).map(values).collect()
}

#[test]
fn suites_are_legal_and_complete_against_every_input() {
    for seed in 0..36 {
        let (rng, strength) = (&mut Rng::with_seed(seed), seed as usize % 3 + 1);
        let model = Model::random(rng);
        let text = model.text(seed % 4 == 3);
        let domain = model.marks.iter().map(|it| 0..2 * it.len()).multi_cartesian_product();
        let domain: Vec<Vec<usize>> = domain.filter(|inputs| model.allows(inputs)).collect();
        let met = |rows: &[Vec<usize>]| -> BTreeSet<Goal> {
            rows.iter().flat_map(|inputs| model.goals(inputs, strength)).collect()
        };
        let own: Vec<Vec<usize>> = (0..3).map(|_| rng.choice(&domain).unwrap().clone()).collect();
        let header = (0..model.marks.len()).map(|at| format!("x{at}")).join(",");
        let lines =
            own.iter().enumerate().map(|(id, row)| format!("{id},{}", row.iter().join(",")));
        let folder = spec(&text).with("t.csv", format!("id,{header}\n{}", lines.format("\n")));

        let (feasible, had) = (met(&domain), met(&own).len());
        let found = folder.json(&format!("coverage s.pdt --tests t.csv --strength {strength}"));
        let counts = ["covered", "missed"].map(|it| &found["combinations"][it]);
        assert_eq!(counts, [had, feasible.len() - had], "{strength}\n{text}");

        for (given, kept) in [("", &[][..]), ("--tests t.csv", &own)] {
            let suite = folder.json(&format!("generate s.pdt {given} --strength {strength}"));
            let rows = rows(&suite);
            let added = rows.strip_prefix(kept).unwrap();
            assert!(added.iter().all(|it| model.allows(it)), "{text}");
            assert!(
                seed % 4 == 3 || added.iter().all(|it| model.marked(it, Mark::Invalid).len() < 2)
            );
            assert_eq!(met(&rows), feasible, "{strength}\n{text}");
            assert_eq!(suite["combinations"]["covered"], feasible.len(), "{text}");
            assert_eq!(suite["goals"]["missed"], 0, "{text}");
        }
    }
}

fn uniform(values: usize, count: usize) -> Folder {
    let lines = (0..count).map(|at| format!("P{at}: {}\n", (0..values).join(", "))).join("");
    let folder = Folder::new().with("m.pict", lines);
    folder.pdt("import m.pict -o s.pdt").exits(0);
    folder
}

#[test]
fn small_arrays_have_the_known_fewest_rows() {
    for (values, count, strength, fewest) in [(3, 4, 2, 9), (2, 10, 2, 6), (3, 4, 3, 27)] {
        let suite = uniform(values, count).json(&format!("generate s.pdt --strength {strength}"));
        assert_eq!(each(&suite["tests"]).count(), fewest);
    }
}

#[test]
fn one_suite_holds_the_pairs_and_the_goals_of_the_code() {
    let text = "input a, b, c, d: int in 0..3 category a category b category c category d
        version v { if a == 1 && b == 2 { return 1 } if c > d { return 2 } return 0 }";
    let suite =
        spec(&text.replace("0..3", "{0, 1, 2}")).json("generate s.pdt --strength 2 --minimal");
    assert_eq!([&suite["goals"]["missed"], &suite["combinations"]["missed"]], [0, 0]);
    assert!(each(&suite["tests"]).count() <= 10);
}

#[test]
fn a_pict_model_keeps_its_constraints_marks_and_sub_model() {
    let folder = Folder::new();
    folder.pdt("import specs/browsers.pict -o s.pdt").exits(0);
    let suite = folder.json("generate s.pdt");
    let inputs = || each(&suite["tests"]).map(|test| &test["inputs"]);
    assert!(inputs().all(|it| it["Browser"] != "Safari" || it["System"] == "macOS"));
    assert!(inputs().all(|it| it["Payment"] != "voucher" || it["Items"] != 50));
    let systems: BTreeSet<_> = inputs().map(|it| it["System"].as_str().unwrap()).collect();
    assert_eq!(systems.len(), 4, "both aliases take turns");
    let triple = |it: &Value| {
        format!("{} {} {}", it["Browser"], &it["System"].to_string()[..4], it["Payment"])
    };
    assert_eq!(inputs().filter(|it| it["Items"] != 0).map(triple).unique().count(), 30);
    let impossible = &suite["combinations"]["list"];
    assert!(texts(impossible, "reason").iter().all(|it| it.contains("breaks `assume")));
    folder.pdt("import specs/browsers.pict").exits(0).prints("weight 3");
}

#[test]
fn a_mistake_in_a_model_is_shown_in_its_place() {
    for (model, said) in [
        ("A: 1, 2\nIF [B] = 1 THEN [A] = 2;", "no parameter is called `B`"),
        ("A: 1, 2\n[A] = \"x\";", "`A` needs a number"),
        ("A: 1, 2\n[A] = 1", "expected `;`"),
        ("Size:\n  small. [if Big]", "no choice has the property `Big`"),
    ] {
        Folder::new().with("m.txt", model).pdt("import m.txt").exits(2).says(said).says("m.txt:2");
    }
}

#[test]
fn a_tsl_spec_has_the_frames_that_its_rules_give() {
    let model = "Parameters:
        Pattern:
            empty.   [property Empty]
            word.
            too long. [error]
        Quotes:
            none.    [if !Empty]
            double.  [if !Empty]
        File:
            present.
            several.
            huge.    [single]";
    let folder = Folder::new().with("m.tsl", model);
    folder.pdt("import m.tsl -o s.pdt").exits(0);
    // Two marked choices, and two files for each of: empty, and a word with either quotes.
    assert_eq!(each(&folder.json("cells s.pdt --frames")["list"]).count(), 8);
    assert_eq!(each(&folder.json("generate s.pdt --strength all")["tests"]).count(), 8);
}

#[test]
fn coverage_names_the_choices_that_no_test_takes() {
    let text = "input kg: int in 1..=30 category kg { light: kg <= 5, heavy: otherwise }
        version v { if kg > 2 { return 1 } return 0 }";
    let folder = spec(text).with("t.csv", "id,kg\na,1\nb,3\n");
    let unreached = json!([{"category": "kg", "choice": "heavy"}]);
    assert_eq!(folder.json("coverage s.pdt --tests t.csv")["unreached_choices"], unreached);
    folder.pdt("coverage s.pdt --tests t.csv --fail-under 100").exits(0);
    folder.pdt("coverage s.pdt --tests t.csv --fail-under 100 --strength 1").exits(1);
}

#[test]
fn boundaries_lie_at_choices_and_at_min_and_max() {
    let text = "input price: int in 0..=900 category price { low: price <= 100, high: otherwise }
        version v { return max(0, min(price, 500) - 300) }";
    let prices: BTreeSet<usize> =
        rows(&spec(text).json("generate s.pdt --boundary")).into_iter().flatten().collect();
    let edges = [0, 99, 100, 101, 299, 300, 301, 499, 500, 501, 900];
    assert!(prices.is_superset(&edges.into()), "{prices:?}");
}

#[test]
fn too_many_combinations_are_refused() {
    uniform(10, 40).pdt("generate s.pdt --strength 5").exits(2).says("over 20 million");
    uniform(10, 40).pdt("generate s.pdt --strength all").exits(2).says("over 500,000 frames");
}
