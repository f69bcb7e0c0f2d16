//! The suite for the new version, and what becomes of each test.

use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Links, test_anchor};
use super::prose;
use super::source::MAX_NAMED;
use crate::diagnostic::counted;
use crate::render::text::input_columns::{InputColumns, UsualInputs};
use crate::render::text::suite::describe_notices;
use crate::report::page::Page;
use crate::report::{NoticeKind, TestCase};

/// The most generated tests that are shown although no other section names them.
const MAX_UNNAMED: usize = 200;

/// What becomes of a test, ordered from the most in need of attention to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fate {
    Wrong,
    Changed,
    Obsolete,
    Added,
    Kept,
}

impl Fate {
    fn word(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Changed => "changed",
            Self::Obsolete => "obsolete",
            Self::Added => "added",
            Self::Kept => "kept",
        }
    }
}

fn fates(page: &Page) -> Vec<Fate> {
    let suite = page.answer.suite();
    let mut known = FxHashMap::<&str, Fate>::default();
    for notice in &suite.notices {
        known.extend(match notice.kind {
            NoticeKind::Invalid | NoticeKind::Partial => Some((&*notice.id, Fate::Obsolete)),
            NoticeKind::Mismatch => Some((&*notice.id, Fate::Changed)),
            _ => None,
        });
    }
    let changed = page.answer.change().into_iter().flat_map(|change| &change.refine.changed);
    known.extend(changed.map(|id| (id.as_str(), Fate::Changed)));
    known.extend(suite.failing.wrong.iter().map(|id| (id.as_str(), Fate::Wrong)));
    let fates = suite.tests.iter().map(|test| match test.added {
        true => Fate::Added,
        false => known.get(test.id.as_str()).copied().unwrap_or(Fate::Kept),
    });
    fates.collect()
}

/// The rows to show: all of the user's own, those that another section names, and some of the rest.
pub(super) fn shown_rows(page: &Page) -> Vec<usize> {
    let suite = page.answer.suite();
    let marked =
        page.versions.iter().flat_map(|marked| &marked.subjects).flat_map(|subject| &subject.goals);
    let of_goals =
        marked.chain(&suite.goals.list).flat_map(|goal| goal.tests.iter().take(MAX_NAMED));
    let planned = page.planning.iter().flat_map(|it| &it.plan.selected).map(|test| &test.id);
    let killers = suite.evidence.mutants.iter().flat_map(|it| &it.list).flat_map(|it| &it.test);
    let named: FxHashSet<&String> = of_goals.chain(planned).chain(killers).collect();
    let mut room = 0..MAX_UNNAMED;
    let is_shown = |test: &TestCase| {
        page.suite_was_given && !test.added || named.contains(&test.id) || room.next().is_some()
    };
    suite.tests.iter().positions(is_shown).collect()
}

pub(super) fn section(page: &Page, links: &Links) -> Markup {
    let (suite, fates, rows) = (page.answer.suite(), fates(page), shown_rows(page));
    let columns = InputColumns::of(rows.iter().map(|&row| &suite.tests[row].inputs));
    let usual = UsualInputs::of(rows.iter().map(|&row| &suite.tests[row].inputs));
    let inputs = columns.table(&[], &[]).header;
    let has_subdomains = suite.tests.iter().any(|test| test.subdomain.is_some());
    let selected = page.planning.iter().flat_map(|planning| &planning.plan.selected);
    let selected: FxHashSet<&str> = selected.map(|test| test.id.as_str()).collect();
    let command = if page.old.is_some() { "analyze" } else { "generate" };
    html! {
        p {
            (counted(suite.tests.len(), "test")) " for " (suite.version)
            @for (at, (fate, count)) in fates.iter().counts().into_iter().sorted().rev().enumerate() {
                (if at == 0 { ": " } else { ", " }) (count) " " (fate.word())
            }
            "."
            @if page.planning.is_some() { " The plan runs " (selected.len()) "." }
            @if suite.minimum { " No smaller suite meets the same goals." }
            @if !page.suite_was_given || page.answer.impact().added > 0 {
                " The expected results of generated tests are computed from the spec. Check them \
                against the requirements."
            }
        }
        (prose::described(links, |document| usual.introduce(document)))
        .scroll tabindex="0" { table.suite {
            thead { tr {
                th { "Test" } th.whole { "Status" }
                th.whole { "Expected" }
                @for name in &inputs { th { (name) } }
                @if has_subdomains { th.whole { "Subdomain" } }
                @if page.planning.is_some() { th.whole { "Plan" } }
            } }
            tbody { @for &row in &rows {
                @let test = &suite.tests[row];
                tr id=(test_anchor(row)) {
                    th scope="row" { (test.id) }
                    td {
                        span.fate.(fates[row].word()) { (fates[row].word()) }
                        @if let Some(purpose) = &test.purpose {
                            " " span.why { (prose::text(purpose)) }
                        }
                    }
                    td.values.expected data-name="Expected" { @if let Some(expected) = &test.expected { (expected) } }
                    @for (cell, name) in columns.cells_beside(&usual, &test.inputs).iter().zip(&inputs) { td.values data-name=(name) { (cell.text) } }
                    @if has_subdomains {
                        td data-name="Subdomain" {
                            @if let Some(id) = &test.subdomain {
                                (links.subdomain(0, page.new, id))
                            }
                        }
                    }
                    @if page.planning.is_some() {
                        td data-name="Plan" {
                            @if selected.contains(test.id.as_str()) { b { "run" } }
                            @else { span.why { "skip" } }
                        }
                    }
                }
            } }
        } }
        @let cure = format!("the others are generated, and `pdt {command} -o suite.csv` writes all");
        (prose::more(suite.tests.len(), rows.len(), &cure))
        @if !suite.notices.is_empty() {
            h3 #notices { "Tests to look at" }
            (prose::described(links, |document| describe_notices(document, &suite.notices)))
        }
    }
}
