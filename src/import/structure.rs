//! Turns labels into regions, so that every `goto` leaves or restarts a region around it.
//!
//! A `goto` into a nested block finds no such region, and is refused when it is lowered.

use super::tree::{Node, Stmt, StmtKind};

/// Handles the labels among `statements` themselves. Nested lists are already done.
pub(super) fn structured(statements: Vec<Stmt>) -> Vec<Stmt> {
    let mut done = Vec::new();
    let mut rest = statements.into_iter();
    while let Some(statement) = rest.next() {
        let StmtKind::Label(label) = statement.kind else {
            done.push(statement);
            continue;
        };
        let region = |restarts, body| Stmt {
            kind: StmtKind::Region { label: label.clone(), restarts, body },
            at: statement.at,
        };
        if let Some(first) = done.iter().position(|earlier| jumps_to(earlier, &label)) {
            let body = done.split_off(first);
            done.push(region(false, body));
        }
        let length = loop_length(&label, rest.as_slice());
        if length > 0 {
            done.push(region(true, structured(rest.by_ref().take(length).collect())));
        }
    }
    done
}

/// How many of the statements after a label are needed to hold each jump back to it, or to a label
/// among them.
fn loop_length(label: &str, after: &[Stmt]) -> usize {
    let reach =
        |label: &str| after.iter().rposition(|it| jumps_to(it, label)).map_or(0, |at| at + 1);
    let (mut length, mut at) = (reach(label), 0);
    while at < length {
        if let StmtKind::Label(inner) = &after[at].kind {
            length = length.max(reach(inner));
        }
        at += 1;
    }
    length
}

fn jumps_to(statement: &Stmt, label: &str) -> bool {
    Node::Stmt(statement).descendants().any(
        |node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Goto(own), .. }) if own == label),
    )
}
