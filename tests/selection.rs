//! A plan for workers, and in each runner's syntax.

mod common;

use common::{Folder, each, texts};
use serde_json::json;

/// A report in which each class and name takes a second.
fn ran(cases: &[(&str, &str)]) -> Folder {
    let case = |(class, name): &(&str, &str)| {
        format!("<testcase classname='{class}' name='{name}' time='1'/>")
    };
    let cases: String = cases.iter().map(case).collect();
    Folder::new().with("r.xml", format!("<testsuite>{cases}</testsuite>"))
}

const ALL: &str = "plan --history r.xml --next --budget 100% --emit";

#[test]
fn each_runner_gets_its_own_syntax() {
    for (runner, cases, expected) in [
        (
            "pytest",
            [("t.test_a.TestB", "c[1.5 x]"), ("-m", "d")],
            "t/test_a.py::TestB::c[1.5 x]\n./-m.py::d\n",
        ),
        ("nextest", [("p::it", "a::b"), ("p::it", "c)")], "not none()\n"),
        ("gtest", [("On/Suite", "A/0"), ("Suite", "B")], "--gtest_filter=On/Suite.A/0:Suite.B\n"),
        ("ctest", [("a (b)", "a (b)"), ("c.*", "c.*")], "a (b)\nc.*\n"),
        ("go", [("p", "TestA/x+[1]"), ("p", "TestB")], "^TestA$/^x\\+\\[1\\]$|^TestB$\n"),
        ("maven", [("a.B$C", "d(int)[1]"), ("a.E", "adds up")], "a.B#d\na.B$C#d\na.E\n"),
        ("list", [("a", "b c"), ("", "d")], "a::b c\nd\n"),
    ] {
        assert_eq!(ran(&cases).pdt(&format!("{ALL} {runner}")).exits(0).stdout, expected);
    }
}

#[test]
fn an_empty_plan_is_never_an_empty_filter_and_says_why() {
    for (runner, expected) in [
        ("pytest", "--collect-only\n-qq\n"),
        ("nextest", "not test(=b)\n"),
        ("gtest", "--gtest_filter=-*\n"),
        ("ctest", "(no test is selected)\n"),
        ("go", "^$\n"),
        ("maven", "pdt.NoTestIsSelected\n"),
        ("list", ""),
    ] {
        let (folder, plan) =
            (ran(&[("a", "b")]), format!("plan --history r.xml --budget 9 --emit {runner}"));
        folder.pdt(&plan).exits(2).says("would run no test");
        let run = folder.pdt(&format!("{plan} --strict-budget"));
        assert_eq!(run.exits(0).says("pass `--next`").stdout, expected);
    }
}

#[test]
fn what_a_runner_cannot_express_is_reported() {
    ran(&[("a", "b*")]).pdt(&format!("{ALL} gtest")).exits(2).says("cannot escape");
    ran(&[("a", "b&#10;-x")]).pdt(&format!("{ALL} pytest")).exits(2).says("line break");
    let twins = ran(&[("p", "TestA"), ("q", "TestA")]);
    twins.pdt("plan --history r.xml --next --budget 1s --emit go").says("also runs 1 test");
    let ids: String = (0..2000).map(|number| format!("{number:080}\n")).collect();
    let long = Folder::new().with("s.csv", format!("id\n{ids}"));
    let plan = "plan --tests s.csv --budget 100% --emit nextest";
    long.pdt(plan).exits(2).says("-o selection.toml");
    long.pdt(&format!("{plan} -o s.toml")).exits(0);
    assert_eq!(long.read("s.toml").matches("test(=").count(), 2000);
}

#[test]
fn workers_share_a_plan_and_each_runs_its_prerequisites() {
    let suite = "id,cost,requires\nsetup,1,\na,4,setup\nb,4,setup\nlong,6,\n";
    let folder = Folder::new().with("s.csv", suite);
    let plan = "plan --tests s.csv --budget 5 --workers 2";
    let workers =
        json!([{"tests": ["setup", "a"], "cost": 5}, {"tests": ["setup", "b"], "cost": 5}]);
    assert_eq!(folder.json(plan)["workers"], workers);
    folder.pdt(&format!("{plan} --emit list -o t.txt")).exits(0).prints("This plan is optimal");
    assert_eq!([folder.read("t-1.txt"), folder.read("t-2.txt")], ["setup\na\n", "setup\nb\n"]);
    assert_eq!(folder.pdt(&format!("{plan} --emit list --worker 2")).stdout, "setup\nb\n");
    folder.pdt(&format!("{plan} --emit list")).exits(2).says("--worker K");
    let forced = folder.with("s.csv", "id,cost,must_run\na,3,1\nb,3,1\nc,3,1\n");
    forced.pdt(plan).exits(2).says("--budget 6");
}

#[test]
fn plans_for_workers_are_sound_against_every_assignment() {
    const SIZE: usize = 7;
    let mut dice = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let tests: [(u64, u64, usize); SIZE] = std::array::from_fn(|test| {
            (dice.u64(0..7), dice.u64(0..9), if dice.bool() { test } else { dice.usize(..SIZE) })
        });
        let rows = tests
            .iter()
            .enumerate()
            .map(|(test, (cost, worth, needs))| format!("{test},{cost},{worth},{needs}\n"));
        let suite = format!("id,cost,worth,requires\n{}", rows.collect::<String>());
        let budget = dice.u64(0..12);
        let folder = Folder::new().with("s.csv", &suite);
        let plan = folder.json(&format!("plan --tests s.csv --budget {budget} --workers 2"));
        let members =
            |set: usize| (0..SIZE).filter(move |test| set >> test & 1 == 1).map(|test| tests[test]);
        let is_valid = |&set: &usize| {
            members(set).all(|(.., needs)| set >> needs & 1 == 1)
                && members(set).map(|(cost, ..)| cost).sum::<u64>() <= budget
        };
        let worth = |set| members(set).map(|(_, worth, _)| worth).sum::<u64>();
        let valid: Vec<usize> = (0..1 << SIZE).filter(is_valid).collect();
        let best =
            valid.iter().flat_map(|a| valid.iter().map(move |b| worth(a | b))).max().unwrap();
        let bit = |id: &str| 1usize << id.parse::<usize>().unwrap();
        let shares: Vec<usize> = each(&plan["workers"])
            .map(|worker| each(&worker["tests"]).map(|id| bit(id.as_str().unwrap())).sum())
            .collect();
        assert!(shares.iter().all(is_valid), "{suite}");
        assert_eq!(
            shares[0] | shares[1],
            texts(&plan["selected"], "id").into_iter().map(bit).sum::<usize>()
        );
        assert_eq!(plan["worth"], worth(shares[0] | shares[1]), "{suite}");
        assert!(plan["bound"].as_u64().unwrap() >= best, "{suite}");
        assert!(plan["status"] != "optimal" || plan["worth"] == best, "{suite}");
    }
}
