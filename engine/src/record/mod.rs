//! `record` and `import`: an application's calls become a scenario.
//!
//! The [`recorder`] writes a [`trace`] from inside the application, or HIP writes a [`log`]. Either gives
//! [`call`]s, and the [`scribe`] turns those into steps.

mod application;
mod call;
mod code;
mod log;
mod output;
mod recorder;
mod scribe;
mod trace;
mod unions;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::api::dotted;
use crate::interrupt::Temporary;
use crate::os::Termination;
use crate::outcome::{Exit, counted};
use crate::program::Machine;
use crate::trials::Halt;
pub use application::Ending;
use application::Life;
pub use output::Summary;
use output::{Document, Source};
use scribe::Manner;
use trace::{Recording, Stop, Trace};

/// A replay may take this long, and three times as long as the application's calls did.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Order<'a> {
    pub command: &'a [OsString],
    pub machine: &'a Machine,
    pub out: &'a Path,
    pub timeout: Option<Duration>,
    /// In bytes, for the trace and its store together.
    pub limit: u64,
    pub keeps_data: bool,
    pub keeps_questions: bool,
}

/// How the application ended is known even if no scenario could be written.
pub fn record(order: &Order) -> Result<(Ending, Result<Summary, Halt>), Halt> {
    let cannot_record =
        |error| Halt::error(format_args!("cannot record beside {}: {error}", order.out.display()));
    let beside = order.out.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = Temporary::folder_in(beside).map_err(cannot_record)?;
    let trace = Trace::create(folder.path(), order.limit, order.keeps_data).map_err(cannot_record)?;

    let program = Path::new(&order.command[0]);
    let mut command = Command::new(program);
    recorder::attach(command.args(&order.command[1..]), order.machine, folder.path()).map_err(Halt::error)?;
    let cannot_start = |error| Halt(Exit::Usage, format!("cannot start {}: {error}", program.display()));
    let life = application::attend(&mut command.spawn().map_err(cannot_start)?, &trace, order.timeout);
    let life = life.map_err(cannot_record)?;

    let write = || {
        let recording = trace.finish(order.machine.release()).map_err(cannot_record)?;
        let document = transcribe(order, &recording, &life)?;
        // The trace may be what has filled the disk. It is gone once its file is closed and has no name.
        let store = recording.into_store();
        _ = std::fs::remove_file(folder.path().join(Trace::FILE));
        document.save(&store)
    };
    Ok((life.ending, write()))
}

fn transcribe<'a>(order: &Order<'a>, recording: &Recording, life: &Life) -> Result<Document<'a>, Halt> {
    let Order { machine, out, .. } = *order;
    let program = Path::new(&order.command[0]).file_name().unwrap_or_default().display();
    let runtime = format!("{} {}", machine.runtime.title(), dotted(machine.runtime_version));
    let ending = match life.ending {
        Ending::ByItself(termination) => format!("It ended with {termination}"),
        Ending::TimedOut => "It was still running at its --timeout".to_owned(),
        Ending::Interrupted(signal) => format!("It was interrupted by {signal}"),
    };
    let source = Source {
        introduction: format!("Recorded from `{program}` on {runtime}. {ending}."),
        warnings: warnings(recording, machine),
        background: &recording.background,
        replay: &|take| recording.replay(take),
    };
    let manner = Manner {
        keeps_questions: order.keeps_questions,
        was_ended: !matches!(life.ending, Ending::ByItself(_)),
        has_exited: matches!(life.ending, Ending::ByItself(Termination::Code(_))),
        timeout: Some(Duration::from_secs((LEAST_TIMEOUT + 3 * life.busy).as_secs())),
    };
    Document::compose(source, manner, out)?.ok_or_else(|| match &recording.stop {
        Some(stop) => Halt::error(format_args!("no call was recorded, since {}", reason(stop))),
        None => Halt::error(format_args!("`{program}` made no call of {runtime}, so there is no scenario")),
    })
}

fn reason(stop: &Stop) -> &'static str {
    match stop {
        Stop::AtLimit => "the recording reached its --size-limit",
        Stop::CannotWrite => "the disk took no more",
    }
}

fn warnings(recording: &Recording, machine: &Machine) -> Vec<String> {
    let stop = recording
        .stop
        .as_ref()
        .map(|stop| format!("the application's later calls are missing, since {}", reason(stop)));
    let others = (recording.other_processes > 0).then(|| {
        let others = counted(recording.other_processes as usize, "other process");
        format!(
            "only the first process to call the runtime is recorded, and the calls of {others} are missing"
        )
    });
    let is_another =
        |path: &&String| dunce::canonicalize(path).is_ok_and(|path| !machine.libraries.contains(&path));
    let library = recording.library.as_ref().filter(is_another).map(|path| {
        format!(
            "the application uses {path}, and its structs were read as {}'s; name that file with --library",
            machine.release()
        )
    });
    [stop, others, library].into_iter().flatten().collect()
}

pub fn import(path: &Path, out: &Path, keeps_questions: bool) -> Result<Summary, Halt> {
    let bytes = std::fs::read(path)
        .map_err(|error| Halt(Exit::Usage, format!("cannot read {}: {error}", path.display())))?;
    let log = log::read(&encoding_rs::UTF_8.decode(&bytes).0);
    let source = Source {
        introduction: format!("Imported from the log {}.", path.file_name().unwrap_or_default().display()),
        warnings: log.warnings,
        background: &log.background,
        replay: &|take| Ok(_ = log.calls.iter().all(take)),
    };
    let manner = Manner { keeps_questions, was_ended: true, has_exited: false, timeout: None };
    let no_calls = || {
        Halt(
            Exit::Usage,
            format!("{} shows no call of HIP; run the program with AMD_LOG_LEVEL=4", path.display()),
        )
    };
    Document::compose(source, manner, out)?.ok_or_else(no_calls)?.save(&log.background.store)
}
