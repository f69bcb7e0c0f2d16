//! The state of one pass over one version, and what the passes learn from each other.
//!
//! How a variable is written depends on code that comes later: whether its address is taken, or
//! whether it may be read too early. So passes repeat until one of them learns nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::flow::{Assigned, Effects};
use super::function::Signature;
use super::index::Index;
use super::lines::Lines;
use super::loops::Jump;
use super::names::Names;
use super::object::{Leaf, Object};
use super::pointer::Target;
use super::types::{Kind, Machine};
use super::unit::{Unit, first};
use super::value::{Rank, Value};
use super::{MOVE_AND_STUB, Request};
use crate::diagnostic::{Diagnostic, Result, nearest};

const MAX_DEPTH: usize = 1_000;
const MAX_STEPS: usize = 2_000_000;

/// What has been learnt, by the keys of variables and leaves. It only grows.
#[derive(Default)]
pub(super) struct Facts<'t> {
    pub names: Names,
    /// The names that locals which became `var`s have in any version.
    pub var_names: FxHashSet<String>,
    /// Locals that become `var`s, because another function of the spec uses them.
    pub promoted: FxHashSet<String>,
    /// Locals that carry a flag, because they may be read before they are assigned.
    pub flagged: FxHashSet<String>,
    /// Pointer variables whose values may fault, and so must be computed.
    pub computed: FxHashSet<String>,
    /// Arguments whose pointers are compared with null.
    pub nullable: FxHashSet<String>,
    /// A pointer is a position in here, counted from 1, or 0 for null.
    pub targets: IndexMap<String, Target<'t>>,
    /// What each pointer variable may hold.
    pub points_to: BTreeSet<(String, usize)>,
    /// By version, the globals that start from their initialisers.
    pub fixed: BTreeSet<(usize, String)>,
    pub inputs: FxHashSet<String>,
    pub outputs: FxHashSet<String>,
}

impl Facts<'_> {
    pub fn size(&self) -> usize {
        let sets = [&self.promoted, &self.flagged, &self.nullable, &self.inputs, &self.outputs];
        let others =
            self.names.len() + self.targets.len() + self.points_to.len() + self.fixed.len();
        others
            + self.var_names.len()
            + self.computed.len()
            + sets.iter().map(|set| set.len()).sum::<usize>()
    }
}

/// The function being translated.
#[derive(Default)]
pub(super) struct Frame<'t> {
    pub signature: Option<Rc<Signature<'t>>>,
    pub scopes: Vec<FxHashMap<&'t str, Rc<Object<'t>>>>,
    pub names: Names,
    pub lines: Lines,
    pub effects: Effects,
    /// What is assigned at every `return` so far.
    pub at_exit: Option<Assigned>,
    pub jumps: Vec<Jump>,
    /// How many `static` locals it has declared.
    pub statics: usize,
    /// Whether the code goes into a function made for an expression with effects.
    pub is_enclosed: bool,
}

pub(super) struct Lowering<'t, 'f> {
    pub request: &'t Request,
    pub version: usize,
    pub unit: &'t Unit<'t>,
    pub index: &'t Index<'t>,
    pub machine: Machine,
    pub facts: &'f mut Facts<'t>,
    pub frame: Frame<'t>,
    pub function_names: Names,
    pub var_names: Names,
    /// The inputs that are passed by value. No function reads them, so a local may hide them.
    pub passed: FxHashSet<String>,
    pub records: FxHashMap<usize, Kind>,
    pub enumerators: FxHashMap<&'t str, i128>,
    pub globals: FxHashMap<&'t str, Rc<Object<'t>>>,
    /// Every leaf that was read or written.
    pub leaves: IndexMap<String, Leaf<'t>>,
    /// `None` while the function is being translated.
    pub translated: FxHashMap<&'t str, Option<Rc<Effects>>>,
    pub constants: BTreeMap<String, String>,
    pub variables: Lines,
    /// By name.
    pub functions: IndexMap<String, Lines>,
    pub warnings: Vec<Diagnostic>,
    pub depth: usize,
    pub steps: usize,
}

