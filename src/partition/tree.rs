//! The domain as a tree of yes-or-no questions, each leaf of which has one trace.

use crate::diagnostic::Result;
use crate::solver::{Region, Solver};
use crate::symbolic::{Ending, Term};

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// Where to go if the test is true, and where if false.
    Fork {
        test: Term,
        sides: [usize; 2],
    },
    Leaf(usize),
    Undecided,
}

pub(crate) struct Leaf {
    /// The answers that lead here.
    pub path: Term,
    /// `None` if its inputs fault.
    pub subdomain: Option<usize>,
    /// The version's result, simplified for these inputs. `None` if they fault.
    pub ending: Option<Ending>,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// The root is last.
    pub(super) nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
}

type Visit<'a> = dyn FnMut(usize, &mut Region, &mut Solver) -> Result<()> + 'a;

impl Tree {
    /// Visits each leaf that meets the region, with the part of the region that lies in it.
    pub fn walk(&self, region: &mut Region, solver: &mut Solver, visit: &mut Visit) -> Result<()> {
        self.descend(self.nodes.len() - 1, region, solver, visit)
    }

    fn descend(
        &self,
        mut at: usize,
        region: &mut Region,
        solver: &mut Solver,
        visit: &mut Visit,
    ) -> Result<()> {
        loop {
            let (test, sides) = match self.nodes[at] {
                Node::Leaf(leaf) => return visit(leaf, region, solver),
                Node::Undecided => return Ok(()),
                Node::Fork { test, sides } => (test, sides),
            };
            if let Some(value) = region.settles(&mut solver.terms, test) {
                at = sides[usize::from(!value)];
                continue;
            }
            for (value, side) in [true, false].into_iter().zip(sides) {
                if matches!(self.nodes[side], Node::Undecided) {
                    continue;
                }
                let answer = solver.terms.is(test, value);
                let below = region.with(solver, answer, |region, solver| {
                    crate::deep(|| self.descend(side, region, solver, visit))
                });
                below.unwrap_or(Ok(()))?;
            }
            return Ok(());
        }
    }
}
