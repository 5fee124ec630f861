//! Running a worker in gdb, or in one of its forks: rocgdb and cuda-gdb.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::interrupt::Temporary;
use crate::os::{DEBUGGER_SIGNAL, Signal};
use crate::program::Program;
use crate::span::Location;

/// What `--debug` asks for.
pub struct Debugger {
    pub command: Vec<String>,
    /// The lines to stop before.
    pub breaks: Vec<Location>,
}

/// The files of one run in the debugger.
pub struct Session(Temporary);

impl Session {
    /// `arguments` are those of the worker.
    pub fn prepare(program: &Program, arguments: &[OsString]) -> io::Result<Self> {
        let session = Self(Temporary::folder()?);
        fs::write(session.script(), script(program, arguments, &session.log())?)?;
        Ok(session)
    }

    fn script(&self) -> PathBuf {
        self.0.path().join("commands")
    }

    fn log(&self) -> PathBuf {
        self.0.path().join("log")
    }

    /// What goes between the debugger's command and the worker's. The variables are for the worker alone.
    pub fn arguments(&self, variables: &[(OsString, OsString)]) -> Vec<OsString> {
        let mut words =
            ["-q", "-return-child-result", "-iex", "set breakpoint pending on"].map(OsString::from).to_vec();
        for (name, value) in variables {
            let command =
                ["set environment ".as_ref(), name.as_os_str(), "=".as_ref(), value].join(OsStr::new(""));
            words.extend(["-iex".into(), command]);
        }
        words.extend(["-x".into(), self.script().into(), "--args".into()]);
        words
    }

    /// All that the debugger has printed.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log()).unwrap_or_default()).into_owned()
    }
}

fn script(program: &Program, arguments: &[OsString], log: &Path) -> io::Result<String> {
    let runner = [std::env::current_exe()?.into_os_string(), "__threads".into()];
    let words = Vec::from_iter(runner.iter().chain(arguments).map(|word| word.to_string_lossy()));
    let show_threads = shlex::try_join(words.iter().map(AsRef::as_ref)).map_err(io::Error::other)?;
    // The scenario's own signals are no reason to stop. SIGFPE is how it suspends and kills threads.
    let own_signals = program.signals.iter().map(|handler| handler.signal.to_string());
    let own_signals = own_signals.chain((!program.fault_plan.sites.is_empty()).then(|| "SIGFPE".to_owned()));
    let handling: String =
        own_signals.map(|signal| format!("handle {signal} nostop noprint pass\n")).collect();
    // Addresses are left random, as in any other run. gdb reads a condition in the language of the frame where it has
    // stopped, and `!` means something else in Rust.
    Ok(format!(
        "set logging file {}
set logging enabled on
set disable-randomization off
set print thread-events off
set confirm off
{handling}define info scenario
pipe info threads | {show_threads}
end
document info scenario
Show which line of the scenario each thread is on.
end
handle SIG{DEBUGGER_SIGNAL} nopass
catch signal SIG{DEBUGGER_SIGNAL}
commands
silent
set $has_shown_threads = 1
info scenario
end
define hook-stop
if $_isvoid($_exitcode) == 0 || $_isvoid($_exitsignal) == 0
quit
end
end
run
if $_isvoid($has_shown_threads)
info scenario
end
",
        log.display()
    ))
}

/// The signal at which gdb last stopped, if a program dies of it. gdb sees a signal before the worker's handler does,
/// and kills the worker when it quits. So its output is the only evidence of such a crash.
pub fn fatal_signal(output: &str) -> Option<Signal> {
    let signal_in = |line: &str| {
        let (receiver, rest) = line.split_once(" received signal ")?;
        let is_gdbs = receiver == "Program" || receiver.starts_with("Thread ") && receiver.ends_with('"');
        Signal::from_name(rest.split_once(',').filter(|_| is_gdbs)?.0)
    };
    output.lines().rev().find_map(signal_in).filter(|signal| Signal::FATAL.contains(signal))
}
