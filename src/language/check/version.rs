//! Checks each version as a program of its own, and then the code that no program uses.

use indexmap::IndexSet;

use super::Checker;
use super::assignment::find_assignments;
use super::declared::{Item, Scope};
use super::findings::{show_cycle, suggestion};
use super::term::Typed;
use super::unit::{Context, Cost, Frame, Routine};
use crate::diagnostic::Span;
use crate::language::model::{ExprId, HarnessEntry, Type, Version};
use crate::language::syntax::{self, Block, Global, Harness, Name};

impl<'a> Checker<'a> {
    pub(super) fn versions(&mut self) -> Vec<Version> {
        let declared = self.declared;
        let mut versions = Vec::new();
        let mut scopes = Vec::new();
        for &version in declared.versions.things() {
            if self.findings.gave_up() {
                break;
            }
            if let Some((scope, body)) = self.inherit(version) {
                let checked = self.version(&version.name, version.body.span, scope, body);
                versions.push(Version { harness: self.harness(&checked.name), ..checked });
                scopes.push((version, std::mem::take(&mut self.unit.own)));
            }
        }
        for (version, scope) in scopes {
            self.warn_of_idle_declarations(version, &scope);
            self.check_unused(scope.clone(), &scope);
        }
        self.check_unused(Scope::default(), &declared.shared);
        declared.records.things().for_each(|record| _ = self.record_type(record));
        for Harness { version, .. } in declared.harnesses.things() {
            if declared.versions.get(&version.text).is_none() {
                let help = "a harness has the name of the version that it calls";
                self.findings.unknown::<()>(
                    (&version.text, version.span),
                    "version",
                    declared.versions.names(),
                    help,
                );
            }
        }
        versions
    }

    fn harness(&self, version: &str) -> Vec<HarnessEntry> {
        let entries = self.declared.harnesses.get(version).into_iter().flat_map(|it| &it.entries);
        entries
            .map(|(key, text)| HarnessEntry {
                key: key.text.clone(),
                text: text.text.clone(),
                span: key.span,
            })
            .collect()
    }

    /// The declarations and the body of `version`, including those inherited through `like`.
    pub(super) fn inherit(
        &mut self,
        version: &'a syntax::Version,
    ) -> Option<(Scope<'a>, &'a Block)> {
        let versions = &self.declared.versions;
        let mut line = vec![version];
        let mut names = IndexSet::from([version.name.text.as_str()]);
        while let Some(like) = &line[line.len() - 1].like {
            self.findings.spend(1, like.span);
            let Some(&parent) = versions.get(&like.text) else {
                let help = "`like` names another version of this spec";
                return self.findings.unknown(
                    (&like.text, like.span),
                    "version",
                    versions.names(),
                    help,
                );
            };
            if let (first, false) = names.insert_full(&like.text) {
                // Only the cycle's first version in the source reports it.
                if first == 0 && line.iter().all(|each| version.name.span <= each.name.span) {
                    let cycle = show_cycle(&Vec::from_iter(names));
                    let message = format!("`{}` is like itself: {cycle}", like.text);
                    self.findings.error(version.name.span, message, "remove one `like`");
                }
                return None;
            }
            line.push(parent);
        }
        let mut scope = Scope::default();
        for ancestor in line.iter().rev() {
            let own = self.own_scope(ancestor);
            scope.items.replace_with(own.items);
            scope.functions.replace_with(own.functions);
        }
        let with_body = line.iter().find(|each| !each.body.statements.is_empty());
        Some((scope, &with_body.unwrap_or(&version).body))
    }

