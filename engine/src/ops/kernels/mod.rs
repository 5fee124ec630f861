//! Ops that load kernels, and the `kernels` declaration.

pub(super) mod arguments;
mod compile_settings;
pub(super) mod launch;
mod symbols;

use self::compile_settings::{DEFINES, OPTIONS};
pub use self::symbols::look_up;
use self::symbols::module;
use crate::api::Backend;
use crate::api::Function;
use crate::expr::{Expr, Template};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::{Argument, BuildError, Code, Expectation, Image, builtin};
use crate::scope::{Column, Kernel, Resource, ResourceKind, Signature};
use crate::span::{Checked, Diagnostic, Location, Sources, Span};
use crate::spec;

const WAYS: [&str; 3] = ["data", "file", "registered"];
const ORIGINS: [&str; 4] = ["builtin", "source", "code", "binary"];

const BUILTIN: Field =
    Field::optional("builtin", Kind::Choice(&builtin::NAMES), "A kernel that ships with the runner.");
const SOURCE: Field =
    Field::optional("source", Kind::Text, "A file of HIP or CUDA C++, relative to the scenario.");
const CODE: Field = Field::optional("code", Kind::Text, "HIP or CUDA C++, inline.");
const BINARY: Field =
    Field::optional("binary", Kind::Text, "A compiled code object, relative to the scenario.");

pub const DECLARATION: Op = Op {
    name: "kernel",
    fields: &[
        Field::required("name", Kind::Name, "The kernel's name."),
        BUILTIN,
        SOURCE,
        CODE,
        BINARY,
        DEFINES,
        OPTIONS,
        Field::optional(
            "entry",
            Kind::Text,
            "The kernel's name in the C++ source. The default is the `builtin`, if there is one, or else the \
             name that you declare it under.",
        ),
        Field::optional(
            "via",
            Kind::Choice(&WAYS),
            "How the kernel reaches the runtime. `data`, the default, loads a module from memory, and `file` \
             loads it from a file. `registered` registers the kernel as compiler-generated code does.",
        ),
    ],
    lower: declare,
    ..Op::PLAIN
};

