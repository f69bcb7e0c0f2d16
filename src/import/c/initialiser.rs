//! Declarations of local variables, and the initialisers of all variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use tree_sitter::Node;

use super::declarator::MAX_EXTENT;
use super::index::Declared;
use super::lowering::Lowering;
use super::object::{Home, Leaf, Object, Path, Step, leaves, member};
use super::place::{Place, is_plain};
use super::types::{Kind, Ty};
use super::unit::{children, declared_name, fields, holds, parameter_list};
use super::value::Value;
use crate::diagnostic::Result;

/// The expression for each number that an initialiser mentions, by the C text of the way to it.
type Given<'t> = BTreeMap<String, Node<'t>>;

const ADD_BRACES: &str = "give each struct and array its own braces, and each part one value";

impl<'t> Lowering<'t, '_> {
    pub(super) fn declaration(&mut self, declaration: Node<'t>) -> Result<()> {
        let specifier = self.part(declaration, "type")?;
        let has = |field| specifier.child_by_field_name(field).is_some();
        if has("body") && (has("name") || holds(specifier, &["enum"])) {
            return self.refuse_local_type(declaration);
        }
        for declarator in fields(declaration, "declarator") {
            if parameter_list(declarator).is_none() {
                self.declare(Declared { declaration, declarator })?;
            }
        }
        Ok(())
    }

    pub(super) fn refuse_local_type(&self, node: Node) -> Result<()> {
        self.refuse(node, "a type that is defined inside a function", "move it to file scope")
    }

    pub(super) fn local_key(&self, function: &str, node: Node) -> String {
        format!("{}:{function}:{}", self.version, node.start_byte())
    }

    pub(super) fn bring_into_scope(
        &mut self,
        name: &'t str,
        object: &Rc<Object<'t>>,
    ) -> Result<()> {
        if self.unit.typedefs.contains(name) {
            return self.refuse(object.node, "a variable with the name of a type", "rename it");
        }
        self.frame.scopes.last_mut().map(|scope| scope.insert(name, object.clone()));
        self.spend(object.node, object.ty.extent())
    }

    fn declare(&mut self, declared: Declared<'t>) -> Result<()> {
        let node = declared.declarator;
        let name = declared_name(node).map_or("", |name| self.text(name));
        let function = self.frame.signature.as_ref().map_or("", |signature| signature.name);
        let is_static = declared.has_class(self.unit, "static");
        let home =
            if is_static { Home::Global { is_defined: true } } else { Home::Local { function } };
        self.frame.statics += usize::from(is_static);
        let key = match is_static {
            true => format!("{function}:{name}:{}", self.frame.statics),
            false => self.local_key(function, node),
        };
        let object = self.object(declared, key, name, home)?;
        if declared.has_class(self.unit, "extern") || is_static && !object.ty.is_const {
            let what = format!("`{name}`, which outlives the call where no test can set it");
            return self.refuse(node, &what, "declare it at file scope, where it becomes an input");
        }
        self.bring_into_scope(name, &object)?;
        match (&object.ty.kind, declared.value()) {
            _ if is_static => Ok(()),
            (Kind::Pointer(_), None) => {
                self.refuse(node, "a pointer without an initialiser", "set it where it is declared")
            }
            (Kind::Pointer(_), Some(value)) => {
                let pointer = self.pointer(value)?;
                let value = self.bind(node, &object, pointer)?;
                let leaf = Path::of(&object).leaf().filter(|_| self.is_kept(&object));
                leaf.inspect(|leaf| self.introduce(node, leaf, Some(&value.text)));
                Ok(())
            }
            (Kind::Struct(_), Some(value)) if value.kind() != "initializer_list" => {
                self.introduce_unset(&object);
                let values = self.members_of(value, &object.ty)?;
                self.assign_members(node, &Place::of(&object), values)
            }
            (_, Some(_)) => {
                let start = self.mark();
                let values = self.start_values(&object)?;
                let is_own = |key: &str| {
                    self.leaves.get(key).is_some_and(|leaf| leaf.object.key == object.key)
                };
                if self.frame.effects.accesses[start..].iter().any(|access| is_own(&access.key)) {
                    let what = format!("an initialiser of `{name}` that uses `{name}`");
                    return self.refuse(node, &what, "assign it in a statement of its own");
                }
                values.iter().for_each(|(leaf, value)| self.introduce(node, leaf, Some(value)));
                Ok(())
            }
            (_, None) => {
                self.introduce_unset(&object);
                Ok(())
            }
        }
    }

    pub(super) fn introduce_unset(&mut self, object: &Rc<Object<'t>>) {
        leaves(object).iter().for_each(|(leaf, _)| self.introduce(object.node, leaf, None));
    }

    /// Starts the life of a local's leaf.
    pub(super) fn introduce(&mut self, node: Node, leaf: &Leaf<'t>, value: Option<&str>) {
        let zero = leaf.shaped(leaf.scalar.zero());
        let own = (self.storage(leaf), leaf.shaped(leaf.scalar), value.unwrap_or(&zero).to_owned());
        let flag =
            self.flag(leaf).map(|flag| (flag, leaf.shaped("bool"), leaf.shaped(value.is_some())));
        for (name, ty, value) in [own].into_iter().chain(flag) {
            if self.facts.promoted.contains(&leaf.object.key) {
                self.variables.add(&format!("var {name}: {ty}"), self.place_of(node));
                self.emit(node, &format!("{name} = {value}"));
            } else {
                self.emit(node, &format!("let {name}: {ty} = {value}"));
            }
        }
        match value {
            Some(_) => self.frame.effects.assigned.add(leaf, Vec::new()),
            None => self.frame.effects.assigned.forget(|key| key == leaf.key),
        }
    }

    /// Each leaf with its value. What the initialiser leaves out is zero.
    pub(super) fn start_values(
        &mut self,
        object: &Rc<Object<'t>>,
    ) -> Result<Vec<(Leaf<'t>, String)>> {
        let mut given = Given::new();
        if let Some(start) = object.start {
            self.spread(&object.ty, "", start, &mut given)?;
        }
        self.spend(object.node, object.ty.extent())?;
        let (mut values, mut marks) = (Vec::new(), Vec::new());
        for (leaf, paths) in leaves(object) {
            let mut elements = Vec::new();
            for path in paths {
                marks.push(self.mark());
                let (node, value) = match given.remove(&path.suffix()) {
                    Some(node) => (node, self.value(node)?),
                    None => (object.node, Value::whole(0, self.machine.int)),
                };
                elements.push(self.fitted(node, value, &leaf.ty)?.text);
            }
            let value = leaf.nested(elements);
            values.push((leaf, value));
        }
        self.check_order(object.node, &marks)?;
        match given.into_values().find(|&node| object.is_local() && !is_plain(node)) {
            Some(unmodelled) => self.unsupported(unmodelled),
            None => Ok(values),
        }
    }

    /// The length of an array that leaves it to its initialiser.
    pub(super) fn initialised_length(&mut self, array: &Ty, list: Node<'t>) -> Result<usize> {
        let Some(element) = array.element().filter(|_| list.kind() == "initializer_list") else {
            return self.refuse(list, "a string", "write the characters one by one, in braces");
        };
        let longest = MAX_EXTENT / element.extent();
        let open = Kind::Array(element.into(), Some(longest)).into();
        Ok(self.spread(&open, "", list, &mut Given::new())?.max(1))
    }

    /// Hands out an initialiser among the parts of `ty`, and says how many members it reached.
    fn spread(
        &mut self,
        ty: &Ty,
        way: &str,
        node: Node<'t>,
        given: &mut Given<'t>,
    ) -> Result<usize> {
        let is_whole = member(ty, 0).is_some();
        let mut items = children(node);
        items.reverse();
        match (node.kind() == "initializer_list", &items[..]) {
            (true, _) if is_whole => {
                let reached =
                    self.nested(node, |this| this.fill(ty, way, &mut items, true, given))?;
                items
                    .pop()
                    .map_or(Ok(reached), |extra| self.invalid(extra, "this is one value too many"))
            }
            (true, []) => Ok(0),
            (true, &[only]) => self.nested(node, |this| this.spread(ty, way, only, given)),
            (false, _) if !is_whole && given.insert(way.to_owned(), node).is_none() => Ok(1),
            _ => self.refuse(node, "this initialiser", ADD_BRACES),
        }
    }

    /// Takes items from the end of `items`. Without braces of its own, it stops when `ty` is full.
    fn fill(
        &mut self,
        ty: &Ty,
        way: &str,
        items: &mut Vec<Node<'t>>,
        has_braces: bool,
        given: &mut Given<'t>,
    ) -> Result<usize> {
        let (mut position, mut reached) = (0, 0);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(&item) = items.last() {
            if item.kind() == "initializer_pair" {
                if !has_braces {
                    break;
                }
                position = self.designated(ty, item)?;
                items.pop();
                items.push(self.part(item, "value")?);
            }
            let (Some((step, inner)), Some(&item)) = (member(ty, position), items.last()) else {
                break;
            };
            if !seen.insert(position) || matches!(&step, Step::Field(name) if name.is_empty()) {
                return self.refuse(item, "this initialiser", ADD_BRACES);
            }
            let way = format!("{way}{}", step.text());
            if item.kind() != "initializer_list" && member(&inner, 0).is_some() {
                self.nested(item, |this| this.fill(&inner, &way, items, false, given))?;
            } else if matches!(inner.kind, Kind::Other(_)) && item.kind() == "initializer_list" {
                given.insert(way, item);
                items.pop();
            } else {
                self.spread(&inner, &way, item, given)?;
                items.pop();
            }
            position += 1;
            reached = reached.max(position);
        }
        Ok(reached)
    }

    fn designated(&mut self, ty: &Ty, pair: Node<'t>) -> Result<usize> {
        let position = match (&fields(pair, "designator")[..], &ty.kind) {
            (&[only], Kind::Array(..)) if only.kind() == "subscript_designator" => {
                usize::try_from(self.whole_constant(self.only_part(only)?)?).ok()
            }
            (&[only], Kind::Struct(record)) if only.kind() == "field_designator" => {
                let name = self.text(self.only_part(only)?);
                record.fields.iter().position(|(own, _)| own == name)
            }
            _ => None,
        };
        position.map_or_else(|| self.refuse(pair, "this designator", ADD_BRACES), Ok)
    }
}
