//! The top of the page: what becomes of the tests, what they cover, and what to run.

use maud::{Markup, html};

use super::links::Links;
use super::prose;
use crate::diagnostic::counted;
use crate::render::shares::percent;
use crate::render::text::evidence::justifications_summary;
use crate::render::text::releases::describe_releases;
use crate::report::page::Page;
use crate::report::{AnalysisReport, DiffVerdict, Evidence, GoalStatus, Goals, NoticeKind};

const MAX_NAMED: usize = 8;

pub(super) fn section(page: &Page, links: &Links) -> Markup {
    let (impact, suite) = (page.answer.impact(), page.answer.suite());
    let counts = [
        ("kept", impact.kept, "serve as they are"),
        ("changed", impact.changed, "need a new expected value"),
        ("wrong", impact.wrong, "contradict the spec"),
        ("obsolete", impact.obsolete, "lie outside the domain"),
        ("added", impact.added, "must be written"),
    ];
    let counts = counts.into_iter().filter(|&(word, count, _)| word != "wrong" || count > 0);
    let before = page.versions.iter().find(|marked| marked.version == page.new);
    let doubtful = suite.notices.iter().filter(|notice| notice.kind != NoticeKind::Filled).count();
    let goals = &suite.goals;
    html! {
        @if !page.complete {
            p.alert {
                strong { "This report is incomplete. " }
                "There may be more than is shown, and figures may be off."
                @for cause in &page.undecided_because { " " (prose::text(cause)) }
            }
        }
        @if let Some(failing) = suite.failing.summary() { p.alert { strong { (prose::text(&failing)) } } }
        @if let Some(stale) = suite.evidence.alarm() { p.alert { strong { (prose::text(&stale)) } } }
        ul.counts {
            @for (word, count, meaning) in counts {
                li.(word).none[count == 0] {
                    b { (count) } " " strong { (word) } " " span { (meaning) }
                }
            }
        }
        dl.facts {
            @if !page.suite_was_given {
                dt { "Tests" }
                dd {
                    "No suite was given, so "
                    @match page.old {
                        Some(old) => {
                            "these counts start from one generated for " (page.names[old]) "."
                        }
                        None => { "all tests are generated." }
                    }
                }
            }
            @if page.old.is_some() { dt { "Behaviour" } dd { (behaviour(page, links)) } }
            dt { "Coverage" }
            dd {
                @if let Some(before) = before.filter(|_| page.judged_tests < suite.tests.len()) {
                    @let judged = counted(page.judged_tests, "test");
                    (meter(&format!("{judged} before"), &before.totals))
                    (meter(&format!("{} after", counted(suite.tests.len(), "test")), goals))
                } @else {
                    (meter(&counted(suite.tests.len(), "test"), goals))
                }
                @if page.judged_tests < suite.tests.len() { "With the added tests, the suite meets " } @else { "The suite meets " }
                (goals.covered) " of "
                (counted(goals.total, &format!("{} goal", suite.metric.name())))
                (goals.share_of_required()) "."
                @if !goals.assuming.is_empty() { " What is infeasible is so assuming that " (prose::text(&goals.assuming.join("; and that "))) "." }
                @if page.unlisted.is_none() && impact.added > goals.total {
                    (prose::text(" It reaches every subdomain; `--minimal` aims at the goals \
                        alone, with fewer tests."))
                }
            }
            @for (id, title, summary) in evidence(page) {
                @if let Some(summary) = summary { dt { a href={ "#" (id) } { (title) } } dd { (summary) } }
            }
            dt { "Plan" }
            dd {
                @if let Some(planning) = &page.planning {
                    (planning.plan.summary())
                    @if let Some(coverage) = &planning.plan.coverage {
                        " It reaches " (coverage.reached) " of "
                        (counted(coverage.total, &coverage.target)) "."
                    }
                    @if let Some(edits) = &planning.plan.edits { " " (prose::text(&edits.summary())) }
                    @for alarm in planning.plan.alarms() { " " (prose::text(&alarm)) }
                    p.aside {
                        "A test's " dfn { "worth" } " is how much is gained by running it now. "
                        (prose::text(planning.plan.worth_note.as_deref().unwrap_or("The suite states it.")))
                        " The " a href="#plan" { "plan" } " first shows the edits and covers all that it can, and then takes the most worth."
                    }
                } @else {
                    "No budget was given, so run every test that applies."
                }
            }
            @if doubtful + page.warnings.len() > 0 {
                dt { "To look at" }
                dd {
                    @if doubtful > 0 {
                        a href="#notices" { (counted(doubtful, "finding")) " about tests" }
                    }
                    @if doubtful > 0 && !page.warnings.is_empty() { " and " }
                    @if !page.warnings.is_empty() {
                        a href="#warnings" { (counted(page.warnings.len(), "warning")) }
                    }
                    "."
                }
            }
        }
    }
}

