//! Where the subdomains of two versions meet, and how much weight lies there.

use std::collections::BTreeMap;

use dashu_int::UBig;

use crate::cells::{CellSet, Cells, Combine, Scale};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::Value;
use crate::partition::Partition;
use crate::progress;
use crate::solver::Study;
use crate::symbolic::Term;

/// The inputs that lie in one old and one new subdomain. `None` is `fault`.
pub(crate) struct Meeting {
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// Its cells, each with the number of pieces that share it.
    pub cells: CellSet,
    pub weight: UBig,
    /// The old and the new leaf of each part of it.
    pub leaves: Vec<(usize, usize)>,
}

pub(crate) struct Overlap<'p> {
    pub old: &'p Partition,
    pub new: &'p Partition,
    /// By old and then new subdomain, faults first.
    pub meetings: Vec<Meeting>,
    /// Whether some cell has several pieces, which are then taken to weigh the same.
    pub is_cut: bool,
    pub scale: Scale,
}

impl<'p> Overlap<'p> {
    pub fn new(
        study: &mut Study,
        cells: &mut Cells,
        old: &'p Partition,
        new: &'p Partition,
        limit: usize,
    ) -> Result<Self> {
        progress::begin("intersecting subdomains", Some(old.tree.leaves.len()));
        let (mut found, mut count) = (BTreeMap::<_, (CellSet, Vec<_>)>::new(), 0);
        let names = [old, new].map(|partition| &study.spec.versions[partition.version].name);
        old.tree.walk(&mut study.domain(), &mut study.solver, &mut |old_leaf, region, solver| {
            progress::advance(1);
            new.tree.walk(region, solver, &mut |new_leaf, region, solver| {
                let subdomains = (old.tree.leaves[old_leaf].subdomain, new.tree.leaves[new_leaf].subdomain);
                let ((set, leaves), more) = (found.entry(subdomains).or_insert((CellSet::NONE, Vec::new())), cells.meeting(solver, region));
                *set = cells.diagram.combine(Combine::Union, *set, more);
                leaves.push((old_leaf, new_leaf));
                count += 1;
                if count <= limit {
                    return Ok(());
                }
                let message = format!("the subdomains of {} and {} meet in more than {limit} places, which is the limit", names[0], names[1]);
                Err(Diagnostic::error(message).help("use `--minimal`, or raise `--max-subdomains`").into())
            })
        })?;
        progress::begin("weighing", Some(found.len()));
        let sets: Vec<CellSet> = found.values().map(|(set, _)| *set).collect();
        let sharing = cells.diagram.combine_all(Combine::Sum, &sets);
        let mut scale = cells.scale(sharing);
        let weigh = |((old, new), (set, leaves))| {
            progress::advance(1);
            let shared = cells.diagram.combine(Combine::Product, set, sharing);
            Meeting { old, new, cells: shared, weight: scale.weigh(&cells.diagram, shared), leaves }
        };
        let meetings = found.into_iter().map(weigh).collect();
        let is_cut = cells.diagram.counts(sharing).iter().any(|&count| count > 1);
        Ok(Self { old, new, meetings, is_cut, scale })
    }

    /// The meetings of each old subdomain, `fault` first.
    pub fn rows(&self) -> impl Iterator<Item = &[Meeting]> {
        self.meetings.chunk_by(|a, b| a.old == b.old)
    }

    /// That the inputs lie in both leaves.
    pub fn path(&self, study: &mut Study, (old, new): (usize, usize)) -> Term {
        study.terms().and(self.old.tree.leaves[old].path, self.new.tree.leaves[new].path)
    }

    /// An input of each meeting, replayed in both versions.
    pub fn examples(&self, study: &mut Study, meetings: &[&Meeting]) -> Result<Vec<Vec<Value>>> {
        progress::begin("choosing examples", Some(meetings.len()));
        let mut domain = study.domain();
        let example = |meeting: &&Meeting| {
            progress::advance(1);
            let path = self.path(study, meeting.leaves[0]);
            domain.find(&mut study.solver, path).map_err(|_| study.lost())
        };
        let examples: Vec<Vec<Value>> = meetings.iter().map(example).collect::<Result<_>>()?;
        let claims = examples.iter().map(Vec::as_slice).zip(meetings);
        self.old.confirm(
            study,
            claims.clone().map(|(inputs, meeting)| (inputs, meeting.old)).collect(),
        )?;
        self.new.confirm(study, claims.map(|(inputs, meeting)| (inputs, meeting.new)).collect())?;
        Ok(examples)
    }
}
