//! What a suite covers of the combinations, and why the impossible ones are so.

use rustc_hash::FxHashSet;

use super::judge::Regions;
use super::{Design, Family, Literal, Row, Strength};
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;

/// How many combinations of each status are listed.
const MAX_LISTED: usize = 1_000;

/// Choices that no test of the suite holds together.
pub(crate) struct Gap {
    pub choices: Vec<Literal>,
    /// Whether some input takes them all.
    pub verdict: Verdict,
    /// How many goals hold them.
    pub count: usize,
    /// Why none does.
    pub reason: Option<String>,
}

#[derive(Default)]
pub(crate) struct Assessment {
    pub covered: usize,
    pub missed: usize,
    pub infeasible: usize,
    pub undecided: usize,
    pub gaps: Vec<Gap>,
    /// Rows that are enough to cover the same.
    pub needed: FxHashSet<Row>,
}

impl Assessment {
    fn cover<'r>(&mut self, count: usize, by: impl IntoIterator<Item = &'r Row>) {
        self.covered += count;
        self.needed.extend(by.into_iter().cloned());
    }

    fn add(
        &mut self,
        choices: Vec<Literal>,
        verdict: Verdict,
        count: usize,
        reason: Option<String>,
    ) {
        *match verdict {
            Verdict::Yes => &mut self.missed,
            Verdict::No => &mut self.infeasible,
            Verdict::Unknown => &mut self.undecided,
        } += count;
        if verdict == Verdict::No || self.missed + self.undecided <= MAX_LISTED {
            self.gaps.push(Gap { choices, verdict, count, reason });
        }
    }
}

impl Design {
    /// `rows` are those of the suite's runs that do not fault.
    pub fn assess(&self, search: &mut WitnessSearch, rows: &[Row]) -> Result<Assessment> {
        let mut all = Assessment::default();
        for family in self.families() {
            let own = Vec::from_iter(family);
            let region = match self.region_of(family, &mut search.prover.solver, &search.fault_free)
            {
                Ok(region) => region,
                Err(verdict) => {
                    let count = if self.strength == Strength::All {
                        own.len()
                    } else {
                        self.tuples(family, false).missing
                    };
                    self.add_unmet(search, &mut all, family, (own, count), verdict)?;
                    continue;
                }
            };
            let (solver, mut unmet) = (&mut search.prover.solver, Vec::new());
            if self.is_single(family) {
                match self.rows_of(family, rows).next() {
                    Some(row) => all.cover(1, [row]),
                    None => all.add(own, Verdict::Yes, 1, None),
                }
            } else if self.strength == Strength::All {
                let (known, mut region): (FxHashSet<&Row>, _) =
                    (self.rows_of(family, rows).collect(), region);
                let mut ends = Vec::new();
                for frame in
                    self.frames_of(family, (&mut region, solver), &mut |start, verdict| {
                        ends.push((start, verdict))
                    })?
                {
                    match known.contains(&frame) {
                        true => all.cover(1, [&frame]),
                        false => all.add(
                            frame.iter().map(|&slot| slot as usize).enumerate().collect(),
                            Verdict::Yes,
                            1,
                            None,
                        ),
                    }
                }
                // Impossible frames are not counted, but each clash of choices is given once.
                let mut clashes: Vec<Vec<Literal>> = Vec::new();
                for (start, verdict) in ends {
                    if verdict == Verdict::Unknown {
                        unmet.push(((start, 1), verdict));
                    } else if clashes.len() < MAX_LISTED
                        && !clashes
                            .iter()
                            .any(|it| it.iter().all(|it| start[..].get(it.0) == Some(it)))
                    {
                        let slots: Vec<Term> = start.iter().map(|&it| self.slot(it)).collect();
                        clashes.push(
                            region
                                .conflict(solver, &slots)
                                .into_iter()
                                .map(|at| start[at])
                                .collect(),
                        );
                    }
                }
                clashes.retain(|clash| clash.iter().all(|&it| self.choice(it).is_some()));
                unmet.extend(clashes.into_iter().map(|clash| ((clash, 0), Verdict::No)));
            } else {
                let (mut tuples, preferred) = (self.tuples(family, false), Term::TRUE);
                let (total, mut judge) = (
                    tuples.missing,
                    Regions { design: self, solver, regions: vec![region], preferred },
                );
                let useful = self.strike(family, &mut tuples, rows);
                all.cover(total - tuples.missing, useful);
                let mut array = self.array(family, tuples, &mut judge);
                // What more rows can cover is missed.
                array.fill(0);
                let missed = array.tuples.goals().count();
                let listed = array.tuples.goals().take(MAX_LISTED);
                listed.for_each(|goal| {
                    all.add(array.tuples.literals(goal).to_vec(), Verdict::Yes, 1, None)
                });
                all.missed += missed.saturating_sub(MAX_LISTED);
                array.impossible.sort();
                unmet.extend(array.impossible.into_iter().map(|it| (it, Verdict::No)));
                unmet.extend(array.undecided.into_iter().map(|it| ((it, 1), Verdict::Unknown)));
            }
            for (found, verdict) in unmet {
                self.add_unmet(search, &mut all, family, found, verdict)?;
            }
        }
        Ok(all)
    }

    fn add_unmet(
        &self,
        search: &mut WitnessSearch,
        all: &mut Assessment,
        family: Family,
        (mut choices, count): (Vec<Literal>, usize),
        verdict: Verdict,
    ) -> Result<()> {
        choices.extend(family.filter(|own| !choices.contains(own)));
        choices.sort_unstable();
        if verdict == Verdict::Unknown {
            all.add(choices, verdict, count.max(1), None);
            return Ok(());
        }
        let (prover, faults) = (&mut *search.prover, search.encoding.faults);
        let (spec, terms) = (prover.spec, &mut prover.solver.terms);
        let context = [self.avoiding(terms, self.barred(family)), terms.not(faults)];
        let (taken, causes) =
            (self.taking(terms, &choices), [&prover.assumptions[..], &context].concat());
        let mut region = prover.ranges();
        let core = match prover.solver.best_effort(|solver| region.add(solver, taken)) {
            Verdict::No => Vec::new(),
            Verdict::Yes => region.conflict(&mut prover.solver, &causes),
            Verdict::Unknown => (0..causes.len()).collect(),
        };
        let words = |at: &usize| match spec.assumptions.get(*at) {
            Some(it) => format!("breaks `assume {}` ({})", it.text, spec.sources.cite(it.span)),
            None if *at == causes.len() - 1 => "faults".to_owned(),
            None => format!(
                "takes {}",
                if family.is_some() { "another invalid choice" } else { "a marked choice" }
            ),
        };
        let reason = match &core[..] {
            [] => "no input in range takes these choices".to_owned(),
            _ => {
                format!("every such input {}", Vec::from_iter(core.iter().map(words)).join(", or "))
            }
        };
        if core.contains(&(causes.len() - 1)) && prover.is_limited(search.version)? {
            all.add(
                choices,
                Verdict::Unknown,
                count.max(1),
                Some("no run within the spec's limits meets it".into()),
            );
        } else {
            all.add(choices, Verdict::No, count, Some(reason));
        }
        Ok(())
    }
}
