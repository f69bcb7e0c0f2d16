//! Builds the message for a syntax error, from what the grammar expected and the text found.

use super::Rule;
use super::reader::{Pair, Reader};
use super::tokens::{is_letter, tokens};
use crate::diagnostic::{Diagnostic, Error, Result, nearest};

const DECLARATIONS: [&str; 16] = [
    "input", "output", "const", "enum", "var", "assume", "category", "fn", "version", "include",
    "spec", "mcdc", "record", "presume", "harness", "group",
];
const STATEMENTS: [&str; 9] =
    ["let", "if", "match", "while", "return", "error", "assert", "break", "continue"];
const RESERVED: [&str; 15] = [
    "if",
    "else",
    "while",
    "match",
    "let",
    "return",
    "error",
    "true",
    "false",
    "and",
    "or",
    "not",
    "in",
    "as",
    "otherwise",
];

/// If `rule` is an error production: what was expected there, and help text.
fn expectation(rule: Rule) -> Option<(&'static str, &'static str)> {
    Some(match rule {
        Rule::no_alternative => ("`:`", "a choice between values is written `test ? a : b`"),
        Rule::no_annotation => ("`:` and a type", "write the type after the name, as in `x: int`"),
        Rule::no_arm => ("an arm or `}`", "an arm is written `1 | 2 => { … }`"),
        Rule::no_arrow => ("`=>`", "an arm is written `1 | 2 => { … }`"),
        Rule::no_bracket => ("`]`", "close the `[`, and put commas between an array's elements"),
        Rule::no_category => ("a category or `}`", "write `group disks strength 3 { a, b, c }`"),
        Rule::no_strength => ("`strength`", "write `group disks strength 3 { a, b, c }`"),
        Rule::no_choice => ("a choice or `}`", "a choice has a name and a test: `small: x < 10`"),
        Rule::no_close => ("`)`", "close the `(`, and put commas between arguments"),
        Rule::no_declaration => (
            "a declaration",
            "one starts with a word such as `input`, `const`, `category`, `fn` or `version`",
        ),
        Rule::no_entry => ("a key or `}`", "an entry is a key and its text: `call \"run(x)\"`"),
        Rule::no_field => {
            ("a field or `}`", "a record is written `record Point { x: int, y: int }`")
        }
        Rule::no_equals => ("`=` and a value", "give the name its value, as in `= 0`"),
        Rule::no_length => ("`;` and a length", "an array's type is written `[int; 4]`"),
        Rule::no_max => {
            ("`max` and a bound", "say how often the loop may run: `while i < n max 8`")
        }
        Rule::no_member => ("a name or `}`", "an enum is written `enum Plan { basic, gold }`"),
        Rule::no_name => ("a name", "a name starts with a letter or `_`"),
        Rule::no_open => ("`{`", "a body stands between `{` and `}`, however short it is"),
        Rule::no_parameters => ("`(`", "a function is written `fn half(x: real) -> real { … }`"),
        Rule::no_range => ("a range or a set", "write `in 1..=5` or `in {1, 2, 3}`"),
        Rule::no_set_end => ("`,` or `}`", "a set is written `{1, 2, 5..=9}`"),
        Rule::no_statement => (
            "a statement or `}`",
            "a statement is an assignment, a call, or starts with a word such as `let`, `if` \
             or `return`",
        ),
        Rule::no_string => ("text in double quotes", "write it like `\"this\"`"),
        Rule::no_type => ("a type", "such as `bool`, `int`, `real`, `string` or an enum's name"),
        Rule::no_value => ("a value", "put a number, a name or a test here"),
        _ => return None,
    })
}

pub(super) fn assignment_as_test() -> Diagnostic {
    Diagnostic::error("`=` assigns, and cannot stand here").help("to compare, write `==`")
}

/// The ASCII replacement for a typographic or mathematical character.
fn plain_form(character: &str) -> Option<&'static str> {
    Some(match character {
        "“" | "”" | "„" | "‘" | "’" | "«" | "»" => "\"",
        "≤" | "⩽" => "<=",
        "≥" | "⩾" => ">=",
        "≠" => "!=",
        "−" | "–" | "—" => "-",
        "×" | "·" => "*",
        "÷" => "/",
        "∧" => "&&",
        "∨" => "||",
        "¬" | "~" => "!",
        "∈" => "in",
        "→" => "->",
        "⇒" => "=>",
        "…" => "..",
        _ => return None,
    })
}

