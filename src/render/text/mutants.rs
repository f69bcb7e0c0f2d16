//! The summary and the tables of mutants.

use itertools::Itertools;

use super::input_columns::UsualInputs;
use crate::diagnostic::{counted, shortened};
use crate::render::document::{Cell, CellKind, Document, Table};
use crate::render::shares::percent;
use crate::report::{Kill, Mutant, MutantKind, MutantStatus, Mutants, share};

const MAX_OPEN: usize = 50;
const MAX_HARMLESS: usize = 10;
/// In characters. JSON has the whole text.
const MAX_TEXT: usize = 80;

const STATUSES: [MutantStatus; 5] = [
    MutantStatus::Killed,
    MutantStatus::Survived,
    MutantStatus::Undecided,
    MutantStatus::Justified,
    MutantStatus::Harmless,
];

impl MutantStatus {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Survived => "survived",
            Self::Harmless => "harmless",
            Self::Undecided => "undecided",
            Self::Justified => "justified",
        }
    }

    fn heading(self) -> String {
        self.word()[..1].to_uppercase() + &self.word()[1..]
    }
}

impl MutantKind {
    fn name(self) -> &'static str {
        match self {
            Self::Comparison => "changed comparison",
            Self::Connective => "changed connective",
            Self::Operator => "changed operator",
            Self::Negation => "negation",
            Self::Condition => "dropped condition",
            Self::Statement => "dropped statement",
            Self::Constant => "constant off by one",
            Self::Variable => "wrong variable",
        }
    }
}

impl Mutant {
    /// Such as `` `<=` for `<` in `age < 18` ``.
    pub(crate) fn change(&self) -> String {
        let [old, new, code] =
            [&self.old, &self.new, &self.code].map(|it| shortened(it.clone(), MAX_TEXT));
        match (new.is_empty(), old == code) {
            (true, true) => format!("no `{code}`"),
            (true, false) => format!("no `{old}` in `{code}`"),
            (false, true) => format!("`{new}` for `{code}`"),
            (false, false) => format!("`{new}` for `{old}` in `{code}`"),
        }
    }

    /// An input that would kill it, or why none is known.
    pub(crate) fn evidence(&self, usual: &UsualInputs) -> String {
        let Some(example) = self.example.as_ref().filter(|_| self.status == MutantStatus::Survived)
        else {
            return self.reason.clone().unwrap_or_default();
        };
        let results = match &example.mutant {
            Some(own) => format!(
                "gives {}, not {}",
                own.beside(&example.expected),
                example.expected.beside(own)
            ),
            None => "does not end".to_owned(),
        };
        format!("{}\n{results}", usual.rest(&example.inputs))
    }
}

impl Mutants {
    fn of(&self, status: MutantStatus) -> impl Iterator<Item = &Mutant> + Clone {
        self.list.iter().filter(move |mutant| mutant.status == status)
    }

    pub(crate) fn summary(&self) -> String {
        if self.total == 0 {
            return "The version has no code to mutate.".to_owned();
        }
        let required = self.required();
        let mut text =
            format!("The suite kills {} of {}", self.killed, counted(self.total, "mutant"));
        if required > 0 {
            let which = if self.justified > 0 {
                "neither proved harmless nor justified"
            } else {
                "not proved harmless"
            };
            let percent = percent(share(self.killed, required));
            text += &if required < self.total {
                format!(", which is {percent} of the {required} {which}")
            } else {
                format!(" ({percent})")
            };
        }
        let counts = STATUSES[1..].iter().map(|&status| (self.of(status).count(), status.word()));
        let rest =
            counts.filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")).join(", ");
        text += &if rest.is_empty() { ".".to_owned() } else { format!(": {rest}.") };
        if self.tests_without_expectation > 0 {
            text += " That holds only if each test checks the whole result, for the suite has no expected values.";
        }
        text
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let killed_by = |kill| self.list.iter().filter(|it| it.killed_by == Some(kill)).count();
        let notes = [
            (
                killed_by(Kill::Fault),
                "killed only by a fault, which in compiled C may take a sanitiser to see",
            ),
            (
                killed_by(Kill::Timeout),
                "killed by a timeout: a loop is still running 10,000 rounds past its bound",
            ),
        ];
        let notes = notes.into_iter().filter(|it| it.0 > 0).map(|(count, what)| {
            format!(
                "{} {} {what}.",
                counted(count, "mutant"),
                if count == 1 { "is" } else { "are" }
            )
        });
        let assuming = self.assuming.join("; and that ");
        notes.chain(
            (!assuming.is_empty())
                .then(|| format!("What is harmless is so assuming that {assuming}.")),
        )
    }

