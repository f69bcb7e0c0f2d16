//! Splits old paths until one test from each is sure to reach every new one.

use super::Overlap;
use super::overlap::{Intersection, matrix_of};
use crate::analysis::reuse::{Chance, Matrix, Part, Refinement};
use crate::analysis::solver::Prover;
use crate::diagnostic::Result;

impl Overlap<'_> {
    pub fn refine(&self, prover: &mut Prover, before: &Matrix) -> Result<Refinement> {
        // For each new subdomain that holds no whole old one, the old one to carve it from.
        let source = |(column, reusability): (&Vec<(usize, Chance)>, &Chance)| {
            (!reusability.is_certain()).then(|| Matrix::likeliest(column))
        };
        let sources: Vec<Option<Option<usize>>> =
            before.columns.iter().zip(&before.reusability).map(source).collect();
        let mut pieces: Vec<(Option<usize>, Vec<&Intersection>)> = Vec::new();
        for row in self.rows() {
            let parent = row[0].old;
            let (carved, mut rest): (Vec<&Intersection>, Vec<&Intersection>) =
                row.iter().partition(|intersection| {
                    intersection.new.is_some_and(|new| sources[new] == Some(parent))
                });
            pieces
                .extend((1..).map(Some).zip(carved.iter().map(|&intersection| vec![intersection])));
            // The first intersection supplies the example, so put the faulting one last.
            rest.sort_by_key(|intersection| intersection.new.is_none());
            if parent.is_some() && !rest.is_empty() {
                pieces.push(((!carved.is_empty()).then_some(carved.len() + 1), rest));
            }
        }
        pieces.sort_by_key(|(_, intersections)| intersections[0].old.is_none());
        let rows = pieces.iter().map(|(_, intersections)| intersections.iter().copied());
        let min = matrix_of(rows.enumerate(), sources.len()).min();
        let firsts: Vec<&Intersection> =
            pieces.iter().map(|(_, intersections)| intersections[0]).collect();
        let examples = self.examples(prover, &firsts)?;
        let parts =
            pieces.into_iter().zip(examples).map(|((number, intersections), example)| Part {
                parent: intersections[0].old,
                number,
                lies_in: intersections[0]
                    .new
                    .filter(|_| number.is_some() && intersections.len() == 1),
                example: example.into(),
                meets: intersections.iter().map(|intersection| intersection.new).collect(),
            });
        Ok(Refinement { parts: parts.collect(), min })
    }
}
