//! Reads and writes of variables, with the checks that C leaves to the programmer: that a value is
//! set before it is read, and that the order of effects is fixed.

use tree_sitter::Node;

use super::flow::{Access, Element, clash, element_of};
use super::lowering::Lowering;
use super::object::{Home, Leaf, Path, Step};
use super::place::Place;
use super::pointer::{NULL_FAULT, points_at};
use super::types::{Kind, Scalar, Ty};
use super::value::Value;
use crate::diagnostic::Result;
use crate::language::model::IntType;

impl<'t> Lowering<'t, '_> {
    /// Whether the leaf starts from its initialiser, and so is no input.
    pub(super) fn is_fixed(&self, leaf: &Leaf) -> bool {
        let is_asked = self.request.constants.contains(&leaf.object.name);
        leaf.object.home == Home::Global { is_defined: true }
            && (leaf.ty.is_const
                || is_asked
                || self.request.stubs.iter().any(|stub| stub.records_in(&leaf.object.name))
                || self.facts.fixed.contains(&(self.version, leaf.key.clone())))
    }

    /// The name of the variable that holds the leaf in the spec.
    pub(super) fn storage(&mut self, leaf: &Leaf<'t>) -> String {
        self.leaves.entry(leaf.key.clone()).or_insert_with(|| leaf.clone());
        let is_output = self.facts.outputs.contains(&leaf.key);
        if leaf.object.is_local() {
            self.name_for_local(leaf, "")
        } else if !leaf.lengths.is_empty() {
            self.facts.names.get(&format!("array {}", leaf.key), &leaf.name)
        } else if is_output && self.facts.inputs.contains(&leaf.key) {
            self.facts.names.get(&format!("after {}", leaf.key), &format!("{}_out", leaf.name))
        } else if self.is_fixed(leaf) && self.facts.inputs.contains(&leaf.key) {
            self.facts.names.get(&format!("fixed {}", leaf.key), &leaf.name)
        } else {
            self.facts.names.get(&format!("value {}", leaf.key), &leaf.name)
        }
    }

    fn name_for_local(&mut self, leaf: &Leaf, suffix: &str) -> String {
        let (key, wish) = (format!("{}{suffix}", leaf.key), format!("{}{suffix}", leaf.name));
        match leaf.object.home {
            Home::Local { function } if self.facts.promoted.contains(&leaf.object.key) => {
                let is_shared = |name: &str| self.facts.names.has(name);
                let name =
                    self.var_names.get_unless(&key, &format!("{function}_{wish}"), is_shared);
                self.facts.var_names.insert(name.clone());
                name
            }
            _ => self.local_name(&key, &wish),
        }
    }

    /// The name of the flag that says whether the leaf is set, if it has one.
    pub(super) fn flag(&mut self, leaf: &Leaf) -> Option<String> {
        self.facts.flagged.contains(&leaf.key).then(|| self.name_for_local(leaf, "_is_set"))
    }

    fn leaf_at(&self, node: Node, path: &Path<'t>, ty: &Ty) -> Result<Leaf<'t>> {
        path.leaf().filter(|_| ty.scalar().is_some()).map_or_else(|| self.unusable(node, ty), Ok)
    }

    /// Notes a read, and says whether what it reads may not have been assigned.
    pub(super) fn expose(&mut self, leaf: &Leaf<'t>, element: Element) -> bool {
        if self.frame.effects.assigned.covers(leaf, &element) {
            return false;
        }
        let function = self.frame.signature.as_ref().map_or("", |signature| signature.name);
        if leaf.object.home == (Home::Local { function }) {
            self.facts.flagged.insert(leaf.key.clone());
        } else {
            self.frame.effects.exposed.insert((leaf.key.clone(), element));
        }
        true
    }

    fn log(&mut self, leaf: &Leaf, is_write: bool) {
        self.frame.effects.accesses.push(Access {
            key: leaf.key.clone(),
            is_write,
            is_in_call: false,
        });
    }

    pub(super) fn refuse_busy_index<T>(&self, node: Node) -> Result<T> {
        let what = "a call, an assignment or a decision in this index";
        self.refuse(node, what, "put the index in a variable first")
    }

    pub(super) fn load(&mut self, node: Node<'t>, place: &Place<'t>) -> Result<Value> {
        let Some(ty) = place.ty.scalar() else { return self.unusable(node, &place.ty) };
        let mut texts = Vec::new();
        for (_, path) in &place.choices {
            let leaf = self.leaf_at(node, path, &place.ty)?;
            if (leaf.ty.is_volatile || place.ty.is_volatile) && !leaf.object.is_local() {
                let what =
                    format!("`{}`, which is volatile and may change between reads", leaf.name);
                return self.refuse(
                    node,
                    &what,
                    "if it is steady during a call, add `-D volatile=`",
                );
            }
            let subscripts = path.subscripts();
            let mut text = self.storage(&leaf) + &subscripts;
            self.log(&leaf, false);
            let is_in_doubt = self.expose(&leaf, element_of(path).unwrap_or_default());
            let flag = self.flag(&leaf).filter(|_| is_in_doubt);
            if !path.is_plain() && (flag.is_some() || place.pointer.is_some()) {
                return self.refuse_busy_index(node);
            }
            if let Some(flag) = flag {
                let check = format!("assert is_set, \"`{}` is read before it is set\"", leaf.name);
                let signature = format!("(value: {ty}, is_set: bool) -> {ty}");
                let guard = self.guard(node, "once_set", &signature, &[&check, "return value"]);
                text = format!("{guard}({text}, {flag}{subscripts})");
            }
            texts.push(text);
        }
        let value = self.chosen(node, place, texts, ty);
        Ok(self.as_read(value, &place.ty))
    }

    /// A narrow bit-field is promoted to `int`, whatever type it is declared with.
    fn as_read(&self, value: Value, ty: &Ty) -> Value {
        match ty.kind {
            Kind::Bits(_, width) if width < self.machine.int.bits => {
                value.converted(Scalar::Int(self.machine.int))
            }
            Kind::Bits(..) => {
                value.converted(Scalar::Int(IntType { signed: false, ..self.machine.int }))
            }
            _ => value,
        }
    }

    /// The value that a variable of type `ty` holds once `value` is assigned to it.
    pub(super) fn fitted(&mut self, node: Node<'t>, value: Value, ty: &Ty) -> Result<Value> {
        let Some(scalar) = ty.scalar() else { return self.unusable(node, ty) };
        match ty.kind {
            Kind::Bits(..) if matches!(value.ty, Scalar::Float(_)) => self.refuse(
                node,
                "a float that is stored in a bit-field",
                "cast it to `unsigned` first",
            ),
            Kind::Bits(int, width) => {
                let mask = Value::whole((1 << width) - 1, int);
                Ok(self.binary(node, "&", value.converted(scalar), mask)?.converted(scalar))
            }
            _ => Ok(value.converted(scalar)),
        }
    }

    /// The same place, with indices that can be evaluated any number of times.
    pub(super) fn settled(&mut self, node: Node<'t>, mut place: Place<'t>) -> Place<'t> {
        let mut held = rustc_hash::FxHashMap::<usize, Value>::default();
        // The choices differ only in how they start.
        let steps =
            place.choices.iter_mut().flat_map(|(_, path)| path.steps.iter_mut().rev().enumerate());
        for (from_end, step) in steps {
            if let Step::Index { value, is_plain: is_plain @ false } = step {
                let hold = || self.held(node, "position", value.clone());
                (*value, *is_plain) = (held.entry(from_end).or_insert_with(hold).clone(), true);
            }
        }
        place
    }

    /// Assigns to a settled place. With `is_used`, gives a value that can be read afterwards.
    pub(super) fn store(
        &mut self,
        node: Node<'t>,
        place: &Place<'t>,
        value: Value,
        is_used: bool,
    ) -> Result<Value> {
        let mut value = self.fitted(node, value, &place.ty)?;
        if is_used || place.pointer.is_some() && value.known.is_none() {
            value = self.held(node, "value", value);
        }
        for (at, (id, path)) in place.choices.iter().enumerate() {
            match place.pointer.as_ref().map(|pointer| points_at(pointer, *id)) {
                Some(test) if at == 0 => {
                    self.frame.lines.open(&format!("if {test}"), self.place_of(node))
                }
                Some(test) => {
                    self.frame.lines.reopen(&format!("else if {test}"), self.place_of(node))
                }
                None => {}
            }
            let leaf = self.leaf_at(node, path, &place.ty)?;
            if leaf.ty.is_const && !leaf.object.is_local() && leaf.object.home != Home::Argument {
                return self.invalid(node, &format!("`{}` is constant", leaf.name));
            }
            let (storage, subscripts) = (self.storage(&leaf), path.subscripts());
            // The flag comes last, since the value may check it; so the index must not change.
            let flag = self.flag(&leaf).map(|flag| (flag, self.steady_subscripts(node, path)));
            self.emit(node, &format!("{storage}{subscripts} = {}", value.text));
            if let Some((flag, subscripts)) = flag {
                self.emit(node, &format!("{flag}{subscripts} = true"));
            }
            self.log(&leaf, true);
            if let Some(element) = element_of(path).filter(|_| place.choices.len() == 1) {
                self.frame.effects.assigned.add(&leaf, element);
            }
        }
        if place.may_be_null {
            if !place.choices.is_empty() {
                self.frame.lines.reopen("else", None);
            }
            self.emit(node, NULL_FAULT);
        }
        if place.pointer.is_some() && !place.choices.is_empty() {
            self.frame.lines.close();
        }
        Ok(self.as_read(value, &place.ty))
    }

    fn steady_subscripts(&mut self, node: Node<'t>, path: &Path) -> String {
        let steady = |index: &Value| match index.text.contains('[') {
            true => format!("[{}]", self.held(node, "position", index.clone()).text),
            false => format!("[{}]", index.text),
        };
        path.indices().map(steady).collect()
    }

    /// Where the next access will be logged.
    pub(super) fn mark(&self) -> usize {
        self.frame.effects.accesses.len()
    }

    /// Refuses operands, each logged from one of `marks`, whose order would matter.
    pub(super) fn check_order(&mut self, node: Node, marks: &[usize]) -> Result<()> {
        self.spend(node, (self.mark() - marks.first().map_or(self.mark(), |first| *first)) / 16)?;
        let accesses = &self.frame.effects.accesses;
        let ends = marks.iter().skip(1).copied().chain([accesses.len()]);
        match clash(marks.iter().zip(ends).map(|(&start, end)| &accesses[start..end])) {
            Some(key) => self.refuse_unordered(node, key),
            None => Ok(()),
        }
    }

    pub(super) fn refuse_unordered<T>(&self, node: Node, key: &str) -> Result<T> {
        let name = self.leaves.get(key).map_or(key, |leaf| &leaf.name);
        let message = format!("C does not fix the order in which this changes and uses `{name}`");
        self.fail(node, message, "split it into separate statements")
    }
}
