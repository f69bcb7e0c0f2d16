//! One random spec, what running every input shows of it, and the way to ask `pdt` the same.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::common::Folder;
use crate::goals::{Criterion, View, evaluations};
use crate::interpreter::{End, Run, holds, run};
use crate::tree::{Category, Spec};
use crate::{random_spec, text};

pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// A position in [`Case::domain`].
pub type Point = usize;
/// The choice in each category that applies.
pub type Cell = Vec<Option<usize>>;
/// What a criterion sees of a trace. The `fault` subdomain has none.
pub type Key = Option<Vec<View>>;

pub struct Case {
    pub spec: Spec,
    pub criterion: Criterion,
    pub domain: Vec<Vec<i64>>,
    /// For each point.
    pub cells: Vec<Cell>,
    /// For each version and point.
    pub runs: [Vec<Run>; 2],
    rng: RefCell<Rng>,
    folder: Folder,
    /// The commands so far, to show on a failure.
    asked: RefCell<String>,
}

/// Checks the cases of the first `count` seeds, or of those in `PDT_SEEDS`, such as `100..500`.
pub fn race(count: u64, check: impl Fn(&Case)) {
    race_on(random_spec::spec, count, check);
}

pub fn race_on(draw: fn(&mut Rng) -> Spec, count: u64, check: impl Fn(&Case)) {
    let mut failed = Vec::new();
    for seed in seeds(count) {
        let case = Case::new(draw, seed);
        if catch_unwind(AssertUnwindSafe(|| check(&case))).is_err() {
            eprintln!("seed {seed}:\n{}{}", text::spec(&case.spec), case.asked.borrow());
            failed.push(seed);
        }
    }
    assert!(failed.is_empty(), "pdt and brute force disagree on the seeds {failed:?}");
}

fn seeds(count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("PDT_SEEDS") else { return 0..count };
    let (first, end) = range.split_once("..").expect("PDT_SEEDS is a range, such as 100..500");
    first.parse().unwrap()..end.parse().unwrap()
}

impl Case {
    /// The criteria take turns from seed to seed.
    pub fn new(draw: fn(&mut Rng) -> Spec, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (spec, domain) = loop {
            let spec = draw(&mut rng);
            let domain = domain(&spec);
            if !domain.is_empty() {
                break (spec, domain);
            }
        };
        let cell = |values: &Vec<i64>| {
            spec.categories.iter().map(|category| choice(&spec, category, values)).collect()
        };
        let runs = [OLD, NEW].map(|version| {
            domain.iter().map(|values| run(&spec.versions[version], &spec.inputs, values)).collect()
        });
        Self {
            criterion: Criterion::ALL[seed as usize % Criterion::ALL.len()],
            cells: domain.iter().map(cell).collect(),
            folder: Folder::new().with("spec.pdt", text::spec(&spec)),
            rng: rng.into(),
            asked: RefCell::default(),
            spec,
            domain,
            runs,
        }
    }

    pub fn points(&self) -> Range<Point> {
        0..self.domain.len()
    }

    pub fn any_of<T: Copy>(&self, items: &[T]) -> T {
        *self.rng.borrow_mut().choice(items).unwrap()
    }

    /// The path of each point.
    pub fn keys(&self, version: usize) -> Vec<Key> {
        let feasible = evaluations(&self.runs[version]);
        let views: BTreeMap<_, _> =
            feasible.iter().map(|&each| (each, self.criterion.view(each, &feasible))).collect();
        let key = |run: &Run| run.trace.iter().map(|each| views[each].clone()).collect();
        self.runs[version].iter().map(|run| (!run.faults()).then(|| key(run))).collect()
    }

    /// The points of each path.
    pub fn subdomains(&self, version: usize) -> BTreeMap<Vec<View>, Vec<Point>> {
        let mut subdomains = BTreeMap::<_, Vec<Point>>::new();
        for (point, key) in self.keys(version).into_iter().enumerate() {
            if let Some(key) = key {
                subdomains.entry(key).or_default().push(point);
            }
        }
        subdomains
    }

    pub fn cells_of(&self, points: impl IntoIterator<Item = Point>) -> BTreeSet<&Cell> {
        points.into_iter().map(|point| &self.cells[point]).collect()
    }

    pub fn differs(&self, point: Point) -> bool {
        self.runs[OLD][point].differs_from(&self.runs[NEW][point])
    }

    pub fn passes_bound(&self, version: usize) -> bool {
        self.runs[version].iter().any(Run::is_past_bound)
    }

    /// The verdict of `diff`, and its exit code.
    pub fn verdict(&self) -> (&'static str, i32) {
        match self.points().any(|point| self.differs(point)) {
            true => ("different", 1),
            false if self.is_doubtful() => ("undecided", 3),
            false => ("same", 0),
        }
    }