    fn counts_by_kind(&self) -> Table {
        let statuses = || STATUSES.into_iter().filter(|&status| self.of(status).next().is_some());
        let mut table = Table::new(
            ["Fault".into(), "Mutants".into()]
                .into_iter()
                .chain(statuses().map(MutantStatus::heading)),
        );
        for kind in self.list.iter().map(|it| Some(it.kind)).sorted().dedup().chain([None]) {
            let counts = statuses()
                .map(|status| {
                    self.of(status).filter(|it| kind.is_none_or(|kind| kind == it.kind)).count()
                })
                .collect_vec();
            let figures = [counts.iter().sum()].into_iter().chain(counts).map(Cell::number);
            table.row([kind.map_or("all", MutantKind::name).into()].into_iter().chain(figures));
        }
        table
    }

    /// With `has_ids`, open mutants come with their ids for a justification.
    pub(crate) fn describe(&self, document: &mut Document, has_ids: bool) {
        if self.total == 0 {
            return;
        }
        document.heading("Mutants");
        if document.is_whole {
            document.text("A mutant is the program with one small fault. A test kills it if it would then fail. A harmless one gives the program's result on every input that has one.");
            document.text(self.summary());
        }
        document.table(self.counts_by_kind());
        document.list(self.notes());
        for (status, evidence, kind, few) in [
            (MutantStatus::Survived, Some("Would be killed by"), CellKind::Bad, MAX_OPEN),
            (MutantStatus::Undecided, Some("Because"), CellKind::Doubtful, MAX_OPEN),
            (MutantStatus::Harmless, None, CellKind::Text, MAX_HARMLESS),
        ] {
            let (count, most) = (self.of(status).count(), document.most(few));
            if count == 0 {
                continue;
            }
            document.heading(counted(
                count,
                &format!(
                    "{} mutant",
                    if status == MutantStatus::Survived { "surviving" } else { status.word() }
                ),
            ));
            let usual = UsualInputs::of(
                self.of(status).take(most).filter_map(|it| Some(&it.example.as_ref()?.inputs)),
            );
            usual.introduce(document);
            let mut table = Table::new(["Line", "Mutant"].into_iter().chain(evidence));
            for mutant in self.of(status).take(most) {
                let (line, change) = mutant.place.beside(&mutant.change());
                let change = if has_ids && evidence.is_some() {
                    format!("{change}\n{}", mutant.id)
                } else {
                    change
                };
                table.row(
                    [line, Cell::new(change, kind)]
                        .into_iter()
                        .chain(evidence.map(|_| mutant.evidence(&usual).into())),
                );
            }
            document.table(table);
            document.note_if_cut(count, most);
        }
        if document.is_whole && self.killed > 0 {
            self.describe_killers(document);
        }
    }

    fn describe_killers(&self, document: &mut Document) {
        let mut by_test = indexmap::IndexMap::<&str, Vec<&Mutant>>::new();
        self.list.iter().for_each(|it| {
            it.test.iter().for_each(|test| by_test.entry(test).or_default().push(it))
        });
        by_test.sort_by(|_, these, _, those| those.len().cmp(&these.len()));
        document.heading(counted(self.killed, "killed mutant"));
        document.text(format!(
            "Each counts for the first test that kills it, which takes {}.",
            counted(by_test.len(), "test")
        ));
        let mut table = Table::new(["Test", "Kills", "Line", "Such as"]);
        for (test, mutants) in by_test {
            let (line, change) = mutants[0].place.beside(&mutants[0].change());
            table.row([Cell::test(test), Cell::number(mutants.len()), line, change.into()]);
        }
        document.table(table);
    }
}
