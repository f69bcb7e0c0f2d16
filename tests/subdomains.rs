//! The default subdomains at size, their weights, and the values of their tests.

mod common;

use common::{Folder, each, spec, texts};
use serde_json::{Value, json};

fn alarms(count: usize) -> Folder {
    let inputs: String = (0..count).map(|at| format!("input x{at}: int in 0..=99\n")).collect();
    let code: String = (1..count).map(|at| format!("if x{at} > 50 {{ n += 1 }}\n")).collect();
    spec(&format!(
        "{inputs}const LIMIT = 50
         version v1 {{ let n = 0\n if x0 > LIMIT {{ n += 1 }}\n{code} return n }}
         version v2 like v1 {{ const LIMIT = 60 }}"
    ))
}

const MOVED: &str = "input x: int in 0..=99
version v1 { if x > 49 { return 1 } return 0 }
version v2 { if x > 89 { return 1 } return 0 }";

#[test]
fn decisions_in_a_row_add_subdomains_and_share_tests() {
    let folder = alarms(30);
    let partition = &folder.json("partition s.pdt v1")["partitions"][0];
    assert_eq!(
        (each(&partition["subdomains"]).count(), &partition["overlapping"]),
        (60, &json!(true))
    );
    assert_eq!(partition["subdomains"][0]["name"], "line 33, `x0 > LIMIT` is true");
    let refine = &folder.json("analyze s.pdt")["refine"];
    assert_eq!((each(&refine["tests"]).count(), &refine["after"]["min"]), (3, &json!(1.0)));
    folder
        .pdt("partition s.pdt v1 --paths --max-subdomains 100")
        .exits(2)
        .says("drop any `--paths`");
}

#[test]
fn the_grid_names_rows_and_columns_and_has_those_at_risk_first() {
    let grid = spec(MOVED).pdt("reuse s.pdt --grid").exits(0).stdout;
    let expected = [
        r#"v1 \ v2,"P1: line 3, `x > 89` is true","P2: line 3, `x > 89` is false""#,
        r#""P1: line 2, `x > 49` is true",0.5,0.5"#,
        r#""P2: line 2, `x > 49` is false",0,1"#,
        "Reusability,0.5,1",
    ];
    assert_eq!(grid.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_large_matrix_works_out_only_the_columns_at_risk() {
    let pair = &alarms(60).json("reuse s.pdt v1 v2")["pairs"][0];
    let at_risk: Vec<&Value> =
        each(&pair["targets"]).filter(|it| it["probability"] != 1.0).collect();
    assert_eq!(
        (&pair["trimmed"], at_risk.len(), &at_risk[0]["id"]),
        (&json!(true), 1, &json!("P1"))
    );
    // Every row but `x0 <= 50` meets that column, and each of the others lists one row.
    assert_eq!(each(&pair["matrix"]).count(), 119 + 119);
}

#[test]
fn a_profile_gives_the_weights_and_says_where_it_is_thin() {
    let rows =
        |values: std::ops::Range<u32>| values.map(|x| format!("{x},a\n")).collect::<String>();
    let folder = spec(MOVED)
        .with("many.csv", format!("X,note\n{}500,out of range\n", rows(50..100)))
        .with("few.csv", format!("x,note\n{}", rows(0..55)))
        .with("other.csv", "y\n1\n");
    let run = folder.pdt("reuse s.pdt v1 v2 --profile many.csv --format json").exits(0);
    let target = run.says("without 1 row outside").json()["pairs"][0]["targets"][0].take();
    let [low, figure, high] =
        [&target["interval"][0], &target["probability"], &target["interval"][1]]
            .map(|it| it.as_f64().unwrap());
    assert!(
        (figure - 0.2).abs() < 1e-6 && (0.11..0.12).contains(&low) && (0.33..0.34).contains(&high)
    );
    let thin = &folder.json("reuse s.pdt v1 v2 --profile few.csv")["pairs"][0];
    assert_eq!((&thin["too_few_rows"], &thin["min"]), (&json!(["P1"]), &json!(0.5)));
    folder.pdt("reuse s.pdt --profile other.csv").exits(2).says("no column `x`");
}

#[test]
fn an_estimate_is_marked_and_its_interval_holds_the_truth() {
    let folder = spec(
        "input a, b: int in 0..=9
         version v1 { return 0 }
         version v2 { if a + b > 14 { return 1 } return 0 }",
    );
    let interval = &folder.json("reuse s.pdt v1 v2")["pairs"][0]["targets"][0]["interval"];
    assert!(interval[0].as_f64() < Some(0.1) && Some(0.1) < interval[1].as_f64(), "{interval}");
    folder.pdt("reuse s.pdt v1 v2").prints("≈").prints("is an estimate");
}

#[test]
fn new_tests_stay_near_a_typical_value_or_an_existing_test() {
    let folder = spec(
        "input breaths: int in 0..=60 typical 16
         input temp: decimal(1) in 30..=43 typical 36.8
         version v { if breaths > 24 { return 1 } if temp < 35 { return 2 } return 0 }",
    )
    .with("t.csv", "id,breaths,temp\nwell,12,37.2\n");
    let inputs = |rest: &str| {
        let tests = folder.json(&format!("generate s.pdt {rest}"))["tests"].take();
        each(&tests)
            .map(|it| format!("{} {}", it["inputs"]["breaths"], it["inputs"]["temp"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(inputs(""), ["25 36.8", "16 34.0", "16 36.8"]);
    assert_eq!(inputs("--tests t.csv"), ["12 37.2", "25 37.2", "12 34.0"]);
    spec("input x: int in 0..=9 typical 12").pdt("check s.pdt").exits(2).says("s.pdt:1");
}

#[test]
fn cuts_take_one_line_outside_check_and_are_grouped_by_input_in_it() {
    let folder = spec(
        "input x, y: int
         category sign { low: x < 0, high: otherwise }
         version v { if x > 5 { return 1 } if y > 1 { return 2 } if x > 2 { return 3 } return 0 }",
    );
    let warned = folder.pdt("partition s.pdt").exits(0).stderr;
    assert_eq!(warned.trim(), "warning: 3 conditions cut cells; `pdt check` shows where");
    let expected = json!(["`x > 5`, `x > 2` cut cells of `x`", "`y > 1` cuts a cell of `y`"]);
    assert_eq!(folder.json("check s.pdt")["warnings"], expected);
}

#[test]
fn a_set_of_strings_has_the_cells_and_tests_of_a_set_of_numbers() {
    let counts = |ty: &str, [a, b, c]: [&str; 3]| {
        let folder = spec(&format!(
            "input p, q: {ty} in {{{a}, {b}, {c}}}
             assume p != q
             category one {{ a: p == {a}, b: p == {b}, c: otherwise }}
             category two {{ a: q == {a}, b: q == {b}, c: otherwise }}
             version v {{ if p == {c} || q == {a} {{ return 1 }} return 0 }}"
        ));
        let tests = folder.json("generate s.pdt")["tests"].take();
        (folder.json("cells s.pdt")["cells"].take(), texts(&tests, "purpose").join(" "))
    };
    assert_eq!(counts("string", [r#""x""#, r#""y""#, r#""z""#]), counts("int", ["1", "2", "3"]));
}

#[test]
fn a_lone_version_is_analysed_for_what_to_add() {
    let folder = spec("input x: int\nversion v { if x > 0 { return 1 } return 0 }");
    folder.pdt("analyze s.pdt --budget 1").exits(0).prints("2 added").prints("Run 1 of 2 tests");
}
