//! The obvious way to work out reuse: ask one Z3 solver about each cell.

use std::collections::BTreeMap;

use z3::ast::{Bool, Int};
use z3::{SatResult, Solver};

/// Prints the lowest reusability for [`crate::workloads::categories`]. With no categories, that is
/// the cost of starting Z3 and asking it one question.
pub fn ask_about_each_cell(categories: usize) {
    let solver = Solver::new();
    let inputs: Vec<Int> = (0..categories.max(1) as u32).map(Int::new_const).collect();
    let choices: Vec<[Bool; 3]> = inputs.iter().map(|x| [x.lt(0), x.eq(0), x.gt(0)]).collect();
    let mut cells = BTreeMap::<usize, BTreeMap<usize, f64>>::new();
    for cell in 0..3usize.pow(categories as u32) {
        let chosen =
            choices.iter().zip(0..).map(|(choices, at)| choices[cell / 3usize.pow(at) % 3].clone());
        if solver.check_assumptions(&chosen.collect::<Vec<_>>()) == SatResult::Sat
            && let Some(model) = solver.get_model()
        {
            let values: Vec<i64> =
                inputs.iter().filter_map(|x| model.eval(x, true)?.as_i64()).collect();
            let [old, new] =
                [false, true].map(|is_new| crate::workloads::subdomain_of(&values, is_new));
            *cells.entry(old).or_default().entry(new).or_default() += 1.0;
        }
    }
    let mut misses = BTreeMap::<usize, f64>::new();
    for row in cells.values() {
        let total: f64 = row.values().sum();
        row.iter()
            .for_each(|(&new, count)| *misses.entry(new).or_insert(1.0) *= 1.0 - count / total);
    }
    println!("{}", 1.0 - misses.into_values().fold(0.0, f64::max));
}
