//! The tables that an audit brings: justifications, and the list of requirements.

use indexmap::IndexMap;

use super::table::{Source, Table};
use crate::diagnostic::Result;

/// One row: an id, its text, and the other cells that are not empty, by their headings.
pub(crate) struct Record {
    pub id: String,
    pub text: String,
    pub details: IndexMap<String, String>,
}

pub(crate) fn read_justifications(source: &Source) -> Result<Vec<Record>> {
    let ids = ["justification_id", "id", "goal_id", "goal"];
    read(source, &ids, &["reason", "justification", "rationale"], true)
}

pub(crate) fn read_requirements(source: &Source) -> Result<Vec<Record>> {
    let ids = ["id", "requirement_id", "req_id", "key", "requirement"];
    read(source, &ids, &["text", "requirement", "description", "title", "summary"], false)
}

/// Each column goes by the first of its headings that the table has.
fn read(source: &Source, ids: &[&str], texts: &[&str], needs_text: bool) -> Result<Vec<Record>> {
    let table = Table::read(source, &[ids, texts].concat())?;
    let header = table.header();
    let find = |names: &[&str], taken: Option<usize>| {
        let mut found = names
            .iter()
            .filter_map(|name| header.find_among(name, |at| Some(at) != taken).transpose());
        found.next().transpose()
    };
    let lacks = |name: &str| {
        header
            .error(format!("no column is called `{name}`"))
            .note(header.listing())
            .help("add it, or rename one")
    };
    let id = find(ids, None)?.ok_or_else(|| lacks("id"))?;
    let text = find(texts, Some(id))?;
    if needs_text && text.is_none() {
        return Err(lacks(texts[0]).into());
    }
    let (mut records, mut rows) = (Vec::new(), IndexMap::new());
    for row in table.rows() {
        let (cell, words) = (row.cell(id), text.map_or("", |at| row.cell(at).word()));
        cell.refuse_if_shown_otherwise()?;
        if cell.word().is_empty() {
            return Err(cell
                .error("the row has no id")
                .help("give it one, or remove the row")
                .into());
        }
        if let Some(first) = rows.insert(cell.word(), row) {
            let error = cell.error(format!("{} is listed twice", cell.quoted()));
            return Err(error
                .note(format!("the first is in {}", first.place()))
                .help("remove one")
                .into());
        }
        if needs_text && words.is_empty() {
            return Err(cell
                .error(format!("{} has no {}", cell.quoted(), texts[0]))
                .help("write one, or remove the row")
                .into());
        }
        let others = header.names().iter().zip(row.cells()).enumerate();
        let others = others
            .filter(|&(at, (_, cell))| at != id && Some(at) != text && !cell.word().is_empty());
        let details =
            others.map(|(_, (name, cell))| (name.clone(), cell.word().to_owned())).collect();
        records.push(Record {
            id: cell.word().trim_start_matches('@').to_owned(),
            text: words.to_owned(),
            details,
        });
    }
    Ok(records)
}
