//! The summary and the tables of combinations.

use crate::diagnostic::counted;
use crate::render::document::{Cell, CellKind, Document, Table};
use crate::render::shares::percent;
use crate::report::{Combination, Combinations, CriterionUsed, GoalStatus, Goals, share};

const MAX_ROWS: usize = 30;

/// What a suite covers: of the code, where that has decisions, and of the combinations.
pub(crate) fn coverage_summary(
    goals: &Goals,
    combinations: Option<&Combinations>,
    metric: &CriterionUsed,
) -> String {
    match combinations {
        None => goals.summary(metric),
        Some(combinations) if goals.total == 0 => format!("The suite {}", combinations.summary()),
        Some(combinations) => format!("{} It {}", goals.summary(metric), combinations.summary()),
    }
}

impl Combination {
    pub(crate) fn text(&self) -> String {
        let each = self.choices.iter().map(|(category, choice)| format!("{category}: {choice}"));
        Some(Vec::from_iter(each).join(", "))
            .filter(|it| !it.is_empty())
            .unwrap_or("any with no marked choice".into())
    }
}

impl Combinations {
    pub(crate) fn summary(&self) -> String {
        let feasible = self.total - self.infeasible;
        let noun = match self.strength {
            _ if !self.groups.is_empty() => "combination",
            None => "frame",
            Some(1) => "choice",
            Some(2) => "pair",
            Some(3) => "triple",
            Some(_) => "combination",
        };
        let noun = if self.infeasible > 0 { format!("possible {noun}") } else { noun.to_owned() };
        let rest = [
            (self.missed, "missed"),
            (self.undecided, "undecided"),
            (self.infeasible, "more proved infeasible"),
        ];
        let rest: Vec<String> = rest
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        format!(
            "covers {} of {}{} ({}){}{}.",
            self.covered,
            counted(feasible, &noun),
            if self.strength.is_some_and(|size| size != 1) { " of choices" } else { "" },
            percent(share(self.covered, feasible)),
            if rest.is_empty() { "" } else { ": " },
            rest.join(", ")
        )
    }

    pub(crate) fn describe(&self, document: &mut Document) {
        for (status, heading, kind) in [
            (GoalStatus::Missed, "Missed combinations", CellKind::Bad),
            (GoalStatus::Undecided, "Undecided combinations", CellKind::Doubtful),
            (GoalStatus::Infeasible, "Impossible combinations", CellKind::Text),
        ] {
            let all: Vec<&Combination> =
                self.list.iter().filter(|it| it.status == status).collect();
            let most = document.most(MAX_ROWS);
            let has_reasons = status != GoalStatus::Missed;
            let mut table =
                Table::new(["Choices", "Because"].into_iter().take(1 + usize::from(has_reasons)));
            for one in all.iter().take(most) {
                let reason = has_reasons
                    .then(|| one.reason.as_deref().unwrap_or("the solver gave up").into());
                table.row([Cell::new(one.text(), kind)].into_iter().chain(reason));
            }
            if !all.is_empty() {
                document.heading(heading);
                if document.is_whole {
                    let total: usize = all.iter().take(most).map(|it| it.count).sum();
                    document.text(format!(
                        "{} in {}. A row with fewer choices stands for all that hold them.",
                        counted(total, "combination"),
                        counted(table.rows.len(), "row")
                    ));
                }
                document.table(table);
            }
            let count = if has_reasons { all.len() } else { self.missed };
            if count > most {
                document.text(format!(
                    "And {} more; `--format json` lists {}.",
                    count - most,
                    all.len()
                ));
            }
        }
    }
}
