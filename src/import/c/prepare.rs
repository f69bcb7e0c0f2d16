//! Cuts tokens into top-level declarations, and rewrites each so that it has only one parse.
//!
//! Tree-sitter knows no typedefs. Left alone, it reads `(T)-1` as a subtraction, and may read
//! `(a[i]) & b` as a cast.

use rustc_hash::FxHashSet;

use super::tokens::{Token, is_word};

const TYPE_WORDS: [&str; 21] = [
    "void",
    "bool",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
    "signed",
    "unsigned",
    "_Bool",
    "struct",
    "union",
    "enum",
    "const",
    "volatile",
    "typeof",
    "__typeof__",
    "_Atomic",
    "_Complex",
    "__int128",
];

/// These change nothing that a spec describes.
const IDLE_WORDS: [&str; 9] = [
    "__extension__",
    "restrict",
    "__restrict",
    "__restrict__",
    "inline",
    "__inline",
    "__inline__",
    "_Noreturn",
    "register",
];

/// Attributes that change what code means. They become a sign that does not parse.
const WEIGHTY_ATTRIBUTES: [&str; 8] =
    ["mode", "vector_size", "ext_vector_type", "cleanup", "alias", "weakref", "ifunc", "weak"];

pub(super) fn is_type_word(text: &str) -> bool {
    TYPE_WORDS.contains(&text)
}

fn depth_change(token: &Token) -> isize {
    match &*token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Drops attributes and the like. Also says whether one of them changes a layout.
pub(super) fn without_extensions(tokens: &[Token]) -> (Vec<Token>, bool) {
    let (mut kept, mut has_packing) = (Vec::<Token>::new(), false);
    let (mut rest, mut depth) = (tokens, 0);
    while let [token, after @ ..] = rest {
        rest = after;
        depth += depth_change(token);
        let is_label = depth == 0 && matches!(&*token.text, "__asm__" | "__asm");
        if is_label || matches!(&*token.text, "__attribute__" | "__attribute" | "_Alignas") {
            let mut open = 0;
            let end = rest.iter().position(|inner| {
                open += depth_change(inner);
                open <= 0
            });
            let group;
            (group, rest) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
            let has = |word: &str| group.iter().any(|inner| inner.text.trim_matches('_') == word);
            let changes_layout = token.is("_Alignas") || has("packed") || has("aligned");
            has_packing |= changes_layout && !token.is_system;
            if WEIGHTY_ATTRIBUTES.into_iter().any(has) || has("packed") && ends_in_enum(&kept) {
                kept.push(token.beside("@"));
            }
        } else if !IDLE_WORDS.contains(&&*token.text) {
            kept.push(match &*token.text {
                "__signed__" | "__signed" => token.beside("signed"),
                "__const" => token.beside("const"),
                "__volatile__" | "__volatile" => token.beside("volatile"),
                _ => token.clone(),
            });
        }
    }
    (kept, has_packing)
}

fn ends_in_enum(tokens: &[Token]) -> bool {
    tokens.iter().rev().take_while(|token| !token.is(";")).any(|token| token.is("enum"))
}

/// Each is parsed alone, so that one which cannot be read harms no other.
pub(super) fn declarations(tokens: &[Token]) -> Vec<&[Token]> {
    let mut starts = vec![0];
    let (mut depth, mut in_body, mut has_value) = (0, false, false);
    // An old-style definition declares its parameters between its heading and its body.
    let mut last_heading = None;
    for (at, token) in tokens.iter().enumerate() {
        let follows = |text: &str| at > 0 && tokens[at - 1].is(text);
        if depth == 0 {
            has_value |= token.is("=");
            if follows(")") && is_word(&token.text) {
                last_heading = Some(starts.len());
            }
            if token.is("{") {
                in_body = !has_value && (follows(")") || follows(";"));
                if let Some(heading) = last_heading.take().filter(|_| follows(";")) {
                    starts.truncate(heading);
                }
            }
        }
        depth = (depth + depth_change(token)).max(0);
        if depth == 0 && (token.is(";") || token.is("}") && in_body) {
            starts.push(at + 1);
            (in_body, has_value) = (false, false);
        }
    }
    starts.push(tokens.len());
    let pieces = starts.windows(2).map(|ends| &tokens[ends[0]..ends[1]]);
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// `(T)` becomes `(const T)`, `(x)` before an operator `((x))`, and an implicit `int` is written.
pub(super) fn unambiguous(tokens: &[Token], typedefs: &FxHashSet<String>) -> Vec<Token> {
    let is_at = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    let is_type = |token: &Token| typedefs.contains(&*token.text) || is_type_word(&token.text);
    let is_value = |at: usize| tokens.get(at).is_some_and(|it| is_word(&it.text) && !is_type(it));
    let mut doubled = vec![false; tokens.len()];
    let (mut open, mut braces) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        match &*token.text {
            "{" => braces += 1,
            "}" => braces -= 1,
            "(" => open.push((at, false)),
            "," | ";" => open.last_mut().into_iter().for_each(|group| group.1 = true),
            ")" => {
                let Some((start, false)) = open.pop() else { continue };
                let signs = ["-", "+", "*", "&", "&&", "++", "--"];
                let could_be_cast = signs.iter().any(|sign| is_at(at + 1, sign));
                let is_measured = start > 0 && is_at(start - 1, "sizeof");
                let is_heading = braces == 0 && !is_measured && start > 0 && is_value(start - 1);
                if is_value(start + 1) && (could_be_cast || is_measured) && !is_heading {
                    (doubled[start], doubled[at]) = (true, true);
                }
            }
            _ => {}
        }
    }
    let name = usize::from(is_at(0, "static") || is_at(0, "extern"));
    let lacks_type = is_value(name) && is_at(name + 1, "(") && !is_at(name, "_Static_assert");
    let mut rewritten = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        if at == name && lacks_type {
            rewritten.push(token.beside("int"));
        }
        if at > 0
            && is_at(at - 1, "(")
            && is_at(at + 1, ")")
            && (typedefs.contains(&*token.text) || token.is("_Bool"))
        {
            rewritten.push(token.beside("const"));
        }
        rewritten.extend(std::iter::repeat_n(token.clone(), 1 + usize::from(doubled[at])));
    }
    rewritten
}
