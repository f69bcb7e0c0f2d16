//! Finds the variable, element or field that an expression names.

use std::rc::Rc;

use tree_sitter::Node;

use super::MOVE_AND_STUB;
use super::index::Declared;
use super::lowering::Lowering;
use super::object::{Home, Object, Path, Step};
use super::types::{Kind, Scalar, Ty};
use super::unit::{bare, holds};
use crate::diagnostic::Result;

/// Code that holds one of these has a decision.
pub(super) const DECIDING: [&str; 8] = ["&&", "||", "?", "if", "switch", "while", "for", "do"];
const ACTING: [&str; 3] = ["call_expression", "assignment_expression", "update_expression"];

#[derive(Clone)]
pub(super) struct Place<'t> {
    /// What it may be, by the value of `pointer`.
    pub choices: Vec<(usize, Path<'t>)>,
    /// `None` where there is one choice and no doubt. Any value without a choice is null.
    pub pointer: Option<String>,
    pub may_be_null: bool,
    pub ty: Ty,
}

impl<'t> Place<'t> {
    pub fn of(object: &Rc<Object<'t>>) -> Self {
        let choices = vec![(0, Path::of(object))];
        Self { choices, pointer: None, may_be_null: false, ty: object.ty.clone() }
    }

    pub fn then(&self, steps: &[Step], ty: Ty) -> Self {
        let choices = self.choices.iter().map(|(id, path)| (*id, path.then(steps))).collect();
        Self { choices, pointer: self.pointer.clone(), may_be_null: self.may_be_null, ty }
    }
}

pub(super) fn is_plain(node: Node) -> bool {
    !holds(node, &DECIDING) && !holds(node, &ACTING)
}

impl<'t> Lowering<'t, '_> {
    pub(super) fn local(&self, name: &str) -> Option<Rc<Object<'t>>> {
        self.frame.scopes.iter().rev().find_map(|scope| scope.get(name)).cloned()
    }

    pub(super) fn variable(&mut self, name: &'t str) -> Result<Option<Rc<Object<'t>>>> {
        if let Some(local) = self.local(name) {
            if self.frame.is_enclosed {
                self.facts.promoted.insert(local.key.clone());
            }
            return Ok(Some(local));
        }
        if let Some(global) = self.globals.get(name) {
            return Ok(Some(global.clone()));
        }
        let Some(&declared) = self.index.variables.get(name) else { return Ok(None) };
        self.check_readable(name)?;
        let home = Home::Global { is_defined: declared.is_definition(self.unit) };
        let object =
            self.at_file_scope(|this| this.object(declared, name.to_owned(), name, home))?;
        self.globals.insert(name, object.clone());
        Ok(Some(object))
    }

    pub(super) fn object(
        &mut self,
        declared: Declared<'t>,
        key: String,
        name: &str,
        home: Home<'t>,
    ) -> Result<Rc<Object<'t>>> {
        let mut ty = self.declared_type(declared)?;
        let start = declared.value();
        if let (Kind::Array(element, None), Some(list)) = (&ty.kind, start) {
            ty.kind = Kind::Array(element.clone(), Some(self.initialised_length(&ty, list)?));
        }
        Ok(Rc::new(Object {
            key,
            name: name.to_owned(),
            ty,
            home,
            start,
            node: declared.declarator,
        }))
    }

    /// The type of an expression that names a place, or of a call or a cast. Nothing is evaluated.
    pub(super) fn type_of(&mut self, node: Node<'t>) -> Result<Option<Ty>> {
        let node = bare(node);
        let operand = |this: &mut Self| {
            let argument = this.part(node, "argument")?;
            this.nested(node, |this| this.type_of(argument))
        };
        Ok(match (node.kind(), self.sign(node)) {
            ("identifier", _) => self.variable(self.text(node))?.map(|object| object.ty.clone()),
            ("subscript_expression", _) | ("pointer_expression", "*") => {
                operand(self)?.and_then(|whole| whole.element())
            }
            ("pointer_expression", _) => operand(self)?.map(|ty| Kind::Pointer(ty.into()).into()),
            ("field_expression", sign) => {
                let whole = operand(self)?;
                let whole = if sign == "->" { whole.and_then(|ty| ty.element()) } else { whole };
                let field = self.text(self.part(node, "field")?);
                whole.and_then(|whole| whole.field(field))
            }
            ("cast_expression", _) => Some(self.described_type(self.part(node, "type")?)?),
            ("null", _) => Some(Kind::Pointer(Rc::new(Kind::Void.into())).into()),
            _ => None,
        })
    }

    pub(super) fn sign(&self, node: Node) -> &'t str {
        node.child_by_field_name("operator").map_or("", |sign| self.text(sign))
    }

    pub(super) fn place(&mut self, node: Node<'t>) -> Result<Place<'t>> {
        let node = bare(node);
        self.nested(node, |this| match (node.kind(), this.sign(node)) {
            ("identifier", _) => match this.variable(this.text(node))? {
                Some(object) => Ok(Place::of(&object)),
                None => this.unknown(node, "variable"),
            },
            ("pointer_expression", "*") => this.pointee(this.part(node, "argument")?, None),
            ("subscript_expression", _) => this.subscript(node),
            ("field_expression", sign) => {
                let whole = this.part(node, "argument")?;
                let whole =
                    if sign == "->" { this.pointee(whole, None)? } else { this.place(whole)? };
                let name = this.text(this.part(node, "field")?);
                match (whole.ty.field(name), &whole.ty.kind) {
                    (Some(ty), _) => Ok(whole.then(&[Step::Field(name.to_owned())], ty)),
                    (_, Kind::Struct(_)) => {
                        let help = "give every member of the struct a name";
                        this.fail(node, format!("the struct has no field `{name}`"), help)
                    }
                    _ => this.unusable(node, &whole.ty),
                }
            }
            _ => this.refuse(node, "this as a variable", "assign it to a variable first"),
        })
    }

    pub(super) fn unusable<T>(&self, node: Node, ty: &Ty) -> Result<T> {
        self.refuse(node, &format!("this use of {}", ty.describe()), MOVE_AND_STUB)
    }

    fn subscript(&mut self, node: Node<'t>) -> Result<Place<'t>> {
        let (whole, position) = (self.part(node, "argument")?, self.part(node, "index")?);
        let start = self.mark();
        let value = self.value(position)?;
        if matches!(value.ty, Scalar::Float(_)) {
            return self.invalid(position, "an index must be an integer");
        }
        let value = if value.ty == Scalar::Bool { self.promoted(value) } else { value };
        let step = Step::Index { value, is_plain: is_plain(position) };
        let middle = self.mark();
        let place = match self.type_of(whole)? {
            Some(ty @ Ty { kind: Kind::Array(_, Some(_)), .. }) => {
                let element = ty.element().unwrap_or(ty);
                self.place(whole)?.then(&[step], element)
            }
            _ => self.pointee(whole, Some(step))?,
        };
        self.check_order(node, &[start, middle])?;
        Ok(place)
    }
}
