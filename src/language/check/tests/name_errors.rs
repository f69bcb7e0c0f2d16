//! Errors in names and declarations, with the exact span, message and help of each.

use super::findings;

findings! {
    a_misspelt_name: "input total: int assume ‹totl› > 0" =>
        error("unknown name `totl`", "did you mean `total`?");
    a_name_like_no_other: "assume ‹speed› > 0" =>
        error("unknown name `speed`", "declare it with `input`, `const` or `let`");
    a_misspelt_function: "assume ‹flor›(x) > 0" =>
        error("unknown function `flor`", "did you mean `floor`?");
    a_misspelt_type: "input y: ‹rael›" =>
        error("unknown type `rael`", "did you mean `real`?");
    a_type_of_another_language: "input y: ‹float›" =>
        error("unknown type `float`", "write `real` for exact numbers, or `f32` or `f64`");
    a_misspelt_enum_value: "assume p == ‹glod›" =>
        error("unknown name `glod`", "did you mean `gold`?");
    a_misspelt_qualified_value: "assume p == Plan.‹glod›" =>
        error("unknown value `glod`", "did you mean `gold`?");
    a_misspelt_version: "version first {} version b like ‹frist›" =>
        error("unknown version `frist`", "did you mean `first`?");
    an_unknown_flavour: "mcdc ‹mask›" =>
        error("unknown flavour of MC/DC `mask`",
            "write `unique_cause`, `short_circuit` or `masking`");
    an_ambiguous_enum_value: "enum Metal { gold } const K = ‹gold›" =>
        error("`gold` is a value of more than one enum", "write `Plan.gold` or `Metal.gold`");
    a_let_past_its_block: "version v { if x > 0 { let y = 1 } return ‹y› }" =>
        error("`y` is out of scope here",
            "a `let` ends with its block; declare the name before the block");
    an_assignment_without_let: "version v { ‹total› = 1 }" =>
        error("unknown name `total`", "declare it: `let total = …`");
    a_function_without_a_call: "fn f() -> bool { return true } assume ‹f›" =>
        error("`f` is a function", "call it: `f(…)`");
    a_duplicate_name: "const ‹x› = 1" =>
        error("`x` is declared twice", "the first is on line 1; rename or remove one");
    a_duplicate_choice: "category c { a: x > 0 ‹a›: otherwise }" =>
        error("`a` is declared twice", "the first is on line 2; rename or remove one");
    a_duplicate_version: "version v {} version ‹v› {}" =>
        error("`v` is declared twice", "the first is on line 2; rename or remove one");
    a_duplicate_parameter: "fn f(a: int, ‹a›: int) {}" =>
        error("`a` is declared twice", "the first is on line 2; rename or remove one");
    a_versions_constant_named_as_an_input: "version v { const ‹x› = 1 }" =>
        error("`x` is already an input",
            "a constant of a version can replace only a constant; rename it");
    recursion: "fn ‹f›() { g() } fn g() { f() } version a { g() } version b { f() }" =>
        error("`f` calls itself: f -> g -> f",
            "recursion has no bound; write a loop with `while … max N`");
    recursion_in_unused_functions: "fn ‹f›() { f() }" =>
        error("`f` calls itself: f -> f",
            "recursion has no bound; write a loop with `while … max N`");
    a_constant_that_depends_on_itself: "const A = B const B = ‹A› + 1" =>
        error("`A` depends on itself: A -> B -> A",
            "give one of these constants a value of its own");
    versions_like_each_other: "version ‹a› like b version b like a" =>
        error("`a` is like itself: a -> b -> a", "remove one `like`");
    a_constant_that_reads_an_input: "const K = ‹x› + 1" =>
        error("`x` is an input, but a constant is needed here",
            "what depends on inputs belongs in a `let`, a `fn` or an `assume`");
    a_constant_that_faults: "const K = ‹1 / 0›" =>
        error("division by zero in a constant", "change it so that it has a value");
    an_assigned_constant: "const K = 1 version v { ‹K› = 2 }" =>
        error("`K` is a constant, and cannot be assigned",
            "declare it with `var` or `let`; a version replaces it with `const`");
    an_input_assigned_by_a_function: "fn f() { ‹x› = 1 }" =>
        error("`x` is an input, which a function cannot assign",
            "return the value and assign it in the version, or use an `output` or a `var`");
    an_output_in_a_category: "output o: bool fn f() -> bool { return ‹o› } category c { a: f() }" =>
        error("`o` is an output, which assumptions and categories cannot use",
            "they, and the functions that they call, see only inputs and constants");
    a_start_value_that_reads_ahead: "var a: int = ‹z› var z: int" =>
        error("`z` has no value yet",
            "outputs start first, then `var`s, each in the order declared");
    a_decision_in_a_start_value: "output o: int = ‹x > 0› ? 1 : 2" =>
        error("a start value cannot hold a decision",
            "assign the value at the start of the version instead");
    otherwise_before_the_end: "category c { ‹a›: otherwise b: x > 0 }" =>
        error("`otherwise` must come last", "move this choice to the end of the category");
    a_weight_of_zero: "category c { a: otherwise weight ‹1 / 3› }" =>
        error("a weight must be a positive number",
            "whole numbers divide to a whole number; write `1.0 / 3`");
    an_empty_range: "input y: int in ‹5..5›" =>
        error("this range is empty",
            "put the lower bound first; `..=` includes the upper bound and `..` does not");
    a_default_out_of_range: "input y: int in 1..=5 = ‹0›" =>
        error("the default of `y` is outside its range", "change one or the other");
    an_arm_after_the_wildcard: "version v { match x { _ => {} ‹1› => {} } }" =>
        error("this arm can never be reached", "move `_` to the end");
    break_outside_a_loop: "version v { ‹break› }" =>
        error("`break` is outside any `while`", "remove it; an arm of a `match` ends by itself");
    a_shared_error_is_reported_once: "fn f() { return ‹nope› } version a { f() } version b { f() }" =>
        error("unknown name `nope`", "declare it with `input`, `const` or `let`");
    errors_do_not_cascade: "input y: ‹nope› version v { let a = y + ‹missing› if a && y == gold { return a } return p ‹+› p }" =>
        error("unknown type `nope`",
            "use a type such as `bool`, `int`, `real` or `string`, or declare an `enum`"),
        error("unknown name `missing`", "declare it with `input`, `const` or `let`"),
        error("`+` does not work on `Plan`",
            "an enum has `==`, `!=` and `in {…}`; `as int` gives its position");
    an_idle_constant_in_a_like_version: "const LIMIT = 1 version a { return LIMIT } version b like a { const ‹LIMT› = 2 }" =>
        warning("nothing in version `b` uses `LIMT`", "did you mean `LIMIT`?");
}
