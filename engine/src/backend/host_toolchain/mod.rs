//! Builds HIP/CUDA source into a shared object, with the host's C++ compiler and the headers in `prelude/`.

mod linkage;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use linkage::Linkage;

use crate::api::Backend;
use crate::backend::{Compiled, Toolchain, Unit, compiler_log, file_identity, language, signature};
use crate::cpu::KERNEL_TABLE;
use crate::os::{self, on_linux_or_windows};
use crate::program::{BuildError, BuiltEntry, CompileSettings};

macro_rules! prelude {
    ($($name:literal),*) => {
        &[$((concat!("scenario_runner/", $name), include_str!(concat!("prelude/", $name)))),*]
    };
}

const PRELUDE: &[(&str, &str)] = prelude![
    "prelude.h",
    "vectors.h",
    "launch.h",
    "builtins.h",
    "atomics.h",
    "mathematics.h",
    "intrinsics.h",
    "warps.h",
    "dll.h"
];

/// The system's would replace the prelude's `assert` with one that aborts the process.
const SHADOWED_HEADERS: [(&str, &str); 2] = [("assert.h", "\n"), ("cassert", "\n")];

const OPTIONS: &[&str] = &["-std=c++17", "-O2", "-pipe", "-fno-exceptions", "-fno-math-errno"];
const SYSTEM_OPTIONS: &[&str] = on_linux_or_windows(
    // Hidden symbols keep each load's globals its own, and let the compiler inline a kernel into its loop.
    // Without the third, a large frame would step over the guard page of its fiber's stack. The last gives a debugger
    // source lines.
    &["-fPIC", "-fvisibility=hidden", "-fstack-clash-protection", "-g1"],
    // A variable's section tells its size, and every `printf` must reach the one in `dll.h`.
    &["-fdata-sections", "-fno-builtin-printf", "-D__USE_MINGW_ANSI_STDIO=0", "-D_USE_MATH_DEFINES"],
);
const LINK: &[&str] = on_linux_or_windows(
    // An undefined function is an error now and not at the load. Fewer segments and libraries load faster.
    &["-shared", "-Wl,-z,defs,-z,noseparate-code,-z,norelro,--as-needed"],
    // The compiler's own DLLs need not be on the loader's path, and the image ends with its last section.
    &["-shared", "-static", "-s"],
);
/// Where not every compiler suits: what `-dumpmachine` says of those that do, and the options that each needs.
/// Microsoft's ABI mangles names otherwise. Clang's native thread-locals break when GNU ld 2.40 makes a DLL of them.
const TARGETS: &[(&str, &[&str])] =
    on_linux_or_windows(&[], &[("mingw", &[]), ("windows-gnu", &["-femulated-tls"])]);
const ADVICE: &str = on_linux_or_windows(
    "install g++ or clang++, or set CXX to one",
    "install MinGW-w64's g++ or clang++, as MSYS2 and WinLibs have them, or set CXX to one",
);

/// The compiler in `CXX`, which may hold arguments, or else `c++`.
pub struct HostToolchain {
    pub warp_size: u32,
}

impl Toolchain for HostToolchain {
    fn identity(&self) -> Result<String, BuildError> {
        let compiler = Compiler::find()?;
        let program = file_identity(&compiler.program)?;
        Ok(format!(
            "{program} {:?} {} {OPTIONS:?} {SYSTEM_OPTIONS:?} {TARGETS:?} {LINK:?} {PRELUDE:?} \
             {SHADOWED_HEADERS:?} {}",
            compiler.arguments,
            self.warp_size,
            language::identity(Backend::Cpu)
        ))
    }

    fn compile(&self, unit: &Unit) -> Result<Compiled, BuildError> {
        let compiler = Compiler::find()?.for_its_target()?;
        let folder = tempfile::tempdir().map_err(unavailable)?;
        let [include, source, object, image] =
            ["include", "unit.cpp", "unit.o", "unit.so"].map(|name| folder.path().join(name));
        for (name, text) in supplied_headers() {
            write(&include.join(name), text)?;
        }
        let (prelude, preamble) = (PRELUDE[0].0, language::preamble_text(Backend::Cpu));
        write(
            &source,
            &format!("#include <{prelude}>\n{preamble}{}\n\n{}", unit.source(), kernel_table(unit)),
        )?;

        let warp_size = format!("-DSCENARIO_RUNNER_WARP_SIZE={}", self.warp_size);
        let mut compile = compiler.command(&["-c", &warp_size], &source, &object);
        run(
            unit,
            compile
                .arg("-I")
                .arg(&include)
                .arg("-iquote")
                .arg(unit.folder())
                .args(own_options(unit.settings)),
        )?;
        let linkage = Linkage::read(&fs::read(&object).map_err(unavailable)?);
        let linkage = linkage.map_err(|error| unavailable(io::Error::other(error.to_string())))?;

        let mut link = compiler.command(LINK, &object, &image);
        if !linkage.companion.is_empty() {
            write(&source, &linkage.companion)?;
            link.arg("-I").arg(&include).arg(&source);
        }
        // A macro of the kernel's could break the companion.
        let for_the_link = own_options(unit.settings).filter(|option| !option.starts_with("-D"));
        run(unit, link.args(for_the_link)).map_err(name_undefined_symbol)?;
        let entries = unit.entries.iter().enumerate().map(|(index, name)| entry(&linkage, index, name));
        Ok(Compiled {
            image: fs::read(&image).map_err(unavailable)?,
            entries: entries.collect::<Result<_, _>>()?,
        })
    }
}

