//! The edits between two versions, each with an input and the tests that show it.

use std::rc::Rc;

use super::Job;
use crate::diagnostic::Result;
use crate::model::Value;
use crate::report::{Edit, EditExample, EditStatus, Place, RunResult, Values};
use crate::reuse::{Difference, Edits, Effect, Pair, Subject, edit_id};
use crate::solver::Verdict;
use crate::suite::Tests;

impl Job<'_> {
    pub(super) fn edits(&mut self, pair: Pair, starts: &[Vec<Value>]) -> Result<Rc<Edits>> {
        if !self.edits.contains_key(&pair) {
            let found = pair.differences(&mut self.study, 1, starts)?;
            self.edits_behind(pair, &found, starts)?;
        }
        Ok(self.edits[&pair].clone())
    }

    /// Works out the pair's edits, given how its results differ.
    pub(super) fn edits_behind(
        &mut self,
        pair: Pair,
        (differences, verdict): &(Vec<Difference>, Verdict),
        starts: &[Vec<Value>],
    ) -> Result<()> {
        if !self.edits.contains_key(&pair) {
            let known = differences.iter().map(|difference| &difference.inputs).chain(starts);
            let known: Vec<Vec<Value>> = known.cloned().collect();
            let edits = Edits::new(&mut self.study, pair, *verdict, &known)?;
            self.edits.insert(pair, Rc::new(edits));
        }
        Ok(())
    }

    /// `id` is `None` for a test that is not to be named.
    pub(super) fn edit_reports<'t>(
        &mut self,
        edits: &Edits,
        tests: &dyn Tests,
        id: impl Fn(usize) -> Option<&'t str>,
        starts: &[Vec<Value>],
    ) -> Result<Vec<Edit>> {
        let spec = self.spec;
        let report = |(at, edit): (usize, &crate::model::Edit)| Edit {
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
        for (subject, rows) in edits.subjects.iter().zip(edits.shown_by(spec, tests)?) {
            let tested = rows.first().map(|&row| tests.test(row)).transpose()?;
            let example =
                self.example(edits.pair, subject, tested.and_then(|it| it.values()), starts)?;
            for &at in &subject.edits {
                let report = &mut reports[at];
                report.status = match (&subject.effect, &example) {
                    _ if subject.edits.len() > 1 => EditStatus::WithoutEffect,
                    (_, Some(_)) => EditStatus::Shown,
                    (Effect::None, _) => EditStatus::WithoutEffect,
                    _ => EditStatus::Undecided,
                };
                let others = subject.edits.iter().copied().filter(|&other| other != at);
                report.together_with = others.map(edit_id).collect();
                report.example.clone_from(&example);
                report.tests = rows.iter().filter_map(|&row| id(row)).map(str::to_owned).collect();
            }
        }
        Ok(reports)
    }

    /// `tested` are the inputs of a test that shows the subject, for where the solver found none.
    fn example(
        &mut self,
        pair: Pair,
        subject: &Subject,
        tested: Option<Vec<Value>>,
        starts: &[Vec<Value>],
    ) -> Result<Option<EditExample>> {
        let (spec, study) = (self.spec, &mut self.study);
        let inputs = match (&subject.effect, tested) {
            (Effect::Shown(showing), _) => showing.example_near(study, pair, starts)?,
            (_, Some(inputs)) => inputs,
            (_, None) => return Ok(None),
        };
        let with = spec.run(pair.new, &inputs, &mut ());
        let is_shown = subject.is_shown_by(spec, pair, &inputs, &with);
        study.confirm(&inputs, is_shown && !matches!(subject.effect, Effect::None))?;
        let without = spec.run_version(&subject.undone, &inputs, &mut ());
        Ok(Some(EditExample {
            inputs: Values::of_inputs(spec, &inputs),
            without: RunResult::of_type(spec, subject.undone.returns.as_ref(), &without),
            with: RunResult::new(spec, pair.new, &with),
        }))
    }
}
