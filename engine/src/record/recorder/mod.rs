//! Builds the recorder, which is the C++ in `engine/recorder`, and gets it into an application.

mod links;
mod table;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::code;
use crate::api::Backend;
use crate::backend::OwnLibrary;
use crate::probe;
use crate::program::{Machine, Simulation};

const SOURCES: &str = include_str!(concat!(env!("OUT_DIR"), "/recorder.txt"));

/// Makes the command record into the trace in that folder.
pub fn attach(command: &mut Command, machine: &Machine, folder: &Path) -> Result<(), String> {
    command.env("SCENARIO_RUNNER_RECORDING", folder);
    if machine.runtime.backend == Backend::Cuda {
        command.env("SCENARIO_RUNNER_CUPTI", cupti(machine)?).env("CUDA_INJECTION64_PATH", build(machine)?);
        return Ok(());
    }
    let mut preloaded = vec![build(machine)?];
    if let Some(Simulation { architectures, device }) = &machine.runtime.simulation {
        preloaded.extend(device.clone());
        command.env("SIMULATED_ISA", architectures.join(","));
        command
            .env("SIMULATED_SKIP_BINARY_KERNELS", u8::from(machine.runtime.skips_binary_kernels).to_string());
    }
    let mut list = OsString::new();
    for path in preloaded {
        if path.to_string_lossy().contains([' ', ':']) {
            return Err(format!(
                "LD_PRELOAD cannot take {}, which has a space or a colon; name another folder in SCENARIO_RUNNER_CACHE",
                path.display()
            ));
        }
        list.extend([path.as_os_str(), ":".as_ref()]);
    }
    list.extend(std::env::var_os("LD_PRELOAD"));
    command.env("LD_PRELOAD", list);
    Ok(())
}

fn build(machine: &Machine) -> Result<PathBuf, String> {
    let (release, library) = (machine.release(), &machine.libraries[0]);
    let (other_vendors, exports) = match release.backend {
        Backend::Cuda => ("hip.cpp", Vec::new()),
        _ => {
            let bytes = std::fs::read(library)
                .map_err(|error| format!("cannot read {}: {error}", library.display()))?;
            ("cuda.cpp", code::hip_functions(&bytes))
        }
    };
    let mut files = OwnLibrary::unpack(SOURCES);
    files.retain(|(name, _)| name != other_vendors);
    files.push(("table.cpp".to_owned(), table::source(release, &exports)));
    // Its `dlsym` needs the tail calls of this level. The usual way to a thread's variables is slow after a `dlopen`.
    let options =
        ["-O2", "-fno-semantic-interposition", "-ftls-model=initial-exec", "-ldl"].map(str::to_owned).into();
    probe::own_library(OwnLibrary { title: "recorder".to_owned(), files, options })
}

/// A toolkit has it beside the runtime or under `extras`, and pip's packages in a folder of its own.
fn cupti(machine: &Machine) -> Result<PathBuf, String> {
    let (runtime, file) = (&machine.libraries[0], format!("libcupti.so.{}", machine.runtime_version / 100));
    let near = runtime.ancestors().skip(1).take(4);
    let near =
        near.flat_map(|root| ["", "extras/CUPTI/lib64", "cuda_cupti/lib"].map(|folder| root.join(folder)));
    let named = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&named).chain(near).map(|folder| folder.join(&file)).find(|it| it.is_file());
    found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
        format!(
            "recording CUDA needs {file}, which is not near {}; add its folder to LD_LIBRARY_PATH",
            runtime.display()
        )
    })
}
