//! A document as GitHub's Markdown. No text in it can become markup, a link or a mention.

use super::document::{Block, Document, Table};
use crate::render::data::escape_controls;

/// A longer table is collapsed, so that it does not bury a pull request's discussion.
const MOST_OPEN_ROWS: usize = 30;

pub(crate) fn markdown(document: &Document) -> String {
    let blocks = document.blocks.iter().map(|block| match block {
        Block::Heading(text) => format!("### {}\n", prose(text)),
        Block::Text(text) => format!("{}\n", prose(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}\n", prose(item))).collect(),
        Block::Table(table) if table.rows.len() > MOST_OPEN_ROWS => {
            let rows = table.rows.len();
            format!("<details><summary>{rows} rows</summary>\n\n{}\n</details>\n", grid(table))
        }
        Block::Table(table) => grid(table),
    });
    blocks.collect::<Vec<String>>().join("\n")
}

fn grid(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = |column| if table.is_numeric(column) { "--:" } else { "---" }.to_owned();
    let mut out = line(table.header.iter().map(|name| escaped(name)).collect());
    out += &line((0..table.header.len()).map(rule).collect());
    for row in &table.rows {
        out += &line(row.iter().map(|cell| escaped(&cell.text)).collect());
    }
    out
}

/// A paragraph, in which pairs of backquotes mark code.
fn prose(text: &str) -> String {
    let parts: Vec<&str> = text.trim().split('`').collect();
    let inner = parts.get(1..parts.len() - 1).unwrap_or_default();
    let mut out = if parts.len().is_multiple_of(2) || inner.contains(&"") {
        escaped(text.trim())
    } else {
        let set = |(index, part): (usize, &&str)| match index % 2 {
            0 => escaped(part),
            _ => format!("`{}`", escape_controls(part).replace('\n', " ")),
        };
        parts.iter().enumerate().map(set).collect()
    };
    // Escape a start that Markdown would read as a list or a rule.
    let after_digits = out.trim_start_matches(|c: char| c.is_ascii_digit());
    if out.starts_with(['-', '+'])
        || after_digits.starts_with(". ")
        || after_digits.starts_with(") ")
    {
        out.insert(out.len() - after_digits.len(), '\\');
    }
    out
}

fn escaped(text: &str) -> String {
    let text = escape_controls(text);
    let mut out = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let (before, after) = (&text[..offset], &text[offset + character.len_utf8()..]);
        let word_follows = after.starts_with(char::is_alphanumeric);
        match character {
            '\n' => out.push_str("<br>"),
            '_' if word_follows && before.ends_with(char::is_alphanumeric) => out.push('_'),
            // GitHub finds mentions and references even after a backslash, so use a zero-width
            // space.
            '@' | '#' if word_follows => out.extend([character.to_string().as_str(), "&#8203;"]),
            ':' if after.starts_with("//") => out.push_str(":&#8203;"),
            '.' if before.ends_with("www") => out.push_str("&#8203;."),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' => {
                out.extend(['\\', character]);
            }
            _ => out.push(character),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::markdown;
    use crate::render::document::{Cell, Document, Table};

    #[test]
    fn text_never_becomes_markup() {
        let mut document = Document::default();
        document.text("1. `a < b` is <b>*bold*</b> for @all");
        let mut table = Table::new(["test", "cost"]);
        table.row(["a_b|[c]\nd".into(), Cell::number(-1)]);
        document.table(table);
        assert_eq!(
            markdown(&document),
            "1\\. `a < b` is \\<b\\>\\*bold\\*\\</b\\> for @&#8203;all\n\n\
             | test | cost |\n| --- | --: |\n| a_b\\|\\[c\\]<br>d | -1 |\n"
        );
    }
}
