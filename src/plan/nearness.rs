//! How near each test is to a change, by the words of its name and by earlier failures.
//!
//! `docs/replay.md` gives the formula.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The risk that a test gains whose name is that of a changed file.
const BY_NAME: f64 = 0.05;
/// The risk that it gains if a changed path lies in its package.
const BY_PACKAGE: f64 = 0.001;
/// The risk that it gains for a failure in a version that changed the same files.
const BY_OWN_FAILURE: f64 = 0.05;
/// The same for failures in its group, where the version changed the same folders. It is shared
/// among the group's tests, and [`GROUP_PADDING`] more.
const BY_GROUP_FAILURE: f64 = 0.1;
const GROUP_PADDING: f64 = 10.0;
/// A lesser likeness of names is not given as a reason.
const NOTABLE: f64 = 0.3;
/// A word of less weight is in nearly every name.
const LEAST_WEIGHT: f64 = 0.1;
const EMPTY_WORDS: [&str; 4] = ["test", "suite", "spec", "py"];

/// The words of a name in lower case and without a plural's `s`: `HTTPServers_v2` has `http`,
/// `server`, `v` and `2`.
fn words(name: &str) -> impl Iterator<Item = String> {
    let (letters, mut words) = (name.chars().collect_vec(), vec![String::new()]);
    for (at, &letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |at| letters[at]);
        let starts_word = letter.is_uppercase()
            && (before.is_lowercase() || letters.get(at + 1).is_some_and(|it| it.is_lowercase()));
        if starts_word || !before.is_alphanumeric() || before.is_numeric() != letter.is_numeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    let singular = |word: String| {
        word.strip_suffix('s').filter(|it| it.len() > 2).map_or(word.clone(), Into::into)
    };
    words.into_iter().map(singular).filter(|it| !it.is_empty() && !EMPTY_WORDS.contains(&&**it))
}

fn folder(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |it| it.0)
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|it| !it.1.contains('/')).map_or(path, |it| it.0)
}

/// The cosine of two sets.
fn likeness(a: &FxHashSet<&str>, b: &FxHashSet<&str>) -> f64 {
    a.intersection(b).count() as f64 / ((a.len() * b.len()).max(1) as f64).sqrt()
}

/// The risk that a test gains from a change, and the changed path that is most to blame.
#[derive(Clone, Copy, Default)]
pub(super) struct Near {
    pub risk: f64,
    pub by_name: Option<usize>,
    pub by_failure: Option<usize>,
}

/// The tests' names, indexed by their words.
pub(super) struct Names {
    words: IndexSet<String, FxBuildHasher>,
    /// For each word, the square of its inverse document frequency among the tests' homes.
    weights: Vec<f64>,
    /// For each word, the names that hold it.
    holders: Vec<Vec<u32>>,
    /// The length of each name as a vector of weights.
    lengths: Vec<f64>,
    /// The words of each package.
    packages: Vec<Vec<usize>>,
    tests: Vec<Named>,
    group_sizes: Vec<f64>,
}

struct Named {
    /// Its id and its home, as positions among the names.
    names: [usize; 2],
    package: usize,
    /// Its home if it shares that with other tests, else its package.
    group: usize,
}

