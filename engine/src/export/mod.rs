//! `export`: one case as a C++ program that stands alone, and gives the case's verdict.
//!
//! This file puts the program's parts together.

mod bounds;
mod calls;
mod data;
mod declarations;
mod expressions;
mod functions;
mod kernels;
mod literals;
mod names;
mod operand;
mod overview;
mod processes;
mod steps;
mod support;
mod symbols;
mod threads;
mod usage;
mod writer;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use crate::api::{Backend, Library};
use crate::program::Case;
use crate::span::Diagnostic;
use kernels::Binaries;
use literals::in_comment;
use overview::Overview;
use usage::Usage;
use writer::Writer;

/// What the compile line calls its result.
const EXECUTABLE: &str = "repro";

pub struct Export {
    pub program: String,
    /// The scenario's `binary` files and files of data, each with the name that it must have beside the executable.
    pub binaries: BTreeMap<PathBuf, String>,
}

/// `file` is the name that the program is saved under.
pub fn export(case: &Case, file: &str) -> Result<Export, Diagnostic> {
    if let Some((span, unmet)) = &case.unmet {
        let refusal = Diagnostic::new(*span, format!("this case is skipped, as it requires `{unmet}`"));
        return Err(refusal.help("--cpu-devices says how many devices to plan for"));
    }
    let overview = Overview::of(case);
    let mut writer = Writer::new(case, &overview, survey(case, &overview));
    let functions = functions::write(&mut writer);
    let mut binaries = Binaries::beside([file, EXECUTABLE]);
    let used = support::free_names(&functions.text);
    let parts = [
        declarations::texts(&writer.symbols, &used),
        declarations::status_names(case.program.backend, &used),
        declarations::shared_objects(&mut writer.symbols, &mut binaries),
        declarations::variables(&writer.symbols, &used),
    ];
    let declarations: String =
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("{part}\n")).collect();
    let main = if functions.takes_arguments {
        "int main(int, char** arguments) { scenario::run(arguments); }"
    } else {
        "int main() { scenario::run(); }"
    };
    let test = format!("{declarations}{}\n}}  // namespace scenario\n\n{main}\n", functions.text);
    let sources = kernels::sources(&writer.symbols);
    let findings = writer.finish();

    let backend = case.program.backend;
    let undeclared = String::from_iter(findings.called.declarations);
    let mut support = support::needed_by(&format!("{undeclared}{test}"), backend);
    let toolchain =
        Toolchain::of(backend, &findings.called.libraries, support::free_names(&test).contains("DeviceCode"));
    support.headers.extend(toolchain.headers);
    // Some of these count on the runtime's main header.
    let headers = support.headers.iter().chain(&findings.called.headers);
    let includes: String = headers.map(|header| format!("#include <{header}>\n")).collect();
    let program = format!(
        "// {}{} {} -o {EXECUTABLE}{}\n//\n// {}, exported from {} by scenario-runner.\n\
         // It exits with 0 on a pass, 1 on a failure, 77 on a skip and 124 on a hang.\n\
         // The test is in `namespace scenario`, below its helpers. Comments there give the scenario's lines.\n\n\
         {includes}{}\n{}{undeclared}namespace scenario {{\n\n{}{test}",
        toolchain.compiler,
        String::from_iter(sources.nvcc_options.iter().map(|option| format!(" {}", shell_word(option)))),
        shell_word(file),
        toolchain.libraries.iter().map(|library| format!(" -l{library}")).collect::<String>(),
        in_comment(&case.heading.id),
        in_comment(&case.heading.file),
        sources.includes,
        support.definitions,
        sources.definitions,
    );
    Ok(Export { program, binaries: binaries.into_names() })
}

/// Quoted without a backslash, and with nothing that could end the comment that it is in.
fn shell_word(text: &str) -> String {
    let is_plain = shlex::try_quote(text).is_ok_and(|quoted| quoted == text);
    let text = crate::report::harmless(text);
    if is_plain { text.to_string() } else { format!("'{}'", text.replace('\'', r#"'"'"'"#)) }
}

/// Writes the functions twice, to find how they use their variables. The first pass finds which buffers may be freed.
/// Only then is it known which steps must read that.
fn survey(case: &Case, overview: &Overview) -> Usage {
    let pass = |earlier| {
        let mut writer = Writer::new(case, overview, earlier);
        functions::write(&mut writer);
        writer.finish().usage
    };
    pass(pass(Usage::unknown()))
}

/// What it takes to build a program for one vendor.
struct Toolchain {
    /// With its flags. A fused multiply-add would round otherwise than the scenario does.
    compiler: &'static str,
    headers: Vec<&'static str>,
    libraries: Vec<&'static str>,
}

impl Toolchain {
    fn of(backend: Backend, called: &HashSet<Library>, compiles_kernels: bool) -> Self {
        let wanted = |items: &[(&'static str, bool)]| {
            items.iter().filter(|(_, is_wanted)| *is_wanted).map(|(item, _)| *item).collect()
        };
        let [driver, files, markers] =
            [Library::Driver, Library::File, Library::Marker].map(|it| called.contains(&it));
        match backend {
            Backend::Cuda => Self {
                compiler: "nvcc -std=c++17 -O2 -Xcompiler -ffp-contract=off -arch=native -cudart=shared -x cu",
                headers: wanted(&[
                    ("cuda_runtime.h", true),
                    ("cuda.h", true),
                    ("cufile.h", files),
                    ("nvtx3/nvToolsExt.h", markers),
                ]),
                libraries: wanted(&[("cuda", driver), ("nvrtc", compiles_kernels), ("cufile", files)]),
            },
            Backend::Hip | Backend::Cpu => Self {
                compiler: "c++ -std=c++17 -O2 -ffp-contract=off -pthread -D__HIP_PLATFORM_AMD__ -I/opt/rocm/include -L/opt/rocm/lib",
                headers: vec!["hip/hip_runtime_api.h"],
                libraries: wanted(&[("amdhip64", true), ("hiprtc", compiles_kernels), ("hipfile", files)]),
            },
        }
    }
}
