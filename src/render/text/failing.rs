//! The sentence on failing tests that leads a summary.

use crate::diagnostic::some_of;
use crate::render::document::Document;
use crate::report::Failing;

const MAX_NAMED: usize = 8;

impl Failing {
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

    pub(crate) fn describe(&self, document: &mut Document) {
        self.summary().into_iter().for_each(|summary| document.text(summary));
    }
}