/// Help text for a statement that starts with another language's keyword.
fn foreign_statement(word: &str) -> Option<&'static str> {
    Some(match word {
        "elif" | "elsif" | "elseif" => "write `else if`",
        "else" => "`else` comes right after the `}` of an `if`",
        "for" | "loop" | "do" => "a loop is written `while i < n max 8 { … }`",
        "switch" | "case" => "write `match x { 1 => { … } _ => { … } }`",
        "throw" | "raise" => "write `error \"message\"`",
        "int" | "real" | "bool" | "float" | "double" | "var" | "const" => {
            "inside a block, declare a name with `let x = 0`"
        }
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn first_mistake(&self, next: &Pair) -> Result<()> {
        let mut pairs = next.clone().into_inner().flatten();
        let first = pairs.find_map(|pair| Some((expectation(pair.as_rule())?, pair)));
        first.map_or(Ok(()), |((expected, example), pair)| Err(self.word(&pair, expected, example)))
    }

    /// Panic-mode recovery: skips to the next declaration that starts a line and is indented no
    /// more than the one that failed.
    pub(super) fn recover(&mut self, error: &Error) {
        let base = self.span_of(0, 0).start;
        let failed_at = error.diagnostics().first().and_then(Diagnostic::span);
        let failed_at = failed_at.map_or(0, |span| span.start.saturating_sub(base) as usize);
        let indent = |start: usize| {
            let line = self.text[..start].rsplit('\n').next().unwrap_or_default();
            line.trim_start().is_empty().then_some(line.len())
        };
        let mut words = tokens(self.text).peekable();
        let own_indent = words.next().and_then(|(start, _)| indent(start)).unwrap_or(0);
        let mut resume = self.text.len();
        while let Some((start, word)) = words.next() {
            let is_named = words.peek().is_some_and(|(_, next)| next.starts_with(starts_label));
            let declares = start > failed_at && is_named && DECLARATIONS.contains(&word);
            if let Some(indent) = declares.then(|| indent(start)).flatten()
                && indent <= own_indent
            {
                resume = start - indent;
                break;
            }
        }
        self.prefixes.set(0);
        self.advance(resume);
    }

    fn word(&self, pair: &Pair, expected: &str, example: &str) -> Error {
        let (rule, start) = (pair.as_rule(), pair.as_span().start());
        let (before, rest) = self.text.split_at(start);
        let (previous_start, previous) = tokens(before).last().unwrap_or_default();
        let previous_end = previous_start + previous.len();
        let found = match tokens(rest).next() {
            Some((0, token)) => token,
            _ => &rest[..rest.chars().next().map_or(0, char::len_utf8)],
        };
        if let Some(error) = self.missing_brace(rule, start, found) {
            return error;
        }
        if let Some((length, error)) = slip(rule, previous, found, rest) {
            return self.refuse(self.span_of(start, start + length), error);
        }
        let shown = match found {
            "" => "the end of the file".to_owned(),
            _ if found.starts_with('"') => "a string".to_owned(),
            _ if found.chars().all(|c| c.is_ascii_graphic() || is_letter(c)) => {
                format!("`{found}`")
            }
            _ => format!("the character `{}`", found.escape_debug()),
        };
        let error = Diagnostic::error(format!("expected {expected}, found {shown}"))
            .help(cure(rule, found, rest).unwrap_or_else(|| example.to_owned()));
        // Report a token missing from the end of a line there, not at the start of the next line.
        let on_later_line = before[previous_end..].contains('\n') && !starts_item(rule);
        let span = if found.is_empty() || on_later_line {
            self.span_of(previous_end, previous_end)
        } else {
            self.span_of(start, start + found.len())
        };
        self.refuse(span, error)
    }

    fn missing_brace(&self, rule: Rule, start: usize, found: &str) -> Option<Error> {
        let at_margin = self.text[..start].ends_with('\n');
        let declares = DECLARATIONS.contains(&found) && (at_margin || found == "version");
        if !starts_item(rule) || !(found.is_empty() || declares) {
            return None;
        }
        let brace = self.unclosed_brace(self.text.len()).and(self.unclosed_brace(start))?;
        let line = self.sources.locate(self.span_of(start, start)).line;
        let limit = match found {
            "" => "the end of the file".to_owned(),
            _ => format!("the `{found}` on line {line}"),
        };
        let error = Diagnostic::error("this `{` is never closed")
            .help(format!("add its `}}` before {limit}"));
        Some(self.refuse(self.span_of(brace, brace + 1), error))
    }

    /// The `{` before `end` that most likely lacks its `}`: the first whose `}` is indented less
    /// than the line that opened it, or else the innermost one still open.
    fn unclosed_brace(&self, end: usize) -> Option<usize> {
        let mut open = Vec::new();
        let mut suspect = None;
        let (mut previous_end, mut indent) = (0, 0);
        for (start, token) in tokens(&self.text[..end]) {
            let line_break = self.text[previous_end..start].rfind('\n');
            if let Some(offset) = line_break {
                indent = start - (previous_end + offset + 1);
            }
            previous_end = start + token.len();
            if token == "{" {
                open.push((start, indent));
            } else if token == "}"
                && let Some((brace, opened_at)) = open.pop()
            {
                if open.is_empty() {
                    suspect = None;
                } else if line_break.is_some() && indent < opened_at {
                    suspect = suspect.or(Some(brace));
                }
            }
        }
        open.last().map(|&(innermost, _)| suspect.unwrap_or(innermost))
    }
}

fn starts_label(first: char) -> bool {
    is_letter(first) || first == '"'
}

/// Whether the error production matches where a list's next item should start.
fn starts_item(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::no_declaration
            | Rule::no_statement
            | Rule::no_choice
            | Rule::no_arm
            | Rule::no_member
            | Rule::no_field
            | Rule::no_entry
    )
}

