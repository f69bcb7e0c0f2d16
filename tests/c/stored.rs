//! Specs and suites in format version 1, as its `import` and `generate` saved them.

use crate::common::Folder;

const SPEC: &str = include_str!("stored/dosing.pdt");
const SUITE: &str = include_str!("stored/dosing.csv");

#[test]
fn a_saved_import_opens_and_exports() {
    let moved = SPEC.replacen("    # c source", "    const MINE = 1\n    # c source", 1);
    for spec in [SPEC, &moved] {
        let folder = Folder::new().with("s.pdt", spec).with("t.csv", SUITE);
        folder.pdt("coverage s.pdt --tests t.csv --fail-under 100").exits(0);
        folder.pdt("export s.pdt --tests t.csv --to c -o test.c").exits(0);
        folder.compiled("cc", "test.c").exits(0).prints("tests passed");
    }
}
