//! Holds the description and the statuses to the vendors' real headers, which `.ci/install-headers` installs.
//!
//! Every fact becomes a `static_assert`, and the C++ compiler is the judge.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::Command;

use super::constants::{ENUMERATIONS, Enumeration, file_handle_type};
use super::{Backend, Function, Library, Release, StructKind, Type, Vendor, status};

const HIP_PRELUDE: &str = "
#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
constexpr int version = HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR;
";
const CUDA_PRELUDE: &str = "
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufile.h>
#include <nvtx3/nvToolsExt.h>
constexpr int version = CUDART_VERSION / 1000 * 100 + CUDART_VERSION % 1000 / 10;
";
const HELPERS: &str = "
#include <cstddef>
#include <string_view>
#include <type_traits>
#define QUOTED(name) #name
#define EXPANDED(name) std::string_view(QUOTED(name))
template <typename Function> constexpr bool is_declared(Function*) { return true; }
";

struct Assertions {
    release: Release,
    text: String,
}

impl Assertions {
    fn add(&mut self, condition: std::fmt::Arguments) {
        writeln!(self.text, "static_assert({condition});").expect("it is a string");
    }

    /// Debian has no headers of hipFile, and those of ROCTX in only some suites.
    fn lacks_companions(&self) -> bool {
        self.release.backend == Backend::Hip
    }

    fn function(&mut self, function: Function) {
        let (description, vendor) = (function.description(), self.release.vendor());
        let is_companion = matches!(description.library, Library::File | Library::Marker);
        if !description.is_direct()
            || !description.exists_on(self.release)
            || is_companion && self.lacks_companions()
        {
            return;
        }
        let name = description.name(vendor).expect("it exists");
        let types: Vec<_> = description.parameters.iter().map(|it| description.c_type(it, vendor)).collect();
        self.add(format_args!("is_declared<{}({})>({name})", description.c_result(vendor), types.join(", ")));
        let symbol = description.symbol(self.release.backend).expect("it exists");
        self.add(format_args!("EXPANDED({name}) == {symbol:?}"));
        for (parameter, c_type) in description.parameters.iter().zip(&types) {
            self.add(format_args!("sizeof({c_type}) == {}", parameter.kind.size(self.release)));
        }
    }

    fn enumeration(&mut self, enumeration: &Enumeration) {
        if self.lacks_companions() && enumeration.name == file_handle_type::TYPE.name {
            return;
        }
        let release = self.release;
        for enumerator in enumeration.members.iter().filter_map(|member| member.on(release)) {
            self.add(format_args!("{} == {}ll", enumerator.name, enumerator.value));
            if enumeration.is_c_enum() {
                let c_name = enumeration.c_name(release.vendor());
                self.add(format_args!("std::is_same_v<decltype({}), {c_name}>", enumerator.name));
            }
        }
    }

    fn layout(&mut self, kind: StructKind) {
        let (release, name) = (self.release, kind.c_name(self.release.vendor()));
        if kind.is_union() || self.lacks_companions() && kind == StructKind::FileDescription {
            return;
        }
        self.add(format_args!("sizeof({name}) == {}", kind.layout(release).size));
        for leaf in kind.leaves(release) {
            let field = format!("decltype({name}::{})", leaf.path);
            self.add(format_args!("offsetof({name}, {}) == {}", leaf.path, leaf.offset));
            self.add(format_args!("sizeof({field}) == {}", leaf.kind.size(release)));
            match leaf.kind {
                Type::Address => self.add(format_args!("std::is_pointer_v<{field}>")),
                other => self
                    .add(format_args!("std::is_same_v<{field}, {}>", other.c_name(release.vendor(), false))),
            }
        }
    }

    /// Each status in the headers must be known, and the newest headers must have each that is known.
    fn statuses(&mut self, preprocessed: &str) {
        let vendor = self.release.vendor();
        let (enums, newest): (&[_], _) =
            vendor.pick((&["hipError_t"], 702), (&["cudaError", "cudaError_enum", "CUfileOpError"], 1300));
        let declared: Vec<_> = enums.iter().flat_map(|name| enumerators(preprocessed, name)).collect();
        // This one only marks the end of its enum, and so moves from version to version.
        for &name in declared.iter().filter(|&&name| name != "CU_FILE_IO_MAX_ERROR") {
            let named = status::of_a_vendor(name).unwrap_or_else(|| panic!("the status {name} is missing"));
            self.add(format_args!("{name} == {}", named.on(vendor).0));
        }
        if self.release.version == newest {
            let known = status::all().flat_map(|named| named.names_of(vendor));
            for name in known.filter(|name| !name.starts_with("hipFile")) {
                assert!(declared.contains(&name), "the headers have no status {name}");
            }
        }
    }
}

/// The names of a C enum's members.
fn enumerators<'a>(preprocessed: &'a str, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let definition = regex::Regex::new(&format!(r"enum\b[^;{{]*\b{name}\s*\{{([^}}]*)")).expect("a pattern");
    let members =
        definition.captures(preprocessed).and_then(|found| found.get(1)).expect("the enum is defined");
    members.as_str().split(',').filter_map(|member| member.split('=').next()?.split_whitespace().next())
}

/// What the C++ compiler prints for a source that it accepts.
fn compile(text: &str, headers: &Path, flags: &[&str]) -> String {
    let source = tempfile::Builder::new().suffix(".cpp").tempfile().expect("a temporary file");
    std::fs::write(&source, text).expect("it can be written");
    let mut compiler = Command::new("c++");
    let output =
        compiler.args(["-std=c++17", "-w", "-I"]).arg(headers).args(flags).arg(source.path()).output();
    let output = output.expect("a C++ compiler");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn check(headers: &str, release: Release) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/headers").join(headers).join("include");
    if !folder.exists() {
        let reason = format!("the headers are not installed; run .ci/install-headers {headers}");
        assert!(std::env::var_os("SCENARIO_RUNNER_NO_SKIPS").is_none(), "{reason}");
        writeln!(std::io::stderr(), "SKIPPED the check against {headers}: {reason}")
            .expect("it can be written");
        return;
    }
    let prelude = if release.vendor() == Vendor::Hip { HIP_PRELUDE } else { CUDA_PRELUDE };
    let mut assertions = Assertions { release, text: format!("{prelude}{HELPERS}") };
    assertions.add(format_args!("version / 100 == {}", release.version / 100));
    Function::ALL.iter().for_each(|&function| assertions.function(function));
    ENUMERATIONS.iter().for_each(|enumeration| assertions.enumeration(enumeration));
    StructKind::ALL.iter().for_each(|&kind| assertions.layout(kind));
    assertions.statuses(&compile(prelude, &folder, &["-E", "-P"]));
    compile(&assertions.text, &folder, &["-fsyntax-only"]);
}

#[test]
fn the_description_agrees_with_hip_6_4() {
    check("hip-6.4", Release { backend: Backend::Hip, version: 604 });
}

#[test]
fn the_description_agrees_with_hip_7_2() {
    check("hip-7.2", Release { backend: Backend::Hip, version: 702 });
}

#[test]
fn the_description_agrees_with_cuda_12() {
    check("cuda-12", Release { backend: Backend::Cuda, version: 1209 });
}

#[test]
fn the_description_agrees_with_cuda_13() {
    check("cuda-13", Release { backend: Backend::Cuda, version: 1300 });
}
