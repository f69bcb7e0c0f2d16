//! Sets of values that no row holds together, and changes to a row that keep clear of them.

use super::{Literal, Row};

/// How many values a repair may try.
const MAX_TRIES: u32 = 60;

pub(super) struct Nogoods {
    arities: Vec<usize>,
    all: Vec<Vec<Literal>>,
    /// For each factor and value, the nogoods that hold it.
    holding: Vec<Vec<Vec<u32>>>,
    /// How many nogoods have been looked at.
    pub work: usize,
}

impl Nogoods {
    pub fn new(arities: &[usize]) -> Self {
        let holding = arities.iter().map(|&arity| vec![Vec::new(); arity]).collect();
        Self { arities: arities.to_vec(), all: Vec::new(), holding, work: 0 }
    }

    pub fn add(&mut self, literals: Vec<Literal>) {
        for &(factor, value) in literals.iter().filter(|it| it.0 < self.arities.len()) {
            self.holding[factor][value].push(self.all.len() as u32);
        }
        self.all.push(literals);
    }

    /// A nogood that the row holds, and that involves this factor.
    pub fn broken(&mut self, row: &Row, factor: usize) -> Option<usize> {
        let near = &self.holding[factor][row[factor] as usize];
        self.work += near.len();
        let holds = |&(factor, value): &Literal| row[factor] as usize == value;
        near.iter().map(|&id| id as usize).find(|&id| self.all[id].iter().all(holds))
    }

    /// Gives the row these values, and changes others that are not `locked` until it holds no
    /// nogood. `before` gets the former value of each factor involved. On failure nothing changes.
    pub fn assign(
        &mut self,
        row: &mut Row,
        literals: &[Literal],
        locked: &[bool],
        before: &mut Vec<Literal>,
        rng: &mut fastrand::Rng,
    ) -> bool {
        before.clear();
        before.extend(
            literals
                .iter()
                .map(|&(at, value)| (at, std::mem::replace(&mut row[at], value as u32) as usize)),
        );
        let is_clear = self.repair(row, locked, before, 0, &mut { MAX_TRIES }, rng);
        if !is_clear {
            before.iter().for_each(|&(factor, value)| row[factor] = value as u32);
        }
        is_clear
    }

    fn repair(
        &mut self,
        row: &mut Row,
        locked: &[bool],
        before: &mut Vec<Literal>,
        from: usize,
        tries: &mut u32,
        rng: &mut fastrand::Rng,
    ) -> bool {
        let Some((at, id)) =
            (from..before.len()).find_map(|at| Some((at, self.broken(row, before[at].0)?)))
        else {
            return true;
        };
        let (size, turn) = (self.all[id].len(), rng.usize(..1 << 20));
        for place in 0..size {
            let (factor, own) = self.all[id][(place + turn) % size];
            if locked.get(factor) != Some(&false) || before.iter().any(|it| it.0 == factor) {
                continue;
            }
            let arity = self.arities[factor];
            before.push((factor, own));
            for value in (0..arity).map(|step| (step + turn / size) % arity).filter(|&it| it != own)
            {
                let Some(left) = tries.checked_sub(1) else { break };
                (*tries, row[factor]) = (left, value as u32);
                if self.repair(row, locked, before, at, tries, rng) {
                    return true;
                }
            }
            before.pop();
            row[factor] = own as u32;
        }
        false
    }
}
