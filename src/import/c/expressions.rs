//! Clang's expressions.

use clang_sys as sys;

use super::cursor::{Constant, Cursor};
use super::{Reader, TOO_DEEP};
use crate::import::tree::{Expr, ExprKind, Kind, Place, Storage, TypeId, Variable};
use crate::language::syntax::{Binary, binary};

impl<'u> Reader<'u> {
    pub(super) fn expr(&mut self, cursor: Cursor<'u>) -> Expr {
        let [start, end] = cursor.extent();
        let own = if start.file == end.file { (start.offset, end.offset) } else { (0, 0) };
        let mut at = Place { text: own, ..self.place(start) };
        // All the nodes that one macro makes have its whole extent. Only the outermost is that text.
        if own == self.enclosing || !is_whole(self.unit.written(at)) {
            at.text = (0, 0);
        }
        let enclosing = std::mem::replace(&mut self.enclosing, own);
        let ty = self.ty(cursor.ty());
        let expr = self.nested(|reader| reader.node(cursor, ty, at, enclosing));
        self.enclosing = enclosing;
        expr.unwrap_or(Expr { kind: ExprKind::Unsupported(TOO_DEEP.into()), ty, at })
    }

    fn boxed(&mut self, cursor: Cursor<'u>) -> Box<Expr> {
        self.expr(cursor).into()
    }

    fn node(
        &mut self,
        cursor: Cursor<'u>,
        mut ty: TypeId,
        at: Place,
        enclosing: (u32, u32),
    ) -> Expr {
        let operands = cursor.operands();
        let kind = match (cursor.kind(), &operands[..]) {
            (sys::CXCursor_ParenExpr, &[inner]) => return self.transparent(inner, at),
            (sys::CXCursor_UnexposedExpr, &[inner]) if cursor.has_extent_of(inner) => {
                self.enclosing = enclosing;
                let operand = self.expr(inner);
                let ty = self.decayed(ty);
                return self.converted(operand, ty);
            }
            (sys::CXCursor_CStyleCastExpr, &[.., inner]) => {
                ExprKind::Convert { operand: self.boxed(inner), is_written: true }
            }
            (sys::CXCursor_StringLiteral, _) => self.text(cursor, ty),
            (sys::CXCursor_DeclRefExpr, _) => self.reference(cursor),
            (sys::CXCursor_MemberRefExpr, &[base]) => self.member(cursor, base),
            (sys::CXCursor_ArraySubscriptExpr, &[first, second]) => {
                let [first, second] = [first, second].map(|operand| self.boxed(operand));
                match self.unit.element(first.ty) {
                    Some(_) => ExprKind::Index(first, second),
                    None => ExprKind::Index(second, first),
                }
            }
            (sys::CXCursor_UnaryOperator, &[operand]) => match cursor.unary_operator() {
                sys::CXUnaryOperator_Plus | sys::CXUnaryOperator_Extension => {
                    return self.transparent(operand, at);
                }
                operator => self.unary(operator, operand),
            },
            (
                sys::CXCursor_BinaryOperator | sys::CXCursor_CompoundAssignOperator,
                &[left, right],
            ) => self.binary(&cursor.binary_operator(), left, right),
            (sys::CXCursor_ConditionalOperator, &[test, this, that]) => {
                ExprKind::Conditional(self.boxed(test), self.boxed(this), self.boxed(that))
            }
            (sys::CXCursor_CallExpr, [callee, arguments @ ..]) => {
                self.call(cursor, *callee, arguments)
            }
            (sys::CXCursor_StmtExpr, _) => {
                ExprKind::Block(cursor.children().pop().map_or(Vec::new(), |body| self.body(body)))
            }
            (sys::CXCursor_CompoundLiteralExpr, &[.., list]) => self.literal(ty, list, at),
            (
                sys::CXCursor_IntegerLiteral
                | sys::CXCursor_FloatingLiteral
                | sys::CXCursor_CharacterLiteral
                | sys::CXCursor_CXXBoolLiteralExpr
                | sys::CXCursor_UnaryExpr,
                _,
            ) => self.constant(cursor, "the size of an array of variable length"),
            (sys::CXCursor_CXXNullPtrLiteralExpr, _) => ExprKind::Int(0),
            (sys::CXCursor_GenericSelectionExpr, _) => ExprKind::Unsupported("`_Generic`".into()),
            // `offsetof` and its kin.
            _ if operands.iter().all(|operand| operand.constant().is_some()) => {
                self.constant(cursor, "this kind of expression")
            }
            _ => ExprKind::Unsupported("`va_arg`, an atomic operation, or a rare extension".into()),
        };
        match kind {
            ExprKind::Variable(id) => ty = self.unit.variables[id].ty,
            ExprKind::Function(_) => ty = self.ty(cursor.referenced().ty()),
            ExprKind::Text(_) | ExprKind::Literal(_) => {}
            ExprKind::Deref(_) | ExprKind::Index(..) | ExprKind::Field(..) => {}
            _ => ty = self.decayed(ty),
        }
        Expr { kind, ty, at }
    }

