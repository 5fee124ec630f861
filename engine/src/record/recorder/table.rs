//! Writes the recorder's table of functions, and its wrappers of HIP's, from the description.

use std::collections::BTreeMap;

use super::links::{Links, NONE};
use crate::api::types::HandleKind;
use crate::api::{
    Backend, BufferSize, Direction, Extent, Function, Library, Memory, Quantity, Release, Returns, Type,
    Vendor,
};
use crate::effects::{self, Callback, Effect, Form, OnGraph, Work};

/// An application may bring its own runtime, whose functions have other symbols.
const OLDER_CUDA: Release = Release { backend: Backend::Cuda, version: 1209 };
/// A function with no description is passed all that it could take, in registers and on the stack.
const ANY_ARGUMENTS: [(&str, usize); 2] = [("Word", 16), ("double", 4)];
const NO_EXTENT: &str = "{-1, {}, 0, {}, {}}";

/// `exports` are the functions that HIP has, so that a call of one with no description is counted.
pub fn source(release: Release, exports: &[String]) -> String {
    let mut functions = described(release);
    for symbol in exports {
        functions.entry(symbol).or_insert(None);
    }
    let (mut links, mut rows) = (Links::new(release), String::new());
    for (index, (symbol, function)) in functions.iter().enumerate() {
        rows += &match function {
            Some(function) => row(symbol, *function, release, &mut links),
            None => unknown_row(symbol, Function::ALL.len() + index),
        };
    }
    let wrappers =
        if release.vendor() == Vendor::Hip { wrappers(&functions, release) } else { String::new() };
    format!(
        "#include \"functions.h\"\nnamespace recorder {{\nconst Link kLinks[] = {{\n{}}};\n\
         const Function kFunctions[] = {{\n{rows}{}}};\nconst unsigned kFunctionCount = {};\n\
         const unsigned kFirstUnknownNumber = {};\n{wrappers}}}\n",
        links.rows,
        unknown_row("", 0),
        functions.len(),
        Function::ALL.len()
    )
}

/// By their symbols.
fn described<'a>(release: Release) -> BTreeMap<&'a str, Option<Function>> {
    let mut functions = BTreeMap::new();
    for release in [release].into_iter().chain((release.backend == Backend::Cuda).then_some(OLDER_CUDA)) {
        for &function in Function::ALL {
            let description = function.description();
            let is_wanted = matches!(description.library, Library::Runtime | Library::Driver)
                && !matches!(description.returns, Returns::Struct(_))
                && (description.is_direct() || role(function).0.starts_with("kRegister"));
            if let Some(name) = description.on(release).filter(|_| is_wanted) {
                functions.entry(name.symbol).or_insert(Some(function));
                // CUDA's own libraries ask the driver for some functions under their first symbols.
                if description.library == Library::Driver && release.backend == Backend::Cuda {
                    functions.entry(name.name).or_insert(Some(function));
                }
            }
        }
    }
    functions
}

fn unknown_row(symbol: &str, number: usize) -> String {
    format!(
        "    {{{symbol:?}, {number}, Role::kOther, {{-1}}, -1, false, {{}}, {{}}, {NO_EXTENT}, {NO_EXTENT}}},\n"
    )
}

fn row(symbol: &str, function: Function, release: Release, links: &mut Links) -> String {
    let description = function.description();
    let (role, mut positions) = role(function);
    positions.resize(4, NONE);
    let roles = Vec::from_iter(positions.iter().map(i64::to_string)).join(", ");
    let stream = position(function, |kind| matches!(kind, Type::Handle(HandleKind::Stream)));
    let [inputs, outputs] = links.of_function(description);
    let [read, written] = [Direction::In, Direction::Out].map(|direction| transferred(function, direction));
    let (mut end, mut parameters) = (0u32, String::new());
    for kind in description.parameters.iter().map(|it| it.kind) {
        let (offset, size) = (end.next_multiple_of(kind.alignment(release)), kind.size(release));
        parameters += &format!("{{{offset}, {size}, {}}}, ", kind.as_struct().is_some());
        end = offset + size;
    }
    format!(
        "    {{{symbol:?}, {}, Role::{role}, {{{roles}}}, {stream}, {}, {inputs}, {outputs}, {read}, {written}, {}, {{{parameters}}}}},\n",
        function as usize,
        description.is_per_thread,
        description.parameters.len()
    )
}

fn position(function: Function, is_wanted: impl Fn(Type) -> bool) -> i64 {
    function.description().parameters.iter().position(|it| is_wanted(it.kind)).map_or(NONE, |it| it as i64)
}

