//! What the vendors call their libraries, and where they install them.

use std::path::{Path, PathBuf};

use crate::api::Backend;
use crate::os::{loader, on_linux_or_windows};

pub(super) struct LibraryName {
    /// What a person calls it.
    pub title: &'static str,
    /// `{major}` stands for the runtime's major version, and `*` for any text. Empty where there is no such library.
    file: &'static str,
    /// A symbol that shows a file to be this library.
    pub symbol: &'static str,
}

impl LibraryName {
    const fn new(title: &'static str, [linux, windows]: [&'static str; 2], symbol: &'static str) -> Self {
        Self { title, file: on_linux_or_windows(linux, windows), symbol }
    }

    pub fn file(&self, major: u32) -> Option<String> {
        (!self.file.is_empty()).then(|| self.file.replace("{major}", &major.to_string()))
    }
}

pub(super) struct Installation {
    /// The supported major versions, the preferred one first.
    pub majors: &'static [u32],
    pub runtime: LibraryName,
    pub driver: LibraryName,
    pub compiler: LibraryName,
    pub files: LibraryName,
    /// The current library, then the one that it replaced.
    pub markers: [LibraryName; 2],
    /// How the names of the libraries that work for the compiler start.
    compiler_parts: &'static [&'static str],
    /// A header of the toolkit, the macro in it that tells the version, and what to divide that by for the major one.
    version_macro: (&'static str, &'static str, u32),
    root_variables: &'static [&'static str],
    /// The one of them that people set to pick an installation.
    choosing_variable: &'static str,
    /// On Windows, an installer sets the variable instead.
    default_root: Option<&'static str>,
}

pub(super) const HIP: Installation = Installation {
    majors: &[7, 6],
    runtime: LibraryName::new(
        "the HIP runtime",
        ["libamdhip64.so.{major}", "amdhip64_{major}.dll"],
        "hipGetDeviceCount",
    ),
    driver: LibraryName::new(
        "HIP's module API",
        ["libamdhip64.so.{major}", "amdhip64_{major}.dll"],
        "hipGetDeviceCount",
    ),
    // The DLL's name has the SDK's minor version, and the runtime comes with the driver, whose own may differ.
    compiler: LibraryName::new(
        "hipRTC",
        ["libhiprtc.so.{major}", "hiprtc0{major}*.dll"],
        "hiprtcCreateProgram",
    ),
    files: LibraryName::new("hipFile", ["libhipfile.so.0", ""], "hipFileHandleRegister"),
    markers: [
        LibraryName::new("ROCTX", ["librocprofiler-sdk-roctx.so.1", ""], "roctxMarkA"),
        LibraryName::new("ROCTX", ["libroctx64.so.4", ""], "roctxMarkA"),
    ],
    compiler_parts: on_linux_or_windows(&["libamd_comgr", "libLLVM", "libclang-cpp"], &["amd_comgr"]),
    version_macro: ("hip/hip_version.h", "HIP_VERSION_MAJOR", 1),
    choosing_variable: "ROCM_PATH",
    root_variables: on_linux_or_windows(&["ROCM_PATH", "HIP_PATH"], &["HIP_PATH", "ROCM_PATH"]),
    default_root: on_linux_or_windows(Some("/opt/rocm"), None),
};

pub(super) const CUDA: Installation = Installation {
    majors: &[13, 12],
    runtime: LibraryName::new(
        "the CUDA runtime",
        ["libcudart.so.{major}", "cudart64_{major}.dll"],
        "cudaGetDeviceCount",
    ),
    driver: LibraryName::new("NVIDIA's driver", ["libcuda.so.1", "nvcuda.dll"], "cuInit"),
    compiler: LibraryName::new(
        "NVRTC",
        ["libnvrtc.so.{major}", "nvrtc64_{major}0_0.dll"],
        "nvrtcCreateProgram",
    ),
    files: LibraryName::new("cuFile", ["libcufile.so.0", ""], "cuFileHandleRegister"),
    markers: [
        LibraryName::new("NVTX", ["libnvtx3interop.so.1", ""], "nvtxMarkA"),
        LibraryName::new("NVTX", ["libnvToolsExt.so.1", "nvToolsExt64_1.dll"], "nvtxMarkA"),
    ],
    compiler_parts: &[],
    version_macro: ("cuda_runtime_api.h", "CUDART_VERSION", 1000),
    choosing_variable: "CUDA_PATH",
    root_variables: &["CUDA_PATH", "CUDA_HOME"],
    default_root: on_linux_or_windows(Some("/usr/local/cuda"), None),
};

/// Under an installation's root.
const LIBRARY_FOLDERS: [&str; 2] = on_linux_or_windows(["lib", "lib64"], ["bin", r"bin\x64"]);

