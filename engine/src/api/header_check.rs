//! Holds the description and the statuses to the vendors' real headers, which `.ci/install-headers` installs.
//!
//! Every fact becomes a `static_assert`, and the C++ compiler is the judge.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::Command;

use super::constants::{ENUMERATIONS, Enumeration};
use super::{Api, Backend, Function, Header, Library, Release, StructKind, Type, Vendor, status};

const HIP_PRELUDE: &str = "
#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hip_deprecated.h>
// The next header uses this, which only a HIP compiler gets a definition of.
template <size_t First, typename... Any> void pArgs(Any&&...);
#include <hip/hip_ext.h>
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
template <typename T> constexpr bool is_address = std::is_pointer_v<T> || std::is_same_v<T, unsigned long long>;
template <typename Function> constexpr bool is_declared(Function*) { return true; }
";

struct Assertions {
    release: Release,
    text: String,
    /// Each type's name in C, with its name in the description.
    checked: HashSet<(&'static str, String)>,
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
        let Some(own) = description.on(self.release) else { return };
        if !description.is_direct() || is_companion && self.lacks_companions() {
            return;
        }
        if own.header == Header::None {
            // The compiler refuses this, if a header that it has read says otherwise.
            return writeln!(self.text, "extern \"C\" {};", description.signature_as(own.name))
                .expect("it is a string");
        }
        let (name, api) = (own.name, description.api(vendor));
        let types: Vec<_> =
            (0..description.parameters.len()).map(|it| description.c_type(it, own, vendor)).collect();
        self.add(format_args!("is_declared<{}({})>({name})", description.c_result(vendor), types.join(", ")));
        self.add(format_args!("EXPANDED({name}) == {:?}", own.symbol));
        for (parameter, c_type) in description.parameters.iter().zip(&types) {
            // A function may read only the low half of a number's register.
            let relation = if parameter.kind.scalar().is_some() { "<=" } else { "==" };
            self.add(format_args!("sizeof({c_type}) {relation} {}", parameter.kind.size(self.release)));
            self.used_type(parameter.kind, api);
        }
    }

    /// Only a type that a function takes need be in the headers.
    fn used_type(&mut self, kind: Type, api: Api) {
        match (kind.as_struct(), kind.inner(), kind) {
            (Some(kind), ..) if self.checked.insert((kind.c_name(api), format!("{kind:?}"))) => {
                self.layout(kind, api)
            }
            (_, Some(inner), _) => self.used_type(inner, api),
            (.., Type::Enum(it))
                if it.is_c_enum() && self.checked.insert((it.c_name(api), it.name.to_owned())) =>
            {
                let release = self.release;
                for enumerator in it.members.iter().filter_map(|member| member.in_api(api, release)) {
                    self.add(format_args!(
                        "std::is_same_v<decltype({}), {}>",
                        enumerator.name,
                        it.c_name(api)
                    ));
                }
            }
            _ => {}
        }
    }

    fn enumeration(&mut self, enumeration: &Enumeration) {
        let release = self.release;
        for member in *enumeration.members {
            let apis = release.vendor().pick(&[Api::Hip][..], &[Api::Cuda, Api::Driver]);
            for enumerator in apis.iter().filter_map(|&api| member.in_api(api, release)) {
                if !["hipFile", "HIPFILE_"].iter().any(|prefix| enumerator.name.starts_with(prefix)) {
                    self.add(format_args!(
                        "{} == {}ll",
                        enumerator.name,
                        member.on(release).expect("it is there").value
                    ));
                    self.add(format_args!("{} == {}ll", enumerator.name, enumerator.value));
                }
            }
        }
    }

    fn layout(&mut self, kind: StructKind, api: Api) {
        let (release, name) = (self.release, kind.c_name(api));
        self.add(format_args!("sizeof({name}) == {}", kind.layout(release).size));
        for leaf in kind.leaves(release) {
            let field = format!("decltype({name}::{})", leaf.c_path(api));
            self.add(format_args!("offsetof({name}, {}) == {}", leaf.c_path(api), leaf.offset));
            match leaf.kind {
                _ if leaf.field.is_untyped => {
                    self.add(format_args!("sizeof({field}) <= {}", leaf.kind.size(release)))
                }
                Type::Address | Type::Buffer(..) | Type::HostStub => {
                    self.add(format_args!("is_address<{field}>"))
                }
                Type::List { of, .. } => {
                    self.add(format_args!("std::is_convertible_v<{}*, {field}>", of.c_name(api)))
                }
                other => self.add(format_args!("std::is_same_v<{field}, {}>", other.c_name(api))),
            }
            self.used_type(leaf.kind, api);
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
    let mut assertions = Assertions { release, text: format!("{prelude}{HELPERS}"), checked: HashSet::new() };
    assertions.add(format_args!("version / 100 == {}", release.version / 100));
    Function::ALL.iter().for_each(|&function| assertions.function(function));
    ENUMERATIONS.iter().for_each(|enumeration| assertions.enumeration(enumeration));
    assertions.statuses(&compile(prelude, &folder, &["-E", "-P"]));
    compile(&assertions.text, &folder, &["-fsyntax-only"]);
}

#[test]
#[cfg_attr(windows, ignore = "the headers are those for Linux")]
fn the_description_agrees_with_hip_6_4() {
    check("hip-6.4", Release { backend: Backend::Hip, version: 604 });
}

#[test]
#[cfg_attr(windows, ignore = "the headers are those for Linux")]
fn the_description_agrees_with_hip_7_2() {
    check("hip-7.2", Release { backend: Backend::Hip, version: 702 });
}

#[test]
#[cfg_attr(windows, ignore = "the headers are those for Linux")]
fn the_description_agrees_with_cuda_12() {
    check("cuda-12", Release { backend: Backend::Cuda, version: 1209 });
}

#[test]
#[cfg_attr(windows, ignore = "the headers are those for Linux")]
fn the_description_agrees_with_cuda_13() {
    check("cuda-13", Release { backend: Backend::Cuda, version: 1300 });
}
