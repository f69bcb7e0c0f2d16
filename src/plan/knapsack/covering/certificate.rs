//! Safe bounds from inexact dual multipliers.
//!
//! By weak duality, any non-negative multipliers give a valid Lagrangian bound, however they were
//! found. Only the floating-point error of computing that bound has to be allowed for.

/// A constraint: the sum of the `(variable, coefficient)` terms is at least `least`.
pub(super) struct Row {
    pub terms: Vec<(usize, f64)>,
    pub least: f64,
}

/// An upper bound on the score, with the reduced costs. Setting a free variable against the sign of
/// its reduced cost lowers the bound by that cost's magnitude.
#[derive(Clone)]
pub(super) struct Certificate {
    pub bound: f64,
    pub reduced: Vec<f64>,
}

/// The Lagrangian bound for these multipliers. `reduced` is passed in as the objective.
pub(super) fn certify(
    rows: &[Row],
    fixed: &[Option<bool>],
    mut reduced: Vec<f64>,
    multipliers: impl Iterator<Item = (usize, f64)>,
) -> Certificate {
    let (mut bound, mut size) = (0.0, reduced.iter().map(|term| term.abs()).sum::<f64>());
    let mut used = 0;
    for (row, multiplier) in multipliers.filter(|&(_, m)| m > 0.0 && m < 1e100) {
        let Row { terms, least } = &rows[row];
        used += 1;
        bound -= multiplier * least;
        size += multiplier * least.abs();
        for &(variable, term) in terms {
            reduced[variable] += multiplier * term;
            size += multiplier * term.abs();
        }
    }
    for (&reduced, fixed) in reduced.iter().zip(fixed) {
        bound += if fixed.unwrap_or(reduced > 0.0) { reduced } else { 0.0 };
    }
    // An upper bound on the roundings that any term goes through, including those of the input.
    let roundings = (2 * used + reduced.len() + 16) as f64;
    Certificate { bound: bound + roundings * f64::EPSILON * size, reduced }
}
