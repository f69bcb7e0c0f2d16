//! `pdt cells`: how the categories divide the domain.

use crate::commands::Analysis;
use crate::diagnostic::Result;
use crate::report::{CategorySummary, CellsReport, ChoiceSummary};

impl Analysis<'_> {
    /// Counts the cells.
    pub fn cells(&mut self) -> Result<CellsReport> {
        let spec = self.spec;
        let (prover, cells) = self.with_cells()?;
        let categories = spec.categories.iter().zip(cells.choices()).map(|(category, figures)| {
            let choices = category.choices.iter().zip(figures).map(|(choice, (share, count))| {
                ChoiceSummary {
                    name: choice.name.clone(),
                    condition: choice
                        .test
                        .as_ref()
                        .map_or("otherwise".into(), |test| test.text.clone()),
                    share: share.to_f64().value(),
                    cells: count.to_string(),
                }
            });
            CategorySummary {
                name: category.name.clone(),
                when: category.when.as_ref().map(|when| when.text.clone()),
                choices: choices.collect(),
            }
        });

        Ok(CellsReport {
            categories: categories.collect(),
            cells: cells.count(cells.all).to_string(),
            impossible: cells.impossible().to_string(),
            undecided_because: prover.doubts(),
            complete: prover.is_complete(),
        })
    }
}
