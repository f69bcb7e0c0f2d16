//! Writes a suite back with the tests that were added. A cell that the user wrote is never changed,
//! except an outdated expected value whose update the user accepts.

use super::{TestCases, expected_heading};
use crate::analysis::suite::{Test, Tests};
use crate::diagnostic::Result;
use crate::files::suite::heading;
use crate::files::table::{Cell, Entry, Table, folded};
use crate::files::values::{Written, names, written, written_end, written_output};
use crate::language::model::{Column, End, Outcome, Spec, Type};

impl<'s> TestCases<'s> {
    /// The table of `tests`, whose first rows are those of `original`. `outcomes` are the expected
    /// results of the added rows. `updates` has new outcomes for original rows, sorted by row.
    pub fn table(
        spec: &'s Spec,
        version: usize,
        original: Option<&Self>,
        tests: &[Test],
        outcomes: &[Option<Outcome>],
        updates: &[(usize, Outcome)],
    ) -> Result<Table> {
        let kept = original.map_or(0, Tests::count);
        let layout = Layout::new(spec, original, outcomes);
        let old_table = original.map(|original| original.suite.table());
        let mut table = match old_table {
            Some(old) => old.with_columns(layout.headings.clone()),
            None => Table::new("the generated suite", layout.headings.clone()),
        };
        let of_planner =
            original.iter().flat_map(|it| [it.suite.columns().cost, it.suite.columns().worth]);
        table.numeric = layout.numeric(version).chain(of_planner.flatten()).collect();
        for (row, test) in tests.iter().enumerate() {
            let old = old_table.filter(|_| row < kept).map(|table| table.row(row));
            let mut new: Vec<_> = match old {
                Some(_) => layout
                    .input_cells(test, |input| test.filled.contains(&input.leaves.start))
                    .collect(),
                None => layout.added_cells(version, test, outcomes[row - kept].as_ref()),
            };
            if let Some((original, at)) =
                original.zip(updates.binary_search_by_key(&row, |it| it.0).ok())
            {
                new.extend(original.corrections(row, version, &updates[at].1));
            }
            let mut entries: Vec<Entry> =
                old.iter().flat_map(|old| old.cells().map(Cell::entry)).collect();
            entries.resize(layout.headings.len(), Entry::BLANK);
            for (column, cell) in &new {
                entries[*column] = cell.entry();
            }
            table.push(old.and_then(|old| old.line()), entries)?;
        }
        Ok(table)
    }

    /// The column and new content of each cell of the row that contradicts the outcome.
    fn corrections(&self, row: usize, version: usize, outcome: &Outcome) -> Vec<(usize, Written)> {
        let end = self.expected(row, version);
        let mut cells = Vec::new();
        if end.is_some_and(|expected| !self.admits(row, &expected, &outcome.end)) {
            let end = written_end(&outcome.end, self.spec.versions[version].returns.as_ref());
            cells.extend(
                self.suite.columns().expected.zip(Some(end.unwrap_or_else(Written::blank))),
            );
        }
        cells.extend(
            self.wrong_outputs(row, outcome)
                .map(|(output, at, value)| (at, written_output(&value, &output.ty))),
        );
        cells
    }
}

/// The original's columns, then those that it lacks.
struct Layout<'s> {
    spec: &'s Spec,
    headings: Vec<String>,
    id: usize,
    /// Each with its position.
    inputs: Vec<(Column, usize)>,
    expected: Option<usize>,
    outputs: Vec<(Column, usize)>,
}

impl<'s> Layout<'s> {
    fn new(spec: &'s Spec, original: Option<&TestCases>, outcomes: &[Option<Outcome>]) -> Self {
        let inputs = original.map_or(&spec.input_columns, |original| &original.inputs);
        let names = names(inputs);
        let mut headings = original
            .map_or(Vec::new(), |original| original.suite.table().header().names().to_vec());
        let mut place = |found: Option<usize>, heading: String| {
            found.unwrap_or_else(|| {
                headings.push(heading);
                headings.len() - 1
            })
        };
        let columns = original.map(|original| original.suite.columns());
        let id = place(columns.map(|columns| columns.id), heading("id", &names));
        let inputs =
            inputs.iter().enumerate().filter(|(_, input)| !input.is_removed).map(|(at, input)| {
                (
                    input.clone(),
                    place(columns.and_then(|columns| columns.inputs[at]), input.name.to_string()),
                )
            });
        let inputs: Vec<_> = inputs.collect();
        let has_ends = outcomes.iter().flatten().any(|outcome| outcome.end != End::Nothing);
        let expected = columns
            .and_then(|columns| columns.expected)
            .or_else(|| has_ends.then(|| place(None, heading("expected", &names))));
        let unplaced = || spec.output_columns.iter().map(|output| (output.clone(), None)).collect();
        let outputs = original.map_or_else(unplaced, |original| original.outputs.clone());
        let outputs = outputs
            .into_iter()
            .filter(|(_, at)| at.is_some() || !outcomes.is_empty())
            .map(|(output, at)| {
                let at = place(at, expected_heading(&output));
                (output, at)
            });
        let outputs = outputs.collect();
        for (input, at) in &inputs {
            if input.was.as_ref().is_some_and(|was| folded(was) == folded(&headings[*at])) {
                headings[*at] = input.name.to_string();
            }
        }
        Self { spec, headings, id, inputs, expected, outputs }
    }

    /// The positions of the inputs and results that are numbers.
    fn numeric(&self, version: usize) -> impl Iterator<Item = usize> {
        let columns = self.inputs.iter().chain(&self.outputs).map(|(column, at)| (&column.ty, *at));
        let all = columns.chain(self.spec.versions[version].returns.as_ref().zip(self.expected));
        let is_number = |ty: &Type| ty.is_ordered() && *ty != Type::Date;
        all.filter(move |(ty, _)| is_number(ty.if_optional().unwrap_or(ty))).map(|(_, at)| at)
    }

    /// The position and content of each `wanted` input that has a value.
    fn input_cells(
        &self,
        test: &Test,
        wanted: impl Fn(&Column) -> bool,
    ) -> impl Iterator<Item = (usize, Written)> {
        self.inputs.iter().filter(move |(input, _)| wanted(input)).filter_map(|(input, at)| {
            Some((*at, written(&input.gather(|leaf| test.inputs[leaf].as_ref())?, &input.ty)))
        })
    }

    fn added_cells(
        &self,
        version: usize,
        test: &Test,
        outcome: Option<&Outcome>,
    ) -> Vec<(usize, Written)> {
        let mut cells = vec![(self.id, Written::text(test.id.clone()))];
        cells.extend(self.input_cells(test, |_| true));
        if let Some(outcome) = outcome {
            let end = written_end(&outcome.end, self.spec.versions[version].returns.as_ref());
            cells.extend(self.expected.zip(end));
            cells.extend(self.outputs.iter().filter_map(|(output, at)| {
                Some((
                    *at,
                    written_output(&output.gather(|leaf| outcome.outputs.get(leaf))?, &output.ty),
                ))
            }));
        }
        cells
    }
}
