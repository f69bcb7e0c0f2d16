//! `pdt cells`: how the categories divide the domain.

use std::sync::Arc;

use crate::analysis::combinations::{Design, MAX_FRAMES, Row, Strength, too_many};
use crate::commands::Analysis;
use crate::diagnostic::Result;
use crate::report::{CategorySummary, CellsReport, ChoiceSummary};

impl Analysis<'_> {
    /// Counts the cells.
    pub fn cells(&mut self) -> Result<CellsReport> {
        let spec = self.spec;
        let (design, wants_list) =
            (Design::new(spec, &*self.categories()?, Strength::All)?, self.options.frames);
        let (prover, cells) = self.with_cells()?;
        let frames = design.count_frames(|passes| cells.count_where(passes));
        if wants_list && frames > MAX_FRAMES.into() {
            return Err(too_many().into());
        }
        let (domain, names) = (prover.domain(), spec.categories.iter());
        let names: Vec<Vec<Arc<str>>> =
            names.map(|it| it.choices.iter().map(|it| it.name.as_str().into()).collect()).collect();
        let named = |row: Row| {
            names.iter().zip(row).map(|(names, slot)| names.get(slot as usize).cloned()).collect()
        };
        let list = wants_list.then(|| design.frames(&mut prover.solver, domain)).transpose()?;
        let categories = spec.categories.iter().zip(cells.choices()).map(|(category, figures)| {
            let choices = category.choices.iter().zip(figures).map(|(choice, (share, count))| {
                ChoiceSummary {
                    name: choice.name.clone(),
                    condition: choice
                        .test
                        .as_ref()
                        .map_or("otherwise".into(), |test| test.text.clone()),
                    marks: [("invalid", choice.is_invalid), ("once", choice.is_once)]
                        .into_iter()
                        .filter(|it| it.1)
                        .map(|it| it.0)
                        .collect(),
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
            frames: frames.to_string(),
            list: list.map(|rows| rows.into_iter().map(named).collect()),
            impossible: cells.impossible().to_string(),
            undecided_because: prover.doubts(),
            complete: prover.is_complete(),
        })
    }
}
