//! Each version's subdomains, with links to the lines that decide them.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::links::{Links, subdomain_anchor};
use super::prose;
use crate::diagnostic::counted;
use crate::report::page::{Listing, Page};

/// A longer list starts collapsed.
const MAX_OPEN: usize = 32;
const MAX_STEPS: usize = 24;
const MAX_TESTS: usize = 3;

pub(super) fn section(page: &Page, links: &Links) -> Markup {
    let listed = page.surveys.first().map_or(&[][..], |survey| &survey.listings);
    let shown = page.versions.iter().map(|marked| marked.version);
    let absent = shown.filter(|&version| listed.iter().all(|listing| listing.version != version));
    let absent: Vec<&str> = absent.map(|version| page.names[version].as_str()).collect();
    let reason = page.unlisted.as_deref().unwrap_or("they are too much work to find in passing");
    html! {
        @if !absent.is_empty() {
            @let versions = absent.join(", ");
            (prose::absent(&format!("The subdomains of {versions} are not listed: {reason}.")))
        }
        @if !listed.is_empty() {
            p {
                "The path names the line of each decision that the example takes, with T for true \
                 and F for false."
                @if listed.iter().any(|listing| listing.version != page.new) {
                    span.paper { " The HTML file also lists the subdomains of the other versions." }
                }
            }
        }
        @for (at, survey) in page.surveys.iter().enumerate() {
            @for listing in &survey.listings {
                @let title = html! {
                    (page.names[listing.version]) " "
                    span {
                        (counted(listing.total, &format!("{} subdomain", survey.metric.name())))
                    }
                };
                @if at == 0 {
                    @let is_open = listing.version == page.new && listing.total <= MAX_OPEN;
                    div.screen[listing.version != page.new] { (prose::fold(title, is_open, table(page, at, listing, links))) }
                } @else {
                    article.panel.optional { h3 { (title) } (table(page, at, listing, links)) }
                }
            }
        }
    }
}

fn table(page: &Page, survey: usize, listing: &Listing, links: &Links) -> Markup {
    let mut tests = FxHashMap::<&str, Vec<&str>>::default();
    if (survey, listing.version) == (0, page.new) {
        for test in &page.answer.suite().tests {
            test.subdomains.iter().for_each(|id| tests.entry(id).or_default().push(&test.id));
        }
    }
    html! {
        @if !tests.is_empty() {
            p { "The suite reaches " (tests.len()) " of " (counted(listing.total, "subdomain")) "." }
        }
        .scroll tabindex="0" { table.subdomains {
            thead { tr {
                th { "Id" } th { "Inputs where" } th { "Example" } th { "Path" }
                @if !tests.is_empty() { th { "Tests" } }
            } }
            tbody { @for subdomain in &listing.subdomains {
                tr id=(subdomain_anchor(survey, listing.version, &subdomain.id)) {
                    th scope="row" { (subdomain.id) }
                    td {
                        @if let Some(name) = &subdomain.name { (prose::text(name)) br; }
                        code { (subdomain.condition) }
                    }
                    td.values data-name="example" { (subdomain.example) }
                    td.path data-name="path" {
                        @for (place, outcome) in subdomain.path.iter().take(MAX_STEPS) {
                            (links.line(listing.version, place, if *outcome { "T" } else { "F" }))
                            " "
                        }
                        @if subdomain.path.len() > MAX_STEPS { "…" }
                    }
                    @if !tests.is_empty() {
                        td data-name="tests" {
                            @match tests.get(subdomain.id.as_str()) {
                                Some(ids) => (links.tests(ids, MAX_TESTS)),
                                None => "none",
                            }
                        }
                    }
                }
            } }
        } }
        (prose::more(listing.total, listing.subdomains.len(), "they are the first and those named \
            above, and `pdt partition` lists all"))
    }
}
