//! Splits old subdomains until one test from each is sure to reach every new subdomain.

use super::incidence::Sample;
use super::{Chance, Incidence, Matrix};
use crate::analysis::partition::{Inputs, Partition, subdomain_id};
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::diagnostic::Result;
use crate::language::model::Value;
use crate::progress;

/// A subdomain of the refined partition.
pub(crate) struct Part {
    /// The old subdomain that it lies in. `None` is `fault`.
    pub parent: Option<usize>,
    /// Its number within the parent, from 1. `None` if the parent was not split.
    pub number: Option<usize>,
    /// The new subdomain that it was carved out for.
    pub lies_in: Option<usize>,
    pub example: Inputs,
    /// The new subdomains that it meets, of those in the matrix.
    pub meets: Vec<Option<usize>>,
}

impl Part {
    pub fn id(&self) -> String {
        let parent = subdomain_id(self.parent);
        self.number.map_or(parent.clone(), |number| format!("{parent}-{number}"))
    }
}

pub(crate) struct Refinement {
    pub parts: Vec<Part>,
    /// The lowest reusability of a new subdomain, from these parts.
    pub min: Chance,
}

impl Incidence<'_> {
    /// A subdomain that is not split takes one of `tests` as its example where it can. Other
    /// examples lie near one of `starts`.
    pub fn refine(
        &mut self,
        prover: &mut Prover,
        before: &Matrix,
        tests: &[Vec<Value>],
        starts: &[Vec<Value>],
    ) -> Result<Refinement> {
        let (rows, mut min) = (self.old.count(), Chance::new(1u8, 1u8));
        // For each row and then for `fault`, the columns to carve out of it.
        let mut carved = vec![Vec::new(); rows + 1];
        for (column, reusability) in
            before.reusability.iter().enumerate().filter(|it| !it.1.is_certain())
        {
            let entries = before.columns[column].iter();
            let met = entries.filter(|(row, _)| self.intersection[*row].contains(column));
            let faults = || self.old.run(prover.spec, &self.new.list[column].witness).lies_in(None);
            match Matrix::likeliest(met).or_else(|| faults().then_some(rows)) {
                Some(row) => carved[row].push(column),
                None if reusability.compare(&min).is_lt() => min = reusability.clone(),
                None => {}
            }
        }
        let mut examples: Vec<Option<Inputs>> = vec![None; rows];
        for inputs in tests.iter().rev().map(|inputs| Inputs::from(&inputs[..])) {
            let landing = self.old.run(prover.spec, &inputs);
            landing.subdomains().for_each(|row| examples[row] = Some(inputs.clone()));
        }
        progress::begin("splitting subdomains", Some(carved.len()));
        let mut parts = Vec::new();
        for (row, columns) in carved.iter().enumerate() {
            progress::advance(1);
            let parent = Some(row).filter(|&row| row < rows);
            match parent.filter(|_| columns.is_empty()) {
                Some(row) => parts.push(self.unsplit(prover, row, examples[row].take(), starts)?),
                None => parts.extend(self.split(prover, parent, columns, starts)?),
            }
        }
        Ok(Refinement { parts, min })
    }

    fn unsplit(
        &self,
        prover: &mut Prover,
        row: usize,
        example: Option<Inputs>,
        starts: &[Vec<Value>],
    ) -> Result<Part> {
        let example = match example {
            Some(example) => example,
            None => {
                let region = Self::region(prover, self.terms[0][row], &self.old.list[row].witness)?;
                self.example(prover, &region, Some(row), starts)?
            }
        };
        let meets = self.rows[row].iter().map(|&(column, _)| Some(column)).collect();
        Ok(Part { parent: Some(row), number: None, lies_in: None, example, meets })
    }

    /// Splits `parent` into its intersection with each of the columns, and a remainder.
    fn split(
        &mut self,
        prover: &mut Prover,
        parent: Option<usize>,
        columns: &[usize],
        starts: &[Vec<Value>],
    ) -> Result<Vec<Part>> {
        let whole = self.old.term(prover, parent);
        let in_parent =
            |sample: &Sample| parent.map_or(sample.old.is_empty(), |row| sample.lies_in(row));
        let mut pieces = Vec::new();
        for &column in columns {
            let known = self.samples.iter().find(|it| in_parent(it) && it.new.contains(column));
            let witness = known.ok_or_else(|| prover.lost())?.inputs.clone();
            let term = prover.terms().and(whole, self.terms[1][column]);
            pieces.push((Some(column), Self::region(prover, term, &witness)?));
        }
        if let Some(row) = parent {
            let mut rest = Self::region(prover, whole, &self.old.list[row].witness)?;
            let is_left =
                |it: &&Sample| in_parent(it) && !columns.iter().any(|&at| it.new.contains(at));
            self.samples.iter().find(is_left).into_iter().for_each(|it| rest.move_to(&it.inputs));
            let carved = prover.terms().any(columns.iter().map(|&column| self.terms[1][column]));
            let elsewhere = prover.terms().not(carved);
            let verdict = prover.solver.best_effort(|solver| rest.add(solver, elsewhere));
            pieces.extend((verdict == Verdict::Yes).then_some((None, rest)));
        }
        let mut parts = Vec::new();
        for (column, mut region) in pieces {
            let example = self.example(prover, &region, parent, starts)?;
            let landing = self.new.run(prover.spec, &example);
            prover.confirm(&example, column.is_none() || landing.lies_in(column))?;
            let of_parent = parent.iter().flat_map(|&row| &self.rows[row]).map(|&(other, _)| other);
            let others = of_parent
                .filter(|&it| Some(it) != column && (column.is_some() || !columns.contains(&it)));
            let (mut others, open): (Vec<usize>, Vec<usize>) =
                others.partition(|&it| landing.lies_in(Some(it)));
            others.extend(self.not_missed(prover, &mut region, open)?);
            others.sort_unstable();
            let meets = column.into_iter().chain(others).map(Some).collect();
            parts.push(Part {
                parent,
                number: Some(parts.len() + 1),
                lies_in: column,
                example,
                meets,
            });
        }
        Ok(parts)
    }

    fn example(
        &self,
        prover: &mut Prover,
        region: &Region,
        parent: Option<usize>,
        starts: &[Vec<Value>],
    ) -> Result<Inputs> {
        let example = region.example_near(&mut prover.solver, starts);
        self.old.confirm(prover, vec![(&example, parent)]).map(|()| example.into())
    }
}
