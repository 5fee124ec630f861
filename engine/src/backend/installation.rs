//! What the vendors call their libraries, and where they install them.

use std::path::PathBuf;

use crate::api::Backend;

pub(super) struct LibraryName {
    /// What a person calls it.
    pub title: &'static str,
    /// `{major}` stands for the runtime's major version.
    file: &'static str,
    /// A symbol that shows a file to be this library.
    pub symbol: &'static str,
}

impl LibraryName {
    const fn new(title: &'static str, file: &'static str, symbol: &'static str) -> Self {
        Self { title, file, symbol }
    }

    pub fn file(&self, major: u32) -> String {
        self.file.replace("{major}", &major.to_string())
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
    root_variables: &'static [&'static str],
    default_root: &'static str,
}

pub(super) const HIP: Installation = Installation {
    majors: &[7, 6],
    runtime: LibraryName::new("the HIP runtime", "libamdhip64.so.{major}", "hipGetDeviceCount"),
    driver: LibraryName::new("HIP's module API", "libamdhip64.so.{major}", "hipGetDeviceCount"),
    compiler: LibraryName::new("hipRTC", "libhiprtc.so.{major}", "hiprtcCreateProgram"),
    files: LibraryName::new("hipFile", "libhipfile.so.0", "hipFileHandleRegister"),
    markers: [
        LibraryName::new("ROCTX", "librocprofiler-sdk-roctx.so.1", "roctxMarkA"),
        LibraryName::new("ROCTX", "libroctx64.so.4", "roctxMarkA"),
    ],
    root_variables: &["ROCM_PATH", "HIP_PATH"],
    default_root: "/opt/rocm",
};

pub(super) const CUDA: Installation = Installation {
    majors: &[13, 12],
    runtime: LibraryName::new("the CUDA runtime", "libcudart.so.{major}", "cudaGetDeviceCount"),
    driver: LibraryName::new("NVIDIA's driver", "libcuda.so.1", "cuInit"),
    compiler: LibraryName::new("NVRTC", "libnvrtc.so.{major}", "nvrtcCreateProgram"),
    files: LibraryName::new("cuFile", "libcufile.so.0", "cuFileHandleRegister"),
    markers: [
        LibraryName::new("NVTX", "libnvtx3interop.so.1", "nvtxMarkA"),
        LibraryName::new("NVTX", "libnvToolsExt.so.1", "nvtxMarkA"),
    ],
    root_variables: &["CUDA_PATH", "CUDA_HOME"],
    default_root: "/usr/local/cuda",
};

pub(super) const C_LIBRARY: &str = "libc.so.6";

/// Under an installation's root.
const LIBRARY_FOLDERS: [&str; 2] = ["lib", "lib64"];

pub(super) fn nvrtc_builtins(major: i32, minor: i32) -> String {
    format!("libnvrtc-builtins.so.{major}.{minor}")
}

impl Installation {
    pub fn of(backend: Backend) -> Option<&'static Self> {
        match backend {
            Backend::Hip => Some(&HIP),
            Backend::Cuda => Some(&CUDA),
            Backend::Cpu => None,
        }
    }

    /// Where to look after the loader's own path.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.root_variables.iter().filter_map(std::env::var_os).filter(|root| !root.is_empty());
        let roots = named.map(PathBuf::from).chain([self.default_root.into()]);
        roots.flat_map(|root| LIBRARY_FOLDERS.map(|folder| root.join(folder)))
    }

    /// How to use a runtime that is somewhere else.
    pub fn advice(&self) -> String {
        format!("set {} to where it is installed, or name its file with --library", self.root_variables[0])
    }
}
