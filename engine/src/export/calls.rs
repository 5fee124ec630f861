//! Runtime calls in C++. A row gives the function's name, and how to pass each argument.

use super::literals::{c_type, string_literal};
use super::steps;
use super::writer::Writer;
use crate::api::types::{HandleKind, Kind};
use crate::api::{Backend, Function, Library, Status};
use crate::expr::{Expr, Type};
use crate::program::{Argument, Call, Code, EntryPoint, Expectation, Holds, ParameterType};

/// The `int` parameters that are enums in the vendors' headers.
const ENUMS: [&str; 5] = ["direction", "attribute", "limit", "mode", "advice"];

pub fn handle_type(kind: HandleKind, backend: Backend) -> String {
    match (kind, backend) {
        (HandleKind::FatBinary, _) => "void**".to_owned(),
        (HandleKind::Module, Backend::Cuda) => "CUmodule".to_owned(),
        (HandleKind::Kernel, Backend::Cuda) => "CUfunction".to_owned(),
        (HandleKind::FileHandle, Backend::Cuda) => "CUfileHandle_t".to_owned(),
        (HandleKind::Kernel, _) => format!("{backend}Function_t"),
        (HandleKind::Pool, _) => format!("{backend}MemPool_t"),
        _ => format!("{backend}{kind:?}_t"),
    }
}

/// Whether it is one of those that a compiler makes.
pub fn is_registration(call: &Call) -> bool {
    call.function.row().symbol(Backend::Cuda).is_some_and(|symbol| symbol.starts_with("__"))
}

/// The image that it registers, if it is the first of those.
pub fn registered_image(call: &Call) -> Option<u32> {
    if let [Argument::FatBinary(image)] = call.arguments[..] { Some(image) } else { None }
}

pub fn write(writer: &mut Writer, call: &Call) {
    let (row, backend) = (call.function.row(), writer.backend());
    let Some(symbol) = row.symbol(backend) else {
        return writer.line(&format!("skip(\"{backend} has no {:?}\");", call.function));
    };
    writer.link_with(row.library);
    let arguments: Vec<_> =
        (0..call.arguments.len()).map(|position| argument(writer, call, position)).collect();
    let made =
        format!("{}{symbol}({})", if row.library == Library::C { "::" } else { "" }, arguments.join(", "));
    let made = match (row.result, &call.returned) {
        ("Count", _) => format!("count_or_status({made})"),
        ("SystemResult", _) => format!("system_result({made})"),
        ("FileError", _) => format!("file_status({made})"),
        ("Status", _) => made,
        (_, Some(place)) => {
            let place = writer.expressions().place(place);
            return writer.line(&format!("{place} = {made};"));
        }
        (_, None) if call.expect.allows(Status::SUCCESS) => {
            writer.line(&format!("{made};"));
            return steps::write(writer, &call.then);
        }
        (_, None) => format!("({made}, 0)"),
    };
    let judged = match &call.expect {
        Expectation::Success => format!("CHECK({made})"),
        Expectation::OneOf(statuses) => {
            format!(
                "EXPECT({made}, {})",
                statuses.iter().map(|&it| status_name(it, backend)).collect::<Vec<_>>().join(", ")
            )
        }
        Expectation::Error => format!("EXPECT_NONE_OF({made}, 0)"),
        Expectation::Any => format!("EXPECT_NONE_OF({made})"),
    };
    let [succeeded, returned] = [&call.succeeded, &call.returned]
        .map(|place| place.as_ref().map(|it| writer.expressions().place(it)));
    let has_sequel = !writer.collect(|writer| steps::write(writer, &call.then)).is_empty();
    // A name keeps its value when the call fails, whatever the runtime wrote.
    let outputs = call.arguments.iter().filter_map(|argument| match argument {
        Argument::Output(place) | Argument::Exchanged(_, place) => place.as_ref(),
        _ => None,
    });
    let may_fail = call.expect != Expectation::Success;
    let kept: Vec<_> = outputs.filter(|_| may_fail).map(|place| writer.expressions().place(place)).collect();
    match (succeeded, returned) {
        (None, returned) if !may_fail || (!has_sequel && kept.is_empty()) => {
            writer.line(&returned.map_or(format!("{judged};"), |place| format!("{place} = {judged}.value;")));
            steps::write(writer, &call.then);
        }
        (None, None) if kept.is_empty() => {
            writer.block(&format!("if ({judged}.ok())"), |writer| steps::write(writer, &call.then))
        }
        (succeeded, returned) => writer.block("", |writer| {
            let kept = kept.join(", ");
            if !kept.is_empty() {
                writer.line(&format!("const auto before = std::make_tuple({kept});"));
            }
            writer.line(&format!("const Returned result = {judged};"));
            if !kept.is_empty() {
                writer.line(&format!("if (!result.ok()) std::tie({kept}) = before;"));
            }
            succeeded.inspect(|place| writer.line(&format!("{place} = result.ok();")));
            returned.inspect(|place| writer.line(&format!("{place} = result.value;")));
            if has_sequel {
                writer.block("if (result.ok())", |writer| steps::write(writer, &call.then));
            }
        }),
    }
}

