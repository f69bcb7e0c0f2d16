//! The chance that each old test lands in each new subdomain, and that any does.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_ratio::Relaxed;

use super::overlap::Meeting;
use crate::model::Number;

/// The expected number of new tests is summed to this many binary places.
const SUM_PLACES: usize = 128;

/// An exact probability. The fraction is not reduced, as a product of thousands would take long.
#[derive(Clone, Debug)]
pub(crate) struct Chance {
    part: UBig,
    whole: UBig,
}

impl Chance {
    pub fn new(part: impl Into<UBig>, whole: impl Into<UBig>) -> Self {
        Self { part: part.into(), whole: whole.into() }
    }

    pub fn is_certain(&self) -> bool {
        self.part == self.whole
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        (&self.part * &other.whole).cmp(&(&other.part * &self.whole))
    }

    /// The nearest float, but 0 and 1 only where exact.
    pub fn to_f64(&self) -> f64 {
        let nearest =
            Relaxed::from_parts(self.part.clone().into(), self.whole.clone()).to_f64().value();
        if self.part.is_zero() || self.is_certain() {
            nearest
        } else {
            nearest.clamp(f64::MIN_POSITIVE, 1f64.next_down())
        }
    }

    fn complement(&self) -> Self {
        Self::new(&self.whole - &self.part, self.whole.clone())
    }
}

pub(crate) struct Matrix {
    /// For each new subdomain, the rows that meet it, in order.
    pub columns: Vec<Vec<(usize, Chance)>>,
    /// For each new subdomain, the chance that some old test reaches it.
    pub reusability: Vec<Chance>,
}

impl Matrix {
    /// Each row is a set of inputs that has one test, with its number.
    pub fn new<'m, R>(rows: impl Iterator<Item = (usize, R)>, targets: usize) -> Self
    where
        R: IntoIterator<Item = &'m Meeting> + Clone,
    {
        let mut columns = vec![Vec::new(); targets];
        for (row, meetings) in rows {
            let total: UBig = meetings.clone().into_iter().map(|meeting| &meeting.weight).sum();
            for meeting in meetings.into_iter().filter(|meeting| !meeting.weight.is_zero()) {
                let (part, whole) =
                    Number::from_parts(meeting.weight.clone().into(), total.clone()).into_parts();
                meeting.new.iter().for_each(|&new| {
                    columns[new]
                        .push((row, Chance::new(part.clone().into_parts().1, whole.clone())))
                });
            }
        }
        let reusability = columns.iter().map(|column| {
            match column.iter().find(|(_, chance)| chance.is_certain()) {
                Some((_, certain)) => certain.clone(),
                None => all_miss(column).complement(),
            }
        });
        Self { reusability: reusability.collect(), columns }
    }

    /// The lowest reusability. With nothing to reach, all is reached.
    pub fn min(&self) -> Chance {
        self.reusability
            .iter()
            .min_by(|a, b| a.compare(b))
            .cloned()
            .unwrap_or(Chance::new(1u8, 1u8))
    }

    pub fn max(&self) -> Chance {
        self.reusability
            .iter()
            .max_by(|a, b| a.compare(b))
            .cloned()
            .unwrap_or(Chance::new(1u8, 1u8))
    }

    pub fn expected_new_tests(&self) -> f64 {
        let misses = self.reusability.iter().map(Chance::complement);
        let sum: UBig =
            misses.map(|miss| ((miss.part << SUM_PLACES) + &miss.whole - 1u8) / miss.whole).sum();
        Relaxed::from_parts(sum.into(), UBig::ONE << SUM_PLACES).to_f64().value()
    }
}

fn all_miss(entries: &[(usize, Chance)]) -> Chance {
    match entries {
        [] => Chance::new(1u8, 1u8),
        [(_, only)] => only.complement(),
        _ => {
            let (early, late) = entries.split_at(entries.len() / 2);
            let (early, late) = (all_miss(early), all_miss(late));
            Chance::new(early.part * late.part, early.whole * late.whole)
        }
    }
}

impl super::Overlap<'_> {
    /// The old `fault` has no test, so it has no row.
    pub fn matrix(&self) -> Matrix {
        Matrix::new(
            self.rows().filter_map(|row| Some((row[0].old?, row))),
            self.new.subdomains.len(),
        )
    }
}
