//! The sections on combinations, mutants, justifications and requirements. Each is `None` where the
//! report has nothing of the kind.

use maud::{Markup, html};

use super::links::Links;
use super::prose;
use crate::diagnostic::counted;
use crate::render::text::evidence::describe_justifications;
use crate::report::page::Page;

pub(super) fn combinations(page: &Page, links: &Links) -> Option<Markup> {
    let combinations = page.answer.suite().combinations.as_ref()?;
    Some(prose::described(links, |document| {
        document.text(format!("The suite {}", combinations.summary()));
        combinations.describe(document);
    }))
}

pub(super) fn mutants(page: &Page, links: &Links) -> Option<Markup> {
    let evidence = page.evidence();
    let mutants = evidence.mutants.as_ref().filter(|it| it.total > 0)?;
    Some(of_own_tests(
        page,
        prose::described(links, |document| {
            mutants.describe(document, evidence.justifications.is_some())
        }),
    ))
}

pub(super) fn justifications(page: &Page, links: &Links) -> Option<Markup> {
    let all = page.evidence().justifications.as_ref()?;
    Some(of_own_tests(
        page,
        prose::described(links, |document| describe_justifications(document, all)),
    ))
}

pub(super) fn requirements(page: &Page, links: &Links) -> Option<Markup> {
    let requirements = page.evidence().requirements.as_ref()?;
    Some(of_own_tests(page, prose::described(links, |document| requirements.describe(document))))
}

fn of_own_tests(page: &Page, body: Markup) -> Markup {
    html! {
        @if page.own_evidence.is_some() {
            p.aside { "This is about the suite's " (counted(page.judged_tests, "test")) ", before any is added." }
        }
        (body)
    }
}
