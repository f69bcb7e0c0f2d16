//! The source lines that make up each version, and the coverage of each of its conditions.

use crate::analysis::coverage::{Aim, Criterion, Goal, goals_of};
use crate::analysis::suite::{Audit, Detail, Test};
use crate::commands::Analysis;
use crate::diagnostic::{Result, Span};
use crate::language::model::{Function, Logic, Spec, Stmt, StmtKind, Version};
use crate::report::page::{Lines, MarkedVersion, Subject, SubjectKind};

impl Analysis<'_> {
    pub(crate) fn marked_version(
        &mut self,
        version: usize,
        tests: &Vec<Test>,
    ) -> Result<MarkedVersion> {
        let (spec, criterion) = (self.spec, self.metric.criterion);
        let program = &spec.versions[version].program;
        let audit = Audit::new(spec, version, self.metric, None, tests, Detail::Witnesses)?;
        let mut totals = self.goals(version, &audit.tally, |row| &tests[row].id)?;
        let mut results = std::mem::take(&mut totals.list).into_iter();
        let condition = |goal: &Goal| match goal.aim {
            Aim::Outcome(_) => None,
            Aim::Value(at, _) | Aim::Independence(at) => Some(at),
        };
        let goals = goals_of(program, criterion);
        let (mut subjects, mut echoed) = (Vec::new(), Vec::new());
        for own in goals.chunk_by(|a, b| (a.decision, condition(a)) == (b.decision, condition(b))) {
            let (first, decision) = (&own[0], &program.decisions[own[0].decision]);
            let is_lone = decision.logic == Logic::Condition(0);
            let goals = results.by_ref().take(own.len()).collect();
            let (text, kind) = match condition(first) {
                None if criterion == Criterion::Branch => (&decision.text, SubjectKind::Lone),
                // A decision with one condition has the same goals as that condition.
                None if is_lone => {
                    echoed = goals;
                    continue;
                }
                None => (&decision.text, SubjectKind::Compound),
                Some(at) if is_lone => (&decision.conditions[at].text, SubjectKind::Lone),
                Some(at) => (&decision.conditions[at].text, SubjectKind::Condition),
            };
            let (span, echoed) = (first.span(program), std::mem::take(&mut echoed));
            subjects.push(Subject { span, text: text.clone(), kind, goals, echoed });
        }
        let lines = merged(Layout::of(spec).of_version(version).collect());
        Ok(MarkedVersion { version, lines, totals, subjects })
    }
}

/// The lines outside every version and every function that a version calls.
pub(crate) fn declarations(spec: &Spec) -> Vec<Lines> {
    let layout = Layout::of(spec);
    let code = merged(spec.versions.iter().flat_map(|version| layout.code(version)).collect());
    let mut rest = Vec::new();
    for (file, lines) in (0..).zip(&layout.files) {
        let mut start = 0;
        let taken = code.iter().filter(|taken| taken.file == file).map(|taken| taken.range.clone());
        for range in taken.chain(std::iter::once(lines.len()..lines.len())) {
            let is_filled = |line: &usize| !lines[*line].trim().is_empty();
            let gap = start..range.start.min(lines.len());
            if let Some((first, last)) = gap.clone().find(is_filled).zip(gap.rev().find(is_filled))
            {
                rest.push(Lines { file, range: first..last + 1 });
            }
            start = range.end;
        }
    }
    rest
}

struct Layout<'s> {
    spec: &'s Spec,
    files: Vec<Vec<&'s str>>,
}

impl<'s> Layout<'s> {
    fn of(spec: &'s Spec) -> Self {
        Self { spec, files: spec.sources.files().map(|(_, text)| text.lines().collect()).collect() }
    }

    fn line(&self, file: u32, offset: u32) -> usize {
        self.spec.sources.locate(Span { file, start: offset, end: offset }).line - 1
    }

    fn lines(&self, Span { file, start, end }: Span) -> Lines {
        Lines { file, range: self.line(file, start)..self.line(file, end) + 1 }
    }

    fn of_version(&self, version: usize) -> impl Iterator<Item = Lines> {
        let version = &self.spec.versions[version];
        let functions = &version.program.functions;
        // For inherited code, also show the first line of the version that declares it.
        let starts = || functions.iter().filter_map(|function| Some(function.body.first()?.span));
        let holds = move |outer: Span| {
            starts().any(|at| at.file == outer.file && (outer.start..outer.end).contains(&at.start))
        };
        let holders = self.spec.versions.iter().filter(move |holder| holds(holder.extent));
        self.code(version).chain(holders.map(|holder| self.lines(holder.span)))
    }

    fn code(&self, version: &Version) -> impl Iterator<Item = Lines> {
        let functions = version.program.functions.iter().filter_map(|it| self.of_function(it));
        functions.chain([self.lines(version.extent)]).map(|lines| self.with_comment(lines))
    }

    /// A function's lines. A version's body starts at its first statement, not at its name, since
    /// it may be inherited from elsewhere.
    fn of_function(&self, function: &Function) -> Option<Lines> {
        let first = function.body.first()?.span;
        let is_named = !function.name.is_empty() && function.span.file == first.file;
        let start = if is_named { function.span.start.min(first.start) } else { first.start };
        let mut lines = self.lines(Span { start, end: end_of(&function.body).max(start), ..first });
        let text = &self.files[lines.file as usize];
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own_indent = indent(text.get(lines.range.start)?);
        let closes = |line: &&str| line.trim() == "}" && indent(line) >= own_indent;
        while text.get(lines.range.end).is_some_and(closes) {
            lines.range.end += 1;
        }
        Some(lines)
    }

    /// Extends the lines upward over the comment directly above them.
    fn with_comment(&self, mut lines: Lines) -> Lines {
        let above = self.files[lines.file as usize].iter().take(lines.range.start).rev();
        let is_comment = |line: &&&str| ["#", "//"].iter().any(|it| line.trim().starts_with(it));
        lines.range.start -= above.take_while(is_comment).count();
        lines
    }
}

fn end_of(block: &[Stmt]) -> u32 {
    let Some(last) = block.last() else { return 0 };
    last.span.end.max(match &last.kind {
        StmtKind::If { arms, otherwise } => {
            arms.last().map_or(0, |arm| end_of(&arm.then)).max(end_of(otherwise))
        }
        StmtKind::While { body, .. } => end_of(body),
        _ => 0,
    })
}

/// Sorts the ranges, and merges those that overlap or are adjacent.
fn merged(mut all: Vec<Lines>) -> Vec<Lines> {
    all.sort_by_key(|lines| (lines.file, lines.range.start));
    all.dedup_by(|next, kept| {
        let touches = next.file == kept.file && next.range.start <= kept.range.end;
        if touches {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        touches
    });
    all
}