/// With the positions of the arguments that `Role` says.
fn role(function: Function) -> (&'static str, Vec<i64>) {
    let at = |is_wanted: fn(Type) -> bool| position(function, is_wanted);
    let output = at(|kind| kind.output().is_some());
    let handle = at(|kind| matches!(kind, Type::Handle(_) | Type::HostStub));
    let name = at(|kind| matches!(kind, Type::KernelName | Type::Text));
    match function {
        Function::RegisterFatBinary => return ("kRegisterBinary", vec![0]),
        Function::RegisterFunction => {
            return ("kRegisterKernel", vec![handle, at(|it| matches!(it, Type::HostStub)), name]);
        }
        _ => {}
    }
    match effects::kind_of(function) {
        Effect::RegisterVariable { size } => {
            ("kRegisterVariable", vec![handle, at(|it| matches!(it, Type::Symbol)), name, size as i64])
        }
        Effect::Pin { bytes, .. } => ("kPin", vec![bytes.address as i64, bytes.width as i64]),
        Effect::Free { address, .. } | Effect::FreeInStream { address, .. } | Effect::Unpin { address } => {
            ("kFree", vec![address as i64])
        }
        Effect::Copy { form: Form::Asynchronous, .. } => ("kCopyLater", Vec::new()),
        Effect::SetDevice { device } => ("kSetDevice", vec![device.into()]),
        Effect::Record { event, .. } => ("kRecord", vec![event.0 as i64]),
        Effect::Synchronize { work } | Effect::Query { work } => match work {
            Work::Stream(_) => ("kFinishStream", Vec::new()),
            Work::Event(event) => ("kFinishEvent", vec![event.0 as i64]),
            Work::Device => ("kFinishDevice", Vec::new()),
        },
        Effect::OnGraph(OnGraph::BeginCapture { .. }) => ("kBeginCapture", Vec::new()),
        Effect::OnGraph(OnGraph::EndCapture { .. }) => ("kEndCapture", Vec::new()),
        Effect::CallHost { function, data, .. } => match function {
            Callback::HostFunction(function) => ("kCallHost", vec![function.0 as i64, data as i64]),
            Callback::StreamCallback(function) => ("kCallBack", vec![function.0 as i64, data as i64]),
        },
        Effect::FindKernel { .. } => ("kFindKernel", vec![output, handle, name]),
        _ if at(|kind| matches!(kind, Type::Image | Type::ImagePath)) != NONE => ("kLoadCode", vec![output]),
        _ => allocation(function, output).unwrap_or(("kOther", Vec::new())),
    }
}

fn allocation(function: Function, output: i64) -> Option<(&'static str, Vec<i64>)> {
    let parameters = function.description().parameters;
    let Type::Buffer(memory, size) = parameters.get(output as usize)?.kind.output()? else { return None };
    let role = if memory == Memory::Pinned { "kAllocatePinned" } else { "kAllocateOnDevice" };
    match size {
        BufferSize::Given(size) if parameters[size].kind.output().is_none() => {
            Some((role, vec![output, size as i64]))
        }
        BufferSize::Product(pitch, height) => Some((role, vec![output, pitch as i64, height as i64])),
        _ => None,
    }
}

/// The bytes that may be the host's, and that a copy reads or writes. What a node or an array gives is not checked.
fn transferred(function: Function, wanted: Direction) -> String {
    let is_a_transfer = match effects::kind_of(function) {
        Effect::Copy { .. } => true,
        Effect::OnGraph(_) | Effect::Queue { .. } | Effect::None => wanted == Direction::In,
        _ => false,
    };
    let quantity = |quantity| match quantity {
        Quantity::Fixed(number) => format!("{{-1, {number}}}"),
        Quantity::Given(position) => format!("{{{position}, 0}}"),
    };
    let parameters = function.description().parameters.iter().enumerate();
    let extent = parameters.filter(|(_, it)| is_a_transfer && !it.is_unsteady).find_map(|(position, it)| {
        match it.kind {
            Type::Bytes(direction, &Extent { count, element, height, pitch, .. }) if direction == wanted => {
                let [count, height, pitch] = [count, height, pitch].map(quantity);
                Some(format!("{{{position}, {count}, {element}, {height}, {pitch}}}"))
            }
            _ => None,
        }
    });
    extent.unwrap_or_else(|| NO_EXTENT.to_owned())
}

fn wrappers(functions: &BTreeMap<&str, Option<Function>>, release: Release) -> String {
    let mut text = String::new();
    for (index, (symbol, function)) in functions.iter().enumerate() {
        let c_type = |kind: Type| match kind.as_struct() {
            Some(_) => format!("Struct<{}>", kind.size(release)),
            None => "Word".to_owned(),
        };
        let types: Vec<String> = match function {
            Some(function) => function.description().parameters.iter().map(|it| c_type(it.kind)).collect(),
            None => ANY_ARGUMENTS.iter().flat_map(|&(kind, count)| vec![kind.to_owned(); count]).collect(),
        };
        let parameters =
            Vec::from_iter(types.iter().enumerate().map(|(at, kind)| format!("{kind} a{at}"))).join(", ");
        let arguments: String = (0..types.len()).map(|at| format!(", a{at}")).collect();
        // The table needs this library's own wrapper, even if another is preloaded before it.
        text += &format!(
            "extern \"C\" {{ static Word wrapper{index}({parameters}) {{ return forward({index}{arguments}); }}\n\
             Word {symbol}({parameters}) __attribute__((alias(\"wrapper{index}\"))); }}\n"
        );
    }
    let addresses: String =
        (0..functions.len()).map(|index| format!("reinterpret_cast<Word>(wrapper{index}), ")).collect();
    text + &format!("const Word kWrappers[] = {{{addresses}}};\n")
}
