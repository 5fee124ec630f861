//! A `call` step. Its function is looked up by its symbol and given the step's signature, as the runner does it, so
//! the program needs no header for it.

use crate::api::{Library, Returns, Vendor};
use crate::export::data;
use crate::export::declarations::element_type;
use crate::export::literals::{c_type, string_literal};
use crate::export::writer::Writer;
use crate::expr::Template;
use crate::program::{Argument, CValue, Stated, SymbolSource};

/// Writes the declarations that the call needs. Gives the call, and the statements that store its results.
pub fn write(writer: &mut Writer, stated: &Stated, arguments: &[Argument]) -> (String, Vec<String>) {
    let symbol = &writer.program().symbols[stated.symbol as usize];
    let mut values = Values { writer, saves: Vec::new() };
    let (mut types, mut passed) = (Vec::new(), Vec::new());
    for argument in arguments {
        let Argument::Copy(value) = argument else { unreachable!("{argument:?} does not state its type") };
        let c_type = values.declare_type(value);
        passed.push(match &**value {
            CValue::Number { .. } | CValue::Pointer { .. } => values.word(value),
            _ => values.variable(value, &c_type, "argument"),
        });
        types.push(c_type);
    }
    let (returns, assignment) = match (&stated.result, stated.returns) {
        (Some(result), _) => {
            let c_type = values.declare_type(result);
            let assignment = format!("{} = ", values.variable(result, &c_type, "returned"));
            (c_type, assignment)
        }
        (None, Returns::FileError) => ("FileError".to_owned(), String::new()),
        (None, Returns::Count) => ("ssize_t".to_owned(), String::new()),
        (None, Returns::Void) => ("void".to_owned(), String::new()),
        (None, _) => ("int".to_owned(), String::new()),
    };
    let Values { writer, saves } = values;
    let function = writer.symbols.local(&format!("call_{}", symbol.name));
    let (name, library) = (string_literal(&symbol.name), library(&symbol.library, writer.backend().vendor()));
    writer.line(&format!(
        "static const auto {function} = c_function<{returns}({})>({library}, {name});",
        types.join(", ")
    ));
    (format!("{assignment}{function}({})", passed.join(", ")), saves)
}

/// An expression for what `dlopen` gives.
fn library(source: &SymbolSource, vendor: Vendor) -> String {
    let required = |file: &str| format!("library({})", string_literal(file));
    match source {
        SymbolSource::Known(Library::Driver) if vendor == Vendor::Cuda => required("libcuda.so.1"),
        SymbolSource::Known(Library::Runtime | Library::Driver) => {
            format!("linked_with({})", vendor.pick("hipGetDeviceCount", "cudaGetDeviceCount"))
        }
        SymbolSource::Known(Library::C) => "RTLD_DEFAULT".to_owned(),
        SymbolSource::Known(Library::File) => {
            format!("optional_library({{{}}})", vendor.pick("\"libhipfile.so.0\"", "\"libcufile.so.0\""))
        }
        SymbolSource::Known(Library::Marker) => {
            let files = vendor.pick(
                ["librocprofiler-sdk-roctx.so.1", "libroctx64.so.4"],
                ["libnvtx3interop.so.1", "libnvToolsExt.so.1"],
            );
            format!("optional_library({{{}}})", files.map(string_literal).join(", "))
        }
        SymbolSource::Named(file) => required(file),
        SymbolSource::Path(path) => {
            required(&std::path::absolute(path).unwrap_or(path.clone()).to_string_lossy())
        }
    }
}

struct Values<'w, 'a> {
    writer: &'w mut Writer<'a>,
    saves: Vec<String>,
}

impl Values<'_, '_> {
    /// Gives the type's name.
    fn declare_type(&mut self, value: &CValue) -> String {
        let members = match value {
            CValue::Number { scalar, .. } => return c_type(*scalar).to_owned(),
            CValue::Pointer { .. } => return "const void*".to_owned(),
            CValue::List(_) => unreachable!("a `call` step has no lists"),
            CValue::Bytes { size, .. } => format!("char bytes[{size}]; "),
            CValue::Struct(it) => {
                let fields = it.fields.iter().enumerate();
                fields
                    .map(|(index, field)| format!("{} field{index}; ", self.declare_type(&field.value)))
                    .collect()
            }
        };
        let name = self.writer.symbols.local("layout");
        self.writer.line(&format!("struct {name} {{ {members}}};"));
        name
    }

    fn word(&mut self, value: &CValue) -> String {
        match value {
            CValue::Number { scalar, value, .. } => {
                self.writer.expressions().encoded(&value.as_expr().expect("it is a number"), *scalar)
            }
            CValue::List(_) => unreachable!("a `call` step has no lists"),
            CValue::Pointer { value: Argument::Text(text), .. } => self.text(text),
            CValue::Pointer { value: Argument::Reference(target), .. } => {
                let c_type = self.declare_type(target);
                format!("&{}", self.variable(target, &c_type, "value"))
            }
            CValue::Pointer { value, .. } => {
                self.writer.expressions().address(&value.as_expr().expect("it is an address"))
            }
            CValue::Bytes { .. } | CValue::Struct(_) => unreachable!("it fits no word"),
        }
    }

    /// A copy that lasts until the call has returned, and that the function may write to.
    fn text(&mut self, text: &Template) -> String {
        let (contents, name) = (self.writer.expressions().c_text(text), self.writer.symbols.local("text"));
        self.writer.line(&format!("std::string {name} = {contents};"));
        format!("{name}.data()")
    }

    /// Gives the name of a new variable that holds the value.
    fn variable(&mut self, value: &CValue, c_type: &str, wanted: &str) -> String {
        let name = self.writer.symbols.local(wanted);
        self.writer.line(&format!("{c_type} {name}{{}};"));
        self.fill(&name, value);
        name
    }

    fn fill(&mut self, target: &str, value: &CValue) {
        match value {
            CValue::List(_) => unreachable!("a `call` step has no lists"),

            CValue::Number { value: given, save, .. } | CValue::Pointer { value: given, save } => {
                if given.as_constant() != Some(0) {
                    let word = self.word(value);
                    self.writer.line(&format!("{target} = {word};"));
                }
                if let Some(place) = save {
                    let holds = self.writer.symbols.notation().holds(place);
                    let c_type = element_type(holds, self.writer.backend());
                    self.saves
                        .push(format!("{} = ({c_type}){target};", self.writer.expressions().place(place)));
                }
            }
            CValue::Bytes { from: None, .. } => {}
            CValue::Bytes { from: Some(region), size } => {
                let source = data::elements(&mut self.writer.expressions(), region);
                self.writer.line(&format!("std::memcpy(&{target}, {source}.start, {size});"));
            }
            CValue::Struct(it) => {
                for (index, field) in it.fields.iter().enumerate() {
                    self.fill(&format!("{target}.field{index}"), &field.value);
                }
            }
        }
    }
}
