//! Ties a version's variables to the spec's inputs and outputs, and writes down how C is called.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::entry::{ARGUMENT_PREFIX, Entry};
use super::lines::Lines;
use super::lowering::Lowering;
use super::object::{Home, Leaf, Object, Path, leaves};
use super::place::Place;
use super::types::Kind;
use super::{literal, object};
use crate::diagnostic::Result;
use crate::files::calling::Calling;

/// One input or output.
#[derive(Clone)]
pub(super) struct Port {
    pub ty: String,
    /// The range of an input, or the start of an output.
    pub rest: String,
    /// For an input that only shows through where nothing overwrites it.
    pub default: Option<String>,
    pub place: String,
}

#[derive(Default)]
pub(super) struct Translation {
    pub inputs: IndexMap<String, Port>,
    pub outputs: IndexMap<String, Port>,
    pub constants: BTreeMap<String, String>,
    pub variables: Lines,
    pub functions: Vec<Lines>,
    pub body: Lines,
    pub calling: Calling,
}

/// What runs before and after the call.
#[derive(Default)]
struct Around {
    before: Lines,
    after: Lines,
}

impl<'t> Lowering<'t, '_> {
    pub(super) fn translation(&mut self, file: &str) -> Result<Translation> {
        let entry = self.entry(file)?;
        let setup = std::mem::take(&mut self.frame.lines);
        self.facts.outputs.extend(entry.written.iter().cloned());
        let mut done = Translation::default();
        let mut around = Around::default();
        let mut tied = IndexSet::new();
        // Start values may use more constants, which then need their turn.
        while let Some(objects) =
            Some(self.outer_objects(&entry, &tied)?).filter(|it| !it.is_empty())
        {
            for object in objects {
                tied.insert(object.key.clone());
                self.tie(&object, &entry, &mut done, &mut around)?;
            }
        }
        for name in &entry.null_inputs {
            let input = self.facts.names.get(&format!("null {name}"), name);
            let (ty, default) = ("bool".to_owned(), Some("false".to_owned()));
            let port = Port { ty, rest: String::new(), default, place: String::new() };
            done.calling.sets.push((format!("{ARGUMENT_PREFIX}{name}_is_null"), input.clone()));
            done.inputs.insert(input, port);
        }
        let mut copies = Lines::default();
        if let Some((object, returned)) = &entry.result {
            (copies, ()) = self.aside(|this| {
                let parts = object::parts(&returned.ty).into_iter();
                let values =
                    parts.map(|(steps, ty)| this.load(object.node, &returned.then(&steps, ty)));
                let values = values.collect::<Result<_>>()?;
                this.assign_members(object.node, &Place::of(object), values)
            })?;
        }
        done.body.append(&around.before);
        done.body.append(&setup);
        copies.append(&around.after);
        if entry.has_value && copies.len() > 0 {
            let result = self.local_name("the result", "returned");
            done.body.plain(&format!("let {result} = {}", entry.call));
            copies.plain(&format!("return {result}"));
        } else {
            done.body.plain(&format!(
                "{}{}",
                if entry.has_value { "return " } else { "" },
                entry.call
            ));
        }
        done.body.append(&copies);
        for word in self
            .request
            .assumptions
            .iter()
            .flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_'))
        {
            self.offer_constant(word)?;
        }
        done.variables.append(&self.variables);
        done.functions = std::mem::take(&mut self.functions).into_values().collect();
        done.constants = std::mem::take(&mut self.constants);
        done.calling.declarations = entry.c_declarations;
        done.calling.setup = self.request.setup.as_ref().map(|name| format!("{name}()"));
        done.calling.call = Some(entry.c_call);
        Ok(done)
    }

    /// Declares the enumerator or plain macro called `name`, if there is one.
    fn offer_constant(&mut self, name: &str) -> Result<()> {
        let tokens = self.unit.preprocessed.expansion(name).unwrap_or_default();
        let tokens: Vec<&str> =
            tokens.into_iter().filter(|text| !matches!(*text, "(" | ")")).collect();
        let is_declared = self
            .facts
            .names
            .given(&format!("constant {name} 0"))
            .is_some_and(|own| self.constants.contains_key(own));
        if self.enumerator(name)?.is_none()
            && !is_declared
            && let [sign @ .., number] = &tokens[..]
        {
            let node = self.unit.trees[0].root_node();
            let value = match (sign, literal::number(number, self.machine)) {
                ([], Some(value)) => value,
                (["-"], Some(value)) => self.unary(node, "-", value)?,
                _ => return Ok(()),
            };
            self.named(name, value);
        }
        Ok(())
    }

    /// The arguments in order, then the globals that this version uses or another one writes.
    fn outer_objects(
        &mut self,
        entry: &Entry<'t>,
        tied: &IndexSet<String>,
    ) -> Result<Vec<Rc<Object<'t>>>> {
        let written = self.facts.outputs.iter().filter_map(|key| key.split('.').next());
        let mut written: Vec<&str> =
            written.filter_map(|name| Some(*self.index.variables.get_key_value(name)?.0)).collect();
        written.sort_unstable();
        let mut globals = Vec::new();
        for name in written {
            globals.extend(self.variable(name)?);
        }
        let used = self.leaves.values().map(|leaf| leaf.object.clone());
        globals.extend(used.filter(|object| matches!(object.home, Home::Global { .. })));
        globals.sort_by_key(|object| object.node.start_byte());
        globals.dedup_by_key(|object| object.node.start_byte());
        let all = entry.arguments.iter().cloned().chain(globals);
        Ok(all.filter(|object| !tied.contains(&object.key)).collect())
    }

    fn tie(
        &mut self,
        object: &Rc<Object<'t>>,
        entry: &Entry<'t>,
        done: &mut Translation,
        around: &mut Around,
    ) -> Result<()> {
        let all = leaves(object);
        self.spend(object.node, object.ty.extent())?;
        let is_returned = entry.result.as_ref().is_some_and(|(result, _)| result.key == object.key);
        let has_fixed = all.iter().any(|(leaf, _)| self.is_fixed(leaf));
        let mut starts =
            if has_fixed { self.start_values(object)? } else { Vec::new() }.into_iter();
        if object.home == (Home::Global { is_defined: false }) {
            done.calling.externs.push(object.name.clone());
        } else if has_fixed && !object.ty.is_const {
            done.calling.resets.push(object.name.clone());
        }
        for (leaf, paths) in all {
            let start = starts.next().map(|(_, start)| start).filter(|_| self.is_fixed(&leaf));
            let is_output = self.facts.outputs.contains(&leaf.key);
            if !is_output && !self.leaves.contains_key(&leaf.key) {
                continue;
            }
            let is_kept = is_output
                && !is_returned
                && !self.frame.effects.assigned.covers(&leaf, &Vec::new());
            let is_read = entry.read.contains(&leaf.key);
            if start.is_none() && (is_read || is_kept) {
                if leaf.ty.is_const && object.home != Home::Argument {
                    done.calling.unsettable.push(object.name.clone());
                }
                self.facts.inputs.insert(leaf.key.clone());
            }
            let storage = self.storage(&leaf);
            let is_input = self.facts.inputs.contains(&leaf.key);
            let mut inputs = Vec::new();
            for path in &paths {
                let input = is_input.then(|| self.port_name("value", &leaf, path, ""));
                let c_name = c_name(path);
                if let Some(input) = input.as_ref().filter(|_| start.is_none()) {
                    done.inputs.insert(input.clone(), self.input_port(&leaf, is_read));
                    done.calling.sets.push((c_name.clone(), input.clone()));
                }
                if is_output {
                    let output = match is_input {
                        true => self.port_name("after", &leaf, path, "_out"),
                        false => self.port_name("value", &leaf, path, ""),
                    };
                    let rest =
                        input.as_ref().map(|input| format!(" = {input}")).unwrap_or_default();
                    let port = Port { rest, default: None, ..self.input_port(&leaf, true) };
                    if !leaf.lengths.is_empty() {
                        around.after.plain(&format!("{output} = {storage}{}", path.subscripts()));
                    }
                    done.calling.gets.push((output.clone(), c_name));
                    done.outputs.insert(output, port);
                }
                inputs.extend(input);
            }
            let (ty, place) = (leaf.shaped(leaf.scalar), self.place_of(object.node));
            let is_written = self.frame.effects.written().any(|key| key == leaf.key);
            match start {
                Some(start) if is_output && leaf.lengths.is_empty() => {
                    around.before.add(&format!("{storage} = {start}"), place)
                }
                Some(start) => {
                    let word = if is_written { "var" } else { "const" };
                    done.variables.add(&format!("{word} {storage}: {ty} = {start}"), place);
                }
                None if !leaf.lengths.is_empty() => {
                    done.variables
                        .add(&format!("var {storage}: {ty} = {}", leaf.nested(inputs)), place);
                }
                // Only a setup writes it, so it is neither fixed nor an output.
                None if is_written && !is_output => self.facts.outputs.extend([leaf.key.clone()]),
                None => {}
            }
        }
        Ok(())
    }

    fn port_name(&mut self, role: &str, leaf: &Leaf, path: &Path, suffix: &str) -> String {
        let positions: String = path.indices().map(|index| format!("_{}", index.text)).collect();
        let key = format!("{role} {}{}", leaf.key, path.subscripts());
        self.facts.names.get(&key, &format!("{}{positions}{suffix}", leaf.name))
    }

    fn input_port(&self, leaf: &Leaf, is_read: bool) -> Port {
        let rest = match leaf.ty.kind {
            Kind::Bits(_, width) => format!(" in 0..={}", (1_u64 << width) - 1),
            _ => String::new(),
        };
        let default = (!is_read).then(|| leaf.scalar.zero().to_owned());
        Port {
            ty: leaf.scalar.to_string(),
            rest,
            default,
            place: self.unit.place(leaf.object.node),
        }
    }
}

fn c_name(path: &Path) -> String {
    let prefix = if path.object.home == Home::Argument { ARGUMENT_PREFIX } else { "" };
    format!("{prefix}{}{}", path.object.name, path.suffix())
}
