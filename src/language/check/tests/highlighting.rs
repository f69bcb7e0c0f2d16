//! Checks that the editors' TextMate grammar knows every word of the parser and the checker.

use regex::Regex;
use serde_json::Value;

use crate::language::check::built_in::BUILT_IN;
use crate::language::check::types::TYPE_NAMES;

const TEXTMATE: &str = include_str!("../../../../grammar/pdt.tmLanguage.json");
const PEST: &str = include_str!("../../../../grammar/pdt.pest");

/// Collects each pattern and its scope, in the order that an editor tries them. Panics on an
/// invalid rule.
fn patterns(rule: &Value, grammar: &Value, found: &mut Vec<(Regex, String)>) {
    let compiled = |key: &str| rule[key].as_str().map(|pattern| Regex::new(pattern).unwrap());
    let inner = || rule["patterns"].as_array().unwrap();
    if let Some(name) = rule["include"].as_str() {
        return patterns(&grammar["repository"][name.strip_prefix('#').unwrap()], grammar, found);
    }
    let Some(pattern) = compiled("match").or(compiled("begin")) else {
        return inner().iter().for_each(|rule| patterns(rule, grammar, found));
    };
    if rule.get("begin").is_some() {
        assert!(compiled("end").is_some(), "{rule}");
        inner().iter().for_each(|rule| patterns(rule, grammar, &mut Vec::new()));
    }
    let captures = rule["captures"].as_object().map_or(0, |captures| captures.len());
    assert_eq!(captures, pattern.captures_len() - 1, "{rule}");
    let scope = rule["name"].as_str().or(rule["captures"]["1"]["name"].as_str()).unwrap();
    assert!(scope.ends_with(".pdt"), "{scope}");
    found.push((pattern, scope.to_owned()));
}

#[test]
fn the_textmate_grammar_is_valid_and_knows_every_word() {
    let grammar: Value = serde_json::from_str(TEXTMATE).unwrap();
    assert_eq!(grammar["scopeName"], "source.pdt");
    let mut rules = Vec::new();
    patterns(&grammar, &grammar, &mut rules);
    let scope = |text: &str| {
        let whole = rules
            .iter()
            .find(|(rule, _)| rule.find(text).is_some_and(|found| found.as_str() == text));
        whole.map_or("", |(_, scope)| scope.as_str())
    };

    let word = Regex::new(r#""([a-z]{2,})""#).unwrap();
    let keywords: Vec<&str> =
        word.captures_iter(PEST).map(|found| found.extract::<1>().1[0]).collect();
    assert!(keywords.contains(&"while") && keywords.contains(&"true"));
    keywords.iter().for_each(|keyword| assert_ne!(scope(keyword), "", "{keyword}"));
    for name in TYPE_NAMES {
        assert_eq!(scope(name), "support.type.pdt", "{name}");
    }
    for (name, ..) in BUILT_IN {
        assert_eq!(scope(&format!("{name}(")), "support.function.pdt", "{name}");
    }
    for number in ["12", "1_000", "0.5", "1e-3", "0xFF", "0o17", "0b101"] {
        assert_eq!(scope(number), "constant.numeric.pdt", "{number}");
    }
    assert_eq!([scope("iffy"), scope("# if")], ["", "comment.line.number-sign.pdt"]);
}
