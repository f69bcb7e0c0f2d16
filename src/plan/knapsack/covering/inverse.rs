//! The inverse of the working basis: the square submatrix of tight rows and basic variables.
//!
//! Most rows of a covering program are slack, so this matrix is far smaller than a full basis.

/// Entries this small are rounding noise, and keeping them would make the matrix dense.
const NOISE: f64 = 1e-13;

/// A line for each basic variable, with an entry for each tight row.
#[derive(Default)]
pub(super) struct Inverse {
    pub lines: Vec<Vec<f64>>,
}

impl Inverse {
    /// The product with a sparse column.
    pub fn times(&self, column: &[(usize, f64)]) -> Vec<f64> {
        let dot = |line: &Vec<f64>| column.iter().map(|&(at, value)| line[at] * value).sum();
        self.lines.iter().map(dot).collect()
    }

    /// The product of a sparse row with this matrix.
    pub fn combine(&self, row: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut sum = vec![0.0; self.lines.len()];
        for (at, factor) in row {
            sum.iter_mut().zip(&self.lines[at]).for_each(|(sum, entry)| *sum += factor * entry);
        }
        sum
    }

    /// Adds a tight row, with its surplus variable as basic. `combined` is `combine` of that row.
    pub fn grow(&mut self, mut combined: Vec<f64>) {
        self.lines.iter_mut().for_each(|line| line.push(0.0));
        combined.push(-1.0);
        self.lines.push(combined);
    }

    /// Pivots a new basic variable into `line`. `product` is `times` of its column.
    pub fn replace(&mut self, line: usize, product: &[f64]) {
        let mut pivot = std::mem::take(&mut self.lines[line]);
        for entry in &mut pivot {
            *entry = if entry.abs() < NOISE { 0.0 } else { *entry / product[line] };
        }
        let used: Vec<_> = (0..pivot.len()).filter(|&at| pivot[at] != 0.0).collect();
        for (other, &factor) in self.lines.iter_mut().zip(product) {
            if factor.abs() < NOISE || other.is_empty() {
                continue;
            }
            if used.len() * 4 < pivot.len() {
                used.iter().for_each(|&at| other[at] -= factor * pivot[at]);
            } else {
                other.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
            }
        }
        self.lines[line] = pivot;
    }

    /// Removes a basic variable and a tight row, each as by `swap_remove`.
    pub fn shrink(&mut self, line: usize, row: usize) {
        self.replace(line, &self.times(&[(row, 1.0)]));
        self.lines.swap_remove(line);
        for line in &mut self.lines {
            line.swap_remove(row);
        }
    }
}

/// The basic variables or the tight rows, in the order that the inverse holds them.
pub(super) struct Ordered {
    pub members: Vec<usize>,
    pub position: Vec<Option<usize>>,
}

impl Ordered {
    pub fn new(indices: usize) -> Self {
        Self { members: Vec::new(), position: vec![None; indices] }
    }

    pub fn push(&mut self, index: usize) {
        self.position[index] = Some(self.members.len());
        self.members.push(index);
    }

    pub fn swap_remove(&mut self, at: usize) {
        self.position[self.members[self.members.len() - 1]] = Some(at);
        self.position[self.members.swap_remove(at)] = None;
    }

    pub fn locate<'a>(
        &'a self,
        terms: &'a [(usize, f64)],
    ) -> impl Iterator<Item = (usize, f64)> + 'a {
        terms.iter().filter_map(|&(index, value)| Some((self.position[index]?, value)))
    }
}