/// A quoted `#include` looks in the kernel's own folder before these.
fn supplied_headers() -> impl Iterator<Item = (&'static str, &'static str)> {
    language::headers(Backend::Cpu, |_| false)
        .into_iter()
        .chain(PRELUDE.iter().copied())
        .chain(SHADOWED_HEADERS)
}

/// Of a vendor's options, only those that every compiler reads alike.
fn own_options(settings: &CompileSettings) -> impl Iterator<Item = &String> {
    let is_common =
        |option: &str| ["-D", "-U", "-I", "-std=", "--std="].iter().any(|start| option.starts_with(start));
    settings.options.iter().filter(move |option| !settings.are_a_vendors || is_common(option))
}

/// C++ that lists the entries for the loader, and names each one's parameter types in a symbol.
fn kernel_table(unit: &Unit) -> String {
    let (mut signatures, mut rows) = (String::new(), String::new());
    for (index, entry) in unit.entries.iter().enumerate() {
        _ = writeln!(
            signatures,
            "template void scenario_runner_entry<{index}, {}>();",
            signature::list_type(entry)
        );
        _ = writeln!(rows, "scenario_runner::describe<(&{entry})>(R\"entry({entry})entry\"),");
    }
    format!("{signatures}SCENARIO_RUNNER_TABLE {}[] = {{\n{rows}{{}}}};\n", KERNEL_TABLE.to_string_lossy())
}

fn entry(linkage: &Linkage, index: usize, name: &str) -> Result<BuiltEntry, BuildError> {
    let marker = format!("scenario_runner_entryILi{index}E");
    let parameters =
        linkage.defined.iter().find_map(|symbol| signature::decode(symbol.split_once(&marker)?.1));
    let missing =
        || BuildError::Unavailable(format!("the C++ compiler gave no parameter types for `{name}`"));
    Ok(BuiltEntry { symbol: name.to_owned(), parameters: Some(parameters.ok_or_else(missing)?) })
}

pub(super) struct Compiler {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

impl Compiler {
    fn find() -> Result<Self, BuildError> {
        Self::locate().map_err(|cause| {
            BuildError::Unavailable(format!(
                "the cpu back end builds kernels with a C++17 compiler, and {cause}"
            ))
        })
    }

    pub fn locate() -> Result<Self, String> {
        let line =
            env::var("CXX").ok().filter(|line| !line.trim().is_empty()).unwrap_or_else(|| "c++".to_owned());
        // A path with spaces need not be quoted when it is all there is.
        let words =
            if Path::new(&line).is_file() { Some(vec![line.clone()]) } else { os::split_command(&line) };
        let mut words = words.unwrap_or_default().into_iter();
        let program = words.next().and_then(|name| os::find_program(Path::new(&name)));
        let program = program.ok_or_else(|| format!("`{line}` was not found: {ADVICE}"))?;
        Ok(Self { program, arguments: words.collect() })
    }

    /// Another compiler's complaints would read as the kernel's fault.
    fn for_its_target(mut self) -> Result<Self, BuildError> {
        if TARGETS.is_empty() {
            return Ok(self);
        }
        let said = Command::new(&self.program).args(&self.arguments).arg("-dumpmachine").output();
        let said = said.map(|said| String::from_utf8_lossy(&said.stdout).into_owned()).unwrap_or_default();
        let (_, options) = TARGETS.iter().find(|(target, _)| said.contains(target)).ok_or_else(|| {
            BuildError::Unavailable(format!(
                "the cpu back end cannot use {}: {ADVICE}",
                self.program.display()
            ))
        })?;
        self.arguments.extend(options.iter().map(|&option| option.to_owned()));
        Ok(self)
    }

    fn command(&self, stage: &[&str], input: &Path, output: &Path) -> Command {
        let mut command = Command::new(&self.program);
        // The log is parsed, so it must not be translated.
        command
            .env("LC_ALL", "C")
            .args(&self.arguments)
            .args(OPTIONS)
            .args(SYSTEM_OPTIONS)
            .args(stage)
            .arg(input)
            .arg("-o")
            .arg(output);
        command
    }
}

fn run(unit: &Unit, command: &mut Command) -> Result<(), BuildError> {
    let output = command.output().map_err(|error| {
        BuildError::Unavailable(format!("cannot run {}: {error}", command.get_program().display()))
    })?;
    let log = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(compiler_log::rejection(unit, &log)),
        None => Err(BuildError::Unavailable(format!("the C++ compiler ended with {}", output.status))),
    }
}

/// A failed link's only "error" line says that it failed. The cause is in a line before that.
fn name_undefined_symbol(mut error: BuildError) -> BuildError {
    if let BuildError::Rejected { message, log, .. } = &mut error
        && let Some(cause) = log.lines().find_map(|line| line.get(line.find("undefined ")?..))
    {
        *message = cause.to_owned();
    }
    error
}

fn write(path: &Path, text: &str) -> Result<(), BuildError> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text)).map_err(unavailable)
}

fn unavailable(error: io::Error) -> BuildError {
    BuildError::Unavailable(format!("cannot build a kernel in {}: {error}", env::temp_dir().display()))
}
