//! Lays out a reuse matrix: the least reusable columns first, in bands that fit a page.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::reuse::chance_cell;
use crate::diagnostic::{Diagnostic, Result, some_of};
use crate::render::document::{Cell, Document, Sheet, Table};
use crate::render::shares::chance;
use crate::report::{MatrixEntry, PairReuse, ReuseSource, ReuseTarget};

/// With more whole paths than this, a matrix does not name them.
pub(crate) const MAX_NAMED_PATHS: usize = 100;
/// The most rows and columns that are drawn.
pub(crate) const MAX_DRAWN: usize = 120;
const BAND_WIDTH: usize = 6;
/// A matrix of up to this many columns is drawn whole, including the columns at 100%.
const MAX_WHOLE: usize = 9;
const MAX_SOURCES: usize = 4;
const MAX_CSV_ENTRIES: usize = 4_000_000;

/// Some columns, and the rows that have an entry in them.
pub(crate) struct Band<'a> {
    pub columns: &'a [&'a ReuseTarget],
    pub rows: Vec<(&'a ReuseSource, Vec<Option<&'a MatrixEntry>>)>,
}

/// Such as ``P7: line 58, `score < 580` is true``.
fn label(id: &str, name: Option<&String>) -> String {
    name.map_or(id.to_owned(), |name| format!("{id}: {name}"))
}

/// An estimate is rounded to four places, but never to 0 or 1, which would look proved.
fn figure(probability: f64, interval: Option<[f64; 2]>) -> Cell {
    let rounded = (probability * 1e4).round().clamp(1.0, 9999.0) / 1e4;
    Cell::number(if interval.is_some() { rounded } else { probability })
}

impl PairReuse {
    /// The least reusable first.
    pub(crate) fn columns(&self) -> Vec<&ReuseTarget> {
        let mut columns: Vec<&ReuseTarget> = self.targets.iter().collect();
        columns.sort_by(|a, b| a.probability.total_cmp(&b.probability));
        columns
    }

