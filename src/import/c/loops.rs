//! Loops, their bounds, `break` and `continue`.

use tree_sitter::Node;

use super::flow::Assigned;
use super::lines::Lines;
use super::lowering::Lowering;
use super::object::Path;
use super::place::{DECIDING, is_plain};
use super::types::Scalar;
use super::unit::{bare, fields, holds, within};
use super::value::{Value, wrap};
use crate::diagnostic::Result;

/// A statement that `break` leaves.
pub(super) struct Jump {
    pub kind: JumpKind,
    /// What is assigned at every `break`.
    pub at_break: Assigned,
}

pub(super) enum JumpKind {
    /// With what must run before each `continue`.
    Loop(Lines),
    /// A `switch` that is written as a loop, with the flag that passes a `continue` on.
    Switch(Option<Value>),
}

pub(super) fn is_loop(node: Node) -> bool {
    matches!(node.kind(), "while_statement" | "for_statement" | "do_statement")
}

pub(super) fn continues(node: Node) -> bool {
    within(node, is_loop).any(|inner| inner.kind() == "continue_statement")
}

/// The `break`s that would leave a statement around the node.
pub(super) fn breaks<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    within(node, |inner| is_loop(inner) || inner.kind() == "switch_statement")
        .filter(|inner| inner.kind() == "break_statement")
}

/// A test that is constant decides nothing, to a compiler either.
fn loop_test(test: &Value) -> String {
    test.as_whole().map_or(test.text.clone(), |truth| format!("uncounted({})", truth == 1))
}

