//! A `call` step, written out as C would have it.

use super::notation::Notation;
use crate::expr::{Expr, Place};
use crate::program::{CValue, Expectation, NativeCall, Returns, SymbolSource};

impl Notation<'_> {
    pub fn native_call(self, call: &NativeCall) -> String {
        let symbol = &self.program.symbols[call.symbol as usize];
        let mut line = format!("{}({})", symbol.name, self.c_values(&call.arguments));
        match &call.returns {
            Returns::Errno(Some(place)) | Returns::Count(Some(place)) => {
                line = format!("{} = {line}", self.place(place));
            }
            Returns::Value(result) => line = format!("{} = {line}", self.c_result(result)),
            _ => {}
        }
        match &symbol.library {
            SymbolSource::Known(_) => {}
            SymbolSource::Named(file) => line += &format!(", from {file}"),
            SymbolSource::Path(path) => line += &format!(", from {}", path.display()),
        }
        if call.expect != Expectation::Success {
            line += &format!(", expecting {}", call.expect);
        }
        line
    }

    fn c_values(self, values: &[CValue]) -> String {
        values.iter().map(|value| self.c_value(value)).collect::<Vec<_>>().join(", ")
    }

    fn c_value(self, value: &CValue) -> String {
        let saved = |initial: String, value: &Expr, save: &Option<Place>| match save {
            None => initial,
            Some(place) if *value == Expr::Constant(0) => self.place(place),
            Some(place) => format!("({} = {initial})", self.place(place)),
        };
        match value {
            CValue::Number { scalar, value, save } => {
                format!("({}){}", scalar.name(), saved(self.encoded(value, *scalar), value, save))
            }
            CValue::Pointer { value: Expr::Constant(0), save: None } => "null".to_owned(),
            CValue::Pointer { value, save } => saved(self.integer(value), value, save),
            CValue::Text(template) => self.template(template),
            CValue::Bytes { size, from: Some(region) } => format!("<{size} bytes of {}>", region.name),
            CValue::Bytes { size, from: None } => format!("<{size} zero bytes>"),
            CValue::Struct(fields) => format!("{{{}}}", self.c_values(fields)),
            CValue::Reference(target) => format!("&{}", self.c_value(target)),
        }
    }

    fn c_result(self, result: &CValue) -> String {
        match result {
            CValue::Number { scalar, save: Some(place), .. } => {
                format!("({}){}", scalar.name(), self.place(place))
            }
            CValue::Pointer { save: Some(place), .. } => self.place(place),
            CValue::Struct(fields) => {
                format!(
                    "{{{}}}",
                    fields.iter().map(|field| self.c_result(field)).collect::<Vec<_>>().join(", ")
                )
            }
            _ => "_".to_owned(),
        }
    }
}
