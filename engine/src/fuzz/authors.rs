//! Starts the processes that write programs, and is their `main`.

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::author::{self, Brief};
use super::draft::Draft;
use super::repertoire;
use crate::api::{Function, Release};
use crate::program::{Machine, Runtime};
use crate::trials::Halt;
use crate::{backend, interrupt, os};

/// An author spends most of its time waiting for `cpu`'s streams.
const AUTHORS_PER_CORE: usize = 3;
/// Fewer are not worth a process.
const FEWEST_PROGRAMS: usize = 16;
/// A round takes seconds, so an author that is still there has hung.
const TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Serialize, Deserialize)]
enum Request {
    /// Which of the candidates a runtime's libraries export.
    Functions(Runtime, Release),
    Programs(Box<Brief>, Vec<u64>),
}

/// Those that programs may call on that machine.
pub fn functions(machine: &Machine) -> Result<Vec<Function>, Halt> {
    ask(&Request::Functions(machine.runtime.clone(), machine.release()))
}

pub fn programs(brief: &Brief, numbers: &[u64], cores: NonZeroUsize) -> Result<Vec<Draft>, Halt> {
    let size = numbers.len().div_ceil(cores.get() * AUTHORS_PER_CORE).max(FEWEST_PROGRAMS);
    let write =
        |share: &[u64]| ask::<Vec<Draft>>(&Request::Programs(Box::new(brief.clone()), share.to_vec()));
    std::thread::scope(|scope| {
        let authors = Vec::from_iter(numbers.chunks(size).map(|share| scope.spawn(move || write(share))));
        let mut drafts = Vec::new();
        for author in authors {
            drafts.extend(author.join().expect("asking does not panic")?);
        }
        Ok(drafts)
    })
}

fn ask<T: DeserializeOwned>(request: &Request) -> Result<T, Halt> {
    let exchange = || {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("__author").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Request::Programs(..) = request {
            command.env_remove(crate::cpu::VISIBLE_DEVICES);
        }
        let mut child = command.spawn()?;
        let bytes = postcard::to_stdvec(request).map_err(std::io::Error::other)?;
        child.stdin.take().expect("it is piped").write_all(&bytes)?;
        child.wait_with_output()
    };
    match exchange() {
        Ok(output) if output.status.success() => postcard::from_bytes(&output.stdout).map_err(Halt::error),
        _ if interrupt::received().is_some() => Err(Halt::interrupted()),
        Ok(output) => Err(Halt::error(format_args!(
            "the process that writes programs ended with {}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr).trim()
        ))),
        Err(error) => Err(Halt::error(format_args!("cannot run the process that writes programs: {error}"))),
    }
}

pub fn main() -> ExitCode {
    std::thread::spawn(|| {
        std::thread::sleep(TIME_LIMIT);
        eprintln!("it has hung");
        os::exit_without_handlers(1)
    });
    let code = match answer() {
        Ok(()) => 0,
        Err(fault) => {
            eprintln!("{fault}");
            1
        }
    };
    // A vendor's library may have an exit handler that hangs, which is for a program to find.
    os::exit_without_handlers(code)
}

fn answer() -> Result<(), Box<dyn std::error::Error>> {
    let mut request = Vec::new();
    std::io::stdin().read_to_end(&mut request)?;
    let answer = match postcard::from_bytes(&request)? {
        Request::Functions(runtime, release) => {
            let mut functions = repertoire::candidates(release);
            backend::simulation::attach(&runtime, None)?;
            let table = backend::open(&runtime, release, &functions)?;
            functions.retain(|&function| table.entry(function).is_some());
            // The runner looks a registered kernel's handle up.
            let finds_kernels = functions.contains(&Function::GetFuncBySymbol);
            functions.retain(|&function| finds_kernels || !repertoire::takes_a_kernels_handle(function));
            postcard::to_stdvec(&functions)?
        }
        Request::Programs(brief, numbers) => postcard::to_stdvec(&author::write(&brief, &numbers)?)?,
    };
    std::io::stdout().write_all(&answer)?;
    Ok(std::io::stdout().flush()?)
}
