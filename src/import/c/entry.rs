//! The body of a version: the setup and the call of the imported function. It shows which
//! variables are inputs and which are outputs.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::declarator::MAX_EXTENT;
use super::function::{Parameter, Signature};
use super::lowering::Lowering;
use super::object::{Home, Object, leaves, parts};
use super::place::Place;
use super::types::{Kind, Ty};
use super::unit::children;
use crate::diagnostic::{Diagnostic, Result, nearest};

/// Starts the C name of a variable that a test passes as an argument.
pub(super) const ARGUMENT_PREFIX: &str = "arg_";

/// How a version runs, in the spec and in C.
#[derive(Default)]
pub(super) struct Entry<'t> {
    /// The call of the function, in the spec.
    pub call: String,
    /// Whether that call has a value.
    pub has_value: bool,
    pub arguments: Vec<Rc<Object<'t>>>,
    /// The variable that takes a struct which the function returns, and where the spec has it.
    pub result: Option<(Rc<Object<'t>>, Place<'t>)>,
    /// The inputs that say whether a pointer is null.
    pub null_inputs: Vec<String>,
    pub c_call: String,
    pub c_declarations: Vec<String>,
    /// The leaves that may be read before they are assigned.
    pub read: BTreeSet<String>,
    /// The leaves that the function may write, the setup aside.
    pub written: BTreeSet<String>,
}

