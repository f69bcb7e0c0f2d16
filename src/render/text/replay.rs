//! The result of `replay`, for a reader.

use crate::diagnostic::counted;
use crate::plan::ReplayMethod;
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::render::shares::percent;
use crate::report::{ReplayReport, ReplayResult, share};

impl Report for ReplayReport {
    fn describe(&self, document: &mut Document) {
        document.heading("Replay");
        let versions = counted(self.versions, "version");
        if self.failures == 0 {
            document.text(format!("No test failed in the {versions} replayed."));
            return;
        }
        for result in self.results.iter().filter(|it| it.method == ReplayMethod::Ci) {
            let time = result.cost_share.map(|it| format!(", in {} of the time", percent(it)));
            document.text(format!(
                "With a budget of {}, a CI that runs only its plans finds {} of the {} in {versions} ({}){}.",
                result.budget,
                result.found,
                counted(self.failures, "failure"),
                percent(result.share),
                time.unwrap_or_default(),
            ));
        }
        let totals = [self.failures, self.first_failures, self.failing_versions];
        let columns = ["Failures", "First failures", "Red builds"].into_iter().zip(totals);
        let columns = columns.map(|(name, total)| format!("{name} (of {total})"));
        let header = ["Budget".into(), "Method".into()].into_iter().chain(columns);
        let mut table = Table::new(header.chain(["Time".into()]));
        for result in &self.results {
            let counts = [result.found, result.first_failures, result.failing_versions];
            let cell = |(count, total)| match total {
                0 => Cell::number(count),
                _ => Cell::number(format!("{count} ({})", percent(share(count, total)))),
            };
            let time = Cell::number(result.cost_share.map(percent).unwrap_or_default());
            let names = [&result.budget, name(result.method)].map(Cell::from);
            table.row(
                names.into_iter().chain(counts.into_iter().zip(totals).map(cell)).chain([time]),
            );
        }
        document.table(table);
        document.list(
            [
                "`ci` plans by risk, and learns only from the tests that it ran. It runs failing and new tests even past the budget; `ci_strict` does not.",
                "The other methods see every earlier verdict. `hindsight` also knows those to come, and shows what the budget allows at best.",
                "A first failure is one of a test that had always passed. A red build counts if any of its failures is found.",
            ]
            .map(String::from),
        );
        if self.unproved > 0 {
            let plans = counted(self.unproved, "plan");
            document
                .text(format!("No proof of optimality was found for {plans}; raise `--timeout`."));
        }
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Table::new([
            "budget",
            "method",
            "found",
            "failures",
            "first_failures",
            "failing_versions",
        ]);
        for ReplayResult { method, budget, found, first_failures, failing_versions, .. } in
            &self.results
        {
            let counts =
                [found, &self.failures, first_failures, failing_versions].map(Cell::number);
            sheet.row([budget.as_str().into(), name(*method).into()].into_iter().chain(counts));
        }
        Sheet::Table(sheet)
    }
}

fn name(method: ReplayMethod) -> &'static str {
    match method {
        ReplayMethod::Ci => "ci",
        ReplayMethod::CiStrict => "ci_strict",
        ReplayMethod::Risk => "risk",
        ReplayMethod::Staleness => "staleness",
        ReplayMethod::Greedy => "greedy",
        ReplayMethod::Cheapest => "cheapest",
        ReplayMethod::Random => "random",
        ReplayMethod::Hindsight => "hindsight",
    }
}
