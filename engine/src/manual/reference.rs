//! The reference page, made from the field lists that the checker reads.

use super::functions;
use super::real_runs::Record;
use crate::api::constants::Constant;
use crate::api::status;
use crate::api::{Backend, Function, Vendor};
use crate::effects::{self, Effect, Form, OnGraph, VirtualMemory};
use crate::lowering::{Field, Kind, Op, STEP_KEYS};
use crate::ops::control::routines::ROUTINE_KEYS;
use crate::ops::declarations::{self, declared_options};
use crate::ops::processes::{self, signals};
use crate::ops::{CATALOG, ipc};
use crate::plan::keys;

const INTRODUCTION: &str = "\
# Reference

<!-- Made by `scenario-runner schema reference`. -->

This page lists every key of a scenario file, every op and every status, and links to every function.
[The language](language.md) explains how they fit together.

- An *op* is a kind of step, such as `memcpy`. A *case* is one run of a scenario, with one combination of the
  values in its `matrix`. A *back end* is the runtime that it runs on: `hip`, `cuda` or `cpu`.
- A key in bold is required.
- If you give an op a plain value instead of a map, the value goes to the first key in the op's table.
  So `sync: s` is short for `sync: {target: s}`.
- Some keys, such as `save` and `steps`, go beside the op and not inside it, as in
  `{get_device: , save: current}`. `save` gives a name to the op's result, for later steps to use.
- In the column \"holds\", `name → value` means a map from names that you choose to values.

An op that calls the runtime has a table of the functions that it may call. The column \"has run on\" names
each runtime on which a passing case was seen to call that function. These are the runtimes and their devices:
";

pub fn markdown() -> String {
    let record = Record::read();
    let mut page = INTRODUCTION.to_owned() + &record.legend();
    page += &format!("\n## A file\n\n{}", table(keys::FILE));
    for (title, fields) in [
        ("A thread group", keys::GROUP),
        ("A counter", keys::COUNTER),
        ("A barrier", keys::BARRIER),
        ("An IPC handle", ipc::DECLARATION),
        ("A routine", ROUTINE_KEYS),
        ("A known failure", keys::KNOWN_FAILURE),
        ("A signal", signals::HANDLER),
        ("An exit", processes::EXIT),
    ] {
        page += &format!("\n### {title}\n\n{}", table(fields));
    }
    for key in declarations::KEYS {
        if let Kind::Resources(fields) = key.kind {
            page += &format!("\n### Declared {}\n\n{}", key.name, table(declared_options(fields)));
        }
    }
    page += &format!("\n## Any step\n\n{}", table(STEP_KEYS));
    for family in CATALOG.families {
        page += &format!("\n## {}\n", family.title);
        page.extend(family.ops.iter().map(|op| section(op, &record)));
    }
    page += &functions::overview();
    page + &statuses()
}

fn statuses() -> String {
    let mut page = "\n## Statuses\n\nIn `expect`, write a status as its name in the first column, \
        as any of its HIP or CUDA names, or as an integer. \
        A name means the same status on every back end, even where the numbers differ. \
        You can also use the HIP and CUDA names as integers in expressions and arguments.\n\n\
        | status | number | HIP | CUDA |\n|---|---|---|---|\n"
        .to_owned();
    for named in status::all() {
        let [hip, cuda] = [Vendor::Hip, Vendor::Cuda].map(|vendor| code(named.names_of(vendor)));
        let number = match (named.on(Vendor::Hip).0, named.on(Vendor::Cuda).0) {
            (on_hip, on_cuda) if on_hip == on_cuda => on_cuda.to_string(),
            (_, on_cuda) if hip.is_empty() => format!("{on_cuda} on CUDA"),
            (on_hip, on_cuda) => format!("{on_hip} on HIP, {on_cuda} on CUDA"),
        };
        page += &format!("| `{}` | {number} | {hip} | {cuda} |\n", named.portable());
    }
    page
}

fn code<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

fn section(op: &Op, record: &Record) -> String {
    let mut text = format!("\n### `{}`\n\n{}\n\n```yaml\n- {}\n```\n", op.name, op.doc, op.example);
    if !op.fields.is_empty() {
        text += &format!("\n{}", table(op.fields));
    }
    for key in op.beside {
        text += &format!("\nBeside the op, {}: {}\n", name(key), key.doc);
    }
    if !op.calls.is_empty() {
        text += "\n| HIP | CUDA | effect | has run on |\n|---|---|---|---|\n";
    }
    for &function in op.calls {
        let description = function.description();
        let [hip, cuda] = [Backend::Hip, Backend::Cuda].map(|backend| code(description.symbol(backend)));
        text += &format!("| {hip} | {cuda} | {} | {} |\n", effect(function), record.of_function(function));
    }
    text
}

fn graph_effect(effect: OnGraph) -> &'static str {
    use OnGraph::*;
    match effect {
        Create { .. } | Clone { .. } | EndCapture { .. } | Instantiate { .. } => "creates a resource",
        AddNode { .. } | SetNode { .. } | AddEdges { .. } | RemoveEdges { .. } => "edits a graph",
        SetInExecutable { .. } | Enable { .. } | Update { .. } => "changes later launches",
        Launch { .. } => "queues work",
        DirectCapture { .. } => "orders a stream",
        ReadNode { .. } | ReadType { .. } | FindChild { .. } | FindCapture { .. } | BeginCapture { .. } => "",
    }
}

