//! The chance that each old test lands in each new subdomain, and that any does.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_ratio::Relaxed;

use crate::language::model::Number;

/// The expected number of new tests is summed to this many binary places.
const SUM_PLACES: usize = 128;
/// The denominator of an estimated probability.
const ESTIMATE_STEPS: u32 = 1 << 30;
/// The standard deviations on each side of a 95% interval.
const DEVIATIONS: f64 = 1.96;

/// A probability. The fraction is not reduced, since that is slow for a product of thousands.
#[derive(Clone, Debug)]
pub(crate) struct Chance {
    part: UBig,
    whole: UBig,
    /// For an estimate, the ends of its 95% interval.
    pub interval: Option<[f64; 2]>,
}

impl Chance {
    pub fn new(part: impl Into<UBig>, whole: impl Into<UBig>) -> Self {
        Self { part: part.into(), whole: whole.into(), interval: None }
    }

    pub fn reduced(part: UBig, whole: UBig) -> Self {
        let (part, whole) = Number::from_parts(part.into(), whole).into_parts();
        Self::new(part.into_parts().1, whole)
    }

    /// An estimate from a sample proportion, with its Wilson score interval. It is never exactly 0
    /// or 1, which are reserved for proofs.
    pub fn estimate(share: f64, draws: f64) -> Self {
        let spread = DEVIATIONS * DEVIATIONS;
        let (share, interval) = if draws > 0.0 {
            let centre = (share * draws + spread / 2.0) / (draws + spread);
            let variance = share * (1.0 - share) * draws + spread / 4.0;
            let half = DEVIATIONS * variance.sqrt() / (draws + spread);
            (share, [(centre - half).max(0.0), (centre + half).min(1.0)])
        } else {
            (0.5, [0.0, 1.0])
        };
        let steps = ((share * f64::from(ESTIMATE_STEPS)) as u32).clamp(1, ESTIMATE_STEPS - 1);
        let chance = Self::new(steps, ESTIMATE_STEPS);
        let interval = Some([interval[0].min(chance.to_f64()), interval[1].max(chance.to_f64())]);
        Self { interval, ..chance }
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
    /// A column with an entry of probability 1 may omit its other entries.
    pub fn new(columns: Vec<Vec<(usize, Chance)>>) -> Self {
        let reusability = |column: &Vec<(usize, Chance)>| {
            if let Some((_, certain)) = column.iter().find(|(_, chance)| chance.is_certain()) {
                return certain.clone();
            }
            let end = |end: usize| {
                let own = |it: &Chance| it.interval.map_or_else(|| it.to_f64(), |ends| ends[end]);
                1.0 - column.iter().map(|(_, chance)| 1.0 - own(chance)).product::<f64>()
            };
            let is_estimate = column.iter().any(|(_, chance)| chance.interval.is_some());
            Chance {
                interval: is_estimate.then(|| [0, 1].map(end)),
                ..all_miss(column).complement()
            }
        };
        Self { reusability: columns.iter().map(reusability).collect(), columns }
    }

    /// The row with the greatest of these entries; the first, on a tie.
    pub fn likeliest<'a>(entries: impl IntoIterator<Item = &'a (usize, Chance)>) -> Option<usize> {
        entries.into_iter().min_by(|a, b| b.1.compare(&a.1)).map(|&(row, _)| row)
    }

    /// The lowest reusability, or 1 if there are no new subdomains.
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
