//! A heat map of the version pairs for each criterion, and each pair's matrix.

use maud::{Markup, html};

use super::links::Links;
use super::prose;
use crate::diagnostic::counted;
use crate::render::shares::chance;
use crate::render::text::grid::{Band, MAX_DRAWN};
use crate::report::page::{Page, Survey, SurveyedPair};
use crate::report::{MatrixEntry, PairReuse, ReuseTarget};

/// With more subdomains on either side, a matrix is summarised by its least reusable columns.
pub(crate) const MAX_GRID: usize = MAX_DRAWN;
/// The same limit, for a pair that the user did not request.
pub(crate) const MAX_SIDE_GRID: usize = 32;
/// As many columns as fit a sheet of paper beside the names of the rows.
const BAND_WIDTH: usize = 14;
const MAX_WEAKEST: usize = 12;
const MAX_SOURCES: usize = 3;
/// The names of the steps of [`heat`].
const BANDS: [&str; 6] = ["0%", "under 25%", "25–50%", "50–75%", "75% and up", "100%"];

fn heat(chance: f64) -> usize {
    match chance {
        0.0 => 0,
        1.0 => 5,
        _ => 1 + (chance * 4.0) as usize,
    }
}

fn anchor(survey: usize, pair: &SurveyedPair) -> String {
    format!("c{survey}-v{}-v{}", pair.old, pair.new)
}

/// The least reusable targets below 100%, each with the entries of its column, largest first.
fn weakest(reuse: &PairReuse) -> Vec<(&ReuseTarget, Vec<&MatrixEntry>)> {
    let mut targets: Vec<_> = reuse.targets.iter().filter(|it| it.probability < 1.0).collect();
    targets.sort_by(|a, b| a.probability.total_cmp(&b.probability));
    let column = |target: &ReuseTarget| {
        let mut entries: Vec<_> = reuse.matrix.iter().filter(|it| it.to == target.id).collect();
        entries.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        entries
    };
    targets.into_iter().take(MAX_WEAKEST).map(|target| (target, column(target))).collect()
}

/// The old and the new subdomains that the summary of a large matrix names.
pub(crate) fn mentioned_in_matrix(reuse: &PairReuse) -> [Vec<&str>; 2] {
    let weakest = weakest(reuse);
    let sources = weakest.iter().flat_map(|(_, column)| column.iter().take(MAX_SOURCES));
    [
        sources.map(|entry| entry.from.as_str()).collect(),
        weakest.iter().map(|(target, _)| target.id.as_str()).collect(),
    ]
}

/// The rules that mark the square of the pair whose matrix is on show.
pub(super) fn style(page: &Page) -> String {
    let anchors = page
        .surveys
        .iter()
        .enumerate()
        .flat_map(|(at, survey)| survey.pairs.iter().map(move |pair| anchor(at, pair)));
    anchors
        .map(|id| format!("#reuse:has(#{id}:target) td:has([href='#{id}']) {{ --shown: 3px; }}\n"))
        .collect()
}

pub(super) fn section(page: &Page, links: &Links) -> Option<Markup> {
    let asked = (0, page.old?, page.new);
    Some(html! {
        @if let Some(reason) = &page.unlisted {
            (prose::absent(&format!(
                "Reuse for this pair needs its subdomains, which are not listed: {reason}. The \
                 suite is built from the goals instead."
            )))
        }
        @if !page.surveys.is_empty() {
            p {
                "A " dfn { "subdomain" } " is a set of inputs on which a version decides \
                something in the same way, so one test stands for all of them. Its " dfn { "reusability" } " is the \
                chance that a suite made for the old version reaches it. Each square gives the \
                lowest and highest for a pair of versions."
                " The matrix below is that of the framed square."
                span.screen { " Choose another to see its matrix." }
                span.paper { " The HTML file has those of the others." }
            }
            .maps {
                @for (at, survey) in page.surveys.iter().enumerate() {
                    (heat_map(page, at, survey))
                }
            }
            p.legend {
                "Shaded by the lowest: "
                @for (step, band) in BANDS.iter().enumerate() {
                    span class={ "swatch h" (step) } { (band) } " "
                }
            }
            @let shown = page.versions.len();
            @if page.surveys.iter().any(|survey| survey.pairs.len() < shown * (shown - 1)) {
                p.aside { (prose::text("A pair marked n/a has too many subdomains, or too hard \
                    ones, to work out in passing. `pdt reuse` with its criterion does so in \
                    full.")) }
            }
            (prose::more(page.names.len(), shown, "they are the pair and the latest versions"))
            @for (at, survey) in page.surveys.iter().enumerate() {
                @for pair in &survey.pairs {
                    article.panel.optional[(at, pair.old, pair.new) != asked]
                        id=(anchor(at, pair)) {
                        (matrix(at, survey, pair, (at, pair.old, pair.new) == asked, links))
                    }
                }
            }
        }
    })
}

