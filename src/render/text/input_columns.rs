//! How a table shows inputs: a column for each, or one column for many.

use indexmap::{IndexMap, IndexSet};

use crate::render::document::{Cell, Document, Table};
use crate::report::{Datum, FEW_INPUTS, Values};

/// The columns that a table gives to inputs.
pub(crate) struct InputColumns<'a>(Vec<&'a str>);

impl<'a> InputColumns<'a> {
    pub fn of(rows: impl IntoIterator<Item = &'a Values>) -> Self {
        let rows: Vec<&Values> = rows.into_iter().collect();
        let fullest = rows.iter().max_by_key(|values| values.len());
        let names =
            fullest.into_iter().chain(&rows).flat_map(|values| values.iter()).map(|(name, _)| name);
        Self(Vec::from_iter(names.collect::<IndexSet<_>>()))
    }

    pub fn table(&self, before: &[&'a str], after: &[&'a str]) -> Table {
        let own = if self.0.len() > FEW_INPUTS { &["Inputs"] } else { &self.0[..] };
        Table::new([before, own, after].concat())
    }

    pub fn cells_beside(&self, usual: &UsualInputs, values: &Values) -> Vec<Cell> {
        if self.0.len() > FEW_INPUTS {
            return vec![usual.rest(values).into()];
        }
        self.0
            .iter()
            .map(|name| {
                values
                    .get(name)
                    .map_or("".into(), |value| Cell { text: value.legible(), ..value.cell() })
            })
            .collect()
    }
}

/// The input values that most rows share. With many inputs they are stated once, above the table,
/// so that each row shows only what differs. The default is empty.
#[derive(Default)]
pub(crate) struct UsualInputs(Values);

impl UsualInputs {
    /// Each input's most common value, if it occurs in at least half of the rows and at least
    /// twice.
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Values>) -> Self {
        let mut counts: IndexMap<&str, IndexMap<String, (usize, &Datum)>> = IndexMap::new();
        let mut total = 0usize;
        for row in rows {
            total += 1;
            for (name, value) in row.iter() {
                let values = counts.entry(name).or_default();
                let (count, _) = values.entry(value.to_string()).or_insert((0, value));
                *count += 1;
            }
        }
        if counts.len() <= FEW_INPUTS {
            return Self::default();
        }
        let usual = counts.iter().filter_map(|(name, values)| {
            let &(count, value) = values.values().rev().max_by_key(|(count, _)| count)?;
            (count >= total.div_ceil(2).max(2)).then(|| (*name, value.clone()))
        });
        Self(Values::new(usual))
    }

    pub fn introduce(&self, document: &mut Document) {
        if !self.0.is_empty() {
            document
                .text(format!("Inputs that a row leaves out have their usual values: {}.", self.0));
        }
    }

    /// As [`Self::introduce`], where `is_cut` says that rows have only the inputs that matter.
    pub fn introduce_witnesses(&self, document: &mut Document, is_cut: bool) {
        match (is_cut, self.0.is_empty()) {
            (false, _) => self.introduce(document),
            (true, true) => document.text("Inputs that a row leaves out do not matter, or have their defaults."),
            (true, false) => document.text(format!(
                "Inputs that a row leaves out do not matter, or have their defaults or usual values: {}.",
                self.0
            )),
        }
    }

    /// The inputs of `row` that are not the usual ones.
    pub fn rest(&self, row: &Values) -> String {
        let own = row.iter().filter(|&(name, value)| self.0.get(name) != Some(value));
        let own = Values::new(own.map(|(name, value)| (name, value.clone())));
        match (own.is_empty(), row.is_empty()) {
            (true, true) => "the defaults".into(),
            (true, false) => "the usual values".into(),
            _ => own.to_string(),
        }
    }
}
