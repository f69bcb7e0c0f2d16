//! A best-effort survey of subdomains and reuse between all the versions shown, under one
//! criterion.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::analysis::partition::{Limits, Partition, subdomain_id};
use crate::analysis::reuse::Pair;
use crate::commands::Analysis;
use crate::commands::steps::partitions::AnyPartition;
use crate::commands::steps::reusing::Depth;
use crate::diagnostic::Result;
use crate::language::model::{DecisionId, Observer, Seen};
use crate::render::html::{MAX_GRID, MAX_SIDE_GRID, mentioned_in_flow, mentioned_in_matrix};
use crate::report::page::{Answer, ListedSubdomain, Listing, Survey, SurveyedPair};
use crate::report::{PairReuse, Place, Values};

/// The limits for a partition that the user did not request.
const CHEAP: Limits = Limits { subdomains: 2_000, solver_questions: Some(2_000) };
/// The limit on both partitions' sizes, summed over all pairs that the user did not request.
const PAIR_ALLOWANCE: usize = 20_000;

#[derive(Default)]
struct Path(IndexSet<(DecisionId, bool)>);

impl Observer<'_> for Path {
    fn decided(&mut self, decision: DecisionId, _conditions: &[Seen], outcome: bool) {
        self.0.insert((decision, outcome));
    }
}

impl Analysis<'_> {
    /// `answer` holds the reuse of the `asked` pair, if that could be worked out.
    pub(crate) fn survey(
        &mut self,
        shown: &[usize],
        asked: Option<Pair>,
        answer: Option<&Answer>,
    ) -> Result<Survey> {
        let change = answer.and_then(Answer::change);
        let known = asked.zip(change.and_then(|change| change.reuse.pairs.first()));
        let mut pairs: Vec<SurveyedPair> =
            Vec::from_iter(known.map(|(Pair { old, new }, reuse)| SurveyedPair {
                old,
                new,
                reuse: reuse.clone(),
            }));
        let asked_limit = self.options.max_subdomains;
        self.options.max_subdomains = Some(self.max_subdomains().min(CHEAP.subdomains));
        let limits = Limits { subdomains: self.max_subdomains(), ..CHEAP };
        let partitions: Vec<AnyPartition> = shown
            .iter()
            .filter_map(|&version| self.partitions.get_if_cheap(&mut self.prover, version, limits))
            .collect();
        self.add_pairs(&partitions, &mut pairs);
        self.options.max_subdomains = asked_limit;

        let mut listings = Vec::new();
        for partition in &partitions {
            let version = partition.version();
            let mut wanted = BTreeSet::new();
            let mut want = |pair: Pair, [old, new]: [Vec<&str>; 2]| {
                let own = [(pair.old, old), (pair.new, new)].into_iter();
                let ids = own.filter(|(of, _)| *of == version).flat_map(|(_, ids)| ids);
                wanted.extend(ids.map(str::to_owned));
            };
            for &SurveyedPair { old, new, ref reuse } in &pairs {
                want(Pair { old, new }, mentioned_in_matrix(reuse));
            }
            if let Some((pair, change)) = asked.zip(change) {
                want(pair, mentioned_in_flow(change));
            }
            let is_asked =
                answer.is_some() && asked.is_none_or(|it| [it.old, it.new].contains(&version));
            match self.listing(&**partition, &wanted, is_asked) {
                // The page then says that the solver gave up, and shows the rest.
                Err(error) if error.is_undecided() => {}
                listing => listings.push(listing?),
            }
        }
        Ok(Survey { metric: self.criterion(), listings, pairs })
    }

    /// Adds the reuse of other pairs while the allowance lasts: closest versions first, and of
    /// those the latest.
    fn add_pairs(&mut self, partitions: &[AnyPartition], pairs: &mut Vec<SurveyedPair>) {
        let mut open = Vec::new();
        for (old, new) in
            partitions.iter().flat_map(|old| partitions.iter().map(move |new| (old, new)))
        {
            let pair = Pair { old: old.version(), new: new.version() };
            let is_known = pairs.iter().any(|known| (known.old, known.new) == (pair.old, pair.new));
            if pair.old != pair.new && !is_known {
                open.push((pair, old.count() + new.count()));
            }
        }
        open.sort_by_key(|(Pair { old, new }, _)| {
            (old.abs_diff(*new), old > new, usize::MAX - new)
        });
        let mut allowance = PAIR_ALLOWANCE;
        for (pair, size) in open {
            // Once the solver has given up, each further pair could cost another timeout.
            if size > allowance || !self.prover.is_complete() {
                continue;
            }
            allowance -= size;
            let found = self.reuse_if_cheap(pair).ok();
            pairs.extend(found.map(|reuse| SurveyedPair { old: pair.old, new: pair.new, reuse }));
        }
    }

    fn reuse_if_cheap(&mut self, pair: Pair) -> Result<PairReuse> {
        let sides = self.sides(pair)?;
        let intersections = self.intersections(&sides, Depth::CHEAP)?;
        Ok(self.reuse_matrix(&sides, &intersections, Depth::CHEAP, None)?.0)
    }

    fn listing(
        &mut self,
        partition: &dyn Partition,
        wanted: &BTreeSet<String>,
        is_asked: bool,
    ) -> Result<Listing> {
        let (spec, version, total) = (self.spec, partition.version(), partition.count());
        let decisions = &spec.versions[version].program.decisions;
        let (mut subdomains, most) = (Vec::new(), if is_asked { MAX_GRID } else { MAX_SIDE_GRID });
        for (at, example) in partition.examples(&mut self.prover)?.iter().enumerate().take(total) {
            let id = subdomain_id(Some(at));
            if at >= most && !wanted.contains(&id) {
                continue;
            }
            let mut path = Path::default();
            spec.run(version, example, &mut path);
            let place = |decision: DecisionId| Place::new(&spec.sources, decisions[decision].span);
            subdomains.push(ListedSubdomain {
                id,
                name: (!self.options.paths).then(|| partition.name(&mut self.prover, at)),
                condition: partition.condition(&mut self.prover, Some(at)),
                example: Values::of_inputs(spec, example),
                path: path.0.into_iter().map(|(step, outcome)| (place(step), outcome)).collect(),
            });
        }
        Ok(Listing { version, total, subdomains })
    }
}
