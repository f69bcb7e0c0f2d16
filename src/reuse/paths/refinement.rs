//! Splits old paths until one test from each is sure to reach every new one.

use super::Overlap;
use super::overlap::{Meeting, matrix_of};
use crate::diagnostic::Result;
use crate::reuse::{Chance, Matrix, Part, Refinement};
use crate::solver::Study;

impl Overlap<'_> {
    pub fn refine(&self, study: &mut Study, before: &Matrix) -> Result<Refinement> {
        // For each new subdomain that holds no whole old one, the old one to carve it from.
        let source = |(column, reusability): (&Vec<(usize, Chance)>, &Chance)| {
            (!reusability.is_certain()).then(|| Matrix::likeliest(column))
        };
        let sources: Vec<Option<Option<usize>>> =
            before.columns.iter().zip(&before.reusability).map(source).collect();
        let mut pieces: Vec<(Option<usize>, Vec<&Meeting>)> = Vec::new();
        for row in self.rows() {
            let parent = row[0].old;
            let (carved, mut rest): (Vec<&Meeting>, Vec<&Meeting>) = row
                .iter()
                .partition(|meeting| meeting.new.is_some_and(|new| sources[new] == Some(parent)));
            pieces.extend((1..).map(Some).zip(carved.iter().map(|&meeting| vec![meeting])));
            // The first meeting gives the example, which should not fault if it need not.
            rest.sort_by_key(|meeting| meeting.new.is_none());
            if parent.is_some() && !rest.is_empty() {
                pieces.push(((!carved.is_empty()).then_some(carved.len() + 1), rest));
            }
        }
        pieces.sort_by_key(|(_, meetings)| meetings[0].old.is_none());
        let rows = pieces.iter().map(|(_, meetings)| meetings.iter().copied());
        let min = matrix_of(rows.enumerate(), sources.len()).min();
        let firsts: Vec<&Meeting> = pieces.iter().map(|(_, meetings)| meetings[0]).collect();
        let examples = self.examples(study, &firsts)?;
        let parts = pieces.into_iter().zip(examples).map(|((number, meetings), example)| Part {
            parent: meetings[0].old,
            number,
            lies_in: meetings[0].new.filter(|_| number.is_some() && meetings.len() == 1),
            example: example.into(),
            meets: meetings.iter().map(|meeting| meeting.new).collect(),
        });
        Ok(Refinement { parts: parts.collect(), min })
    }
}