    /// An operand that stands for the whole, and takes the whole's text if it has none.
    fn transparent(&mut self, inner: Cursor<'u>, outer: Place) -> Expr {
        let inner = self.expr(inner);
        if inner.at.text == (0, 0) { Expr { at: outer, ..inner } } else { inner }
    }

    /// Reading an lvalue and dropping its qualifiers need no node.
    pub(super) fn converted(&self, operand: Expr, ty: TypeId) -> Expr {
        let [from, to] = [operand.ty, ty].map(|ty| &self.unit.types[ty]);
        if from.spelling == to.spelling
            || matches!(to.kind, Kind::Record(_)) && from.size == to.size
        {
            return operand;
        }
        Expr {
            ty,
            at: operand.at,
            kind: ExprKind::Convert { operand: operand.into(), is_written: false },
        }
    }

    fn constant(&mut self, cursor: Cursor<'u>, otherwise: &str) -> ExprKind {
        match cursor.constant() {
            Some(Constant::Int(value)) => ExprKind::Int(value),
            Some(Constant::Float(value)) => ExprKind::Float(value),
            None => ExprKind::Unsupported(otherwise.into()),
        }
    }

    fn text(&mut self, cursor: Cursor<'u>, ty: TypeId) -> ExprKind {
        let is_narrow = self.unit.element(ty).is_some_and(|of| self.unit.types[of].size == 1);
        match unescaped(&cursor.name()).filter(|_| is_narrow) {
            Some(bytes) => ExprKind::Text(bytes),
            None => ExprKind::Unsupported("a wide string".into()),
        }
    }

    fn reference(&mut self, cursor: Cursor<'u>) -> ExprKind {
        let target = cursor.referenced();
        match target.kind() {
            sys::CXCursor_FunctionDecl => ExprKind::Function(self.function(target)),
            sys::CXCursor_VarDecl | sys::CXCursor_ParmDecl => {
                ExprKind::Variable(self.variable(target))
            }
            _ => self.constant(cursor, "this name"),
        }
    }

    fn member(&mut self, cursor: Cursor<'u>, base: Cursor<'u>) -> ExprKind {
        let mut base = self.expr(base);
        if let Some(ty) = self.unit.element(base.ty) {
            let at = Place { text: (0, 0), ..base.at };
            base = Expr { kind: ExprKind::Deref(base.into()), ty, at };
        }
        let Some(path) = self.path_to(base.ty, cursor.referenced()) else {
            return ExprKind::Unsupported("this member".into());
        };
        let step = |base: Expr, (record, field): (usize, usize)| Expr {
            ty: self.unit.records[record].fields[field].ty,
            at: Place { text: (0, 0), ..base.at },
            kind: ExprKind::Field(base.into(), record, field),
        };
        path.into_iter().fold(base, step).kind
    }

