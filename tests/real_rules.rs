//! Dates, optional inputs and lists.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use common::{each, spec};
use jiff::ToSpan;
use jiff::civil::{Date, date};
use serde_json::json;

#[test]
fn the_solver_knows_the_calendar() {
    for (first, last) in
        [(date(1899, 12, 1), date(1900, 4, 1)), (date(2023, 12, 1), date(2024, 4, 1))]
    {
        let days: Vec<Date> = first.series(1.day()).take_while(|day| *day <= last).collect();
        type Rule = fn(&Date) -> bool;
        let cases: [(&str, Rule); 4] = [
            ("month(d) == 2 && day(d) == 29", |d| d.month() == 2 && d.day() == 29),
            ("weekday(d) == 5 && day(d) == 13", |d| d.weekday() as u8 == 5 && d.day() == 13),
            ("day(d + 1) == 1 && day(d) == 28", |d| d.days_in_month() == 28 && d.day() == 28),
            ("year(d) % 4 == 3 && d == date(year(d), 12, 31)", |d| {
                d.year() % 4 == 3 && d.day() == 31
            }),
        ];
        for (test, holds) in cases {
            let text = format!(
                "input d: date in {first}..={last} version a {{ return false }} version b {{ return {test} }}"
            );
            let diff = spec(&text).pdt("diff s.pdt --format json").json();
            assert_eq!(diff["verdict"] == "different", days.iter().any(holds), "{text}");
            let shown = each(&diff["differences"]).map(|it| it["inputs"]["d"].as_str().unwrap());
            assert!(shown.map(|it| it.parse().unwrap()).all(|day| holds(&day)), "{text}");
        }
    }
}

#[test]
fn an_age_counts_whole_years() {
    let text = "input born, today: date version v { return years(born, today) * 1000 + months(born, today) }";
    let rows =
        "id,born,today,expected\neve,2000-06-15,2018-06-14,17215\nday,2000-06-15,2018-06-15,18216
leap,2004-02-29,2005-02-28,11\nafter,2004-02-29,2005-03-01,1012\n";
    assert_eq!(
        spec(text).with("t.csv", rows).json("coverage s.pdt --tests t.csv")["notices"],
        json!([])
    );
}

#[test]
fn a_date_is_never_a_subtraction_or_a_day_that_is_not_there() {
    let code = "version v { return day >= 2025-04-01 }";
    spec(&format!("input day: int {code}")).pdt("check s.pdt").exits(2).says("cannot mix");
    spec("input day: date in 2025-02-30..").pdt("check s.pdt").exits(2).says("2025-02-30");
    let folder = spec(&format!("input day: date {code}")).with("t.csv", "id,day\na,2025-02-30\n");
    folder.pdt("coverage s.pdt --tests t.csv").exits(2).says("2025-02-30");
}

#[test]
fn an_empty_cell_is_none_and_using_none_is_a_fault() {
    let folder =
        spec("input kg: int? in 1..=9 version v { if kg == none { return -1 } return kg }");
    folder.pdt("generate s.pdt -o t.csv").exits(0);
    assert!(folder.read("t.csv").contains(",,-1\n"));
    folder.pdt("coverage s.pdt --tests t.csv --fail-under 100").exits(0);
    spec("input kg: int? version v { return kg + 1 }")
        .pdt("check s.pdt")
        .exits(1)
        .prints("kg=none");
}

#[test]
fn a_list_has_any_length_within_its_bounds() {
    let text = "input items: [int; 1..=3] in 1..=5
        version a { return sum(items) > 10 } version b { return sum(items) > 10 && len(items) == 3 }
        version c { return sum(items) > 10 && items[2] > 1 }";
    let folder = spec(text).with("t.csv", "id,items,expected\none,4,false\nall,5 5 1,true\n");
    folder.pdt("diff s.pdt a b").exits(0);
    let diff = folder.pdt("diff s.pdt b c --format json").exits(1).json();
    assert_eq!(diff["differences"][0]["inputs"]["items"], json!([5, 5, 1]));
    assert_eq!(folder.json("coverage s.pdt a --tests t.csv")["notices"], json!([]));
}

#[test]
fn pytest_gets_decimals_and_hears_of_tests_that_floats_cannot_repeat() {
    let export = "export s.pdt --tests t.csv --to pytest";
    let folder = spec("input net: decimal(2) version v { return net * 2 }");
    folder.with("t.csv", "id,net\na,10.10\n").pdt(export).exits(0).prints("[Decimal(\"10.10\")]");
    let folder = spec("input x: real version v { if x + 0.2 == 0.3 { return 1 } return 0 }");
    folder.pdt("generate s.pdt -o t.csv").exits(0);
    folder.pdt(export).exits(0).says("1 test is not safe in floats").prints("xfail");
    let folder = spec(
        "input x, y: real in 0.05..=0.9 version v { if x + y == 0.75 && x < 0.3 { return 1 } return 0 }",
    );
    folder.pdt("generate s.pdt -o t.csv").exits(0);
    assert_eq!(folder.pdt(export).exits(0).stderr, "");
}
