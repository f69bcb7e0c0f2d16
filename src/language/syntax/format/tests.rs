use std::fs;
use std::path::Path;

use fastrand::Rng;
use regex::Regex;

use super::format;
use super::pieces::pieces;
use crate::diagnostic::{Sources, Span};
use crate::language::syntax::parse;

#[track_caller]
fn becomes(text: &str, expected: &str) {
    assert_eq!(format("s.pdt", text).unwrap(), expected);
    assert_eq!(format("s.pdt", expected).unwrap(), expected);
}

/// The syntax tree without its spans.
fn tree(text: &str, place: &Regex) -> Option<String> {
    let mut sources = Sources::default();
    let file = sources.add("s.pdt", text.to_owned());
    let declarations = parse(&sources, Span { file, start: 0, end: text.len() as u32 }).ok()?;
    let shown = format!("{declarations:?}");
    let parts = shown.split("Span {").map(|part| place.replace(part, "").into_owned());
    Some(parts.collect())
}

/// Every file of `specs/`, and every `pdt` block of the docs.
fn corpus() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut specs = Vec::new();
    for entry in
        ["specs", "docs"].iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap())
    {
        let path = entry.unwrap().path();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("pdt") => specs.push(fs::read_to_string(path).unwrap()),
            Some("md") => {
                let page = fs::read_to_string(path).unwrap();
                let blocks = page.split("```pdt\n").skip(1);
                specs.extend(blocks.map(|block| block.split("```").next().unwrap().to_owned()));
            }
            _ => {}
        }
    }
    specs.sort();
    specs
}

/// The same tokens and lines, with one of `gaps` before each token.
fn respaced(text: &str, gaps: &[&str], rng: &mut Rng) -> String {
    let (mut out, mut before) = (String::new(), "");
    for piece in pieces(text).unwrap() {
        out += &"\n".repeat(piece.breaks.into());
        // Whitespace is significant after a `..`.
        out += match before {
            ".." if piece.continues_range => "",
            _ if piece.text == ":" => "",
            _ if piece.is_comment() || before == ".." => " ",
            _ => rng.choice(gaps).unwrap(),
        };
        out += piece.text;
        before = piece.text;
    }
    out
}

fn comments(text: &str) -> Vec<&str> {
    pieces(text)
        .unwrap()
        .iter()
        .filter(|piece| piece.is_comment())
        .map(|piece| piece.text)
        .collect()
}

#[test]
fn no_layout_of_any_spec_changes_its_meaning_or_loses_a_comment() {
    let place = Regex::new(r"^ file: \d+, start: \d+, end: \d+ \}").unwrap();
    let (specs, mut rng) = (corpus(), Rng::with_seed(7));
    assert!(specs.len() >= 9);
    for spec in &specs {
        let meaning = tree(spec, &place).unwrap();
        let wild = [" ", " ", "\t ", "\n", "\r\n", "\n\n\n  ", " # note\n", " // { \"\n"];
        let layouts = [0, 1, 2].map(|_| respaced(spec, &wild, &mut rng));
        for text in layouts.iter().chain([spec]) {
            let formatted = format("s.pdt", text).unwrap();
            assert_eq!(tree(&formatted, &place), tree(text, &place), "{text}");
            assert_eq!(comments(&formatted), comments(text));
            assert_eq!(format("s.pdt", &formatted).unwrap(), formatted);
        }
        let same_lines = format("s.pdt", &respaced(spec, &[" ", "   ", "\t"], &mut rng)).unwrap();
        assert_eq!(tree(&same_lines, &place).unwrap(), meaning);
    }
}

#[test]
fn spaces_follow_the_grammar() {
    becomes(
        "input a,b:int in{1 ,- 2 ..= 4}=1\nvar t:[decimal (2);2]=[ 0;2 ]\n\
         version 2.1-rc{if!( a<-b )&&not c{t [0]-=f (a)-1}else{ }return a in 0.. ?E . x:- 1}",
        "input a, b: int in {1, -2..=4} = 1\nvar t: [decimal(2); 2] = [0; 2]\n\
         version 2.1-rc { if !(a < -b) && not c { t[0] -= f(a) - 1 } else {} \
         return a in 0.. ? E.x : -1 }\n",
    );
}

#[test]
fn blocks_lists_and_continued_lines_are_indented() {
    becomes(
        "\n\nversion v {\nif a\n&& b {\n# why\nf(\n1,\n)\n  # last\n}\nelse {\n\n\n\nreturn\n}\n}\n\n",
        "version v {\n    if a\n        && b {\n        # why\n        f(\n            1,\n        )\n        \
         # last\n    }\n    else {\n\n        return\n    }\n}\n",
    );
}

#[test]
fn choices_arms_and_comments_line_up() {
    becomes(
        "category c {\nlow: x < 1 weight 2 # a\nhigher: otherwise weight 10 # b\n}\n\
         version v { match x {\n1 | 2 => return 1\n_ => return 2\n} }",
        "category c {\n    low:    x < 1       weight 2    # a\n    higher: otherwise   weight 10   # b\n}\n\
         version v { match x {\n    1 | 2 => return 1\n    _     => return 2\n} }\n",
    );
}

#[test]
fn an_origin_mark_stays_with_its_code() {
    becomes(
        "version v {\nif a # @ f.c:12\n||b {} # @ f.c:13\n}",
        &format!(
            "version v {{\n{:73}# @ f.c:12\n{:73}# @ f.c:13\n}}\n",
            "    if a", "        || b {}"
        ),
    );
}

#[test]
fn line_endings_strings_and_files_without_code_are_kept() {
    becomes(
        "\u{feff}const S=\"a  #b\"\r\nconst T=\"(\"",
        "\u{feff}const S = \"a  #b\"\r\nconst T = \"(\"\r\n",
    );
    becomes("  # only  this ", "# only  this\n");
    becomes(" \n", "");
}

#[test]
fn a_layout_that_would_read_otherwise_is_refused() {
    let error = format("s.pdt", "assume x in 0..\u{a0}\n5").unwrap_err();
    assert!(error.to_string().contains("would change what s.pdt means"), "{error}");
}