pub static FAMILY: Family = Family {
    title: "Kernels",
    ops: &[
        launch::OP,
        Op {
            name: "load_module",
            doc: "Loads a module on the current device.",
            example: "load_module: {name: m, builtin: empty, via: file}",
            fields: &[
                Field::optional("name", Kind::Name, "The module's name."),
                BUILTIN,
                SOURCE,
                CODE,
                BINARY,
                DEFINES,
                OPTIONS,
                Field::optional(
                    "via",
                    Kind::Choice(WAYS.split_at(2).0),
                    "`data`, the default, loads the module from memory. `file` loads it from a file.",
                ),
                Field::OUT,
            ],
            calls: &[Function::ModuleLoadData, Function::ModuleLoad],
            lower: load_module,
            ..Op::PLAIN
        },
        Op {
            name: "get_function",
            doc: "Looks up a kernel in a module.",
            example: "get_function: {name: found, module: m, entry: empty}",
            fields: &[
                Field::optional("name", Kind::Name, "The kernel's name."),
                Field::required("module", Kind::Handle("module"), "The module."),
                Field::optional(
                    "entry",
                    Kind::Text,
                    "The kernel's name in the C++ source. The default is the value of `name`.",
                ),
                Field::OUT,
            ],
            calls: &[Function::ModuleGetFunction],
            lower: get_function,
            ..Op::PLAIN
        },
        symbols::GET_GLOBAL,
        symbols::GET_ATTRIBUTE,
        symbols::SET_ATTRIBUTE,
        Op {
            name: "unload_module",
            doc: "Unloads a module. The name keeps the old handle, so that you can test its use afterwards.",
            example: "unload_module: m",
            fields: &[Field::required("module", Kind::Handle("module"), "The module.")],
            calls: &[Function::ModuleUnload],
            lower: |lowering, fields| {
                let module = module(lowering, fields)?;
                lowering.bind_context()?;
                let handle = module.as_ref().map_or(Expr::Constant(0), |module| module.load(Column::Handle));
                lowering.resources().call_to_destroy(Function::ModuleUnload, handle.into(), module.as_ref());
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

/// The code that the fields name, and where they name it. Only a runtime that opens it may find it missing.
fn code<'n>(lowering: &mut Lowering, fields: &Fields<'n>, via: &str) -> Checked<(Code, &'n spec::Node)> {
    let (origin, node) = fields.one_of(&ORIGINS)?;
    if matches!(origin, "builtin" | "binary") {
        compile_settings::refuse(fields, origin)?;
    }
    let mut settings = compile_settings::read(lowering.read(), fields)?;
    if lowering.read().is_debugged && lowering.backend() == Backend::Cpu {
        settings.options.splice(..0, ["-g", "-O0"].map(str::to_owned));
    }
    let code = match origin {
        "builtin" => Code::Builtin(
            builtin::NAMES[lowering.read().choice(node, "built-in kernel", &builtin::NAMES)?].to_owned(),
        ),
        "code" => {
            let mut text = node.scalar("C++ source")?.text.to_owned();
            // Otherwise, moving the code in its file would compile it again.
            if lowering.read().is_debugged {
                let Location { file, line } = lowering.read().sources.location(node.span);
                text.insert_str(0, &format!("#line {line} {file:?}\n"));
            }
            Code::Source { text, path: lowering.read().beside_file(node.span, "<inline>"), settings }
        }
        _ => {
            let path = lowering.read().constant_text(node)?;
            let path = lowering.read().beside_file(node.span, &path);
            match origin {
                _ if lowering.is_dead() => Code::Binary(path),
                "source" => Code::Source {
                    text: spec::read_text(&path).map_err(|cause| node.fault(cause))?,
                    path,
                    settings,
                },
                _ if via == "file" || path.is_file() => Code::Binary(path),
                _ => {
                    let fault = node.fault(format!("there is no file {}", path.display()));
                    return fault.help("to hand the runtime a missing path, write `via: file`").into();
                }
            }
        }
    };
    Ok((code, node))
}

fn way(lowering: &mut Lowering, fields: &Fields, ways: &[&'static str]) -> Checked<&'static str> {
    Ok(ways[fields.map("via", |node| lowering.read().choice(node, "way to load", ways))?.unwrap_or(0)])
}

/// Points at the compiler's error: in the scenario if the code is inline, else by the kernel file's line.
fn rejection(
    sources: &Sources,
    code: &Code,
    written: Span,
    message: &str,
    position: Option<(u32, u32)>,
    log: &str,
) -> Diagnostic {
    let (Code::Source { text, path, .. }, Some((line, column))) = (code, position) else {
        return Diagnostic::new(written, format!("the kernel does not compile: {message}"))
            .help(log.trim_end());
    };
    let wrong_line = text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default();
    let earlier =
        text.lines().take(line as usize).filter(|other| other.contains(wrong_line)).count().saturating_sub(1);
    match sources.text(written).match_indices(wrong_line).nth(earlier) {
        Some((start, _)) if path.ends_with("<inline>") && !wrong_line.is_empty() => {
            let from = wrong_line.floor_char_boundary((column as usize).saturating_sub(1));
            let length = wrong_line[from..].find(|next: char| !next.is_alphanumeric() && next != '_');
            let to = wrong_line.ceil_char_boundary(from + length.unwrap_or(wrong_line.len()).max(1));
            Diagnostic::new(
                written.part(start + from..start + to),
                format!("the kernel does not compile: {message}"),
            )
        }
        _ => Diagnostic::new(
            written,
            format!("the kernel does not compile: {}:{line}:{column}: {message}", path.display()),
        )
        .help(log.trim_end()),
    }
}

/// Compiles an image, so that its faults are found before the run. It gives the signature of its one entry, if it has it.
fn inspect(lowering: &mut Lowering, image: &Image, written: Span) -> Checked<Option<Signature>> {
    Ok(match &image.code {
        Code::Builtin(name) => {
            let builtin = builtin::find(name).expect("it was chosen from the list");
            image
                .entries
                .iter()
                .all(|entry| entry == name)
                .then(|| Signature::Known(builtin.signature().into()))
        }
        _ if lowering.is_dead() => Some(Signature::Unchecked),
        Code::Binary(_) => Some(Signature::Stated),
        Code::Source { .. } => match lowering.images.compiler().build(image) {
            Ok(built) => {
                let parameters = built.entries.first().and_then(|entry| entry.parameters.as_deref());
                Some(
                    parameters.map_or(Signature::Unchecked, |parameters| Signature::Known(parameters.into())),
                )
            }
            Err(BuildError::NoSuchEntry(_)) => None,
            // The machine's fault and not the file's: the case will end as an error.
            Err(BuildError::Unavailable(_)) => Some(Signature::Unchecked),
            Err(BuildError::Rejected { message, position, log }) => {
                return rejection(lowering.read().sources, &image.code, written, &message, position, &log)
                    .into();
            }
        },
    })
}

fn no_such_entry<T>(span: Span, entry: &str) -> Checked<T> {
    let fault = Diagnostic::new(span, format!("the code has no kernel named `{entry}`"));
    fault.help("`entry` names a `__global__` function in it").into()
}

fn declare(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let via = way(lowering, fields, &WAYS)?;
    let (code, written) = code(lowering, fields, via)?;
    let name = match (fields.get("entry"), &code) {
        (None, Code::Builtin(name)) => name.clone(),
        (entry, _) => lowering.read().constant_text(entry.unwrap_or(&fields["name"]))?,
    };
    let image = Image { code, entries: vec![name.clone()] };
    let Some(signature) = inspect(lowering, &image, written.span)? else {
        return no_such_entry(fields.get("entry").map_or(fields.span, |entry| entry.span), &name);
    };
    let entry = lowering.images.add_kernel(image.code, &name);
    if via == "registered" {
        lowering.registrations.add(&mut lowering.emitter, entry, &name)?;
        let kernel = Kernel { entry, signature, is_registered: true, is_in_library: false };
        return lowering.resources().create(fields, ResourceKind::Kernel(kernel)).map(drop);
    }
    let kernel = lowering.resources().create(
        fields,
        ResourceKind::Kernel(Kernel { entry, signature, is_registered: false, is_in_library: false }),
    )?;
    lowering.bind_context()?;
    let (function, image) = load_call(via, entry.image);
    lowering.call(function, [Argument::Output(Some(kernel.place(Column::Companion))), image]);
    let arguments = [kernel.load(Column::Companion).into(), Argument::Symbol(entry)];
    lowering.resources().call_to_create(fields, &kernel, Function::ModuleGetFunction, arguments, |_| Ok(()))
}

fn load_call(via: &str, image: u32) -> (Function, Argument) {
    match via {
        "file" => (Function::ModuleLoad, Argument::ImagePath(image)),
        _ => (Function::ModuleLoadData, Argument::ImageBytes(image)),
    }
}

/// The fields that say where a module's code is.
pub const CODE_FIELDS: [Field; 6] = [BUILTIN, SOURCE, CODE, BINARY, DEFINES, OPTIONS];

/// The image for the code that those fields name. Loads of the same code share one, so that a name can be loaded over.
pub fn module_image(lowering: &mut Lowering, fields: &Fields, via: &str) -> Checked<u32> {
    let (code, written) = code(lowering, fields, via)?;
    if let Some(image) = lowering.images.find_module(&code) {
        return Ok(image);
    }
    let image = Image { code, entries: Vec::new() };
    inspect(lowering, &image, written.span)?;
    Ok(lowering.images.add_module(image))
}

fn load_module(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let via = way(lowering, fields, &WAYS[..2])?;
    let image = module_image(lowering, fields, via)?;
    let module = lowering.resources().create(fields, ResourceKind::Module(image))?;
    lowering.bind_context()?;
    let (function, image) = load_call(via, image);
    lowering.resources().call_to_create(fields, &module, function, [image], |_| Ok(()))
}

/// The kernel that a node names in a module, and the text to look it up by.
pub fn kernel_in(
    lowering: &mut Lowering,
    module: Option<&Resource>,
    node: &spec::Node,
) -> Checked<(Kernel, Argument)> {
    let name = lowering.read().constant_text(node)?;
    if let Some(&Resource {
        kind: ref kind @ (ResourceKind::Module(image) | ResourceKind::Library(image)),
        ..
    }) = module
    {
        let is_in_library = matches!(kind, ResourceKind::Library(_));
        let alone = Image { code: lowering.images.code(image).clone(), entries: vec![name.clone()] };
        match inspect(lowering, &alone, node.span)? {
            Some(signature) => {
                let entry = lowering.images.add_entry(&lowering.emitter, image, name);
                return Ok((
                    Kernel { entry, signature, is_registered: false, is_in_library },
                    Argument::Symbol(entry),
                ));
            }
            None if lowering.expectation().is_some_and(|expected| expected != Expectation::Success) => {}
            None => return no_such_entry(node.span, &name),
        }
    }
    Ok((Kernel::UNKNOWN, Argument::Text(Template::literal(&name))))
}

fn get_function(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let module = module(lowering, fields)?;
    let node = fields.get("entry").or(fields.get("name")).ok_or_else(|| fields.fault("`entry` is needed"))?;
    let (kernel, symbol) = kernel_in(lowering, module.as_ref(), node)?;
    let kernel = lowering.resources().create(fields, ResourceKind::Kernel(kernel))?;
    lowering.bind_context()?;
    let module = module.map_or(Expr::Constant(0), |module| module.load(Column::Handle));
    lowering.resources().call_to_create(
        fields,
        &kernel,
        Function::ModuleGetFunction,
        [module.into(), symbol],
        |_| Ok(()),
    )
}
