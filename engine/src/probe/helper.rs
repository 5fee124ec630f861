//! The helper process: answers one request, and ends.

use std::error::Error;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use super::compile;
use super::request::{REPLY_FILE, REQUEST_FILE, Request};
use crate::backend::{self, Unit, simulation};
use crate::os::children;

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
        Request::Build(library) => postcard::to_stdvec(&library.build())?,
        Request::Survey(runtime) => {
            postcard::to_stdvec(&simulation::attach(&runtime, None).and_then(|()| backend::survey(&runtime)))?
        }
        Request::Examine(runtime, device) => postcard::to_stdvec(&backend::examine(&runtime, device))?,
        Request::Compile { machine, device, text, path, settings, entries } => {
            // hipRTC may need ROCr to load, and the machine need not have the real one.
            simulation::attach(&machine.runtime, None)?;
            let unit = Unit { text: &text, path: &path, settings: &settings, entries: &entries };
            postcard::to_stdvec(&compile::compile(&*backend::toolchain(&machine, device), &unit))?
        }
    };
    Ok(fs::write(folder.join(REPLY_FILE), reply)?)
}
