//! Adjacency lists.

/// A list of numbers for each node, in compressed sparse row form.
#[derive(Clone)]
pub(super) struct Lists {
    starts: Vec<u32>,
    entries: Vec<u32>,
}

impl Lists {
    /// Groups `(node, entry)` pairs by node, keeping their order.
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0u32; nodes + 2];
        for (node, _) in pairs.clone() {
            starts[node as usize + 2] += 1;
        }
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut entries = vec![0; starts[nodes + 1] as usize];
        for (node, entry) in pairs {
            let next = &mut starts[node as usize + 1];
            entries[*next as usize] = entry;
            *next += 1;
        }
        Self { starts, entries }
    }

    pub fn of(&self, node: usize) -> &[u32] {
        &self.entries[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    pub fn each(&self, node: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        self.of(node).iter().map(|&entry| entry as usize)
    }
}
