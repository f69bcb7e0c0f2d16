//! Adds tests to a suite. Existing tests keep their places, ids and values. A partial one has its
//! missing values filled in, to meet test requirements where it can.

use rustc_hash::FxHashMap;

use super::lower_bound::lower_bound;
use super::packing::{Requirement, TestDraft, pack};
use super::{
    Audit, Choices, Detail, Exclusion, FOR_GOALS, Obligation, Test, Tests, boundary, requirements,
    runnable,
};
use crate::analysis::coverage::{Metric, WitnessSearch, goals_of};
use crate::analysis::partition::{Inputs, Partition};
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;
use crate::language::model::{InDoubles, Spec, Type, Value};

/// A suite that is being extended for one version.
pub(crate) struct SuiteBuilder<'a, 's> {
    pub search: WitnessSearch<'a, 's>,
    pub tests: Vec<Test>,
    /// Set when it is proved that no smaller suite meets the same goals.
    pub is_minimum: bool,
    /// The user's own tests. A new test takes its values from the nearest of them where it can.
    pub starts: Vec<Vec<Value>>,
    pub choices: Choices,
    pub(super) metric: Metric,
    /// Set once the combinations are covered, to whether no fewer tests would do that.
    pub(super) combined: Option<bool>,
    pub(super) doubles: Option<InDoubles<'s>>,
    has_boundaries: bool,
    rng: fastrand::Rng,
}

/// Some tests to start new ones from, spread over the suite.
pub(crate) fn starts_among(spec: &Spec, tests: &dyn Tests) -> Result<Vec<Vec<Value>>> {
    const MAX_STARTS: usize = 256;
    let rows = (0..tests.count()).step_by(tests.count().div_ceil(MAX_STARTS).max(1));
    Ok(runnable(spec, &rows.map(|row| tests.test(row)).collect::<Result<Vec<_>>>()?))
}

impl<'a, 's> SuiteBuilder<'a, 's> {
    pub fn new(
        prover: &'a mut Prover<'s>,
        version: usize,
        metric: Metric,
        seed: u64,
        tests: Vec<Test>,
        starts: Vec<Vec<Value>>,
    ) -> Result<Self> {
        Ok(Self {
            doubles: InDoubles::new(prover.spec, version, |ty| *ty == Type::Real),
            choices: Choices::default(),
            combined: None,
            has_boundaries: false,
            search: WitnessSearch::new(prover, version)?,
            tests,
            is_minimum: false,
            starts,
            metric,
            rng: fastrand::Rng::with_seed(seed),
        })
    }

