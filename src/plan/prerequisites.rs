//! Prerequisites between tests, whether stated or read from a history.

use super::Candidate;

/// For each test, the tests that it requires directly.
pub(super) struct Prerequisites(Vec<Vec<u32>>);

impl Prerequisites {
    pub fn new(tests: &[Candidate], ties: &[(u32, u32)]) -> Self {
        let mut prerequisites: Vec<Vec<u32>> =
            tests.iter().map(|test| test.requires.clone()).collect();
        ties.iter().for_each(|&(test, needed)| prerequisites[test as usize].push(needed));
        Self(prerequisites)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(&self.0).flat_map(|(test, prerequisites)| {
            prerequisites.iter().map(move |&needed| (test, needed))
        })
    }

    /// The `roots` and their transitive prerequisites, skipping those already `seen` and marking
    /// the rest. The order is depth-first postorder, so outside a cycle prerequisites come first.
    pub fn closure(&self, roots: impl IntoIterator<Item = usize>, seen: &mut [bool]) -> Vec<usize> {
        let (mut order, mut path) = (Vec::new(), Vec::new());
        for root in roots {
            if !std::mem::replace(&mut seen[root], true) {
                path.push((root, self.0[root].iter()));
            }
            while let Some((test, rest)) = path.last_mut() {
                match rest.map(|&needed| needed as usize).find(|&needed| !seen[needed]) {
                    Some(needed) => {
                        seen[needed] = true;
                        path.push((needed, self.0[needed].iter()));
                    }
                    None => {
                        order.push(*test);
                        path.pop();
                    }
                }
            }
        }
        order
    }
}
