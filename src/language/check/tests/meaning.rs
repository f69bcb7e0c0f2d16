//! What checked specs compute.

use super::spec;
use crate::language::model::{End, Value};

/// Runs the last version on whole-number inputs, and shows its result and outputs.
fn result(text: &str, inputs: &[i64]) -> String {
    let spec = spec(text);
    let last = spec.versions.len() - 1;
    let inputs: Vec<Value> = inputs.iter().map(|&input| Value::whole(input)).collect();
    let outcome = spec.run(last, &inputs, &mut ());
    let mut shown = match (outcome.end, &spec.versions[last].returns) {
        (End::Value(value), Some(ty)) => format!("{}: {ty}", value.literal(ty)),
        (End::Error(message), _) => format!("error: {message}"),
        (End::Fault(fault, _), _) => format!("fault: {fault}"),
        _ => "nothing".to_owned(),
    };
    for (output, value) in spec.output_columns.iter().zip(&outcome.outputs) {
        shown += &format!(", {} = {}", output.name, value.literal(&output.ty));
    }
    shown
}

/// Each expression is run on inputs, and again on constants, which the checker folds.
macro_rules! values {
    ($($name:ident: $expr:literal => $expected:literal,)*) => {$(
        #[test]
        fn $name() {
            let rest = format!("enum Plan {{ basic, gold }} version v {{ return {} }}", $expr);
            let inputs = "input n: int input b: u8 input s: i8 input d: decimal(2)";
            let constants = "const n: int = 7 const b: u8 = 200 const s: i8 = -128 const d: decimal(2) = 3";
            assert_eq!(result(&format!("{inputs} {rest}"), &[7, 200, -128, 3]), $expected);
            assert_eq!(result(&format!("{constants} {rest}"), &[]), $expected);
        }
    )*};
}

values! {
    products_bind_before_sums: "1 + n * 2 - 3 - 4" => "8: int",
    division_truncates_toward_zero: "-n / 2" => "-3: int",
    remainder_takes_the_dividends_sign: "-n % 2" => "-1: int",
    a_point_makes_division_exact: "n / 2.0" => "3.5: real",
    division_by_zero_faults: "1 / (n - 7)" => "fault: division by zero",
    numbers_have_many_forms: "0xFF + 0b11 + 0o7 + 1_000 + 25e-1" => "1267.5: decimal(1)",
    a_sum_keeps_the_most_places: "d + 0.125" => "3.125: decimal(3)",
    a_product_adds_places: "d * 1.5 * n" => "31.500: decimal(3)",
    unsigned_arithmetic_wraps: "b + 100" => "44: u8",
    unsigned_negation_wraps: "-b" => "56: u8",
    signed_overflow_faults: "s - 1" => "fault: overflow",
    signed_division_can_overflow: "s / -1" => "fault: overflow",
    signed_remainder_can_overflow: "s % -1" => "fault: overflow",
    abs_can_overflow: "abs(s)" => "fault: overflow",
    bit_operators_bind_before_comparisons: "b & 0x0F | 1 ^ 2 == 11" => "true: bool",
    not_inverts_the_bits_of_a_sized_integer: "!b & !0x07" => "48: u8",
    a_shifted_literal_takes_the_other_type: "b & 1 << n" => "128: u8",
    a_shifted_literal_looks_to_its_right: "(1 << n) & b | !(1 << n) & b" => "200: u8",
    a_shift_past_the_width_faults: "b << n + 1" => "fault: shift out of range",
    a_right_shift_keeps_the_sign: "s >> 2" => "-32: i8",
    as_wraps: "b as i8" => "-56: i8",
    as_binds_looser_than_a_sign: "-n as u8" => "249: u8",
    as_truncates_a_real: "(n * -0.5) as int" => "-3: int",
    as_rounds_to_a_decimal: "(n / 3.0) as decimal(2)" => "2.33: decimal(2)",
    as_faults_on_a_float_that_does_not_fit: "(b as f32 * 2) as u8" => "fault: overflow",
    as_counts_booleans_and_enums: "(n > 0) as int + gold as int + Plan.basic as int" => "2: int",
    floats_round_at_each_step: "0.1 as f64 + 0.2" => "0.30000000000000004: f64",
    a_float_zero_keeps_its_sign: "n as f64 / -0.0" => "-inf: f64",
    a_literal_adapts_inside_a_choice: "b + (n > 0 ? 100 : 1)" => "44: u8",
    a_table_of_literals_adapts: "b + [1, 100][n % 2]" => "44: u8",
    choices_chain_to_the_right: "n < 0 ? 1 : n < 10 ? 2.5 : 3" => "2.5: decimal(1)",
    word_not_binds_looser_than_a_comparison: "not n == 3 and n > 0 or false" => "true: bool",
    strict_operators_evaluate_both_sides: "(n < 0) & (1 / (n - 7) > 0)" => "fault: division by zero",
    booleans_have_an_exclusive_or: "(n > 0) ^ (n > 1)" => "false: bool",
    a_ranges_bounds_are_sums: "n in 1 + 1..=3 + 4 && n not in 0..7" => "true: bool",
    a_set_holds_values_and_ranges: "n in {1, ..0, 5..} && b in 0..256" => "true: bool",
    rounding_gives_whole_numbers: "round(n / 2.0) + floor(-n / 2.0)" => "0: int",
    rounding_to_places_gives_a_decimal: "round(d / 7, 3)" => "0.429: decimal(3)",
    min_and_max_take_many: "max(1, min(n, 9, 8), 2.5)" => "7.0: decimal(1)",
    strings_count_characters: r#"len("é\u{1F600}\n" + "\"")"# => "4: int",
    strings_are_searched: r#"starts_with("ab", "a") && !ends_with("ab", "a") && contains("ab", "b")"# => "true: bool",
    an_index_out_of_range_faults: "[1, 2][n]" => "fault: index out of range",
}