impl<'t> Lowering<'t, '_> {
    fn named_function(&mut self, name: &'t str, file: &str) -> Result<Rc<Signature<'t>>> {
        if let Some(&function) = self.index.functions.get(name) {
            return self.signature(name, function);
        }
        self.check_readable(name)?;
        let defined = self.index.functions.iter();
        let own = defined.filter(|(_, function)| !self.unit.token(function.declaration).is_system);
        let names: Vec<&str> = own.map(|(name, _)| *name).collect();
        let help = match nearest(name, names.iter().copied()) {
            Some(close) => format!("did you mean `{close}`?"),
            None if names.is_empty() => "name a file that defines it".to_owned(),
            None => format!("it defines {}", names[..names.len().min(20)].join(", ")),
        };
        Err(Diagnostic::error(format!("{file} defines no function `{name}`")).help(help).into())
    }

    pub(super) fn entry(&mut self, file: &str) -> Result<Entry<'t>> {
        let request = self.request;
        let signature = self.named_function(&request.function, file)?;
        let (mut entry, node) = (Entry::default(), signature.definition);
        let is_pointer = |name: &str| {
            signature
                .parameters
                .iter()
                .any(|own| own.name == name && own.object.ty.element().is_some())
        };
        if let Some((name, _)) = request.lengths.iter().find(|(name, _)| !is_pointer(name)) {
            let message = format!("--length names `{name}`, which is no pointer parameter");
            return self.fail(node, message, "name one of this function's");
        }
        let (mut arguments, mut c_arguments) = (Vec::new(), Vec::new());
        for parameter in &signature.parameters {
            c_arguments.push(self.argument(parameter, &mut entry, &mut arguments)?);
        }
        if let Some(name) = &request.setup {
            self.setup(name, file)?;
        }
        let start = self.mark();
        entry.call = self.invoke(node, &signature, &arguments)?;
        entry.c_call = format!("{}({})", signature.name, c_arguments.join(", "));
        entry.has_value = signature.returns.ty.scalar().is_some();
        let is_outer =
            |key: &&String| self.leaves.get(*key).is_some_and(|leaf| !leaf.object.is_local());
        let effects = &self.frame.effects;
        let writes = effects.accesses[start..].iter().filter(|access| access.is_write);
        entry.written = writes.map(|access| &access.key).filter(is_outer).cloned().collect();
        entry.read = effects.exposed.iter().map(|(key, _)| key).filter(is_outer).cloned().collect();
        if matches!(signature.returns.ty.kind, Kind::Struct(_)) {
            let object =
                self.argument_object("result", signature.returns.ty.clone(), node, &mut entry)?;
            entry.c_call = format!("{ARGUMENT_PREFIX}result = {}", entry.c_call);
            entry.written.extend(leaves(&object).into_iter().map(|(leaf, _)| leaf.key));
            entry.result = Some((object, self.result_of(&signature)));
        }
        Ok(entry)
    }

    /// What a setup writes starts as it does when the program starts.
    fn setup(&mut self, name: &'t str, file: &str) -> Result<()> {
        let setup = self.named_function(name, file)?;
        if let Some(parameter) = setup.parameters.first() {
            let help = "write a function without parameters that calls it, and name that";
            return self.refuse(parameter.object.node, "a setup with parameters", help);
        }
        let call = self.invoke(setup.definition, &setup, &[])?;
        self.frame.lines.plain(&call);
        let written = self.frame.effects.written().map(|key| (self.version, key.to_owned()));
        self.facts.fixed.extend(written);
        Ok(())
    }

    /// Adds what the spec passes for the parameter to `arguments`, and gives what C passes.
    fn argument(
        &mut self,
        parameter: &Parameter<'t>,
        entry: &mut Entry<'t>,
        arguments: &mut Vec<String>,
    ) -> Result<String> {
        let Parameter { name, object: variable, length } = parameter;
        let (node, c_name) = (variable.node, format!("{ARGUMENT_PREFIX}{name}"));
        let Some(pointee) = variable.ty.element() else {
            let object = self.argument_object(name, variable.ty.clone(), node, entry)?;
            for (steps, ty) in parts(&object.ty) {
                let value = self.load(node, &Place::of(&object).then(&steps, ty.clone()))?;
                arguments.push(ty.scalar().map_or(value.clone(), |ty| value.converted(ty)).text);
            }
            self.passed
                .extend(self.facts.names.given(&format!("value {}", object.key)).map(Into::into));
            return Ok(c_name);
        };
        let stated = self.request.lengths.iter().find(|(own, _)| own == name);
        let length = stated.map(|(_, length)| *length).or(*length);
        let ty = match length {
            Some(_) => Kind::Array(pointee.into(), length).into(),
            None => pointee,
        };
        let object = self.argument_object(name, ty, node, entry)?;
        let mut pointer = self.address(node, &Place::of(&object), length.is_some())?;
        let mut passed = format!("(void *)&{c_name}");
        if self.facts.nullable.contains(&object.key) {
            let is_null = self.facts.names.get(&format!("null {name}"), &format!("{name}_is_null"));
            pointer.text = format!("uncounted({is_null}) ? 0 : {}", pointer.text);
            pointer.targets.push(0);
            passed = format!("{c_name}_is_null ? (void *)0 : {passed}");
            entry.c_declarations.push(format!("int {c_name}_is_null"));
            entry.null_inputs.push((*name).to_owned());
        }
        let value = self.bind(node, variable, pointer)?;
        arguments.extend(self.is_kept(variable).then_some(value.text));
        Ok(passed)
    }

    fn argument_object(
        &mut self,
        name: &str,
        ty: Ty,
        node: tree_sitter::Node<'t>,
        entry: &mut Entry<'t>,
    ) -> Result<Rc<Object<'t>>> {
        let (mut inner, mut declarator) = (ty.clone(), format!("{ARGUMENT_PREFIX}{name}"));
        while let Kind::Array(element, Some(length)) = inner.kind.clone() {
            declarator += &format!("[{length}]");
            inner = Ty::clone(&element);
        }
        let spelling = match &inner.kind {
            Kind::Scalar(scalar) => Some(self.machine.spell(*scalar)),
            Kind::Struct(record) => self.struct_name(record.id),
            _ => None,
        };
        let key = format!("(){name}");
        let is_new = entry.arguments.iter().all(|other| other.key != key);
        let Some(spelling) = spelling.filter(|_| is_new && ty.extent() <= MAX_EXTENT) else {
            let help = "import a function that calls this one with plain numbers and structs";
            return self.refuse(
                node,
                &format!("the parameter `{name}`, which involves {}", inner.describe()),
                help,
            );
        };
        entry.c_declarations.push(format!("{spelling} {declarator}"));
        let object = Rc::new(Object {
            key,
            name: name.to_owned(),
            ty,
            home: Home::Argument,
            start: None,
            node,
        });
        entry.arguments.push(object.clone());
        Ok(object)
    }

    /// The tag, or else a typedef, of the struct whose body starts at `id`.
    fn struct_name(&self, id: usize) -> Option<String> {
        let defines = |specifier: tree_sitter::Node| {
            specifier.child_by_field_name("body").is_some_and(|body| body.start_byte() == id)
        };
        let tag = self.index.tags.iter().find(|(_, specifier)| defines(**specifier));
        let typedefs = self.index.typedefs.iter().filter(|(_, typedef)| {
            typedef.declarator.kind() == "type_identifier"
                && children(typedef.declaration).into_iter().any(defines)
        });
        let typedef = typedefs.map(|(name, _)| (*name).to_owned()).min();
        tag.map(|(tag, _)| format!("struct {tag}")).or(typedef)
    }
}
