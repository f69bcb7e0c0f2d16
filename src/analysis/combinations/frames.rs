//! Frames: every way to take one choice from each category that applies.

use std::ops::ControlFlow;

use super::{Design, Family, Literal, Row};
use crate::analysis::solver::{Region, Solver, Verdict};
use crate::diagnostic::{Diagnostic, Result};
use crate::progress;

pub(crate) const MAX_FRAMES: usize = 500_000;

/// Called with a frame, or with the start of one and the verdict that ends it there.
type Visit<'v> = &'v mut dyn FnMut(&[u32], Verdict, &mut Region, &mut Solver) -> ControlFlow<()>;

impl Design {
    /// Walks the frames that meet a region, in the spec's order.
    pub(super) fn walk(
        &self,
        family: Family,
        (region, solver): (&mut Region, &mut Solver),
        row: &mut Row,
        visit: Visit,
    ) -> ControlFlow<()> {
        let category = row.len();
        let Some(slots) = self.slots.get(category) else {
            return visit(row, Verdict::Yes, region, solver);
        };
        let is_open = |&slot: &usize| match family.filter(|own| own.0 == category) {
            Some(own) => own.1 == slot,
            None => self.choice((category, slot)).is_none_or(|choice| !choice.is_marked()),
        };
        for slot in (0..slots.len()).filter(is_open) {
            row.push(slot as u32);
            let below = region.with(solver, slots[slot], |region, solver| {
                crate::deep(|| self.walk(family, (region, solver), row, visit))
            });
            below.unwrap_or_else(|verdict| visit(row, verdict, region, solver))?;
            row.pop();
        }
        ControlFlow::Continue(())
    }

    /// The frames of a family, within the region of its tests. `ended` sees each start of a frame
    /// that is not known to have any.
    pub(super) fn frames_of(
        &self,
        family: Family,
        (region, solver): (&mut Region, &mut Solver),
        ended: &mut dyn FnMut(Vec<Literal>, Verdict),
    ) -> Result<Vec<Row>> {
        if self.is_single(family) {
            let (unmarked, mut region) = (self.unmarked(&mut solver.terms, family), region.clone());
            solver.best_effort(|solver| region.add(solver, unmarked));
            let inputs = region.example(solver);
            return Ok(vec![self.row_at(&solver.terms, &inputs)]);
        }
        progress::begin("listing frames", None);
        let mut frames = Vec::new();
        let flow =
            self.walk(family, (region, solver), &mut Vec::new(), &mut |row, verdict, _, _| {
                match verdict {
                    Verdict::Yes => frames.push(row.to_vec()),
                    _ => {
                        ended(row.iter().map(|&slot| slot as usize).enumerate().collect(), verdict)
                    }
                }
                if frames.len() > MAX_FRAMES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        if flow.is_break() { Err(too_many().into()) } else { Ok(frames) }
    }

    /// Every frame that meets the domain: those of marked choices first.
    pub fn frames(&self, solver: &mut Solver, domain: Region) -> Result<Vec<Row>> {
        let (domain, mut frames) = (Ok(domain), Vec::new());
        for family in self.marked().map(Some).chain([None]) {
            if let Ok(mut region) = self.region_of(family, solver, &domain) {
                frames.extend(self.frames_of(family, (&mut region, solver), &mut |_, _| ())?);
            }
        }
        Ok(frames)
    }

    /// The number of frames, given a count of the cells whose every slot passes a test.
    pub fn count_frames(
        &self,
        mut cells: impl FnMut(&dyn Fn(Literal) -> bool) -> dashu_int::UBig,
    ) -> dashu_int::UBig {
        let of_family = |family: Family| {
            let barred: Vec<Literal> = if self.is_single(family) {
                self.barred(family).collect()
            } else {
                self.marked().collect()
            };
            let count = cells(&|it| {
                family.filter(|own| own.0 == it.0).map_or(!barred.contains(&it), |own| own == it)
            });
            if self.is_single(family) { count.min(1u8.into()) } else { count }
        };
        self.families().map(of_family).sum()
    }
}

pub(crate) fn too_many() -> Diagnostic {
    Diagnostic::error("the spec has over 500,000 frames")
        .help("mark choices `once`, or combine them with `--strength 2` or 3")
}
