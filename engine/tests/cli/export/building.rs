//! Exports a case, builds it against the vendor's real headers, and runs it on real HIP over the simulated device.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::support::{Finish, Finished, Folder, SimulatedHip, full_size, headers, isolated};
use crate::test_libraries::{cache_compilations, export_executor, file_library};

/// How many devices a case is planned for and run on.
pub const DEVICES: u32 = 2;
/// A scenario may compare what a compiler can tell in advance, and call a deprecated function.
const STRICT: &str =
    "-O0 -Wall -Wextra -Werror -Wno-type-limits -Wno-tautological-compare -Wno-deprecated-declarations";

/// One case's program, in a folder of its own.
pub struct Exported(pub Folder);

impl Exported {
    /// What the command said, if it refused.
    pub fn new(vendor: &str, scenario: &Path, flags: &[&str]) -> Result<Self, Finished> {
        let folder = Folder::new();
        let mut command = folder.runner(["export", "--out", "case.cpp", "--to", vendor]);
        command.arg(scenario).args(flags).args(["--cpu-devices", &DEVICES.to_string()]);
        if vendor == "hip" {
            command.args(["--runtime-version", "6.3"]);
        }
        let finished = command.finish();
        if finished.code == Some(0) { Ok(Self(folder)) } else { Err(finished) }
    }

    #[track_caller]
    pub fn of(vendor: &str, scenario: &Path, flags: &[&str]) -> Self {
        Self::new(vendor, scenario, flags).unwrap_or_else(|refusal| panic!("{}", refusal.stderr))
    }

    pub fn text(&self) -> String {
        self.0.read("case.cpp")
    }

    #[track_caller]
    fn compile(&self, line: &str) {
        compile_in(&self.0.path(""), line);
    }
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a path has no NUL").into_owned()
}

fn own_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).expect("a folder");
    folder
}

/// The templates that most programs use, and that take a quarter of the time to compile one.
const INSTANCES: [&str; 7] = [
    "std::vector<int>",
    "std::vector<const char*>",
    "std::vector<std::string>",
    "std::set<int>",
    "std::map<std::string, std::string>",
    "std::function<void()>",
    "std::map<uintptr_t, std::function<void()>>",
];

#[track_caller]
fn compile_in(folder: &Path, line: &str) {
    Command::new("sh").args(["-c", line]).current_dir(folder).finish().exits(0);
}

/// Gives the flag that makes a compiler start from these headers, and from the whole standard library. That is
/// several times as fast, but would hide an `#include` that a program lacks.
fn precompiled(folder: &Path, flags: &str, vendor_header: &str) -> String {
    let standard =
        "algorithm array atomic cmath filesystem functional map mutex optional set string tuple vector";
    let includes = standard.split(' ').chain([vendor_header]).map(|name| format!("#include <{name}>\n"));
    let instances = INSTANCES.map(|name| format!("extern template class {name};\n"));
    fs::write(folder.join("all.h"), includes.chain(instances).collect::<String>()).expect("a header");
    compile_in(folder, &format!("c++ {flags} all.h"));
    format!("-include {}", quoted(&folder.join("all.h")))
}

/// Gives the object file that a program needs once it has started from [`precompiled`].
fn instantiated(folder: &Path, flags: &str) -> String {
    let source = INSTANCES.map(|name| format!("template class {name};\n")).concat();
    fs::write(folder.join("instances.cpp"), source).expect("a source");
    compile_in(folder, &format!("c++ {flags} -include all.h -c instances.cpp"));
    quoted(&folder.join("instances.o"))
}

/// gold links a small program in a third of the time.
fn fastest_linker() -> &'static str {
    if Command::new("ld.gold").arg("--version").output().is_ok() { "-fuse-ld=gold" } else { "" }
}

pub struct Hip {
    runtime: SimulatedHip,
    /// Those that replace an installation in /opt/rocm.
    flags: String,
    shortcut: String,
    /// The device, and what runs kernels on it.
    preloaded: [PathBuf; 2],
}

