//! Suites and other tables, written as workbooks.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use calamine::{Data, Reader};
use common::{Folder, spec};

const SPEC: &str = "input code: string = \"x\"\ninput amount: decimal(2)\ninput big: int\ninput day: date
version v { if code == \"\" { return \"=1+1\" } if big == 12345678901234567890 { return \"007\" } return code }";
const SUITE: &str = "id;code;amount;big;day;expected;notes
007;00123;6,90;1;2025-04-01;00123;1.10
1.10;=cmd|x;0;2;2025-04-02;=cmd|x;\"two\nlines _x000D_ \u{1} \"
";

fn cells(folder: &Folder, name: &str) -> Vec<Vec<Data>> {
    let mut book = calamine::open_workbook_auto(folder.path(name)).unwrap();
    book.worksheet_range_at(0).unwrap().unwrap().rows().map(<[_]>::to_vec).collect()
}

#[test]
fn text_stays_text_and_the_suite_reads_back_the_same() {
    let folder = spec(SPEC).with("t.csv", SUITE);
    folder.pdt("generate s.pdt --tests t.csv -o t.xlsx").exits(0).prints("Kept 2 and added 2");
    let (rows, text) = (cells(&folder, "t.xlsx"), |text: &str| Data::String(text.into()));
    assert_eq!(
        rows[1],
        [
            text("007"),
            text("00123"),
            Data::Float(6.9),
            Data::Float(1.0),
            text("2025-04-01"),
            text("00123"),
            text("1.10")
        ]
    );
    assert_eq!([&rows[2][1], &rows[2][6]], [&text("=cmd|x"), &text("two\nlines _x000D_ \u{1} ")]);
    assert!(rows.iter().any(|row| row[3] == text("12345678901234567890")));
    folder.pdt("generate s.pdt --tests t.csv -o all.csv").exits(0);
    let [from_book, from_text] =
        ["t.xlsx", "all.csv"].map(|it| folder.json(&format!("generate s.pdt --tests {it}")));
    assert_eq!(from_book["tests"], from_text["tests"]);
    assert_eq!(from_book["tests"].as_array().unwrap().len(), 4);
}

#[test]
fn a_workbook_that_was_read_is_never_replaced() {
    let folder = spec(SPEC);
    folder.pdt("generate s.pdt -o t.xlsx").exits(0);
    let before = std::fs::read(folder.path("t.xlsx")).unwrap();
    for tests in ["t.xlsx", "./t.xlsx#Sheet1"] {
        folder
            .pdt(&format!("generate s.pdt --tests {tests} -o t.xlsx --force"))
            .exits(2)
            .says("which this command reads");
    }
    let folder = folder.with("book.csv", &before);
    folder
        .pdt("generate s.pdt --tests book.csv -o book.csv --force")
        .exits(2)
        .says("which this command reads");
    folder.pdt("generate s.pdt -o book.csv").exits(2).says("holds a workbook");
    folder.pdt("generate s.pdt -o t.xlsx").exits(0);
    assert!(std::fs::read(folder.path("t.xlsx")).unwrap() == before);
}

#[test]
fn only_an_untouched_workbook_with_nothing_to_lose_is_written_again() {
    let folder =
        spec(SPEC).with("t.csv", SUITE).with("theirs.xlsx", include_bytes!("fixtures/suite.xlsx"));
    folder.pdt("generate s.pdt -o theirs.xlsx").exits(2).says("holds a workbook");
    folder.pdt("generate s.pdt --tests t.csv -o t.xlsx").exits(0);
    folder.pdt("generate s.pdt -o t.xlsx").exits(2).says("the column `notes`");
    folder.pdt("generate s.pdt -o t.ods").exits(2).says("name an .xlsx or a .csv file");
    folder.pdt("report s.pdt -o r.xlsx").exits(2).says("this result is no table");
}

#[test]
fn a_matrix_has_numbers_under_its_names() {
    let folder = Folder::new();
    let grid = folder.pdt("reuse specs/focal_length.pdt V0 V1 --grid").exits(0).stdout;
    folder.pdt("reuse specs/focal_length.pdt V0 V1 --grid -o m.xlsx").exits(0);
    let rows = cells(&folder, "m.xlsx");
    assert_eq!(rows.len(), grid.lines().count());
    let last: Vec<String> = rows.last().unwrap().iter().map(Data::to_string).collect();
    assert_eq!(last.join(","), grid.lines().last().unwrap());
    assert!(rows[1][1..].iter().all(|cell| matches!(cell, Data::Float(_))));
}