    fn own_scope(&mut self, version: &'a syntax::Version) -> Scope<'a> {
        let mut own = Scope::default();
        for declaration in &version.declarations {
            own.declare(declaration, &mut self.findings);
        }
        self.findings
            .spend(own.items.names().len() + own.functions.names().len(), version.name.span);
        for (name, item) in own.items.names().zip(own.items.things()) {
            let shared = self.declared.shared.items.get(name).map(|shared| shared.kind());
            if let Some((kind, span)) =
                shared.filter(|&kind| kind != item.kind()).zip(own.items.span(name))
            {
                let help = format!("{} of a version can replace only {0}; rename it", item.kind());
                self.findings.error(span, format!("`{name}` is already {kind}"), help);
            }
        }
        own
    }

    pub(super) fn version(
        &mut self,
        name: &Name,
        extent: Span,
        scope: Scope<'a>,
        body: &'a Block,
    ) -> Version {
        self.begin_unit(scope);
        self.findings.spend(self.unit.globals.len() / 2, name.span);
        let start = self.start_globals();
        let routine =
            Routine { source: None, parameters: [].into(), returns: None, cost: Cost::default() };
        let id = self.add_routine("", name.span, routine);
        self.frame = Frame { cost: start, ..Frame::new(Context::Version) };
        find_assignments(body, &mut self.frame.last_assigned);
        let (block, _) = self.block(body);
        let results = std::mem::take(&mut self.frame.results);
        let returns = self.result_type(results);
        let Frame { slots, cost, .. } = std::mem::take(&mut self.frame);
        let function = &mut self.unit.program.functions[id];
        (function.body, function.locals) = (block, slots);
        let program = self.finish_unit(cost, &format!("version `{}` is", name.text), name.span);
        Version {
            name: name.text.clone(),
            span: name.span,
            extent,
            program,
            body: id,
            returns,
            harness: Vec::new(),
            is_declared: true,
            release: None,
        }
    }

    /// Unifies the types of a version's returned values, and fills in the untyped ones'
    /// placeholders.
    fn result_type(&mut self, results: Vec<(ExprId, Typed)>) -> Option<Type> {
        if let Some((_, array)) = results.iter().find(|(_, term)| term.ty.is_compound()) {
            let help = "assign it to an `output`";
            return self.findings.fail(
                array.span,
                "a version cannot return an array or a record",
                help,
            );
        }
        let ty = self.common_type(results.iter().map(|(_, term)| term))?;
        for (reserved, term) in results {
            let waited = term.untyped;
            if let Some(term) = self.coerce(term, &ty).filter(|_| waited) {
                self.unit.program.exprs[reserved] = self.node(term);
            }
        }
        Some(ty)
    }

    /// Adds the outputs and the `var`s to the program, and gives the size of their start values.
    fn start_globals(&mut self) -> Cost {
        let declared = self.declared;
        let own = &self.unit.own;
        let kept = declared.vars.iter().map(|&(name, global)| match own.items.get(&name.text) {
            Some(&Item::Var(name, global)) => (name, global),
            _ => (name, global),
        });
        let added = own.vars().filter(|(name, _)| declared.shared.items.get(&name.text).is_none());
        let vars: Vec<_> = kept.chain(added).collect();
        let ((), frame) = self.in_frame(Context::Start, |checker| {
            for (at, &(name, global)) in declared.outputs.iter().enumerate() {
                let ty = checker.unit.shared.outputs[at].clone();
                checker.start(name, global, ty);
            }
            for (name, global) in vars {
                let (ty, _) =
                    checker.in_frame(Context::Constant, |inner| inner.resolve(&global.ty));
                checker.unit.vars.insert(&name.text, checker.unit.globals.len());
                checker.start(name, global, ty);
            }
        });
        frame.cost
    }

    fn start(&mut self, name: &Name, global: &'a Global, ty: Option<Type>) {
        let term = match &global.value {
            Some(value) => self.expect(value, ty.as_ref()),
            None => ty.as_ref().and_then(|ty| self.zero(ty, name.span)),
        };
        let initialiser = term.map(|term| self.emit(term));
        self.unit.program.initialisers.extend(initialiser);
        self.unit.program.global_names.push(name.text.as_str().into());
        self.unit.globals.push(ty);
    }

    /// Warns of unused declarations in a `like` version, where a misspelt name would silently
    /// override nothing.
    fn warn_of_idle_declarations(&mut self, version: &'a syntax::Version, scope: &Scope<'a>) {
        let shared = &self.declared.shared;
        for declaration in version.declarations.iter().filter(|_| version.like.is_some()) {
            let name = match declaration {
                syntax::Declaration::Constant(constant) => &constant.name,
                syntax::Declaration::Function(function) => &function.name,
                _ => continue,
            };
            if !self.unit.shared.used.contains(&name.span) && self.findings.can_warn() {
                let known = [shared, scope].into_iter();
                let known =
                    known.flat_map(|scope| scope.items.names().chain(scope.functions.names()));
                let others = known.filter(|known| *known != name.text);
                let help = suggestion(&name.text, others, "remove it, or use it");
                let message =
                    format!("nothing in version `{}` uses `{}`", version.name.text, name.text);
                self.findings.warn(name.span, message, help);
            }
        }
    }

    /// Checks the functions and constants of `scope` that no program uses, with `own` shadowing the
    /// shared declarations.
    fn check_unused(&mut self, own: Scope<'a>, scope: &Scope<'a>) {
        if self.findings.gave_up() {
            return;
        }
        self.begin_unit(own);
        self.start_globals();
        for item in scope.items.things() {
            if let Item::Constant(constant) = item
                && !self.unit.shared.used.contains(&constant.name.span)
            {
                self.constant(constant);
            }
        }
        let used = &self.unit.shared.used;
        let unused: Vec<_> =
            scope.functions.things().filter(|each| !used.contains(&each.name.span)).collect();
        let ids: Vec<_> = unused.into_iter().map(|each| self.declare_function(each)).collect();
        for id in ids {
            self.check_function(id);
        }
        self.function_sizes();
    }
}
