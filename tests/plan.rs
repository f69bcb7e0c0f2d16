//! `pdt plan`, from files to the plan.

mod common;

use common::{Folder, pdt};
use serde_json::{Value, json};

/// Table I of the planning paper. Its costs are made up, since the paper gives none.
const TABLE_1: &str = "plan --history specs/table1.history.csv";

fn suite(text: &str) -> Folder {
    Folder::new().with("s.csv", text)
}

fn history(text: &str) -> Folder {
    Folder::new().with("h.csv", text)
}

fn selected(plan: &Value) -> Vec<&str> {
    plan["selected"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|test| test["id"].as_str())
        .collect()
}

/// One field of every test, in the order of their ids.
fn each(plan: &Value, field: &str) -> Value {
    let lists = ["selected", "left_out"].map(|list| plan[list].as_array());
    let mut tests: Vec<&Value> = lists.into_iter().flatten().flatten().collect();
    tests.sort_by_key(|test| test["id"].as_str());
    tests.iter().map(|test| test[field].clone()).collect()
}

#[test]
fn table_1_has_the_published_worths_and_one_prerequisite() {
    let plan = Folder::new().json(&format!("{TABLE_1} --budget 100% --co-occurrence"));
    assert_eq!(each(&plan, "worth"), json!([2, 3, 0]));
    assert_eq!(plan["co_occurrence"], json!([{"test": "T2", "requires": "T3"}]));
    assert_eq!(selected(&plan), ["T1", "T3", "T2"]);
    assert_eq!(plan["selected"][1]["reason"], "required by T2");
}

#[test]
fn next_adds_a_version() {
    let plan = Folder::new().json(&format!("{TABLE_1} --budget 0 --next"));
    assert_eq!(each(&plan, "worth"), json!([3, 4, 1]));
}

#[test]
fn the_example_in_the_manual_is_real() {
    let run = pdt(&format!("{TABLE_1} --budget 25")).exits(0);
    assert!(include_str!("../docs/planning.md").contains(&run.stdout), "{}", run.stdout);
}

#[test]
fn the_optimum_stands_beside_the_greedy_choice() {
    let folder = suite("id,worth,cost\nbig,5,10\na,3,5\nb,4,5\n");
    let best = folder.json("plan --tests s.csv --budget 10");
    assert_eq!(selected(&best), ["b", "a"]);
    assert_eq!((&best["status"], &best["bound"]), (&json!("optimal"), &json!(7)));
    assert_eq!(best["greedy"], json!({"tests": 1, "worth": 5, "cost": 10}));
    let greedy = folder.json("plan --tests s.csv --budget 10 --method greedy");
    assert_eq!((selected(&greedy), &greedy["status"]), (vec!["big"], &json!("heuristic")));
}

#[test]
fn costs_add_up_exactly() {
    for (costs, budget, count) in [
        ("a,0.1\nb,0.2", "0.3", 2),
        ("a,0.1\nb,0.2", "0.2999999999999999999999", 1),
        ("a,20s\nb,20s\nc,00:00:20", "1", 3),
        ("a,1\nb,1\nc,1e40", "2", 2),
        ("a,30\nb,1m", "1.5m --cost-unit s", 2),
        ("a,1\nb,1\nc,2", "50%", 2),
        ("a,1\nb,0", "1e50", 2),
    ] {
        let plan = suite(&format!("id,cost\n{costs}"))
            .json(&format!("plan --tests s.csv --budget {budget}"));
        assert_eq!((selected(&plan).len(), &plan["status"]), (count, &json!("optimal")), "{costs}");
    }
}

#[test]
fn a_cost_comes_from_the_first_source_that_has_one() {
    let durations = [900, 900, 60, 300, 120, 240, 180].iter().enumerate();
    let log: String =
        durations.map(|(build, seconds)| format!("b,{build},pass,{seconds}\n")).collect();
    let folder = suite("id,cost\na,1\nb,\nc,\n")
        .with("h.csv", format!("test,build,result,Duration (s)\na,0,pass,6000\n{log}"));
    let command = "plan --tests s.csv --history h.csv --budget 1";
    assert_eq!(each(&folder.json(command), "cost"), json!([1, 3, 2]));
    assert_eq!(
        each(&folder.json(&format!("{command} --default-cost 30s")), "cost"),
        json!([1, 3, 0.5])
    );
    folder.pdt(command).prints("A cost of 2 min is assumed for 1 test");
}

#[test]
fn a_worth_column_overrides_the_history() {
    let plan = suite("id,test_worth\nT1,0.5\nT2,\nnew,\n")
        .json(&format!("{TABLE_1} --tests s.csv --budget 0"));
    assert_eq!(each(&plan, "worth"), json!([0.5, 3, 5]));
}

#[test]
fn prerequisites_run_first_and_worthless_tests_only_when_needed() {
    let folder = suite(
        "id,worth,requires,must_run\npay,9,log in|db,\nlog in,0,db,\ndb,0,,\nidle,0,,no\nsmoke,0,,YES\n",
    );
    let plan = folder.json("plan --tests s.csv --budget 100");
    assert_eq!(selected(&plan), ["smoke", "db", "log in", "pay"]);
}

