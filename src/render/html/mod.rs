//! A [`Page`] as one HTML file, with no scripts and nothing to fetch. All text is escaped, and no
//! anchor is made from a user's text. Long lists are cut short, and say so.

mod answer;
mod curve;
mod evidence;
mod flow;
mod links;
mod matrix;
mod prose;
mod source;
mod subdomains;
mod suite;

use links::Links;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::diagnostic::counted;
use crate::render::data::escape_controls;
use crate::report::page::Page;

pub(crate) use flow::mentioned_in_flow;
pub(crate) use matrix::{MAX_GRID, MAX_SIDE_GRID, mentioned_in_matrix};

const STYLE: &str = include_str!("page.css");
/// Defence in depth: even markup that got past the escaping could run and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const MAX_WARNINGS: usize = 20;

impl Page<'_> {
    /// The page as one HTML file.
    pub fn to_html(&self) -> String {
        html(self)
    }
}

fn html(page: &Page) -> String {
    let links = Links::new(page);
    let sections = [
        ("changes", "What changed", answer::changes(page, &links)),
        ("reuse", "Reuse", matrix::section(page, &links)),
        ("refinement", "Refinement", flow::section(page, &links)),
        ("subdomains", "Subdomains", Some(subdomains::section(page, &links))),
        ("source", "Source and goals", Some(source::section(page, &links))),
        ("combinations", "Combinations", evidence::combinations(page, &links)),
        ("mutants", "Mutants", evidence::mutants(page, &links)),
        ("justifications", "Justifications", evidence::justifications(page, &links)),
        ("requirements", "Requirements", evidence::requirements(page, &links)),
        ("suite", "Suite", Some(suite::section(page, &links))),
        ("plan", "Plan", Some(curve::section(page, &links))),
        ("about", "About this report", Some(about(page))),
    ];
    let new = &page.names[page.new];
    let subject = match page.old {
        Some(old) => format!("from {} to {new}", page.names[old]),
        None => format!("version {new}"),
    };
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (page.title) ", " (subject) }
                style { (PreEscaped(STYLE.replace('\r', "") + &matrix::style(page))) }
            }
            body {
                header {
                    p.kicker { "Test report · " (page.answer.suite().metric.name()) " coverage" }
                    h1 { (page.title) " " span { (subject) } }
                }
                main {
                    section #answer aria-label="The answer" { (answer::section(page, &links)) }
                    nav aria-label="Sections" {
                        @for (id, title, body) in &sections {
                            @if body.is_some() { a href={ "#" (id) } { (title) } }
                        }
                    }
                    @for (id, title, body) in &sections {
                        @if let Some(body) = body { section id=(id) { h2 { (title) } (body) } }
                    }
                }
            }
        }
    };
    escape_controls(&markup.0).into_owned() + "\n"
}

fn about(page: &Page) -> Markup {
    let provenance = &page.provenance;
    html! {
        dl.facts {
            dt { "Made by" }
            dd { (provenance.tools) }
            dt { "Options" }
            dd { @for option in &provenance.options { code.option { (option) } " " } }
            dt { "Inputs, with SHA-256" }
            dd {
                @for (name, digest) in &provenance.inputs {
                    p { (name) br; code.digest { (digest) } }
                }
            }
        }
        @if !page.warnings.is_empty() {
            h3 #warnings { (counted(page.warnings.len(), "warning")) }
            @for warning in page.warnings.iter().take(MAX_WARNINGS) {
                pre.warning { (warning.render(false)) }
            }
            (prose::more(page.warnings.len(), MAX_WARNINGS, "`pdt analyze` prints all"))
        }
    }
}
