//! Mutants, justifications and requirement tags in imported code.

use itertools::Itertools;
use serde_json::Value;

use crate::common::each;
use crate::tools::imported;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn a_comment_in_c_tags_a_decision_with_its_requirements() {
    let code = "/* @req OTHER-1 */
    int g(int a) { return a > 1 ? 2 : 3; }
    /** Heats; or not.
     * @req ALL-1
     * More prose; with a semicolon.
     */
    int
    f(int a, int b) {
        /* @req SAFE-1, SAFE-2 as agreed in 2026 */

        if (a > 3) { return 1;
        } /* @req: R-1 R-2,
           *       R-3 */
        else if (b > 4) return 2; // @req OPS-1: 500ms at most
        // @req MODE-1
        switch (a) {
        case 0: return 5;
        case 1: return 6;
        }
        int unused; /* @req LOST-1 */
        return a == b ? 3 : 0;
    }";
    let trace = &imported(code, "").json("generate s.pdt")["requirements"];
    let link = |it: &Value| {
        format!(
            "{}: {}",
            text(&it["id"]),
            each(&it["code"]).map(|code| text(&code["text"])).join(", ")
        )
    };
    assert_eq!(
        each(&trace["list"]).map(link).collect_vec(),
        [
            "ALL-1: a > 3, b > 4, a == 0, a == 1, a == b",
            "SAFE-1: a > 3",
            "SAFE-2: a > 3",
            "OPS-1: b > 4",
            "R-1: b > 4",
            "R-2: b > 4",
            "R-3: b > 4",
            "MODE-1: a == 0, a == 1",
            "LOST-1: "
        ]
    );
}

#[test]
fn a_constant_that_the_import_folded_elsewhere_is_not_called_harmless() {
    let code = "#define TOP 42
    static const int cap[3] = {1, 2, 5};
    int f(unsigned char v, unsigned char mode) {
        int low = v > TOP ? TOP : v;
        if (v < TOP - 10) return cap[2];
        return low > 20 ? cap[mode & 1] : 0;
    }";
    let report = imported(code, "").json("generate s.pdt --mutants");
    let harmless = each(&report["mutants"]["list"]).filter(|it| it["status"] == "harmless");
    let olds = harmless.map(|it| text(&it["old"])).collect_vec();
    assert!(olds.contains(&"TOP") && !olds.contains(&"42") && !olds.contains(&"5"), "{olds:?}");
    assert!(each(&report["mutants"]["list"]).all(|it| !text(&it["id"]).starts_with("body.")));
}

#[test]
fn a_suite_notices_each_missing_break_of_a_switch() {
    for shared in ["", "case 7:"] {
        let code = format!(
            "int fan, led;
            void f(int state, int heat) {{
                switch (state) {{
                {shared}
                case 0: led = 2;
                    break;
                default: if (heat == 4711) fan = 3;
                    break;
                case 1: if (heat == 46) fan = 1;
                    break;
                case 2: if (heat == -9) led = 7;
                }}
            }}"
        );
        let folder = imported(&code, "");
        let report = folder.json("generate s.pdt --minimal --mutants -o t.csv");
        assert_eq!(each(&report["mutants"]["list"]).filter(|it| it["old"] == "break").count(), 3);
        folder.pdt("export s.pdt --tests t.csv --to c -o test.c").exits(0);
        folder.compiled("cc", "test.c").exits(0);
        for (at, word) in code.match_indices("break;") {
            std::fs::write(folder.path("f.c"), [&code[..at], &code[at + word.len()..]].concat())
                .unwrap();
            folder.compiled("cc", "test.c").exits(1);
        }
    }
}

#[test]
fn a_justification_goes_stale_with_a_macro_or_a_table_that_its_decision_uses() {
    let code = "#define BAD(x) ((x) > 200)
    #define GAP 5
    static const int limit[2] = {10, 90};
    int f(int a, int b, int c) {
        if (BAD(a)) return -1;
        if (b > limit[1]) return -2;
        if (c > 80 + GAP) return -3;
        return 0;
    }";
    let suite = "id,a,b,c\nT1,0,0,0\n";
    let report = imported(code, "")
        .with("t.csv", suite)
        .json("coverage s.pdt --tests t.csv --criterion branch");
    let ids = each(&report["goals"]["list"]).filter_map(|it| it["justification_id"].as_str());
    let excuses = format!("id,reason\n{}", ids.map(|id| format!("{id},not on the rig\n")).join(""));
    for (old, new, stale) in [
        ("return -2", "return -7", 0),
        ("(x) > 200", "(x) >= 200", 1),
        ("90}", "50}", 1),
        ("GAP 5", "GAP 1", 1),
    ] {
        let folder =
            imported(&code.replace(old, new), "").with("t.csv", suite).with("j.csv", &excuses);
        let gate = "coverage s.pdt --tests t.csv --criterion branch --justifications j.csv --fail-under 100";
        folder.pdt(gate).exits(stale).prints(&format!("{stale} stale"));
    }
}
