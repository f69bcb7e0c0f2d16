//! The summary and the tables of goals.

use super::input_columns::UsualInputs;
use crate::diagnostic::counted;
use crate::render::document::{Cell, CellKind, Document, Table};
use crate::render::shares::percent;
use crate::report::{CriterionUsed, GoalResult, GoalStatus, Goals};

/// How many tests a reader is shown for one goal.
const SHOWN: usize = 4;

impl GoalStatus {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Covered => "covered",
            Self::Missed => "missed",
            Self::Infeasible => "infeasible",
            Self::Undecided => "undecided",
            Self::Justified => "justified",
        }
    }
}

impl GoalResult {
    /// The tests that cover it, inputs that would, or the reason why none does.
    pub(crate) fn evidence(&self) -> String {
        self.evidence_beside(&UsualInputs::default())
    }

    pub(crate) fn evidence_beside(&self, usual: &UsualInputs) -> String {
        let inputs: Vec<String> = self.inputs.iter().map(|inputs| usual.rest(inputs)).collect();
        match (self.status, &self.pairs_with) {
            (GoalStatus::Covered, _) if self.is_pair => self.tests.join(" with "),
            (GoalStatus::Covered, _) if self.tests.len() > SHOWN => {
                format!("{}, …", self.tests[..SHOWN].join(", "))
            }
            (GoalStatus::Covered, _) => self.tests.join(", "),
            (GoalStatus::Missed, Some(test)) => format!("{}\nwith {test}", inputs.concat()),
            (GoalStatus::Missed, None) => inputs.join("\nwith "),
            (GoalStatus::Infeasible | GoalStatus::Justified, _) => {
                self.reason.clone().unwrap_or_default()
            }
            (GoalStatus::Undecided, _) => {
                self.reason.as_deref().unwrap_or("the solver gave up").into()
            }
        }
    }
}

impl Goals {
    /// The count and name of each status other than covered, omitting zero counts.
    pub(crate) fn uncovered(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let counts = [
            (self.missed, GoalStatus::Missed),
            (self.infeasible, GoalStatus::Infeasible),
            (self.undecided, GoalStatus::Undecided),
            (self.justified, GoalStatus::Justified),
        ];
        counts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, status)| (count, status.word()))
    }

    /// A clause to follow the share of all goals, if some need no test.
    pub(crate) fn share_of_required(&self) -> String {
        let which = match (self.infeasible, self.justified) {
            _ if [0, self.total].contains(&self.required()) => return String::new(),
            (_, 0) => "not proved infeasible",
            (0, _) => "not justified",
            _ => "neither proved infeasible nor justified",
        };
        format!(", which is {} of the {} {which}", percent(self.share_of_feasible), self.required())
    }

    pub(crate) fn summary(&self, metric: &CriterionUsed) -> String {
        if self.total == 0 {
            return format!(
                "The version has no decisions, so there are no {} goals to cover.",
                metric.name()
            );
        }
        let mut text = format!(
            "The suite covers {} of {} ({})",
            self.covered,
            counted(self.total, &format!("{} goal", metric.name())),
            percent(self.share)
        );
        text += &self.share_of_required();
        let rest: Vec<String> =
            self.uncovered().map(|(count, word)| format!("{count} {word}")).collect();
        text += &if rest.is_empty() { ".".into() } else { format!(": {}.", rest.join(", ")) };
        if !self.assuming.is_empty() {
            text += &format!(
                " What is infeasible is so assuming that {}.",
                self.assuming.join("; and that ")
            );
        }
        text
    }

    pub(crate) fn describe_uncovered(&self, document: &mut Document, has_ids: bool) {
        use GoalStatus::{Infeasible, Justified, Missed, Undecided};
        self.describe(document, &[Missed, Undecided, Justified, Infeasible], has_ids);
    }

    /// With `has_ids`, open goals come with their ids for a justification.
    pub(crate) fn describe(&self, document: &mut Document, statuses: &[GoalStatus], has_ids: bool) {
        for &status in statuses {
            let (heading, evidence, kind) = match status {
                GoalStatus::Covered => ("Covered", "By", CellKind::Text),
                GoalStatus::Missed => ("Missed", "Would be met by", CellKind::Bad),
                GoalStatus::Infeasible => ("Infeasible", "Because", CellKind::Text),
                GoalStatus::Undecided => ("Undecided", "Because", CellKind::Doubtful),
                GoalStatus::Justified => ("Justified", "Because", CellKind::Text),
            };
            let mut table = Table::new(["Line", "Goal", evidence]);
            let goals = self.list.iter().filter(|goal| goal.status == status && !goal.is_echo);
            let usual = UsualInputs::of(goals.clone().flat_map(|goal| &goal.inputs));
            for goal in goals {
                let (line, text) = goal.place.beside(&goal.text);
                let id = goal
                    .justification_id
                    .iter()
                    .filter(|_| has_ids && status != GoalStatus::Justified);
                let text = id.fold(text, |text, id| format!("{text}\n{id}"));
                table.row([line, Cell::new(text, kind), goal.evidence_beside(&usual).into()]);
            }
            if !table.rows.is_empty() {
                document.heading(heading);
                usual.introduce(document);
                document.table(table);
            }
        }
    }
}
