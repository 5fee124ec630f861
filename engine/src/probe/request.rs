//! The runner's side of the helper process: one request, one process, one reply.
//!
//! Both travel as files in a temporary folder, because vendor libraries print.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::backend::{Compiled, OwnLibrary, Unit};
use crate::interrupt::{self, Temporary};
use crate::os::{Termination, children};
use crate::program::{BuildError, CompileSettings, Machine, Runtime};

pub(super) const REQUEST_FILE: &str = "request";
pub(super) const REPLY_FILE: &str = "reply";
const OUTPUT_FILE: &str = "output";

const TIME_LIMIT_VARIABLE: &str = "SCENARIO_RUNNER_HELPER_SECONDS";
/// A driver without persistence can take tens of seconds to start a machine's GPUs.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(120);
/// How much of the end of a failed helper's output is quoted.
const QUOTED_BYTES: u64 = 2000;
const LOOK_FOR_SIGNALS: Duration = Duration::from_millis(20);
const TIME_TO_DIE: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Survey(Runtime),
    Examine(Runtime, usize),
    Build(OwnLibrary),
    Compile {
        machine: Box<Machine>,
        device: usize,
        text: String,
        path: PathBuf,
        settings: CompileSettings,
        entries: Vec<String>,
    },
}

impl Request {
    /// Whether a signal has stopped the runner. Its reports name the devices, so those get a moment more.
    fn is_called_off(&self) -> bool {
        let patience = if matches!(self, Self::Survey(_)) { Duration::from_secs(2) } else { Duration::ZERO };
        interrupt::time_since_received().is_some_and(|time| time >= patience)
    }
}

pub(super) fn survey(runtime: &Runtime) -> Result<Machine, String> {
    ask(&Request::Survey(runtime.clone()))
        .map_err(|fault| format!("the process that lists {} devices {fault}", runtime.backend))?
}

/// Whether a device still works. The error says how it does not.
pub fn examine(runtime: &Runtime, device: usize) -> Result<(), String> {
    ask(&Request::Examine(runtime.clone(), device))
        .map_err(|fault| format!("the process that tried it {fault}"))?
}

pub(super) fn build(library: OwnLibrary) -> Result<Vec<u8>, String> {
    let title = library.title.clone();
    ask(&Request::Build(library)).map_err(|fault| format!("the process that builds the {title} {fault}"))?
}

pub(super) fn compile(machine: &Machine, device: usize, unit: &Unit) -> Result<Compiled, BuildError> {
    let (text, path, entries) = (unit.text.to_owned(), unit.path.to_owned(), unit.entries.to_vec());
    let (machine, settings) = (Box::new(machine.clone()), unit.settings.clone());
    ask(&Request::Compile { machine, device, text, path, settings, entries }).map_err(|fault| {
        BuildError::Unavailable(format!("the process that compiles {} {fault}", unit.path.display()))
    })?
}

/// The error continues a sentence about the process.
fn ask<Reply: DeserializeOwned>(request: &Request) -> Result<Reply, String> {
    let could_not_run = |error: io::Error| format!("could not be run: {error}");
    if request.is_called_off() {
        return Err(could_not_run(io::ErrorKind::Interrupted.into()));
    }
    let limit = time_limit().map_err(could_not_run)?;
    let folder = Temporary::folder().map_err(could_not_run)?;
    let ending = run(request, folder.path(), limit);

    let reply = fs::read(folder.path().join(REPLY_FILE)).ok();
    if let Some(reply) = reply.and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
        return Ok(reply);
    }
    let fault = match ending.map_err(could_not_run)? {
        Some(Termination::Signal(signal)) => format!("crashed with {signal}"),
        Some(Termination::Code(code)) => format!("exited with code {code} before it answered"),
        None => format!("hung: it gave no answer in {limit:?}, the limit that {TIME_LIMIT_VARIABLE} sets"),
    };
    match last_output(folder.path()).unwrap_or_default().trim() {
        "" => Err(fault),
        output => Err(format!("{fault}. It printed:\n{output}")),
    }
}

/// Gives how the helper ended, or `None` if it ran out of time.
fn run(request: &Request, folder: &Path, limit: Duration) -> io::Result<Option<Termination>> {
    fs::write(folder.join(REQUEST_FILE), postcard::to_stdvec(request).map_err(io::Error::other)?)?;
    let output = File::create(folder.join(OUTPUT_FILE))?;
    let mut command = Command::new(std::env::current_exe()?);
    // A compiler's temporary files go with the folder, however the helper ends.
    command.arg("__helper").arg(folder).env(children::TEMPORARY_FOLDER_VARIABLE, folder);
    command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output);
    let (group, mut child) = children::Group::spawn(&mut command)?;

    // The helper ends itself when this closes, as it does when the runner dies.
    let _lifeline = child.stdin.take();
    // A process that is stuck in a driver may outlast even a kill, so another thread does the waiting.
    let (sender, ended) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(children::wait_for_termination(&child)))?;
    let started = Instant::now();
    let ending = loop {
        match ended.recv_timeout(LOOK_FOR_SIGNALS) {
            Ok(ending) => break Some(ending),
            Err(_) if request.is_called_off() => break Some(Err(io::ErrorKind::Interrupted.into())),
            Err(_) if started.elapsed() >= limit => break None,
            Err(_) => {}
        }
    };
    group.kill();
    // A compiler that is still dying could write to the folder while it is removed.
    if ending.as_ref().is_none_or(Result::is_err) {
        let _ = ended.recv_timeout(TIME_TO_DIE);
    }
    group.reap();
    ending.transpose()
}

fn time_limit() -> io::Result<Duration> {
    let Ok(text) = std::env::var(TIME_LIMIT_VARIABLE) else { return Ok(DEFAULT_TIME_LIMIT) };
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.ok_or_else(|| io::Error::other(format!("{TIME_LIMIT_VARIABLE} is not a number of seconds: {text}")))
}

fn last_output(folder: &Path) -> io::Result<String> {
    let mut file = File::open(folder.join(OUTPUT_FILE))?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(QUOTED_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(QUOTED_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
