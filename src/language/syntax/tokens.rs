//! A rough split of text into tokens, for the jobs that need no grammar.

/// Each word, string and other character with its offset, skipping whitespace, comments and tags.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[offset..].trim_start();
            let start = text.len() - rest.len();
            let first = rest.chars().next()?;
            if first == '#' || first == '@' || rest.starts_with("//") {
                offset = start + rest.find(['\n', '\r']).unwrap_or(rest.len());
                continue;
            }
            let length = match first {
                '"' => string_length(rest).unwrap_or_else(|unclosed| unclosed),
                _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            offset = start + length;
            return Some((start, &rest[..length]));
        }
    })
}

/// The tokens alone. Two texts with the same ones differ only in layout and comments.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).map(|(_, word)| word)
}

/// Each list of requirement tags with its offset. Like a comment, one runs to the end of its line.
pub(crate) fn tag_lists(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends =
        tokens(text).map(|(start, token)| (start, start + token.len())).chain([(text.len(), 0)]);
    let gaps = ends.scan(0, |last, (start, end)| Some(&text[std::mem::replace(last, end)..start]));
    let lines = gaps.flat_map(|gap| gap.split(['\n', '\r'])).map(str::trim);
    lines
        .filter(|line| line.starts_with('@'))
        .map(|list| (list.as_ptr().addr() - text.as_ptr().addr(), list))
}

/// The ids in a list such as `@R1, @R2  # why`. `None` if it holds anything else.
pub(crate) fn tags_in(list: &str) -> Option<Vec<&str>> {
    let items = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|it| !it.is_empty());
    let items = items.take_while(|item| !item.starts_with('#') && !item.starts_with("//"));
    items.map(|item| item.strip_prefix('@').filter(|id| is_requirement_id(id))).collect()
}

pub(crate) fn is_requirement_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| is_letter(c) || "-.:/".contains(c))
}

pub(super) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the string literal that starts `text`. If it is unclosed, `Err` with the length up
/// to the end of the line.
pub(super) fn string_length(text: &str) -> Result<usize, usize> {
    let mut escaped = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return Err(offset),
            b'"' if !escaped => return Ok(offset + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    Err(text.len())
}

/// Source text without its comments and line breaks.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut end = 0;
    for (start, token) in tokens(text) {
        let hugs = line.ends_with(['(', '[']) || matches!(token, ")" | "]");
        if start > end && !line.is_empty() && !hugs {
            line.push(' ');
        }
        line.push_str(token);
        end = start + token.len();
    }
    line
}
