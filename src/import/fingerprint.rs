//! Digests of functions and variables, by which two trees are compared without the solver. They
//! leave out layout, comments and the names of locals, and take in all that decides behaviour.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::mem::discriminant;

use indexmap::IndexSet;
use sha2::{Digest, Sha256};

use super::Source;
use super::tree::{
    Expr, ExprKind, FunctionId, Kind, Node, StmtKind, Storage, TypeId, Unit, VariableId,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Function(FunctionId),
    /// One that outlasts a call.
    Variable(VariableId),
}

pub(crate) struct Fingerprints<'u>(&'u Source);

impl<'u> Fingerprints<'u> {
    pub fn new(source: &'u Source) -> Self {
        Self(source)
    }

    /// A static local is `function.name`.
    pub fn name(&self, item: Item) -> String {
        let unit = &self.0.unit;
        match item {
            Item::Function(id) => unit.functions[id].name.clone(),
            Item::Variable(id) => match unit.variables[id].storage {
                Storage::StaticIn(function) => {
                    format!("{}.{}", unit.functions[function].name, unit.variables[id].name)
                }
                _ => unit.variables[id].name.clone(),
            },
        }
    }

    pub fn find(&self, name: &str) -> Option<Item> {
        let unit = &self.0.unit;
        let variables = (0..unit.variables.len())
            .filter(|&id| unit.variables[id].storage != Storage::Automatic);
        (0..unit.functions.len())
            .map(Item::Function)
            .chain(variables.map(Item::Variable))
            .find(|&item| self.name(item) == name)
    }

    /// The digests of an item and of all that it uses, by name.
    pub fn closure(&self, item: Item) -> BTreeMap<String, Vec<Vec<u8>>> {
        let (mut items, mut digests) = (IndexSet::from([item]), BTreeMap::<_, Vec<_>>::new());
        let mut next = 0;
        while let Some(&item) = items.get_index(next) {
            next += 1;
            let mut hasher = Hasher {
                prints: self,
                unit: &self.0.unit,
                digest: Sha256::new(),
                locals: IndexSet::new(),
                used: &mut items,
            };
            hasher.item(item);
            digests.entry(self.name(item)).or_default().push(hasher.digest.finalize().to_vec());
        }
        digests
    }
}

struct Hasher<'h, 'u> {
    prints: &'h Fingerprints<'u>,
    unit: &'u Unit,
    digest: Sha256,
    locals: IndexSet<VariableId>,
    used: &'h mut IndexSet<Item>,
}

impl Hasher<'_, '_> {
    fn add(&mut self, part: impl Debug) {
        self.digest.update(format!("{part:?};"));
    }

    fn item(&mut self, item: Item) {
        self.add(self.unit.machine);
        match item {
            Item::Function(id) => {
                let function = &self.unit.functions[id];
                self.add((function.never_returns, function.body.is_some()));
                self.ty(function.ty);
                function.parameters.iter().for_each(|&parameter| self.variable(parameter));
                function
                    .body
                    .iter()
                    .flatten()
                    .for_each(|statement| self.node(Node::Stmt(statement)));
            }
            Item::Variable(id) => {
                self.add(self.prints.0.is_fixed(id));
                self.initialiser(id);
            }
        }
    }

    fn initialiser(&mut self, id: VariableId) {
        let variable = &self.unit.variables[id];
        self.add((variable.initialiser.is_some(), self.unit.types[variable.ty].size));
        for entry in variable.initialiser.iter().flat_map(|it| &it.entries) {
            self.add((entry.bit_offset, entry.width));
            self.node(Node::Expr(&entry.value));
        }
    }

    /// What a pointer points to counts where it is used.
    fn ty(&mut self, id: TypeId) {
        let ty = &self.unit.types[id];
        self.add((discriminant(&ty.kind), ty.size, ty.is_volatile));
        match &ty.kind {
            Kind::Int(int) => self.add(int),
            Kind::Array(element, _) => self.ty(*element),
            Kind::Record(record) => self.unit.records[*record].fields.iter().for_each(|field| {
                self.add((&field.name, field.bit_offset, field.width));
                self.ty(field.ty);
            }),
            Kind::Function(signature) => signature
                .parameters
                .iter()
                .chain([&signature.returns])
                .for_each(|&part| self.ty(part)),
            _ => {}
        }
    }

    fn variable(&mut self, id: VariableId) {
        if self.unit.variables[id].storage == Storage::Automatic {
            let number = self.locals.insert_full(id).0;
            return self.add(number);
        }
        self.used.insert(Item::Variable(id));
        self.add(self.prints.name(Item::Variable(id)));
    }

    fn node(&mut self, node: Node) {
        let mut children = node.children();
        match node {
            Node::Stmt(statement) => self.statement(&statement.kind),
            Node::Expr(expr) => {
                self.expr(expr);
                // An assertion's arguments are only its text and its line.
                if matches!(&expr.kind, ExprKind::Call(callee, _) if matches!(callee.unconverted().kind, ExprKind::Function(id) if self.unit.functions[id].name.starts_with("__assert")))
                {
                    children.truncate(1);
                }
            }
        }
        self.add(children.len());
        children.into_iter().for_each(|child| crate::deep(|| self.node(child)));
    }

    fn statement(&mut self, kind: &StmtKind) {
        self.add(discriminant(kind));
        match kind {
            StmtKind::Declare(id) => {
                self.variable(*id);
                self.initialiser(*id);
            }
            StmtKind::If(_, then, _) => self.add(then.len()),
            StmtKind::Loop { test, step, tests_first, .. } => {
                self.add((test.is_some(), step.is_some(), tests_first))
            }
            StmtKind::Switch(_, cases) => {
                cases.iter().for_each(|case| self.add((case.values.len(), case.body.len())))
            }
            StmtKind::Region { label, restarts, .. } => self.add((label, restarts)),
            StmtKind::Goto(text) | StmtKind::Assembly(text) => self.add(text),
            StmtKind::Unsupported(_) => self.unread(),
            _ => {}
        }
    }

    /// Code that was not read equals no other.
    fn unread(&mut self) {
        self.add(std::ptr::from_ref(self.unit).addr());
    }

    fn expr(&mut self, expr: &Expr) {
        self.add(discriminant(&expr.kind));
        self.ty(expr.ty);
        match &expr.kind {
            ExprKind::Int(number) => self.add(number),
            ExprKind::Float(number) => self.add(number.to_bits()),
            ExprKind::Text(bytes) => self.add(bytes),
            ExprKind::Variable(id) => self.variable(*id),
            ExprKind::Literal(id) => self.initialiser(*id),
            ExprKind::Function(id) => {
                self.used.insert(Item::Function(*id));
                self.add(&self.unit.functions[*id].name);
            }
            ExprKind::Field(_, _, field) => self.add(field),
            ExprKind::Binary(operator, left, _)
            | ExprKind::Update { operator, target: left, .. } => {
                let strides = [left.ty, expr.ty]
                    .map(|ty| self.unit.element(ty).map(|it| self.unit.types[it].size));
                self.add((
                    operator,
                    strides,
                    matches!(expr.kind, ExprKind::Update { gives_old: true, .. }),
                ));
            }
            ExprKind::Logic { is_or, .. } => self.add(is_or),
            ExprKind::Unsupported(_) => self.unread(),
            _ => {}
        }
    }
}
