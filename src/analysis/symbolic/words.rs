//! String inputs that range over a list of strings, their *words*. Such a variable appears only in
//! equalities with its words, so its conditions are sets of indices and Z3 sees an integer.

use super::{Axis, Node, Term, Terms, Var};
use crate::language::model::{Op, Value};

impl Terms {
    /// The term that code gets when it reads the variable. For a listed string this is a `Select`
    /// chain over its words, so string operations fold on each word.
    pub(super) fn as_read(&mut self, var: Var) -> Term {
        let Axis::Words(words) = self.variables[var].axis.clone() else { return self.var(var) };
        let words = words.iter().rev().map(|word| self.constant(Value::String(word.clone())));
        let words: Vec<Term> = words.collect();
        let table = words[1..].iter().fold(words[0], |rest, &word| {
            let is_word = self.apply(Op::Eq, &[self.var(var), word]);
            self.select(is_word, word, rest)
        });
        self.word_tables.extend((words.len() > 1).then_some((table, var)));
        table
    }

    /// The formula `a == b`, if one side is a listed string input and the other a constant.
    pub(super) fn compare_with_word(&mut self, a: Term, b: Term) -> Option<Term> {
        let (subject, constant) = if self.value(a).is_some() { (b, a) } else { (a, b) };
        let Value::String(word) = self.value(constant)? else { return None };
        let var = match self.node(subject) {
            Node::Var(var) => *var,
            _ => *self.word_tables.get(&subject)?,
        };
        let Axis::Words(words) = &self.variables[var].axis else { return None };
        Some(match words.contains(word) {
            true => self.intern(Node::App(Op::Eq, [self.var(var), constant].into())),
            false => Term::FALSE,
        })
    }

    /// Matches a listed string variable, or its equality with a word. Returns the variable and, for
    /// an equality, the word's index.
    pub fn as_word_test(&self, node: &Node) -> Option<(Var, Option<usize>)> {
        let (subject, word) = match node {
            Node::App(Op::Eq, args) => (self.node(args[0]), self.value(args[1])),
            _ => (node, None),
        };
        let &Node::Var(var) = subject else { return None };
        let axis = Some(&self.variables[var].axis).filter(|it| matches!(it, Axis::Words(_)))?;
        Some((var, word.and_then(|word| Value::Number(axis.position(word)).index())))
    }
}
