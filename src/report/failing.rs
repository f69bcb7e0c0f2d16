//! Tests whose expected values contradict the spec.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::Document;
use super::{Notice, NoticeKind, some_of};

const MAX_NAMED: usize = 8;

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

    pub(crate) fn summary(&self) -> Option<String> {
        let mut text = match self.outdated.len() + self.wrong.len() {
            0 => return None,
            1 => "1 test fails against the spec.".to_owned(),
            count => format!("{count} tests fail against the spec."),
        };
        let kinds = [
            ("Wrong", &self.wrong, "Correct the test or the spec."),
            ("Outdated", &self.outdated, "`pdt refine --accept` updates what was right before."),
        ];
        for (word, ids, cure) in kinds.into_iter().filter(|(_, ids, _)| !ids.is_empty()) {
            text +=
                &format!(" {word}: {}. {cure}", some_of(ids.iter().map(String::as_str), MAX_NAMED));
        }
        Some(text)
    }

    pub(super) fn describe(&self, document: &mut Document) {
        self.summary().into_iter().for_each(|summary| document.text(summary));
    }
}
