//! Runtime calls in C++. A row gives the function's name, and how to pass each argument.

use super::expressions::c_type;
use super::names::{Thing, string_literal};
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
pub fn is_registration(function: Function) -> bool {
    function.row().symbol(Backend::Cuda).is_some_and(|symbol| symbol.starts_with("__"))
}

impl Writer<'_> {
    pub fn call(&mut self, call: &Call) {
        let (row, backend) = (call.function.row(), self.backend());
        let Some(symbol) = row.symbol(backend) else { return self.refuse("a call that this vendor lacks") };
        self.libraries.insert(row.library);
        let arguments: Vec<_> =
            (0..call.arguments.len()).map(|position| self.argument(call, position)).collect();
        let made = format!(
            "{}{symbol}({})",
            if row.library == Library::C { "::" } else { "" },
            arguments.join(", ")
        );
        let made = match (row.result, &call.returned) {
            ("Count", _) => format!("count_or_status({made})"),
            ("SystemResult", _) => format!("system_result({made})"),
            ("FileError", _) => format!("file_status({made})"),
            ("Status", _) => made,
            (_, Some(place)) => {
                let place = self.place(place);
                return self.line(&format!("{place} = {made};"));
            }
            (_, None) if call.expect.allows(Status::SUCCESS) => {
                self.line(&format!("{made};"));
                return self.steps(&call.then);
            }
            (_, None) => return self.refuse("a status that its function does not return"),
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
        let [succeeded, returned] =
            [&call.succeeded, &call.returned].map(|place| place.as_ref().map(|it| self.place(it)));
        let has_sequel = !self.collect(|writer| writer.steps(&call.then)).is_empty();
        match (succeeded, returned) {
            (None, returned) if call.expect == Expectation::Success || !has_sequel => {
                self.line(
                    &returned.map_or(format!("{judged};"), |place| format!("{place} = {judged}.value;")),
                );
                self.steps(&call.then);
            }
            (None, None) => self.block(&format!("if ({judged}.ok())"), |writer| writer.steps(&call.then)),
            (succeeded, returned) => self.block("", |writer| {
                writer.line(&format!("const Returned result = {judged};"));
                succeeded.inspect(|place| writer.line(&format!("{place} = result.ok();")));
                returned.inspect(|place| writer.line(&format!("{place} = result.value;")));
                if has_sequel {
                    writer.block("if (result.ok())", |writer| writer.steps(&call.then));
                }
            }),
        }
    }

    fn argument(&mut self, call: &Call, position: usize) -> String {
        let (name, kind) = call.function.row().parameters[position];
        match &call.arguments[position] {
            // A number that the enum has no name for.
            Argument::Named(word, spelling)
                if ENUMS.contains(&name) && !spelling.starts_with(char::is_alphabetic) =>
            {
                self.word(call, name, kind, &Expr::Constant(*word))
            }
            Argument::Named(_, spelling) => spelling.clone(),
            Argument::Constant(word) => self.word(call, name, kind, &Expr::Constant(*word)),
            Argument::Slot(slot) => self.word(call, name, kind, &Expr::Slot(*slot)),
            Argument::Value(value) => self.word(call, name, kind, value),
            Argument::Output(place) => match (place.as_ref().map(|place| self.place(place)), kind) {
                (Some(place), Kind::Output(Kind::Handle(_))) => format!("&{place}"),
                (Some(place), Kind::Output(Kind::Address)) if self.is_cuda_driver(call) => {
                    format!("as(&{place})")
                }
                (Some(place), Kind::Output(Kind::Address)) => format!("(void**)&{place}"),
                (place, _) => {
                    format!("output<{}>({})", output_type(kind), place.unwrap_or("ignored".to_owned()))
                }
            },
            Argument::Exchanged(value, place) => {
                let first = match &**value {
                    Argument::Named(_, spelling) => spelling.clone(),
                    Argument::Constant(word) => word.to_string(),
                    Argument::Slot(slot) => self.integer(&Expr::Slot(*slot)),
                    Argument::Value(value) => self.integer(value),
                    other => unreachable!("{other:?} is no number"),
                };
                format!(
                    "output<int>({}, {first})",
                    place.as_ref().map_or("ignored".to_owned(), |place| self.place(place))
                )
            }
            Argument::Text(text) | Argument::Path(text) if text.as_literal().is_some() => self.text(text),
            Argument::Text(text) | Argument::Path(text) => format!("{}.c_str()", self.text(text)),
            Argument::Lasting(value) => format!("as(new int64_t({}))", self.integer(value)),
            Argument::LateOutput(place) => format!("as(&{})", self.place(place)),
            Argument::Array(first) => format!("as({}.data())", self.variable(*first).0),
            Argument::Struct(fields) => {
                let is_shape = matches!(name, "grid" | "block");
                let fields = fields.iter().map(|(scalar, value)| {
                    if is_shape { self.integer(value) } else { self.encoded(value, *scalar) }
                });
                let fields = fields.collect::<Vec<_>>().join(", ");
                match kind {
                    _ if is_shape => format!("dim3({fields})"),
                    Kind::Struct(_) => format!("*({}MemLocation*)Fields({fields})", self.backend()),
                    _ => format!("Fields({fields})"),
                }
            }
            Argument::KernelArguments(values) => {
                let values = values.iter().map(|(parameter, value)| match parameter {
                    ParameterType::Scalar(scalar) => self.encoded(value, *scalar),
                    ParameterType::Boolean => format!("bool({})", self.value(value, Type::Boolean)),
                    ParameterType::Pointer { .. } | ParameterType::Other { .. } => self.pointer(value),
                });
                format!("KernelArguments({})", values.collect::<Vec<_>>().join(", "))
            }
            Argument::ImagePath(image)
                if let Code::Binary(path) = &self.program().images[*image as usize].code =>
            {
                string_literal(&path.to_string_lossy())
            }
            Argument::ImagePath(image) => format!("{}.path.c_str()", self.code(*image, Thing::Image)),
            Argument::ImageBytes(image) => format!("{}.image.c_str()", self.code(*image, Thing::Image)),
            Argument::FatBinary(image) => format!("fat_binary({})", self.code(*image, Thing::Image)),
            Argument::Symbol(entry) => self.symbol(*entry, name == "host_stub"),
            Argument::HostFunction if call.function == Function::StreamAddCallback => {
                "run_stream_closure".to_owned()
            }
            Argument::HostFunction => "run_closure".to_owned(),
            Argument::Callback(steps) => {
                // A macro's argument would lose its lines.
                let name = format!("callback_{}", self.site);
                self.closure(&format!("void* const {name} = closure"), steps);
                name
            }
        }
    }

    fn word(&mut self, call: &Call, name: &str, kind: Kind, value: &Expr) -> String {
        let is_handle = matches!(value, Expr::Slot(slot) if matches!(self.notation.variable(*slot).holds, Holds::Handle(_)));
        match kind {
            Kind::Address | Kind::Source if is_handle => self.integer(value),
            Kind::Address if self.is_cuda_driver(call) => format!("(CUdeviceptr)({})", self.integer(value)),
            Kind::Address | Kind::Source => self.pointer(value),
            Kind::Handle(_) | Kind::Output(_) | Kind::Text if *value == Expr::Constant(0) => {
                "nullptr".to_owned()
            }
            Kind::Int if ENUMS.contains(&name) => format!("as({})", self.integer(value)),
            _ if let Expr::Unary(crate::expr::Unary::Encode(scalar), operand) = value
                && scalar.value_type() == Type::Float =>
            {
                format!("*(int*)Fields({}({}))", c_type(*scalar), self.value(operand, Type::Float))
            }
            _ => self.integer(value),
        }
    }

    fn is_cuda_driver(&self, call: &Call) -> bool {
        self.backend() == Backend::Cuda && call.function.row().library == Library::Driver
    }

    /// nvcc compiles and registers a kernel itself.
    fn symbol(&mut self, entry: EntryPoint, is_host_stub: bool) -> String {
        let name = self.notation.entry(entry);
        match self.program().images[entry.image as usize].code {
            Code::Binary(_) if !is_host_stub => string_literal(name),
            _ if is_host_stub && self.backend() == Backend::Cuda => {
                format!("(const void*)({}::{name})", self.code(entry.image, Thing::Kernels))
            }
            _ => format!("{}.symbol({})", self.code(entry.image, Thing::Image), string_literal(name)),
        }
    }

    fn code(&mut self, image: u32, form: fn(u32) -> Thing) -> String {
        if let Err(obstacle) = super::kernels::source(&self.program().images[image as usize].code) {
            self.refuse(&obstacle);
        }
        self.shared(form(image))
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