    fn is_doubtful(&self) -> bool {
        self.passes_bound(OLD) || self.passes_bound(NEW) || self.runs[NEW].iter().all(Run::faults)
    }

    /// Runs `pdt COMMAND spec.pdt REST`, which must exit with `code`.
    pub fn ask(&self, command: &str, rest: &str, code: i32) -> Value {
        self.run(command, rest).exits(code).json()
    }

    pub fn run(&self, command: &str, rest: &str) -> crate::common::Run {
        let arguments = format!("{command} spec.pdt {rest} --format json");
        *self.asked.borrow_mut() += &format!("pdt {arguments}\n");
        self.folder.pdt(&arguments)
    }

    /// As [`Self::ask`], under the case's criterion. An answer is incomplete only with a cause.
    pub fn measure(&self, command: &str, rest: &str) -> Value {
        let run = self.run(command, &format!("{rest} {}", self.criterion.flags()));
        let is_incomplete = run.code == Some(3) && self.is_doubtful();
        assert!(!is_incomplete || run.stdout.contains("undecided_because"), "{}", run.stdout);
        run.exits(if is_incomplete { 3 } else { 0 }).json()
    }

    /// As [`Self::measure`], with whole paths for subdomains.
    pub fn measure_paths(&self, command: &str, rest: &str) -> Value {
        self.measure(command, &format!("{rest} --paths"))
    }

    /// Writes `suite.csv`, with the ids `u0`, `u1` and so on.
    pub fn write_suite(&self, rows: &[Vec<i64>]) {
        let names: Vec<&str> = self.spec.inputs.iter().map(|input| input.name.as_str()).collect();
        let mut csv = format!("id,{}\n", names.join(","));
        for (at, row) in rows.iter().enumerate() {
            let cells = self.spec.inputs.iter().zip(row);
            let cells: Vec<_> = cells.map(|(input, &each)| text::value(input.kind, each)).collect();
            csv += &format!("u{at},{}\n", cells.join(","));
        }
        *self.asked.borrow_mut() += &csv;
        std::fs::write(self.folder.path("suite.csv"), csv).unwrap();
    }

    /// Writes a suite of a few rows, some outside the domain, and returns them.
    pub fn random_suite(&self) -> Vec<Vec<i64>> {
        let mut rng = self.rng.borrow_mut();
        let mut rows = Vec::new();
        for _ in 0..rng.usize(1..=8) {
            let mut row = rng.choice(&self.domain).unwrap().clone();
            if rng.u8(..5) == 0 {
                row[0] += rng.i64(-2..=2);
            }
            rows.push(row);
        }
        self.write_suite(&rows);
        rows
    }

    pub fn find(&self, values: &[i64]) -> Option<Point> {
        self.domain.iter().position(|each| each == values)
    }

    /// The values in a JSON object of inputs.
    pub fn values(&self, inputs: &Value) -> Vec<i64> {
        let value = |input: &crate::tree::Input| match &inputs[&input.name] {
            Value::Bool(truth) => i64::from(*truth),
            Value::String(name) => (0..3).find(|&at| text::value(input.kind, at) == *name).unwrap(),
            number => number.as_i64().unwrap_or_else(|| panic!("no {} in {inputs}", input.name)),
        };
        self.spec.inputs.iter().map(value).collect()
    }

    #[track_caller]
    pub fn point(&self, inputs: &Value) -> Point {
        self.find(&self.values(inputs)).unwrap_or_else(|| panic!("{inputs} is outside the domain"))
    }

    #[track_caller]
    pub fn assert_result(&self, version: usize, point: Point, result: &Value) {
        let run = &self.runs[version][point];
        let outputs = json!({"out": run.out});
        let expected = match run.end {
            End::Nothing => json!({"outputs": outputs}),
            End::Value(value) => json!({"value": value, "outputs": outputs}),
            End::Error(message) => json!({"error": message, "outputs": outputs}),
            End::Fault(fault) => json!({"fault": fault}),
        };
        assert_eq!(*result, expected, "the result on {:?}", self.domain[point]);
    }
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

fn domain(spec: &Spec) -> Vec<Vec<i64>> {
    let mut all = vec![Vec::new()];
    for input in &spec.inputs {
        let longer = |start: Vec<i64>| {
            (input.low..=input.high).map(move |value| [&start[..], &[value]].concat())
        };
        all = all.into_iter().flat_map(longer).collect();
    }
    all.retain(|values| spec.assumptions.iter().all(|test| holds(test, &spec.inputs, values)));
    all
}

fn choice(spec: &Spec, category: &Category, values: &[i64]) -> Option<usize> {
    let met = |test: &Option<_>| test.as_ref().is_none_or(|test| holds(test, &spec.inputs, values));
    met(&category.when).then(|| category.choices.iter().position(|(test, _)| met(test)).unwrap())
}
