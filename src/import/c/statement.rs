//! Blocks, `if` and `return`.

use tree_sitter::Node;

use super::flow::Assigned;
use super::lowering::Lowering;
use super::place::Place;
use super::types::Kind;
use super::unit::{children, first};
use crate::diagnostic::Result;

impl<'t> Lowering<'t, '_> {
    /// Locals have names of their own, so a block needs no braces in the spec.
    pub(super) fn block(&mut self, statements: &[Node<'t>]) -> Result<()> {
        self.frame.scopes.push(Default::default());
        statements.iter().try_for_each(|&statement| self.statement(statement))?;
        self.frame.scopes.pop();
        Ok(())
    }

    pub(super) fn statement(&mut self, node: Node<'t>) -> Result<()> {
        self.nested(node, |this| match node.kind() {
            "compound_statement" => this.block(&children(node)),
            "declaration" => this.declaration(node),
            "expression_statement" => first(node).map_or(Ok(()), |inner| this.effect(inner)),
            "if_statement" => this.branch(node),
            "switch_statement" => this.switch(node),
            "while_statement" | "for_statement" | "do_statement" => this.repetition(node),
            "break_statement" => this.leave_innermost(node),
            "continue_statement" => this.go_round(node),
            "return_statement" => this.leave(node),
            "goto_statement" | "labeled_statement" => this.refuse(
                node,
                "`goto` and its labels",
                "use `break`, `continue` or an early `return`",
            ),
            "case_statement" => this.refuse(
                node,
                "a `case` inside another statement",
                "move it to the top of its `switch`",
            ),
            "type_definition" | "struct_specifier" | "enum_specifier" | "union_specifier" => {
                this.refuse_local_type(node)
            }
            _ => this.unsupported(node),
        })
    }

    /// An `if` with its `else if`s, or a `?:` whose value is dropped.
    pub(super) fn branch(&mut self, node: Node<'t>) -> Result<()> {
        let run = if node.kind() == "if_statement" { Self::statement } else { Self::effect };
        let (mut next, mut after) = (Some(node), Assigned::UNREACHED);
        while let Some(arm) = next.filter(|arm| arm.kind() == node.kind()) {
            let condition = self.part(arm, "condition")?;
            let (test, place) = (self.test(condition)?.text, self.place_of(condition));
            match arm == node {
                true => self.frame.lines.open(&format!("if {test}"), place),
                false => self.frame.lines.reopen(&format!("else if {test}"), place),
            }
            let untaken = self.frame.effects.assigned.clone();
            run(self, self.part(arm, "consequence")?)?;
            after.join(std::mem::replace(&mut self.frame.effects.assigned, untaken));
            let rest = arm.child_by_field_name("alternative");
            next =
                rest.and_then(
                    |rest| if rest.kind() == "else_clause" { first(rest) } else { Some(rest) },
                );
        }
        if let Some(otherwise) = next {
            self.frame.lines.reopen("else", None);
            run(self, otherwise)?;
        }
        self.frame.lines.close();
        self.frame.effects.assigned.join(after);
        Ok(())
    }

    fn leave(&mut self, node: Node<'t>) -> Result<()> {
        let Some(signature) = self.frame.signature.clone() else { return self.unsupported(node) };
        match (first(node), &signature.returns.ty.kind) {
            (Some(value), Kind::Scalar(ty)) => {
                let value = self.value(value)?.converted(*ty);
                self.emit(node, &format!("return {}", value.text));
            }
            (None, Kind::Scalar(_) | Kind::Struct(_)) => {
                self.return_nothing(node, signature.name);
                return Ok(());
            }
            (value, kind) => {
                match (value, kind) {
                    (Some(value), Kind::Struct(_)) => {
                        let values = self.members_of(value, &signature.returns.ty)?;
                        self.assign_members(node, &Place::of(&signature.returns), values)?;
                    }
                    (Some(value), _) => self.effect(value)?,
                    (None, _) => {}
                }
                self.emit(node, "return;");
            }
        }
        self.exit();
        Ok(())
    }

    pub(super) fn return_nothing(&mut self, node: Node, function: &str) {
        self.emit(node, &format!("assert false, \"`{function}` ends without returning a value\""));
        self.frame.effects.assigned = Assigned::UNREACHED;
    }

    /// Notes that the function ends here.
    pub(super) fn exit(&mut self) {
        let here = std::mem::replace(&mut self.frame.effects.assigned, Assigned::UNREACHED);
        self.frame.at_exit.get_or_insert(Assigned::UNREACHED).join(here);
    }
}