impl<'t> Lowering<'t, '_> {
    pub fn text(&self, node: Node) -> &'t str {
        self.unit.text(node)
    }

    pub fn place_of(&self, node: Node) -> Option<String> {
        Some(self.unit.place(node))
    }

    pub fn emit(&mut self, node: Node, text: &str) {
        self.frame.lines.add(text, Some(self.unit.place(node)));
    }

    pub fn fail<T>(&self, node: Node, message: String, help: &str) -> Result<T> {
        Err(self.unit.locate(Diagnostic::error(message).help(help), self.unit.token(node)).into())
    }

    pub fn refuse<T>(&self, node: Node, what: &str, help: &str) -> Result<T> {
        self.fail(node, format!("cannot model {what}"), help)
    }

    pub fn invalid<T>(&self, node: Node, message: &str) -> Result<T> {
        self.fail(node, message.to_owned(), "check that the file compiles with these -I and -D")
    }

    pub fn warn(&mut self, node: Node, message: String, help: &str) {
        let warning = Diagnostic::warning(message).help(help);
        self.warnings.push(self.unit.locate(warning, self.unit.token(node)));
    }

    pub fn check_readable(&self, name: &str) -> Result<()> {
        let Some(token) = self.unit.unreadable.get(name) else { return Ok(()) };
        let error =
            Diagnostic::error(format!("cannot read this declaration, which names `{name}`"))
                .help("write it in standard C; `-D WORD=` removes a compiler's own keyword");
        Err(self.unit.locate(error, token).into())
    }

    pub fn unknown<T>(&self, node: Node, what: &str) -> Result<T> {
        let name = self.text(node);
        self.check_readable(name)?;
        let help = match nearest(name, self.index.variables.keys().copied()) {
            Some(close) => format!("did you mean `{close}`?"),
            None => "include its header, or define it with -D".to_owned(),
        };
        self.fail(node, format!("`{name}` is no {what} that this file declares"), &help)
    }

    pub fn part(&self, node: Node<'t>, field: &str) -> Result<Node<'t>> {
        node.child_by_field_name(field).map_or_else(|| self.unsupported(node), Ok)
    }

    pub fn only_part(&self, node: Node<'t>) -> Result<Node<'t>> {
        first(node).map_or_else(|| self.unsupported(node), Ok)
    }

    pub fn unsupported<T>(&self, node: Node) -> Result<T> {
        let what = format!("this {}", node.kind().replace('_', " "));
        self.refuse(node, &what, MOVE_AND_STUB)
    }

    pub fn spend(&mut self, node: Node, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return self.refuse(node, "so much code", "import a smaller function, or use --stub");
        }
        Ok(())
    }

    /// Runs one level of a recursion over the code.
    pub fn nested<T>(
        &mut self,
        node: Node,
        level: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.spend(node, 1)?;
        if self.depth >= MAX_DEPTH {
            return self.refuse(node, "code nested 1,000 deep", "split it into several statements");
        }
        self.depth += 1;
        let result = crate::deep(|| level(self));
        self.depth -= 1;
        result
    }

    pub fn at_file_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scopes = std::mem::take(&mut self.frame.scopes);
        let result = work(self);
        self.frame.scopes = scopes;
        result
    }

    /// The lines that `work` writes, kept apart.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Lines, T)> {
        let outer = std::mem::take(&mut self.frame.lines);
        let result = work(self)?;
        Ok((std::mem::replace(&mut self.frame.lines, outer), result))
    }

    /// A name in the current function, which hides nothing that the function could need.
    pub fn local_name(&mut self, key: &str, wish: &str) -> String {
        let (facts, passed) = (&self.facts, &self.passed);
        let is_needed = |name: &str| {
            facts.names.has(name) && !passed.contains(name) || facts.var_names.contains(name)
        };
        self.frame.names.get_unless(key, wish, is_needed)
    }

    /// Keeps a value in a new local.
    pub fn held(&mut self, node: Node, wish: &str, value: Value) -> Value {
        let name = self.local_name(&self.frame.names.len().to_string(), wish);
        self.emit(node, &format!("let {name}: {} = {}", value.ty, value.text));
        Value::new(name, Rank::Atom, value.ty)
    }

    /// Gives a constant the name that it has in C.
    pub fn named(&mut self, name: &str, value: Value) -> Value {
        if !value.is_loose || matches!(name, "true" | "false") {
            return value;
        }
        // A macro may be redefined, and then each meaning needs a name.
        let mut meaning = 0;
        loop {
            let own = self.facts.names.get(&format!("constant {name} {meaning}"), name);
            if own == value.text
                || *self.constants.entry(own.clone()).or_insert(value.text.clone()) == value.text
            {
                return Value { text: own, rank: Rank::Atom, ..value };
            }
            meaning += 1;
        }
    }

    /// Adds a function that checks for a fault on this line, and gives its name.
    pub fn guard(&mut self, node: Node, wish: &str, signature: &str, body: &[&str]) -> String {
        let key = format!("{wish} {signature} {body:?} {}", self.unit.place(node));
        let mut lines = Lines::default();
        let name = self.made_function_name(&key, wish);
        lines.open(&format!("fn {name}{signature}"), None);
        body.iter().for_each(|line| lines.add(line, self.place_of(node)));
        lines.close();
        self.functions.insert(name.clone(), lines);
        name
    }

    pub fn made_function_name(&mut self, key: &str, wish: &str) -> String {
        let is_in_c = |name: &str| self.index.functions.contains_key(name);
        self.function_names.get_unless(key, wish, is_in_c)
    }
}
