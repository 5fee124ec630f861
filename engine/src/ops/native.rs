//! The `call` op, which reaches any C function.

use super::c_values::{Outputs, c_argument, c_described_result, c_result, note_created};
use crate::api::{Backend, Library};
use crate::expr::{Template, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, Reader, by_backend};
use crate::program::{Action, Expectation, NativeCall, Returns, Symbol, SymbolSource};
use crate::span::Checked;
use crate::spec::Node;

const TEXT_BY_BACKEND: Kind = Kind::ByBackend(&Kind::Text);
const TYPED: Kind = Kind::Map(&Kind::Literal);

const LIBRARIES: [(&str, Library); 5] = [
    ("runtime", Library::Runtime),
    ("driver", Library::Driver),
    ("files", Library::File),
    ("markers", Library::Marker),
    ("c", Library::C),
];

pub static FAMILY: Family = Family { title: "Any function", ops: &[CALL] };

pub const CALL: Op = Op {
    name: "call",
    doc: "Calls [any C function](any-function.md), with the signature that the step states.",
    example: "call: {function: {hip: hipStreamGetFlags, cuda: cudaStreamGetFlags}, args: [s, {out: u32, save: flags}]}",
    fields: &[
        Field::required("function", TEXT_BY_BACKEND, "Its symbol, or a map from back ends to symbols."),
        Field::optional(
            "library",
            TEXT_BY_BACKEND,
            "`runtime`, which is the default, `driver`, `files`, `markers`, `c`, or a file; or such a map.",
        ),
        Field::optional(
            "args",
            Kind::OneOrMany(&Kind::Either(&[Kind::Handle("handle or buffer"), TYPED])),
            "Handles, buffers, and values with their types: `{i32: n}`.",
        ),
        Field::optional(
            "returns",
            Kind::Either(&[Kind::Text, TYPED]),
            "`status`, which is the default, `errno`, `count`, `file_error`, `void`, or a type.",
        ),
        Field::optional(
            "destroys",
            Kind::Handle("handle or buffer"),
            "What a success destroys, so that it is not destroyed again.",
        ),
    ],
    beside: &[Field::save("The returned value, unless that is only a status.")],
    calls_any: true,
    lower: call,
    ..Op::PLAIN
};

fn call(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let symbol = symbol(lowering, fields)?;
    let mut outputs = Outputs::default();
    let given = fields.get("args").map_or(&[][..], Node::one_or_many);
    let arguments: Vec<_> = given
        .iter()
        .map(|node| lowering.attempt(|lowering| c_argument(lowering, node, &mut outputs)))
        .collect();
    let returns = returns(lowering, fields, &mut outputs)?;
    let destroyed =
        fields.map("destroys", |node| lowering.names().resource(node, "handle or buffer", |_| true))?;
    if let (Some(expect), Returns::Void | Returns::Value(_)) = (fields.get("expect"), &returns) {
        let fault = expect.fault("this function returns no status to expect");
        return fault.help("`save` its value, and `assert` on that").into();
    }
    let then = lowering.collect(|lowering| {
        destroyed.flatten().inspect(|resource| lowering.resources().note_destroyed(resource));
        note_created(lowering, outputs)
    });
    let Some(arguments) = arguments.into_iter().collect() else { return Ok(()) };
    match symbol {
        _ if lowering.is_dead() => {}
        Some(symbol) => {
            let index = lowering.symbols.index_of(symbol);
            let expect = lowering.expectation().unwrap_or(Expectation::Success);
            lowering.emit(Action::Native(Box::new(NativeCall {
                symbol: index,
                arguments,
                returns,
                expect,
                then,
            })));
        }
        None => {
            let reason = format!("this `call` names no function for the {} back end", lowering.backend());
            lowering.emit(Action::Skip(Template::literal(&reason)));
        }
    }
    Ok(())
}

/// Nothing if the step has no function or no library for this back end.
fn symbol(lowering: &mut Lowering, fields: &Fields) -> Checked<Option<Symbol>> {
    let library = match fields.get("library") {
        None => Some(SymbolSource::Known(Library::Runtime)),
        Some(node) => by_backend::pick(lowering.read(), "library", node, None, source)?,
    };
    let is_modelled = lowering.backend() == Backend::Cpu
        && matches!(library, Some(SymbolSource::Known(Library::Runtime | Library::Driver | Library::File)));
    let name = by_backend::pick(
        lowering.read(),
        "function",
        &fields["function"],
        is_modelled.then_some("cuda"),
        c_name,
    )?;
    Ok(name.zip(library).map(|(name, library)| Symbol { name, library }))
}

fn source(read: &mut Reader, node: &Node) -> Checked<SymbolSource> {
    let name = c_name(read, node)?;
    if let Some((_, library)) = LIBRARIES.iter().find(|(word, _)| *word == name) {
        return Ok(SymbolSource::Known(*library));
    }
    if name.contains(std::path::is_separator) {
        return Ok(SymbolSource::Path(read.beside_file(node.span, &name)));
    }
    if name.contains('.') {
        return Ok(SymbolSource::Named(name));
    }
    let fault = node.fault(format!("`{name}` is neither a known library nor a file's name"));
    fault.suggest(&name, LIBRARIES.map(|(word, _)| word)).into()
}

fn c_name(read: &mut Reader, node: &Node) -> Checked<String> {
    match read.constant_text(node)? {
        text if text.is_empty() || text.contains('\0') => node.fault(format!("{text:?} is no name")).into(),
        text => Ok(text),
    }
}

fn returns<'n>(lowering: &mut Lowering, fields: &Fields<'n>, outputs: &mut Outputs<'n>) -> Checked<Returns> {
    let (node, save) = (fields.get("returns"), fields.get("save"));
    let word = node
        .filter(|node| node.as_map().is_none())
        .map(|node| lowering.read().word(node, "a type"))
        .transpose()?;
    let returns = match (node, word.as_ref().map(|word| word.excerpt().text)) {
        (None, _) | (_, Some("status")) => Returns::Status,
        (_, Some("file_error")) => Returns::FileError,
        (_, Some("void")) => Returns::Void,
        (_, Some("errno")) => return Ok(Returns::Errno(lowering.names().saved(fields, Type::Integer)?)),
        (_, Some("count")) => return Ok(Returns::Count(lowering.names().saved(fields, Type::Integer)?)),
        (Some(node), Some(_)) => return Ok(Returns::Value(c_result(lowering, node, save, outputs)?)),
        (Some(node), None) => Returns::Value(c_described_result(lowering, node, outputs)?),
    };
    match (save, &returns) {
        (None, _) => Ok(returns),
        (Some(save), Returns::Value(_)) => {
            save.fault("here `save` goes inside `returns`, beside a type").into()
        }
        (Some(save), _) => {
            let fault = save.fault("this function returns no value to save");
            fault.help("say what it `returns`, or save an output: `{out: i32, save: n}`").into()
        }
    }
}
