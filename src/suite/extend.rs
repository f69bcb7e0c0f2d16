//! Adds tests to a suite. The tests that were there keep their places, ids and values; a partial
//! one is completed so as to be of use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lower_bound::lower_bound;
use super::packing::{Need, Slot, pack};
use super::{Audit, Detail, FOR_GOALS, Standing, Test, boundary, needs};
use crate::coverage::{Hunt, Standard, goals_of};
use crate::diagnostic::Result;
use crate::model::{Op, Value};
use crate::partition::{Partition, subdomain_id};
use crate::solver::{Region, Study, Verdict};
use crate::symbolic::Term;

pub(crate) struct Extension<'a, 's> {
    pub hunt: Hunt<'a, 's>,
    pub tests: Vec<Test>,
    /// Set when it is proved that no smaller suite meets the same goals.
    pub is_minimum: bool,
    standard: Standard,
    rng: fastrand::Rng,
}

impl<'a, 's> Extension<'a, 's> {
    pub fn new(
        study: &'a mut Study<'s>,
        version: usize,
        standard: Standard,
        seed: u64,
        tests: Vec<Test>,
    ) -> Result<Self> {
        Ok(Self {
            hunt: Hunt::new(study, version)?,
            tests,
            is_minimum: false,
            standard,
            rng: fastrand::Rng::with_seed(seed),
        })
    }

    fn audit(&self, partition: Option<&Partition>) -> Result<Audit> {
        Audit::new(
            self.hunt.study.spec,
            self.hunt.version,
            self.standard,
            partition,
            &self.tests,
            if partition.is_some() { Detail::None } else { Detail::Everything },
        )
    }

    pub fn add(&mut self, inputs: Vec<Value>, purpose: String) {
        self.is_minimum = false;
        self.tests.push(Test {
            inputs: inputs.into_iter().map(Some).collect(),
            purpose: Some(purpose),
            ..Test::default()
        });
    }

    /// Completes each partial test, in a subdomain that nothing else reaches where it can.
    pub fn fill_for(&mut self, partition: &Partition) -> Result<()> {
        if self.tests.iter().all(|test| test.inputs.iter().all(Option::is_some)) {
            return Ok(());
        }
        let audit = self.audit(Some(partition))?;
        let mut reached: FxHashSet<usize> = audit.subdomains.iter().flatten().copied().collect();
        for (row, mut slot) in self.partial_slots(&audit) {
            let (mut fresh, solver) = (None, &mut self.hunt.study.solver);
            partition.tree.walk(&mut slot.region, solver, &mut |leaf, region, solver| {
                if fresh.is_none()
                    && partition.tree.leaves[leaf]
                        .subdomain
                        .is_some_and(|subdomain| reached.insert(subdomain))
                {
                    fresh = Some(region.example(solver));
                }
                Ok(())
            })?;
            let inputs = fresh.unwrap_or_else(|| slot.region.example(solver));
            self.fill(row, inputs)?;
        }
        Ok(())
    }

    /// Adds a test for each subdomain that none reaches.
    pub fn reach(&mut self, partition: &Partition) -> Result<()> {
        let rows = self.audit(Some(partition))?.rows_by_subdomain(partition.subdomains.len());
        if rows.iter().any(Vec::is_empty) {
            for (subdomain, (rows, inputs)) in
                rows.iter().zip(partition.examples(self.hunt.study)?).enumerate()
            {
                if rows.is_empty() {
                    self.add(inputs, format!("reaches {}", subdomain_id(Some(subdomain))));
                }
            }
        }
        Ok(())
    }

    /// Adds few tests that meet every feasible goal, and `also`, a condition with its purpose.
    pub fn meet_goals(&mut self, also: Option<(Term, &str)>) -> Result<()> {
        let goals = goals_of(self.hunt.program, self.standard.criterion);
        let audit = self.audit(None)?;
        let had = self.tests.len();
        let mut needs =
            needs::needs(&mut self.hunt, self.standard, &goals, &audit.tally, &mut self.rng);
        let is_met =
            |hunt: &Hunt, inputs: &[Value], term| hunt.study.solver.terms.holds(term, inputs);
        let runnable = |test: &Test| test.clone().runnable(self.hunt.study.spec).ok();
        let also = also.filter(|&(term, _)| {
            !self.tests.iter().filter_map(runnable).any(|inputs| is_met(&self.hunt, &inputs, term))
        });
        needs.extend(also.map(|(term, _)| Need::from(term)));
        // A version without decisions still wants one run.
        needs.extend(
            (goals.is_empty() && had == audit.set_aside.len())
                .then_some(Need::from(Term::TRUE))
                .filter(|_| also.is_none()),
        );
        let (rows, given): (Vec<usize>, Vec<Slot>) = self.partial_slots(&audit).into_iter().unzip();
        let slots = self.pack(&given, &needs);
        let (given, new) = slots.split_at(rows.len());
        for (&row, slot) in rows.iter().zip(given) {
            let inputs = slot.region.example(&mut self.hunt.study.solver);
            self.fill(row, inputs)?;
        }
        let (special, plain): (Vec<&Slot>, Vec<&Slot>) = new
            .iter()
            .rev()
            .partition(|slot| also.is_some() && slot.needs.contains(&(needs.len() - 1)));
        for (slot, purpose) in special
            .iter()
            .map(|slot| (slot, also.map_or("", |(_, purpose)| purpose)))
            .chain(plain.iter().map(|slot| (slot, FOR_GOALS)))
        {
            self.add_slot(slot, purpose.to_owned())?;
        }
        let tally = self.audit(None)?.tally;
        let needed = if goals.is_empty() { self.tests.len() } else { had + special.len() };
        let kept = tally.essential(&goals, needed);
        self.tests = kept.into_iter().map(|row| std::mem::take(&mut self.tests[row])).collect();
        let count = self.tests.len();
        self.is_minimum = had == 0
            && self.hunt.study.is_complete()
            && lower_bound(&mut self.hunt, self.standard, &goals, &tally, count) >= count;
        Ok(())
    }

