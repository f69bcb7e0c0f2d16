//! Syntax errors, with the exact span, message and help of each.

use super::findings;

findings! {
    an_assignment_in_a_test: "version v { if x ‹=› 1 {} }" =>
        error("`=` assigns, and cannot stand here", "to compare, write `==`");
    an_assignment_in_parentheses: "assume (x ‹=› 1)" =>
        error("`=` assigns, and cannot stand here", "to compare, write `==`");
    an_assignment_in_a_choice: "category c { a: x ‹=› 1 }" =>
        error("`=` assigns, and cannot stand here", "to compare, write `==`");
    an_assignment_after_return: "version v { return x ‹=› 1 }" =>
        error("`=` assigns, and cannot stand here", "to compare, write `==`");
    a_comparison_as_a_statement: "version v { ‹x› == 1 }" =>
        error("expected a statement or `}`, found `x`", "to assign, write one `=`");
    chained_comparisons: "assume 0 < x ‹<› 10" =>
        error("comparisons cannot be chained", "write `0 < x && x < 10`");
    a_comparison_after_a_set: "assume x in {1} ‹==› true" =>
        error("comparisons cannot be chained",
            "join the tests with `&&`, or put the first in parentheses");
    a_missing_brace_at_the_end: "version v ‹{› if x > 0 { }" =>
        error("this `{` is never closed", "add its `}` before the end of the file");
    a_missing_brace_is_found_by_indentation: "version a {\n  if x > 0 ‹{›\n    return 1\n}\nversion b {}" =>
        error("this `{` is never closed", "add its `}` before the `version` on line 6");
    a_missing_brace_in_a_category: "category c ‹{› a: x > 0\ninput y: int" =>
        error("this `{` is never closed", "add its `}` before the `input` on line 3");
    a_missing_brace_before_a_function: "fn f() ‹{›\n  return\n\nfn g() {}" =>
        error("this `{` is never closed", "add its `}` before the `fn` on line 5");
    a_brace_too_many: "version v { } ‹}›" =>
        error("this `}` closes nothing", "remove it, or add the `{` that it belongs to");
    a_body_without_braces: "version v { if x > 0 ‹return› 1 }" =>
        error("expected `{`, found `return`",
            "a body stands between `{` and `}`, however short it is");
    a_missing_parenthesis: "assume (x > 0‹›\ninput y: int" =>
        error("expected `)`, found `input`", "close the `(`, and put commas between arguments");
    curly_quotes: "version v { error ‹“›no” }" =>
        error("`“` is a curly quote", r#"write `"` in its place"#);
    a_curly_closing_quote: r#"version v { error ‹"no” }›"# =>
        error("this string is never closed", r#"replace the curly quote with a straight `"`"#);
    single_quotes: "assume s == ‹'›a'" =>
        error("a string needs double quotes", r#"write it like `"this"`"#);
    a_mathematical_sign: "assume x ‹≤› 3" =>
        error("`≤` is not an operator", "write `<=` in its place");
    a_typographic_minus: "assume x > ‹−›3" =>
        error("`−` is not an operator", "write `-` in its place");
    an_invisible_character: "assume x > ‹\u{200b}›3" =>
        error("expected a value, found the character `\\u{200b}`",
            "put a number, a name or a test here");
    a_reversed_comparison: "assume x ‹=<› 3" =>
        error("`=<` is not a comparison", "write `<=` in its place");
    an_arrow_for_at_least: "version v { if x ‹=>› 3 {} }" =>
        error("`=>` is not a comparison", "write `>=` in its place");
    three_equals_signs: "assume x ==‹=› 3" =>
        error("there is one `=` too many", "compare with `==` or `!=`");
    a_diamond_for_unequal: "assume x <‹>› 3" =>
        error("`<>` is not a comparison", "write `!=` in its place");
    a_block_comment: "‹/›* note */" =>
        error("`/*` does not start a comment", "start each line of it with `#` or `//`");
    a_block_comment_after_a_value: "assume x > 0 /‹*› note */" =>
        error("`/*` does not start a comment", "start each line of it with `#` or `//`");
    a_reserved_word_as_a_name: "input ‹error›: int" =>
        error("`error` is a reserved word", "try `error_` as the name");
    a_reserved_word_as_a_parameter: "fn f(‹in›: int) {}" =>
        error("`in` is a reserved word", "try `in_` as the name");
    a_misspelt_declaration: "‹inptu› x: int" =>
        error("expected a declaration, found `inptu`", "did you mean `input`?");
    a_misspelt_statement: "version v { ‹retrun› 1 }" =>
        error("expected a statement or `}`, found `retrun`", "did you mean `return`?");
    a_statement_outside_a_version: "‹let› y = 1" =>
        error("expected a declaration, found `let`", "statements belong in a `version` or a `fn`");
    elif: "version v { if x > 0 {} ‹elif› x < 0 {} }" =>
        error("expected a statement or `}`, found `elif`", "write `else if`");
    a_for_loop: "version v { ‹for› i in 0..3 {} }" =>
        error("expected a statement or `}`, found `for`",
            "a loop is written `while i < n max 8 { … }`");
    an_increment: "version v { ‹x›++ }" =>
        error("expected a statement or `}`, found `x`", "write `x += 1`");
    a_loop_without_a_bound: "version v { while x > 0 ‹{›} }" =>
        error("expected `max` and a bound, found `{`",
            "say how often the loop may run: `while i < n max 8`");
    a_missing_type: "input y‹›" =>
        error("expected `:` and a type, found the end of the file",
            "write the type after the name, as in `x: int`");
    a_missing_operand: "assume x >‹›" =>
        error("expected a value, found the end of the file",
            "put a number, a name or a test here");
    a_choice_without_a_name: "category c { ‹x› > 0 }" =>
        error("expected a choice or `}`, found `x`",
            "a choice has a name and a test: `small: x < 10`");
    if_as_a_value: "version v { let y = ‹if› x > 0 { 1 } else { 2 } }" =>
        error("`if` gives no value", "choose a value with `test ? a : b`");
    a_path_with_colons: "assume p == Plan‹:›:gold" =>
        error("`::` is not an operator", "an enum's value is written `Plan.gold`");
    a_lone_value_after_in: "assume x in ‹3›" =>
        error("`in` needs a range or a set", "write `in 1..=5` or `in {1, 2, 3}`");
    a_number_with_a_suffix: "const K = ‹5u8›" =>
        error("`5u8` is not a number",
            "write numbers like `12`, `0.5`, `1e-3` or `0xFF`; `5 as u8` gives a type");
    a_number_without_its_zero: "const K = ‹.›5" =>
        error("a number starts with a digit", "write `0.5`, not `.5`");
    a_huge_exponent: "const K = ‹1e999999999›" =>
        error("this number is too long to work with",
            "the limit is 5,000 digits, and an exponent of 5,000");
    an_unknown_escape: r#"const K = "a‹\q›b""# =>
        error("unknown escape `\\q`",
            r#"the escapes are `\\`, `\"`, `\n`, `\r`, `\t`, `\0` and `\u{e9}`"#);
    a_missing_include: r#"include ‹"gone.pdt"›"# =>
        error("cannot include gone.pdt: no such file",
            "the path is relative to the file that holds the `include`");
    an_input_inside_a_version: "version v {\n‹input› y: int\n}" =>
        error("expected a statement or `}`, found `input`", "move this `input` out of the block");
}