fn argument(writer: &mut Writer, call: &Call, position: usize) -> String {
    let (name, kind) = call.function.row().parameters[position];
    match &call.arguments[position] {
        // A number that the enum has no name for.
        Argument::Named(word, spelling)
            if ENUMS.contains(&name) && !spelling.starts_with(char::is_alphabetic) =>
        {
            word_argument(writer, call, name, kind, &Expr::Constant(*word))
        }
        // HIP's function takes another enum than the one that names these attributes.
        Argument::Named(_, spelling) if call.function == Function::ModuleFuncSetAttribute => {
            format!("as({spelling})")
        }
        Argument::Named(_, spelling) => spelling.clone(),
        Argument::Constant(word) => word_argument(writer, call, name, kind, &Expr::Constant(*word)),
        Argument::Slot(slot) => word_argument(writer, call, name, kind, &Expr::Slot(*slot)),
        Argument::Value(value) => word_argument(writer, call, name, kind, value),
        Argument::Output(place) => {
            match (place.as_ref().map(|place| writer.expressions().place(place)), kind) {
                (Some(place), Kind::Output(Kind::Handle(_))) => format!("&{place}"),
                (Some(place), Kind::Output(Kind::Address)) if is_cuda_driver(writer, call) => {
                    format!("as(&{place})")
                }
                (Some(place), Kind::Output(Kind::Address)) => format!("(void**)&{place}"),
                (place, _) => {
                    format!("output<{}>({})", output_type(kind), place.unwrap_or("ignored".to_owned()))
                }
            }
        }
        Argument::Exchanged(value, place) => {
            let first = match &**value {
                Argument::Named(_, spelling) => spelling.clone(),
                Argument::Constant(word) => word.to_string(),
                Argument::Slot(slot) => writer.expressions().integer(&Expr::Slot(*slot)),
                Argument::Value(value) => writer.expressions().integer(value),
                other => unreachable!("{other:?} is no number"),
            };
            format!(
                "output<int>({}, {first})",
                place.as_ref().map_or("ignored".to_owned(), |place| writer.expressions().place(place))
            )
        }
        Argument::Text(text) => writer.expressions().c_text(text),
        Argument::Path(path) => writer.expressions().c_path(path),
        Argument::Lasting(value) => format!("as(new int64_t({}))", writer.expressions().integer(value)),
        Argument::LateOutput(place) => format!("as(&{})", writer.expressions().place(place)),
        Argument::Array(first) if let Kind::Struct(_) = kind => {
            let exported = if call.function == Function::IpcOpenMemHandle { "Mem" } else { "Event" };
            format!("*({}Ipc{exported}Handle_t*){}.data()", writer.backend(), writer.symbols.array(*first))
        }
        Argument::Array(first) => format!("as({}.data())", writer.symbols.array(*first)),
        Argument::Struct(fields) => {
            let is_shape = matches!(name, "grid" | "block");
            let fields = fields.iter().map(|(scalar, value)| {
                if is_shape {
                    writer.expressions().integer(value)
                } else {
                    writer.expressions().encoded(value, *scalar)
                }
            });
            let fields = fields.collect::<Vec<_>>().join(", ");
            match kind {
                _ if is_shape => format!("dim3({fields})"),
                Kind::Struct(_) => format!("*({}MemLocation*)Fields({fields})", writer.backend()),
                _ => format!("Fields({fields})"),
            }
        }
        Argument::KernelArguments(values) => {
            let values = values.iter().map(|(parameter, value)| match parameter {
                ParameterType::Scalar(scalar) => writer.expressions().encoded(value, *scalar),
                ParameterType::Boolean => {
                    format!("bool({})", writer.expressions().value(value, Type::Boolean))
                }
                ParameterType::Pointer { .. } | ParameterType::Other { .. } => {
                    writer.expressions().pointer(value)
                }
            });
            format!("KernelArguments({})", values.collect::<Vec<_>>().join(", "))
        }
        Argument::ImagePath(image) => writer.symbols.image_path(*image),
        Argument::ImageBytes(image) => format!("{}.image().c_str()", writer.symbols.image(*image)),
        Argument::FatBinary(image) => format!("fat_binary({}.image())", writer.symbols.image(*image)),
        Argument::Symbol(entry) => entry_symbol(writer, *entry, name == "host_stub"),
        Argument::HostFunction if call.function == Function::StreamAddCallback => {
            "run_stream_closure".to_owned()
        }
        Argument::HostFunction => "run_closure".to_owned(),
        Argument::Callback(steps) => steps::callback(writer, steps),
    }
}

