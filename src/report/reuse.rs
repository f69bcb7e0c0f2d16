//! How far one version's tests serve another.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Cell, CellKind, Document, Report, Table};
use super::shares::percent;
use super::{CriterionUsed, Impact, some_of};
use crate::diagnostic::counted;

/// A matrix of more columns, or rows, is shown as a list.
const MAX_GRID_COLUMNS: usize = 9;
const MAX_GRID_ROWS: usize = 30;
const MAX_LISTED: usize = 40;
const MAX_SOURCES: usize = 5;

/// The reuse of tests between versions.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReuseReport {
    /// What the subdomains are for.
    #[serde(flatten)]
    pub(crate) standard: CriterionUsed,
    /// The pair asked for, or every ordered pair.
    pub pairs: Vec<PairReuse>,
    /// What becomes of a suite, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) impact: Option<Impact>,
    /// False if the solver gave up on something, so that the figures may be off.
    pub complete: bool,
}

/// The reuse of an old version's tests for a new one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PairReuse {
    /// The old version.
    pub from: String,
    /// The new version.
    pub to: String,
    /// The lowest reusability of a new subdomain.
    pub min: f64,
    /// The highest.
    pub max: f64,
    /// How many new subdomains the old suite is expected to miss.
    pub expected_new_tests: f64,
    /// Whether the figures assume that the pieces of a cut cell weigh the same.
    pub assumes_equal_pieces: bool,
    /// The entries that are not zero, row by row.
    pub matrix: Vec<MatrixEntry>,
    /// The new subdomains.
    pub targets: Vec<ReuseTarget>,
}

/// The chance that the test of an old subdomain lands in a new one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MatrixEntry {
    /// The old subdomain.
    pub from: String,
    /// The new subdomain.
    pub to: String,
    /// From 0 to 1.
    pub probability: f64,
}

/// A new subdomain.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReuseTarget {
    /// Its id.
    pub id: String,
    /// The chance that the old suite reaches it.
    pub probability: f64,
    /// The share of simulated suites that did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) simulated: Option<f64>,
}

fn chance_cell(chance: f64) -> Cell {
    Cell::new(
        percent(chance),
        if chance == 1.0 {
            CellKind::Good
        } else if chance == 0.0 {
            CellKind::Bad
        } else {
            CellKind::Doubtful
        },
    )
}

pub(super) fn range(min: f64, max: f64) -> String {
    if min == max {
        percent(min)
    } else {
        format!("{}–{}", percent(min).trim_end_matches('%'), percent(max))
    }
}

impl PairReuse {
    fn expected(&self) -> String {
        let text = format!("{:.2}", self.expected_new_tests);
        match text.trim_end_matches('0').trim_end_matches('.') {
            "0" if self.expected_new_tests > 0.0 => "<0.01".into(),
            short => short.into(),
        }
    }

    pub(super) fn summary(&self) -> String {
        let (from, to, total) = (&self.from, &self.to, self.targets.len());
        let sure = self.targets.iter().filter(|target| target.probability == 1.0).count();
        if sure == total {
            return format!(
                "Any suite with one test for each subdomain of {from} reaches all {total} of {to}: \
                 reusability is 100%."
            );
        }
        format!(
            "A suite with one test for each subdomain of {from} is sure to reach {sure} of the \
             {total} of {to}. Reusability is {}, and the expected number of new tests is {}.",
            range(self.min, self.max),
            self.expected(),
        )
    }

    pub(super) fn assumption(&self) -> Option<String> {
        let text = "Some cells are cut, and their pieces are taken to weigh the same. Figures of \
            0% and 100% do not depend on that.";
        (self.assumes_equal_pieces && self.min < 1.0).then(|| text.into())
    }

    fn grid(&self) -> Option<Table> {
        let mut rows = IndexMap::<&str, Vec<Cell>>::new();
        let columns: IndexSet<&str> = self
            .targets
            .iter()
            .take(MAX_GRID_COLUMNS + 1)
            .map(|target| target.id.as_str())
            .collect();
        if columns.len() > MAX_GRID_COLUMNS {
            return None;
        }
        for entry in &self.matrix {
            let row =
                rows.entry(&entry.from).or_insert_with(|| vec![Cell::number("·"); columns.len()]);
            row[columns.get_index_of(entry.to.as_str())?] =
                Cell::number(percent(entry.probability));
        }
        if rows.len() > MAX_GRID_ROWS {
            return None;
        }
        let mut table = Table::new(
            [format!("{} \\ {}", self.from, self.to)]
                .into_iter()
                .chain(columns.iter().map(|&id| id.into())),
        );
        rows.into_iter().for_each(|(id, cells)| table.row([id.into()].into_iter().chain(cells)));
        table.row(
            ["Reusability".into()]
                .into_iter()
                .chain(self.targets.iter().map(|target| chance_cell(target.probability))),
        );
        let simulated: Option<Vec<Cell>> =
            self.targets.iter().map(|target| target.simulated.map(chance_cell)).collect();
        if let Some(cells) = simulated {
            table.row(["Simulated".into()].into_iter().chain(cells));
        }
        Some(table)
    }

