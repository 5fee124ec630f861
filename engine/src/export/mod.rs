//! `export`: one case as a C++ program that stands alone. This file puts the program's parts together.

mod calls;
mod expressions;
mod kernels;
mod names;
mod support;
mod writer;

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::api::{Backend, Library};
use crate::expr::Type;
use crate::os::Termination;
use crate::program::{Body, Case, Holds};
use crate::span::Diagnostic;
use names::{Thing, in_comment, raw_literal, string_literal};
use writer::Writer;

/// `file` is what the compile line calls the result.
pub fn export(case: &Case, file: &str) -> Result<String, BTreeSet<Diagnostic>> {
    // The first pass finds which variables are ever read.
    let mut survey = Writer::new(case, None);
    scenario(case, &mut survey);
    let mut writer = Writer::new(case, Some(survey.read));
    let code = scenario(case, &mut writer);

    let mut refusals = std::mem::take(&mut writer.refusals);
    refusals.extend(case.unmet.iter().map(|(span, unmet)| {
        Diagnostic::new(*span, format!("this case is skipped, as it requires `{unmet}`"))
            .help("--cpu-devices says how many devices to plan for")
    }));
    let unusual_exit = case.expect_exit_at.filter(|_| case.expect_exit != Termination::Code(0));
    refusals.extend(unusual_exit.map(|span| Diagnostic::new(span, "`export` cannot express `expect_exit`")));
    if !refusals.is_empty() {
        return Err(refusals);
    }

    let backend = case.program.backend;
    let (mut headers, support) = support::needed_by(&code, backend);
    let uses = |library| writer.libraries.contains(&library);
    let is_compiling = support::words(&code).contains("DeviceCode");
    let (vendor_headers, compiler, libraries): (&[_], _, &[_]) = match backend {
        Backend::Cuda => (
            &[
                (true, "cuda_runtime.h"),
                (true, "cuda.h"),
                (uses(Library::File), "cufile.h"),
                (uses(Library::Marker), "nvtx3/nvToolsExt.h"),
            ],
            "nvcc -std=c++17 -O2 -arch=native -cudart=shared -x cu",
            &[
                (uses(Library::Driver), " -lcuda"),
                (is_compiling, " -lnvrtc"),
                (uses(Library::File), " -lcufile"),
            ],
        ),
        _ => (
            &[(true, "hip/hip_runtime_api.h")],
            "c++ -std=c++17 -O2 -pthread -D__HIP_PLATFORM_AMD__ -I/opt/rocm/include -L/opt/rocm/lib",
            &[(true, " -lamdhip64"), (is_compiling, " -lhiprtc"), (uses(Library::File), " -lhipfile")],
        ),
    };
    let wanted = |items: &[(bool, &'static str)]| {
        items.iter().filter(|item| item.0).map(|item| item.1).collect::<Vec<_>>()
    };
    headers.extend(wanted(vendor_headers).into_iter().chain(["atomic", "string_view"]));
    let includes: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
    let quoted = shlex::try_quote(file).unwrap_or_default();
    let runs = (case.runs > 1).then(|| format!("// The scenario asks for {} runs.\n", case.runs));
    Ok(format!(
        "// {compiler} {} -o repro{}\n//\n// {}, exported from {} by scenario-runner.\n\
         // It exits with 0 on a pass, 1 on a failure, 77 on a skip and 124 on a hang.\n{}\
         // The test is in `namespace scenario`, below its helpers. Comments there give the scenario's lines.\n\n\
         {includes}\n{support}\n{code}",
        in_comment(&quoted),
        wanted(libraries).concat(),
        in_comment(&case.heading.id),
        in_comment(&case.heading.file),
        runs.unwrap_or_default(),
    ))
}

fn scenario<'a>(case: &'a Case, writer: &mut Writer<'a>) -> String {
    let program = &case.program;
    let main = writer.collect(|writer| {
        writer.steps(&program.main.steps);
        conclude(case, writer);
    });
    let (mut groups, mut functions) = (String::new(), String::new());
    for (index, group) in program.groups.iter().enumerate() {
        (writer.group, writer.notation.body) = (Some(index), &group.body);
        let [name, function] =
            [Thing::Group, Thing::GroupBody].map(|thing| writer.shared(thing(index as u32)));
        let steps = writer.collect(|writer| writer.steps(&group.body.steps));
        let locals = variables(writer, &group.body, Some(index), &steps);
        _ = writeln!(groups, "void {function}(int64_t thread);\nGroup {name}({}, {function});", group.count);
        _ = writeln!(functions, "void {function}([[maybe_unused]] int64_t thread) {{\n{locals}{steps}}}\n");
    }
    let start = writer.collect(|writer| prepare(case, writer));
    functions += &format!("void run([[maybe_unused]] char** arguments) {{\n{start}\n{main}}}\n");
    let state = [
        device_code(writer),
        shared_state(writer, &functions) + &groups,
        variables(writer, &program.main, None, &functions),
    ];
    let state: String =
        state.iter().filter(|part| !part.is_empty()).map(|part| format!("{part}\n")).collect();
    format!(
        "namespace scenario {{\n\n{state}{functions}\n}}  // namespace scenario\n\nint main(int, char** arguments) {{ scenario::run(arguments); }}\n"
    )
}

