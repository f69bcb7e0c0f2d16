//! The picture of old subdomains flowing into new ones, through the parts that refinement makes.

use indexmap::IndexSet;
use maud::{Markup, html};

use super::links::Links;
use super::prose;
use crate::diagnostic::counted;
use crate::render::shares::percent;
use crate::report::page::Page;
use crate::report::{AnalysisReport, RefinedSubdomain};

/// With more parts, only splits are drawn.
const MAX_PARTS: usize = 32;
const MAX_PARTS_OF_MANY: usize = 16;
/// The most lines drawn from one part to the new subdomains that it intersects.
const MAX_LINES: usize = 4;

const ROW: usize = 26;
const TOP: usize = 30;
const BOX_HEIGHT: usize = 20;
const BOX_WIDTH: usize = 76;
/// The x coordinates of the old subdomains, the parts and the new subdomains.
const COLUMNS: [usize; 3] = [1, 110, 350];
const WIDTH: usize = 540;

fn is_split(part: &RefinedSubdomain) -> bool {
    part.id != part.parent
}

fn drawn(change: &AnalysisReport) -> Vec<&RefinedSubdomain> {
    let parts = change.refine.subdomains.as_deref().unwrap_or_default();
    if parts.len() <= MAX_PARTS {
        return parts.iter().collect();
    }
    let has_splits = parts.iter().any(is_split);
    parts.iter().filter(|part| is_split(part) == has_splits).take(MAX_PARTS_OF_MANY).collect()
}

/// The new subdomains, in the order in which the parts reach them, so that few lines cross.
fn reached<'a>(parts: &[&'a RefinedSubdomain]) -> IndexSet<&'a str> {
    parts.iter().flat_map(|part| part.meets.iter().take(MAX_LINES)).map(String::as_str).collect()
}

/// The old and the new subdomains in the picture.
pub(crate) fn mentioned_in_flow(change: &AnalysisReport) -> [Vec<&str>; 2] {
    let parts = drawn(change);
    [parts.iter().map(|part| part.parent.as_str()).collect(), reached(&parts).into_iter().collect()]
}

pub(super) fn section(page: &Page, links: &Links) -> Option<Markup> {
    let change = page.answer.change()?;
    let refine = &change.refine;
    let (Some(before), Some(after), Some(all)) =
        (&refine.before, &refine.after, &refine.subdomains)
    else {
        let reason = page.unlisted.as_ref()?;
        return Some(prose::absent(&format!("There are no subdomains to split: {reason}.")));
    };
    let splits = all.chunk_by(|a, b| a.parent == b.parent).filter(|it| is_split(&it[0])).count();
    let parts = drawn(change);
    let kind = if splits > 0 { "parts of split subdomains" } else { "subdomains" };
    Some(html! {
        p {
            @if splits == 0 {
                "No subdomain of " (refine.from)
                (if refine.suite.complete { " needs" } else { " is known to need" }) " a split."
            } @else {
                "Splitting " (counted(splits, "subdomain")) " takes " (refine.from) " from "
                (before.subdomains) " to " (after.subdomains) " subdomains, and the lowest \
                reusability from " (percent(before.min)) " to " (percent(after.min)) "."
            }
        }
        figure {
            .scroll tabindex="0" { (picture(page, change, &parts, links)) }
            figcaption {
                "A line leads to each new subdomain that shares inputs with the old one. Dashed \
                lines and boxes mark the splits."
                @if parts.len() < all.len() {
                    " Only the first " (parts.len()) " " (kind) " are drawn; "
                    code { "pdt refine --format json" } " lists all."
                }
            }
        }
    })
}

fn picture(
    page: &Page,
    change: &AnalysisReport,
    parts: &[&RefinedSubdomain],
    links: &Links,
) -> Markup {
    let targets = reached(parts);
    let rows = parts.len().max(targets.len());
    // The shorter column is spread over the height of the longer.
    let middle = |at: usize, count: usize| TOP + (2 * at + 1) * rows * ROW / (2 * count);
    let (left, right) = (|at| middle(at, parts.len()), |at| middle(at, targets.len()));
    let reusability = |id: &str| {
        let mut all = change.reuse.pairs.iter().flat_map(|pair| &pair.targets);
        all.find(|target| target.id == id).map(|target| target.probability)
    };
    let mut families = Vec::new();
    for family in parts.chunk_by(|a, b| a.parent == b.parent) {
        let first = families.last().map_or(0, |&(_, _, last)| last + 1);
        families.push((family[0], first, first + family.len() - 1));
    }
    let [old_x, part_x, new_x] = COLUMNS;
    let short = |name: &str| match name.char_indices().nth(10) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    };
    html! {
        svg.flow viewBox={ "0 0 " (WIDTH) " " (TOP + rows * ROW) } role="group"
            aria-label="Old subdomains, their parts, and the new subdomains that they meet" {
            text.heading x=(old_x) y="16" { (short(&change.diff.from)) }
            text.heading x=(part_x) y="16" { "Split into" }
            text.heading x=(new_x) y="16" { (short(&change.diff.to)) }
            text.heading x=(WIDTH - 4) y="16" text-anchor="end" { "Reusability" }
            @for (at, part) in parts.iter().enumerate() {
                @let (y, split) = (left(at), is_split(part));
                @let bend = part_x + BOX_WIDTH;
                path.split[split] d={ "M" (old_x + BOX_WIDTH) " " (y) "H" (bend) } {}
                @let met = part.meets.iter().take(MAX_LINES);
                @for to in met.filter_map(|id| targets.get_index_of(id.as_str())) {
                    @let half = (bend + new_x) / 2;
                    @let end = right(to);
                    @let curve = format!("M{bend} {y}C{half} {y} {half} {end} {new_x} {end}");
                    path.split[split] d=(curve) {}
                }
                @if split { (node(part_x, y, y, &part.id, true, None)) }
                @if part.meets.len() > MAX_LINES {
                    text.note x=(bend + 6) y=(y - 5) { "+" (part.meets.len() - MAX_LINES) " more" }
                }
            }
            @for &(part, first, last) in &families {
                @let target = page.old.and_then(|old| links.subdomain_target(0, old, &part.parent));
                (node(old_x, left(first), left(last), &part.parent, is_split(part), target))
            }
            @for (at, id) in targets.iter().enumerate() {
                @let target = links.subdomain_target(0, page.new, id);
                (node(new_x, right(at), right(at), id, false, target))
                @if let Some(chance) = reusability(id) {
                    text.raised[chance < 1.0] x=(WIDTH - 4) y=(right(at) + 4) text-anchor="end" {
                        @if chance < 1.0 { (percent(chance)) " → " }
                        "100%"
                    }
                }
            }
        }
    }
}

/// A box that reaches from the row at `top` to the row at `bottom`.
fn node(x: usize, top: usize, bottom: usize, id: &str, split: bool, to: Option<String>) -> Markup {
    let shape = html! {
        rect.split[split] x=(x) y=(top - BOX_HEIGHT / 2) width=(BOX_WIDTH)
            height=(bottom - top + BOX_HEIGHT) rx="4" {}
        text x=(x + BOX_WIDTH / 2) y=((top + bottom) / 2 + 4) text-anchor="middle" { (id) }
    };
    html! { @if let Some(to) = to { a href={ "#" (to) } { (shape) } } @else { (shape) } }
}
