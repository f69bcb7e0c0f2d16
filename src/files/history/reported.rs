//! The tests of JUnit reports, and their set-ups. They get their ids once every report is read,
//! since any report can show that one name stands for two tests.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::files::junit::{Case, Report, Suite};
use crate::plan::{Origin, Record, Run, Verdict};

/// A suite's time beyond its tests' is a set-up only from this many nanoseconds, and this share.
const LEAST_SET_UP: u64 = 10_000_000;
const LEAST_SHARE: u64 = 100;

type Records = IndexMap<String, Record, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Reported {
    /// By class and name, and then by the suite or file that they stand in.
    tests: IndexMap<(String, String), Records, FxBuildHasher>,
    /// The positions of the names that some report has in two places.
    ambiguous: FxHashSet<usize>,
    set_ups: Records,
}

/// Tells suites apart, since jest-junit calls many of them `undefined`.
fn place(suite: Option<&Suite>, file: Option<&str>) -> String {
    match (suite.map_or("", |it| &it.name), file) {
        (name, None) => name.to_owned(),
        (name, Some(file)) if ["", "undefined", file].contains(&name) => file.to_owned(),
        (name, Some(file)) => format!("{name} ({file})"),
    }
}

fn id(class: &str, name: &str) -> String {
    match (class, name) {
        ("", id) | (id, "") => id.to_owned(),
        _ if class == name => name.to_owned(),
        _ => format!("{class}::{name}"),
    }
}

impl Reported {
    /// Returns a test that another report of this version ran too.
    pub fn add(&mut self, version: u32, report: Report) -> Option<String> {
        let set_ups = self.add_set_ups(version, &report);
        let (mut places, mut timed, mut repeated) =
            (FxHashMap::default(), FxHashMap::default(), None);
        for Case { origin, verdict, earlier_failures, nanoseconds, suite, .. } in report.cases {
            let place = place(suite.map(|at| &report.suites[at]), origin.file.as_deref());
            let named = self.tests.entry((origin.class.trim().into(), origin.name.trim().into()));
            let name = named.index();
            let placed = named.or_default().entry(place);
            let key = (name, placed.index());
            if *places.entry(name).or_insert(key.1) != key.1 {
                self.ambiguous.insert(name);
            }
            let record = placed.or_default();
            let outer = std::iter::successors(suite, |&at| report.suites[at].parent);
            record.set_ups = outer.filter_map(|at| set_ups[at]).collect();
            let has_run = record.runs.last().is_some_and(|run| run.version == version);
            if has_run && verdict.is_some() && !timed.contains_key(&key) {
                repeated.get_or_insert_with(|| id(origin.class.trim(), origin.name.trim()));
            }
            record.origin = Some(Box::new(origin));
            if verdict.is_none() && earlier_failures == 0 {
                record.skip = Some(Run::new(version, Verdict::Unknown, nanoseconds));
                continue;
            }
            let attempts = std::iter::repeat_n(Verdict::Failed, earlier_failures).chain(verdict);
            record.runs.extend(attempts.map(|verdict| Run::new(version, verdict, None)));
            // Cases with one name, such as parameterised ones, run together, so their times add up.
            let time: &mut Option<u64> = timed.entry(key).or_default();
            *time = time.iter().copied().chain(nanoseconds).reduce(u64::saturating_add);
        }
        for ((name, place), time) in timed {
            if let Some(last) = self.tests[name][place].runs.last_mut() {
                *last = Run::new(version, last.verdict, time);
            }
        }
        repeated
    }

    /// For each of the report's suites, the position of its set-up if it has one.
    fn add_set_ups(&mut self, version: u32, report: &Report) -> Vec<Option<u32>> {
        let files: FxHashMap<_, _> =
            report.cases.iter().map(|it| (it.suite, it.origin.file.as_deref())).collect();
        let set_up = |(at, suite): (usize, &Suite)| {
            let whole = suite.nanoseconds.filter(|_| !suite.is_pytest())?;
            let own = whole.saturating_sub(suite.inner_nanoseconds);
            let name = place(Some(suite), files.get(&Some(at)).copied().flatten());
            let counts = own >= LEAST_SET_UP.max(whole / LEAST_SHARE) && suite.has_timed_tests;
            let entry =
                (counts || self.set_ups.contains_key(&name)).then(|| self.set_ups.entry(name))?;
            let position = entry.index() as u32;
            entry.or_default().runs.push(Run::new(version, Verdict::Passed, Some(own)));
            Some(position)
        };
        report.suites.iter().enumerate().map(set_up).collect()
    }

    /// Adds the tests to those of the tables, and gives the set-ups.
    pub fn finish(self, tests: &mut Records) -> Records {
        // What all tests of several classes share is the runner's own start, which no plan can save.
        let records = || self.tests.values().flat_map(|places| places.values());
        let is_shared = |set_up: &u32| records().all(|record| record.set_ups.contains(set_up));
        let first = records().next().filter(|_| !self.tests.keys().map(|it| &it.0).all_equal());
        let shared = first.iter().flat_map(|it| it.set_ups.clone()).filter(is_shared).collect_vec();
        for (at, ((class, name), places)) in self.tests.into_iter().enumerate() {
            let is_another =
                |known: &Origin| (known.class.trim(), known.name.trim()) != (&class, &name);
            let mut id = id(&class, &name);
            // To nextest, `a::b` with `c` and `a` with `b::c` are two tests.
            if tests.get(&id).and_then(|known| known.origin.as_deref()).is_some_and(is_another) {
                id = format!("{class} {name}").trim().to_owned();
            }
            for (place, mut record) in places {
                let is_ambiguous = self.ambiguous.contains(&at);
                if let Some(origin) = record.origin.as_mut().filter(|it| it.file.is_none()) {
                    origin.file = Some(place.clone()).filter(|place| is_script(place));
                }
                let own = tests
                    .entry(if is_ambiguous { format!("{place}::{id}") } else { id.clone() })
                    .or_default();
                record.set_ups.retain(|set_up| !shared.contains(set_up));
                own.runs.append(&mut record.runs);
                own.skip = own.skip.into_iter().chain(record.skip).max_by_key(|skip| skip.version);
                (own.origin, own.set_ups) = (record.origin, record.set_ups);
            }
        }
        self.set_ups
    }
}

/// Whether a suite's name is that of a JavaScript or TypeScript file, as with Vitest.
fn is_script(name: &str) -> bool {
    let endings = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
    name.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending))
}
