//! What differs between releases whose specs are separate files.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::analysis::reuse::Pair;
use crate::analysis::reuse::domain::{Beyond, beyond_earlier, trials};
use crate::analysis::solver::Prover;
use crate::analysis::suite::Tests;
use crate::analysis::symbolic::Term;
use crate::commands::{Analysis, Options};
use crate::diagnostic::Result;
use crate::language::check::{join, join_backward};
use crate::language::model::{Earlier, InterfaceChange, InterfaceChangeKind as Kind, Spec, Value};
use crate::report::{DomainChange, DomainPart, ReleasePair, Values};

const MAX_TESTS: usize = 20;

/// Each choice's condition, by its category and name.
fn conditions(spec: &Spec) -> IndexMap<String, &str> {
    let choices = spec
        .categories
        .iter()
        .flat_map(|category| category.choices.iter().map(move |it| (category, it)));
    choices
        .map(|(category, it)| {
            (
                format!("{}: {}", category.name, it.name),
                it.test.as_ref().map_or("otherwise", |it| &it.text),
            )
        })
        .collect()
}

fn changed_choices(spec: &Spec, earlier: &Earlier) -> Vec<InterfaceChange> {
    let (old, new) = (conditions(&earlier.all[earlier.old].1), conditions(spec));
    let renamed = |text: &str| {
        let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words = words.map(|word| {
            let bare =
                word.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let input = spec.input_columns.iter().find(|it| it.was.as_deref() == Some(bare));
            input.map_or(word.to_owned(), |it| word.replacen(bare, &it.name, 1))
        });
        words.collect::<String>()
    };
    let old: IndexMap<String, String> = old
        .into_iter()
        .map(|(name, text)| {
            (if new.contains_key(&name) { name } else { renamed(&name) }, renamed(text))
        })
        .collect();
    let change = |name: &String| {
        let (old, new) =
            (old.get(name).map_or("", String::as_str), new.get(name).map_or("", |it| it));
        let change = match (old, new) {
            ("", _) => Kind::Added,
            (_, "") => Kind::Removed,
            _ => Some(Kind::Redefined).filter(|_| old != new)?,
        };
        Some(InterfaceChange { name: name.clone(), change, old: old.into(), new: new.into() })
    };
    new.keys().chain(old.keys()).unique().filter_map(change).collect()
}

impl Analysis<'_> {
    fn earlier(&self, pair: Pair) -> Option<Arc<Earlier>> {
        self.spec.earlier.clone().filter(|_| pair.old == 0 && pair.new > 0)
    }

    /// The conditions that deserve a test because they are new: in the domain, among the choices,
    /// or as values of a new input.
    pub(crate) fn novelties(&mut self, pair: Pair) -> Result<Vec<(Term, String)>> {
        let (spec, Some(earlier)) = (self.spec, self.earlier(pair)) else { return Ok(Vec::new()) };
        let mut all: Vec<_> =
            beyond_earlier(&mut self.prover, &[])?.into_iter().flat_map(|it| it.edges).collect();
        let is_added = |name: &str| {
            earlier.inputs.iter().any(|it| it.name == name && it.change == Kind::Added)
        };
        for column in spec.input_columns.iter().filter(|it| is_added(&it.name)) {
            all.extend(trials(&mut self.prover, column.leaves.start));
        }
        let changed = changed_choices(spec, &earlier);
        let categories = self.categories()?;
        let slots = spec
            .categories
            .iter()
            .zip(categories.slots())
            .flat_map(|(it, slots)| &slots[..it.choices.len()]);
        for (name, &slot) in conditions(spec).into_keys().zip(slots) {
            all.extend(
                changed
                    .iter()
                    .any(|it| it.name == name)
                    .then(|| (slot, format!("the choice `{name}`"))),
            );
        }
        Ok(all.into_iter().unique_by(|it| it.0).collect())
    }

    /// `None` unless the old version is another file's.
    pub(crate) fn domain_change<'t>(
        &mut self,
        pair: Pair,
        tests: &dyn Tests,
        id: impl Fn(usize) -> Option<&'t str>,
        starts: &[Vec<Value>],
    ) -> Result<Option<DomainChange>> {
        let (spec, Some(earlier)) = (self.spec, self.earlier(pair)) else { return Ok(None) };
        let part = |spec: &Spec, it: &Beyond| {
            let columns =
                spec.input_columns.iter().filter(|it| !it.is_removed).cloned().collect_vec();
            let example = Values::of_columns(&columns, |at| it.example.get(at));
            DomainPart { what: it.what.clone(), example, tests: Vec::new() }
        };
        let beyond = beyond_earlier(&mut self.prover, starts)?;
        let mut entered = beyond.iter().map(|it| part(spec, it)).collect_vec();
        for row in (0..tests.count()).filter(|_| !beyond.is_empty()) {
            let Some((id, inputs)) = id(row).zip(tests.test(row)?.runnable(spec).ok()) else {
                continue;
            };
            for (part, it) in
                entered.iter_mut().zip(&beyond).filter(|(part, _)| part.tests.len() < MAX_TESTS)
            {
                part.tests
                    .extend(self.prover.terms().holds(it.term, &inputs).then(|| id.to_owned()));
            }
        }
        let backward = join_backward(&earlier.all, earlier.old)?;
        let mut prover = Prover::new(&backward, self.options.timeout)?;
        prover.solver.deadline = self.options.deadline;
        let left = beyond_earlier(&mut prover, &[])?.iter().map(|it| part(&backward, it)).collect();
        self.prover.doubts.extend(prover.doubts());
        Ok(Some(DomainChange {
            inputs: earlier.inputs.clone(),
            outputs: earlier.outputs.clone(),
            choices: changed_choices(spec, &earlier),
            entered,
            left,
            compared_where: beyond.into_iter().map(|it| it.rule).unique().collect(),
        }))
    }

    /// Asks a question of each pair of releases, if there are more than two. It gets their versions.
    pub(crate) fn for_each_release<T>(
        &mut self,
        mut ask: impl FnMut(&mut Analysis, Pair) -> Result<T>,
    ) -> Result<Vec<T>> {
        let all = self.spec.earlier.as_ref().map_or(&[][..], |it| &it.all);
        let mut answers = Vec::new();
        for [old, new] in (0..all.len()).filter(|_| all.len() > 2).array_combinations() {
            let mut spec = join(&all[..=new], old)?;
            let pair = Pair { old: 0, new: spec.versions.len() - 1 };
            spec.versions[pair.new].name.clone_from(&all[new].0);
            let mut analysis =
                Analysis::new(&spec, Options { strength: None, ..self.options.clone() })?;
            answers.push(ask(&mut analysis, pair)?);
            self.prover.doubts.extend(analysis.doubts());
        }
        Ok(answers)
    }

    pub(crate) fn releases(&mut self) -> Result<Vec<ReleasePair>> {
        let pairs = self.for_each_release(|analysis, pair| {
            let diff = analysis.compare_pair(pair)?;
            Ok(diff.domain.map(|domain| ReleasePair {
                from: diff.from,
                to: diff.to,
                verdict: diff.verdict,
                domain,
            }))
        })?;
        Ok(pairs.into_iter().flatten().collect())
    }
}
