//! A suite: a table of tests, and the role of each column.
//!
//! Every row has a unique id. The input and `expected` cells are interpreted in `cases`, against a
//! spec, and unknown columns are carried along.

use rustc_hash::FxHashMap;

use super::cost::amount;
use super::ids::{loosely, rows_by_id};
use super::table::{Cell, Header, Row, Source, Table, folded, phrases, without_remark};
use super::totals::set_totals_aside;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::plan::{CostUnit, SuiteEntry};

/// The columns that pdt itself gives a meaning. Each may have `test_` in front.
pub(super) const OWN_COLUMNS: [&str; 6] =
    ["id", "expected", "cost", "worth", "requires", "must_run"];
/// Fallback headings for a missing `id`.
const OTHER_IDS: [&str; 4] = ["test", "test_name", "test_case", "name"];
/// Each of the planner's columns, followed by its common synonyms.
pub(super) const PLANNER_WORDS: [&[&str]; 4] = [
    &["cost", "duration", "time", "runtime", "elapsed", "effort"],
    &["worth"],
    &["requires", "prerequisite", "prerequisites", "depends", "dependency", "dependencies"],
    &["must_run", "mandatory"],
];

/// The headings of the column that tags tests with requirements. `--column` knows it by the first.
pub(super) const REQUIREMENTS: [&str; 6] =
    ["requirements", "requirement", "requirement_ids", "requirement_id", "reqs", "req"];

/// The heading for one of pdt's own columns, with `test_` in front if an input has its name.
pub(crate) fn heading(own: &str, inputs: &[&str]) -> String {
    let taken = inputs.iter().any(|input| folded(input) == folded(own));
    if taken { format!("test_{own}") } else { own.to_owned() }
}

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub id: usize,
    /// For each of the spec's inputs.
    pub inputs: Vec<Option<usize>>,
    pub expected: Option<usize>,
    pub cost: Option<usize>,
    pub worth: Option<usize>,
    pub requires: Option<usize>,
    pub must_run: Option<usize>,
    /// All the rest, `expected_NAME` among them.
    pub others: Vec<usize>,
    /// The unit in the heading of `cost`, if it has one.
    cost_unit: Option<CostUnit>,
}

impl Columns {
    fn find(source: &Source, header: &Header, inputs: &[&str]) -> Result<Self> {
        let names = header.names();
        let mut free = vec![true; names.len()];
        // A heading that exactly names an input cannot match another name loosely.
        let spoken_for = |column: usize, name: &str| {
            names[column] != name && inputs.contains(&names[column].as_str())
        };
        let mut take = |name: &str| -> Result<Option<usize>> {
            let found =
                source.column(header, name, |column| free[column] && !spoken_for(column, name))?;
            Ok(found.inspect(|&column| free[column] = false))
        };
        let inputs = inputs.iter().map(|input| take(input)).collect::<Result<_>>()?;
        let mut own = [None; OWN_COLUMNS.len()];
        for (column, name) in own.iter_mut().zip(OWN_COLUMNS) {
            *column = take(&format!("test_{name}"))?
                .map_or_else(|| take(name), |found| Ok(Some(found)))?;
        }
        let [mut id, expected, mut cost, worth, requires, must_run] = own;
        for name in OTHER_IDS {
            id = id.map_or_else(|| take(name), |found| Ok(Some(found)))?;
        }
        let id = id.ok_or_else(|| {
            let error = header.error("no column holds the tests' ids").note(header.listing());
            error.help("call one `id`, or `test_id` if an input is called `id`")
        })?;
        let mut others: Vec<usize> = (0..names.len()).filter(|&column| free[column]).collect();
        let unit = |column: usize| {
            ["cost", "test_cost"].iter().find_map(|name| CostUnit::in_heading(&names[column], name))
        };
        let mut cost_unit = cost.and_then(|column| CostUnit::ending(&names[column]));
        if cost.is_none() && !source.settles("cost") {
            (cost, cost_unit) =
                others.iter().find_map(|&column| Some((column, unit(column)?))).unzip();
            others.retain(|&column| Some(column) != cost);
        }
        Ok(Self { id, inputs, expected, cost, worth, requires, must_run, others, cost_unit })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Suite {
    table: Table,
    columns: Columns,
    /// The warning that a row of totals was set aside, if one was.
    totals: Option<Diagnostic>,
    /// The entries of [`PLANNER_WORDS`] whose column is absent and not mentioned by `--column`.
    missing: Vec<&'static [&'static str]>,
}

impl Suite {
    /// `inputs` are the names of the spec's inputs, or none without a spec.
    pub fn read(source: &Source, inputs: &[&str]) -> Result<Self> {
        let prefixed = OWN_COLUMNS.map(|name| format!("test_{name}"));
        let mut expected = [inputs, &OWN_COLUMNS, &OTHER_IDS].concat();
        expected.extend(prefixed.iter().map(String::as_str));
        expected.extend(source.headings());
        let mut table = Table::read(source, &expected)?;
        let columns = Columns::find(source, table.header(), inputs)?;
        let totals = set_totals_aside(&mut table, columns.id)?;
        let found = [columns.cost, columns.worth, columns.requires, columns.must_run];
        let missing = found.into_iter().zip(PLANNER_WORDS);
        let missing = missing.filter(|(at, words)| at.is_none() && !source.settles(words[0]));
        let missing = missing.map(|(_, words)| words).collect();
        let suite = Self { table, columns, totals, missing };
        rows_by_id(&suite.table, suite.columns.id)?;
        Ok(suite)
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn id(&self, row: usize) -> &str {
        self.table.row(row).cell(self.columns.id).word()
    }

    /// What the planner's columns say of each test, with costs in `unit`.
    pub fn stated(&self, unit: &CostUnit) -> Result<Vec<SuiteEntry>> {
        let Columns { id, cost, worth, requires, must_run, ref cost_unit, .. } = self.columns;
        let rows = rows_by_id(&self.table, id)?;
        let written_in = cost_unit.as_ref().unwrap_or(unit);
        let state = |row: Row<'_>| {
            let cell = |column: Option<usize>| column.map(|column| row.cell(column));
            let seconds = cell(cost).map_or(Ok(None), |cell| written_in.seconds_in(cell))?;
            Ok(SuiteEntry {
                id: row.cell(id).word().to_owned(),
                cost: seconds.map(|seconds| seconds / &unit.seconds),
                worth: cell(worth).map_or(Ok(None), amount)?,
                requires: cell(requires)
                    .map_or(Ok(Vec::new()), |cell| self.required(cell, &rows))?,
                must_run: cell(must_run).map_or(Ok(None), Cell::boolean)?.unwrap_or(false),
            })
        };
        self.table.rows().map(state).collect()
    }