/// What the runner does before a case's first step.
fn prepare(case: &Case, writer: &mut Writer) {
    let program = &case.program;
    for (name, value) in &case.env {
        writer.bare_line(&format!(
            "require_variable({}, {}, arguments);",
            string_literal(name),
            string_literal(value)
        ));
    }
    for image in 0..program.images.len() as u32 {
        if let Some(code) = writer.names.given(Thing::Image(image)) {
            writer.bare_line(&format!("{code}.compile();"));
        }
    }
    if let Some(timeout) = case.timeout {
        writer.bare_line(&format!("hang_after({});", timeout.as_secs_f64().ceil() as u32));
    }
    if !program.warmup.is_zero() {
        writer.bare_line("has_warmup = true;");
    }
    for handler in &program.signals {
        let latch = handler.latch.map(|latch| format!(" {} = true;", writer.shared(Thing::Latch(latch))));
        let counter =
            handler.counter.map(|counter| format!(" {}.add(1);", writer.shared(Thing::Counter(counter))));
        let (flags, effects) = (
            if handler.restart { "SA_RESTART" } else { "0" },
            String::from_iter(counter.into_iter().chain(latch)),
        );
        writer.bare_line(&format!("on_signal({}, {flags}, [](int) {{{effects} }});", handler.signal));
    }
}

/// What it judges after the last.
fn conclude(case: &Case, writer: &mut Writer) {
    let program = &case.program;
    for (child, _) in (0..).zip(&program.children).filter(|(_, child)| child.count > 0) {
        let child = writer.shared(Thing::Child(child));
        writer.bare_line(&format!("{child}.join();"));
    }
    for (histogram, _) in
        (0..).zip(&program.histograms).filter(|(_, histogram)| histogram.measured_at.is_some())
    {
        let histogram = writer.shared(Thing::Histogram(histogram));
        writer.bare_line(&format!("ASSERT({histogram}.samples() > 0);"));
        writer.bare_line(&format!(
            "print_line(join_text(\"{histogram}: mean \", {histogram}.mean(), \" ns\"));"
        ));
    }
    writer.is_after_exit = true;
    for (span, assertion) in &case.assertions {
        let condition = writer.value(&assertion.condition, Type::Boolean);
        writer.bare_line(&format!("ASSERT(({condition}));  // line {}", case.sources.location(*span).line));
    }
    writer.is_after_exit = false;
}

