//! Reads values out of Z3's models.

use z3::Model;

use super::translate::{Ast, Translator};
use super::{numbers, strings};
use crate::analysis::symbolic::{Axis, Terms, Var};
use crate::language::model::{FloatType, Number, Value, parse_number};

/// The decimal places kept of an irrational value.
const PLACES: usize = 12;

impl Translator {
    /// A variable's value in a model, and whether it is exact rather than rounded.
    pub fn read(&mut self, terms: &Terms, model: &Model, var: Var) -> Option<(Value, bool)> {
        let axis = &terms.variables[var].axis;
        let exact = match self.ast(terms, terms.var(var))? {
            Ast::Bool(truth) => Value::Bool(model.eval(&truth, true)?.as_bool()?),
            Ast::String(text) => Value::String(strings::read(&model.eval(&text, true)?)?.into()),
            Ast::Float(float) => {
                let bits = model.eval(&float.to_ieee_bv(), true)?.as_u64()?;
                match axis {
                    Axis::Floats(FloatType::F32) => Value::F32(f32::from_bits(bits as u32)),
                    _ => Value::F64(f64::from_bits(bits)),
                }
            }
            Ast::Real(real) => {
                let real = model.eval(&real, true)?;
                let rational = numeral(&real);
                let number = rational
                    .clone()
                    .or_else(|| parse_number(real.approx(PLACES).trim_end_matches('?')))?;
                let value = axis.near(&number);
                let is_exact = rational.is_some() && value.exact() == rational;
                return Some((value, is_exact));
            }
            whole => axis.value_at(&numeral(&model.eval(&numbers::as_int(&whole)?, true)?)?),
        };
        Some((exact, true))
    }
}

fn numeral(ast: &impl z3::ast::Ast) -> Option<Number> {
    (ast.kind() == z3::AstKind::Numeral).then_some(())?;
    // SAFETY: `ast` is a live numeral, and the text is copied before Z3 is called again.
    let text = unsafe {
        std::ffi::CStr::from_ptr(z3_sys::Z3_get_numeral_string(
            ast.get_ctx().get_z3_context(),
            ast.get_z3_ast(),
        ))
    };
    parse_number(text.to_str().ok()?)
}
