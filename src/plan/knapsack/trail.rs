//! Back pointers for a dynamic program: how each state was reached, with shared prefixes stored
//! once.

/// The last step of a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mark(u32);

impl Mark {
    pub const START: Self = Self(0);
}

pub(super) struct Trail {
    /// The step before, and this step's label.
    steps: Vec<(Mark, u32)>,
}

impl Trail {
    pub fn new() -> Self {
        Self { steps: vec![(Mark::START, 0)] }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn extend(&mut self, from: Mark, label: usize) -> Mark {
        self.steps.push((from, label as u32));
        Mark(self.steps.len() as u32 - 1)
    }

    /// The labels on a path, last first.
    pub fn labels(&self, mut mark: Mark) -> impl Iterator<Item = usize> + '_ {
        std::iter::from_fn(move || {
            let (before, label) = self.steps[mark.0 as usize];
            (std::mem::replace(&mut mark, before) != Mark::START).then_some(label as usize)
        })
    }

    /// Garbage-collects every path but those of `live`, whose marks are updated.
    pub fn keep_only(&mut self, live: Vec<&mut Mark>) {
        let mut is_live = vec![false; self.steps.len()];
        live.iter().for_each(|mark| is_live[mark.0 as usize] = true);
        for step in (1..self.steps.len()).rev() {
            is_live[self.steps[step].0.0 as usize] |= is_live[step];
        }
        let mut moved = vec![Mark::START; self.steps.len()];
        let mut kept = 1;
        for step in (1..self.steps.len()).filter(|&step| is_live[step]) {
            let (before, label) = self.steps[step];
            self.steps[kept] = (moved[before.0 as usize], label);
            moved[step] = Mark(kept as u32);
            kept += 1;
        }
        self.steps.truncate(kept);
        live.into_iter().for_each(|mark| *mark = moved[mark.0 as usize]);
    }
}