pub(super) fn nvrtc_builtins(major: i32, minor: i32) -> String {
    let name =
        on_linux_or_windows("libnvrtc-builtins.so.{major}.{minor}", "nvrtc-builtins64_{major}{minor}.dll");
    name.replace("{major}", &major.to_string()).replace("{minor}", &minor.to_string())
}

/// Newer releases of ROCm install in `core-VERSION` folders under its root. `core` comes first, then the newest.
fn core_folders(root: &Path) -> Vec<PathBuf> {
    let version = |name: &str| match name {
        "core" => Some(vec![u32::MAX]),
        _ => name.strip_prefix("core-")?.split('.').map(|part| part.parse().ok()).collect(),
    };
    let entries = root.read_dir().into_iter().flatten().flatten();
    let mut folders = Vec::from_iter(
        entries.filter_map(|entry| Some((version(entry.file_name().to_str()?)?, entry.path()))),
    );
    folders.sort();
    folders.into_iter().rev().map(|(_, path)| path).collect()
}

/// What to try when the newest runtime has no device. AMD's driver for Windows installs HIP 6 beside HIP 7.
pub fn older_runtime(backend: Backend) -> Option<String> {
    HIP.runtime.file(HIP.majors[1]).filter(|_| backend == Backend::Hip && on_linux_or_windows(false, true))
}

impl Installation {
    pub fn of(backend: Backend) -> Option<&'static Self> {
        match backend {
            Backend::Hip => Some(&HIP),
            Backend::Cuda => Some(&CUDA),
            Backend::Cpu => None,
        }
    }

    /// The folders that it may be installed in.
    pub fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.root_variables.iter().filter_map(std::env::var_os).filter(|root| !root.is_empty());
        let roots = named.map(PathBuf::from).chain(self.default_root.map(PathBuf::from));
        roots.flat_map(|root| [root.clone()].into_iter().chain(core_folders(&root)))
    }

    /// Where to look after the loader's own path.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.roots().flat_map(|root| LIBRARY_FOLDERS.map(|folder| root.join(folder)))
    }

    /// A warning, if the environment names another installation than the one that holds this runtime.
    pub fn doubt(&self, runtime: &Path) -> Option<String> {
        let name = self.choosing_variable;
        let root = PathBuf::from(std::env::var_os(name).filter(|root| !root.is_empty())?);
        let is_inside = dunce::canonicalize(&root).is_ok_and(|root| runtime.starts_with(root));
        // An installation may be made of links to files elsewhere.
        let files = self.majors.iter().filter_map(|major| self.runtime.file(*major));
        let mut links = files.flat_map(|file| LIBRARY_FOLDERS.map(|folder| root.join(folder).join(&file)));
        let is_linked = links.any(|link| dunce::canonicalize(link).is_ok_and(|file| file == runtime));
        (!is_inside && !is_linked).then(|| {
            format!(
                "{name} is {}, but the runtime in use is {}; unset {name} if that is meant",
                root.display(),
                runtime.display()
            )
        })
    }

    /// The libraries that work for this compiler: those that the runtime has loaded, or else those beside it.
    pub fn parts_of_compiler(&self, compiler: &Path) -> Vec<PathBuf> {
        let is_part = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            self.compiler_parts.iter().any(|start| name.starts_with(start)) && path.is_file()
        };
        let beside = compiler.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
        let mut parts = Vec::from_iter(loader::loaded_libraries().into_iter().filter(is_part));
        if parts.is_empty() {
            parts.extend(beside.map(|entry| entry.path()).filter(is_part));
        }
        parts.sort();
        parts
    }

    /// The folder of the toolkit's headers for this major version: beside the runtime, or else in a usual place.
    pub fn headers(&self, runtime: &Path, major: u32) -> Option<PathBuf> {
        let (header, name, per_major) = self.version_macro;
        let major_in = |folder: &Path| {
            let text = std::fs::read_to_string(folder.join(header)).ok()?;
            let value = text.lines().find_map(|line| line.strip_prefix("#define ")?.strip_prefix(name))?;
            Some(value.trim().parse::<u32>().ok()? / per_major)
        };
        // The library is in a folder such as lib, or lib/x86_64-linux-gnu.
        let beside = runtime.ancestors().skip(2).take(2).map(Path::to_owned);
        beside
            .chain(self.roots())
            .map(|root| root.join("include"))
            .find(|folder| major_in(folder) == Some(major))
    }

    /// How to use a runtime that is somewhere else.
    pub fn advice(&self) -> String {
        format!("set {} to where it is installed, or name its file with --library", self.root_variables[0])
    }
}
