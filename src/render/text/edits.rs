//! The table of edits.

use super::input_columns::UsualInputs;
use crate::diagnostic::{shortened, some_of};
use crate::render::document::{Cell, CellKind, Document, Table};
use crate::report::{Edit, EditExample, EditKind, EditStatus};

const MAX_LISTED: usize = 50;

const MAX_TESTS: usize = 4;

/// In characters. JSON has the whole text.
const MAX_TEXT: usize = 72;
const LEAD: usize = 24;

impl Edit {
    fn change(&self) -> String {
        // In long code, what is shown starts a little before the first difference.
        let shared = self.old.chars().zip(self.new.chars()).take_while(|(a, b)| a == b).count();
        let skipped = if shared > MAX_TEXT - LEAD { shared - LEAD } else { 0 };
        let lead = if skipped > 0 { "… " } else { "" };
        let [old, new] = [&self.old, &self.new].map(|code| {
            lead.to_owned() + &shortened(code.chars().skip(skipped).collect(), MAX_TEXT)
        });
        match self.kind {
            EditKind::Renamed => format!("renamed: {old} to {new}"),
            EditKind::Moved => format!("moved: {new}"),
            _ if old.is_empty() => format!("added: {new}"),
            _ if new.is_empty() => format!("removed from this line of the old version: {old}"),
            _ => format!("was: {old}\nnow: {new}"),
        }
    }

    fn effect(&self, usual: &UsualInputs) -> Cell {
        let others = some_of(self.together_with.iter().map(String::as_str), MAX_TESTS);
        let lead = if others.is_empty() {
            others.clone()
        } else {
            format!("only together with {others}:\n")
        };
        match (&self.example, self.status) {
            (Some(EditExample { inputs, relevant, without, with }), _) => {
                let inputs = relevant.as_ref().unwrap_or(inputs);
                let results = [without.beside(with), with.beside(without)];
                format!("{lead}{}\ngives {}, not {}", usual.rest(inputs), results[1], results[0])
                    .into()
            }
            (None, EditStatus::Undecided) => Cell::new("undecided", CellKind::Doubtful),
            (None, _) if others.is_empty() => "nothing: it has no effect (proved)".into(),
            (None, _) => Cell::new(
                format!("nothing alone; undecided together with {others}"),
                CellKind::Doubtful,
            ),
        }
    }
}

/// `has_tests` adds a column for the existing tests that show each edit.
pub(crate) fn describe_edits(document: &mut Document, edits: &[Edit], has_tests: bool) {
    let listed = &edits[..edits.len().min(document.most(MAX_LISTED))];
    let examples = || listed.iter().filter_map(|edit| edit.example.as_ref());
    let usual = UsualInputs::of(examples().map(|it| it.relevant.as_ref().unwrap_or(&it.inputs)));
    usual.introduce_witnesses(document, examples().any(|it| it.relevant.is_some()));
    let mut table = Table::new(["Edit", "Line", "Change", "Shown by"]);
    table.header.extend(has_tests.then(|| "Existing tests".to_owned()));
    for edit in listed {
        let tests = match (&edit.tests[..], &edit.example) {
            ([], Some(_)) => Cell::new("none", CellKind::Bad),
            (ids, _) => Cell::tests(ids, MAX_TESTS),
        };
        let (line, change) = edit.place.beside(&edit.change());
        let own = [(&edit.id).into(), line, change.into(), edit.effect(&usual)];
        table.row(own.into_iter().chain(has_tests.then_some(tests)));
    }
    document.table(table);
    document.note_if_cut(edits.len(), listed.len());
}
