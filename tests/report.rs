//! What the HTML report says. `report_in_browser` tests how it behaves.

mod common;

use common::{Folder, pdt, spec};
use regex::Regex;
use sha2::{Digest, Sha256};

const FOCAL_LENGTH: &str =
    "specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv --budget 30";

/// The page without its tags, and with one space wherever there were any.
fn words(page: &str) -> String {
    let texts = page.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    let text = texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[track_caller]
fn assert_says(page: &str, phrases: &[&str]) {
    let words = words(page);
    for phrase in phrases {
        assert!(words.contains(phrase), "no {phrase:?} in:\n{words}");
    }
}

/// Two versions, each with 2^`count` subdomains.
fn run_of_ifs(count: usize) -> Folder {
    let inputs: String = (0..count).map(|at| format!("input x{at}: int in 0..9\n")).collect();
    let version = |name: &str, first: usize| {
        let limit = |at| if at == 0 { first } else { 4 };
        let ifs = (0..count).map(|at| format!("if x{at} > {} {{ n = n + 1 }}\n", limit(at)));
        format!("version {name} {{\n{}}}\n", ifs.collect::<String>())
    };
    spec(&format!("{inputs}output n: int\n{}{}", version("a", 4), version("b", 6)))
}

#[test]
fn opens_with_the_figures_of_analyze() {
    let folder = Folder::new();
    let analysis = folder.json(&format!("analyze {FOCAL_LENGTH}"));
    let page = folder.pdt(&format!("report {FOCAL_LENGTH}")).exits(0).stdout;
    let (answer, _) = page.split_once("<nav").unwrap();
    for fate in ["kept", "changed", "obsolete", "added"] {
        assert_says(answer, &[&format!("{} {fate}", analysis["refine"]["impact"][fate])]);
    }
    let worth = format!("for a worth of {}. This plan is optimal.", analysis["plan"]["worth"]);
    assert_says(answer, &[&worth, "give the same result for every input"]);
    assert_eq!(page.matches(r#"<table class="heat">"#).count(), 3);
    // Of the 36 matrices, 12 have more columns than fit on paper, and take two tables.
    assert_eq!(page.matches(r#"<table class="grid">"#).count(), 3 * 12 + 12);
}

#[test]
fn names_its_tools_options_and_inputs_and_is_the_same_each_time() {
    let folder = Folder::new();
    folder.pdt(&format!("report {FOCAL_LENGTH} -o a.html")).exits(0);
    folder.pdt(&format!("report {FOCAL_LENGTH} -o b.html --quiet")).exits(0);
    let page = folder.read("a.html");
    assert!(page == folder.read("b.html"));
    assert_says(&page, &[pdt("--version").stdout.trim(), "--budget 30", "--seed 0"]);
    for file in ["specs/focal_length.pdt", "specs/focal_length.csv"] {
        let digest = Sha256::digest(folder.read(file));
        let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_says(&page, &[&format!("{file} {digest}")]);
    }
}

#[test]
fn worth_against_budget_agrees_with_the_planner() {
    let folder = Folder::new();
    let subject =
        "specs/loan.pdt --tests specs/loan.csv --history specs/loan.history.csv --minimal";
    let plan = &folder.json(&format!("analyze {subject} --budget 50%"))["plan"];
    let row = format!(
        "optimal {} {} {} {}",
        plan["worth"],
        plan["coverage"]["reached"],
        plan["greedy"]["worth"],
        plan["greedy"]["reached"]
    );
    for flags in ["--budget 50%", "--budget 90%", "--budget 50% --method greedy"] {
        let page = folder.pdt(&format!("report {subject} {flags}")).exits(0).stdout;
        assert_says(&page, &[&row, "Solid with dots: the optimal plan"]);
    }
}

#[test]
fn one_version_gets_its_goals_traced() {
    let folder = spec(
        "input x: int in 0..9\ninput b: bool\nversion only {\n\
         if x > 5 && b { error \"both\" }\nif x > 20 { error \"never\" }\n}",
    )
    .with("t.csv", "id,x,b\nhigh,7,true\nlow,1,true\nout,77,true\n");
    let page = folder.pdt("report s.pdt --tests t.csv --criterion mcdc").exits(0).stdout;
    assert_says(
        &page,
        &[
            "version only",
            "2 kept",
            "1 obsolete",
            "if x > 5 ✓ && b ✗",
            "if x > 20 ∅",
            "✓ high with low",
            "✗ missed now met by",
            "∅ infeasible",
        ],
    );
}

#[test]
fn says_where_subdomains_are_not_listed_and_shows_the_rest() {
    let folder = run_of_ifs(5);
    for (flags, reason) in [
        ("--minimal", "not listed: --minimal was given"),
        ("--max-subdomains 9", "not listed: version a is over the limit of 9 subdomains"),
    ] {
        let page = folder.pdt(&format!("report s.pdt {flags}")).exits(0).stdout;
        assert_says(&page, &[reason, "suite meets 20 of 20", "if x4 > 4 ✓"]);
    }
}

#[test]
fn thousands_of_subdomains_are_summarised() {
    let page = run_of_ifs(11).pdt("report s.pdt --paths").exits(0).stdout;
    assert_says(&page, &["too large to draw", "of 2048 are shown", "A pair marked n/a"]);
    assert!(page.len() < 500_000, "{} bytes", page.len());
}

#[test]
fn a_matrix_of_a_hundred_subdomains_is_drawn_in_named_bands() {
    let page = run_of_ifs(50).pdt("report s.pdt").exits(0).stdout;
    assert_says(&page, &["The columns at risk come first", "P100 line"]);
    assert_eq!(page.matches("class=\"key\"").count(), 8);
}

#[test]
fn of_many_versions_the_pair_and_the_latest_are_shown() {
    let versions = (0..30).map(|at| format!("version v{at} {{ if x > {at} {{ error \"e\" }} }}\n"));
    let folder = spec(&format!("input x: int\n{}", versions.collect::<String>()));
    let page = folder.pdt("report s.pdt v1 v2").exits(0).stdout;
    assert_says(&page, &["→ v1 v2 v24 v25 v26 v27 v28 v29 v1", "8 of 30 are shown"]);
}

#[test]
fn says_so_where_the_solver_gave_up() {
    let folder = spec(
        "input x, y, z: int\nversion a { return 0 }\n\
         version b {\nif x*x*x + y*y*y + z*z*z == 114 { return 1 }\nreturn 0\n}",
    );
    folder.pdt("report s.pdt --timeout 50ms -o r.html").exits(3);
    assert_says(&folder.read("r.html"), &["This report is incomplete.", "? undecided"]);
}

#[test]
fn the_tables_add_up_to_the_top_and_the_plan_names_every_test() {
    let page = pdt("report specs/loan.pdt --tests specs/loan.csv --history specs/loan.history.csv --budget 22%").exits(0).stdout;
    let part = |from: &str, to: &str| page.split_once(from).unwrap().1.split_once(to).unwrap().0;
    let goals = part("208 goals in", "</table>");
    let rows = Regex::new(r#"<td class="number">(\d+) of (\d+)</td>"#).unwrap();
    let sum = |at: usize| {
        rows.captures_iter(goals).map(|it| it[at].parse::<usize>().unwrap()).sum::<usize>()
    };
    assert_eq!((sum(1), sum(2)), (157, 208));
    assert_says(
        &page,
        &[
            "157 covered, 49 missed, 2 infeasible. The added tests cover 49 more, which makes 206.",
            "70 tests for v3: 32 kept, 38 added. The plan runs 24.",
            "in 65 of 65.8 min",
            "These are 46 of the 70 tests",
        ],
    );
    let plan = part(r#"<section id="plan">"#, "</section>");
    for row in 0..70 {
        assert_eq!(
            plan.matches(&format!(r##"href="#test{row}">L{:02}<"##, row + 1)).count(),
            1,
            "{row}"
        );
    }
    assert_says(
        page.split_once("<nav").unwrap().0,
        &["Worth is the number of versions since a test last ran"],
    );
}

#[test]
fn every_test_of_a_long_suite_is_on_the_page() {
    let rows: String = (0..300).map(|at| format!("own{at},0\n")).collect();
    let folder = spec("input x: int\nversion a { if x > 0 { return 1 } }")
        .with("t.csv", format!("id,x\n{rows}"));
    let page = folder.pdt("report s.pdt --tests t.csv").exits(0).stdout;
    assert_eq!(page.matches(r#"<th scope="row">own"#).count(), 301);
}

#[test]
fn refuses_another_format() {
    pdt("report specs/focal_length.pdt -o r.csv").exits(2).says("a report is always HTML");
}
