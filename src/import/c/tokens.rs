//! A preprocessor's output as tokens, each with the file and line that it came from.

use std::rc::Rc;

use rustc_hash::FxHashMap;

const LONG_SIGNS: [&str; 22] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

/// The most tokens in a macro that keeps its name.
const LONGEST_CONSTANT: usize = 64;

#[derive(Clone)]
pub(super) struct Token {
    pub text: Rc<str>,
    pub file: Rc<str>,
    pub line: usize,
    /// Its position in the preprocessor's output.
    pub ordinal: usize,
    pub is_system: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn beside(&self, text: &str) -> Self {
        Self { text: text.into(), ..self.clone() }
    }
}

pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !text.ends_with(['"', '\''])
}

#[derive(Default)]
pub(super) struct Preprocessed {
    pub tokens: Vec<Token>,
    /// The body of each macro without parameters.
    pub macros: FxHashMap<String, String>,
    /// Whether something asks for a layout of structs other than the natural one.
    pub has_packing: bool,
}

impl Preprocessed {
    /// Adds text as `cc -E -dD` writes it.
    pub fn add(&mut self, file: &str, text: &str) {
        let (mut file, mut line, mut is_system) = (Rc::<str>::from(file), 1_usize, false);
        for row in text.lines() {
            let directive = row.trim_start().strip_prefix('#').map(str::trim_start);
            if let Some((number, name, flags)) = directive.and_then(line_marker) {
                (file, line) = (name.into(), number);
                is_system = flags.split(' ').any(|flag| flag == "3");
                continue;
            }
            match directive {
                Some(directive) => self.obey(directive),
                None => {
                    for text in split(row) {
                        let (text, file, ordinal) = (text.into(), file.clone(), self.tokens.len());
                        self.tokens.push(Token { text, file, line, ordinal, is_system });
                    }
                }
            }
            line = line.saturating_add(1);
        }
    }

    fn obey(&mut self, directive: &str) {
        self.has_packing |= directive.starts_with("pragma") && directive.contains("pack");
        if let Some(definition) = directive.strip_prefix("define ") {
            let (name, body) = definition.split_once(' ').unwrap_or((definition, ""));
            self.macros.insert(name.to_owned(), body.trim().to_owned());
        }
    }

    /// What the macro `name` stands for, if that is short.
    pub fn expansion(&self, name: &str) -> Option<Vec<&str>> {
        let mut pending: Vec<&str> = split(self.macros.get(name)?).collect();
        pending.reverse();
        let mut expansion = Vec::new();
        for _ in 0..LONGEST_CONSTANT {
            let Some(text) = pending.pop() else { return Some(expansion) };
            match self.macros.get(text) {
                Some(body) => pending.extend(Vec::from_iter(split(body)).into_iter().rev()),
                None => expansion.push(text),
            }
        }
        None
    }

    /// The macro that each run of tokens came from, by its first and last ordinal. This only lends
    /// names: a value always comes from the tokens.
    pub fn macro_uses(
        &self,
        mut line_of: impl FnMut(&Token) -> Option<String>,
    ) -> FxHashMap<(usize, usize), String> {
        let mut uses = FxHashMap::default();
        for row in self.tokens.chunk_by(|a, b| a.line == b.line && a.file == b.file) {
            let own = row.iter().find(|token| !token.is_system).filter(|_| row.len() <= 1_000);
            let Some(written) = own.and_then(&mut line_of) else { continue };
            let mut rest = row;
            for word in split(&written).take(1_000) {
                let expansion = self.expansion(word).filter(|tokens| !tokens.is_empty());
                let wanted = expansion.clone().unwrap_or_else(|| vec![word]);
                let fits = |run: &[Token]| run.iter().zip(&wanted).all(|(a, b)| a.is(b));
                // A sign may belong to the call of a macro with parameters, and so be gone.
                let reach =
                    if is_word(word) || word.starts_with(char::is_numeric) { 1_000 } else { 1 };
                if let Some(at) = rest.windows(wanted.len()).take(reach).position(fits) {
                    let first = rest[at].ordinal;
                    if expansion.is_some() {
                        uses.insert((first, first + wanted.len() - 1), word.to_owned());
                    }
                    rest = &rest[at + wanted.len()..];
                }
            }
        }
        uses
    }
}

/// The line, file and flags of `# 12 "file.c" 2`.
fn line_marker(directive: &str) -> Option<(usize, String, &str)> {
    let directive = directive.strip_prefix("line ").unwrap_or(directive);
    let (number, rest) = directive.split_once(" \"")?;
    let (name, flags) = rest.rsplit_once('"')?;
    let name = name.replace("\\\"", "\"").replace("\\\\", "\\").replace(char::is_control, " ");
    Some((number.parse().ok()?, name, flags))
}

fn split(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (token, after) = rest.split_at(first_length(rest)?);
        rest = after;
        Some(token)
    })
}

fn first_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_digit = |text: &str| text.starts_with(|digit: char| digit.is_ascii_digit());
    if is_digit(text.strip_prefix('.').unwrap_or(text)) {
        let mut previous = first;
        let end = text.find(|next: char| {
            let is_sign = matches!((previous, next), ('e' | 'E' | 'p' | 'P', '+' | '-'));
            previous = next;
            !(is_letter(next) || next == '.' || is_sign)
        });
        return Some(end.unwrap_or(text.len()));
    }
    let word = text.find(|next| !is_letter(next)).unwrap_or(text.len());
    let quote = text[word..].chars().next().filter(|quote| matches!(quote, '"' | '\''));
    if let Some(quote) = quote.filter(|_| matches!(&text[..word], "" | "L" | "u" | "U" | "u8")) {
        let mut is_escaped = false;
        let end = text[word + 1..].find(|next: char| {
            let closes = next == quote && !is_escaped;
            is_escaped = next == '\\' && !is_escaped;
            closes
        });
        return Some(end.map_or(text.len(), |end| word + end + 2));
    }
    let sign = LONG_SIGNS.iter().find(|sign| text.starts_with(*sign));
    Some(if word > 0 { word } else { sign.map_or(first.len_utf8(), |sign| sign.len()) })
}