fn word_argument(writer: &mut Writer, call: &Call, name: &str, kind: Kind, value: &Expr) -> String {
    let is_handle = matches!(value, Expr::Slot(slot) if matches!(writer.symbols.notation().variable(*slot).holds, Holds::Handle(_)));
    match kind {
        Kind::Address | Kind::Source if is_handle => writer.expressions().value(value, Type::Integer),
        Kind::Address if is_cuda_driver(writer, call) => {
            format!("(CUdeviceptr)({})", writer.expressions().integer(value))
        }
        Kind::Address | Kind::Source => writer.expressions().pointer(value),
        Kind::Handle(_) | Kind::Output(_) | Kind::Text if *value == Expr::Constant(0) => "nullptr".to_owned(),
        Kind::Handle(_) | Kind::Output(_) | Kind::Text => writer.expressions().value(value, Type::Integer),
        Kind::Int if ENUMS.contains(&name) => format!("as({})", writer.expressions().integer(value)),
        _ if let Expr::Unary(crate::expr::Unary::Encode(scalar), operand) = value
            && scalar.value_type() == Type::Float =>
        {
            format!(
                "*(int*)Fields({}({}))",
                c_type(*scalar),
                writer.expressions().value(operand, Type::Float)
            )
        }
        _ => writer.expressions().integer(value),
    }
}

fn is_cuda_driver(writer: &Writer, call: &Call) -> bool {
    writer.backend() == Backend::Cuda && call.function.row().library == Library::Driver
}

/// nvcc compiles and registers a kernel itwriter.
fn entry_symbol(writer: &mut Writer, entry: EntryPoint, is_host_stub: bool) -> String {
    let name = writer.symbols.notation().entry(entry);
    match writer.program().images[entry.image as usize].code {
        Code::Builtin(_) | Code::Source { .. } if is_host_stub && writer.backend() == Backend::Cuda => {
            format!("(const void*)({}::{name})", writer.symbols.kernel_namespace(entry.image))
        }
        _ => format!("{}.symbol({})", writer.symbols.image(entry.image), string_literal(name)),
    }
}

fn output_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Output(Kind::Int) => "int",
        Kind::Output(Kind::Unsigned) => "unsigned",
        Kind::Output(Kind::Float) => "float",
        _ => "size_t",
    }
}

/// The file libraries' headers may be missing, so their statuses are numbers.
fn status_name(status: Status, backend: Backend) -> String {
    match status.named().and_then(|named| named.vendor(backend)) {
        _ if status.0 < 0 && status.named().is_some() => format!("-{status}"),
        Some(name) if name.starts_with(&format!("{backend}Error")) || status == Status::SUCCESS => {
            name.to_owned()
        }
        _ => status.0.to_string(),
    }
}
