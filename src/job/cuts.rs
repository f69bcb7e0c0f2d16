//! Warnings of cut cells: by input in `check`, and one line elsewhere.

use indexmap::{IndexMap, IndexSet};

use super::Job;
use crate::diagnostic::{Diagnostic, Result, counted, some_of};
use crate::model::Spec;
use crate::partition::{CellCut, cell_cuts};

/// Outside `check`, the count of a version's cutting conditions stops here.
const MAX_COUNTED: usize = 50;
const MAX_GROUPS: usize = 20;
const MAX_NAMED: usize = 4;

impl Job<'_> {
    pub(super) fn warn_of_cuts(&mut self, versions: &[usize]) -> Result<()> {
        let (categories, mut conditions) = (self.categories()?, IndexSet::new());
        for &version in versions {
            if self.checked_for_cuts.insert(version) && conditions.len() < MAX_COUNTED {
                let find = |study: &mut _| cell_cuts(study, &categories, version, MAX_COUNTED);
                let cuts = self.study.casually(find)?;
                conditions.extend(cuts.iter().map(|cut| cut.condition.text.as_str()));
            }
        }
        let count = match conditions.len() {
            0 => return Ok(()),
            1 => "1 condition cuts a cell".to_owned(),
            count @ ..MAX_COUNTED => format!("{count} conditions cut cells"),
            _ => format!("{MAX_COUNTED} or more conditions cut cells"),
        };
        self.warnings.push(Diagnostic::warning(format!("{count}; `pdt check` shows where")));
        Ok(())
    }
}

/// A warning for each input, or set of inputs, that the conditions read. Versions often share a
/// condition, and it is named once.
pub(super) fn grouped_warnings<'c>(
    spec: &Spec,
    cuts: impl Iterator<Item = &'c CellCut<'c>>,
) -> Vec<Diagnostic> {
    let mut groups = IndexMap::<&[usize], IndexMap<&str, &CellCut>>::new();
    for cut in cuts {
        groups.entry(&cut.reads).or_default().entry(&cut.condition.text).or_insert(cut);
    }
    let warning = |(reads, cuts): (&&[usize], &IndexMap<&str, &CellCut>)| {
        let inputs = quoted(reads.iter().map(|&input| &*spec.inputs[input].name));
        let verb = if cuts.len() == 1 { "cuts a cell" } else { "cut cells" };
        let message = format!("{} {verb} of {inputs}", quoted(cuts.keys().copied()));
        cuts[0].illustrate(spec, Diagnostic::warning(message)).help(
            "add a category or a choice that tells these apart, unless the program should not",
        )
    };
    let more = (groups.len() > MAX_GROUPS).then(|| {
        let count = groups.values().skip(MAX_GROUPS).map(IndexMap::len).sum();
        Diagnostic::warning(format!("cells are cut by {}", counted(count, "more condition")))
            .help("`pdt check --format json` lists them all")
    });
    groups.iter().take(MAX_GROUPS).map(warning).chain(more).collect()
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    some_of(names.iter().map(String::as_str), MAX_NAMED)
}