/// The anchor, the title and the summary of each section that only some reports have.
fn evidence(page: &Page) -> [(&'static str, &'static str, Option<String>); 4] {
    let (suite, Evidence { mutants, justifications, requirements }) =
        (page.answer.suite(), page.evidence());
    let after = suite.evidence.mutants.as_ref().filter(|_| page.own_evidence.is_some());
    let after =
        after.map_or(String::new(), |it| format!(" With the added tests it kills {}.", it.killed));
    [
        (
            "combinations",
            "Combinations",
            suite.combinations.as_ref().map(|it| format!("The suite {}", it.summary())),
        ),
        (
            "mutants",
            "Mutants",
            mutants.as_ref().filter(|it| it.total > 0).map(|it| it.summary() + &after),
        ),
        ("justifications", "Justifications", justifications.as_deref().map(justifications_summary)),
        ("requirements", "Requirements", requirements.as_ref().map(|it| it.summary())),
    ]
}

fn behaviour(page: &Page, links: &Links) -> Markup {
    let Some(change) = page.answer.change() else { return html! {} };
    let changed: Vec<&str> = change.refine.changed.iter().map(String::as_str).collect();
    html! {
        (change.diff.from) " and " (change.diff.to)
        @match change.diff.verdict {
            DiffVerdict::Same if change.diff.domain.is_some() || !change.diff.assuming.is_empty() => {
                " give the same result " a href="#changes" { "within stated limits" } "."
            }
            DiffVerdict::Same if change.diff.both_fault.is_some() => {
                " give the same result wherever they have one. This is proved. Both fault on other \
                 inputs."
            }
            DiffVerdict::Same => { " give the same result for every input. This is proved." }
            DiffVerdict::Different => { " give " a href="#changes" { "different results" } "." }
            DiffVerdict::Undecided => {
                " may or may not give the same results."
            }
        }
        @if !changed.is_empty() {
            " The result changes for " (links.tests(&changed, MAX_NAMED)) "."
        }
    }
}

/// A coverage bar. It is hidden from screen readers, as the text beside it has the same figures.
fn meter(label: &str, goals: &Goals) -> Markup {
    let parts = [
        (GoalStatus::Covered, goals.covered),
        (GoalStatus::Missed, goals.missed),
        (GoalStatus::Undecided, goals.undecided),
        (GoalStatus::Justified, goals.justified),
        (GoalStatus::Infeasible, goals.infeasible),
    ];
    html! {
        .meter {
            span { (label) }
            span.bar aria-hidden="true" {
                @for (status, count) in parts {
                    @if count > 0 { i.(status.word()) style={ "flex:" (count) } {} }
                }
            }
            span {
                b { (percent(goals.share)) }
                @for (status, count) in &parts[1..] {
                    @if *count > 0 { " · " (count) " " (status.word()) }
                }
            }
        }
    }
}

/// `None` unless there is more to say than that nothing changed.
pub(super) fn changes(page: &Page, links: &Links) -> Option<Markup> {
    let AnalysisReport { diff, refine, .. } = page.answer.change()?;
    let is_plain =
        diff.verdict == DiffVerdict::Same && diff.assuming.is_empty() && diff.domain.is_none();
    (!is_plain || !diff.edits.is_empty()).then(|| {
        prose::described(links, |document| {
            diff.describe_edits(document, true);
            refine.domain.iter().for_each(|it| it.describe(document, true));
            diff.describe_differences(document);
            describe_releases(document, &refine.releases);
        })
    })
}
