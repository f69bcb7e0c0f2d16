//! Calls, of the file's own functions and of the few library functions that a spec has too.

use std::rc::Rc;

use tree_sitter::Node;

use super::flow::Assigned;
use super::function::Signature;
use super::lowering::Lowering;
use super::object::{leaves, parts};
use super::place::Place;
use super::stub::REQUIRE;
use super::types::{Kind, Scalar};
use super::unit::{self, bare, children, parameter_list};
use super::value::{Rank, Value};
use crate::diagnostic::{Result, counted};
use crate::language::model::{FloatType, IntType};

/// What `assert` calls when it fails, in the common C libraries, and what ends a program.
const STOPS: [&str; 6] =
    ["__assert_fail", "__assert_func", "__assert_rtn", "__assert", "abort", "__builtin_trap"];

impl<'t> Lowering<'t, '_> {
    fn callee(&self, call: Node<'t>) -> Result<(&'t str, Vec<Node<'t>>)> {
        let function = bare(self.part(call, "function")?);
        let name = self.text(function);
        if function.kind() != "identifier"
            || self.local(name).is_some()
            || self.index.variables.contains_key(name)
        {
            return self.refuse(
                call,
                "a call through a pointer",
                "call each function by name, in a `switch`",
            );
        }
        Ok((name, children(self.part(call, "arguments")?)))
    }

    pub(super) fn call_for_value(&mut self, call: Node<'t>) -> Result<Value> {
        let (name, arguments) = self.callee(call)?;
        if let (Some((own, ty)), &[argument]) = (self.library_function(name), &arguments[..]) {
            let argument = self.value(argument)?.converted(ty).anchored();
            return Ok(Value::new(format!("{own}({})", argument.text), Rank::Atom, ty));
        }
        let (text, signature) = self.call(call)?;
        match signature.returns.ty.scalar() {
            Some(ty) => Ok(Value::new(text, Rank::Atom, ty)),
            None => self.unusable(call, &signature.returns.ty),
        }
    }

    fn library_function(&self, name: &str) -> Option<(&'static str, Scalar)> {
        let int = |bits| Scalar::Int(IntType { signed: true, bits });
        let (single, double) = (Scalar::Float(FloatType::F32), Scalar::Float(self.machine.double));
        let found = match name {
            "abs" => ("abs", int(self.machine.int.bits)),
            "labs" => ("abs", int(self.machine.long_bits)),
            "llabs" => ("abs", int(64)),
            "fabs" => ("abs", double),
            "fabsf" => ("abs", single),
            "floor" => ("floor", double),
            "floorf" => ("floor", single),
            "round" => ("round", double),
            "roundf" => ("round", single),
            _ => return None,
        };
        (!self.index.functions.contains_key(name)).then_some(found)
    }

    pub(super) fn call_for_effect(&mut self, call: Node<'t>) -> Result<()> {
        let (name, arguments) = self.callee(call)?;
        if let (REQUIRE, &[test, message]) = (name, &arguments[..]) {
            let test = self.test(test)?;
            self.emit(call, &format!("assert {}, {}", test.text, self.text(message)));
        } else if STOPS.contains(&name) && !self.index.functions.contains_key(name) {
            let message =
                if name.contains("assert") { "an assertion fails" } else { "the program aborts" };
            self.emit(call, &format!("assert false, \"{message}\""));
            self.frame.effects.assigned = Assigned::UNREACHED;
        } else if self.library_function(name).is_some() {
            let value = self.call_for_value(call)?;
            self.held(call, "unused", value);
        } else {
            let (text, _) = self.call(call)?;
            self.emit(call, &text);
        }
        Ok(())
    }

    /// Makes the call now, and gives the place of its result.
    pub(super) fn call_for_struct(&mut self, call: Node<'t>) -> Result<Place<'t>> {
        let (text, signature) = self.call(call)?;
        self.emit(call, &text);
        Ok(self.result_of(&signature))
    }

    pub(super) fn result_of(&mut self, signature: &Signature<'t>) -> Place<'t> {
        for (leaf, _) in leaves(&signature.returns) {
            self.frame.effects.assigned.add(&leaf, Vec::new());
        }
        Place::of(&signature.returns)
    }

    fn call(&mut self, call: Node<'t>) -> Result<(String, Rc<Signature<'t>>)> {
        let (name, arguments) = self.callee(call)?;
        let Some(&function) = self.index.functions.get(name) else {
            return self.undefined(call, name);
        };
        if self.frame.signature.is_none() {
            return self.invalid(call, "this must be a constant");
        }
        let signature = self.signature(name, function)?;
        let is_stub = self.request.stubs.iter().any(|stub| stub.name == name);
        let count = signature.parameters.len();
        if arguments.len() < count || arguments.len() > count && !(signature.is_variadic && is_stub)
        {
            return self.invalid(call, &format!("`{name}` has {}", counted(count, "parameter")));
        }
        let (mut texts, mut marks) = (Vec::new(), Vec::new());
        for (at, &argument) in arguments.iter().enumerate() {
            marks.push(self.mark());
            let object = signature.parameters.get(at).map(|parameter| &parameter.object);
            match object.map(|object| (object, &object.ty.kind)) {
                None | Some((_, Kind::Pointer(_))) if is_stub => self.unrecorded(name, argument)?,
                Some((object, Kind::Pointer(_))) => {
                    let pointer = self.pointer(argument)?;
                    let value = self.bind(argument, object, pointer)?;
                    texts.extend(self.is_kept(object).then_some(value.text));
                }
                Some((object, Kind::Struct(_))) if bare(argument).kind() != "call_expression" => {
                    let values = self.members_of(argument, &object.ty)?;
                    let scalars = parts(&object.ty).into_iter().filter_map(|(_, ty)| ty.scalar());
                    texts.extend(
                        values.into_iter().zip(scalars).map(|(value, ty)| value.converted(ty).text),
                    );
                }
                Some((_, Kind::Scalar(ty))) => {
                    let value = self.value(argument)?;
                    self.check_unconverted(call, name, &value, *ty)?;
                    texts.push(value.converted(*ty).text);
                }
                _ => return self.refuse(argument, "this argument", "put it in a variable first"),
            }
        }
        self.check_order(call, &marks)?;
        Ok((self.invoke(call, &signature, &texts)?, signature))
    }

    /// The text of the call. Its effects are added to those of the current function.
    pub(super) fn invoke(
        &mut self,
        call: Node,
        signature: &Rc<Signature<'t>>,
        arguments: &[String],
    ) -> Result<String> {
        let effects = self.nested(call, |this| this.translate(call, signature))?;
        self.spend(call, effects.accesses.len() + effects.exposed.len())?;
        for (key, element) in &effects.exposed {
            if let Some(leaf) = self.leaves.get(key).cloned() {
                self.expose(&leaf, element.clone());
            }
        }
        self.frame.effects.assigned.extend(&effects.assigned);
        self.frame.effects.accesses.extend(effects.accesses.iter().cloned());
        Ok(format!("{}({})", self.function_name(signature.name), arguments.join(", ")))
    }

    /// Without a prototype an argument is only promoted, and must then be of its parameter's type.
    fn check_unconverted(
        &self,
        call: Node,
        name: &str,
        argument: &Value,
        ty: Scalar,
    ) -> Result<()> {
        let earlier = self.index.prototypes.get(name).into_iter().flatten();
        let mut lists = earlier
            .filter(|declared| declared.declarator.start_byte() < call.start_byte())
            .filter_map(|declared| parameter_list(declared.declarator).and_then(unit::first));
        let has_prototype = lists.any(|first| self.is_type_name(self.text(first)));
        let passed = |ty: Scalar| match self.machine.promoted(ty) {
            Scalar::Int(int) => Some(int.bits),
            _ => None,
        };
        if has_prototype || passed(argument.ty) == passed(ty) {
            return Ok(());
        }
        let what = format!("an argument of the wrong type, where `{name}` has no prototype");
        self.refuse(call, &what, "declare a prototype above the call, or cast the argument")
    }

    /// An argument of a stub that is not among the outputs.
    fn unrecorded(&mut self, name: &str, argument: Node<'t>) -> Result<()> {
        if !matches!(bare(argument).kind(), "string_literal" | "concatenated_string") {
            if self.is_pointer(argument)? {
                let help =
                    format!("define `{name}` in the file under `#ifdef MODEL`, and give -D MODEL");
                return self.refuse(argument, "what a stub does with a pointer", &help);
            }
            if !matches!(bare(argument).kind(), "identifier" | "number_literal") {
                return self.refuse(
                    argument,
                    "this argument of a stub",
                    "put it in a variable first",
                );
            }
        }
        let message = format!("this argument of `{name}` is left out of the spec");
        self.warn(argument, message, "a change to it will not show as a difference");
        Ok(())
    }

    fn undefined<T>(&self, call: Node, name: &str) -> Result<T> {
        self.check_readable(name).or_else(|error| {
            if self.index.prototypes.contains_key(name) { Ok(()) } else { Err(error) }
        })?;
        if matches!(name, "malloc" | "calloc" | "realloc" | "free") {
            return self.refuse(call, "the heap", "use an array of fixed size");
        }
        let help = format!(
            "give `--stub {name}` to make its result an input, or #include the file that defines it"
        );
        self.refuse(call, &format!("a call of `{name}`, which this file does not define"), &help)
    }
}
