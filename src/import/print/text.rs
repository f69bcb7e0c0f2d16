//! Lines of a spec, each with the place in the source that it stands for.

use crate::diagnostic::ORIGIN_MARK;
use crate::import::code::Scalar;
use crate::language::model::Type;

const ORIGIN_COLUMN: usize = 72;

#[derive(Default)]
pub(super) struct Text {
    pub done: String,
    pub depth: usize,
}

impl Text {
    pub fn line(&mut self, code: &str) {
        self.line_from(code, "");
    }

    /// `origin` is such as `pump.c:12`, or empty.
    pub fn line_from(&mut self, code: &str, origin: &str) {
        let code = format!("{}{code}", "    ".repeat(if code.is_empty() { 0 } else { self.depth }));
        self.done += &match origin.replace(char::is_control, " ").as_str() {
            "" => code + "\n",
            origin => format!("{code:ORIGIN_COLUMN$} {ORIGIN_MARK}{origin}\n"),
        };
    }

    /// Ends a group of lines, if there is one.
    pub fn gap(&mut self) {
        if !self.done.ends_with("\n\n") && !self.done.ends_with("{\n") {
            self.line("");
        }
    }
}

pub(super) fn type_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".into(),
        Scalar::Int(int) => Type::Sized(int).to_string(),
        Scalar::Float(float) => Type::Float(float).to_string(),
        Scalar::Whole => "int".into(),
        Scalar::Object => "Object".into(),
        Scalar::Event => "Event".into(),
    }
}

/// `element` for a length of 1, else `[element; length]`. It serves for types and for values.
pub(super) fn repeated(element: String, length: i64) -> String {
    if length == 1 { element } else { format!("[{element}; {length}]") }
}

pub(super) fn zero(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "false",
        Scalar::Object => "Object.null",
        Scalar::Event => "Event.none",
        _ => "0",
    }
    .into()
}
