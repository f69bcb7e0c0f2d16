//! Goals and their statuses.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Cell, CellKind, Document, Table};
use super::input_columns::UsualInputs;
use super::shares::percent;
use super::{CriterionUsed, Place, Values};
use crate::diagnostic::counted;

/// How many tests a reader is shown for one goal.
const SHOWN: usize = 4;

/// The goals of a version under a criterion.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Goals {
    /// How many there are.
    pub total: usize,
    /// How many the suite meets.
    pub covered: usize,
    /// How many it could meet, and does not.
    pub missed: usize,
    /// How many are proved impossible.
    pub infeasible: usize,
    /// How many are undecided.
    pub undecided: usize,
    /// The share covered, of all goals.
    pub(crate) share: f64,
    /// The share covered, of those not proved infeasible.
    pub(crate) share_of_feasible: f64,
    /// In source order.
    pub list: Vec<GoalResult>,
}

/// What became of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GoalStatus {
    /// The suite meets it.
    Covered,
    /// Some input would meet it.
    Missed,
    /// No input can.
    Infeasible,
    /// The solver gave up, or it may lie past a loop's bound.
    Undecided,
}

/// One goal.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GoalResult {
    /// Made from its function and its decision's text, so that it survives edits elsewhere.
    pub id: String,
    /// Where its decision or condition stands.
    #[serde(flatten)]
    pub place: Place,
    /// What it asks for.
    pub text: String,
    /// What became of it.
    pub status: GoalStatus,
    /// The first 20 tests that meet it. For independence, a pair: the true half, then the false.
    pub tests: Vec<String>,
    /// Why it is infeasible, or why it is undecided if the solver did not give up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The strongest flavour of MC/DC that could meet it, where the one in use cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) coupled: Option<String>,
    /// If it is missed, an input that would meet it; two where a whole pair is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Values>,
    /// The test with which the one input makes a pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs_with: Option<String>,
    #[serde(skip)]
    pub(crate) is_pair: bool,
    /// A lone condition's value repeats its decision's outcome, so a reader is spared it.
    #[serde(skip)]
    pub(crate) is_echo: bool,
}

impl GoalStatus {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Covered => "covered",
            Self::Missed => "missed",
            Self::Infeasible => "infeasible",
            Self::Undecided => "undecided",
        }
    }
}

impl GoalResult {
    /// Its tests, the input that it wants, or why it can have none.
    pub(crate) fn evidence(&self) -> String {
        self.evidence_beside(&UsualInputs::default())
    }

    fn evidence_beside(&self, usual: &UsualInputs) -> String {
        let inputs: Vec<String> = self.inputs.iter().map(|inputs| usual.rest(inputs)).collect();
        match (self.status, &self.pairs_with) {
            (GoalStatus::Covered, _) if self.is_pair => self.tests.join(" with "),
            (GoalStatus::Covered, _) if self.tests.len() > SHOWN => {
                format!("{}, …", self.tests[..SHOWN].join(", "))
            }
            (GoalStatus::Covered, _) => self.tests.join(", "),
            (GoalStatus::Missed, Some(test)) => format!("{}\nwith {test}", inputs.concat()),
            (GoalStatus::Missed, None) => inputs.join("\nwith "),
            (GoalStatus::Infeasible, _) => self.reason.clone().unwrap_or_default(),
            (GoalStatus::Undecided, _) => {
                self.reason.as_deref().unwrap_or("the solver gave up").into()
            }
        }
    }
}

impl Goals {
    /// The count and the word for each other status than covered that some goal has.
    pub(super) fn uncovered(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let counts = [
            (self.missed, GoalStatus::Missed),
            (self.infeasible, GoalStatus::Infeasible),
            (self.undecided, GoalStatus::Undecided),
        ];
        counts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, status)| (count, status.word()))
    }

    pub(super) fn summary(&self, standard: &CriterionUsed) -> String {
        if self.total == 0 {
            return format!(
                "The version has no decisions, so there are no {} goals to cover.",
                standard.name()
            );
        }
        let mut text = format!(
            "The suite covers {} of {} ({})",
            self.covered,
            counted(self.total, &format!("{} goal", standard.name())),
            percent(self.share)
        );
        if self.infeasible > 0 && self.infeasible < self.total {
            text += &format!(
                ", which is {} of the {} not proved infeasible",
                percent(self.share_of_feasible),
                self.total - self.infeasible
            );
        }
        let rest: Vec<String> =
            self.uncovered().map(|(count, word)| format!("{count} {word}")).collect();
        if rest.is_empty() { text + "." } else { format!("{text}: {}.", rest.join(", ")) }
    }

    pub(super) fn describe(&self, document: &mut Document, statuses: &[GoalStatus]) {
        for &status in statuses {
            let (heading, evidence, kind) = match status {
                GoalStatus::Covered => ("Covered", "By", CellKind::Text),
                GoalStatus::Missed => ("Missed", "Would be met by", CellKind::Bad),
                GoalStatus::Infeasible => ("Infeasible", "Because", CellKind::Text),
                GoalStatus::Undecided => ("Undecided", "Because", CellKind::Doubtful),
            };
            let mut table = Table::new(["Line", "Goal", evidence]);
            let goals = self.list.iter().filter(|goal| goal.status == status && !goal.is_echo);
            let usual = UsualInputs::of(goals.clone().flat_map(|goal| &goal.inputs));
            for goal in goals {
                let (line, text) = goal.place.beside(&goal.text);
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