/// Recognises common typos. Returns how many bytes of `rest` to underline, and the error.
fn slip(rule: Rule, previous: &str, found: &str, rest: &str) -> Option<(usize, Diagnostic)> {
    let error = |message: &str, help: &str| Diagnostic::error(message).help(help);
    let after_value = matches!(
        rule,
        Rule::no_open | Rule::no_close | Rule::no_max | Rule::no_alternative | Rule::no_bracket
    ) || starts_item(rule) && rule != Rule::no_member;
    if let Some(plain) = plain_form(found) {
        let message = match plain {
            "\"" => format!("`{found}` is a curly quote"),
            _ => format!("`{found}` is not an operator"),
        };
        return Some((found.len(), error(&message, &format!("write `{plain}` in its place"))));
    }
    let reversed =
        [("=<", "<="), ("=>", ">=")].into_iter().find(|(typed, _)| rest.starts_with(typed));
    if let Some((typed, meant)) = reversed.filter(|_| after_value) {
        let help = format!("write `{meant}` in its place");
        return Some((2, error(&format!("`{typed}` is not a comparison"), &help)));
    }
    let stands_as_name = matches!(rule, Rule::no_name | Rule::no_member)
        || rule == Rule::no_close && rest[found.len()..].starts_with(':');
    let known = match (previous, found) {
        (_, "=") if after_value && !rest.starts_with("==") => assignment_as_test(),
        ("=", "=") => error("there is one `=` too many", "compare with `==` or `!=`"),
        ("<", ">") => error("`<>` is not a comparison", "write `!=` in its place"),
        ("*", "*") => error("there is no power operator", "multiply instead: `x * x`"),
        ("/", "*") | (_, "/") if found == "*" || rest.starts_with("/*") => {
            error("`/*` does not start a comment", "start each line of it with `#` or `//`")
        }
        (_, "'") => error("a string needs double quotes", "write it like `\"this\"`"),
        (_, ":") if rest.starts_with("::") => {
            error("`::` is not an operator", "an enum's value is written `Plan.gold`")
        }
        (_, ".") if rule == Rule::no_value && !rest.starts_with("..") => {
            error("a number starts with a digit", "write `0.5`, not `.5`")
        }
        (_, "}") if rule == Rule::no_declaration => {
            error("this `}` closes nothing", "remove it, or add the `{` that it belongs to")
        }
        (_, "if" | "match") if rule == Rule::no_value && previous == "=" => {
            error(&format!("`{found}` gives no value"), "choose a value with `test ? a : b`")
        }
        _ if RESERVED.contains(&found) && stands_as_name => {
            error(&format!("`{found}` is a reserved word"), &format!("try `{found}_` as the name"))
        }
        _ => return None,
    };
    Some((found.len(), known))
}

/// Specific help for a wrong first word of a statement or declaration, if there is any.
fn cure(rule: Rule, found: &str, rest: &str) -> Option<String> {
    let next = rest[found.len()..].trim_start();
    let suggest = |words: &[&str]| {
        let close = nearest(found, words.iter().copied()).filter(|close| *close != found)?;
        Some(format!("did you mean `{close}`?"))
    };
    match rule {
        Rule::no_declaration if STATEMENTS.contains(&found) => {
            Some("statements belong in a `version` or a `fn`".to_owned())
        }
        Rule::no_declaration => suggest(&DECLARATIONS),
        Rule::no_statement if next.starts_with("==") => Some("to assign, write one `=`".to_owned()),
        Rule::no_statement if next.starts_with("++") || next.starts_with("--") => {
            Some(format!("write `{found} {}= 1`", &next[..1]))
        }
        Rule::no_statement => foreign_statement(found).map(str::to_owned).or_else(|| {
            let misplaced = DECLARATIONS.contains(&found);
            let help = misplaced.then(|| format!("move this `{found}` out of the block"));
            help.or_else(|| suggest(&STATEMENTS))
        }),
        _ => None,
    }
}
