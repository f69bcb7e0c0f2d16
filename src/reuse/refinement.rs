//! Splits old subdomains until one test from each is sure to reach every new subdomain.

use super::overlap::Meeting;
use super::{Matrix, Overlap};
use crate::partition::subdomain_id;

/// A subdomain of the refined partition.
pub(crate) struct Part<'o> {
    pub id: String,
    pub parent: Option<usize>,
    pub meetings: Vec<&'o Meeting>,
}

/// The refined partition, and its matrix against the new version.
pub(crate) fn refine<'o>(overlap: &'o Overlap, before: &Matrix) -> (Vec<Part<'o>>, Matrix) {
    // For each new subdomain that holds no whole old one, the old one to carve it from.
    let source = |(column, reusability): (&Vec<(usize, super::Chance)>, &super::Chance)| {
        let likeliest = column.iter().rev().max_by(|a, b| a.1.compare(&b.1));
        (!reusability.is_certain()).then(|| likeliest.map(|(old, _)| *old))
    };
    let sources: Vec<Option<Option<usize>>> =
        before.columns.iter().zip(&before.reusability).map(source).collect();
    let mut parts = Vec::new();
    for row in overlap.rows() {
        let parent = row[0].old;
        let (carved, rest): (Vec<&Meeting>, Vec<&Meeting>) = row
            .iter()
            .partition(|meeting| meeting.new.is_some_and(|new| sources[new] == Some(parent)));
        let mut groups: Vec<Vec<&Meeting>> = carved.iter().map(|&meeting| vec![meeting]).collect();
        groups.extend(Some(rest).filter(|rest| parent.is_some() && !rest.is_empty()));
        for (at, mut meetings) in groups.into_iter().enumerate() {
            let id = if carved.is_empty() {
                subdomain_id(parent)
            } else {
                format!("{}-{}", subdomain_id(parent), at + 1)
            };
            // The first meeting gives the example, which should not fault if it need not.
            meetings.sort_by_key(|meeting| meeting.new.is_none());
            parts.push(Part { id, parent, meetings });
        }
    }
    parts.sort_by_key(|part| part.parent.is_none());
    let after = Matrix::new(
        parts.iter().map(|part| part.meetings.iter().copied()).enumerate(),
        sources.len(),
    );
    (parts, after)
}
