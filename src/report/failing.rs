//! Tests whose expected values contradict the spec.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Notice, NoticeKind};

/// The tests that expect something else than the version gives.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Failing {
    /// Those that were right for the old version.
    pub outdated: Vec<String>,
    /// The others.
    pub wrong: Vec<String>,
}

impl Failing {
    pub(crate) fn among(notices: &[Notice]) -> Self {
        let ids = |outdated: bool| {
            let is_one = |it: &&Notice| it.kind == NoticeKind::Mismatch && it.outdated == outdated;
            notices.iter().filter(is_one).map(|notice| notice.id.clone()).collect()
        };
        Self { outdated: ids(true), wrong: ids(false) }
    }

    /// Whether every test passes.
    pub fn is_empty(&self) -> bool {
        self.outdated.is_empty() && self.wrong.is_empty()
    }
}