    pub(crate) fn band<'a>(&'a self, columns: &'a [&'a ReuseTarget]) -> Band<'a> {
        let places: FxHashMap<&str, usize> =
            columns.iter().map(|it| it.id.as_str()).zip(0..).collect();
        let mut rows = FxHashMap::<&str, Vec<_>>::default();
        for entry in &self.matrix {
            if let Some(&place) = places.get(entry.to.as_str()) {
                rows.entry(&entry.from).or_insert_with(|| vec![None; columns.len()])[place] =
                    Some(entry);
            }
        }
        let rows = self.sources.iter().filter_map(|it| Some((it, rows.remove(it.id.as_str())?)));
        Band { columns, rows: rows.collect() }
    }

    /// Lists up to `most` of the wanted columns, each with the rows likeliest to reach it.
    pub(crate) fn list(
        &self,
        document: &mut Document,
        most: usize,
        is_wanted: impl Fn(&ReuseTarget) -> bool,
    ) {
        let mut shown = self.columns();
        shown.retain(|target| is_wanted(target));
        let hidden = shown.len().saturating_sub(most);
        shown.truncate(most);
        let mut columns: IndexMap<&str, Vec<&MatrixEntry>> =
            shown.iter().map(|target| (target.id.as_str(), Vec::new())).collect();
        for entry in &self.matrix {
            columns.get_mut(entry.to.as_str()).into_iter().for_each(|column| column.push(entry));
        }
        let simulated =
            shown.iter().any(|target| target.simulated.is_some()).then_some("Simulated".into());
        let header = [format!("In {}", self.to), "Reusability".into()].into_iter().chain(simulated);
        let mut table = Table::new(header.chain([format!("Reached from {}", self.from)]));
        for (target, mut column) in shown.iter().zip(columns.into_values()) {
            column.retain(|entry| entry.probability == 1.0 || target.probability < 1.0);
            column.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            let source =
                |it: &&MatrixEntry| format!("{} {}", it.from, chance(it.probability, it.interval));
            let sources: Vec<String> = column.iter().map(source).collect();
            let own = [
                label(&target.id, target.name.as_ref()).into(),
                chance_cell(target.probability, target.interval),
            ];
            let simulated = target.simulated.map(|share| chance_cell(share, None));
            let sources = some_of(sources.iter().map(String::as_str), MAX_SOURCES).into();
            table.row(own.into_iter().chain(simulated).chain([sources]));
        }
        document.table(table);
        if hidden > 0 {
            document.text(format!(
                "These are the lowest; `pdt reuse --format csv` lists the other {hidden} too."
            ));
        }
    }

    /// Draws a small matrix whole, and only the columns below 100% of a larger one.
    pub(crate) fn describe_grid(&self, document: &mut Document) {
        let (mut columns, is_whole) =
            (self.columns(), self.targets.len() <= MAX_WHOLE && !self.trimmed);
        columns.retain(|target| is_whole || target.probability < 1.0);
        if self.trimmed {
            document.text("The matrix is large, so a sure column was worked out no further.");
        }
        if self.sources.len().max(columns.len()) > MAX_DRAWN {
            return document.text("It is too large to draw; `--grid` writes it as CSV.");
        }
        if !columns.is_empty() {
            let which =
                if is_whole { "" } else { " These are the columns at risk; `--grid` writes all." };
            document.text(format!(
                "Each entry is the chance that the test of a subdomain of {} lands in one of {}.{which}",
                self.from, self.to
            ));
        }
        for columns in columns.chunks(if is_whole { MAX_WHOLE } else { BAND_WIDTH }) {
            let corner = format!("{} \\ {}", self.from, self.to);
            let mut table =
                Table::new([corner].into_iter().chain(columns.iter().map(|it| it.id.clone())));
            for (source, entries) in self.band(columns).rows {
                let shown = |entry: Option<&MatrixEntry>| {
                    Cell::number(entry.map_or("·".into(), |it| chance(it.probability, it.interval)))
                };
                let name = label(&source.id, source.name.as_ref()).into();
                table.row([name].into_iter().chain(entries.into_iter().map(shown)));
            }
            let totals =
                columns.iter().map(|target| chance_cell(target.probability, target.interval));
            table.row(["Reusability".into()].into_iter().chain(totals));
            document.table(table);
        }
    }

    /// The full matrix. A blank is an entry that was not computed.
    pub(crate) fn grid(&self) -> Result<Sheet<'_>> {
        if self.sources.len().saturating_mul(self.targets.len()) > MAX_CSV_ENTRIES {
            let message = format!("the grid is over the limit of {MAX_CSV_ENTRIES} entries");
            let cure =
                "use `--format csv` without `--grid`, which lists the entries that are not 0";
            return Err(Diagnostic::error(message).help(cure).into());
        }
        let columns = self.columns();
        let mut rows: FxHashMap<&str, _> =
            self.band(&columns).rows.into_iter().map(|(it, row)| (it.id.as_str(), row)).collect();
        let heading = |(at, target): (usize, &&ReuseTarget)| {
            let is_estimate =
                rows.values().any(|row| row[at].is_some_and(|it| it.interval.is_some()));
            label(&target.id, target.name.as_ref()) + if is_estimate { " (estimated)" } else { "" }
        };
        let corner = format!("{} \\ {}", self.from, self.to);
        let mut sheet =
            Table::new([corner].into_iter().chain(columns.iter().enumerate().map(heading)));
        for source in &self.sources {
            let row = rows.remove(source.id.as_str()).unwrap_or_else(|| vec![None; columns.len()]);
            let figures = row.into_iter().zip(&columns).map(|(entry, target)| match entry {
                Some(entry) => figure(entry.probability, entry.interval),
                None if self.trimmed && target.probability == 1.0 => "".into(),
                None => Cell::number(0),
            });
            sheet.row([label(&source.id, source.name.as_ref()).into()].into_iter().chain(figures));
        }
        let totals = columns.iter().map(|target| figure(target.probability, target.interval));
        sheet.row(["Reusability".into()].into_iter().chain(totals));
        let simulated = columns.iter().map(|target| target.simulated.map(Cell::number));
        if let Some(shares) = simulated.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
            sheet.row(["Simulated".into()].into_iter().chain(shares));
        }
        Ok(Sheet::Table(sheet))
    }
}
