//! The figures of Dong, Lau and Lin's case study, computed from `specs/focal_length.pdt`.

mod common;

use std::collections::BTreeSet;

use common::{Folder, each, pdt, texts};
use serde_json::Value;

const SPEC: &str = "specs/focal_length.pdt";

/// Table 1, in the paper's order. `*` is every choice, and `[34]` either of two.
const TABLE_1: [&str; 4] = [
    "[34]***X 112*X 121*X 12211 12212 1222X 122[34]X 211*X 212*X 221*X 22211 22212 2222X 222[34]X 111*X",
    "4***X 3***X 111*X 112*X 121*X 1223X 1224X 12211 12212 1222X 211*X 212*X 221*X 2223X 2224X 22211 22212 2222X",
    "*11*X *12*X *21*X *223X *224X 422[12]X 322[12]X 1222X 2222X 12211 12212 22211 22212",
    "*11*X *12*X *21*X 422*X 322*X [12]223X [12]224X 1222X 2222X 12211 12212 22211 22212",
];

fn members(pattern: &str) -> BTreeSet<String> {
    let (mut cells, mut rest) = (vec!["P".to_owned()], pattern);
    for all in ["1234", "12", "12", "1234", "12"] {
        let (marks, after) = rest
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .unwrap_or(rest.split_at(1));
        let marks = if marks == "*" { all } else { marks };
        cells = cells
            .iter()
            .flat_map(|cell| marks.chars().map(move |mark| format!("{cell}{mark}")))
            .collect();
        rest = after;
    }
    cells.into_iter().collect()
}

fn json(command: &str, arguments: &str) -> Value {
    Folder::new().json(&format!("{command} {SPEC} {arguments}"))
}

fn lowest(report: &Value) -> Vec<f64> {
    each(&report["pairs"])
        .filter_map(|pair| pair["min"].as_f64())
        .map(|min| (min * 1e4).round() / 100.0)
        .collect()
}

#[test]
fn there_are_80_cells_and_nothing_to_warn_of() {
    assert_eq!(json("cells", "")["cells"], "80");
    assert_eq!(
        pdt(&format!("check {SPEC} --deny-warnings")).exits(0).prints("The spec is sound").stderr,
        ""
    );
}

#[test]
fn the_versions_have_the_papers_counts() {
    for (criterion, counts) in
        [("branch", [11, 11, 9, 9]), ("cdc", [15, 18, 13, 13]), ("mcdc", [15, 18, 13, 13])]
    {
        let report = json("partition", &format!("--criterion {criterion}"));
        let found: Vec<usize> = each(&report["partitions"])
            .map(|version| each(&version["subdomains"]).count())
            .collect();
        assert_eq!(found, counts, "{criterion}");
        let sizes: Vec<String> = each(&report["partitions"])
            .map(|version| format!("{}/{}", version["decisions"], version["conditions"]))
            .collect();
        assert_eq!(sizes, ["10/12", "10/15", "8/11", "8/11"]);
    }
}

#[test]
fn subdomains_have_the_members_of_table_1() {
    for criterion in ["cdc", "mcdc"] {
        let report = json("partition", &format!("--criterion {criterion} --notation index"));
        for (version, column) in each(&report["partitions"]).zip(TABLE_1) {
            let found = each(&version["subdomains"]).map(|subdomain| {
                each(&subdomain["patterns"]).filter_map(Value::as_str).map(str::to_owned).collect()
            });
            assert_eq!(
                found.collect::<BTreeSet<BTreeSet<String>>>(),
                column.split(' ').map(members).collect()
            );
        }
    }
}

