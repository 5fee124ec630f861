//! The helper process: answers one request, and ends.

use std::error::Error;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use super::request::{REPLY_FILE, REQUEST_FILE, Request};
use crate::backend::{self, Compiled, Toolchain, Unit, compiler_log, members, simulation};
use crate::os::children;
use crate::program::BuildError;

/// Its one argument is the folder that holds the request.
pub fn main(arguments: &[OsString]) -> ExitCode {
    let answered = match arguments {
        [folder] => answer(Path::new(folder)),
        _ => Err("only the runner starts this process".into()),
    };
    match answered {
        // Skips the libraries' exit handlers, which are slow and may hang.
        Ok(()) => children::end_own_group(),
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

fn answer(folder: &Path) -> Result<(), Box<dyn Error>> {
    let request = postcard::from_bytes(&fs::read(folder.join(REQUEST_FILE))?)?;
    let own_folder = folder.to_owned();
    children::end_with_starter(|| drop(fs::remove_dir_all(own_folder)))?;
    let reply = match request {
        Request::BuildDevice(headers) => postcard::to_stdvec(&simulation::build_device(&headers))?,
        Request::Survey(runtime) => {
            postcard::to_stdvec(&simulation::attach(&runtime, None).and_then(|()| backend::survey(&runtime)))?
        }
        Request::Examine(runtime, device) => postcard::to_stdvec(&backend::examine(&runtime, device))?,
        Request::Compile { machine, device, text, path, entries } => {
            // hipRTC may need ROCr to load, and the machine need not have the real one.
            simulation::attach(&machine.runtime, None)?;
            let unit = Unit { text: &text, path: &path, entries: &entries };
            postcard::to_stdvec(&compile(&*backend::toolchain(&machine, device), &unit))?
        }
    };
    Ok(fs::write(folder.join(REPLY_FILE), reply)?)
}

/// Compiles, and when the error is in what was appended for the entries, finds out whose fault it is.
fn compile(toolchain: &dyn Toolchain, unit: &Unit) -> Result<Compiled, BuildError> {
    let blames_entries = |result: &_| matches!(result, Err(BuildError::Rejected { log, .. }) if compiler_log::blames_entries(log));
    let result = toolchain.compile(unit);
    if blames_entries(&result) {
        // A missing brace in the text also shows up there.
        toolchain.compile(&Unit { entries: &[], ..*unit })?;
        for entries in unit.entries.chunks(1) {
            if unit.entries.len() == 1 || blames_entries(&toolchain.compile(&Unit { entries, ..*unit })) {
                return Err(BuildError::NoSuchEntry(entries[0].clone()));
            }
        }
    }
    result.map(|compiled| members::told(toolchain, unit, compiled))
}
