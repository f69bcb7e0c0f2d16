//! Each version's source with its conditions marked, and the table that traces each goal to a test.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::links::{Links, line_anchor};
use super::prose::{self, sign};
use crate::diagnostic::counted;
use crate::render::text::input_columns::UsualInputs;
use crate::report::page::{Lines, MarkedVersion, Page, Subject, SubjectKind};
use crate::report::{GoalResult, GoalStatus};

const MAX_LINES: usize = 2_000;
const MAX_SUBJECTS: usize = 1_000;
/// How many tests are named for one goal.
pub(super) const MAX_NAMED: usize = 2;

/// The file and zero-based line number of each line shown.
pub(super) fn shown_lines(all: &[Lines]) -> impl Iterator<Item = (u32, usize)> {
    all.iter().flat_map(|lines| lines.range.clone().map(|at| (lines.file, at))).take(MAX_LINES)
}

fn subject_anchor(version: usize, at: usize) -> String {
    format!("v{version}-goal{at}")
}

struct File<'p> {
    name: &'p str,
    /// Each line's offset and text.
    lines: Vec<(usize, &'p str)>,
}

impl<'p> File<'p> {
    fn new((name, text): (&'p str, &'p str)) -> Self {
        let lines = text.split_inclusive('\n').scan(0, |offset, line| {
            let start = std::mem::replace(offset, *offset + line.len());
            Some((start, line.trim_end()))
        });
        Self { name, lines: lines.collect() }
    }
}

pub(super) fn section(page: &Page, links: &Links) -> Markup {
    let files: Vec<File> = page.sources.files().map(File::new).collect();
    let suite = page.answer.suite();
    let meanings = [
        (GoalStatus::Covered, "a test meets every goal"),
        (GoalStatus::Missed, "a goal lacks a test"),
        (GoalStatus::Infeasible, "no input can meet a goal"),
        (GoalStatus::Undecided, "the solver gave up, or a loop can pass its bound"),
        (GoalStatus::Justified, "a reviewer has excused a goal"),
    ];
    html! {
        p {
            "The marks show what the suite's " (counted(page.judged_tests, "test")) " cover"
            @if page.judged_tests < suite.tests.len() { ", before any is added" }
            ". Each leads to its goals, which name their tests."
        }
        p.legend {
            @for (status, meaning) in meanings {
                @if page.versions.iter().flat_map(|it| &it.subjects).any(|it| it.status() == status) {
                    span {
                        span.mark.(status.word()) { (status.word()) sup { (sign(status)) } }
                        " " (meaning)
                    } " "
                }
            }
        }
        @for marked in &page.versions {
            @let totals = &marked.totals;
            @let title = html! {
                (page.names[marked.version]) " "
                span {
                    (totals.covered) " of " (counted(totals.total, "goal")) " covered"
                    @for (count, word) in totals.uncovered() { ", " (count) " " (word) }
                }
            };
            (prose::fold(title, marked.version == page.new, html! {
                (listing(&files, &marked.lines, Some(marked)))
                @if !marked.subjects.is_empty() { (goal_table(page, marked, links)) }
            }))
        }
        @if !page.declarations.is_empty() {
            @let title = html! { "Declarations " span { "inputs, constants and categories" } };
            (prose::fold(title, false, listing(&files, &page.declarations, None)))
        }
    }
}

fn listing(files: &[File], all: &[Lines], marked: Option<&MarkedVersion>) -> Markup {
    let mut rows = Vec::new();
    let mut previous = None;
    for (file, at) in shown_lines(all) {
        let File { name, lines } = &files[file as usize];
        let Some(&(offset, text)) = lines.get(at) else { continue };
        let before = previous.replace((file, at));
        rows.push(html! {
            @if files.len() > 1 && before.is_none_or(|(last, _)| last != file) { .file { (name) } }
            .line.apart[before.is_some_and(|(_, last)| last + 1 != at)]
                id=[marked.map(|marked| line_anchor(marked.version, file, at + 1))] {
                span.number { (at + 1) }
                code { @match marked {
                    Some(marked) => { (marked_line(marked, file, offset, text)) }
                    None => { (untabbed(text)) }
                } }
            }
        });
    }
    let total = all.iter().map(|lines| lines.range.len()).sum();
    html! {
        .listing { @for row in rows { (row) } }
        (prose::more(total, MAX_LINES, "the spec holds the other lines"))
    }
}

fn untabbed(text: &str) -> String {
    text.replace('\t', "    ")
}

