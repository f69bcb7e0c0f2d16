//! Breaks text between its clauses, so that `dir: same` or `r1 <= 0` stays on one line.

use unicode_width::UnicodeWidthStr;

/// Where to break, best first.
const BREAKS: [&str; 5] = ["; ", ", ", " && ", " || ", " "];

/// Only a single word can make a line wider than `width`.
pub(crate) fn wrap(text: &str, width: usize) -> String {
    let mut lines = Lines { width, full: Vec::new(), current: String::new() };
    for paragraph in text.split('\n') {
        lines.add(paragraph, &BREAKS);
        lines.full.push(std::mem::take(&mut lines.current));
    }
    lines.full.join("\n")
}

struct Lines {
    width: usize,
    full: Vec<String>,
    current: String,
}

impl Lines {
    fn add(&mut self, text: &str, breaks: &[&str]) {
        let width = text.trim_end().width();
        let Some((separator, finer)) = breaks.split_first().filter(|_| width > self.width) else {
            if self.current.width() + width > self.width {
                self.end_line();
            }
            return self.current.push_str(text);
        };
        // Punctuation ends a line, and an operator starts one.
        let is_operator = separator.contains(['&', '|']);
        let kept = if is_operator { 1 } else { separator.len() };
        let (mut start, mut follows_broken) = (0, false);
        for end in text.match_indices(separator).map(|(at, _)| at + kept).chain([text.len()]) {
            let clause = &text[start..end];
            let is_broken = clause.trim_end().width() > self.width;
            // An operand that needs several lines shares none with its neighbours.
            if is_operator && start > 0 && (is_broken || follows_broken) {
                self.end_line();
            }
            self.add(clause, finer);
            (start, follows_broken) = (end, is_broken);
        }
    }

    fn end_line(&mut self) {
        if !self.current.is_empty() {
            self.full.push(std::mem::take(&mut self.current).trim_end().to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn a_clause_that_fits_is_not_broken() {
        assert_eq!(wrap("type: convex, r1: invalid", 20), "type: convex,\nr1: invalid");
        assert_eq!(
            wrap("r1 > 0 && r2 > 0 && (dir < 0 || dir > 1)", 23),
            "r1 > 0 && r2 > 0\n&& (dir < 0 || dir > 1)"
        );
        assert_eq!(wrap("a && (x < 0 || x > 1) && b", 14), "a\n&& (x < 0\n|| x > 1)\n&& b");
        assert_eq!(wrap("no clause fits here\nnext", 10), "no clause\nfits here\nnext");
    }
}