#[test]
fn a_subdomain_reads_in_the_choices_names() {
    let subdomain = &json("partition", "V0")["partitions"][0]["subdomains"][6];
    assert_eq!(subdomain["patterns"][0], "type: convex, r1: valid, r2: valid, dir: below|above");
    assert_eq!(subdomain["condition"], "type == 0 && r1 > 0 && r2 > 0 && (dir < 0 || dir > 1)");
    assert_eq!(subdomain["example"].to_string(), r#"{"type":0,"r1":1,"r2":1,"dir":-1}"#);
}

/// The paper numbers the subdomains in another order, so they are matched by their members.
#[test]
fn the_matrix_is_table_2() {
    let partitions = json("partition", "V0 V1 --notation index");
    let paper_number = |version: usize, id: &Value| {
        let subdomain = each(&partitions["partitions"][version]["subdomains"])
            .find(|subdomain| subdomain["id"] == *id)
            .unwrap();
        let first = subdomain["patterns"][0].as_str().unwrap();
        1 + TABLE_1[version]
            .split(' ')
            .position(|pattern| members(pattern).contains(first))
            .unwrap()
    };
    let pair = &json("reuse", "V0 V1")["pairs"][0];
    let entries = each(&pair["matrix"]).map(|entry| {
        (
            paper_number(0, &entry["from"]),
            paper_number(1, &entry["to"]),
            entry["probability"].to_string(),
        )
    });
    let halves = [(1, 1), (1, 2), (7, 6), (7, 7), (14, 14), (14, 15)]
        .map(|(from, to)| (from, to, "0.5".to_owned()));
    let wholes = [
        (2, 4),
        (3, 5),
        (4, 8),
        (5, 9),
        (6, 10),
        (8, 11),
        (9, 12),
        (10, 13),
        (11, 16),
        (12, 17),
        (13, 18),
        (15, 3),
    ];
    let expected: BTreeSet<_> = wholes
        .map(|(from, to)| (from, to, "1.0".to_owned()))
        .into_iter()
        .chain(halves.clone())
        .collect();
    assert_eq!(entries.collect::<BTreeSet<_>>(), expected);
    for target in each(&pair["targets"]) {
        let is_half = halves.iter().any(|half| half.1 == paper_number(1, &target["id"]));
        assert_eq!(target["probability"], if is_half { 0.5 } else { 1.0 });
    }
}

#[test]
fn the_lowest_reusability_is_that_of_tables_4_and_5() {
    for criterion in ["cdc", "mcdc"] {
        let report = json("reuse", &format!("--criterion {criterion}"));
        assert_eq!(
            lowest(&report),
            [50.0, 6.25, 12.5, 100.0, 12.5, 25.0, 25.0, 25.0, 50.0, 25.0, 25.0, 50.0]
        );
    }
}

#[test]
fn table_3_follows_once_below_and_above_weigh_half() {
    let folder = Folder::new();
    let halve = |line: &str| {
        format!(
            "{line}{}\n",
            if line.contains("below:") || line.contains("above:") { " weight 0.5" } else { "" }
        )
    };
    let weighted: String = folder.read(SPEC).lines().map(halve).collect();
    let report =
        folder.with("weighted.pdt", weighted).json("reuse weighted.pdt --criterion branch");
    assert_eq!(
        lowest(&report),
        [100.0, 16.67, 25.0, 100.0, 16.67, 25.0, 33.33, 33.33, 66.67, 33.33, 33.33, 66.67]
    );
}

#[test]
fn the_simulation_agrees_within_sampling_error() {
    for criterion in ["branch", "cdc", "mcdc"] {
        let report = json("reuse", &format!("--criterion {criterion} --simulate 400"));
        for target in each(&report["pairs"]).flat_map(|pair| each(&pair["targets"])) {
            let [exact, simulated] =
                ["probability", "simulated"].map(|field| target[field].as_f64().unwrap());
            assert!(
                (exact - simulated).abs() <= 4.0 * (exact * (1.0 - exact) / 400.0).sqrt(),
                "{target}"
            );
        }
    }
}

#[test]
fn refining_v0_for_v1_makes_the_splits_of_table_6() {
    let report = json("refine", "V0 V1");
    assert_eq!(
        (&report["before"]["subdomains"], &report["after"]["subdomains"]),
        (&15.into(), &18.into())
    );
    let parts = each(&report["subdomains"]).filter(|part| part["id"] != part["parent"]);
    let parts: Vec<String> = parts
        .map(|part| {
            format!("{} {} {}", part["id"], part["example"]["type"], part["example"]["dir"])
        })
        .collect();
    assert_eq!(
        parts.join(", ").replace('"', ""),
        "P7-1 0 -1, P7-2 0 2, P14-1 1 -1, P14-2 1 2, P15-1 -1 0, P15-2 2 0"
    );
    assert_eq!(each(&report["tests"]).filter(|test| test["added"] == true).count(), 3);
}

#[test]
fn all_twelve_pairs_reach_full_reuse() {
    for (old, new) in
        (0..4).flat_map(|old| (0..4).map(move |new| (old, new))).filter(|(old, new)| old != new)
    {
        let folder = Folder::new();
        let report = folder.json(&format!("refine {SPEC} V{old} V{new} -o refined.csv"));
        assert_eq!(report["after"]["min"], 1.0);
        let reached = &folder
            .json(&format!("coverage {SPEC} V{new} --tests refined.csv --fail-under 100"))["subdomains"];
        assert_eq!(reached["covered"], reached["total"]);
        assert_eq!(folder.json(&format!("diff {SPEC} V{old} V{new}"))["verdict"], "same");
    }
}

#[test]
fn generated_values_are_plain() {
    let report = json("generate", "V1");
    let values = each(&report["tests"])
        .flat_map(|test| test["inputs"].as_object().unwrap().values().map(Value::to_string));
    assert_eq!(values.collect::<BTreeSet<_>>(), ["-1", "0", "1", "2"].map(String::from).into());
}

#[test]
fn a_plan_takes_the_suite_from_refine() {
    let folder = Folder::new();
    folder
        .pdt(&format!("refine {SPEC} V0 V1 --tests specs/focal_length.csv -o refined.csv"))
        .exits(0);
    let plan = folder.json(&format!("plan --tests refined.csv --spec {SPEC} --for V1 --budget 30"));
    let whole = json("analyze", "V0 V1 --tests specs/focal_length.csv --budget 30");
    assert_eq!((&plan["status"], &plan["coverage"]["reachable"]), (&"optimal".into(), &18.into()));
    assert_eq!(texts(&plan["selected"], "id"), texts(&whole["plan"]["selected"], "id"));
    // Each test has a subdomain to itself, so the best coverage takes the cheapest tests.
    let mut costs: Vec<f64> = each(&plan["selected"])
        .chain(each(&plan["left_out"]))
        .filter_map(|test| test["cost"].as_f64())
        .collect();
    costs.sort_by(f64::total_cmp);
    let most = (0..=costs.len()).rfind(|&count| costs[..count].iter().sum::<f64>() <= 30.0);
    assert_eq!(plan["coverage"]["reached"], most.unwrap());
}
