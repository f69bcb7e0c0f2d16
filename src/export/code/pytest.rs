//! The suite as one parametrised pytest function.

use super::{NOT_SAFE, Row, RunnableSuite, double, listed, quoted};
use crate::calendar;
use crate::language::model::{End, Type, Value};

const SAME: &str = "class Close(float):
    \"\"\"A number that the spec computes exactly, and a program may round.\"\"\"


def same(got: Any, expected: Any) -> bool:
    if got is None or expected is None:
        return got is expected
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(same, got, expected))
    if isinstance(expected, Close) or isinstance(expected, Decimal) and isinstance(got, float):
        return math.isclose(got, expected, rel_tol=1e-9, abs_tol=1e-12)
    if isinstance(expected, float):
        return float(got).hex() == expected.hex()
    if isinstance(got, enum.Enum):
        return got.name == expected
    return bool(got == expected)
";

const COMPARE_ONE: &str = r#"    got = under_test(*inputs)
    assert same(got, expected[0]), f"got {got!r}, expected {expected[0]!r}"
"#;

const COMPARE_SEVERAL: &str = r#"    got = tuple(under_test(*inputs))
    assert len(got) == len(expected)
    assert all(map(same, got, expected)), f"got {got!r}, expected {expected!r}"
"#;

/// The function takes the inputs in order, and returns its value and then the outputs.
pub(crate) fn pytest(suite: &RunnableSuite, module: &str, function: &str) -> String {
    let rows: String = suite.rows.iter().map(|own| row(suite, own)).collect();
    let inputs: Vec<&str> = suite.spec.input_columns.iter().map(|input| &*input.name).collect();
    let outputs = suite.spec.output_columns.iter().map(|output| &*output.name);
    let results: Vec<&str> =
        suite.returns().map(|_| "the result").into_iter().chain(outputs).collect();
    let dates = if rows.contains("datetime.date(") { "import datetime\n" } else { "" };
    let compare = match results.len() {
        0 => "    under_test(*inputs)\n",
        1 => COMPARE_ONE,
        _ => COMPARE_SEVERAL,
    };
    format!(
        "\"\"\"Written by `pdt export`.\"\"\"

{dates}import enum
import math
from decimal import Decimal
from typing import Any

import pytest

from {module} import {function} as under_test


{SAME}

# Inputs: {}
# Expected: {}
TESTS = [
{rows}]


@pytest.mark.parametrize((\"inputs\", \"expected\", \"error\"), TESTS)
def test_{function}(inputs: list[Any], expected: list[Any], error: \"str | None\") -> None:
    if error is not None:
        with pytest.raises(Exception) as raised:
            under_test(*inputs)
        assert str(raised.value) == error
        return
{compare}",
        inputs.join(", "),
        results.join(", "),
    )
}

fn row(suite: &RunnableSuite, row: &Row) -> String {
    let inputs = row
        .inputs
        .iter()
        .zip(&suite.spec.input_columns)
        .map(|(value, input)| literal(value, &input.ty));
    let value = suite.returns().map(|ty| match &row.end {
        End::Value(value) => expected(value, ty),
        _ => "None".to_owned(),
    });
    let outputs = row
        .outputs
        .iter()
        .zip(&suite.spec.output_columns)
        .map(|(value, output)| expected(value, &output.ty));
    let (results, error) = match &row.end {
        End::Error(message) => (Vec::new(), string(message)),
        _ => (value.into_iter().chain(outputs).collect(), "None".to_owned()),
    };
    let (inputs, results) = (Vec::from_iter(inputs).join(", "), results.join(", "));
    let marks = if row.is_fragile {
        format!(", marks=pytest.mark.xfail(reason={})", string(NOT_SAFE))
    } else {
        String::new()
    };
    format!("    pytest.param([{inputs}], [{results}], {error}, id={}{marks}),\n", string(&row.id))
}

fn expected(value: &Value, ty: &Type) -> String {
    match (value, ty) {
        (Value::Array(_), _) => compound(value, ty, expected),
        (_, Type::Real) => format!("Close({})", literal(value, ty)),
        _ => literal(value, ty),
    }
}

fn compound(value: &Value, ty: &Type, scalar: fn(&Value, &Type) -> String) -> String {
    match (value.items(ty), ty.if_optional()) {
        (items, None) => format!("[{}]", listed(items, |it| scalar(it, ty.element()))),
        (items, Some(inner)) => items.first().map_or("None".into(), |it| scalar(it, inner)),
    }
}

fn string(text: &str) -> String {
    quoted(text, |letter| match u32::from(letter) {
        0x3F => "?".to_owned(),
        code @ ..=0xFFFF => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    })
}

fn literal(value: &Value, ty: &Type) -> String {
    match (value, ty) {
        (Value::Array(_), _) => compound(value, ty, literal),
        (_, Type::Decimal(_)) => format!("Decimal(\"{}\")", value.text(ty)),
        (_, Type::Date)
            if let Some([year, month, day]) = value.small_whole().and_then(calendar::parts) =>
        {
            format!("datetime.date({year}, {month}, {day})")
        }
        (Value::Bool(truth), _) => if *truth { "True" } else { "False" }.to_owned(),
        (_, Type::String | Type::Enum(_)) => string(&value.text(ty)),
        (_, Type::Int | Type::Sized(_)) => value.text(ty),
        _ if double(value).is_finite() => format!("{:?}", double(value)),
        _ => format!("float(\"{}\")", double(value)),
    }
}