macro_rules! runs {
    ($($name:ident: $text:literal, $inputs:expr => $expected:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(result($text, &$inputs), $expected);
        }
    )*};
}

runs! {
    a_skeleton_has_no_result: "input x: int version v { if (x > 0) {} else {} }", [1] => "nothing",
    a_let_ends_with_its_block:
        "version v { let a = 1 if true { let a = 2 a += 1 } return a }", [] => "1: int",
    a_reassigned_decimal_is_real: "version v { let a = 0.5 a = a / 3 return a }", [] => "1/6: real",
    results_take_one_type:
        "input x: int version v { if x > 0 { return 1 } return x as f32 }", [1] => "1.0: f32",
    functions_see_an_assigned_input:
        "input x: int fn get() -> int { return x } version v { x *= 2 return get() }", [4] => "8: int",
    an_error_keeps_the_outputs:
        r#"output a, b: int = 1 fn stop() { a = 2 error "no" } version v { stop() b = 3 }"#, []
        => "error: no, a = 2, b = 1",
    start_values_read_inputs:
        "input x: int output o: int = x + 1 var w: int = o * 2 var z: u8 version v { return w + z as int }",
        [2] => "6: int, o = 3",
    match_takes_the_first_arm_that_fits:
        "input x: int version v { match x { 1 | 2 => { return 1 } -5..0 => { return 2 } ..9 => return 3, _ => {} } }",
        [-1] => "2: int",
    match_evaluates_its_subject_once:
        "output n: int fn next() -> int { n += 1 return n } version v { match next() { 5 => {} 6 => {} } }",
        [] => "nothing, n = 1",
    a_full_match_needs_no_last_return:
        "enum E { a, b } input e: E fn f() -> int { match e { a => { return 1 } b => { return 2 } } }
         version v { return f() }", [1] => "2: int",
    a_loop_may_reach_its_bound:
        "input n: int version v { let i = 0 while i < n max 8 { i += 1 } return i }", [8] => "8: int",
    a_loop_past_its_bound_faults:
        "input n: int version v { let i = 0 while i < n max 8 { i += 1 } }", [9]
        => "fault: loop past its bound",
    break_and_continue_leave_the_body:
        "version v { let i = 0 let sum = 0
           while true max 9 { i += 1 if i == 2 { continue } if i > 4 { break } sum += i } return sum }",
        [] => "8: int",
    a_failed_assertion_faults:
        "input x: int version v { assert x > 0, \"positive\" assert (x > 1) }", [1]
        => "fault: assertion failed: x > 1",
    arrays_are_values:
        "fn first(t: [i32; 2]) -> i32 { t[0] = 9 return t[0] }
         version v { let t: [[i32; 2]; 3] = [[0; 2]; 3] t[1][0] += 4 return first(t[1]) + t[1][0] + len(t) }",
        [] => "16: i32",
    an_index_is_evaluated_once:
        "output n: int var t: [int; 3] fn next() -> int { n += 1 t[0] = 5 return n }
         version v { t[next()] += 2 t[2] = next() return t[0] + t[1] + t[2] }", [] => "9: int, n = 2",
    a_versions_constant_reaches_shared_code:
        "const A = 1 const B = A * 10 fn f() -> int { return B } version v { const A = 2 return f() }",
        [] => "20: int",
    like_replaces_only_what_it_names:
        "fn f() -> int { return 1 } fn g() -> int { return f() + K }
         version a { const K = 10 return g() } version b like a { fn f() -> int { return 2 } }
         version c like b { const K = 30 }", [] => "32: int",
    a_replaced_constant_keeps_its_type:
        "const K: u8 = 1 version a { return K } version b like a { const K = 2 }", [] => "2: u8",
    a_constant_may_choose:
        "const BIG = 2 in {1, 2} && !false const K = BIG ? 1 << 4 | 1 : 0 version v { return K }",
        [] => "17: int",
    a_type_tells_which_enum_is_meant:
        "enum A { on, off } enum B { off, on } input b: B input on: int
         version v { return off != b && b == on && b in {on} && on == 5 }", [1, 5] => "true: bool",
    a_function_hides_a_built_in_one:
        "fn abs(x: int) -> int { return 1 } version v { return abs(-5) }", [] => "1: int",
    contextual_words_are_names:
        "input type, input, version, weight, cost, id, max, var, assert, break, fn, const: int
         version version { var = 1 assert = var + max break += 1 fn = const
           while max < 3 max 8 { max = max(max, 1) + 1 } assert assert > 0 return max + weight }",
        [1; 12] => "4: int",
    an_expression_goes_on_over_lines:
        "const T = [3, 4] version v { let a = abs\n(-9)\n- T\n[1] return\na }", [] => "5: int",
    a_statement_may_follow_a_bare_return:
        "output o: int version v { return\n o = 1 return\n assert o > 0 return\n const K = 1 }", []
        => "nothing, o = 0",
    marks_and_line_ends_of_windows_are_fine:
        "\u{feff}input größe: int # a\r\nversion v { // b\r\n return\u{a0}größe;\r\n}\r\n", [3] => "3: int",
}
