//! A dual simplex method for variables between 0 and 1, warm-started from the previous solve.
//!
//! It works in floating point, but correctness does not depend on its accuracy: the bound that it
//! returns is computed separately, by `certify`.

use std::borrow::Cow;

use super::certificate::{Certificate, Row, certify};
use super::inverse::{Inverse, Ordered};
use crate::plan::knapsack::Deadline;

const TOLERANCE: f64 = 1e-8;
/// The inverse then takes up to 130 MB.
const MOST_TIGHT_ROWS: usize = 4000;
/// How many of the largest violations are compared by steepest-edge pricing.
const SHORTLIST: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Entity {
    Variable(usize),
    Row(usize),
}

/// A violated bound or row, with its expression in terms of the tight rows.
struct Violation {
    entity: Entity,
    /// -1 for a variable above its upper limit, else 1.
    sign: f64,
    amount: f64,
    combined: Vec<f64>,
}

pub(super) struct Simplex {
    pub fixed: Vec<Option<bool>>,
    pub values: Vec<f64>,
    objective: Vec<f64>,
    /// The largest magnitude of an objective coefficient, and at least 1.
    scale: f64,
    rows: Vec<Row>,
    columns: Vec<Vec<(usize, f64)>>,
    /// Each row's left side minus its `least`, which is negative if it is violated.
    surplus: Vec<f64>,
    multipliers: Vec<f64>,
    reduced: Vec<f64>,
    basic: Ordered,
    tight: Ordered,
    inverse: Inverse,
}

impl Simplex {
    /// Sets up the maximisation of `objective`, scaling each row's coefficients to at most 1.
    pub fn new(objective: Vec<f64>, mut rows: Vec<Row>) -> Self {
        let variables = objective.len();
        let mut columns = vec![Vec::new(); variables];
        for (index, row) in rows.iter_mut().enumerate() {
            let largest = row.terms.iter().fold(1.0, |most: f64, term| most.max(term.1.abs()));
            row.least /= largest;
            for (variable, value) in &mut row.terms {
                *value /= largest;
                columns[*variable].push((index, *value));
            }
        }
        let mut simplex = Self {
            fixed: vec![None; variables],
            values: vec![0.0; variables],
            scale: objective.iter().fold(1.0, |most, term| most.max(term.abs())),
            surplus: Vec::new(),
            multipliers: Vec::new(),
            reduced: Vec::new(),
            basic: Ordered::new(0),
            tight: Ordered::new(0),
            inverse: Inverse::default(),
            objective,
            rows,
            columns,
        };
        simplex.start_afresh();
        simplex
    }

    fn start_afresh(&mut self) {
        self.basic = Ordered::new(self.values.len());
        self.tight = Ordered::new(self.rows.len());
        self.inverse = Inverse::default();
        self.values.fill(0.0);
        self.surplus = self.rows.iter().map(|row| -row.least).collect();
        self.multipliers = vec![0.0; self.rows.len()];
        self.reduced = self.perturbed(&self.objective);
    }

    /// Perturbs the costs slightly, to break the ties that make a degenerate program stall.
    fn perturbed(&self, terms: &[f64]) -> Vec<f64> {
        let nudge = |index: usize| (1.0 + (index as f64 * 0.618_034).fract()) * 1e-8 * self.scale;
        terms.iter().enumerate().map(|(index, term)| term - nudge(index)).collect()
    }

