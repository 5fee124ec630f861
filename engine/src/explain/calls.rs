//! A call, written out as C would have it.

use super::notation::Notation;
use crate::api::{StructKind, Type as CType};
use crate::expr::{Expr, Place, Type, format_hex};
use crate::program::{Argument, CValue, Call, Callee, Code, KernelArgument, Part, SymbolSource, WordType};

/// `function(arguments)`, and for a `call` step its result and its library.
pub fn call(notation: Notation, call: &Call) -> String {
    let program = notation.program;
    let stated = match &call.callee {
        Callee::Stated(stated) => stated,
        Callee::Described(function) => {
            let arguments = call.arguments.iter().zip(function.description().parameters);
            let arguments = arguments.map(|(value, parameter)| argument(notation, value, parameter.kind));
            return format!("{}({})", function.label(program.backend), listed(arguments));
        }
    };
    let symbol = &program.symbols[stated.symbol as usize];
    let arguments = call.arguments.iter().map(|value| argument(notation, value, CType::Address));
    let line = format!("{}({})", symbol.name, listed(arguments));
    let line = match &stated.result {
        Some(value) => format!("{} = {line}", result(notation, value)),
        None => line,
    };
    match &symbol.library {
        SymbolSource::Known(_) => line,
        SymbolSource::Named(file) => format!("{line}, from {file}"),
        SymbolSource::Path(path) => format!("{line}, from {}", path.display()),
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn argument(notation: Notation, value: &Argument, kind: CType) -> String {
    let number = |value: &Argument| argument(notation, value, CType::Device);
    match value {
        Argument::Constant(0) if kind.scalar().is_none() => "null".to_owned(),
        Argument::Constant(word) => (*word as i64).to_string(),
        Argument::Named(_, spelling) => spelling.clone(),
        Argument::Slot(slot) => notation.integer(&Expr::Slot(*slot)),
        Argument::Value(value) => notation.integer(value),
        Argument::Output(None) => "&_".to_owned(),
        Argument::Output(Some(place)) | Argument::LateOutput(place) => format!("&{}", notation.place(place)),
        Argument::Exchanged(value, None) => format!("&{{{}}}", number(value)),
        Argument::Exchanged(value, Some(place)) => {
            format!("&({} = {})", notation.place(place), number(value))
        }
        Argument::Text(template) | Argument::Path(template) => notation.template(template),
        Argument::Lasting(value) => format!("&{{{}}}", notation.integer(value)),
        Argument::Held(first) if let CType::Struct(_) = kind => notation.variable(*first).name.clone(),
        Argument::Held(first) => format!("&{}", notation.variable(*first).name),
        Argument::Elements(elements) => notation.variable(elements.first).name.clone(),
        Argument::DeviceVariable(_, name) => format!("&{name}"),
        Argument::Copy(value) => c_value(notation, value),
        Argument::Reference(target) => format!("&{}", c_value(notation, target)),
        Argument::KernelArguments(values) => kernel_arguments(notation, values),
        Argument::PackedArguments(values) => format!("<packed {}>", kernel_arguments(notation, values)),
        Argument::ImageBytes(image) | Argument::FatBinary(image) => {
            format!("<code of {}>", code(notation, *image))
        }
        Argument::ImagePath(image) => format!("<file of {}>", code(notation, *image)),
        Argument::Symbol(entry) => format!("{:?}", notation.entry(*entry)),
        Argument::HostFunction => "<callback>".to_owned(),
        Argument::Callback(_) => "<its data>".to_owned(),
    }
}

fn kernel_arguments(notation: Notation, arguments: &[KernelArgument]) -> String {
    let word = |word: &WordType, value: &Expr| match word {
        WordType::Scalar(scalar) => notation.encoded(value, *scalar),
        WordType::Boolean => notation.value(value, Type::Boolean),
        WordType::Pointer { .. } => notation.integer(value),
    };
    let part = |(offset, part): &(usize, Part)| match part {
        Part::Word(kind, value) => format!("+{offset}: {}", word(kind, value)),
        Part::Bytes(bytes) => format!("+{offset}: <hex {}>", format_hex(bytes)),
    };
    let arguments = arguments.iter().map(|argument| match argument {
        KernelArgument::Word(kind, value) => word(kind, value),
        KernelArgument::Struct(it) => {
            format!("({} bytes){{{}}}", it.extent.bytes, listed(it.parts.iter().map(part)))
        }
    });
    format!("{{{}}}", listed(arguments))
}

fn code(notation: Notation, image: u32) -> String {
    match &notation.program.images[image as usize].code {
        Code::Builtin(name) => format!("built-in {name}"),
        Code::Binary(path) => path.display().to_string(),
        Code::Source { path, settings, .. } => {
            let source = if path.ends_with("<inline>") {
                "inline source".to_owned()
            } else {
                path.display().to_string()
            };
            let defines = settings.defines.iter().map(|(name, text)| format!("-D{name}={text}"));
            Vec::from_iter([source].into_iter().chain(defines).chain(settings.options.clone())).join(" ")
        }
    }
}

/// A number says its type, unless it is a described struct's field.
fn c_value(notation: Notation, value: &CValue) -> String {
    match value {
        CValue::Number { scalar, .. } => format!("({}){}", scalar.name(), untyped(notation, value)),
        _ => untyped(notation, value),
    }
}

fn untyped(notation: Notation, value: &CValue) -> String {
    let saved = |initial: String, value: &Argument, save: &Option<Place>| match save {
        None => initial,
        Some(place) if value.as_constant() == Some(0) => notation.place(place),
        Some(place) => format!("({} = {initial})", notation.place(place)),
    };
    match value {
        CValue::Number { value: value @ Argument::Named(_, spelling), save, .. } => {
            saved(spelling.clone(), value, save)
        }
        CValue::Number { scalar, value, save } => {
            saved(notation.encoded(&value.as_expr().expect("it is a number"), *scalar), value, save)
        }
        CValue::Pointer { value, save } => saved(argument(notation, value, CType::Address), value, save),
        CValue::Bytes { size, from: Some(region) } => format!("<{size} bytes of {}>", region.name),
        CValue::List(list) => format!("[{}]", listed(list.items.iter().map(|item| untyped(notation, item)))),
        CValue::Bytes { size, from: None } => format!("<{size} zero bytes>"),
        CValue::Struct(it) => {
            let from = it.from.map(|first| format!("...{}", notation.variable(first).name));
            let fields = it.fields.iter().map(|field| match it.kind {
                Some(StructKind::Dim3) if it.fields.iter().map(|field| &field.path).eq(["x", "y", "z"]) => {
                    untyped(notation, &field.value)
                }
                Some(_) => format!(".{} = {}", field.path, untyped(notation, &field.value)),
                None => c_value(notation, &field.value),
            });
            format!("{{{}}}", listed(from.into_iter().chain(fields)))
        }
    }
}

fn result(notation: Notation, value: &CValue) -> String {
    match value {
        CValue::Number { scalar, save: Some(place), .. } => {
            format!("({}){}", scalar.name(), notation.place(place))
        }
        CValue::Pointer { save: Some(place), .. } => notation.place(place),
        CValue::Struct(it) => {
            format!("{{{}}}", listed(it.fields.iter().map(|field| result(notation, &field.value))))
        }
        _ => "_".to_owned(),
    }
}
