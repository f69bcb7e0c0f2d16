//! A plan, for a reader: the summary, the chosen tests, and then those left out.

use rustc_hash::FxHashMap;

use crate::diagnostic::{counted, some_of};
use crate::plan::PlanStatus;
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::report::{Amount, PlanCoverage, PlanEdits, PlanReport, PlannedTest};

/// How many of the tests left out, or of any other long list, a reader is shown.
const SHOWN: usize = 10;

impl PlanReport {
    /// Warnings to print beside output that is only a list of tests.
    pub(crate) fn cautions(&self) -> impl Iterator<Item = String> {
        let untested = self.edits.iter().filter(|edits| !edits.untested.is_empty());
        let notes = self.notes.iter().take(self.cautions).cloned();
        self.alarms().chain(untested.map(PlanEdits::summary)).chain(notes)
    }

    /// What must be read before the plan is trusted.
    pub(crate) fn alarms(&self) -> impl Iterator<Item = String> {
        let over = self.over_budget.iter().map(|over| {
            format!(
                "This is {} {} over the budget, because failing, new and overdue tests always run. \
                 `--strict-budget` keeps to it.",
                over.short_at_least(),
                self.unit
            )
        });
        let kinds = [
            (&self.failing_left_out, "whose last run failed"),
            (&self.new_left_out, "that the history does not list"),
        ];
        let left_out = kinds.into_iter().filter(|it| !it.0.is_empty()).map(|(ids, kind)| {
            let names = some_of(ids.iter().map(String::as_str), SHOWN / 2);
            format!("It leaves out {} {kind}: {names}.", counted(ids.len(), "test"))
        });
        over.chain(left_out)
    }

    pub(crate) fn describe_under(&self, document: &mut Document, heading: &str) {
        document.heading(heading);
        document.text(self.summary());
        self.alarms().for_each(|alarm| document.text(alarm));
        self.edits.iter().for_each(|edits| document.text(edits.summary()));
        if let Some(coverage) = &self.coverage {
            document.text(self.coverage_summary(coverage, document.most(SHOWN)));
        }
        self.describe_tests(document, "Run", &self.selected, usize::MAX);
        if !self.selected.is_empty() {
            document.table(self.worker_table(if document.is_whole {
                usize::MAX
            } else {
                SHOWN / 2
            }));
        }
        if !self.selected.is_empty() && !self.is_unlimited {
            if document.is_whole {
                document.text("For comparison, the greedy rule takes the tests with the most worth first, and ignores what they reach.");
            }
            document.table(self.comparison());
        }
        let set_up = self.set_up_cost.iter().map(|cost| {
            format!("The cost includes {} {} to set up files and classes.", cost.short(), self.unit)
        });
        document.list(self.notes.iter().cloned().chain(set_up).chain(self.ties()));
        if self.left_out.is_empty() {
            return;
        }
        document.heading("Left out");
        self.describe_tests(
            document,
            "Test",
            &self.left_out,
            if document.is_whole { usize::MAX } else { SHOWN },
        );
        if let Some(more) = &self.more {
            document.text(format!(
                "A budget of {} {} would also hold {}, adding {} to the worth.",
                more.budget.short_at_least(),
                self.unit,
                some_of(more.tests.iter().map(String::as_str), SHOWN / 2),
                more.worth.short(),
            ));
        }
    }
}

impl PlanEdits {
    pub(crate) fn summary(&self) -> String {
        let list = |names: &[String]| some_of(names.iter().map(String::as_str), SHOWN);
        let untested = list(&self.untested_names);
        let lead = match (self.untested.len(), self.total) {
            (0, _) => return "It shows every edit.".to_owned(),
            (count, total) if count == total => {
                format!("No planned test shows the change: the plan leaves {untested} untested.")
            }
            (count, total) => {
                format!(
                    "The plan shows {} of the {total} edits that may matter, and leaves {untested} untested.",
                    total - count
                )
            }
        };
        match &self.beyond_suite[..] {
            [] => format!("{lead} A larger budget would test more."),
            ids => format!(
                "{lead} No test of the suite shows {}; `pdt refine` adds one, with `--faults` if only a fault shows it.",
                list(ids)
            ),
        }
    }
}

impl Report for PlanReport {
    fn describe(&self, document: &mut Document) {
        self.describe_under(document, "Plan");
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Table::new(["id", "worth", "cost", "reason"]);
        if self.workers.is_empty() {
            self.selected.iter().for_each(|test| sheet.row(row(test, Amount::to_string)));
        } else {
            sheet.header.push("worker".to_owned());
        }
        let by_id: FxHashMap<&String, &PlannedTest> =
            self.selected.iter().map(|test| (&test.id, test)).collect();
        for (number, worker) in (1..).zip(&self.workers) {
            for test in worker.tests.iter().filter_map(|id| by_id.get(id)) {
                sheet.row(row(test, Amount::to_string).into_iter().chain([Cell::number(number)]));
            }
        }
        Sheet::Table(sheet)
    }
}

fn row(test: &PlannedTest, show: fn(&Amount) -> String) -> [Cell; 4] {
    let [worth, cost] = [&test.worth, &test.cost].map(|amount| Cell::number(show(amount)));
    [Cell::test(&test.id), worth, cost, test.reason.as_str().into()]
}

impl PlanReport {
    fn test_count(&self) -> usize {
        self.selected.len() + self.left_out.len()
    }

