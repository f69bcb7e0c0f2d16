//! Each test's worth and cost, from what the suite states and the history shows.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::nearness::{Names, Near};
use super::risk::Prior;
use super::{CostUnit, Evidence, History, Record, Run, Urgency, Verdict, home, total};
use crate::language::model::{Number, power_of_ten};

/// A duration this many times the others is taken for a hang.
const HANG: u64 = 10;
/// How many of a test's latest durations decide its cost.
pub(super) const RECENT_DURATIONS: usize = 5;

/// The planning columns of one test's row in a suite.
#[derive(Clone, Debug, Default)]
pub(crate) struct SuiteEntry {
    pub id: String,
    pub cost: Option<Number>,
    pub worth: Option<Number>,
    pub requires: Vec<u32>,
    pub must_run: bool,
}

/// How a history gives a test its worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Worth {
    /// The number of versions since the test last ran.
    Staleness,
    /// The estimated chance that the test fails, from earlier versions only.
    Risk,
}

pub(crate) struct Pricing<'a> {
    pub worth: Worth,
    /// Whether the version being planned comes after the history's last.
    pub next: bool,
    pub default_cost: Option<Number>,
    pub unit: CostUnit,
    /// The paths that this version changes.
    pub changed: &'a [String],
}

/// Where a test's worth comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Basis {
    #[default]
    Stated,
    /// There is no stated worth and no history, so the worth is 1.
    Equal,
    LastRan(u32),
    NeverRan,
    /// A risk, estimated from the earlier versions.
    Risk,
    /// It cannot run on this version.
    Unusable,
    /// It is no test, but what the tests of a file or a class need first.
    SetUp,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub id: String,
    pub worth: Number,
    pub basis: Basis,
    pub cost: Number,
    /// Whether neither the suite nor the history has a cost for it.
    pub cost_assumed: bool,
    pub requires: Vec<u32>,
    pub must_run: bool,
    /// Its runs before the version being planned.
    pub evidence: Evidence,
    /// How many versions it has sat out.
    pub idle: u32,
    pub urgency: Option<Urgency>,
    /// The changed paths that its name is near, and that it has failed with.
    pub near: [Option<u32>; 2],
    /// Its position as the tests were listed, and that of the first test of its file or class.
    pub listed: u32,
    pub first_of_home: u32,
}

impl Candidate {
    pub(super) fn weigh_evidence(&mut self, evidence: Evidence, version: u32) {
        (self.evidence, self.idle) = (evidence, evidence.idle(version));
        self.urgency = match (evidence.is_listed, evidence.is_failing, self.idle) {
            (false, ..) => Some(Urgency::New),
            (_, true, 0) => Some(Urgency::Failed),
            (_, true, _) => Some(Urgency::FailedEarlier),
            _ => None,
        };
    }
}

/// One candidate for each of `tests`, in order, and then one for each set-up that they need.
pub(crate) fn candidates(
    tests: Vec<SuiteEntry>,
    history: Option<&History>,
    pricing: &Pricing,
) -> Vec<Candidate> {
    let records: Vec<Option<&Record>> = tests.iter().map(|it| history?.tests.get(&it.id)).collect();
    let recorded = |record: &Record| match record.standing_skip().filter(|_| record.cost.is_none())
    {
        Some(skip) => Some(in_unit(skip.nanoseconds().unwrap_or(0).into(), &pricing.unit)),
        None => recorded_cost(record, &record.runs, &pricing.unit),
    };
    let costs =
        tests.iter().zip(&records).map(|(test, it)| test.cost.clone().or_else(|| recorded((*it)?)));
    let costs: Vec<Option<Number>> = costs.collect();
    let assumed = assumed_cost(costs.iter(), pricing.default_cost.as_ref());
    let homes = tests
        .iter()
        .zip(&records)
        .map(|(test, it)| home(&test.id, it.and_then(|it| it.origin.as_deref())));
    let (homes, mut firsts): (Vec<_>, _) = (homes.collect(), FxHashMap::default());
    let first = |(listed, home): (u32, &Option<&str>)| {
        home.map_or(listed, |it| *firsts.entry(it.to_owned()).or_insert(listed))
    };
    let firsts: Vec<u32> = (0..).zip(&homes).map(first).collect();
    let version = history.map_or(0, |it| it.versions.len() + usize::from(pricing.next) - 1) as u32;
    let near = history.filter(|_| !pricing.changed.is_empty()).map(|history| {
        let names = Names::new(tests.iter().map(|test| &*test.id).zip(homes));
        near_change(&names, &records, (history, version), pricing.changed)
    });
    let settle = |(listed, (test, cost)): (usize, (SuiteEntry, Option<Number>))| {
        let (worth, basis) = match (test.worth, history, pricing.worth) {
            (Some(worth), ..) => (worth, Basis::Stated),
            (None, None, _) => (Number::ONE, Basis::Equal),
            (None, Some(_), Worth::Staleness) => staleness(records[listed], version),
            (None, Some(_), Worth::Risk) => (Number::ZERO, Basis::Risk),
        };
        let mut candidate = Candidate {
            id: test.id,
            worth,
            basis,
            cost_assumed: cost.is_none(),
            cost: cost.unwrap_or_else(|| assumed.clone()),
            requires: test.requires,
            must_run: test.must_run,
            listed: listed as u32,
            first_of_home: firsts[listed],
            ..Candidate::default()
        };
        if history.is_some() {
            candidate.weigh_evidence(evidence(records[listed], version), version);
        }
        candidate
    };
    let mut all: Vec<Candidate> = tests.into_iter().zip(costs).enumerate().map(settle).collect();
    let Some(history) = history else { return all };
    if pricing.worth == Worth::Risk {
        let known: Vec<Evidence> =
            history.tests.values().map(|it| evidence(Some(it), version)).collect();
        estimate_risks(&mut all, &known, version, |test| near.as_ref().map(|it| it[test]));
    }
    add_set_ups(&mut all, records.into_iter(), (history, u32::MAX), &pricing.unit);
    all
}

