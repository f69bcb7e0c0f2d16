//! The inputs that most rows of a table share. With many inputs they are said once, above the table,
//! so that each row shows only what sets it apart.

use indexmap::IndexMap;

use super::document::Document;
use super::values::MAX_INPUT_COLUMNS;
use super::{Datum, Values};

/// By default none, so that every row is shown in full.
#[derive(Default)]
pub(super) struct UsualInputs(Values);

impl UsualInputs {
    /// Each input's commonest value, where that is in at least half of the rows and in two.
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Values>) -> Self {
        let mut counts: IndexMap<&str, IndexMap<String, (usize, &Datum)>> = IndexMap::new();
        let mut total = 0usize;
        for row in rows {
            total += 1;
            for (name, value) in row.iter() {
                counts.entry(name).or_default().entry(value.to_string()).or_insert((0, value)).0 +=
                    1;
            }
        }
        if counts.len() <= MAX_INPUT_COLUMNS {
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

    /// The inputs of `row` that are not the usual ones.
    pub fn rest(&self, row: &Values) -> String {
        let own = row.iter().filter(|&(name, value)| self.0.get(name) != Some(value));
        let own = Values::new(own.map(|(name, value)| (name, value.clone())));
        if own.is_empty() && !row.is_empty() { "all as usual".into() } else { own.to_string() }
    }
}
