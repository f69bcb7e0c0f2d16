//! Anchors, and links that are plain text where their target is not on the page.

use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{source, suite};
use crate::report::Place;
use crate::report::page::Page;

pub(super) struct Links<'p> {
    /// By survey, version and id.
    subdomains: FxHashSet<(usize, usize, &'p str)>,
    /// The row of each test that is shown.
    tests: FxHashMap<&'p str, usize>,
    /// By version, file and line.
    lines: FxHashSet<(usize, u32, usize)>,
    new: usize,
}

pub(super) fn subdomain_anchor(survey: usize, version: usize, id: &str) -> String {
    format!("c{survey}-v{version}-{id}")
}

/// `line` counts from 1.
pub(super) fn line_anchor(version: usize, file: u32, line: usize) -> String {
    format!("v{version}-f{file}-L{line}")
}

pub(super) fn test_anchor(row: usize) -> String {
    format!("test{row}")
}

fn link(anchor: Option<String>, text: &str) -> Markup {
    html! { @if let Some(anchor) = anchor { a href={ "#" (anchor) } { (text) } } @else { (text) } }
}

impl<'p> Links<'p> {
    pub fn new(page: &'p Page) -> Self {
        let mut subdomains = FxHashSet::default();
        for (at, survey) in page.surveys.iter().enumerate() {
            for listing in &survey.listings {
                let ids = listing.subdomains.iter().map(|subdomain| subdomain.id.as_str());
                subdomains.extend(ids.map(|id| (at, listing.version, id)));
            }
        }
        let all = &page.answer.suite().tests;
        let tests = suite::shown_rows(page).into_iter().map(|row| (all[row].id.as_str(), row));
        let lines = page.versions.iter().flat_map(|marked| {
            source::shown_lines(&marked.lines).map(|(file, at)| (marked.version, file, at + 1))
        });
        Self { subdomains, tests: tests.collect(), lines: lines.collect(), new: page.new }
    }

    pub fn subdomain_target(&self, survey: usize, version: usize, id: &str) -> Option<String> {
        let is_listed = self.subdomains.contains(&(survey, version, id));
        is_listed.then(|| subdomain_anchor(survey, version, id))
    }

    pub fn subdomain(&self, survey: usize, version: usize, id: &str) -> Markup {
        link(self.subdomain_target(survey, version, id), id)
    }

    pub fn test(&self, id: &str) -> Markup {
        link(self.tests.get(id).copied().map(test_anchor), id)
    }

    /// The first `shown` of `ids`, and how many more there are.
    pub fn tests(&self, ids: &[impl AsRef<str>], shown: usize) -> Markup {
        html! {
            @for (at, id) in ids.iter().take(shown).enumerate() {
                @if at > 0 { ", " }
                (self.test(id.as_ref()))
            }
            @if ids.len() > shown { " and " (ids.len() - shown) " more" }
        }
    }

    pub fn line_of_new(&self, place: &Place) -> Markup {
        self.line(self.new, place, "")
    }

    pub fn line(&self, version: usize, place: &Place, suffix: &str) -> Markup {
        let (file, line) = (place.span.file, place.line);
        let is_shown = self.lines.contains(&(version, file, line));
        let text = place.cell().text + suffix;
        link(is_shown.then(|| line_anchor(version, file, line)), &text)
    }
}
