//! Mutations of names: a named constant off by one, and the wrong variable.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::operators::last_digit;
use super::{Mutator, Setting};
use crate::diagnostic::Span;
use crate::language::check::edits::node::Node;
use crate::language::check::edits::scope::Kind;
use crate::language::check::unit::Mention;
use crate::language::model::{MutantKind, Type, Value, show_number};
use crate::language::syntax::{ExprKind, tokens};

/// A variable is replaced by this many others of its type, those with the most similar names.
const MAX_MISTAKES: usize = 8;

/// A place where the code reads or assigns a name.
pub(super) struct Site<'a> {
    span: Span,
    is_assigned: bool,
    setting: Setting<'a>,
}

impl<'a> Mutator<'a> {
    pub(super) fn note_name(&mut self, span: Span, is_assigned: bool, setting: Setting<'a>) {
        self.sites.push(Site { span, is_assigned, setting });
    }

    pub(super) fn mutate_names(&mut self) {
        let (sources, mentions, sites) =
            (self.sources, self.mentions, std::mem::take(&mut self.sites));
        // The types of the variables, by the function that they are local to and by their use.
        let mut variables = FxHashMap::<(Option<usize>, bool), IndexMap<&str, &Type>>::default();
        let mut uses = FxHashMap::<&str, usize>::default();
        for Site { span, is_assigned, setting } in &sites {
            let (owner, ty) = match mentions.get(span) {
                Some(Mention::Local(ty)) => (Some(setting.item), ty),
                Some(Mention::Global(ty)) => (None, ty),
                _ => {
                    *uses.entry(sources.text(*span)).or_default() += 1;
                    continue;
                }
            };
            variables.entry((owner, *is_assigned)).or_default().insert(sources.text(*span), ty);
        }
        self.drop_repeated_definitions(&uses);
        for site in &sites {
            match mentions.get(&site.span) {
                Some(Mention::Constant(ty, value)) => self.mutate_constant(site, ty, value),
                Some(Mention::Local(ty) | Mention::Global(ty)) => {
                    let [locals, globals] = [Some(site.setting.item), None].map(|owner| {
                        let all = variables.get(&(owner, site.is_assigned)).into_iter().flatten();
                        all.filter(|(_, own)| **own == ty).map(|(name, _)| *name)
                    });
                    let others =
                        locals.filter(|name| self.is_declared_before(name, site)).chain(globals);
                    self.mutate_variable(site, others.collect());
                }
                None => {}
            }
        }
    }

    /// The number as it is written, if that is all that defines the constant.
    fn literal_of(&self, name: &str) -> Option<&'a str> {
        match self.used.items.get(&(Kind::Constant, name))?.content? {
            Node::Expr(value) if matches!(value.kind, ExprKind::Number { .. }) => {
                Some(self.sources.text(value.span))
            }
            _ => None,
        }
    }

    /// A constant that is one literal and has one use at most is mutated at that use alone.
    fn drop_repeated_definitions(&mut self, uses: &FxHashMap<&str, usize>) {
        let mut found = std::mem::take(&mut self.found);
        found.retain(|mutation| match self.used.items.get_index(mutation.item) {
            Some(((Kind::Constant, name), _)) => {
                self.literal_of(name).is_none() || uses.get(name).is_some_and(|&count| count > 1)
            }
            _ => true,
        });
        self.found = found;
    }

    fn is_declared_before(&self, name: &str, site: &Site) -> bool {
        let (item, root) = (&self.used.items[site.setting.item], name.split('.').next());
        let before = Span { end: site.setting.around.start.max(item.span.start), ..item.span };
        tokens(self.sources.text(before)).any(|(_, word)| Some(word) == root)
    }

    fn mutate_constant(&mut self, site: &Site, ty: &Type, value: &Value) {
        let (span, setting, name) = (site.span, site.setting, self.text(site.span));
        match (ty, value) {
            (Type::Bool, _) => {
                self.replace(MutantKind::Constant, setting, span, &format!("!{name}"))
            }
            (Type::Enum(declared), _) => {
                let beside = value.index().into_iter().flat_map(|at| [at + 1, at.wrapping_sub(1)]);
                for member in beside.filter_map(|at| declared.members.get(at)) {
                    self.splice(
                        MutantKind::Constant,
                        setting,
                        (span, member),
                        (span, format!("{}.{member}", declared.name)),
                    );
                }
            }
            _ if value.exact().is_some() => {
                let written = self.literal_of(&name).map_or_else(|| value.text(ty), str::to_owned);
                let (step, places) = last_digit(&written);
                for sign in ['+', '-'] {
                    let text = format!("{name} {sign} {}", show_number(&step, places));
                    self.splice(
                        MutantKind::Constant,
                        setting,
                        (span, &text),
                        (span, format!("({text})")),
                    );
                }
            }
            _ => {}
        }
    }

    fn mutate_variable(&mut self, site: &Site, mut others: Vec<&str>) {
        let own = self.sources.text(site.span);
        others.sort_unstable();
        others.dedup();
        others.retain(|&other| other != own);
        others.sort_by_cached_key(|other| {
            std::cmp::Reverse((strsim::sorensen_dice(own, other) * 1e6) as u32)
        });
        for other in others.into_iter().take(MAX_MISTAKES) {
            self.replace(MutantKind::Variable, site.setting, site.span, other);
        }
    }
}
