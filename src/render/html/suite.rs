//! The suite for the new version, and what becomes of each test.

use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Links, test_anchor};
use super::prose;
use super::source::MAX_NAMED;
use crate::diagnostic::counted;
use crate::render::text::input_columns::InputColumns;
use crate::render::text::suite::describe_notices;
use crate::report::NoticeKind;
use crate::report::page::Page;

const MAX_TESTS: usize = 200;

/// What becomes of a test, ordered from the most in need of attention to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

/// The rows to show, in order. A long suite keeps first those that need attention or that a goal
/// names.
pub(super) fn shown_rows(page: &Page) -> Vec<usize> {
    let fates = fates(page);
    let mut rows: Vec<usize> = (0..fates.len()).collect();
    let suite = page.answer.suite();
    let marked = page.versions.iter().filter(|marked| marked.version == page.new);
    let before = marked.flat_map(|marked| &marked.subjects).flat_map(|subject| &subject.goals);
    let named = before.chain(&suite.goals.list).flat_map(|goal| goal.tests.iter().take(MAX_NAMED));
    let named: FxHashSet<&String> = named.collect();
    rows.sort_by_key(|&row| {
        let can_wait = fates[row] >= Fate::Added && !named.contains(&suite.tests[row].id);
        (can_wait, fates[row])
    });
    rows.truncate(MAX_TESTS);
    rows.sort_unstable();
    rows
}

pub(super) fn section(page: &Page, links: &Links) -> Markup {
    let (suite, fates, rows) = (page.answer.suite(), fates(page), shown_rows(page));
    let columns = InputColumns::of(rows.iter().map(|&row| &suite.tests[row].inputs));
    let inputs = columns.table(&[], &[]).header;
    let has_subdomains = suite.tests.iter().any(|test| test.subdomain.is_some());
    let selected = page.planning.iter().flat_map(|planning| &planning.plan.selected);
    let selected: FxHashSet<&str> = selected.map(|test| test.id.as_str()).collect();
    let command = if page.old.is_some() { "analyze" } else { "generate" };
    html! {
        p {
            (counted(suite.tests.len(), "test")) " for " (suite.version) "."
            @if suite.minimum { " No smaller suite meets the same goals." }
            @if !page.suite_was_given || page.answer.impact().added > 0 {
                " The expected results of generated tests are computed from the spec. Check them \
                against the requirements."
            }
        }
        .scroll tabindex="0" { table.suite {
            thead { tr {
                th { "Test" } th { "Status" }
                @for name in &inputs { th { (name) } }
                th { "Expected" }
                @if has_subdomains { th { "Subdomain" } }
                @if page.planning.is_some() { th { "Plan" } }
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
                    @for cell in columns.cells(&test.inputs) { td.values { (cell.text) } }
                    td.values { @if let Some(expected) = &test.expected { (expected) } }
                    @if has_subdomains {
                        td {
                            @if let Some(id) = &test.subdomain {
                                (links.subdomain(0, page.new, id))
                            }
                        }
                    }
                    @if page.planning.is_some() {
                        td {
                            @if selected.contains(test.id.as_str()) { b { "run" } }
                            @else { span.why { "skip" } }
                        }
                    }
                }
            } }
        } }
        @let cure = format!("`pdt {command} -o suite.csv` writes all");
        (prose::more(suite.tests.len(), rows.len(), &cure))
        @if !suite.notices.is_empty() {
            h3 #notices { "Tests to look at" }
            (prose::described(|document| describe_notices(document, &suite.notices)))
        }
    }
}