#[test]
fn must_run_over_the_budget_names_the_budget_needed() {
    let folder = suite("id,cost,requires,must_run\na,1,b,1\nb,20s,,\n");
    folder.pdt("plan --tests s.csv --budget 1").exits(2).says("`--budget 1.34`");
    folder.pdt("plan --tests s.csv --budget 80s").exits(0).prints("must run");
}

#[test]
fn an_empty_plan_says_why() {
    history("test,V1\na,1\n")
        .pdt("plan --history h.csv --budget 5")
        .exits(0)
        .prints("pass `--next`");
    pdt(&format!("{TABLE_1} --budget 5"))
        .prints("fits the budget")
        .prints("10 min would also hold T1");
}

#[test]
fn co_occurrence_warns_when_it_ties_too_much() {
    history("test,V1\na,1\nb,1\nc,0\n")
        .pdt("plan --history h.csv --next --co-occurrence --budget 2")
        .exits(0)
        .says("ties 3 tests");
}

#[test]
fn a_log_gives_the_worths_of_its_matrix() {
    let log = "Id;Name;Cycle;Verdict\n1;T3;10;1\n2;T3;10;0\n3;T1;10;skipped\n4;T1;8;0\n5;T2;7;1\n6;T3;9;1\n";
    let folder = history(log).with("older.csv", "test,version,verdict\nT2,6,PASS\n");
    let plan = folder.json("plan --history h.csv older.csv --budget 1");
    assert_eq!(each(&plan, "worth"), json!([2, 3, 0]));
}

#[test]
fn a_doubtful_history_gets_a_question() {
    for (text, question) in [
        ("test,build,cycle,verdict\na,1,1,0\n", "`--version-column NAME`"),
        ("test,sprint,verdict\na,1,0\n", "which column holds the version?"),
        ("test,build,verdict\na,1,maybe\n", "row 2, column `verdict`: `maybe` is not a verdict"),
        ("test,V1\na,7\n", "`7` is not a verdict"),
        ("test,V1,V1\na,1,1\n", "two versions are called `V1`"),
        ("a,pass,NA\nb,fail,pass\n", "where a header should be"),
    ] {
        history(text).pdt("plan --history h.csv --budget 1").exits(2).says(question);
    }
}

#[test]
fn a_bad_suite_gets_its_place_and_a_cure() {
    for (text, place, cure) in [
        ("id\na\na\n", "s.csv, row 3, column `id`", "the first is in s.csv, row 2"),
        ("id,requires\nlogin,\nb,logn\n", "row 3, column `requires`", "did you mean `login`?"),
        ("id,cost\na,-1\n", "row 2, column `cost`: `-1` is negative", "write 0 or more"),
        ("id,worth\na,NaN\n", "row 2, column `worth`", "write a number"),
        ("id,cost\na,1:30\n", "row 2, column `cost`", "1h 30m or 1m 30s"),
        ("id;cost\na;1.234\n", "may mean 1.234 or 1234", "--decimal-mark"),
        ("key,cost\na,1\n", "s.csv, row 1", "call one `id`"),
    ] {
        suite(text).pdt("plan --tests s.csv --budget 1").exits(2).says(place).says(cure);
    }
}

#[test]
fn likely_slips_are_warned_of() {
    let folder = suite("id,cost_guess\nt1,5\n");
    let command = format!("{TABLE_1} --tests s.csv --budget 1");
    folder.pdt(&command).exits(0).says("did you mean `cost`?").says("`t1` and `T1`");
    assert_eq!(folder.pdt(&format!("{command} --quiet")).stderr, "");
}

#[test]
fn a_history_that_may_be_misread_is_warned_of() {
    for (text, warning) in [
        ("test,build,result\ncaf\u{e9},1,ok\ncafe\u{301},2,ok\n", "count as two tests"),
        ("test,build,result\na,v1,ok\nb,V1,ok\n", "count as two versions"),
        ("test,cost,V1\na,1,1\nTotal,1,1\n", "`Total` is a row of totals"),
        ("test,owner,V1\na,Kim,1\n", "`owner` holds no verdicts"),
    ] {
        history(text).pdt("plan --history h.csv --budget 1").exits(0).says(warning);
    }
}

#[test]
fn a_reader_is_shown_goals_by_their_text_and_a_script_by_their_ids() {
    let folder = Folder::new()
        .with("s.pdt", "input x: int\nversion a { if x > 0 { return 1 } return 0 }")
        .with("t.csv", "id,x\na,1\n");
    let plan = "plan --spec s.pdt --tests t.csv --minimal --budget 1";
    folder.pdt(plan).exits(0).prints("misses decision false (line 2), `x > 0` false (line 2)");
    let goals = folder.json("coverage s.pdt --tests t.csv")["goals"]["list"].clone();
    assert_eq!(folder.json(plan)["coverage"]["missed"][0], goals[1]["id"]);
}
