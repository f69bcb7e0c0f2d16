//! The result of `reuse`, for a reader.

use indexmap::IndexSet;

use super::grid::MAX_DRAWN;
use crate::diagnostic::{counted, some_of};
use crate::render::document::{Cell, CellKind, Document, Report, Sheet, Table};
use crate::render::shares::{chance, percent};
use crate::report::{PairReuse, ReuseReport};

const MAX_NAMED: usize = 5;

pub(crate) fn chance_cell(probability: f64, interval: Option<[f64; 2]>) -> Cell {
    let kind = match probability {
        1.0 => CellKind::Good,
        0.0 => CellKind::Bad,
        _ => CellKind::Doubtful,
    };
    Cell::new(chance(probability, interval), kind)
}

fn range([min, max]: [String; 2]) -> String {
    match min {
        _ if min == max => min,
        _ if min.starts_with(['<', '>', '?']) || max.starts_with(['<', '>', '?']) => {
            format!("{min} to {max}")
        }
        _ => format!("{}–{max}", min.trim_end_matches('%')),
    }
}

impl PairReuse {
    /// The lowest reusability and the highest.
    pub(crate) fn range(&self) -> String {
        range([self.min, self.max].map(|end| {
            let target = self.targets.iter().find(|target| target.probability == end);
            chance(end, target.and_then(|target| target.interval))
        }))
    }

    fn expected(&self) -> String {
        let text = format!("{:.2}", self.expected_new_tests);
        let is_estimate = self.targets.iter().any(|target| target.interval.is_some());
        match text.trim_end_matches('0').trim_end_matches('.') {
            "0" if self.expected_new_tests > 0.0 => "<0.01".into(),
            short if is_estimate => format!("≈{short}"),
            short => short.into(),
        }
    }

    pub(crate) fn summary(&self) -> String {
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
            self.range(),
            self.expected(),
        )
    }

    /// A note on the assumptions behind figures between 0% and 100%, if any beyond the cells'
    /// weights.
    pub(crate) fn basis(&self) -> Option<String> {
        let profile = self.profile_rows.map(|rows| {
            let lead = format!("The weights come from {} of the profile.", counted(rows, "row"));
            match &self.too_few_rows[..] {
                [] => lead,
                ids => format!(
                    "{lead} Too few lie in {} to tell, so the spec's weights stand there.",
                    some_of(ids.iter().map(String::as_str), MAX_NAMED)
                ),
            }
        });
        let pieces = self.assumes_equal_pieces.then_some(match self.is_of_paths {
            true => "Some cells are cut, and their pieces are taken to weigh the same.",
            false => {
                "Each input's choices are divided at the constants that the code compares it \
                      with, and the parts share a choice's weight equally."
            }
        });
        let is_estimated = self.matrix.iter().any(|entry| entry.interval.is_some());
        let estimates =
            is_estimated.then_some("A figure with ≈, < or > is an estimate from samples.");
        let said: Vec<&str> =
            profile.as_deref().into_iter().chain(pieces).chain(estimates).collect();
        let is_open = self.matrix.iter().any(|entry| entry.probability < 1.0);
        (!said.is_empty() && is_open && (self.min < 1.0 || !self.is_of_paths))
            .then(|| format!("{} Figures of 0% and 100% are proved.", said.join(" ")))
    }
}

impl ReuseReport {
    fn between_all(&self, cell: impl Fn(&PairReuse) -> Cell) -> Table {
        let ends = |end: fn(&PairReuse) -> &str| self.pairs.iter().map(end);
        let versions: IndexSet<&str> = ends(|it| &it.from).chain(ends(|it| &it.to)).collect();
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
        let partition = self.metric.partition();
        if let [pair] = &self.pairs[..] {
            document.heading(format!("Reuse from {} to {} ({partition})", pair.from, pair.to));
            self.impact.iter().for_each(|impact| document.text(impact.summary()));
            document.text(pair.summary());
            pair.list(document, MAX_DRAWN, |_| true);
            pair.describe_grid(document);
        } else {
            document.heading(format!("Reusability between versions ({partition})"));
            self.impact.iter().for_each(|impact| document.text(impact.summary()));
            document.text(format!(
                "The lowest and highest chance that the old suite reaches a new subdomain, for {}.",
                counted(self.pairs.len(), "pair")
            ));
            document.table(
                self.between_all(|pair| Cell { text: pair.range(), ..chance_cell(pair.min, None) }),
            );
            if self
                .pairs
                .iter()
                .flat_map(|pair| &pair.targets)
                .any(|target| target.simulated.is_some())
            {
                document.heading("In the simulation");
                document.table(self.between_all(|pair| {
                    let shares = || pair.targets.iter().filter_map(|target| target.simulated);
                    Cell::number(range(
                        [shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)].map(percent),
                    ))
                }));
            }
            document.heading("Expected number of new tests");
            document.table(self.between_all(|pair| Cell::number(pair.expected())));
        }
        let basis = self.pairs.iter().filter_map(PairReuse::basis).max_by_key(String::len);
        basis.into_iter().for_each(|basis| document.text(basis));
        document.note_if_incomplete(self.complete, &self.undecided_because);
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Table::new([
            "old_version",
            "new_version",
            "from",
            "to",
            "probability",
            "simulated",
            "low",
            "high",
        ]);
        for pair in &self.pairs {
            let entries = pair.matrix.iter().map(|entry| {
                (entry.from.as_str(), &entry.to, entry.probability, None, entry.interval)
            });
            let totals = pair.targets.iter().map(|target| {
                ("any", &target.id, target.probability, target.simulated, target.interval)
            });
            for (from, to, probability, simulated, interval) in entries.chain(totals) {
                let figures = [
                    Some(probability),
                    simulated,
                    interval.map(|it| it[0]),
                    interval.map(|it| it[1]),
                ]
                .map(|it| it.map_or("".into(), Cell::number));
                sheet.row(
                    [&pair.from, &pair.to, from, to].map(Cell::from).into_iter().chain(figures),
                );
            }
        }
        Sheet::Table(sheet)
    }
}
