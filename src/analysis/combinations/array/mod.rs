//! Covering arrays with constraints, on numbers alone.
//!
//! A row gives each *factor* a value. Rows are built greedily, and then removed one by one while a
//! tabu search with tuple weights covers what each leaves open. The constraints are not known in
//! advance: a [`Judge`] rejects a row with a small *nogood*, which later rows avoid. The work is
//! counted in steps and not by the clock, so the result is the same on every run.

mod greedy;
mod nogoods;
mod search;
mod tuples;

use self::nogoods::Nogoods;
pub(super) use tuples::Tuples;

/// A factor and its value.
pub(crate) type Literal = (usize, usize);

/// A value for each factor, and then the number of the draft that the row is tied to, from 1, or 0.
pub(crate) type Row = Vec<u32>;

/// Why a row cannot be.
pub(super) enum Refusal {
    /// It is proved that no row holds all of these.
    Impossible(Vec<Literal>),
    /// These were not found together, which proves nothing of other rows.
    NotFound(Vec<Literal>),
}

pub(super) trait Judge {
    fn check(&mut self, row: &Row) -> Result<(), Refusal>;

    /// A valid row with all of `wanted`, and as much of `row` as fits, tied to the same draft.
    fn mend(&mut self, row: &Row, wanted: &[Literal]) -> Result<Row, Refusal>;

    /// Whether the time limit has passed.
    fn is_late(&self) -> bool;
}

pub(super) struct Array<'j> {
    pub tuples: Tuples,
    pub rows: Vec<Row>,
    /// What is proved impossible, each with the number of goals that it ruled out.
    pub impossible: Vec<(Vec<Literal>, usize)>,
    /// The goals that the judge could not settle.
    pub undecided: Vec<Vec<Literal>>,
    nogoods: Nogoods,
    judge: &'j mut dyn Judge,
    rng: fastrand::Rng,
}

impl<'j> Array<'j> {
    pub fn new(tuples: Tuples, judge: &'j mut dyn Judge, seed: u64) -> Self {
        let (nogoods, rng) = (Nogoods::new(&tuples.arities), fastrand::Rng::with_seed(seed));
        Self {
            tuples,
            rows: Vec::new(),
            impossible: Vec::new(),
            undecided: Vec::new(),
            nogoods,
            judge,
            rng,
        }
    }

    /// Keeps a value out of rows, unless a goal can be met in no other way.
    pub fn avoid(&mut self, literal: Literal) {
        self.nogoods.add(vec![literal]);
    }

    fn learn(&mut self, refusal: Refusal) {
        match refusal {
            Refusal::NotFound(literals) => self.nogoods.add(literals),
            Refusal::Impossible(literals) => {
                let count = self.tuples.retire(&literals);
                self.impossible.extend((count > 0).then(|| (literals.clone(), count)));
                self.nogoods.add(literals);
            }
        }
    }

    /// Where it loses no goal, gives each factor the first value of its list.
    pub fn prefer(&mut self, favourites: &[Vec<usize>]) {
        if favourites.iter().all(Vec::is_empty) {
            return;
        }
        self.tuples.link(|_, _| true);
        for row in &mut self.rows {
            for (factor, values) in favourites.iter().enumerate() {
                let own = row[factor] as usize;
                for &value in values.iter().take_while(|&&value| value != own) {
                    let mut changed = row.clone();
                    changed[factor] = value as u32;
                    if self.tuples.score(row, (factor, value)) == 0
                        && self.judge.check(&changed).is_ok()
                    {
                        self.tuples.set(row, (factor, value));
                        break;
                    }
                }
            }
        }
    }
}
