//! Warnings about conditions that cut a cell: grouped by input in `check`, and a count elsewhere.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::cells::Categories;
use crate::analysis::partition::{CellCut, cell_cuts};
use crate::analysis::solver::Prover;
use crate::commands::Analysis;
use crate::diagnostic::{Diagnostic, Result, counted, some_of};
use crate::language::model::Spec;

/// Outside `check`, the count of cutting conditions stops here.
const MAX_COUNTED: usize = 50;
const MAX_GROUPS: usize = 20;
const MAX_NAMED: usize = 4;

impl Analysis<'_> {
    pub(crate) fn warn_of_cuts(&mut self, versions: &[usize]) -> Result<()> {
        let (categories, versions) = (self.categories()?, self.not_counted_for_cuts(versions));
        let count = cutting_conditions(&mut self.prover, &categories, &versions)?;
        self.warn_of_so_many_cuts(count);
        Ok(())
    }

    /// The `versions` whose cuts are not yet counted. Marks them as counted, so the caller must
    /// count them.
    pub(crate) fn not_counted_for_cuts(&mut self, versions: &[usize]) -> Vec<usize> {
        versions.iter().copied().filter(|&version| self.checked_for_cuts.insert(version)).collect()
    }

    pub(crate) fn warn_of_so_many_cuts(&mut self, count: usize) {
        let count = match count {
            0 => return,
            1 => "1 condition cuts a cell".to_owned(),
            2..MAX_COUNTED => format!("{count} conditions cut cells"),
            _ => format!("{MAX_COUNTED} or more conditions cut cells"),
        };
        self.warnings.push(Diagnostic::warning(format!("{count}; `pdt check` shows where")));
    }
}

/// A best-effort count of the conditions that cut a cell. One that versions share counts once.
pub(crate) fn cutting_conditions(
    prover: &mut Prover,
    categories: &Categories,
    versions: &[usize],
) -> Result<usize> {
    let mut conditions = IndexSet::new();
    for &version in versions {
        if conditions.len() < MAX_COUNTED {
            let cuts =
                prover.best_effort(|prover| cell_cuts(prover, categories, version, MAX_COUNTED))?;
            conditions.extend(cuts.iter().map(|cut| cut.condition.text.as_str()));
        }
    }
    Ok(conditions.len())
}

/// A warning for each input whose cells are cut.
pub(crate) fn grouped_warnings<'c>(
    spec: &Spec,
    cuts: impl Iterator<Item = &'c CellCut<'c>>,
) -> Vec<Diagnostic> {
    let mut groups = IndexMap::<usize, IndexMap<String, &CellCut>>::new();
    for cut in cuts {
        groups
            .entry(cut.input)
            .or_default()
            .entry(format!("`{}`", cut.condition.text))
            .or_insert(cut);
    }
    let warning = |(&input, cuts): (&usize, &IndexMap<String, &CellCut>)| {
        let conditions = some_of(cuts.keys().map(String::as_str), MAX_NAMED);
        let verb = if cuts.len() == 1 { "cuts a cell" } else { "cut cells" };
        let message = format!("{conditions} {verb} of `{}`", spec.inputs[input].name);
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
