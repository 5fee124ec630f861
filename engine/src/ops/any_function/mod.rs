//! The `call` op, which reaches any C function.

mod c_values;
mod doubts;

use self::c_values::{Outputs, c_argument, c_described_result, c_result, note_created};
use crate::api::{Backend, Library, Returns, constants};
use crate::expr::{Place, Template, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, Reader, by_backend};
use crate::ops::control::routines::how_to_use;
use crate::program::{Action, Argument, CValue, Callee, Stated, Symbol, SymbolSource};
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

/// The ways to return that are no value's type.
const CONVENTIONS: [(&str, Returns); 5] = [
    ("status", Returns::Status),
    ("errno", Returns::Errno),
    ("count", Returns::Count),
    ("file_error", Returns::FileError),
    ("void", Returns::Void),
];

pub static FAMILY: Family = Family { title: "Any function", ops: &[CALL] };

pub const CALL: Op = Op {
    name: "call",
    doc: "Calls [any C function](any-function.md), with the signature that the step states.",
    example: "call: {function: {hip: hipStreamGetFlags, cuda: cudaStreamGetFlags}, args: [s, {out: u32, save: flags}]}",
    fields: &[
        Field::required(
            "function",
            TEXT_BY_BACKEND,
            "The function's symbol, or a map with a symbol for each back end.",
        ),
        Field::optional(
            "library",
            TEXT_BY_BACKEND,
            "The library that has the function: `runtime` (the default), `driver`, `files`, `markers`, `c`, \
             or a library's file name or path. It may also be a map with one for each back end.",
        ),
        Field::optional(
            "args",
            Kind::OneOrMany(&Kind::Either(&[Kind::Handle("handle or buffer"), TYPED])),
            "The arguments. Write a handle or a buffer by its name, and any other value with its type, as in \
             `{i32: n}`.",
        ),
        Field::optional(
            "returns",
            Kind::Either(&[Kind::Text, TYPED]),
            "What the function returns: `status` (the default), `errno`, `count`, `file_error`, `void`, or a \
             type such as `u64`.",
        ),
        Field::optional(
            "destroys",
            Kind::Handle("handle or buffer"),
            "A declared resource that the call destroys. If the call succeeds, the runner does not destroy \
             it again at the end.",
        ),
    ],
    beside: &[Field::save("The value that the function returns. Use `save_status` for a status.")],
    calls_any: true,
    lower: call,
    ..Op::PLAIN
};

fn call(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    // It would only make the case skip, as a function that the runtime lacks does.
    if let (Some(name), None) = (fields["function"].as_scalar(), fields.get("library"))
        && lowering.routines.has(name.text)
        && !constants::looks_like_one(name.text)
    {
        return name.fault("`call` calls a C function").help(how_to_use(name.text)).into();
    }
    let symbol = symbol(lowering, fields)?;
    let mut outputs = Outputs::default();
    let given = fields.get("args").map_or(&[][..], Node::one_or_many);
    let arguments: Vec<_> = given
        .iter()
        .map(|node| lowering.attempt(|lowering| c_argument(lowering, node, &mut outputs)))
        .collect();
    let (returns, result) = returns(lowering, fields, &mut outputs)?;
    let returned = returned(lowering, fields, returns, result.is_some())?;
    let destroyed =
        fields.map("destroys", |node| lowering.names().resource(node, "handle or buffer", |_| true))?;
    if let Some((key, verb)) = fields.use_of_status().filter(|_| !returns.has_status()) {
        let fault = key.fault(format!("this function returns no status to {verb}"));
        return fault.help("`save` its value, and `assert` on that").into();
    }
    let then = lowering.collect(|lowering| {
        if let Some(resource) = destroyed.flatten() {
            lowering.resources().note_destroyed(&resource);
        }
        note_created(lowering, outputs)
    });
    let Some(arguments) = arguments.into_iter().collect::<Option<Vec<_>>>() else { return Ok(()) };
    match symbol {
        _ if lowering.is_dead() => {}
        Some(symbol) => {
            let described = doubts::check(lowering, fields, &symbol, &arguments, returns);
            let stated = Stated { symbol: lowering.symbols.index_of(symbol), returns, result, described };
            let arguments = arguments.into_iter().map(|value| Argument::Copy(Box::new(value))).collect();
            let call = lowering.emit_call(Callee::Stated(Box::new(stated)), arguments);
            (call.returned, call.then) = (returned, then);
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
        Some(node) => by_backend::pick(lowering.read(), "library", node, &[], source)?,
    };
    let is_modelled = lowering.backend() == Backend::Cpu
        && matches!(library, Some(SymbolSource::Known(Library::Runtime | Library::Driver | Library::File)));
    let name = by_backend::pick(
        lowering.read(),
        "function",
        &fields["function"],
        is_modelled.then(|| "cuda".to_owned()).as_slice(),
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

/// How the function reports back, and its result if that is a plain value.
fn returns<'n>(
    lowering: &mut Lowering,
    fields: &Fields<'n>,
    outputs: &mut Outputs<'n>,
) -> Checked<(Returns, Option<CValue>)> {
    let Some(node) = fields.get("returns") else { return Ok((Returns::Status, None)) };
    if node.as_map().is_some() {
        return Ok((Returns::Void, Some(c_described_result(lowering, node, outputs)?)));
    }
    let word = lowering.read().word(node, "a type")?;
    match CONVENTIONS.iter().find(|(name, _)| *name == word.excerpt().text) {
        Some(&(_, returns)) => Ok((returns, None)),
        None => {
            let others = CONVENTIONS.map(|(name, _)| name);
            Ok((Returns::Void, Some(c_result(lowering, node, &others, fields.get("save"), outputs)?)))
        }
    }
}

/// Where `save` puts a count or a descriptor.
fn returned(
    lowering: &mut Lowering,
    fields: &Fields,
    returns: Returns,
    has_result: bool,
) -> Checked<Option<Place>> {
    let Some(save) = fields.get("save") else { return Ok(None) };
    match returns {
        Returns::Errno | Returns::Count => lowering.names().saved(fields, Type::Integer),
        _ if has_result && fields["returns"].as_map().is_none() => Ok(None),
        _ if has_result => save.fault("here `save` goes inside `returns`, beside a type").into(),
        _ => {
            let fault = save.fault("this function returns no value to save");
            fault.help("say what it `returns`, or save an output: `{out: i32, save: n}`").into()
        }
    }
}
