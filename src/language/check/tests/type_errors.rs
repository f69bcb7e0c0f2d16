//! Type errors, with the exact span, message and help of each.

use super::findings;

findings! {
    a_number_as_a_test: "version v { if ‹x› {} }" =>
        error("expected `bool`, found `int`", "compare it: `x != 0`");
    a_negated_number: "assume ‹!x› > 0" =>
        error("`!` does not work on `int`",
            "to negate a comparison, write `!(a > b)`; to test for zero, `x == 0`");
    mixed_sized_integers: "assume b + ‹x› > 0" =>
        error("cannot mix `u8` and `int`", "convert it: `b as int`");
    a_fraction_beside_a_sized_integer: "assume b * ‹0.5› > 0" =>
        error("cannot mix `u8` and `decimal(1)`", "convert it: `b as real`");
    a_literal_out_of_range: "assume b == ‹256›" =>
        error("256 does not fit `u8`", "`u8` runs from 0 to 255; `as u8` wraps");
    a_real_in_a_decimal: "version v { let price: decimal(2) = ‹r * 2› }" =>
        error("expected `decimal(2)`, found `real`", "round it: `round(r * 2, 2)`");
    a_real_in_an_int: "version v { x = ‹r› }" =>
        error("expected `int`, found `real`",
            "write `round(r)` or `floor(r)`, or declare the target `real`");
    a_fraction_in_an_int: "version v { let n = 0 n = ‹0.5› }" =>
        error("0.5 does not fit `int`",
            "round it, or use a type with more places, such as `real`");
    a_compound_assignment_that_widens: "version v { ‹x *= 1.5› }" =>
        error("this gives `decimal(1)`, but `x` holds `int`",
            "declare it with a wider type, or assign with `=` and `round`");
    a_string_for_an_enum: r#"assume p == ‹"gold"›"# =>
        error("cannot mix `Plan` and `string`",
            "write one of its values, without quotes: basic, gold");
    a_number_for_a_boolean: "input on: bool assume on == ‹1›" =>
        error("cannot mix `bool` and `int`", "a `bool` is `true` or `false`");
    ordered_enums: "assume p ‹<› gold" =>
        error("`<` does not work on `Plan`",
            "an enum has `==`, `!=` and `in {…}`; `as int` gives its position");
    a_remainder_of_reals: "assume r ‹%› 2 == 0" =>
        error("`%` does not work on `real`",
            "it needs whole numbers; `floor` or `as int` gives one");
    bits_of_an_int: "assume x ‹&› 1 == 0" =>
        error("`&` does not work on `int`",
            "bit operations need a sized integer; convert with `as`, as in `x as u32`");
    a_shifted_literal_without_a_type: "assume 1 ‹<<› x > 0" =>
        error("`<<` does not work on `int`",
            "bit operations need a sized integer; convert with `as`, as in `x as u32`");
    a_conversion_to_bool: "assume ‹x as bool›" =>
        error("cannot convert `int` to `bool`", "compare it: `x != 0`");
    a_fractional_index: "const T = [1, 2] assume T[‹r›] > 0" =>
        error("an index must be a whole number, but this is `real`", "write `floor(r)`");
    a_huge_array: "const T = ‹[[0; 2000]; 2000]›" =>
        error("this is past the limit of 1,000,000 elements",
            "keep only the part that decisions read");
    a_bound_that_is_not_constant: "version v { while x > 0 max ‹x› {} }" =>
        error("a loop's bound must be a constant whole number, 0 or more",
            "write the number itself, or the name of a `const`");
    too_few_arguments: "fn f(a: int, c: int) {} version v { ‹f(1)› }" =>
        error("`f` takes 2 arguments, not 1", "write `f(a, c)`");
    a_built_in_with_too_few_arguments: "assume ‹min(x)› > 0" =>
        error("`min` cannot take 1 argument", "write `min(a, b)`");
    a_path_without_a_return: "fn f() -> int { if x > 0 { return 1 } ‹}›" =>
        error("`f` can reach its end without returning a value",
            "end it with `return` or `error`");
    a_value_without_a_return_type: "fn f() { return ‹1› }" =>
        error("`f` has no return type", "add `-> int` before its `{`");
    a_function_without_a_value: "fn f() {} assume ‹f()›" =>
        error("`f` returns no value",
            "give it a return type, as in `-> int`, or call it as a statement");
    results_of_two_types: r#"version v { if x > 0 { return ‹1› } return "none" }"# =>
        error("cannot mix `string` and `int`",
            "values that are compared, joined or returned by one version need one type");
    a_whole_division_in_a_real: "version v { return r * (‹1 / 2›) }" =>
        warning("this divides whole numbers, so the fraction is dropped",
            "to keep it, write one side as `2.0` or `n as real`; to drop it, add `as int`");
    a_whole_division_in_a_constant: "const HALF = ‹1 / 2› version v { let y: real = HALF return round(‹x / 3›) }" =>
        warning("this divides whole numbers, so the fraction is dropped",
            "to keep it, write one side as `2.0` or `n as real`; to drop it, add `as int`"),
        warning("this divides whole numbers, so the fraction is dropped",
            "to keep it, write one side as `2.0` or `n as real`; to drop it, add `as int`");
    mixed_floats: "input f: f32 input g: f64 assume g > ‹f›" =>
        error("cannot mix `f64` and `f32`", "convert it: `f as f64`");
}