impl Names {
    /// Takes each test's id, and its file or class if that is known.
    pub fn new<'a>(tests: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Self {
        let [mut names, mut packages, mut groups] = [(); 3].map(|()| IndexSet::<&str>::new());
        let mut homes = IndexSet::new();
        let named = |(id, home): (&'a str, Option<&'a str>)| {
            let (id, own) = (id.split('[').next().unwrap_or(id), home.unwrap_or(id));
            let is_path = own.contains('/');
            let package = if is_path {
                folder(own)
            } else {
                own.rsplit_once(['.', ':']).map_or("", |it| it.0)
            };
            let home_name = if is_path { without_extension(own) } else { own };
            homes.insert(home_name);
            Named {
                names: [id, home_name].map(|name| names.insert_full(name).0),
                package: packages.insert_full(package).0,
                group: groups.insert_full(if own == id { package } else { own }).0,
            }
        };
        let tests = tests.map(named).collect_vec();
        let mut known = IndexSet::default();
        let mut numbered =
            |name: &&str| words(name).map(|it| known.insert_full(it).0).unique().collect_vec();
        let [names, packages, homes] =
            [names, packages, homes].map(|all| all.iter().map(&mut numbered).collect_vec());
        let counts = homes.iter().flatten().counts();
        let rarity = |word| (homes.len() + 1) as f64 / counts.get(&word).map_or(1, |&it| it) as f64;
        let weights = (0..known.len()).map(|word| rarity(word).ln().powi(2)).collect_vec();
        let (mut holders, mut group_sizes) =
            (vec![Vec::new(); known.len()], vec![0.0; groups.len()]);
        for (at, name) in (0..).zip(&names) {
            name.iter().for_each(|&word| holders[word].push(at));
        }
        tests.iter().for_each(|test| group_sizes[test.group] += 1.0);
        let length = |name: &Vec<usize>| name.iter().map(|&word| weights[word]).sum::<f64>().sqrt();
        let lengths = names.iter().map(length).collect();
        Self { words: known, weights, holders, lengths, packages, tests, group_sizes }
    }

    /// For each test. `past` has what each earlier version changed, and the tests that failed in it.
    pub fn near<'a>(
        &self,
        changed: &[String],
        past: impl Iterator<Item = (&'a [String], &'a [usize])>,
    ) -> Vec<Near> {
        let mut all = self.by_name(changed);
        let (files, folders): (FxHashSet<&str>, FxHashSet<&str>) =
            changed.iter().map(|path| (&**path, folder(path))).unzip();
        let mut of_group = vec![0.0; self.group_sizes.len()];
        for (paths, failed) in past.filter(|it| !it.1.is_empty()) {
            let (its_files, its_folders) = paths.iter().map(|path| (&**path, folder(path))).unzip();
            let [by_files, by_folders] =
                [likeness(&files, &its_files), likeness(&folders, &its_folders)];
            let shared = changed.iter().position(|path| its_files.contains(&**path));
            for &test in failed {
                all[test].risk += BY_OWN_FAILURE * by_files;
                all[test].by_failure = shared.or(all[test].by_failure);
                of_group[self.tests[test].group] += BY_GROUP_FAILURE * by_folders;
            }
        }
        for (near, test) in all.iter_mut().zip(&self.tests) {
            near.risk += of_group[test.group] / (self.group_sizes[test.group] + GROUP_PADDING);
        }
        all
    }

    fn by_name(&self, changed: &[String]) -> Vec<Near> {
        let known = |path: &String| {
            let known =
                words(without_extension(path)).filter_map(|it| self.words.get_index_of(&it));
            known.sorted().dedup().collect_vec()
        };
        let mut best = vec![(0.0, 0); self.lengths.len()];
        let (mut products, mut met) = (vec![0.0; self.lengths.len()], Vec::new());
        let mut changed_in = vec![false; self.packages.len()];
        for (at, path) in changed.iter().map(known).enumerate().unique_by(|it| it.1.clone()) {
            let length = path.iter().map(|&word| self.weights[word]).sum::<f64>().sqrt();
            for &word in path.iter().filter(|&&word| self.weights[word] > LEAST_WEIGHT.powi(2)) {
                for name in self.holders[word].iter().map(|&name| name as usize) {
                    met.extend((products[name] == 0.0).then_some(name));
                    products[name] += self.weights[word];
                }
            }
            for name in met.drain(..) {
                let cosine = std::mem::take(&mut products[name]) / (length * self.lengths[name]);
                if cosine > best[name].0 {
                    best[name] = (cosine, at);
                }
            }
            for (is_changed, package) in changed_in.iter_mut().zip(&self.packages) {
                *is_changed |=
                    !package.is_empty() && package.iter().all(|word| path.contains(word));
            }
        }
        let near = |test: &Named| {
            let [own, home] = test.names.map(|name| best[name]);
            let (cosine, path) = if own.0 > home.0 { own } else { home };
            Near {
                risk: BY_NAME * cosine * cosine + BY_PACKAGE * f64::from(changed_in[test.package]),
                by_name: (cosine >= NOTABLE).then_some(path),
                by_failure: None,
            }
        };
        self.tests.iter().map(near).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_split_at_signs_capitals_and_digits() {
        let words = super::words("tests/HTTPServers_v2.größeTest");
        assert_eq!(Vec::from_iter(words), ["http", "server", "v", "2", "größe"]);
    }
}