fn effect(function: Function) -> &'static str {
    match effects::kind_of(function) {
        Effect::None
        | Effect::RegisterVariable { .. }
        | Effect::VirtualMemory(VirtualMemory::SetAccess { .. })
        | Effect::RetainPrimaryContext { .. }
        | Effect::PushContext { .. }
        | Effect::PopContext { .. }
        | Effect::SetContext { .. }
        | Effect::SetDevice { .. } => "",
        Effect::Create { .. }
        | Effect::CreateContext { .. }
        | Effect::CreateStream { .. }
        | Effect::CreateEvent { .. }
        | Effect::Allocate { .. }
        | Effect::AllocateIn3d { .. }
        | Effect::VirtualMemory(VirtualMemory::Reserve { .. } | VirtualMemory::Create { .. }) => {
            "creates a resource"
        }
        Effect::OnGraph(effect) => graph_effect(effect),
        Effect::Destroy { .. }
        | Effect::VirtualMemory(VirtualMemory::FreeAddresses { .. } | VirtualMemory::Release { .. })
        | Effect::Free { .. }
        | Effect::Close { .. } => "destroys a resource",
        Effect::Copy { copied, form: Form::Synchronous, .. } if copied.is_between_devices() => {
            "runs on the default streams of both devices"
        }
        Effect::Copy { form: Form::Synchronous, .. } | Effect::Fill { form: Form::Synchronous, .. } => {
            "runs on the default stream"
        }
        Effect::Copy { .. }
        | Effect::OperateOnWords { .. }
        | Effect::CopyBatch { .. }
        | Effect::Fill { .. }
        | Effect::WriteWord { .. }
        | Effect::Launch { .. }
        | Effect::CallHost { .. }
        | Effect::Queue { .. } => "queues work",
        Effect::AllocateInStream { .. } => "allocates in stream order",
        Effect::FreeInStream { .. } => "frees in stream order",
        Effect::FindKernel { .. }
        | Effect::FindVariable { .. }
        | Effect::FindSymbol { .. }
        | Effect::VirtualMemory(
            VirtualMemory::Retain { .. } | VirtualMemory::Export { .. } | VirtualMemory::Import { .. },
        )
        | Effect::Export { .. }
        | Effect::Import { .. } => "returns a handle or an address for something that already exists",
        Effect::VirtualMemory(VirtualMemory::Map { .. }) => "maps memory",
        Effect::VirtualMemory(VirtualMemory::Unmap { .. }) => "unmaps memory",
        Effect::Pin { .. } => "pins memory",
        Effect::Unpin { .. } => "unpins memory",
        Effect::Reset => "destroys everything on the device",
        Effect::Record { .. } => "records a point in a stream",
        Effect::WaitForEvent { .. } | Effect::WaitForWord { .. } => "makes a stream wait",
        Effect::Synchronize { .. } | Effect::Query { .. } => "returns success only if the work has finished",
    }
}

fn name(field: &Field) -> String {
    if field.is_required { format!("**`{}`**", field.name) } else { format!("`{}`", field.name) }
}

fn table<'a>(fields: impl IntoIterator<Item = &'a Field>) -> String {
    let rows = fields
        .into_iter()
        .map(|field| format!("| {} | {} | {} |\n", name(field), holds(field.kind), field.doc));
    "| key | holds | meaning |\n|---|---|---|\n".to_owned() + &rows.collect::<String>()
}

pub(super) fn holds(kind: Kind) -> String {
    let portable = |known: &[Constant]| code(known.iter().map(Constant::portable));
    match kind {
        Kind::Integer => "integer".to_owned(),
        Kind::Size => "size".to_owned(),
        Kind::Number => "number".to_owned(),
        Kind::Duration => "duration".to_owned(),
        Kind::Condition => "condition".to_owned(),
        Kind::Value => "value".to_owned(),
        Kind::Literal | Kind::Arguments => "literal".to_owned(),
        Kind::KernelArgument => "kernel argument".to_owned(),
        Kind::Text => "text".to_owned(),
        Kind::Name => "new name".to_owned(),
        Kind::Handle(noun) => noun.to_owned(),
        Kind::Choice(words) if words == crate::os::Signal::NAMES => "signal, such as `SIGSEGV`".to_owned(),
        Kind::Choice(words) => code(words),
        Kind::Constant(known) => format!("{}, or an integer", portable(known)),
        Kind::Flags(known) => format!("any of {}, or integers", portable(known)),
        Kind::Statuses => "[status](#statuses), a list, `error`, `any`, or a map by back end".to_owned(),
        Kind::Null => "`null`".to_owned(),
        Kind::Steps => "steps".to_owned(),
        Kind::List(item) => format!("list of {}", holds(*item)),
        Kind::OneOrMany(item) => format!("{}, or a list", holds(*item)),
        Kind::Map(value) => format!("name → {}", holds(*value)),
        Kind::Fields(_) => "options".to_owned(),
        Kind::Declarations([]) => "names".to_owned(),
        Kind::Declarations(_) | Kind::Resources(_) => "names, or name → options".to_owned(),
        Kind::ByBackend(kind) => format!("{}, or a map by back end", holds(*kind)),
        Kind::Either(kinds) => kinds.iter().copied().map(holds).collect::<Vec<_>>().join("; or "),
    }
}
