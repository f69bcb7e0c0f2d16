//! True bounds from inexact multipliers.
//!
//! Adding any non-negative multiples of the rows to the objective bounds it, however they were
//! found. Only the rounding of that one sum has to be allowed for.

/// The sum of the terms is at least `least`.
pub(super) struct Row {
    pub terms: Vec<(usize, f64)>,
    pub least: f64,
}

/// No solution scores above `bound`, less `|reduced|` for each free variable set against its sign.
#[derive(Clone)]
pub(super) struct Certificate {
    pub bound: f64,
    pub reduced: Vec<f64>,
}

/// Bounds the objective, given as `reduced`, by adding these multiples of the rows to it.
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
    // No term passes through more roundings than this, those of the input included.
    let roundings = (2 * used + reduced.len() + 16) as f64;
    Certificate { bound: bound + roundings * f64::EPSILON * size, reduced }
}
