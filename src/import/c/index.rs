//! What a file declares at its top level, by name. Nothing is interpreted until it is used.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::unit::{Unit, children, declared_name, fields, parameter_list, within};

/// One declarator, and the declaration that gives it its specifiers.
#[derive(Clone, Copy)]
pub(super) struct Declared<'t> {
    pub declaration: Node<'t>,
    pub declarator: Node<'t>,
}

#[derive(Default)]
pub(super) struct Index<'t> {
    pub functions: IndexMap<&'t str, Declared<'t>>,
    pub prototypes: FxHashMap<&'t str, Vec<Declared<'t>>>,
    /// The declaration of each variable that says the most.
    pub variables: IndexMap<&'t str, Declared<'t>>,
    pub typedefs: FxHashMap<&'t str, Declared<'t>>,
    /// The definition of each struct, union and enum.
    pub tags: FxHashMap<&'t str, Node<'t>>,
    /// The list that holds each enumerator.
    pub enumerators: FxHashMap<&'t str, Node<'t>>,
}

impl<'t> Declared<'t> {
    pub fn value(self) -> Option<Node<'t>> {
        self.declarator.child_by_field_name("value")
    }

    pub fn has_class(self, unit: &Unit, class: &str) -> bool {
        let is_class = |part: &Node| part.kind() == "storage_class_specifier";
        children(self.declaration).into_iter().filter(is_class).any(|part| unit.text(part) == class)
    }

    pub fn is_definition(self, unit: &Unit) -> bool {
        self.value().is_some() || !self.has_class(unit, "extern")
    }
}

impl<'t> Index<'t> {
    pub fn of(unit: &'t Unit) -> Self {
        let mut index = Self::default();
        for declaration in unit.trees.iter().flat_map(|tree| children(tree.root_node())) {
            index.add_types(unit, declaration);
            for declarator in fields(declaration, "declarator") {
                if let Some(name) = declared_name(declarator) {
                    index.add(unit, unit.text(name), Declared { declaration, declarator });
                }
            }
        }
        index
    }

    fn add(&mut self, unit: &Unit, name: &'t str, declared: Declared<'t>) {
        if declared.declaration.kind() == "type_definition" {
            self.typedefs.entry(name).or_insert(declared);
        } else if parameter_list(declared.declarator).is_some() {
            self.prototypes.entry(name).or_default().push(declared);
            if declared.declaration.kind() == "function_definition" {
                self.functions.insert(name, declared);
            }
        } else {
            let rank = |one: Declared| (one.value().is_some(), one.is_definition(unit));
            let best = self.variables.entry(name).or_insert(declared);
            if rank(declared) > rank(*best) {
                *best = declared;
            }
        }
    }

    fn add_types(&mut self, unit: &'t Unit, declaration: Node<'t>) {
        let name = |node: Node| node.child_by_field_name("name").map(|name| unit.text(name));
        let is_closed =
            |node: Node| matches!(node.kind(), "compound_statement" | "initializer_list");
        for node in within(declaration, is_closed) {
            if node.kind() == "enumerator_list" {
                let names = children(node).into_iter().filter_map(name);
                self.enumerators.extend(names.map(|name| (name, node)));
            } else if node.child_by_field_name("body").is_some() {
                self.tags.extend(name(node).map(|name| (name, node)));
            }
        }
    }
}
