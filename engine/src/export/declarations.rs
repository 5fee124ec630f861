//! The declarations of the variables and shared objects that the steps have used.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use super::kernels::{Binaries, options_of};
use super::literals::{exit_status, string_literal};
use super::names::Owner;
use super::symbols::{Symbols, Thing};
use crate::api::Backend;
use crate::api::status::{self, Named, UNNAMED};
use crate::expr::Type;
use crate::program::{Action, Barrier, Code, Holds, Program};

/// A longer array is kept off its thread's stack.
const LONGEST_ON_A_STACK: u32 = 4096;

pub fn element_type(holds: Holds, backend: Backend) -> String {
    match holds {
        Holds::Value(Type::Float) => "double".to_owned(),
        Holds::Value(Type::Boolean) | Holds::Liveness => "bool".to_owned(),
        Holds::Value(_) => "int64_t".to_owned(),
        Holds::Pointer => "char*".to_owned(),
        Holds::Handle(kind) => kind.c_name(backend.vendor()).to_owned(),
        Holds::Struct(kind) => kind.c_name(backend.vendor()).to_owned(),
    }
}

/// Those of the current owner's that are among the names in its code.
pub fn variables(symbols: &Symbols, used: &HashSet<&str>) -> String {
    let (backend, is_local) = (symbols.notation().program.backend, symbols.owner() != Owner::Main);
    let mut text = String::new();
    for (variable, name, usage) in symbols.declarable().filter(|(_, name, _)| used.contains(name)) {
        let element = element_type(variable.holds, backend);
        let declaration = match variable.length.filter(|_| !matches!(variable.holds, Holds::Struct(_))) {
            _ if usage.holds_threads => format!("ThreadIds {name}"),
            None => format!("{element} {name}{{}}"),
            Some(length) if is_local && length > LONGEST_ON_A_STACK => {
                format!("std::vector<{element}> {name}({length})")
            }
            Some(length) => format!("std::array<{element}, {length}> {name}{{}}"),
        };
        let is_only_set = !usage.is_read && matches!(variable.holds, Holds::Value(_) | Holds::Liveness);
        let before = match (is_local, is_only_set) {
            (true, true) => "  [[maybe_unused]] ",
            (true, false) => "  ",
            (false, _) => "",
        };
        _ = writeln!(text, "{before}{declaration};");
    }
    text
}

pub fn texts(symbols: &Symbols, used: &HashSet<&str>) -> String {
    let mut text = String::new();
    if ["text_number", "texts", "process", "found_text", "text_of"].iter().any(|name| used.contains(name)) {
        let texts = symbols.texts().map(string_literal).collect::<Vec<_>>().join(", ");
        text += "// A variable holds a text as its position here.\n";
        _ = writeln!(text, "constexpr std::string_view texts[] = {{{texts}}};");
    }
    if used.contains("text_number") {
        text += "constexpr int64_t text_number(std::string_view text) {\n  int64_t number = 0;\n  \
                 while (texts[number] != text) ++number;\n  return number;\n}\n";
    }
    if used.contains("found_text") {
        text += "int64_t found_text(const void* start, size_t limit = SIZE_MAX) { return found_texts.number_of(start, limit, texts); }\n";
    }
    if used.contains("text_of") {
        text += "std::string_view text_of(int64_t number) { return found_texts.at(number, texts); }\n";
    }
    if used.contains("process") {
        text += "int64_t process = 0;\n";
    }
    text
}

/// The function that gives a status its portable name, if the steps print one.
pub fn status_names(backend: Backend, used: &HashSet<&str>) -> String {
    if !used.contains("status_text") {
        return String::new();
    }
    let case =
        |named: &Named| format!("case {}: return \"{}\";", named.on(backend.vendor()).0, named.portable());
    let cases = Vec::from_iter(status::all().map(case));
    let rows = String::from_iter(cases.chunks(3).map(|row| format!("    {}\n", row.join(" "))));
    format!(
        "std::string status_text(int64_t status) {{\n  switch (status) {{\n{rows}  }}\n  \
         return \"{UNNAMED}\" + std::to_string(status);\n}}\n"
    )
}

