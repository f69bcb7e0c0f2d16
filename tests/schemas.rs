//! The schemas in `schemas/` are current, and describe what the commands write.
//!
//! `PDT_UPDATE=1 cargo test --test schemas` rewrites them.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::path::Path;

use common::{Folder, pdt};
use serde_json::{Value, json};

/// With faults, cuts, errors, outputs, a coupled condition, an origin and a result with no decimal.
const SPEC: &str = r#"
input x: int in 0..=20
input flag: bool
input name: string = "a"
output seen: bool = false
category size { small: x < 10, large: otherwise }
category marked when x < 10 { yes: flag, no: otherwise }
version old {
    if x > 30 { error "never" }   # @ old.c:3
    if x > 15 { error "too big" }
    if (flag && x > 2) || (!flag && x > 12) { seen = true }
    return 1.0 / (x - 7)
}
version new {
    if x > 17 || name == "b" { error "too big" }
    return 1.0 / (x + 3)
}"#;

const SUITE: &str =
    "id,x,flag,expected,cost\nA,1,true,5,1\nB,16,false,,2\nC,99,true,,1\nD,3,true,,4\n";

const RUNS: [&str; 24] = [
    "analyze s.pdt --tests t.csv --budget 5",
    "analyze s.pdt --minimal",
    "check s.pdt",
    "cells s.pdt",
    "cells specs/levy/2024.pdt --frames",
    "partition s.pdt --mcdc masking",
    "reuse s.pdt --simulate 10",
    "reuse s.pdt --tests t.csv",
    "refine s.pdt --tests t.csv",
    "refine s.pdt --minimal",
    "refine specs/levy/2025.pdt --old specs/levy/2024.pdt --strength 2",
    "generate s.pdt old --faults --boundary",
    "coverage s.pdt old --tests t.csv --criterion mcdc",
    "coverage specs/focal_length.pdt V1 --tests specs/focal_length.csv --criterion mcdc",
    "coverage specs/levy/2024.pdt --tests specs/levy/suite.csv --strength 2",
    "diff s.pdt",
    "diff specs/levy/2025.pdt --old specs/levy/2024.pdt --old specs/levy/2025.pdt",
    "diff s.pdt --tests t.csv",
    "plan --tests t.csv --spec s.pdt --budget 3",
    "plan --history specs/table1.history.csv --budget 25 --co-occurrence",
    "plan --history specs/table1.history.csv --budget 25 --method greedy",
    "plan --history specs/table1.history.csv --budget 25 --workers 2",
    "replay --history specs/table1.history.csv --budget 50%",
    "history specs/table1.history.csv",
];

/// Fields that a document may lack. The runs above must show each of them.
const OPTIONAL: &str = "after before co_occurrence combinations coupled coverage domain error expected fault greedy \
    impact mcdc more origin outputs pairs_with plan purpose reached reason releases simulated subdomain value \
    when workers";

fn command_of(run: &str) -> &str {
    run.split(' ').next().unwrap()
}

fn validate(command: &str, document: &Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:pdt", pdt(&format!("schema {command}")).exits(0).json()).unwrap();
    let schema = compiler.compile("urn:pdt", &mut schemas).unwrap();
    schemas.validate(document, schema).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_committed_copies_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas");
    let mut commands = RUNS.map(command_of).to_vec();
    commands.dedup();
    for command in &commands {
        let (path, schema) = (
            folder.join(format!("{command}.json")),
            pdt(&format!("schema {command}")).exits(0).stdout,
        );
        if std::env::var_os("PDT_UPDATE").is_some() {
            fs::write(&path, &schema).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == schema, "{command}: run with PDT_UPDATE=1");
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), commands.len());
}

#[test]
fn real_output_validates_with_all_its_optional_parts() {
    let folder = Folder::new().with("s.pdt", SPEC).with("t.csv", SUITE);
    let mut written = String::new();
    for arguments in RUNS {
        let run = folder.pdt(&format!("{arguments} --format json"));
        assert!(matches!(run.code, Some(0 | 1)), "{arguments}: {}", run.stderr);
        assert_eq!(validate(command_of(arguments), &run.json()), Ok(()), "{arguments}");
        written += &run.stdout;
    }
    let unseen = OPTIONAL.split(' ').filter(|field| !written.contains(&format!("\"{field}\":")));
    assert_eq!(unseen.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_wrong_document_fails() {
    let right = Folder::new().json("generate specs/focal_length.pdt V0");
    assert_eq!(validate("generate", &right), Ok(()));
    assert!(validate("plan", &right).is_err());
    for (place, wrong) in [
        ("/format", json!(2)),
        ("/goals/total", json!("50")),
        ("/goals/list/0/status", json!("done")),
        ("/tests/0/inputs/r1", json!({"a": 1})),
        ("/tests/0", json!({"id": "T1"})),
    ] {
        let mut document = right.clone();
        *document.pointer_mut(place).unwrap() = wrong;
        assert!(validate("generate", &document).is_err(), "{place}");
    }
}
