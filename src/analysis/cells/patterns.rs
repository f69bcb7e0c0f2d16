//! Describes a set of cells briefly, by covering it greedily with cubes.

use rustc_hash::FxHashSet;

use super::{CellSet, Cells, Combine};
use crate::language::model::Spec;

const MAX_PATTERNS: usize = 6;
const MAX_INDEXED: usize = 64;

/// For each level, which slots are allowed.
type Cube = Vec<Vec<bool>>;

/// Patterns that together cover the set, or only part of it if `is_whole` is false.
pub(crate) struct Patterns {
    pub list: Vec<String>,
    pub is_whole: bool,
}

impl Cells {
    /// Such as `type: convex, dir: below|above`. A category that is not named may be anything.
    pub fn patterns(&mut self, spec: &Spec, set: CellSet) -> Patterns {
        self.cover(set, MAX_PATTERNS, |cells, cell, outside| {
            let cube = cells.widened(cell, set, outside);
            let text = cells.describe(spec, &cube);
            (cube, text)
        })
    }

    /// Greedy cover: `widen` expands the first uncovered cell into a cube and describes it, up to
    /// `most` times. The cube must contain no cell outside the set.
    fn cover(
        &mut self,
        set: CellSet,
        most: usize,
        widen: impl Fn(&Self, Cube, CellSet) -> (Cube, String),
    ) -> Patterns {
        let outside = self.diagram.combine(Combine::Without, self.all, set);
        let (mut list, mut left) = (Vec::new(), set);
        while left != CellSet::NONE && list.len() < most {
            let (cube, text) = widen(self, self.first_cell(left), outside);
            let mut covered = CellSet::ALL;
            for (level, allowed) in cube.iter().enumerate().rev() {
                let chosen = self.diagram.choosing(level, |slot| allowed[slot]);
                covered = self.diagram.combine(Combine::Product, chosen, covered);
            }
            left = self.diagram.combine(Combine::Without, left, covered);
            list.push(text);
        }
        Patterns { list, is_whole: left == CellSet::NONE }
    }

    /// Frees `level` unless the cube would then meet `outside`. Returns whether it did.
    fn free(&self, cube: &mut Cube, level: usize, outside: CellSet) -> bool {
        let before = std::mem::replace(&mut cube[level], vec![true; self.diagram.arities[level]]);
        let is_free = !self.meets(cube, outside);
        if !is_free {
            cube[level] = before;
        }
        is_free
    }

    fn first_cell(&self, mut set: CellSet) -> Cube {
        let take = |(level, &arity): (usize, &usize)| {
            let slot = (0..arity)
                .find(|&slot| self.diagram.child(set, level, slot) != CellSet::NONE)
                .unwrap_or(0);
            set = self.diagram.child(set, level, slot);
            (0..arity).map(|each| each == slot).collect()
        };
        self.diagram.arities.iter().enumerate().map(take).collect()
    }

    /// Expands a cube: frees every category that it can, then adds choices that cover more.
    fn widened(&self, mut cube: Cube, set: CellSet, outside: CellSet) -> Cube {
        let mut kept = Vec::new();
        let nodes = self.diagram.reachable(outside).into_iter();
        let matters: FxHashSet<usize> = nodes.map(|node| self.diagram.level(node)).collect();
        let mut levels: Vec<usize> = (0..cube.len()).collect();
        // Free conditional categories first, or one might be kept only to imply its `when`.
        levels.sort_by_key(|&level| !self.levels[level].is_conditional);
        for level in levels {
            let avoided = if matters.contains(&level) { outside } else { CellSet::NONE };
            if !self.free(&mut cube, level, avoided) {
                kept.push(level);
            }
        }
        for level in kept {
            let mut allowed = cube[level].clone();
            for slot in 0..allowed.len() {
                cube[level] = (0..allowed.len()).map(|each| each == slot).collect();
                allowed[slot] |= !self.meets(&cube, outside) && self.meets(&cube, set);
            }
            cube[level] = allowed;
        }
        cube
    }

    fn meets(&self, cube: &Cube, set: CellSet) -> bool {
        let (mut met, mut waiting) = (FxHashSet::from_iter([CellSet::NONE]), vec![set]);
        while let Some(next) = waiting.pop() {
            let level = self.diagram.level(next);
            let Some(allowed) = cube.get(level) else { return next != CellSet::NONE };
            let children = (0..allowed.len())
                .filter(|&slot| allowed[slot])
                .map(|slot| self.diagram.child(next, level, slot));
            waiting.extend(children.filter(|&child| met.insert(child)));
        }
        false
    }

    fn describe(&self, spec: &Spec, cube: &Cube) -> String {
        let mut named: Vec<_> =
            self.levels.iter().zip(cube).filter(|(_, allowed)| allowed.contains(&false)).collect();
        named.sort_by_key(|(level, _)| level.category);
        let parts = named.into_iter().map(|(level, allowed)| {
            let category = &spec.categories[level.category];
            let names = category.choices.iter().map(|choice| choice.name.as_str()).chain(["n/a"]);
            let names: Vec<&str> =
                names.zip(allowed).filter(|(_, allowed)| **allowed).map(|(name, _)| name).collect();
            format!("{}: {}", category.name, names.join("|"))
        });
        let parts: Vec<String> = parts.collect();
        if parts.is_empty() { "any".into() } else { parts.join(", ") }
    }

    /// The notation of Dong, Lau and Lin: each category's choice by number, in the spec's order.
    /// `X` is a category with a `when` that does not apply, or whose every choice is in the set.
    pub fn indexed(&mut self, set: CellSet) -> Patterns {
        let mut patterns = self.cover(set, MAX_INDEXED, |cells, mut cube, outside| {
            for level in (0..cube.len()).filter(|&level| cells.levels[level].is_conditional) {
                cells.free(&mut cube, level, outside);
            }
            let text = cells.index_of(&cube);
            (cube, text)
        });
        patterns.list.sort();
        patterns
    }

    fn index_of(&self, cube: &Cube) -> String {
        let mut marks = vec!["X".to_owned(); self.levels.len()];
        for (level, allowed) in self.levels.iter().zip(cube) {
            let may_not_apply = level.is_conditional && allowed.ends_with(&[true]);
            if !may_not_apply && let Some(choice) = allowed.iter().position(|&allowed| allowed) {
                marks[level.category] = (choice + 1).to_string();
            }
        }
        let has_two_digits = self.levels.iter().any(|level| level.choice_count() > 9);
        format!("P{}", marks.join(if has_two_digits { "." } else { "" }))
    }
}
