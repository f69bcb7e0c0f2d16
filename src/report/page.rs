//! What the page shows, as plain data. Versions are named by their position in the spec.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::report::{
    Amount, AnalysisReport, CriterionUsed, Evidence, GoalResult, GoalStatus, Goals, Impact,
    PairReuse, Place, PlanBaseline, PlanReport, PlanStatus, SuiteReport, Values,
};

/// The whole analysis, for people who will never run `pdt`.
pub struct Page<'s> {
    pub(crate) title: String,
    pub(crate) sources: &'s Sources,
    /// Of every version in the spec.
    pub(crate) names: Vec<String>,
    /// Absent where the spec has one version.
    pub(crate) old: Option<usize>,
    pub(crate) new: usize,
    pub(crate) answer: Answer,
    /// Why no subdomains are listed, if none are.
    pub(crate) unlisted: Option<String>,
    /// The criterion that was asked for comes first.
    pub(crate) surveys: Vec<Survey>,
    pub(crate) versions: Vec<MarkedVersion>,
    /// The lines that belong to no version or function.
    pub(crate) declarations: Vec<Lines>,
    /// How many tests the versions' goals are judged by: the first so many of the suite.
    pub(crate) judged_tests: usize,
    pub(crate) suite_was_given: bool,
    /// Of the user's own tests alone, where some were given and more were added.
    pub(crate) own_evidence: Option<Evidence>,
    pub(crate) planning: Option<Planning>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// False if the solver gave up on something.
    pub complete: bool,
    pub(crate) undecided_because: Vec<String>,
    pub(crate) provenance: Provenance,
}

pub(crate) enum Answer {
    Change(Box<AnalysisReport>),
    OneVersion(Box<SuiteReport>, Impact),
}

impl Answer {
    pub fn suite(&self) -> &SuiteReport {
        match self {
            Self::Change(analysis) => &analysis.refine.suite,
            Self::OneVersion(suite, _) => suite,
        }
    }

    pub fn impact(&self) -> &Impact {
        match self {
            Self::Change(analysis) => &analysis.refine.impact,
            Self::OneVersion(_, impact) => impact,
        }
    }

    pub fn change(&self) -> Option<&AnalysisReport> {
        match self {
            Self::Change(analysis) => Some(analysis),
            Self::OneVersion(..) => None,
        }
    }
}

/// Subdomains and reuse under one criterion. What was too much work is absent.
pub(crate) struct Survey {
    pub metric: CriterionUsed,
    pub listings: Vec<Listing>,
    pub pairs: Vec<SurveyedPair>,
}

pub(crate) struct SurveyedPair {
    pub old: usize,
    pub new: usize,
    pub reuse: PairReuse,
}

pub(crate) struct Listing {
    pub version: usize,
    pub total: usize,
    /// All of a small partition; of a large one, the first and those that the page mentions.
    pub subdomains: Vec<ListedSubdomain>,
}

pub(crate) struct ListedSubdomain {
    pub id: String,
    /// A whole path has none.
    pub name: Option<String>,
    pub condition: String,
    pub example: Values,
    /// The decisions that the example takes, each outcome once.
    pub path: Vec<(Place, bool)>,
}

/// Whole lines of one file, counted from 0.
#[derive(Clone)]
pub(crate) struct Lines {
    pub file: u32,
    pub range: Range<usize>,
}

pub(crate) struct MarkedVersion {
    pub version: usize,
    pub lines: Vec<Lines>,
    /// Its `list` is empty: the subjects hold the goals.
    pub totals: Goals,
    pub subjects: Vec<Subject>,
}

/// A decision or a condition, with its goals: true, false and perhaps independent.
pub(crate) struct Subject {
    pub span: Span,
    pub text: String,
    pub kind: SubjectKind,
    pub goals: Vec<GoalResult>,
    /// For the one condition of a decision, the decision's goals, which are the same again.
    pub echoed: Vec<GoalResult>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SubjectKind {
    /// A decision whose conditions follow it.
    Compound,
    Condition,
    /// A decision that is its own condition, or whose conditions have no goals.
    Lone,
}

impl Subject {
    /// That of the goal which most needs a look.
    pub fn status(&self) -> GoalStatus {
        [GoalStatus::Missed, GoalStatus::Undecided, GoalStatus::Justified, GoalStatus::Infeasible]
            .into_iter()
            .find(|&status| self.goals.iter().any(|goal| goal.status == status))
            .unwrap_or(GoalStatus::Covered)
    }
}

pub(crate) struct Planning {
    pub plan: PlanReport,
    /// By rising budget.
    pub curve: Vec<CurvePoint>,
}

/// The best plan found for one budget, and the greedy one.
pub(crate) struct CurvePoint {
    pub budget: Amount,
    pub status: PlanStatus,
    pub best: PlanBaseline,
    pub greedy: PlanBaseline,
}

/// What it takes to make the page again.
#[derive(Default)]
pub(crate) struct Provenance {
    pub tools: String,
    /// Each flag with its value, defaults included.
    pub options: Vec<String>,
    /// Each file's name and SHA-256.
    pub inputs: Vec<(String, String)>,
}

impl Page<'_> {
    /// Of the user's own tests, if there are any: one that is still to be written proves nothing.
    pub(crate) fn evidence(&self) -> &Evidence {
        self.own_evidence.as_ref().unwrap_or(&self.answer.suite().evidence)
    }
}
