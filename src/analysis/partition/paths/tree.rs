//! The domain as a binary decision tree. All inputs of a leaf have the same trace.

use crate::analysis::solver::{Region, Solver};
use crate::analysis::symbolic::{Ending, Term};
use crate::diagnostic::Result;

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
    /// The path condition: the conjunction of the branches from the root.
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

type Visit<'a, Leaves> = dyn FnMut(Leaves, &mut Region, &mut Solver) -> Result<()> + 'a;

impl Tree {
    /// Visits each leaf that meets the region, with the part of the region that lies in it.
    pub fn walk(
        &self,
        region: &mut Region,
        solver: &mut Solver,
        visit: &mut Visit<usize>,
    ) -> Result<()> {
        Self::walk_together([self], region, solver, &mut |[leaf], region, solver| {
            visit(leaf, region, solver)
        })
    }

    /// As [`Self::walk`], for each choice of one leaf from every tree. The first tree sets the
    /// order.
    pub fn walk_together<const N: usize>(
        trees: [&Self; N],
        region: &mut Region,
        solver: &mut Solver,
        visit: &mut Visit<[usize; N]>,
    ) -> Result<()> {
        descend(trees, trees.map(|tree| tree.nodes.len() - 1), region, solver, visit)
    }

    /// Descends from `at` past every fork that the region decides without a search.
    fn settle(&self, mut at: usize, region: &Region, solver: &mut Solver) -> usize {
        while let Node::Fork { test, sides } = self.nodes[at]
            && let Some(value) = region.settles(&mut solver.terms, test)
        {
            at = sides[usize::from(!value)];
        }
        at
    }
}

/// Descends all trees together, so that no subregion has to start again from a root.
fn descend<const N: usize>(
    trees: [&Tree; N],
    nodes: [usize; N],
    region: &mut Region,
    solver: &mut Solver,
    visit: &mut Visit<[usize; N]>,
) -> Result<()> {
    let mut nodes = std::array::from_fn(|which| trees[which].settle(nodes[which], region, solver));
    let mut leaves = [0; N];
    for (which, tree) in trees.into_iter().enumerate() {
        match tree.nodes[nodes[which]] {
            Node::Leaf(leaf) => leaves[which] = leaf,
            Node::Undecided => return Ok(()),
            Node::Fork { test, sides } => {
                for (value, side) in [true, false].into_iter().zip(sides) {
                    if matches!(tree.nodes[side], Node::Undecided) {
                        continue;
                    }
                    nodes[which] = side;
                    let answer = solver.terms.is(test, value);
                    let below = region.with(solver, answer, |region, solver| {
                        crate::deep(|| descend(trees, nodes, region, solver, visit))
                    });
                    below.unwrap_or(Ok(()))?;
                }
                return Ok(());
            }
        }
    }
    visit(leaves, region, solver)
}
