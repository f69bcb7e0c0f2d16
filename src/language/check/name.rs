//! Name resolution: a name is a local, a global, a constant or an enum's value.

use super::Checker;
use super::declared::Item;
use super::findings::show_cycle;
use super::term::{Form, Typed};
use super::unit::{Context, Mention};
use crate::diagnostic::Span;
use crate::language::model::{Lvalue, Type, Value};
use crate::language::syntax::{Constant, Expr, ExprKind, Name};

impl<'a> Checker<'a> {
    pub(super) fn item(&self, name: &str) -> Option<Item<'a>> {
        self.unit.own.items.get(name).or_else(|| self.declared.shared.items.get(name)).copied()
    }

    /// If `hint` is an enum with a value of this name, that value wins, unless a variable or
    /// constant of the name has the same enum type.
    pub(super) fn name(&mut self, name: &str, span: Span, hint: Option<&Type>) -> Option<Typed> {
        let hinted = match hint {
            Some(Type::Enum(declared)) => self.enum_value(&declared.name, name, span),
            _ => None,
        };
        let term = if let Some((slot, ty)) = self.frame.local(name) {
            Typed::new(ty.clone()?, Form::Read(Lvalue::Local(*slot)), span)
        } else {
            match self.item(name) {
                Some(Item::Constant(constant)) if self.unit.pending.contains(name) => {
                    return hinted.or_else(|| self.circular(constant, span));
                }
                Some(Item::Constant(constant)) => Typed { span, ..self.constant(constant)? },
                Some(_) if hinted.is_some() && self.frame.context == Context::Constant => {
                    return hinted;
                }
                Some(item) => {
                    let (place, ty) = self.global(item, name, span)?;
                    match (item, place) {
                        (Item::Input(_), Lvalue::Global(first)) => {
                            Typed::of_inputs(ty, first, span)
                        }
                        _ => Typed::new(ty, Form::Read(place), span),
                    }
                }
                None => return hinted.or_else(|| self.bare_enum_value(name, span)),
            }
        };
        Some(hinted.filter(|value| value.ty != term.ty).unwrap_or(term))
    }

    /// Records what stands at `span`: a constant's value, or else the variable `root` or a field of it.
    pub(super) fn mention(&mut self, root: &str, span: Span, ty: &Type, value: Option<&Value>) {
        let Some(mentions) = &mut self.unit.shared.mentions else { return };
        let mention = match value {
            Some(value) => Mention::Constant(ty.clone(), value.clone()),
            None if self.frame.local(root).is_some() => Mention::Local(ty.clone()),
            None => Mention::Global(ty.clone()),
        };
        mentions.insert(span, mention);
    }

    /// Whether `expr` may be a bare enum value, which needs a type hint from the other operand.
    pub(super) fn may_be_enum_value(&self, expr: &Expr) -> bool {
        matches!(&expr.bare().kind, ExprKind::Name(name)
            if self.declared.enum_values.contains_key(name.as_str())
                && self.frame.local(name).is_none()
                && self.item(name).is_none())
    }

    fn enum_value(&self, owner: &str, name: &str, span: Span) -> Option<Typed> {
        let number = *self.declared.enum_values.get(name)?.get(owner)?;
        let ty = Type::Enum(self.declared.enums.get(owner)?.clone());
        Some(Typed::known(ty, Value::whole(number), span))
    }

    fn bare_enum_value(&mut self, name: &str, span: Span) -> Option<Typed> {
        let Some(owners) = self.declared.enum_values.get(name) else {
            if name == "none" {
                let help = "it needs an optional type, such as `int?`, beside it";
                return self.findings.fail(span, "`none` cannot stand here", help);
            }
            return self.unknown_name(name, span, "declare it with `input`, `const` or `let`");
        };
        let owners: Vec<&str> = owners.keys().take(4).copied().collect();
        if let [only] = owners[..] {
            return self.enum_value(only, name, span);
        }
        let written: Vec<String> = owners.iter().map(|owner| format!("`{owner}.{name}`")).collect();
        let help = format!("write {}", written.join(" or "));
        self.findings.fail(span, format!("`{name}` is a value of more than one enum"), help)
    }

    pub(super) fn qualified(&mut self, owner: &Name, name: &Name, span: Span) -> Option<Typed> {
        let enums = &self.declared.enums;
        let Some(declared) = enums.get(&owner.text) else {
            if self.frame.local(&owner.text).is_some() || self.item(&owner.text).is_some() {
                let whole = self.name(&owner.text, owner.span, None)?;
                let position = self.field(&whole.ty, name)?;
                return self.part(whole, position, span);
            }
            let help = "a `.` follows an enum, as in `Plan.gold`, or a record";
            return self.findings.unknown((&owner.text, owner.span), "enum", enums.names(), help);
        };
        self.enum_value(&owner.text, &name.text, span).or_else(|| {
            let known = declared.members.iter().map(String::as_str);
            let help = format!("add it to `enum {}`", owner.text);
            self.findings.unknown((&name.text, name.span), "value", known, &help)
        })
    }

    pub(super) fn unknown_name<T>(&mut self, name: &str, span: Span, help: &str) -> Option<T> {
        if self.function_named(name).is_some() {
            let help = format!("call it: `{name}(…)`");
            return self.findings.fail(span, format!("`{name}` is a function"), help);
        }
        if self.frame.locals.contains_key(name) {
            let help = "a `let` ends with its block; declare the name before the block";
            return self.findings.fail(span, format!("`{name}` is out of scope here"), help);
        }
        let known = (self.frame.declared.iter().copied())
            .chain(self.unit.own.items.names())
            .chain(self.declared.shared.items.names())
            .chain(self.declared.enum_values.keys().copied())
            .chain(["true", "false"]);
        self.findings.unknown((name, span), "name", known, help)
    }

    /// The lvalue and type of an input, an output or a `var`, if the current context may use it.
    pub(super) fn global(&mut self, item: Item, name: &str, span: Span) -> Option<(Lvalue, Type)> {
        let kind = item.kind();
        if self.frame.context == Context::Constant {
            let message = format!("`{name}` is {kind}, but a constant is needed here");
            let help = "what depends on inputs belongs in a `let`, a `fn` or an `assume`";
            return self.findings.fail(span, message, help);
        }
        let index = match item {
            Item::Input(index) => {
                let (first, ty) = self.unit.shared.inputs.get(index)?;
                return Some((Lvalue::Global(*first), ty.clone()?));
            }
            _ if self.unit.is_domain => {
                let message =
                    format!("`{name}` is {kind}, which assumptions and categories cannot use");
                let help = "they, and the functions that they call, see only inputs and constants";
                return self.findings.fail(span, message, help);
            }
            Item::Output(index) => Some(self.unit.shared.leaves.len() + index),
            _ => self.unit.vars.get(name).copied(),
        };
        let Some((index, ty)) =
            index.and_then(|index| Some((index, self.unit.globals.get(index)?)))
        else {
            let help = "outputs start first, then `var`s, each in the order declared";
            return self.findings.fail(span, format!("`{name}` has no value yet"), help);
        };
        Some((Lvalue::Global(index), ty.clone()?))
    }

    /// Evaluates `constant` for the current program, and caches the result.
    pub(super) fn constant(&mut self, constant: &'a Constant) -> Option<Typed> {
        let name = constant.name.text.as_str();
        if let Some(known) = self.unit.constants.get(name) {
            return known.clone();
        }
        self.unit.shared.used.insert(constant.name.span);
        self.unit.pending.insert(name);
        // A version's constant keeps the type of the shared one, unless it names its own.
        let written = match self.declared.shared.items.get(name) {
            Some(Item::Constant(shared)) => constant.ty.as_ref().or(shared.ty.as_ref()),
            _ => constant.ty.as_ref(),
        };
        let (term, _) = self.in_frame(Context::Constant, |checker| match written {
            Some(written) => {
                let ty = checker.resolve(written);
                checker.expect(&constant.value, ty.as_ref())
            }
            None => checker.expr(&constant.value, None),
        });
        self.unit.pending.pop();
        self.unit.constants.insert(name, term.clone());
        term
    }

    fn circular(&mut self, constant: &Constant, span: Span) -> Option<Typed> {
        let name = constant.name.text.as_str();
        let first = self.unit.pending.get_index_of(name)?;
        let cycle: Vec<&str> = self.unit.pending.iter().skip(first).copied().collect();
        let message = format!("`{name}` depends on itself: {}", show_cycle(&cycle));
        self.findings.fail(span, message, "give one of these constants a value of its own")
    }
}