    /// The matrix column by column, for the targets that `is_wanted` picks; of many, the lowest.
    pub(super) fn list(&self, document: &mut Document, is_wanted: impl Fn(&ReuseTarget) -> bool) {
        let mut shown: Vec<&ReuseTarget> =
            self.targets.iter().filter(|target| is_wanted(target)).collect();
        let hidden = shown.len().saturating_sub(MAX_LISTED);
        if hidden > 0 {
            shown.sort_by(|a, b| a.probability.total_cmp(&b.probability));
            shown.truncate(MAX_LISTED);
        }
        let mut sources: IndexMap<&str, Vec<String>> =
            shown.iter().map(|target| (target.id.as_str(), Vec::new())).collect();
        for entry in &self.matrix {
            if let Some(list) = sources.get_mut(entry.to.as_str()) {
                list.push(format!("{} {}", entry.from, percent(entry.probability)));
            }
        }
        let simulated =
            shown.iter().any(|target| target.simulated.is_some()).then_some("Simulated".into());
        let header = [format!("In {}", self.to), "Reusability".into()].into_iter().chain(simulated);
        let mut table = Table::new(header.chain([format!("Reached from {}", self.from)]));
        for (target, sources) in shown.iter().zip(sources.values()) {
            let sources = some_of(sources.iter().map(String::as_str), MAX_SOURCES);
            let figures = [target.probability].into_iter().chain(target.simulated).map(chance_cell);
            table.row([Cell::from(&target.id)].into_iter().chain(figures).chain([sources.into()]));
        }
        document.table(table);
        if hidden > 0 {
            document.text(format!(
                "These are the lowest; `--format csv` lists the other {hidden} too."
            ));
        }
    }
}

impl ReuseReport {
    fn between_all(&self, cell: impl Fn(&PairReuse) -> Cell) -> Table {
        let versions: IndexSet<&str> = self.pairs.iter().map(|pair| pair.from.as_str()).collect();
        let mut table = Table::new(["From \\ to"].into_iter().chain(versions.iter().copied()));
        for &from in &versions {
            let pair =
                |to: &&str| self.pairs.iter().find(|pair| pair.from == from && pair.to == *to);
            table.row(
                [from.into()]
                    .into_iter()
                    .chain(versions.iter().map(|to| pair(to).map_or(Cell::number("·"), &cell))),
            );
        }
        table
    }
}

impl Report for ReuseReport {
    fn describe(&self, document: &mut Document) {
        let partition = self.standard.partition();
        if let [pair] = &self.pairs[..] {
            document.heading(format!("Reuse from {} to {} ({partition})", pair.from, pair.to));
            self.impact.iter().for_each(|impact| document.text(impact.summary()));
            document.text(pair.summary());
            match pair.grid() {
                Some(grid) => document.table(grid),
                None => pair.list(document, |_| true),
            }
        } else {
            document.heading(format!("Reusability between versions ({partition})"));
            self.impact.iter().for_each(|impact| document.text(impact.summary()));
            document.text(format!(
                "The lowest and highest chance that the old suite reaches a new subdomain, for {}.",
                counted(self.pairs.len(), "pair")
            ));
            document.table(self.between_all(|pair| Cell {
                text: range(pair.min, pair.max),
                ..chance_cell(pair.min)
            }));
            if self
                .pairs
                .iter()
                .flat_map(|pair| &pair.targets)
                .any(|target| target.simulated.is_some())
            {
                document.heading("In the simulation");
                document.table(self.between_all(|pair| {
                    let shares = || pair.targets.iter().filter_map(|target| target.simulated);
                    Cell::number(range(shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)))
                }));
            }
            document.heading("Expected number of new tests");
            document.table(self.between_all(|pair| Cell::number(pair.expected())));
        }
        if let Some(assumption) = self.pairs.iter().find_map(PairReuse::assumption) {
            document.text(assumption);
        }
        document.note_if_incomplete(self.complete);
    }

    fn csv(&self) -> String {
        let mut sheet =
            Table::new(["old_version", "new_version", "from", "to", "probability", "simulated"]);
        for pair in &self.pairs {
            let entries = pair
                .matrix
                .iter()
                .map(|entry| (entry.from.as_str(), &entry.to, entry.probability, None));
            let totals = pair
                .targets
                .iter()
                .map(|target| ("any", &target.id, target.probability, target.simulated));
            for (from, to, probability, simulated) in entries.chain(totals) {
                let figures =
                    [Cell::number(probability), simulated.map_or("".into(), Cell::number)];
                sheet.row(
                    [&pair.from, &pair.to, from, to].map(Cell::from).into_iter().chain(figures),
                );
            }
        }
        sheet.to_csv()
    }
}
