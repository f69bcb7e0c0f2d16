//! The experiment: draw suites for the old version, run them through the new, and count.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::Overlap;
use crate::cells::{Cells, Scale};
use crate::diagnostic::Result;
use crate::partition::Partition;
use crate::progress;
use crate::reuse::Chance;
use crate::solver::{Region, Study, Verdict};

/// Regions kept for drawing from again.
const MAX_KEPT: usize = 4_096;

impl Overlap<'_> {
    /// For each new subdomain, the share of the suites that reached it.
    pub fn simulate(
        &self,
        study: &mut Study,
        cells: &mut Cells,
        suites: usize,
        seed: u64,
    ) -> Result<Vec<Chance>> {
        let mut sharing = self.sharing(cells);
        let mut rng = fastrand::Rng::with_seed(seed);
        let rows: Vec<_> = self.rows().filter(|row| row[0].old.is_some()).collect();
        let weights: Vec<Vec<UBig>> = rows
            .iter()
            .map(|row| row.iter().map(|meeting| meeting.weight.clone()).collect())
            .collect();
        // For each new subdomain: how many suites reached it, and the last that did.
        let mut reached = vec![(0usize, None); self.new.count()];
        let mut regions = FxHashMap::<_, Region>::default();
        progress::begin("simulating", Some(suites));
        for suite in 0..suites {
            progress::advance(1);
            for (row, weights) in rows.iter().zip(&weights) {
                let meeting = &row[Scale::pick(weights, &mut rng)];
                let position = self
                    .meetings
                    .partition_point(|other| (other.old, other.new) < (meeting.old, meeting.new));
                let (cell, is_cut) = sharing.draw(cells, position, &mut rng);
                // In a cell that is not cut, the new version has no say in the draw.
                let new = is_cut.then_some(meeting.new);
                if regions.len() >= MAX_KEPT {
                    regions.clear();
                }
                let key = (meeting.old, new, cell);
                if !regions.contains_key(&key) {
                    let within =
                        [cells.term_of(study.terms(), &key.2), self.old.term(study, meeting.old)];
                    let within: Vec<_> = within
                        .into_iter()
                        .chain(new.map(|new| self.new.term(study, new)))
                        .collect();
                    let (mut region, within) = (study.domain(), study.terms().all(within));
                    if region.add(&mut study.solver, within) != Verdict::Yes {
                        continue;
                    }
                    regions.insert(key.clone(), region);
                }
                let inputs = regions[&key].sample(study.terms(), &mut rng);
                study.confirm(&inputs, self.old.run(study.spec, &inputs).lies_in(meeting.old))?;
                for subdomain in self.new.run(study.spec, &inputs).subdomains() {
                    let (count, last) = &mut reached[subdomain];
                    *count += usize::from(last.replace(suite) != Some(suite));
                }
            }
        }
        Ok(reached.into_iter().map(|(count, _)| Chance::new(count, suites)).collect())
    }
}
