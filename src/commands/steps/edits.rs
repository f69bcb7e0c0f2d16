//! The edits between two versions, each with an input and the tests that show it.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::analysis::reuse::{Difference, EditGroup, Edits, Effect, Pair, edit_id};
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::suite::Tests;
use crate::analysis::symbolic::encode;
use crate::commands::Analysis;
use crate::diagnostic::Result;
use crate::language::model::Value;
use crate::report::{Edit, EditExample, EditStatus, Place, RunResult, Values};

/// Caches the edits of each pair of versions.
#[derive(Default)]
pub(crate) struct EditCache(FxHashMap<Pair, Rc<Edits>>);

impl EditCache {
    /// The pair's edits, computed on first use. Their witnesses are chosen near `starts`.
    pub fn get(
        &mut self,
        prover: &mut Prover,
        pair: Pair,
        starts: &[Vec<Value>],
    ) -> Result<Rc<Edits>> {
        if !self.0.contains_key(&pair) {
            let found = pair.differences(prover, 1, starts)?;
            self.find(prover, pair, &found, starts)?;
        }
        Ok(self.0[&pair].clone())
    }

    pub fn set(&mut self, edits: Edits) {
        self.0.insert(edits.pair, edits.into());
    }

    /// Computes and caches the pair's edits, reusing differences that are already known.
    pub fn find(
        &mut self,
        prover: &mut Prover,
        pair: Pair,
        (differences, verdict): &(Vec<Difference>, Verdict),
        starts: &[Vec<Value>],
    ) -> Result<()> {
        if let Entry::Vacant(entry) = self.0.entry(pair) {
            let known = differences.iter().map(|difference| &difference.inputs).chain(starts);
            let known: Vec<Vec<Value>> = known.cloned().collect();
            entry.insert(Rc::new(Edits::new(prover, pair, *verdict, &known)?));
        }
        Ok(())
    }
}

impl Analysis<'_> {
    /// `id` gives a row's test id, or `None` to leave that test out of the report.
    pub(crate) fn edit_reports<'t>(
        &mut self,
        edits: &Edits,
        tests: &dyn Tests,
        id: impl Fn(usize) -> Option<&'t str>,
        starts: &[Vec<Value>],
    ) -> Result<Vec<Edit>> {
        let spec = self.spec;
        let report = |(at, edit): (usize, &crate::language::model::Edit)| Edit {
            id: edit_id(at),
            kind: edit.kind,
            place: Place::new(&spec.sources, edit.span),
            old: edit.texts[0].clone(),
            new: edit.texts[1].clone(),
            status: EditStatus::WithoutEffect,
            together_with: Vec::new(),
            example: None,
            tests: Vec::new(),
        };
        let mut reports: Vec<Edit> = edits.list.iter().enumerate().map(report).collect();
        for (group, rows) in edits.groups.iter().zip(edits.shown_by(spec, tests)?) {
            let tested = rows.first().map(|&row| tests.test(row)).transpose()?;
            let example =
                self.example(edits.pair, group, tested.and_then(|it| it.values()), starts)?;
            for &at in &group.edits {
                let report = &mut reports[at];
                report.status = match (&group.effect, &example) {
                    _ if group.edits.len() > 1 => EditStatus::WithoutEffect,
                    (_, Some(_)) => EditStatus::Shown,
                    (Effect::None, _) => EditStatus::WithoutEffect,
                    _ => EditStatus::Undecided,
                };
                let others = group.edits.iter().copied().filter(|&other| other != at);
                report.together_with = others.map(edit_id).collect();
                report.example.clone_from(&example);
                report.tests = rows.iter().filter_map(|&row| id(row)).map(str::to_owned).collect();
            }
        }
        Ok(reports)
    }

    /// An example that shows the edit, confirmed by the evaluator. `tested` are the inputs of a
    /// test that shows it, used if the solver found no witness.
    fn example(
        &mut self,
        pair: Pair,
        group: &EditGroup,
        tested: Option<Vec<Value>>,
        starts: &[Vec<Value>],
    ) -> Result<Option<EditExample>> {
        let (spec, prover) = (self.spec, &mut self.prover);
        let inputs = match (&group.effect, tested) {
            (Effect::Shown(witness), _) => witness.example_near(prover, pair, starts)?,
            (_, Some(inputs)) => inputs,
            (_, None) => return Ok(None),
        };
        let with = spec.run(pair.new, &inputs, &mut ());
        let is_shown = group.is_shown_by(spec, pair, &inputs, &with);
        prover.confirm(&inputs, is_shown && !matches!(group.effect, Effect::None))?;
        let without = spec.run_version(&group.undone, &inputs, &mut ());
        let (undone, new) =
            (encode(prover.terms(), spec, &group.undone), prover.encoding(pair.new)?);
        let relevant = undone.map(|undone| prover.terms().relevant_to([&undone, &new], &inputs));
        Ok(Some(EditExample {
            relevant: relevant.ok().and_then(|it| Values::of_relevant(spec, &inputs, &it)),
            inputs: Values::of_inputs(spec, &inputs),
            without: RunResult::of_type(spec, group.undone.returns.as_ref(), &without),
            with: RunResult::new(spec, pair.new, &with),
        }))
    }
}
