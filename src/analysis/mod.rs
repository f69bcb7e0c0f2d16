//! What can be proved of a spec: its cells, goals, subdomains, suites and reuse.

pub(crate) mod cells;
pub(crate) mod combinations;
pub(crate) mod coverage;
pub(crate) mod mutation;
pub(crate) mod partition;
pub(crate) mod reuse;
pub(crate) mod solver;
pub(crate) mod suite;
pub(crate) mod symbolic;