    pub(super) fn audit(&self, partition: Option<&dyn Partition>) -> Result<Audit> {
        Audit::new(
            self.search.prover.spec,
            self.search.version,
            self.metric,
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

    /// The values of the tests that can run.
    pub fn runnable(&self) -> Vec<Vec<Value>> {
        runnable(self.search.prover.spec, &self.tests)
    }

    /// Adds a small set of tests that meets every feasible goal and every obligation.
    pub fn meet_goals(&mut self, obligations: &[Obligation]) -> Result<()> {
        let goals = goals_of(self.search.program, self.metric.criterion);
        let audit = self.audit(None)?;
        let had = self.tests.len();
        let mut requirements = requirements::requirements(
            &mut self.search,
            self.metric,
            &goals,
            &audit.tally,
            &mut self.rng,
        );
        let for_goals = requirements.len();
        requirements.extend(obligations.iter().rev().map(Requirement::from));
        // A version without decisions has no goals, but still gets one test.
        requirements.extend(
            (goals.is_empty() && had == audit.set_aside.len())
                .then_some(Requirement::from(Term::TRUE))
                .filter(|_| obligations.is_empty()),
        );
        let slots = self.pack_and_fill(&audit, &requirements)?;
        let is_obliged = |slot: &&TestDraft| {
            slot.requirements
                .iter()
                .any(|requirement| (for_goals..for_goals + obligations.len()).contains(requirement))
        };
        let (special, plain): (Vec<&TestDraft>, Vec<&TestDraft>) =
            slots.iter().rev().partition(is_obliged);
        self.add_needed(special.into_iter().rev(), obligations, None)?;
        let obliged = self.tests.len();
        for slot in plain {
            let inputs = self.example(&slot.region)?;
            self.add(inputs, FOR_GOALS.to_owned());
        }
        let tally = self.audit(None)?.tally;
        let needed =
            if goals.is_empty() || self.combined.is_some() { self.tests.len() } else { obliged };
        let kept = tally.essential(&goals, needed);
        self.tests = kept.into_iter().map(|row| std::mem::take(&mut self.tests[row])).collect();
        let count = self.tests.len();
        self.is_minimum = had == 0
            && self.search.prover.is_complete()
            && (self.combined == Some(true)
                || lower_bound(&mut self.search, self.metric, &goals, &tally, count) >= count);
        Ok(())
    }

    /// Keeps the conditions that no test meets without a fault.
    pub fn retain_unmet<T>(&self, conditions: &mut Vec<(Term, T)>) {
        let terms = &self.search.prover.solver.terms;
        for inputs in self.runnable() {
            let mut known = FxHashMap::default();
            let mut holds = |term| terms.evaluate(term, &inputs, &mut known).is_true();
            if !holds(self.search.encoding.faults) {
                conditions.retain(|(condition, _)| !holds(*condition));
            }
        }
    }

    /// An obligation for each of these conditions that no test meets yet, and that some run can.
    pub fn obligations(
        &mut self,
        verb: &'static str,
        mut conditions: Vec<(Term, String)>,
    ) -> Vec<Obligation> {
        self.retain_unmet(&mut conditions);
        let oblige = |(term, object)| {
            Some(Obligation { term, witness: self.search.witness(term).ok()?.into(), verb, object })
        };
        conditions.into_iter().filter_map(oblige).collect()
    }

    /// The boundaries, as conditions with their purposes. It gives them only once.
    pub fn boundaries(&mut self) -> Vec<(Term, String)> {
        if std::mem::replace(&mut self.has_boundaries, true) {
            Vec::new()
        } else {
            boundary::requirements(&mut self.search)
        }
    }

    /// Adds tests at and beside each boundary, where no test is yet.
    pub fn straddle_boundaries(&mut self) -> Result<()> {
        let mut requirements = self.boundaries();
        self.retain_unmet(&mut requirements);
        let terms: Vec<Requirement> =
            requirements.iter().map(|&(requirement, _)| requirement.into()).collect();
        for slot in self.pack(&[], &terms).iter().rev() {
            let more = if slot.requirements.len() > 1 {
                format!(" and {} more", slot.requirements.len() - 1)
            } else {
                String::new()
            };
            let inputs = self.example(&slot.region)?;
            self.add(inputs, format!("{}{more}", requirements[slot.requirements[0]].1));
        }
        Ok(())
    }

    /// Gives the added tests ids that continue the suite's own numbering.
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

    pub(super) fn pack(
        &mut self,
        given: &[TestDraft],
        requirements: &[Requirement],
    ) -> Vec<TestDraft> {
        let fresh = self.fresh_regions();
        pack(&mut self.search.prover.solver, &fresh, given, requirements, &mut self.rng)
    }

    /// Packs requirements, into partial tests first. Completes those and returns the new slots.
    pub(super) fn pack_and_fill(
        &mut self,
        audit: &Audit,
        requirements: &[Requirement],
    ) -> Result<Vec<TestDraft>> {
        let (rows, given): (Vec<usize>, Vec<TestDraft>) =
            self.partial_slots(audit).into_iter().unzip();
        let mut slots = self.pack(&given, requirements);
        self.combine(&mut slots)?;
        for (&row, slot) in rows.iter().zip(slots.drain(..rows.len())) {
            let inputs = self.example(&slot.region)?;
            self.fill(row, inputs)?;
        }
        Ok(slots)
    }

    /// Where a new test that meets `term` may lie. `witness` meets it.
    pub fn region_for(&mut self, term: Term, witness: Inputs) -> Option<Region> {
        let (fresh, requirement) =
            (self.fresh_regions(), Requirement { witness: Some(witness), ..term.into() });
        Some(TestDraft::start(&mut self.search.prover.solver, &fresh, &[requirement], 0)?.region)
    }

    /// The values of a new test in the region, confirmed not to fault.
    pub fn example(&mut self, region: &Region) -> Result<Vec<Value>> {
        let inputs = region.example_near(&mut self.search.prover.solver, &self.starts);
        let inputs = self.safe_in_doubles(region, inputs);
        let prover = &self.search.prover;
        prover
            .confirm(&inputs, !prover.spec.run(self.search.version, &inputs, &mut ()).is_fault())?;
        Ok(inputs)
    }

    /// The partial tests that can be completed without a fault, each with its completions.
    pub(super) fn partial_slots(&mut self, audit: &Audit) -> Vec<(usize, TestDraft)> {
        let partial = audit
            .set_aside
            .iter()
            .filter(|(_, exclusion)| matches!(exclusion, Exclusion::Partial(_)));
        let completions = |&(row, _): &(usize, Exclusion)| {
            let (mut region, solver): (Region, _) =
                (self.search.fault_free.clone().ok()?, &mut self.search.prover.solver);
            let given = self.tests[row]
                .inputs
                .iter()
                .enumerate()
                .filter_map(|(var, value)| Some((var, value.clone()?)));
            let held: Vec<Term> =
                given.map(|(var, value)| solver.terms.equal_to(var, value)).collect();
            let held = solver.terms.all(held);
            (region.add(solver, held) == Verdict::Yes).then(|| (row, TestDraft::new(region)))
        };
        partial.filter_map(completions).collect()
    }

    pub(super) fn fill(&mut self, row: usize, inputs: Vec<Value>) -> Result<()> {
        let test = &mut self.tests[row];
        let keeps_values = test
            .inputs
            .iter()
            .zip(&inputs)
            .all(|(own, value)| own.as_ref().is_none_or(|own| own == value));
        self.search.prover.confirm(&inputs, keeps_values)?;
        test.filled = (0..inputs.len()).filter(|&at| test.inputs[at].is_none()).collect();
        test.inputs = inputs.into_iter().map(Some).collect();
        Ok(())
    }
}
