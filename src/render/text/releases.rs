//! How the domain and the interface changed, and the table of releases.

use super::input_columns::UsualInputs;
use crate::diagnostic::some_of;
use crate::render::document::{Cell, CellKind, Document, Table};
use crate::report::{
    DiffVerdict, DomainChange, DomainPart, InterfaceChange, InterfaceChangeKind, ReleasePair,
};

const MAX_NAMED: usize = 4;

impl InterfaceChange {
    fn sentence(&self, noun: &str) -> String {
        let Self { name, old, new, .. } = self;
        match self.change {
            InterfaceChangeKind::Added => format!("The {noun} `{name}` is new."),
            InterfaceChangeKind::Removed => format!("The {noun} `{name}` is gone."),
            InterfaceChangeKind::Renamed => format!("The {noun} `{name}` was called `{old}`."),
            _ => format!("The {noun} `{name}` was `{old}`, and is now `{new}`."),
        }
    }
}

impl DomainChange {
    pub(crate) fn describe(&self, document: &mut Document, has_tests: bool) {
        let kinds = [("input", &self.inputs), ("output", &self.outputs), ("choice", &self.choices)];
        document
            .list(kinds.into_iter().flat_map(|(noun, all)| all.iter().map(|it| it.sentence(noun))));
        let usual = UsualInputs::of(self.entered.iter().chain(&self.left).map(|it| &it.example));
        usual.introduce(document);
        let mut table = Table::new(
            ["Domain", "Inputs", "Example", "Tests"].into_iter().take(3 + usize::from(has_tests)),
        );
        for (word, parts) in [("entered", &self.entered), ("left", &self.left)] {
            for DomainPart { what, example, tests } in parts {
                let tests = match &tests[..] {
                    [] if word == "entered" => Cell::new("none", CellKind::Bad),
                    _ => Cell::tests(tests, MAX_NAMED),
                };
                table.row(
                    [word.into(), what.into(), usual.rest(example).into()]
                        .into_iter()
                        .chain(has_tests.then_some(tests)),
                );
            }
        }
        document.table(table);
    }

    /// The inputs on which results are compared, to follow "for".
    pub(crate) fn shared(&self) -> String {
        let outputs = if self.outputs.is_empty() { "" } else { ", in the outputs that both have" };
        match &self.compared_where[..] {
            [] => format!("every input that the new release allows{outputs}"),
            rules => format!(
                "every input that both allow, which is where `{}`{outputs}",
                rules.join("` and `")
            ),
        }
    }
}

pub(crate) fn describe_releases(document: &mut Document, pairs: &[ReleasePair]) {
    if pairs.is_empty() {
        return;
    }
    document.heading("Releases");
    let mut table = Table::new([
        "From",
        "To",
        "Results on shared inputs",
        "Entered",
        "Left",
        "Inputs and outputs",
    ]);
    for ReleasePair { from, to, verdict, domain } in pairs {
        let verdict = match verdict {
            DiffVerdict::Same => Cell::new("same", CellKind::Good),
            DiffVerdict::Different => "different".into(),
            DiffVerdict::Undecided => Cell::new("undecided", CellKind::Doubtful),
        };
        let parts = [&domain.entered, &domain.left]
            .map(|all| some_of(all.iter().map(|it| it.what.as_str()), MAX_NAMED));
        let changes = domain.inputs.iter().chain(&domain.outputs);
        let changes: Vec<String> = changes
            .map(|it| format!("{} {}", it.name, format!("{:?}", it.change).to_lowercase()))
            .collect();
        let changes = some_of(changes.iter().map(String::as_str), MAX_NAMED);
        table.row(
            [from.into(), to.into(), verdict]
                .into_iter()
                .chain(parts.into_iter().chain([changes]).map(Cell::from)),
        );
    }
    document.table(table);
}