    pub(crate) fn summary(&self) -> String {
        let bound = self.bound.short_at_least();
        let verdict = match self.status {
            PlanStatus::Optimal => "This plan is optimal.".to_owned(),
            PlanStatus::BestFound => {
                format!("This is the best plan found; the optimum is worth at most {bound}.")
            }
            PlanStatus::Heuristic => {
                format!("This is the greedy plan; the optimum is worth at most {bound}.")
            }
        };
        let (budget, unit) = (self.budget.short(), &self.unit);
        let tests = counted(self.test_count(), "test");
        if self.selected.is_empty() {
            return format!("Run nothing, of {tests} and a budget of {budget} {unit}.");
        }
        let (count, cost, worth) = (self.selected.len(), self.cost.short(), self.worth.short());
        let workers = counted(self.workers.len().max(1), "worker");
        if self.is_unlimited {
            return format!("Run all {tests} on {workers}. The longest takes {budget} {unit}.");
        }
        if self.over_budget.is_some() {
            let time = self
                .workers
                .iter()
                .map(|it| &it.cost)
                .max_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
            let time = time.unwrap_or(&self.cost).short();
            return format!(
                "Run {count} of {tests} in {time} {unit}, with a budget of {budget} {unit}."
            );
        }
        let time = match self.workers.len() {
            0 | 1 => format!("in {cost} of {budget} {unit}"),
            _ => format!("on {workers}, each within {budget} {unit}"),
        };
        format!("Run {count} of {tests} {time}, for a worth of {worth}. {verdict}")
    }

    fn worker_table(&self, most: usize) -> Table {
        let mut table = Table::new(["Worker", "Tests", &self.cost_heading(), "Runs"]);
        for (number, worker) in (1..).zip(&self.workers) {
            let figures = [number.to_string(), worker.tests.len().to_string(), worker.cost.short()];
            table.row(
                figures.map(Cell::number).into_iter().chain([Cell::tests(&worker.tests, most)]),
            );
        }
        table
    }

    fn coverage_summary(&self, coverage: &PlanCoverage, most: usize) -> String {
        let PlanCoverage { target, total, reachable, reached, missed_names: missed, .. } = coverage;
        let mut text = format!("It reaches {reached} of {}", counted(*total, target));
        if !missed.is_empty() {
            text += &format!(" and misses {}", some_of(missed.iter().map(String::as_str), most));
        }
        let budget = format!("{} {}", coverage.least_budget.short_at_least(), self.unit);
        let all = if reachable == total {
            "them all".to_owned()
        } else {
            format!("the {reachable} that the suite can")
        };
        let is_any_shown = self.edits.as_ref().is_some_and(|it| it.beyond_suite.len() < it.total);
        let all = if is_any_shown { format!("{all}, edits included,") } else { all };
        match (reachable, coverage.least_budget_proved) {
            (0, _) => text + ".",
            (_, true) => format!("{text}. The least budget that reaches {all} is {budget}."),
            (_, false) => format!(
                "{text}. A budget of {budget} reaches {}; less may do.",
                all.trim_end_matches(',')
            ),
        }
    }

    fn cost_heading(&self) -> String {
        format!("Cost ({})", self.unit)
    }

    fn describe_tests(
        &self,
        document: &mut Document,
        title: &str,
        tests: &[PlannedTest],
        most: usize,
    ) {
        if document.is_whole && !tests.is_empty() {
            let (worth, cost) = (
                Amount::sum(tests.iter().map(|it| &it.worth)),
                Amount::sum(tests.iter().map(|it| &it.cost)),
            );
            let (count, all) = (tests.len(), counted(self.test_count(), "test"));
            document.text(format!(
                "These are {count} of the {all}, with a worth of {} and a cost of {} {}.",
                worth.short(),
                cost.short(),
                self.unit
            ));
        }
        let mut table = Table::new([title, "Worth", &self.cost_heading(), "Why"]);
        tests.iter().take(most).for_each(|test| table.row(row(test, Amount::short)));
        document.table(table);
        document.note_if_cut(tests.len(), most);
    }

    fn comparison(&self) -> Table {
        let mut table = Table::new(["Choice", "Tests", "Worth", &self.cost_heading()]);
        let coverage = self.coverage.as_ref();
        table.header.extend(coverage.map(|_| "Reached".to_owned()));
        let mut add =
            |name: &str, tests: usize, worth: &Amount, cost: &Amount, reached: Option<usize>| {
                let figures = [tests.to_string(), worth.short(), cost.short()].map(Cell::number);
                table
                    .row([name.into()].into_iter().chain(figures).chain(reached.map(Cell::number)));
            };
        let reached = coverage.map(|coverage| coverage.reached);
        add("this plan", self.selected.len(), &self.worth, &self.cost, reached);
        if let Some(greedy) = &self.greedy {
            add("greedy", greedy.tests, &greedy.worth, &greedy.cost, greedy.reached);
        }
        let reachable = coverage.map(|coverage| coverage.reachable);
        add("every test", self.test_count(), &self.total_worth, &self.total_cost, reachable);
        table
    }

    fn ties(&self) -> Option<String> {
        let ties = self.co_occurrence.as_ref()?;
        if ties.is_empty() {
            return Some("Co-occurrence finds no prerequisites.".to_owned());
        }
        let ties: Vec<String> =
            ties.iter().map(|tie| format!("{} requires {}", tie.test, tie.requires)).collect();
        Some(format!("By co-occurrence, {}.", some_of(ties.iter().map(String::as_str), SHOWN / 2)))
    }
}
