//! Monte Carlo simulation: draws suites for the old version, and counts the new subdomains reached.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::Overlap;
use crate::analysis::cells::{Cells, Scale};
use crate::analysis::partition::Partition;
use crate::analysis::reuse::Chance;
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::diagnostic::Result;
use crate::progress;

/// The most regions that are cached for later draws.
const MAX_KEPT: usize = 4_096;

impl Overlap<'_> {
    /// For each new subdomain, the share of the suites that reached it.
    pub fn simulate(
        &self,
        prover: &mut Prover,
        cells: &mut Cells,
        suites: usize,
        seed: u64,
    ) -> Result<Vec<Chance>> {
        let mut sharing = self.sharing(cells);
        let mut rng = fastrand::Rng::with_seed(seed);
        let rows: Vec<_> = self.rows().filter(|row| row[0].old.is_some()).collect();
        let weights: Vec<Vec<UBig>> = rows
            .iter()
            .map(|row| row.iter().map(|intersection| intersection.weight.clone()).collect())
            .collect();
        // For each new subdomain: how many suites reached it, and the last that did.
        let mut reached = vec![(0usize, None); self.new.count()];
        let mut regions = FxHashMap::<_, Region>::default();
        progress::begin("simulating", Some(suites));
        for suite in 0..suites {
            progress::advance(1);
            for (row, weights) in rows.iter().zip(&weights) {
                let intersection = &row[Scale::pick(weights, &mut rng)];
                let position = self.intersections.partition_point(|other| {
                    (other.old, other.new) < (intersection.old, intersection.new)
                });
                let (cell, is_cut) = sharing.draw(cells, position, &mut rng);
                // An uncut cell already determines the new subdomain.
                let new = is_cut.then_some(intersection.new);
                if regions.len() >= MAX_KEPT {
                    regions.clear();
                }
                let key = (intersection.old, new, cell);
                if !regions.contains_key(&key) {
                    let within = [
                        cells.term_of(prover.terms(), &key.2),
                        self.old.term(prover, intersection.old),
                    ];
                    let within: Vec<_> = within
                        .into_iter()
                        .chain(new.map(|new| self.new.term(prover, new)))
                        .collect();
                    let (mut region, within) = (prover.domain(), prover.terms().all(within));
                    if region.add(&mut prover.solver, within) != Verdict::Yes {
                        continue;
                    }
                    regions.insert(key.clone(), region);
                }
                let inputs = regions[&key].sample(prover.terms(), &mut rng);
                prover.confirm(
                    &inputs,
                    self.old.run(prover.spec, &inputs).lies_in(intersection.old),
                )?;
                for subdomain in self.new.run(prover.spec, &inputs).subdomains() {
                    let (count, last) = &mut reached[subdomain];
                    *count += usize::from(last.replace(suite) != Some(suite));
                }
            }
        }
        Ok(reached.into_iter().map(|(count, _)| Chance::new(count, suites)).collect())
    }
}