    /// Adds tests at and beside each comparison, where no test is yet.
    pub fn straddle_boundaries(&mut self) -> Result<()> {
        let mut needs = boundary::needs(&mut self.hunt);
        let (spec, terms) = (self.hunt.study.spec, &self.hunt.study.solver.terms);
        for inputs in self.tests.iter().filter_map(|test| test.clone().runnable(spec).ok()) {
            let mut known = FxHashMap::default();
            let mut holds = |term| terms.evaluate(term, &inputs, &mut known).is_true();
            if !holds(self.hunt.encoding.faults) {
                needs.retain(|(need, _)| !holds(*need));
            }
        }
        let terms: Vec<Need> = needs.iter().map(|&(need, _)| need.into()).collect();
        for slot in self.pack(&[], &terms).iter().rev() {
            let more = if slot.needs.len() > 1 {
                format!(" and {} more", slot.needs.len() - 1)
            } else {
                String::new()
            };
            self.add_slot(slot, format!("{}{more}", needs[slot.needs[0]].1))?;
        }
        Ok(())
    }

    /// Gives the added tests ids that go on from the suite's own.
    pub fn finish(mut self) -> Vec<Test> {
        let numbered = |test: &Test| {
            let stem = test.id.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((
                test.id[stem.len()..].parse::<u64>().ok().filter(|&number| number < 1 << 60)?,
                stem.to_owned(),
                test.id.len() - stem.len(),
            ))
        };
        let (last, stem, digits) =
            self.tests.iter().filter_map(numbered).max().unwrap_or((0, "T".into(), 1));
        let unnamed = self.tests.iter_mut().filter(|test| test.id.is_empty());
        unnamed
            .zip(last + 1..)
            .for_each(|(test, number)| test.id = format!("{stem}{number:0digits$}"));
        self.tests
    }

    fn pack(&mut self, given: &[Slot], needs: &[Need]) -> Vec<Slot> {
        match &self.hunt.sound {
            Ok(sound) => pack(&mut self.hunt.study.solver, sound, given, needs, &mut self.rng),
            Err(_) => given.to_vec(),
        }
    }

    fn add_slot(&mut self, slot: &Slot, purpose: String) -> Result<()> {
        let inputs = slot.region.example(&mut self.hunt.study.solver);
        let study = &self.hunt.study;
        study.confirm(&inputs, !study.spec.run(self.hunt.version, &inputs, &mut ()).is_fault())?;
        self.add(inputs, purpose);
        Ok(())
    }

    /// The partial tests that can be completed without a fault, each with the inputs that do so.
    fn partial_slots(&mut self, audit: &Audit) -> Vec<(usize, Slot)> {
        let partial =
            audit.set_aside.iter().filter(|(_, standing)| matches!(standing, Standing::Partial(_)));
        let completions = |&(row, _): &(usize, Standing)| {
            let (mut region, solver): (Region, _) =
                (self.hunt.sound.clone().ok()?, &mut self.hunt.study.solver);
            let given = self.tests[row]
                .inputs
                .iter()
                .enumerate()
                .filter_map(|(var, value)| Some((var, value.clone()?)));
            let held = given.map(|(var, value)| {
                let sides = [solver.terms.var(var), solver.terms.constant(value)];
                solver.terms.apply(Op::Identical, &sides)
            });
            let held: Vec<Term> = held.collect();
            let held = solver.terms.all(held);
            (region.add(solver, held) == Verdict::Yes).then(|| (row, Slot::new(region)))
        };
        partial.filter_map(completions).collect()
    }

    fn fill(&mut self, row: usize, inputs: Vec<Value>) -> Result<()> {
        let test = &mut self.tests[row];
        let keeps_values = test
            .inputs
            .iter()
            .zip(&inputs)
            .all(|(own, value)| own.as_ref().is_none_or(|own| own == value));
        self.hunt.study.confirm(&inputs, keeps_values)?;
        test.filled = (0..inputs.len()).filter(|&at| test.inputs[at].is_none()).collect();
        test.inputs = inputs.into_iter().map(Some).collect();
        Ok(())
    }
}
