//! Function definitions. Each becomes one `fn`, however often and with whatever it is called.

use std::collections::BTreeSet;
use std::rc::Rc;

use tree_sitter::Node;

use super::flow::{Access, Assigned, Effects};
use super::index::Declared;
use super::lines::Lines;
use super::lowering::{Frame, Lowering};
use super::object::{Home, Object, Path, parts};
use super::place::Place;
use super::prepare::is_type_word;
use super::types::{Kind, Scalar, Ty};
use super::unit::{children, declared_name, fields, first_error, holds, layers, parameter_list};
use super::value::{Rank, Value};
use crate::diagnostic::Result;

pub(super) struct Signature<'t> {
    pub name: &'t str,
    pub definition: Node<'t>,
    pub parameters: Vec<Parameter<'t>>,
    /// Has the type of the result, and holds it if that is a struct.
    pub returns: Rc<Object<'t>>,
    pub is_variadic: bool,
}

pub(super) struct Parameter<'t> {
    pub name: &'t str,
    pub object: Rc<Object<'t>>,
    /// The length written in `int a[4]`.
    pub length: Option<usize>,
}

impl<'t> Lowering<'t, '_> {
    pub(super) fn signature(
        &mut self,
        name: &'t str,
        function: Declared<'t>,
    ) -> Result<Rc<Signature<'t>>> {
        let Declared { declaration: definition, declarator } = function;
        if let Some(wrong) = first_error(definition) {
            let help = "write it in standard C; `-D WORD=` removes a compiler's own keyword";
            return self.fail(wrong, format!("cannot read this part of `{name}`"), help);
        }
        if layers(declarator).any(|layer| layer.kind() == "pointer_declarator") {
            let what = format!("`{name}`, which returns a pointer");
            return self.refuse(definition, &what, "return an index instead");
        }
        let ty = self.at_file_scope(|this| this.specified(definition))?;
        if !matches!(ty.kind, Kind::Void | Kind::Scalar(_) | Kind::Struct(_)) {
            return self.unusable(definition, &ty);
        }
        let listed = parameter_list(declarator).map(children).unwrap_or_default();
        let is_variadic = listed.iter().any(|part| part.kind() == "variadic_parameter");
        let mut parameters = Vec::new();
        for part in
            listed.into_iter().filter(|&part| !matches!(self.unit.text(part), "void" | "..."))
        {
            parameters.push(self.at_file_scope(|this| this.parameter(name, definition, part))?);
        }
        let returns = self.local_object(name, "result", Ty { is_const: false, ..ty }, definition);
        self.facts.promoted.insert(returns.key.clone());
        Ok(Rc::new(Signature { name, definition, parameters, returns, is_variadic }))
    }

    fn local_object(
        &self,
        function: &'t str,
        name: &str,
        ty: Ty,
        node: Node<'t>,
    ) -> Rc<Object<'t>> {
        let (key, home) = (self.local_key(function, node), Home::Local { function });
        Rc::new(Object { key, name: name.to_owned(), ty, home, start: None, node })
    }

    fn parameter(
        &mut self,
        function: &'t str,
        definition: Node<'t>,
        part: Node<'t>,
    ) -> Result<Parameter<'t>> {
        let name_in =
            |declarator| declared_name(declarator).map_or("", |name| self.unit.text(name));
        let (name, declared) = match part.child_by_field_name("declarator") {
            Some(declarator) => {
                (name_in(declarator), Some(Declared { declaration: part, declarator }))
            }
            None => {
                let name = self.text(part);
                let lists =
                    children(definition).into_iter().filter(|it| it.kind() == "declaration");
                let mut old_style = lists.flat_map(|declaration| {
                    let each = fields(declaration, "declarator").into_iter();
                    each.map(move |declarator| Declared { declaration, declarator })
                });
                (name, old_style.find(|declared| name_in(declared.declarator) == name))
            }
        };
        let ty = match declared {
            Some(declared) => self.declared_type(declared)?,
            None if part.kind() == "identifier" || !self.is_type_name(name) => {
                Kind::Scalar(Scalar::Int(self.machine.int)).into()
            }
            None => return self.invalid(part, "this parameter has no name"),
        };
        let (ty, length) = match &ty.kind {
            Kind::Array(element, length) => {
                (Kind::Pointer(element.inside(&ty).into()).into(), *length)
            }
            _ => (ty, None),
        };
        Ok(Parameter { name, object: self.local_object(function, name, ty, part), length })
    }

    pub(super) fn is_type_name(&self, text: &str) -> bool {
        text.contains(' ') || self.unit.typedefs.contains(text) || is_type_word(text)
    }

    pub(super) fn function_name(&mut self, name: &str) -> String {
        let is_needed = |name: &str| matches!(name, "abs" | "floor" | "round");
        self.function_names.get_unless(name, name, is_needed)
    }

    /// Translates the function unless that is done. `call` is blamed for recursion.
    pub(super) fn translate(
        &mut self,
        call: Node,
        signature: &Rc<Signature<'t>>,
    ) -> Result<Rc<Effects>> {
        match self.translated.get(signature.name) {
            Some(Some(effects)) => return Ok(effects.clone()),
            Some(None) => {
                let what = format!("recursion through `{}`", signature.name);
                return self.refuse(call, &what, "write it as a loop, and give --unroll N");
            }
            None => self.translated.insert(signature.name, None),
        };
        let frame = Frame {
            signature: Some(signature.clone()),
            scopes: vec![Default::default()],
            ..Frame::default()
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        let heading = self.heading(signature)?;
        let body = self.part(signature.definition, "body")?;
        self.statement(body)?;
        if matches!(signature.returns.ty.kind, Kind::Void) {
            self.exit();
        } else if self.frame.effects.assigned.is_reached() || !self.ends_in_return(body) {
            let closing = body.children(&mut body.walk()).last().unwrap_or(body);
            self.return_nothing(closing, signature.name);
        }
        let Frame { lines: body, effects, at_exit, .. } =
            std::mem::replace(&mut self.frame, caller);
        let mut lines = Lines::default();
        lines.open(&heading, self.place_of(signature.definition));
        lines.append(&body);
        lines.close();
        let name = self.function_name(signature.name);
        self.functions.insert(name, lines);

        let home = Home::Local { function: signature.name };
        let is_own = |key: &str| self.leaves.get(key).is_some_and(|leaf| leaf.object.home == home);
        let outer = effects.accesses.into_iter().filter(|access| !is_own(&access.key));
        let accesses: BTreeSet<Access> =
            outer.map(|access| Access { is_in_call: true, ..access }).collect();
        let mut assigned = at_exit.unwrap_or(Assigned::UNREACHED);
        assigned.forget(is_own);
        let effects = Rc::new(Effects {
            exposed: effects.exposed,
            assigned,
            accesses: Vec::from_iter(accesses),
        });
        self.translated.insert(signature.name, Some(effects.clone()));
        Ok(effects)
    }

    /// Whether the checker of specs will see as well that the end cannot be reached.
    fn ends_in_return(&self, body: Node) -> bool {
        !holds(body, &["switch", "while", "for", "do"])
            || children(body).last().is_some_and(|last| last.kind() == "return_statement")
    }

    /// Also writes what puts the parameters in their places.
    fn heading(&mut self, signature: &Signature<'t>) -> Result<String> {
        let mut listed = Vec::new();
        for Parameter { name, object, .. } in &signature.parameters {
            self.bring_into_scope(name, object)?;
            let mut receive = |this: &mut Self, ty: Scalar| {
                let name = this.local_name(&format!("given {}", listed.len()), name);
                listed.push(format!("{name}: {ty}"));
                Value::new(name, Rank::Atom, ty)
            };
            match (Path::of(object).leaf(), &object.ty.kind) {
                _ if !self.is_kept(object) => {}
                (Some(leaf), _) if self.facts.promoted.contains(&object.key) => {
                    let value = receive(self, leaf.scalar);
                    self.introduce(object.node, &leaf, Some(&value.text));
                }
                (Some(leaf), _) => {
                    listed.push(format!("{}: {}", self.storage(&leaf), leaf.scalar));
                    self.frame.effects.assigned.add(&leaf, Vec::new());
                }
                (_, Kind::Struct(_)) => {
                    self.introduce_unset(object);
                    let scalars = parts(&object.ty).into_iter().filter_map(|(_, ty)| ty.scalar());
                    let values = scalars.map(|ty| receive(self, ty)).collect();
                    self.assign_members(object.node, &Place::of(object), values)?;
                }
                _ => return self.unusable(object.node, &object.ty),
            }
        }
        self.introduce_result(signature);
        let returns =
            signature.returns.ty.scalar().map(|ty| format!(" -> {ty}")).unwrap_or_default();
        Ok(format!("fn {}({}){returns}", self.function_name(signature.name), listed.join(", ")))
    }

    fn introduce_result(&mut self, signature: &Signature<'t>) {
        if matches!(signature.returns.ty.kind, Kind::Struct(_)) {
            self.introduce_unset(&signature.returns);
        }
    }
}