    /// The way from a record to a field, through the anonymous members that libclang leaves out.
    pub(super) fn path_to(&self, ty: TypeId, field: Cursor<'u>) -> Option<Vec<(usize, usize)>> {
        let Kind::Record(record) = *self.unit.kind(ty) else { return None };
        let wanted = *self.fields.get(&field.identity())?;
        if wanted.0 == record {
            return Some(vec![wanted]);
        }
        let members = self.unit.records[record].fields.iter().enumerate();
        members.filter(|(_, member)| member.name.is_empty()).find_map(|(at, member)| {
            Some([vec![(record, at)], self.path_to(member.ty, field)?].concat())
        })
    }

    fn unary(&mut self, operator: sys::CXUnaryOperatorKind, operand: Cursor<'u>) -> ExprKind {
        let target = self.boxed(operand);
        let (operator, gives_old) = match operator {
            sys::CXUnaryOperator_AddrOf => return ExprKind::AddressOf(target),
            sys::CXUnaryOperator_Deref => return ExprKind::Deref(target),
            sys::CXUnaryOperator_Minus => return ExprKind::Negate(target),
            sys::CXUnaryOperator_Not => return ExprKind::Complement(target),
            sys::CXUnaryOperator_LNot => return ExprKind::Not(target),
            sys::CXUnaryOperator_PostInc => (Binary::Add, true),
            sys::CXUnaryOperator_PostDec => (Binary::Sub, true),
            sys::CXUnaryOperator_PreInc => (Binary::Add, false),
            sys::CXUnaryOperator_PreDec => (Binary::Sub, false),
            _ => return ExprKind::Unsupported("a complex number".into()),
        };
        ExprKind::Update { operator, target, operand: None, gives_old }
    }

    fn binary(&mut self, sign: &str, left: Cursor<'u>, right: Cursor<'u>) -> ExprKind {
        let (left, right) = (self.boxed(left), self.boxed(right));
        match (sign, binary(sign), sign.strip_suffix('=').and_then(binary)) {
            ("&&" | "||", ..) => ExprKind::Logic { is_or: sign == "||", left, right },
            (",", ..) => ExprKind::Comma(left, right),
            ("=", ..) => ExprKind::Assign(left, right),
            (_, Some(operator), _) => ExprKind::Binary(operator, left, right),
            (_, _, Some(operator)) => {
                ExprKind::Update { operator, target: left, operand: Some(right), gives_old: false }
            }
            _ => ExprKind::Unsupported(format!("`{sign}`")),
        }
    }

    fn call(
        &mut self,
        cursor: Cursor<'u>,
        callee: Cursor<'u>,
        arguments: &[Cursor<'u>],
    ) -> ExprKind {
        const CONSTANTS: [&str; 4] =
            ["__builtin_nan", "__builtin_inf", "__builtin_huge_val", "__builtin_constant_p"];
        if CONSTANTS.iter().any(|name| cursor.name().starts_with(name)) {
            return self.constant(cursor, "this built-in function");
        }
        ExprKind::Call(self.boxed(callee), arguments.iter().map(|&it| self.expr(it)).collect())
    }

    fn literal(&mut self, ty: TypeId, list: Cursor<'u>, at: Place) -> ExprKind {
        let storage = if self.function.is_some() { Storage::Automatic } else { Storage::Static };
        let initialiser = Some(self.initialiser(ty, list));
        let name = String::new();
        self.unit.variables.push(Variable {
            name,
            ty,
            storage,
            is_defined: true,
            initialiser,
            length: None,
            at,
        });
        ExprKind::Literal(self.unit.variables.len() - 1)
    }
}

/// False for text that starts or ends among the arguments of a macro.
fn is_whole(text: &str) -> bool {
    let mut depth = 0;
    for letter in text.chars() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' | ',' if depth == 0 => return false,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

/// The bytes of a string literal as clang prints it, with their final zero.
fn unescaped(printed: &str) -> Option<Vec<u8>> {
    let mut rest = printed.split_once('"')?.1.strip_suffix('"')?.as_bytes();
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match rest {
            [] => break,
            [b'\\', high @ b'0'..=b'3', middle, low, ..] => {
                ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), 4)
            }
            [b'\\', letter, ..] => match b"abtnvfr".iter().position(|own| own == letter) {
                Some(at) => (7 + at as u8, 2),
                None => (*letter, 2),
            },
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.push(0);
    Some(bytes)
}