fn heat_map(page: &Page, at: usize, survey: &Survey) -> Markup {
    let versions = || page.versions.iter().map(|marked| marked.version);
    let square = |old: usize, new: usize| {
        let pair = survey.pairs.iter().find(|pair| (pair.old, pair.new) == (old, new));
        let is_asked = (at, Some(old), new) == (0, page.old, page.new);
        html! {
            @if let Some(pair) = pair {
                td.{ "h" (heat(pair.reuse.min)) }.asked[is_asked] {
                    a href={ "#" (anchor(at, pair)) } { (pair.reuse.range()) }
                }
            } @else if old == new { td.void { "·" } } @else { td.void { "n/a" } }
        }
    };
    html! {
        .scroll { table.heat {
            caption { (survey.metric.name()) @if at == 0 { " " span { "(this report)" } } }
            thead { tr {
                th.corner { "old\u{a0}↓ new\u{a0}→" }
                @for new in versions() { th scope="col" { (page.names[new]) } }
            } }
            tbody { @for old in versions() { tr {
                th scope="row" { (page.names[old]) }
                @for new in versions() { (square(old, new)) }
            } } }
        } }
    }
}

fn matrix(
    at: usize,
    survey: &Survey,
    pair: &SurveyedPair,
    is_asked: bool,
    links: &Links,
) -> Markup {
    let (reuse, most) = (&pair.reuse, if is_asked { MAX_GRID } else { MAX_SIDE_GRID });
    let mut columns = reuse.columns();
    columns.retain(|target| !reuse.trimmed || target.probability < 1.0);
    html! {
        h3 { "From " (reuse.from) " to " (reuse.to) " " span { (survey.metric.name()) } }
        p {
            (reuse.from) " has " (counted(reuse.sources.len(), "subdomain")) ", and " (reuse.to) " has " (reuse.targets.len()) ". "
            (reuse.summary())
        }
        @if reuse.sources.len().max(columns.len()) <= most && !columns.is_empty() {
            @for columns in columns.chunks(BAND_WIDTH) { (grid(at, pair, &reuse.band(columns), links)) }
            p.aside {
                "Each entry is the chance, in percent, that the test of the row's subdomain lands \
                in the column's. A blank is 0. The columns at risk come first."
                @if reuse.trimmed { " The matrix is large, so the sure ones are left out." }
            }
        } @else {
            (summary(at, pair, links))
        }
        @if let Some(basis) = reuse.basis() { p.aside { (basis) } }
    }
}

/// Omits the percent sign, which the caption explains, so that a wide matrix fits a printed page.
fn figure(probability: f64, interval: Option<[f64; 2]>) -> Markup {
    let text = chance(probability, interval);
    html! { td class={ "h" (heat(probability)) } { (text.trim_end_matches('%')) } }
}

fn name(name: Option<&String>) -> Markup {
    html! { @if let Some(name) = name { " " span.name { (prose::text(name)) } } }
}

fn grid(at: usize, pair: &SurveyedPair, band: &Band, links: &Links) -> Markup {
    let reuse = &pair.reuse;
    html! {
        ul.key { @for target in band.columns {
            li { b { (target.id) } (name(target.name.as_ref())) }
        } }
        .scroll tabindex="0" { table.grid {
            thead { tr {
                th.corner { (reuse.from) " ↓ " (reuse.to) " →" }
                @for target in band.columns {
                    th scope="col" { (links.subdomain(at, pair.new, &target.id)) }
                }
            } }
            tbody { @for (source, entries) in &band.rows { tr {
                th scope="row" { (links.subdomain(at, pair.old, &source.id)) (name(source.name.as_ref())) }
                @for entry in entries {
                    @if let Some(entry) = entry { (figure(entry.probability, entry.interval)) } @else { td {} }
                }
            } } }
            tfoot { tr {
                th scope="row" { "Reusability" }
                @for target in band.columns { (figure(target.probability, target.interval)) }
            } }
        } }
    }
}

fn summary(at: usize, pair: &SurveyedPair, links: &Links) -> Markup {
    let (reuse, mut counts) = (&pair.reuse, [0; BANDS.len()]);
    reuse.targets.iter().for_each(|target| counts[heat(target.probability)] += 1);
    let weakest = weakest(reuse);
    html! {
        .scroll { table.grid.bands {
            thead {
                tr { th.corner { "Reusability" } @for band in BANDS { th scope="col" { (band) } } }
            }
            tbody { tr {
                th scope="row" { "Subdomains of " (reuse.to) }
                @for (step, count) in counts.iter().enumerate() {
                    td class=[(*count > 0).then(|| format!("h{step}"))] { (count) }
                }
            } }
        } }
        @if !weakest.is_empty() {
            .scroll { table {
                thead { tr {
                    th { "Least reusable in " (reuse.to) }
                    th.number { "Reusability" }
                    th { "Reached from " (reuse.from) }
                } }
                tbody { @for (target, column) in &weakest { tr {
                    td { (links.subdomain(at, pair.new, &target.id)) (name(target.name.as_ref())) }
                    td.number { (chance(target.probability, target.interval)) }
                    td {
                        @for (place, entry) in column.iter().take(MAX_SOURCES).enumerate() {
                            @if place > 0 { ", " }
                            (links.subdomain(at, pair.old, &entry.from)) " ("
                            (chance(entry.probability, entry.interval)) ")"
                        }
                        @if column.len() > MAX_SOURCES {
                            " and " (column.len() - MAX_SOURCES) " more"
                        }
                        @if column.is_empty() { "only inputs that fault" }
                    }
                } } }
            } }
        }
        p.aside {
            (prose::text("The matrix is too large to draw; `pdt reuse --grid` writes it as \
                CSV."))
        }
    }
}