pub fn shared_objects(symbols: &mut Symbols, binaries: &mut Binaries) -> String {
    let program = symbols.notation().program;
    let may_restart = program.groups_that_may_restart();
    let mut text = String::new();
    for (thing, name) in symbols.things() {
        let mut file_beside = |path: &Path| {
            format!("BinaryFile& {name} = *new BinaryFile({})", string_literal(binaries.name_of(path)))
        };
        let declaration = match thing {
            Thing::KernelNamespace(_) | Thing::Source(_) | Thing::SpawnedSteps(_) => continue,
            Thing::Image(image) => match &program.images[image as usize].code {
                Code::Binary(path) => file_beside(path),
                _ => device_code(symbols, image, &name),
            },
            Thing::DataFile(position) => file_beside(&symbols.data_files[position as usize]),
            Thing::Latch(_) => format!("std::atomic<bool> {name}"),
            Thing::Counter(_) => format!("Counter {name}"),
            Thing::Histogram(_) => format!("Histogram& {name} = *shared<Histogram>()"),
            Thing::Gate(_) => format!("Gate {name}"),
            Thing::Barrier(index) => barrier(&program.barriers[index as usize], &name),
            Thing::IpcPlace(place) => match program.ipc_handles[place as usize].length {
                Some(length) => format!("auto& {name} = *shared<std::array<IpcPlace, {length}>>()"),
                None => format!("IpcPlace& {name} = *shared<IpcPlace>()"),
            },
            Thing::Child(child) => {
                format!(
                    "const Child {name}{{{}}}",
                    exit_status(program.children[child as usize].expected_exit())
                )
            }
            Thing::GroupSteps(_) => format!("void {name}(int64_t thread)"),
            Thing::Group(index) => group(symbols, program, index, may_restart[index as usize], &name),
        };
        _ = writeln!(text, "{declaration};");
    }
    text
}

fn device_code(symbols: &mut Symbols, image: u32, name: &str) -> String {
    let mut entries = Vec::from_iter(
        symbols.notation().program.images[image as usize].entries.iter().map(|entry| string_literal(entry)),
    );
    // hipRTC refuses a name that it is given twice.
    entries.sort_unstable();
    entries.dedup();
    let options = match &symbols.notation().program.images[image as usize].code {
        Code::Source { settings, .. } => {
            Vec::from_iter(options_of(settings).map(|option| string_literal(option)))
        }
        _ => Vec::new(),
    };
    format!(
        "DeviceCode& {name} = *new DeviceCode({}, {{{}}}{})",
        symbols.thing(Thing::Source(image)),
        entries.join(", "),
        if options.is_empty() { String::new() } else { format!(", {{{}}}", options.join(", ")) }
    )
}

fn barrier(barrier: &Barrier, name: &str) -> String {
    let members = if barrier.members == Barrier::UNCOUNTED {
        "UINT32_MAX".to_owned()
    } else {
        barrier.members.to_string()
    };
    let state = if barrier.spans_processes { ", shared<BarrierState>()" } else { "" };
    format!(
        "Barrier {name}{{/*parties=*/{}, /*members=*/{members}, /*spins=*/{}{state}}}",
        barrier.parties, barrier.spin
    )
}

fn group(symbols: &mut Symbols, program: &Program, index: u32, may_restart: bool, name: &str) -> String {
    let group = &program.groups[index as usize];
    let mut arguments = vec![group.count.to_string(), symbols.thing(Thing::GroupSteps(index))];
    let barriers = group.body.steps.iter().filter_map(|step| match step.action {
        Action::Leave(barrier) => Some(format!("&{}", symbols.thing(Thing::Barrier(barrier)))),
        _ => None,
    });
    let barriers: Vec<_> = barriers.collect();
    if !barriers.is_empty() {
        arguments.push(format!("{{{}}}, /*restarts=*/{may_restart}", barriers.join(", ")));
    }
    format!("Group& {name} = *new Group({})", arguments.join(", "))
}
