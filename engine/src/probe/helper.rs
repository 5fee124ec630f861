//! The helper process: answers one request, and ends.

use std::error::Error;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::request::{REPLY_FILE, REQUEST_FILE, Request};
use crate::backend::{self, Compiled, Toolchain, Unit, compiler_log};
use crate::os::children::Reach;
use crate::program::BuildError;

/// Its one argument is the folder that holds the request.
pub fn main(arguments: &[OsString]) -> ExitCode {
    let answered = match arguments {
        [folder] => answer(Path::new(folder)),
        _ => Err("only the runner starts this process".into()),
    };
    match answered {
        // Skips the libraries' exit handlers, which are slow and may hang.
        Ok(()) => Reach::Group(std::process::id()).kill(),
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

fn answer(folder: &Path) -> Result<(), Box<dyn Error>> {
    let request = postcard::from_bytes(&fs::read(folder.join(REQUEST_FILE))?)?;
    end_with_runner(folder.to_owned())?;
    let reply = match request {
        Request::Survey(runtime) => postcard::to_stdvec(&backend::survey(&runtime))?,
        Request::Examine(runtime, device) => postcard::to_stdvec(&backend::examine(&runtime, device))?,
        Request::Compile { machine, text, path, entries } => {
            let unit = Unit { text: &text, path: &path, entries: &entries };
            postcard::to_stdvec(&compile(&*backend::toolchain(&machine), &unit))?
        }
    };
    Ok(fs::write(folder.join(REPLY_FILE), reply)?)
}

/// Standard input is a pipe that only the runner holds open.
fn end_with_runner(folder: PathBuf) -> std::io::Result<()> {
    let watch = move || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        let _ = fs::remove_dir_all(folder);
        Reach::Group(std::process::id()).kill();
    };
    std::thread::Builder::new().spawn(watch).map(drop)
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
    result
}
