//! A translation unit, with what all of its code does to each variable.

use super::tree::{Expr, ExprKind, Kind, Node, Storage, Unit, VariableId};

pub(crate) struct Source {
    pub unit: Unit,
    uses: Vec<Use>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    is_named: bool,
    /// Its address is kept or passed on.
    escapes: bool,
    /// It is assigned, or a pointer that can write to it is made.
    may_change: bool,
}

/// What becomes of an address.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Read,
    Written,
    KeptToRead,
    Kept,
}

impl Source {
    pub fn new(unit: Unit) -> Self {
        let mut scan = Scan { unit: &unit, uses: vec![Use::default(); unit.variables.len()] };
        for statement in unit.functions.iter().flat_map(|function| function.body.iter().flatten()) {
            scan.node(Node::Stmt(statement));
        }
        for initialiser in unit.variables.iter().flat_map(|variable| &variable.initialiser) {
            initialiser.entries.iter().for_each(|entry| scan.value(&entry.value, Fate::Kept));
        }
        Self { uses: scan.uses, unit }
    }

    /// Whether a variable always holds its initialiser: it is `const`, or `static` and never written.
    pub(super) fn is_fixed(&self, id: VariableId) -> bool {
        let variable = &self.unit.variables[id];
        let mut types = std::iter::successors(Some(variable.ty), |&ty| match *self.unit.kind(ty) {
            Kind::Array(element, _) => Some(element),
            _ => None,
        });
        let is_private = matches!(variable.storage, Storage::Static | Storage::StaticIn(_));
        variable.is_defined
            && (self.unit.is_constant(variable.ty) || is_private && !self.uses[id].may_change)
            && !types.any(|ty| self.unit.types[ty].is_volatile)
    }

    pub(super) fn may_escape(&self, id: VariableId) -> bool {
        self.uses[id].escapes
    }

    pub(super) fn is_named(&self, id: VariableId) -> bool {
        self.uses[id].is_named
    }
}

struct Scan<'u> {
    unit: &'u Unit,
    uses: Vec<Use>,
}

impl Scan<'_> {
    fn node(&mut self, node: Node) {
        match node {
            Node::Expr(expr) => self.value(expr, Fate::Kept),
            Node::Stmt(_) => {
                node.children().into_iter().for_each(|child| crate::deep(|| self.node(child)))
            }
        }
    }

    /// `fate` is that of the value, if it is an address.
    fn value(&mut self, expr: &Expr, fate: Fate) {
        let is_to_const = self.unit.element(expr.ty).is_some_and(|ty| self.unit.is_constant(ty));
        let fate = if fate == Fate::Kept && is_to_const { Fate::KeptToRead } else { fate };
        crate::deep(|| match &expr.kind {
            ExprKind::AddressOf(operand) => self.lvalue(operand, fate),
            ExprKind::Convert { operand, .. } => self.value(operand, fate),
            ExprKind::Variable(_)
            | ExprKind::Literal(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Deref(_) => {
                self.lvalue(
                    expr,
                    if matches!(self.unit.kind(expr.ty), Kind::Array(..)) {
                        fate
                    } else {
                        Fate::Read
                    },
                );
            }
            ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => {
                self.lvalue(target, Fate::Written);
                Node::Expr(expr).children().into_iter().skip(1).for_each(|child| self.node(child));
            }
            _ => Node::Expr(expr).children().into_iter().for_each(|child| self.node(child)),
        });
    }

    fn lvalue(&mut self, expr: &Expr, fate: Fate) {
        match &expr.kind {
            ExprKind::Variable(id) | ExprKind::Literal(id) => {
                let own = &mut self.uses[*id];
                own.is_named = true;
                own.escapes |= matches!(fate, Fate::Kept | Fate::KeptToRead);
                own.may_change |= matches!(fate, Fate::Kept | Fate::Written);
            }
            ExprKind::Field(base, ..) => self.lvalue(base, fate),
            ExprKind::Deref(pointer) => self.value(pointer, fate),
            ExprKind::Index(base, position) => {
                self.value(base, fate);
                self.value(position, Fate::Kept);
            }
            _ => self.value(expr, Fate::Kept),
        }
    }
}