    /// Solves for the current `fixed`, but stops early once the bound is below `wanted`.
    pub fn solve(&mut self, wanted: f64, deadline: Deadline) -> Certificate {
        for variable in 0..self.values.len() {
            if self.basic.position[variable].is_none() {
                let is_high = self.fixed[variable].unwrap_or(self.reduced[variable] > 0.0);
                self.move_to(variable, f64::from(is_high));
            }
        }
        let mut is_stuck = true;
        for round in 0..1000 + 5 * (self.values.len() + self.rows.len()) {
            self.settle();
            let score: f64 = self.objective.iter().zip(&self.values).map(|(c, x)| c * x).sum();
            let is_cut_off = score < wanted && self.certificate().bound < wanted;
            let is_spent =
                self.tight.members.len() > MOST_TIGHT_ROWS || round % 16 == 15 && deadline.passed();
            let Some(violation) =
                (!is_cut_off && !is_spent).then(|| self.worst_violation()).flatten()
            else {
                is_stuck = false;
                break;
            };
            if !self.pivot(&violation) {
                if self.is_contradiction(&violation) {
                    return Certificate { bound: f64::NEG_INFINITY, reduced: Vec::new() };
                }
                break;
            }
        }
        let certificate = self.certificate();
        self.reduced = self.perturbed(&certificate.reduced);
        let is_accurate = |&variable: &usize| self.reduced[variable].abs() < 1e-6 * self.scale;
        if is_stuck || !self.basic.members.iter().all(is_accurate) {
            self.start_afresh();
        }
        certificate
    }

