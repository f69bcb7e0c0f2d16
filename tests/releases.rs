//! Releases whose specs are separate files.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::process::Command;

use common::{Folder, Run, each, texts};
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

const ZONES: [&str; 4] = ["home", "eu", "world", "moon"];

#[derive(Clone)]
struct Release {
    zones: Vec<&'static str>,
    range: [i64; 2],
    /// This zone takes nothing heavier than this.
    rule: (&'static str, i64),
    threshold: i64,
}

impl Release {
    fn random(rng: &mut Rng) -> Self {
        let mut zones = rng.choose_multiple(ZONES[1..].iter().copied(), 2);
        zones.truncate(rng.usize(1..=2));
        zones.push("home");
        rng.shuffle(&mut zones);
        let rule = (*rng.choice(&zones).unwrap(), rng.i64(5..12));
        Self { zones, range: [rng.i64(0..3), rng.i64(6..10)], rule, threshold: rng.i64(0..10) }
    }

    fn text(&self, name: &str, declared: &str) -> String {
        let Self { zones, range: [low, high], rule: (zone, most), threshold } = self;
        format!(
            "enum Zone {{ {} }} input zone: Zone input {name}: {declared} in {low}..={high}
             assume zone != {zone} || {name} <= {most}
             version {name} {{ if {name} <= {threshold} {{ return 4 }} return zone == home ? 8 : 15 }}",
            zones.join(", ")
        )
    }

    fn run(&self, (zone, kg): (&str, i64)) -> Option<i64> {
        let is_allowed = self.zones.contains(&zone)
            && (self.range[0]..=self.range[1]).contains(&kg)
            && (zone != self.rule.0 || kg <= self.rule.1);
        let far = if zone == "home" { 8 } else { 15 };
        is_allowed.then_some(if kg <= self.threshold { 4 } else { far })
    }
}

fn input<'a>(values: &'a Value, name: &str) -> (&'a str, i64) {
    (values["zone"].as_str().unwrap(), values[name].as_i64().unwrap())
}

#[test]
fn verdicts_between_two_files_agree_with_every_input() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (old, other) = (Release::random(rng), Release::random(rng));
        let new = match seed % 4 {
            0 => Release { threshold: other.threshold, ..old.clone() },
            1 => Release { range: other.range, ..old.clone() },
            2 => Release { threshold: old.threshold, ..other },
            _ => other,
        };
        let texts = [old.text("kg", "int"), new.text("mass", "u8 was kg")];
        let all = || iproduct!(ZONES, 0..10);
        let suite = all().filter(|&it| old.run(it).is_some()).step_by(3).collect_vec();
        let rows = suite.iter().map(|(zone, kg)| format!("{zone}{kg}x,{zone},{kg}\n")).join("");
        let folder = Folder::new().with("old.pdt", &texts[0]).with("new.pdt", &texts[1]);
        let (folder, shown) =
            (folder.with("t.csv", format!("id,zone,kg\n{rows}")), texts.join("\n"));

        let run = folder.pdt("diff new.pdt --old old.pdt --format json");
        let differs = |it| old.run(it).zip(new.run(it)).is_some_and(|(a, b)| a != b);
        let entered = |it| old.run(it).is_none() && new.run(it).is_some();
        let left = |it| old.run(it).is_some() && new.run(it).is_none();
        let diff = run.json();
        assert_eq!(
            diff["verdict"],
            if all().any(differs) { "different" } else { "same" },
            "{shown}"
        );
        assert!(each(&diff["differences"]).all(|it| differs(input(&it["inputs"], "mass"))));
        let [came, went] = ["entered", "left"].map(|it| each(&diff["domain"][it]).collect_vec());
        assert_eq!([!came.is_empty(), !went.is_empty()], [all().any(entered), all().any(left)]);
        assert!(came.iter().all(|it| entered(input(&it["example"], "mass"))), "{shown}");
        assert!(went.iter().all(|it| left(input(&it["example"], "kg"))), "{shown}");

        let refined = folder.json("refine new.pdt --old old.pdt --tests t.csv");
        assert_eq!(refined["impact"]["obsolete"], suite.iter().filter(|&&it| left(it)).count());
        let tests = each(&refined["tests"]).filter(|it| it["inputs"]["zone"].is_string());
        let tests = tests.map(|it| input(&it["inputs"], "mass")).collect_vec();
        assert_eq!(tests.iter().any(|&it| entered(it)), all().any(entered), "{shown}");
        assert_eq!(tests.iter().any(|&it| differs(it)), all().any(differs), "{shown}");
    }
}

#[test]
fn a_suite_is_carried_through_three_releases() {
    let folder = Folder::new();
    let [first, second, third] = [2024, 2025, 2026].map(|year| format!("specs/levy/{year}.pdt"));
    folder
        .pdt(&format!("refine {second} --old {first} --tests specs/levy/suite.csv -o a.csv"))
        .exits(0);
    let refine = format!("refine {third} --old {first} --old {second} --tests a.csv --minimal");
    let report = folder.json(&format!("{refine} -o b.csv"));
    assert_eq!(texts(&report["releases"], "verdict"), ["same", "different", "different"]);
    assert_eq!(report["domain"]["left"], json!([]), "a rule on a new input keeps no old one out");
    let suite = folder.read("b.csv");
    assert!(suite.starts_with("id,paid,buyer,completed,first_home,expected,note,linked,sold\n"));
    assert!(suite.contains("\nstarter,280000,resident,2024-06-28,yes,0.00,full relief,,\n"));
    folder.pdt(&format!("coverage {third} --tests b.csv --fail-under 100")).exits(0);
}

#[test]
fn the_earlier_release_can_be_a_git_revision() {
    let text = |high: u8| format!("input kg: int in 1..={high} version v {{ return kg * 2 }}");
    let folder = Folder::new().with("s.pdt", text(20));
    for arguments in ["init", "add s.pdt", "-c user.name=pdt -c user.email=pdt@invalid commit -m 1"]
    {
        Run::of(Command::new("git").current_dir(folder.path("")).args(arguments.split(' ')))
            .exits(0);
    }
    folder.pdt("diff s.pdt --old HEAD:s.pdt").exits(0).prints("the same result");
    let folder = folder.with("s.pdt", text(30));
    folder.pdt("diff s.pdt --old HEAD:s.pdt").exits(1).prints("which is where `kg <= 20`");
    folder.pdt("diff s.pdt --old HEAD:t.pdt").exits(2).says("t.pdt");
}