fn device_code(writer: &Writer) -> String {
    let mut parts = Vec::new();
    for (index, image) in (0..).zip(&writer.program().images) {
        let source = kernels::source(&image.code).unwrap_or_default();
        if let Some(name) = writer.names.given(Thing::Kernels(index)) {
            parts.push(format!("namespace {name} {{\n{source}}}  // namespace {name}\n"));
        }
        if let Some(name) = writer.names.given(Thing::Image(index)) {
            let entries = BTreeSet::from_iter(image.entries.iter().map(|entry| string_literal(entry)));
            let (entries, source) = (Vec::from_iter(entries).join(", "), raw_literal(&source));
            // The runtime may use it in an exit handler, so it is never destroyed.
            parts.push(format!(
                "DeviceCode& {name} = *new DeviceCode{{\"{name}.image\", {{{entries}}}, {source}}};\n"
            ));
        }
    }
    parts.join("\n")
}

fn shared_state(writer: &Writer, code: &str) -> String {
    let (program, used, mut text) = (writer.program(), support::words(code), String::new());
    if ["text_number", "texts", "process"].iter().any(|name| used.contains(name)) {
        let texts = program.texts.iter().map(|text| string_literal(text)).collect::<Vec<_>>().join(", ");
        _ = writeln!(
            text,
            "// A text is held as its position here.\nconstexpr std::string_view texts[] = {{{texts}}};\n\
             inline int64_t text_number(std::string_view text) {{\n  return std::find(std::begin(texts), std::end(texts), text) - texts;\n}}\n\
             int64_t process = text_number(\"main\");"
        );
    }
    let mut declare = |count: usize, thing: fn(u32) -> Thing, declaration: &dyn Fn(&str, usize) -> String| {
        let named = (0..count).filter_map(|index| Some((writer.names.given(thing(index as u32))?, index)));
        named.for_each(|(name, index)| _ = writeln!(text, "{};", declaration(name, index)));
    };
    declare(program.latches.len(), Thing::Latch, &|name, _| format!("std::atomic<bool> {name}"));
    declare(program.counters.len(), Thing::Counter, &|name, _| format!("Counter {name}"));
    declare(program.histograms.len(), Thing::Histogram, &|name, _| {
        format!("Histogram& {name} = *new Histogram")
    });
    declare(program.gates.len(), Thing::Gate, &|name, _| format!("Gate {name}"));
    declare(program.texts.len(), Thing::ThreadSet, &|name, _| format!("ThreadIds& {name} = *new ThreadIds"));
    declare(program.barriers.len(), Thing::Barrier, &|name, index| {
        format!(
            "Barrier {name}({}, /*spins=*/{})",
            program.barriers[index].parties, program.barriers[index].spin
        )
    });
    declare(
        program.children.len(),
        Thing::Child,
        &|name, index| match program.children[index].expected_exit() {
            Termination::Code(code) => format!("Child {name}{{W_EXITCODE({code}, 0)}}"),
            Termination::Signal(signal) => format!("Child {name}{{W_EXITCODE(0, {signal})}}"),
        },
    );
    text
}

/// The declarations of those that the code uses.
fn variables(writer: &Writer, body: &Body, group: Option<usize>, code: &str) -> String {
    let (used, mut text) = (support::words(code), String::new());
    for variable in &body.variables {
        let Some(name) = writer
            .names
            .given(Thing::Variable(group, variable.first.index))
            .filter(|name| used.contains(name))
        else {
            continue;
        };
        let element = match variable.holds {
            Holds::Value(Type::Float) => "double".to_owned(),
            Holds::Value(Type::Boolean) | Holds::Liveness => "bool".to_owned(),
            Holds::Value(_) => "int64_t".to_owned(),
            Holds::Pointer => "char*".to_owned(),
            Holds::Handle(kind) => calls::handle_type(kind, writer.backend()),
        };
        let whole =
            variable.length.map_or(element.clone(), |length| format!("std::array<{element}, {length}>"));
        _ = writeln!(text, "{}{whole} {name}{{}};", if group.is_some() { "  " } else { "" });
    }
    text
}
