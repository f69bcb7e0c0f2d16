//! The result of `replay`, for a reader.

use crate::diagnostic::counted;
use crate::plan::ReplayMethod;
use crate::render::document::{Cell, Document, Report, Table};
use crate::report::{ReplayReport, ReplayResult};

impl Report for ReplayReport {
    fn describe(&self, document: &mut Document) {
        document.heading("Replay");
        let versions = counted(self.versions, "version");
        if self.failures == 0 {
            document.text(format!("No test failed in the {versions} replayed."));
            return;
        }
        document.text(format!(
            "Of {} in {versions}, each planned from those before it, the methods find:",
            counted(self.failures, "failure")
        ));
        let mut table = Table::new(["Budget"].into_iter().chain(ReplayMethod::ALL.map(name)));
        for results in self.results.chunks(ReplayMethod::ALL.len()) {
            let found = results.iter().map(|result| {
                // Only finding every failure shows as 100%.
                let most = if result.found < self.failures { 99.9 } else { 100.0 };
                Cell::number(format!("{} ({:.1}%)", result.found, (result.share * 100.0).min(most)))
            });
            table.row([results[0].budget.as_str().into()].into_iter().chain(found));
        }
        document.table(table);
        document.text("Hindsight knows the verdicts, and shows what the budget allows at best.");
        if self.unproved > 0 {
            let plans = counted(self.unproved, "plan");
            document
                .text(format!("No proof of optimality was found for {plans}; raise `--timeout`."));
        }
    }

    fn csv(&self) -> String {
        let mut sheet = Table::new(["budget", "method", "found", "failures"]);
        for ReplayResult { method, budget, found, .. } in &self.results {
            let counts = [*found, self.failures].map(Cell::number);
            sheet.row([budget.as_str().into(), name(*method).into()].into_iter().chain(counts));
        }
        sheet.to_csv()
    }
}

fn name(method: ReplayMethod) -> &'static str {
    match method {
        ReplayMethod::Random => "random",
        ReplayMethod::Greedy => "greedy",
        ReplayMethod::Staleness => "staleness",
        ReplayMethod::Risk => "risk",
        ReplayMethod::Hindsight => "hindsight",
    }
}
