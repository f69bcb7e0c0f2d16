//! The tests that a change calls for, beyond coverage.

use rustc_hash::FxHashSet;

use super::{Edits, Effect};
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::partition::{Inputs, Partition, Subdomains, subdomain_id};
use crate::analysis::suite::Obligation;
use crate::diagnostic::{Result, Span};
use crate::language::model::{DecisionId, Outcome, Spec, Value};
use crate::progress;

impl Edits {
    /// An obligation for each edit that none of `tests` shows, and for each subdomain of new code
    /// where results differ but no test reveals it. `search` must be over the new version.
    pub fn obligations(
        &self,
        search: &mut WitnessSearch,
        subdomains: Option<&Subdomains>,
        tests: &[Vec<Value>],
    ) -> Result<Vec<Obligation>> {
        let (spec, pair, mut obligations) = (search.prover.spec, self.pair, Vec::new());
        if self.are_same {
            return Ok(obligations);
        }
        progress::begin("running tests", None);
        let run =
            |inputs: &Vec<Value>| [pair.old, pair.new].map(|it| spec.run(it, inputs, &mut ()));
        let results: Vec<[Outcome; 2]> = tests.iter().map(run).collect();
        for group in &self.groups {
            let Effect::Shown(witness) = &group.effect else { continue };
            let shows = |(inputs, [_, new]): (&Vec<Value>, &[Outcome; 2])| {
                !new.is_fault() && group.is_shown_by(spec, pair, inputs, new)
            };
            if !witness.faults && !tests.iter().zip(&results).any(shows) {
                let (term, witness) = (witness.term, witness.witness.clone());
                obligations.push(Obligation { term, witness, verb: "shows", object: group.id() });
            }
        }
        let revealing = pair.revealing(search.prover)?;
        let reveals = |[old, new]: &[Outcome; 2]| !new.is_fault() && pair.differ(spec, old, new);
        let known = || self.samples.iter().filter(|(_, results)| reveals(results)).map(|it| &it.0);
        let revealed = tests.iter().zip(&results).filter(|(_, results)| reveals(results));
        let oblige = |search: &mut WitnessSearch, term, shows: String| {
            let known = known().find(|inputs| search.terms().holds(term, inputs)).cloned();
            let witness = known.or_else(|| search.witness(term).ok().map(Inputs::from));
            witness.map(|witness| Obligation { term, witness, verb: "shows", object: shows })
        };
        // Edits can cancel out, so each may be shown although no test's result has changed.
        if revealed.clone().next().is_none() {
            obligations.extend(oblige(search, revealing, Obligation::THE_CHANGE.into()));
        }
        let Some(subdomains) = subdomains else { return Ok(obligations) };
        let is_new = self.new_decisions(spec);
        let mut seen = FxHashSet::default();
        for (inputs, _) in revealed.filter(|_| !is_new.is_empty()) {
            seen.extend(subdomains.run(spec, inputs).subdomains());
        }
        for (at, subdomain) in subdomains.list.iter().enumerate() {
            if !seen.contains(&at) && subdomains.decisions(at).any(|it| is_new.contains(&it)) {
                let term = search.terms().and(revealing, subdomain.term);
                let shows = format!("{} in {}", Obligation::THE_CHANGE, subdomain_id(Some(at)));
                obligations.extend(oblige(search, term, shows));
            }
        }
        Ok(obligations)
    }

    /// The decisions in added or rewritten statements, and in functions that the old version lacks.
    fn new_decisions(&self, spec: &Spec) -> FxHashSet<DecisionId> {
        let [old, new] = [self.pair.old, self.pair.new].map(|it| &spec.versions[it].program);
        let functions: FxHashSet<&str> = old.functions.iter().map(|it| &*it.name).collect();
        let is_in_new_code = |span: Span| {
            let mut code = self.list.iter().flat_map(|edit| &edit.new_code);
            code.any(|code| {
                code.file == span.file && code.start <= span.start && span.end <= code.end
            })
        };
        let decisions = new.decisions.iter().enumerate();
        let new = decisions
            .filter(|(_, it)| !functions.contains(&*it.function) || is_in_new_code(it.span));
        new.map(|(id, _)| id).collect()
    }
}