    fn move_to(&mut self, variable: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.values[variable], value);
        if change != 0.0 {
            self.columns[variable]
                .iter()
                .for_each(|&(row, term)| self.surplus[row] += term * change);
        }
    }

    /// Moves the basic variables so that the tight rows hold exactly.
    fn settle(&mut self) {
        let surpluses = self.tight.members.iter().map(|&row| self.surplus[row]).enumerate();
        let surpluses: Vec<_> = surpluses.filter(|(_, surplus)| surplus.abs() > 1e-11).collect();
        for (line, change) in self.inverse.times(&surpluses).into_iter().enumerate() {
            let variable = self.basic.members[line];
            self.move_to(variable, self.values[variable] - change);
        }
    }

    fn worst_violation(&self) -> Option<Violation> {
        let mut broken = Vec::new();
        for &variable in &self.basic.members {
            let (low, high) = self.fixed[variable].map_or((0.0, 1.0), |at| (at.into(), at.into()));
            let value = self.values[variable];
            let (amount, sign) =
                if value < low { (low - value, 1.0) } else { (value - high, -1.0) };
            if amount > TOLERANCE {
                broken.push((amount, Entity::Variable(variable), sign));
            }
        }
        for (row, &surplus) in self.surplus.iter().enumerate() {
            if surplus < -TOLERANCE && self.tight.position[row].is_none() {
                broken.push((-surplus, Entity::Row(row), 1.0));
            }
        }
        if broken.len() > SHORTLIST {
            broken.select_nth_unstable_by(SHORTLIST, |a, b| b.0.total_cmp(&a.0));
            broken.truncate(SHORTLIST);
        }
        let weighed = broken.into_iter().map(|(amount, entity, sign)| {
            let combined = self.inverse.combine(self.basic.locate(&self.terms(entity, sign)));
            let length = 1.0 + combined.iter().map(|entry| entry * entry).sum::<f64>();
            (amount * amount / length, Violation { entity, sign, amount, combined })
        });
        weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, violation)| violation)
    }

    fn terms(&self, entity: Entity, sign: f64) -> Cow<'_, [(usize, f64)]> {
        match entity {
            Entity::Variable(variable) => vec![(variable, sign)].into(),
            Entity::Row(row) => self.rows[row].terms[..].into(),
        }
    }

    /// One dual pivot, which makes the violated constraint tight. False if nothing can enter the
    /// basis, which suggests that the program is infeasible.
    fn pivot(&mut self, violation: &Violation) -> bool {
        let mut slopes = vec![0.0; self.values.len()];
        self.terms(violation.entity, violation.sign)
            .iter()
            .for_each(|&(at, term)| slopes[at] = term);
        for (&row, &share) in self.tight.members.iter().zip(&violation.combined) {
            if share.abs() > 1e-13 {
                self.rows[row].terms.iter().for_each(|&(at, term)| slopes[at] -= share * term);
            }
        }
        let Some((step, entering, flipped)) = self.choose_entering(violation, &slopes) else {
            return false;
        };
        self.reduced.iter_mut().zip(&slopes).for_each(|(reduced, slope)| *reduced += step * slope);
        for (&row, share) in self.tight.members.iter().zip(&violation.combined) {
            self.multipliers[row] -= step * share;
        }
        flipped
            .into_iter()
            .for_each(|variable| self.move_to(variable, 1.0 - self.values[variable]));
        let line = match violation.entity {
            Entity::Variable(variable) => {
                self.move_to(variable, self.fixed[variable].unwrap_or(violation.sign < 0.0).into());
                self.basic.position[variable].unwrap_or(0)
            }
            Entity::Row(row) => {
                self.multipliers[row] = step;
                self.tight.push(row);
                self.inverse.grow(violation.combined.clone());
                self.basic.members.len()
            }
        };
        match entering {
            Entity::Variable(variable) => {
                let column: Vec<_> = self.tight.locate(&self.columns[variable]).collect();
                self.inverse.replace(line, &self.inverse.times(&column));
                self.basic.push(variable);
            }
            Entity::Row(row) => {
                let at = self.tight.position[row].unwrap_or(0);
                self.multipliers[row] = 0.0;
                self.inverse.shrink(line, at);
                self.tight.swap_remove(at);
            }
        }
        if let Entity::Variable(_) = violation.entity {
            self.basic.swap_remove(line);
        }
        true
    }

    /// The bound-flipping ratio test. Returns the length of the dual step, what enters the basis,
    /// and the variables that flip to their other bound.
    fn choose_entering(
        &self,
        violation: &Violation,
        slopes: &[f64],
    ) -> Option<(f64, Entity, Vec<usize>)> {
        let mut stops = Vec::new();
        for (variable, &slope) in slopes.iter().enumerate() {
            let help = if self.values[variable] == 0.0 { slope } else { -slope };
            if help > 1e-9
                && self.fixed[variable].is_none()
                && self.basic.position[variable].is_none()
            {
                stops.push((
                    (-self.reduced[variable] / slope).max(0.0),
                    help,
                    Entity::Variable(variable),
                ));
            }
        }
        for (&row, &share) in self.tight.members.iter().zip(&violation.combined) {
            if share > 1e-9 {
                stops.push(((self.multipliers[row] / share).max(0.0), share, Entity::Row(row)));
            }
        }
        let mut amount = violation.amount;
        let mut flipped = Vec::new();
        let mut sorted = 0;
        for next in 0..stops.len() {
            // The step seldom passes many breakpoints, so they are sorted in growing batches.
            if next == sorted {
                sorted = (4 * sorted + 4).min(stops.len());
                stops[next..].select_nth_unstable_by(sorted - next - 1, |a, b| a.0.total_cmp(&b.0));
                stops[next..sorted].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            }
            match stops[next] {
                (_, help, Entity::Variable(variable)) if amount - help > TOLERANCE => {
                    amount -= help;
                    flipped.push(variable);
                }
                (step, _, entity) => return Some((step, entity, flipped)),
            }
        }
        None
    }

    fn certificate(&self) -> Certificate {
        let multipliers = self.tight.members.iter().map(|&row| (row, self.multipliers[row]));
        certify(&self.rows, &self.fixed, self.objective.clone(), multipliers)
    }

    /// Whether the violated constraint and the tight rows give a Farkas proof of infeasibility.
    fn is_contradiction(&self, violation: &Violation) -> bool {
        let own = if let Entity::Row(row) = violation.entity { Some((row, 1.0)) } else { None };
        let others =
            self.tight.members.iter().zip(&violation.combined).map(|(&row, share)| (row, -share));
        let no_objective = vec![0.0; self.values.len()];
        certify(&self.rows, &self.fixed, no_objective, others.chain(own)).bound < 0.0
    }
}
