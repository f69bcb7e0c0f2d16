//! Prerequisites inferred from a history: i requires j if j ran in every version in which i ran.
//!
//! The relation can be quadratic in size, so only its transitive reduction is kept. Tests that
//! always ran together form a group, linked in a cycle; a group is linked to another only where no
//! third lies between them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Candidate, History, Record};
use crate::diagnostic::{Diagnostic, Result};

/// The most 64-bit words that the bitsets and the ties may take: 512 MB.
const MOST_WORDS: usize = 1 << 26;

#[derive(Clone, Debug, Default)]
pub(crate) struct CoOccurrence {
    /// `(i, j)`: i requires j.
    pub ties: Vec<(u32, u32)>,
    /// For each test, the approximate cost of it and all that it requires; 0 if it never ran.
    pub tied_costs: Vec<f64>,
}

/// A sparse bitset of groups: each non-zero word, with its index.
type Groups = Vec<(usize, u64)>;

fn members(groups: &Groups) -> impl Iterator<Item = usize> {
    groups.iter().flat_map(|&(position, word)| {
        let rests = std::iter::successors(Some(word), |rest| {
            Some(rest & (rest - 1)).filter(|&rest| rest != 0)
        });
        rests.map(move |rest| position * 64 + rest.trailing_zeros() as usize)
    })
}

/// Infers prerequisites from the first `versions` of a history. `advance` is called with the number
/// of tests just finished, to report progress.
pub(crate) fn co_occurrence(
    tests: &[Candidate],
    history: &History,
    versions: usize,
    advance: fn(usize),
) -> Result<CoOccurrence> {
    let groups = groups(tests, history, versions);
    let width = groups.len().div_ceil(64);
    let mut words_used = within_limit(width * versions)?;
    let mut ran_in = vec![0u64; words_used];
    for (group, versions) in groups.keys().enumerate() {
        for &version in versions {
            ran_in[version as usize * width + group / 64] |= 1 << (group % 64);
        }
    }
    let cost_of = |group: &Vec<u32>| -> f64 {
        group.iter().map(|&test| tests[test as usize].cost.to_f64().value()).sum()
    };
    let costs: Vec<f64> = groups.values().map(cost_of).collect();
    let mut found = CoOccurrence { ties: Vec::new(), tied_costs: vec![0.0; tests.len()] };
    // For each group so far, the groups that ran whenever it did, itself included.
    let mut required: Vec<Groups> = Vec::with_capacity(groups.len());
    for (group, (versions, own)) in groups.iter().enumerate() {
        let mut always: Groups = (0..=group / 64).map(|position| (position, u64::MAX)).collect();
        for &version in versions {
            always.retain_mut(|(position, word)| {
                *word &= ran_in[version as usize * width + *position];
                *word != 0
            });
        }
        always.shrink_to_fit();
        let others: Vec<usize> = members(&always).filter(|&other| other != group).collect();
        let mut implied = vec![0u64; width];
        for &other in others.iter().rev() {
            if implied[other / 64] >> (other % 64) & 1 == 0 {
                found.ties.push((own[0], groups[other][0]));
                required[other].iter().for_each(|&(position, word)| implied[position] |= word);
            }
        }
        if own.len() > 1 {
            found.ties.extend(own.iter().copied().zip(own.iter().copied().cycle().skip(1)));
        }
        let tied_cost = members(&always).map(|other| costs[other]).sum();
        own.iter().for_each(|&test| found.tied_costs[test as usize] = tied_cost);
        words_used += 2 * always.len();
        // A tie counts as 8 words, since the knapsack copies it several times.
        within_limit(words_used + 8 * found.ties.len())?;
        required.push(always);
        advance(own.len());
    }
    found.ties.sort_unstable();
    Ok(found)
}

/// Groups the tests that ran by the versions they ran in. Groups with the most versions come first,
/// so a group can require only earlier ones.
fn groups(
    tests: &[Candidate],
    history: &History,
    versions: usize,
) -> IndexMap<Vec<u32>, Vec<u32>, FxBuildHasher> {
    let mut groups: IndexMap<Vec<u32>, Vec<u32>, _> = IndexMap::default();
    for (index, test) in (0..).zip(tests) {
        let ran = history.tests.get(&test.id).into_iter().flat_map(Record::versions);
        let ran: Vec<u32> = ran.take_while(|&version| (version as usize) < versions).collect();
        if !ran.is_empty() {
            groups.entry(ran).or_default().push(index);
        }
    }
    groups.sort_by(|a, _, b, _| b.len().cmp(&a.len()));
    groups
}

fn within_limit(words: usize) -> Result<usize> {
    if words <= MOST_WORDS {
        return Ok(words);
    }
    Err(Diagnostic::error("co-occurrence in this history passes its memory limit of 512 MB")
        .help("plan fewer tests, or state the prerequisites in a `requires` column")
        .into())
}
