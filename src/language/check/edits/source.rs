//! One version's source text: the mutants made from it, and what a piece of it depends on.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use super::context::Contexts;
use super::mutations::{Mutation, mutations};
use super::scope::Used;
use super::undo::Undoer;
use crate::diagnostic::{Result, Sources, Span};
use crate::language::check::Checker;
use crate::language::check::declared::Declared;
use crate::language::check::findings::Findings;
use crate::language::check::release::add_inputs;
use crate::language::model::{Spec, Version};
use crate::language::syntax::{self, Declaration};

/// It is empty for an earlier release's version, and for one that stands in where a spec has none.
pub(crate) struct VersionSource<'s> {
    spec: &'s Spec,
    version: &'s Version,
    sources: Sources,
    declarations: Vec<Declaration>,
}

impl<'s> VersionSource<'s> {
    pub fn new(spec: &'s Spec, version: usize) -> Result<Self> {
        let (sources, declarations) = super::parse_again(spec)?;
        Ok(Self { spec, version: &spec.versions[version], sources, declarations })
    }

    fn with_code<T: Default>(
        &self,
        work: impl FnOnce(&Declared, &syntax::Version, &Used) -> T,
    ) -> T {
        let declared = Declared::gather(&self.declarations, &mut Findings::new(&self.sources));
        let written = declared.versions.things().find(|it| it.name.span == self.version.span);
        let Some(&written) = written else { return T::default() };
        let inherited = Checker::new(&declared, Findings::new(&self.sources)).inherit(written);
        let used = inherited.map(|(own, body)| Used::new(&self.sources, &declared, &own, body));
        used.map_or_else(T::default, |used| work(&declared, written, &used))
    }

    /// Every small fault that could be made in the version, in source order. Some do not check.
    pub fn mutations(&self) -> Vec<Mutation> {
        self.with_code(|declared, written, used| {
            let mut checker = Checker::new(declared, Findings::new(&self.sources));
            checker.interface();
            checker.unit.shared.mentions = Some(FxHashMap::default());
            if let Some((scope, body)) = checker.inherit(written) {
                checker.version(&written.name, written.body.span, scope, body);
            }
            let mentions = checker.unit.shared.mentions.take().unwrap_or_default();
            let outputs = declared
                .outputs
                .iter()
                .filter(|(_, it)| it.value.as_ref().is_some_and(syntax::Expr::is_uncounted));
            let unknown_starts = Vec::from_iter(outputs.map(|(name, _)| name.text.as_str()));
            mutations(
                &self.sources,
                used,
                &mentions,
                &unknown_starts,
                &mut Contexts::new(&self.sources, used),
            )
        })
    }

    /// The version with each of these made in it, or `None` where the checker refuses that.
    pub fn mutants(&self, mutations: &[&Mutation]) -> Vec<Option<Version>> {
        let removed = self.spec.input_columns.iter().find(|column| column.is_removed);
        self.with_code(|declared, written, used| {
            let like = self.sources.text(written.name.span);
            let undoer =
                || Undoer { declared, sources: self.sources.clone(), used: [used; 2], like };
            let mutant = |undoer: &mut Undoer, mutation: &&Mutation| {
                let (&item, _) = used.items.get_index(mutation.item)?;
                let (span, text) = &mutation.splice;
                let mut mutant = undoer.apply([(item, vec![(*span, text.as_str())])].into())?;
                if let Some(own) = removed.map(|column| column.leaves.start) {
                    add_inputs(&mut mutant.program, own, &self.spec.inputs[own..]);
                }
                Some(mutant)
            };
            mutations.par_iter().map_init(undoer, mutant).collect()
        })
    }

    /// For each span, a digest of what its meaning depends on beyond its text. It is empty if nothing.
    pub fn contexts(&self, spans: &[Span]) -> Vec<String> {
        self.with_code(|_, _, used| {
            let mut contexts = Contexts::new(&self.sources, used);
            spans.iter().map(|&span| contexts.of(span)).collect()
        })
    }
}
