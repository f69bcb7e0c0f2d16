//! `switch`. Each `case` is one decision, and the statements under it are written once.

use tree_sitter::Node;

use super::flow::Assigned;
use super::loops::{Jump, JumpKind, breaks, continues};
use super::lowering::Lowering;
use super::object::NUMBER;
use super::place::DECIDING;
use super::types::Scalar;
use super::unit::{children, holds};
use super::value::{Rank, Value};
use crate::diagnostic::Result;

/// Labels that stand together, and the statements up to the next label.
#[derive(Default)]
struct Group<'t> {
    /// Each `case`, and its pattern in the spec.
    cases: Vec<(Node<'t>, String)>,
    is_default: bool,
    statements: Vec<Node<'t>>,
}

impl<'t> Group<'t> {
    /// The statements without their final `break`, if they can be an arm of a `match`.
    fn as_arm(&self, is_last: bool) -> Option<Vec<Node<'t>>> {
        let mut statements = self.statements.clone();
        if let [block] = statements[..]
            && block.kind() == "compound_statement"
        {
            statements = children(block);
        }
        let ends = match statements.last().map(Node::kind) {
            Some("break_statement") => statements.pop().is_some(),
            Some("return_statement" | "continue_statement") => true,
            _ => is_last,
        };
        let is_copied = self.cases.len() + usize::from(self.is_default) > 1;
        let can_be_copied = |node: Node| {
            !holds(node, &DECIDING) && !holds(node, &["declaration"]) && statements.len() <= 2
        };
        let fits =
            |&node: &Node| breaks(node).next().is_none() && (!is_copied || can_be_copied(node));
        (ends && statements.iter().all(fits)).then_some(statements)
    }
}

impl<'t> Lowering<'t, '_> {
    pub(super) fn switch(&mut self, node: Node<'t>) -> Result<()> {
        let condition = self.part(node, "condition")?;
        let subject = self.value(condition)?;
        let subject = self.promoted(subject).anchored();
        let groups = self.groups(self.part(node, "body")?, subject.ty)?;
        let arms =
            groups.iter().enumerate().map(|(at, group)| group.as_arm(at + 1 == groups.len()));
        let heading = format!("match {}", subject.text);
        match arms.collect::<Option<Vec<_>>>() {
            Some(arms) => self.arms(node, &heading, &groups, &arms),
            None => self.falling(node, &heading, &groups),
        }
    }

    fn groups(&mut self, body: Node<'t>, ty: Scalar) -> Result<Vec<Group<'t>>> {
        let mut groups = Vec::new();
        let (mut group, labels) = (Group::default(), children(body));
        for (at, &label) in labels.iter().enumerate() {
            if label.kind() != "case_statement" {
                return self.refuse(
                    label,
                    "code before the first `case`",
                    "move it above the `switch`",
                );
            }
            let value = label.child_by_field_name("value");
            if let Some(value) = value {
                let pattern = self.value(value)?.converted(ty);
                if pattern.as_whole().is_none() {
                    return self.invalid(value, "a `case` needs a constant integer");
                }
                group.cases.push((label, pattern.at(Rank::Sum)));
            }
            group.is_default |= value.is_none();
            group.statements =
                children(label).into_iter().filter(|&inner| Some(inner) != value).collect();
            let is_last = at + 1 == labels.len();
            let declaration = group.statements.iter().find(|inner| inner.kind() == "declaration");
            if let Some(&declaration) = declaration.filter(|_| !is_last) {
                let what = "a variable that later cases can see";
                return self.refuse(declaration, what, "put braces round this case's statements");
            }
            if is_last || !group.statements.is_empty() {
                groups.push(std::mem::take(&mut group));
            }
        }
        Ok(groups)
    }

    fn arms(
        &mut self,
        node: Node<'t>,
        heading: &str,
        groups: &[Group<'t>],
        arms: &[Vec<Node<'t>>],
    ) -> Result<()> {
        let before = self.frame.effects.assigned.clone();
        let mut after = Assigned::UNREACHED;
        let mut otherwise = None;
        self.frame.lines.open(heading, self.place_of(node));
        for (group, statements) in groups.iter().zip(arms) {
            self.frame.effects.assigned = before.clone();
            let (lines, ()) = self.aside(|this| this.block(statements))?;
            after.join(self.frame.effects.assigned.clone());
            for (label, pattern) in &group.cases {
                self.frame.lines.open(&format!("{pattern} =>"), self.place_of(*label));
                self.frame.lines.append(&lines);
                self.frame.lines.close();
            }
            otherwise = if group.is_default { Some(lines) } else { otherwise };
        }
        match otherwise {
            Some(lines) => {
                self.frame.lines.open("_ =>", None);
                self.frame.lines.append(&lines);
                self.frame.lines.close();
            }
            None => after.join(before),
        }
        self.frame.lines.close();
        self.frame.effects.assigned = after;
        Ok(())
    }

    /// The `match` only picks where to start. A loop of one round gives `break` something to leave.
    fn falling(&mut self, node: Node<'t>, heading: &str, groups: &[Group<'t>]) -> Result<()> {
        let default = groups.iter().position(|group| group.is_default);
        let otherwise = Value::whole(default.unwrap_or(groups.len()) as i128, NUMBER);
        let start = self.held(node, "start", otherwise).text;
        self.frame.lines.open(heading, self.place_of(node));
        for (at, group) in groups.iter().enumerate() {
            for (label, pattern) in &group.cases {
                self.emit(*label, &format!("{pattern} => {{ {start} = {at} }}"));
            }
        }
        self.frame.lines.close();

        let flag = continues(node).then(|| self.held(node, "goes_round", Value::boolean(false)));
        let before = self.frame.effects.assigned.clone();
        let at_break = if default.is_some() { Assigned::UNREACHED } else { before.clone() };
        self.frame.jumps.push(Jump { kind: JumpKind::Switch(flag.clone()), at_break });
        self.frame.lines.open("while uncounted(true) max 1", None);
        for (at, group) in groups.iter().enumerate() {
            self.frame.effects.assigned = before.clone();
            self.frame.lines.open(&format!("if uncounted({start} <= {at})"), None);
            self.block(&group.statements)?;
            self.frame.lines.close();
        }
        self.leave_innermost(node)?;
        self.frame.lines.close();
        let after = self.frame.jumps.pop().map_or(before, |jump| jump.at_break);
        if let Some(flag) = flag {
            self.frame.lines.open(&format!("if uncounted({})", flag.text), None);
            self.go_round(node)?;
            self.frame.lines.close();
        }
        self.frame.effects.assigned = after;
        Ok(())
    }
}