    /// Fails if an unread column is a synonym or misspelling of a missing planner column. Returns
    /// warnings for weaker resemblances, and for a row of totals.
    pub fn check_for_planning(&self) -> Result<Vec<Diagnostic>> {
        let (header, mut warnings) = (self.table.header(), Vec::new());
        for &column in &self.columns.others {
            let name = &header.names()[column];
            // A column of requirements means `requires` only if it names tests.
            if REQUIREMENTS.iter().any(|it| folded(it) == folded(name))
                && !self.names_tests(column)?
            {
                continue;
            }
            let (stem, phrases) = (CostUnit::stem(without_remark(name)), phrases(name));
            for words in &self.missing {
                let meant = words[0];
                let cure = format!(
                    "did you mean `{meant}`? If so, pass `--column \"{meant}={name}\"`; if not, \
                     `--column {meant}=`"
                );
                let is_synonym = words.iter().any(|word| folded(word) == folded(stem));
                if is_synonym || nearest(stem, [meant]).is_some() {
                    let message =
                        format!("the planner would ignore `{name}`, and `{meant}` is missing");
                    return Err(header.error(message).help(cure).into());
                }
                if words.iter().any(|word| phrases.contains(&folded(word))) {
                    let message =
                        format!("{}: the planner ignores the column `{name}`", header.file());
                    warnings.push(Diagnostic::warning(message).help(cure));
                }
            }
        }
        warnings.extend(self.totals.clone());
        Ok(warnings)
    }

    fn names_tests(&self, column: usize) -> Result<bool> {
        let rows = rows_by_id(&self.table, self.columns.id)?;
        Ok(self
            .table
            .rows()
            .any(|row| self.required(row.cell(column), &rows).is_ok_and(|it| !it.is_empty())))
    }

    /// Warnings for a command that plans nothing: a row of sums, and what a plan would refuse.
    pub fn doubts(&self) -> Vec<Diagnostic> {
        let Columns { cost, worth, requires, must_run, .. } = self.columns;
        let has_planner_columns = cost.or(worth).or(requires).or(must_run).is_some();
        let refusal =
            has_planner_columns.then(|| self.stated(&CostUnit::minutes()).err()).flatten();
        let refusals = refusal.iter().flat_map(|error| error.diagnostics()).cloned();
        refusals.map(Diagnostic::into_warning).chain(self.totals.clone()).collect()
    }

    fn required(&self, cell: Cell<'_>, rows: &FxHashMap<&str, u32>) -> Result<Vec<u32>> {
        // An id may itself contain a separator, so a part is split only if it is not an id.
        let mut parts = vec![cell.word()];
        for separators in [&['|', '\n'][..], &[',', ';'], &[' ', '\t', '\u{a0}']] {
            let split = parts.into_iter().flat_map(|part| {
                part.split(if rows.contains_key(part) { &[] } else { separators })
            });
            parts = split.map(str::trim).filter(|part| !part.is_empty()).collect();
        }
        let row_of = |id: &str| {
            rows.get(id).copied().ok_or_else(|| {
                let ids = || (0..self.table.len()).map(|row| self.id(row));
                let loose = loosely(id);
                let alike = ids().find(|other| loosely(other) == loose);
                cell.error(format!("no test is called `{id}`"))
                    .help(match alike.or_else(|| nearest(id, ids())) {
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None => "list ids from this suite, separated by spaces or `|`".to_owned(),
                    })
                    .into()
            })
        };
        parts.into_iter().map(row_of).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Source, Suite};

    #[test]
    fn an_input_keeps_its_column_from_the_planner() {
        let read = |text: &str, inputs: &[&str]| {
            let columns = Suite::read(&Source::new("t.csv", text), inputs).unwrap().columns;
            (columns.id, columns.inputs, columns.cost)
        };
        assert_eq!(read("id,Cost", &[]), (0, vec![], Some(1)));
        assert_eq!(read("id,Cost", &["cost"]), (0, vec![Some(1)], None));
        assert_eq!(
            read("id,test_id,cost,test_cost", &["cost", "id"]),
            (1, vec![Some(2), Some(0)], Some(3))
        );
        assert_eq!(read("id,A", &["a", "A"]), (0, vec![None, Some(1)], None));
    }
}
