//! `pdt partition`: the subdomains of each version.

use crate::analysis::partition::subdomain_id;
use crate::analysis::solver::Verdict;
use crate::commands::{Analysis, Notation};
use crate::diagnostic::Result;
use crate::progress;
use crate::report::{PartitionReport, Subdomain, Values, VersionPartition};

impl Analysis<'_> {
    /// Lists a version's subdomains.
    pub fn partition(&mut self, version: &str) -> Result<PartitionReport> {
        self.partition_each(&[version])
    }

    /// Lists the subdomains of several versions, or of all if none is named.
    pub fn partition_each(&mut self, versions: &[&str]) -> Result<PartitionReport> {
        let versions: &Vec<usize> = &match versions {
            [] => (0..=self.spec.find_version(None)?).collect(),
            named => named.iter().map(|name| self.version(name)).collect::<Result<_>>()?,
        };
        let notation = self.options.notation;
        let partitions = versions
            .iter()
            .map(|&version| self.version_partition(version, notation))
            .collect::<Result<_>>()?;
        self.warn_of_cuts(versions)?;
        Ok(PartitionReport {
            partitions,
            undecided_because: self.doubts(),
            complete: self.prover.is_complete(),
        })
    }

    fn version_partition(
        &mut self,
        version: usize,
        notation: Notation,
    ) -> Result<VersionPartition> {
        let partition = self.subdomains(version)?;
        let (spec, is_named) = (self.spec, !self.options.paths);
        let (prover, cells) = self.with_cells()?;
        let examples = partition.examples(prover)?;
        let sets = partition.cells(prover, cells)?;
        progress::begin("describing subdomains", Some(examples.len()));
        let describe = |(at, (example, set)): (usize, (&Vec<_>, _))| {
            progress::advance(1);
            let subdomain = Some(at).filter(|&at| at < partition.count());
            let mut patterns = if notation == Notation::Index {
                cells.indexed(set)
            } else {
                cells.patterns(spec, set)
            };
            patterns.list.extend((!patterns.is_whole).then(|| "…".into()));
            Subdomain {
                id: subdomain_id(subdomain),
                name: subdomain.filter(|_| is_named).map(|at| partition.name(prover, at)),
                cells: cells.count(set).to_string(),
                example: Values::of_inputs(spec, example),
                condition: partition.condition(prover, subdomain),
                patterns: patterns.list,
            }
        };
        let mut subdomains: Vec<Subdomain> =
            examples.iter().zip(sets).enumerate().map(describe).collect();
        let fault = subdomains.split_off(partition.count()).pop();
        let program = &spec.versions[version].program;

        Ok(VersionPartition {
            version: self.name(version),
            metric: self.criterion(),
            decisions: program.counted_decisions().count(),
            conditions: program.condition_count(),
            overlapping: match partition.overlaps(&mut self.prover) {
                Verdict::Unknown => None,
                verdict => Some(verdict == Verdict::Yes),
            },
            subdomains,
            fault,
        })
    }
}