impl<'t> Lowering<'t, '_> {
    pub(super) fn repetition(&mut self, node: Node<'t>) -> Result<()> {
        self.frame.scopes.push(Default::default());
        match node.child_by_field_name("initializer") {
            Some(start) if start.kind() == "declaration" => self.declaration(start)?,
            Some(start) => self.effect(start)?,
            None => {}
        }
        let (body, condition) = (self.part(node, "body")?, node.child_by_field_name("condition"));
        let (is_do, update) = (node.kind() == "do_statement", node.child_by_field_name("update"));
        let before = self.frame.effects.assigned.clone();
        let test = condition.map_or(Ok(Value::boolean(true)), |condition| self.test(condition))?;
        let is_once = test.as_whole() == Some(0);
        if is_do {
            self.frame.effects.assigned = before;
        }
        if is_do && is_once && breaks(body).next().is_none() && !continues(body) {
            self.frame.scopes.pop();
            return self.statement(body);
        }
        let entered = self.frame.effects.assigned.clone();
        let (step, ()) = self.aside(|this| update.map_or(Ok(()), |update| this.effect(update)))?;
        if let Some(update) = update.filter(|&update| holds(update, &DECIDING) && continues(body)) {
            let what = "a decision in the last clause of a `for` that has a `continue`";
            return self.refuse(update, what, "move that clause into a function");
        }
        self.frame.effects.assigned = entered.clone();
        let start = self.mark();
        self.frame
            .jumps
            .push(Jump { kind: JumpKind::Loop(step.clone()), at_break: Assigned::UNREACHED });
        let (mut lines, ()) = self.aside(|this| this.statement(body))?;
        lines.append(&step);
        let mut after = self.frame.jumps.pop().map_or(Assigned::UNREACHED, |jump| jump.at_break);
        if test.as_whole() != Some(1) {
            after.join(entered);
        }
        self.frame.effects.assigned = after;
        let rounds = if is_once { 1 } else { self.bound(node, start)? };
        self.frame.scopes.pop();

        let place = self.place_of(condition.unwrap_or(node));
        if is_do {
            let again = self.held(node, "again", Value::boolean(false)).text;
            let test = loop_test(&test);
            let heading = format!("while uncounted(true) max {}", rounds + 1);
            self.frame.lines.open(&heading, place.clone());
            self.frame.lines.open(&format!("if uncounted({again})"), None);
            self.frame.lines.add(&format!("if {test} {{}} else {{ break }}"), place);
            self.frame.lines.close();
            self.frame.lines.plain(&format!("{again} = true"));
        } else {
            self.frame.lines.open(&format!("while {} max {rounds}", loop_test(&test)), place);
        }
        self.frame.lines.append(&lines);
        self.frame.lines.close();
        Ok(())
    }

    /// The most rounds of a loop whose body's accesses were logged from `start`.
    fn bound(&mut self, node: Node<'t>, start: usize) -> Result<u64> {
        if let Some(rounds) = self.counted_rounds(node, start) {
            return Ok(rounds);
        }
        let Some(rounds) = self.request.unroll.map(u64::from) else {
            let help = "give --unroll N; a run that needs more than N rounds is then a fault";
            return self.fail(node, "cannot tell how often this loop runs".to_owned(), help);
        };
        let message =
            format!("a run that needs round {} of this loop counts as a fault", rounds + 1);
        self.warn(
            node,
            message,
            "`pdt check` shows whether one can; if so, raise --unroll or add --assume",
        );
        Ok(rounds)
    }

    /// For `for (i = A; i < B; i += C)` and its like, where the body leaves `i` alone.
    /// A wrong count could only make a fault, never a wrong result.
    fn counted_rounds(&mut self, node: Node<'t>, start: usize) -> Option<u64> {
        let part = |node: Node<'t>, field| node.child_by_field_name(field).map(bare);
        let (setting, update) = (part(node, "initializer")?, part(node, "update")?);
        let counter = self.text(part(update, "argument").or(part(update, "left"))?);
        let first = match fields(setting, "declarator")[..] {
            [only] if self.text(part(only, "declarator")?) == counter => part(only, "value")?,
            [] if self.text(part(setting, "left")?) == counter && self.sign(setting) == "=" => {
                part(setting, "right")?
            }
            _ => return None,
        };
        let leaf = Path::of(&self.variable(counter).ok()??).leaf()?;
        let Scalar::Int(int) = leaf.scalar else { return None };
        if self.frame.effects.accesses[start..].iter().any(|it| it.is_write && it.key == leaf.key) {
            return None;
        }
        let stride = match self.sign(update) {
            "++" => 1,
            "--" => -1,
            "+=" => self.constant_in(part(update, "right")?)?,
            "-=" => -self.constant_in(part(update, "right")?)?,
            _ => return None,
        };
        let first = wrap(self.constant_in(first)?, int);
        let is_closed =
            |node: Node| node.kind() != "parenthesized_expression" && self.sign(node) != "&&";
        let tests: Vec<Node> = within(part(node, "condition")?, is_closed).collect();
        let rounds = tests.into_iter().filter_map(|test| {
            part(test, "left").filter(|&left| self.text(left) == counter)?;
            let limit = self.constant_in(part(test, "right")?)?;
            let distance = match (self.sign(test), stride.signum()) {
                ("<", 1) => limit - first,
                ("<=", 1) => limit - first + 1,
                (">", -1) => first - limit,
                (">=", -1) => first - limit + 1,
                ("!=", _) if stride.abs() == 1 => {
                    Some((limit - first) * stride).filter(|it| *it >= 0)?
                }
                _ => return None,
            };
            let rounds =
                u64::try_from(distance.max(0)).ok()?.div_ceil(u64::try_from(stride.abs()).ok()?);
            let last = first + i128::from(rounds) * stride;
            (wrap(last, int) == last).then_some(rounds)
        });
        rounds.min()
    }

    /// The value of an expression that has been translated once already, if it is constant.
    fn constant_in(&mut self, node: Node<'t>) -> Option<i128> {
        let effects = self.frame.effects.clone();
        let whole = is_plain(node).then(|| self.value(node).ok()?.as_whole());
        self.frame.effects = effects;
        whole?
    }

    pub(super) fn leave_innermost(&mut self, node: Node) -> Result<()> {
        let here = std::mem::replace(&mut self.frame.effects.assigned, Assigned::UNREACHED);
        match self.frame.jumps.last_mut() {
            Some(jump) => jump.at_break.join(here),
            None => return self.invalid(node, "this `break` is outside any loop or `switch`"),
        }
        self.emit(node, "break");
        Ok(())
    }

    pub(super) fn go_round(&mut self, node: Node) -> Result<()> {
        match self.frame.jumps.last().map(|jump| &jump.kind) {
            Some(JumpKind::Loop(step)) => {
                self.frame.lines.append(step);
                self.emit(node, "continue");
            }
            Some(JumpKind::Switch(Some(flag))) => {
                self.emit(node, &format!("{} = true", flag.text));
                self.emit(node, "break");
            }
            _ => return self.invalid(node, "this `continue` is outside any loop"),
        }
        self.frame.effects.assigned = Assigned::UNREACHED;
        self.spend(node, self.frame.lines.len() / 16)
    }
}