/// Links cannot nest, so where conditions do, each piece of text links to the innermost.
fn marked_line(marked: &MarkedVersion, file: u32, offset: usize, text: &str) -> Markup {
    let within = |position: u32| (position as usize).saturating_sub(offset).min(text.len());
    let stretch = |subject: &Subject| within(subject.span.start)..within(subject.span.end);
    let subjects = marked.subjects.iter().enumerate().take(MAX_SUBJECTS);
    let here: Vec<(usize, &Subject)> = subjects
        .filter(|(_, it)| it.kind != SubjectKind::Compound && it.span.file == file)
        .filter(|(_, it)| !stretch(it).is_empty())
        .collect();
    let indent = text.len() - text.trim_start().len();
    let edges = here.iter().flat_map(|(_, it)| [stretch(it).start, stretch(it).end]);
    let mut edges: Vec<usize> = edges.chain([0, indent, text.len()]).collect();
    edges.sort_unstable();
    edges.dedup();
    html! {
        @for (&start, &end) in edges.iter().zip(edges.iter().skip(1)) {
            @let piece = untabbed(text.get(start..end).unwrap_or_default());
            @let around =
                here.iter().filter(|(_, it)| start >= indent && stretch(it).contains(&start));
            @if let Some((at, subject)) = around.min_by_key(|(_, it)| it.span.end - it.span.start) {
                @let status = subject.status();
                a.mark.(status.word()) href={ "#" (subject_anchor(marked.version, *at)) }
                    title=(status.word()) {
                    (piece)
                    @if subject.span.end as usize <= offset + end { sup { (sign(status)) } }
                }
            } @else { (piece) }
        }
    }
}

fn goal_table(page: &Page, marked: &MarkedVersion, links: &Links) -> Markup {
    let suite = page.answer.suite();
    let after = suite.goals.list.iter().filter(|_| marked.version == page.new);
    let after: FxHashMap<&str, &GoalResult> = after.map(|goal| (goal.id.as_str(), goal)).collect();
    let has_pairs = suite.metric.mcdc.is_some();
    let goals = || marked.subjects.iter().flat_map(|subject| &subject.goals);
    let is_met_later = |goal: &GoalResult| {
        after.get(goal.id.as_str()).is_some_and(|it| it.status == GoalStatus::Covered)
    };
    let usual =
        UsualInputs::of(goals().filter(|goal| !is_met_later(goal)).flat_map(|goal| &goal.inputs));
    let totals = &marked.totals;
    html! {
        p {
            (counted(totals.total, "goal")) " in " (counted(marked.subjects.len(), "row")) ": " (totals.covered) " covered"
            @for (count, word) in totals.uncovered() { ", " (count) " " (word) } "."
            @if marked.version == page.new && suite.goals.covered > totals.covered {
                " The added tests cover " (suite.goals.covered - totals.covered) " more, which makes " (suite.goals.covered) "."
            }
            @if marked.subjects.iter().any(|subject| !subject.echoed.is_empty()) {
                " Where a decision is a single condition, True and False each count twice: for the decision, and for the condition."
            }
        }
        (prose::described(links, |document| usual.introduce(document)))
        .scroll tabindex="0" { table.goals {
            thead { tr {
                th { "Line" } th { "Decision or condition" } th { "True" } th { "False" }
                @if has_pairs { th { "Independence pair" } }
                th.number { "Covered" }
            } }
            tbody { @for (at, subject) in marked.subjects.iter().enumerate().take(MAX_SUBJECTS) {
                tr.inner[subject.kind == SubjectKind::Condition]
                    id=(subject_anchor(marked.version, at)) {
                    td {
                        @if let Some(goal) = subject.goals.first() {
                            (links.line(marked.version, &goal.place, ""))
                        }
                    }
                    td { code { (subject.text) } }
                    @for goal in &subject.goals {
                        td title=(goal.id) {
                            (evidence(goal, after.get(goal.id.as_str()).copied(), &usual, links))
                        }
                    }
                    @if has_pairs && subject.kind == SubjectKind::Compound { td {} }
                    @let all = subject.goals.iter().chain(&subject.echoed);
                    td.number { (all.clone().filter(|goal| goal.status == GoalStatus::Covered).count()) " of " (all.count()) }
                }
            } }
        } }
        (prose::more(marked.subjects.len(), MAX_SUBJECTS, "`pdt coverage` lists all"))
    }
}

/// `after` is the same goal once the tests are added.
fn evidence(
    goal: &GoalResult,
    after: Option<&GoalResult>,
    usual: &UsualInputs,
    links: &Links,
) -> Markup {
    let tests = |goal: &GoalResult| {
        html! {
            @for (at, id) in goal.tests.iter().take(MAX_NAMED).enumerate() {
                @if at > 0 { (if goal.is_pair { " with " } else { ", " }) }
                (links.test(id))
            }
            @if goal.tests.len() > MAX_NAMED { ", …" }
        }
    };
    let word = goal.status.word();
    html! {
        b.status.(word) {
            (sign(goal.status)) @if goal.status != GoalStatus::Covered { " " (word) }
        } " "
        @match (goal.status, after.filter(|after| after.status == GoalStatus::Covered)) {
            (GoalStatus::Covered, _) => { (tests(goal)) }
            (_, Some(after)) => { span.why { "now met by " (tests(after)) } }
            (GoalStatus::Missed, _) => { span.why { "needs " (goal.evidence_beside(usual)) } }
            _ => { span.why { (prose::text(&goal.evidence())) } }
        }
    }
}
