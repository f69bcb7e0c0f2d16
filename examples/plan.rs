//! Prints the riskiest tests that fit half an hour, from the history of the planning paper.

use std::path::Path;

fn main() -> Result<(), pdt::Error> {
    let history = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/table1.history.csv");
    let mut options = pdt::PlanOptions::new("30min".parse()?);
    options.worth = pdt::Worth::Risk;
    options.next = true;
    let (plan, warnings) = pdt::plan(None, &[&history], &options)?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));
    for test in &plan.selected {
        println!("{} takes {} {}: {}", test.id, test.cost, plan.unit, test.reason);
    }
    Ok(())
}