fn staleness(record: Option<&Record>, version: u32) -> (Number, Basis) {
    match record.and_then(|record| record.versions().next_back()) {
        Some(last) => ((version - last).into(), Basis::LastRan(last)),
        None => ((version + 1).into(), Basis::NeverRan),
    }
}

fn evidence(record: Option<&Record>, version: u32) -> Evidence {
    let Some(record) = record else { return Evidence::default() };
    let mut evidence = Evidence::default().with(record.runs_before(version));
    // A test whose first run is in the version being planned is new to it.
    evidence.is_listed |= record.runs.is_empty() || record.skip.is_some();
    evidence.is_failing &= record.standing_skip().is_none();
    evidence
}

fn near_change(
    names: &Names,
    records: &[Option<&Record>],
    (history, version): (&History, u32),
    changed: &[String],
) -> Vec<Near> {
    let mut failed = vec![Vec::new(); version as usize];
    for (test, record) in records.iter().enumerate() {
        for run in record.iter().flat_map(|it| it.runs_before(version)) {
            let own: &mut Vec<usize> = &mut failed[run.version as usize];
            own.extend(
                (run.verdict == Verdict::Failed && own.last() != Some(&test)).then_some(test),
            );
        }
    }
    let past = (0..)
        .zip(&failed)
        .filter_map(|(at, failed)| Some((&history.changes.get(&at)?[..], &failed[..])));
    names.near(changed, past)
}

/// Gives its worth to each test whose basis is risk. `known` is the evidence on every test of the
/// history.
pub(super) fn estimate_risks(
    tests: &mut [Candidate],
    known: &[Evidence],
    version: u32,
    near: impl Fn(usize) -> Option<Near>,
) {
    let prior = Prior::new(known.iter(), &total(tests.iter().map(|it| &it.cost)), tests.len());
    for (at, test) in tests.iter_mut().enumerate().filter(|it| it.1.basis == Basis::Risk) {
        let near = near(at).unwrap_or_default();
        test.worth = prior.risk(&test.evidence, &test.cost, version, near.risk);
        test.near = [near.by_name, near.by_failure].map(|path| path.map(|at| at as u32));
    }
}

/// Has each test require its set-ups, at what they cost before `version`.
pub(super) fn add_set_ups<'h>(
    tests: &mut Vec<Candidate>,
    records: impl Iterator<Item = Option<&'h Record>>,
    (history, version): (&History, u32),
    unit: &CostUnit,
) {
    let (count, mut needed) = (tests.len(), IndexSet::new());
    for (test, record) in tests.iter_mut().zip(records) {
        let own = record.iter().flat_map(|it| &it.set_ups);
        test.requires.extend(own.map(|&it| (count + needed.insert_full(it as usize).0) as u32));
    }
    for (listed, at) in (count as u32..).zip(needed) {
        let record = &history.set_ups[at];
        tests.push(Candidate {
            id: history.set_ups.keys()[at].clone(),
            basis: Basis::SetUp,
            cost: recorded_cost(record, record.runs_before(version), unit).unwrap_or_default(),
            listed,
            first_of_home: listed,
            ..Candidate::default()
        });
    }
}

/// The cost of a test that has none: `default`, else the median of the known `costs`, else 1.
pub(super) fn assumed_cost<'a>(
    costs: impl Iterator<Item = &'a Option<Number>> + Clone,
    default: Option<&Number>,
) -> Number {
    let is_needed = costs.clone().any(Option::is_none);
    let usual = || is_needed.then(|| median(costs.flatten().cloned().collect()))?;
    default.cloned().or_else(usual).unwrap_or(Number::ONE)
}

/// The cost that `record` states, or else the median of the latest durations in `runs`. A run that
/// failed far later than any passed is a hang, and does not count.
pub(crate) fn recorded_cost(record: &Record, runs: &[Run], unit: &CostUnit) -> Option<Number> {
    record.cost.clone().or_else(|| {
        let timed = runs.iter().rev().filter_map(|run| Some((run.nanoseconds()?, run.verdict)));
        let mut recent: Vec<(u64, Verdict)> = timed.take(RECENT_DURATIONS).collect();
        let passing = recent.iter().filter(|run| run.1 != Verdict::Failed).map(|run| run.0).max();
        recent.retain(|run| passing.is_none_or(|longest| run.0 / HANG <= longest));
        let nanoseconds = match recent[..] {
            [(a, _), (b, _)] if a.max(b) / HANG > a.min(b) => a.min(b).into(),
            _ => median(recent.iter().map(|run| run.0.into()).collect())?,
        };
        Some(in_unit(nanoseconds, unit))
    })
}

fn in_unit(nanoseconds: Number, unit: &CostUnit) -> Number {
    nanoseconds * power_of_ten(-9) / &unit.seconds
}

fn median(mut numbers: Vec<Number>) -> Option<Number> {
    numbers.sort_unstable();
    let below = numbers.get(numbers.len().checked_sub(1)? / 2)?;
    Some((below + &numbers[numbers.len() / 2]) / Number::from(2))
}