impl Hip {
    pub fn find() -> Option<&'static Self> {
        static FOUND: OnceLock<Hip> = OnceLock::new();
        // HIP 6.3's package has no headers, and those of 6.4 describe the same interface.
        let (runtime, include) = (SimulatedHip::find()?, headers("hip-6.4")?);
        Some(FOUND.get_or_init(|| {
            let (folder, library) = (own_folder("export-hip"), runtime.library());
            let links = [
                ("amdhip64", library.clone()),
                ("hiprtc", library.with_file_name("libhiprtc.so.6")),
                ("hipfile", file_library().join("libhipfile.so.0")),
            ];
            for (name, target) in links {
                std::os::unix::fs::symlink(target, folder.join(format!("lib{name}.so"))).expect("a link");
            }
            let compiling = format!("{STRICT} -isystem {}", quoted(&include));
            let own_flags =
                format!("-std=c++17 -ffp-contract=off -pthread -D__HIP_PLATFORM_AMD__ {compiling}");
            let header = precompiled(&folder, &own_flags, "hip/hip_runtime_api.h");
            let shortcut = format!("{header} {} {}", instantiated(&folder, &own_flags), fastest_linker());
            let (links, libraries) = (quoted(&folder), quoted(library.parent().expect("a folder")));
            let flags =
                format!("{compiling} -L{links} -Wl,-rpath,{links}:{libraries},--allow-shlib-undefined");
            let preloaded = [runtime.device(), export_executor()];
            Self { runtime, flags, shortcut, preloaded }
        }))
    }

    /// Builds with the program's own first line, and these flags after it.
    #[track_caller]
    pub fn build(&self, exported: &Exported, flags: &str) {
        let text = exported.text();
        let line = text.lines().next().and_then(|line| line.strip_prefix("// ")).expect("a compile line");
        exported.compile(&format!("{line} {} {flags}", self.flags));
    }

    /// The built program.
    pub fn command(&self, exported: &Exported) -> Command {
        let mut command = isolated(Command::new(exported.0.path("repro")));
        cache_compilations(&mut command, &self.preloaded);
        command.env("SIMULATED_GPUS", DEVICES.to_string()).env("EXPORT_TWINS", exported.0.path("twins"));
        command.current_dir(exported.0.path(""));
        command
    }

    #[track_caller]
    pub fn run(&self, exported: &Exported) -> Finished {
        self.build(exported, if full_size() { "" } else { &self.shortcut });
        self.command(exported).finish()
    }

    /// The runner, on the same runtime and devices.
    pub fn runner(&self, arguments: &[&str]) -> Command {
        let mut command = self.runtime.runner(DEVICES, arguments);
        command.env("LD_LIBRARY_PATH", file_library());
        command
    }
}

/// Checks a program's syntax and types with the host's compiler, since nvcc is large and needs a GPU to be of more use.
pub struct Cuda {
    flags: String,
}

impl Cuda {
    /// What nvcc gives to kernels, as far as the shipped ones use it.
    const DEVICE_LANGUAGE: &str = "#include <device_launch_parameters.h>
        #include <math.h>
        template <class Type, class Amount> Type atomicAdd(Type*, Amount);
        void __syncthreads();\n";

    /// Of version 12 or 13.
    pub fn find(major: usize) -> Option<&'static Self> {
        static FOUND: [OnceLock<Cuda>; 2] = [const { OnceLock::new() }; 2];
        let include = headers(&format!("cuda-{major}"))?;
        Some(FOUND[major - 12].get_or_init(|| {
            let folder = own_folder(&format!("export-cuda-{major}"));
            fs::write(folder.join("device.h"), Self::DEVICE_LANGUAGE).expect("a header");
            let flags =
                format!("-std=c++17 {STRICT} -Wno-unused-but-set-variable -isystem {}", quoted(&include));
            let shortcut =
                if full_size() { String::new() } else { precompiled(&folder, &flags, "cuda_runtime.h") };
            Self { flags: format!("{flags} {shortcut} -include {}", quoted(&folder.join("device.h"))) }
        }))
    }

    #[track_caller]
    pub fn check(&self, exported: &Exported) {
        exported.compile(&format!("c++ -fsyntax-only {} case.cpp", self.flags));
    }
}

/// What a program's end says, in the words of a report.
pub fn verdict(finished: &Finished) -> &'static str {
    match finished.code {
        Some(0) => "pass",
        Some(1) => "fail",
        Some(77) => "skip",
        Some(124) => "hang",
        Some(_) => "error",
        None => "crash",
    }
}

/// A case's verdict in a report, before any known failure is taken into account.
pub fn reported_verdict(case: &serde_json::Value) -> &str {
    case["original_verdict"].as_str().or(case["verdict"].as_str()).expect("a verdict")
}
