//! The `export` command.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::{Args, ValueEnum};

use super::ending::{Ended, check_output, complain, print, write_output};
use super::inspect::Witness;
use super::options::{SuiteOptions, only_case, show_problems};
use super::reports::report_path;
use crate::api::Backend;
use crate::outcome::Exit;
use crate::plan::Problem;
use crate::probe::Kernels;
use crate::program::{Machine, Runtime};
use crate::report::harmless;

#[derive(Clone, Copy, ValueEnum)]
enum Vendor {
    Hip,
    Cuda,
}

#[derive(Args)]
pub struct ExportOptions {
    /// Whose API the program calls
    #[arg(long, value_enum)]
    to: Vendor,
    /// Where to write the program
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    out: PathBuf,
    /// The value of `runtime_version` [default: 7.2 for hip and 13.0 for cuda, or that of a named back end]
    #[arg(long, value_name = "MAJOR.MINOR", value_parser = version)]
    runtime_version: Option<u32>,
    #[command(flatten)]
    suite: SuiteOptions,
}

fn version(text: &str) -> Result<u32, &'static str> {
    let numbers = text
        .split_once('.')
        .and_then(|(major, minor)| Some((major.parse::<u8>().ok()?, minor.parse::<u8>().ok()?)));
    numbers.map(|(major, minor)| 100 * u32::from(major) + u32::from(minor)).ok_or("write it like 6.3")
}

pub fn export(options: &ExportOptions) -> Ended {
    let (backend, usual_version) = match options.to {
        Vendor::Hip => (Backend::Hip, 702),
        Vendor::Cuda => (Backend::Cuda, 1300),
    };
    // Unless a vendor's runtime is named, `cpu` supplies the devices and the kernels' signatures.
    let runtime = &options.suite.runtime;
    let present = if runtime.names_a_vendor() { runtime.machine() } else { runtime.cpu_machine() }?;
    let found_version = match present.runtime.backend {
        Backend::Cpu => usual_version,
        same if same == backend => present.runtime_version,
        other => {
            return Err(complain(
                Exit::Usage,
                format_args!("the {other} back end cannot stand for {backend}"),
            ));
        }
    };
    let machine = Machine {
        runtime: Runtime { backend, skips_binary_kernels: false, ..present.runtime.clone() },
        runtime_version: options.runtime_version.unwrap_or(found_version),
        ..present.clone()
    };
    let compiler = Witness { compiler: Kernels::new(&present), unavailable: OnceLock::new() };
    let settings = options.suite.settings(&machine)?;
    let case = only_case(&options.suite.suite(&machine, &compiler, &settings)?, &options.out)?;
    if let Some(cause) = compiler.unavailable.get() {
        return Err(complain(Exit::Error, cause));
    }
    let name = options.out.file_name().unwrap_or_default().to_string_lossy();
    let export = crate::export::export(&case, &name)
        .map_err(|refusal| show_problems(&[Problem::InFile(Arc::clone(&case.sources), refusal)]))?;
    check_output(&options.out)?;
    for (binary, name) in &export.binaries {
        copy_beside(binary, &options.out.with_file_name(name))?;
    }
    write_output(&options.out, &export.program)?;
    let line = format!(
        "Wrote {}, which is the case `{}` for {backend}. Its first line says how to build it.",
        options.out.display(),
        case.heading.id
    );
    print(format_args!("{}\n", harmless(&line)))
}

/// Gives the program what the scenario finds at a `binary`'s path, which may be nothing. It replaces no file.
fn copy_beside(binary: &Path, copy: &Path) -> Result<(), Exit> {
    let contents =
        |path: &Path| Some(path).filter(|path| path.is_file()).and_then(|path| fs::read(path).ok());
    let (binary_shown, copy_shown) = (binary.display(), copy.display());
    match (contents(binary), contents(copy)) {
        (wanted, present) if wanted == present => Ok(()),
        (Some(bytes), None) => fs::File::create_new(copy)
            .and_then(|mut file| file.write_all(&bytes))
            .map_err(|error| complain(Exit::Error, format_args!("cannot write {copy_shown}: {error}"))),
        _ => Err(complain(
            Exit::Usage,
            format_args!(
                "the program would load {copy_shown}, which differs from {binary_shown}; move it away"
            ),
        )),
    }
}
