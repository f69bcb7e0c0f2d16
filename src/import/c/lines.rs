//! The text of a spec, in which each line can say which line of C it stands for.

/// Comments start in this column, where the code leaves room.
const COMMENT_COLUMN: usize = 72;

#[derive(Clone, Default)]
pub(super) struct Lines {
    rows: Vec<(usize, String, Option<String>)>,
    pub depth: usize,
}

/// Put into an expression, starts a new line that stands for `place`.
pub(super) fn line_break(place: &str) -> String {
    format!("\n{place}\t")
}

impl Lines {
    pub fn add(&mut self, text: &str, place: Option<String>) {
        let mut rows = text.split('\n');
        self.rows.push((self.depth, rows.next().unwrap_or_default().to_owned(), place));
        for (place, text) in rows.filter_map(|row| row.split_once('\t')) {
            self.rows.push((self.depth + 1, text.to_owned(), Some(place.to_owned())));
        }
    }

    pub fn plain(&mut self, text: &str) {
        self.add(text, None);
    }

    pub fn open(&mut self, heading: &str, place: Option<String>) {
        self.add(&format!("{heading} {{"), place);
        self.depth += 1;
    }

    /// Ends a block and starts the next, as with `else`.
    pub fn reopen(&mut self, heading: &str, place: Option<String>) {
        self.depth -= 1;
        self.open(&format!("}} {heading}"), place);
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.plain("}");
    }

    pub fn append(&mut self, more: &Self) {
        let deeper = |(depth, text, place)| (self.depth + depth, text, place);
        self.rows.extend(more.rows.iter().cloned().map(deeper));
    }

    /// Appends a paragraph, after a blank line.
    pub fn paragraph(&mut self, more: &Self) {
        if !more.rows.is_empty() {
            self.plain("");
            self.append(more);
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn text(&self) -> String {
        let row = |(depth, text, place): &(usize, String, Option<String>)| {
            let code = "    ".repeat(*depth) + text;
            match place {
                Some(place) => format!("{code:<COMMENT_COLUMN$} # @ {place}\n"),
                None => format!("{}\n", code.trim_end()),
            }
        };
        self.rows.iter().map(row).collect()
    }
}
