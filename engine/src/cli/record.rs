//! The `record` and `import` commands.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::ending::{Ended, check_output, complain, halt};
use super::options::{RuntimeOptions, time_limit};
use crate::api::Backend;
use crate::expr::{self, Form, Type};
use crate::os::{Signal, Termination, on_linux_or_windows};
use crate::outcome::{Exit, counted};
use crate::record::{self, Ending, Order, Summary};
use crate::report::{self, harmless};
use crate::span::Excerpt;

/// As the `timeout` program has it.
const TIMED_OUT: u8 = 124;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Data {
    All,
    None,
}

#[derive(Args)]
struct ScenarioOptions {
    /// The scenario to write; its code and its data go in a folder beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the calls that change nothing, such as questions
    #[arg(long)]
    all_calls: bool,
}

#[derive(Args)]
pub struct RecordOptions {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// End the application after this long, as for one that hangs
    #[arg(long, value_name = "DURATION", value_parser = time_limit)]
    timeout: Option<Duration>,
    /// Whether to keep the data that the application uploads and downloads
    #[arg(long, value_enum, default_value = "all")]
    data: Data,
    /// Stop recording, and let the application go on, once the calls, the code and the data take this much disk
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = size)]
    size_limit: u64,
    /// The application and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[command(flatten)]
    runtime: RuntimeOptions,
}

#[derive(Args)]
pub struct ImportOptions {
    /// What a program has written to stderr under AMD_LOG_LEVEL=3 or 4
    log: PathBuf,
    #[command(flatten)]
    scenario: ScenarioOptions,
}

fn size(text: &str) -> Result<u64, &'static str> {
    match expr::parse(Excerpt::derived(text, Default::default())).map(|syntax| syntax.form) {
        Ok(Form::Literal(Type::Integer, bytes @ 0x10_0000..)) => Ok(bytes),
        _ => Err("write a size of at least 1MiB, such as 500MiB or 16GiB"),
    }
}

/// The exit code is the application's.
pub fn record(options: &RecordOptions) -> Result<ExitCode, Exit> {
    if on_linux_or_windows(false, true) {
        return Err(complain(Exit::Usage, "`record` needs Linux; `import` reads a log of HIP on any system"));
    }
    let ScenarioOptions { out, all_calls } = &options.scenario;
    check_output(out)?;
    let machine = options.runtime.machine()?;
    if machine.runtime.backend == Backend::Cpu {
        return Err(complain(
            Exit::Error,
            "`record` needs HIP or CUDA; `scenario-runner devices` says why each is missing",
        ));
    }
    let order = Order {
        command: &options.command,
        machine: &machine,
        out,
        timeout: options.timeout,
        limit: options.size_limit,
        keeps_data: options.data == Data::All,
        keeps_questions: *all_calls,
    };
    let (ending, summary) = record::record(&order).map_err(halt)?;
    let code = match ending {
        Ending::ByItself(Termination::Code(code)) => code as u8,
        Ending::ByItself(Termination::Signal(Signal(signal))) | Ending::Interrupted(Signal(signal)) => {
            128 + signal as u8
        }
        Ending::TimedOut => TIMED_OUT,
    };
    match summary.map(|summary| show(&summary, out)).map_err(halt) {
        Err(exit) if code == 0 => Err(exit),
        _ => Ok(code.into()),
    }
}

pub fn import(options: &ImportOptions) -> Ended {
    let ScenarioOptions { out, all_calls } = &options.scenario;
    if report::is_same_file(&options.log, out) {
        return Err(complain(Exit::Usage, "--out would replace the log"));
    }
    show(&record::import(&options.log, out, *all_calls).map_err(halt)?, out);
    Ok(Exit::Success)
}

/// Standard output is the application's.
fn show(summary: &Summary, out: &Path) {
    let (calls, steps) = (counted(summary.calls as usize, "call"), counted(summary.steps, "step"));
    let last =
        format!("{} has {steps} on {}, for {calls}", out.display(), counted(summary.threads, "thread"));
    for line in summary.warnings.iter().map(|warning| format!("warning: {warning}")).chain([last]) {
        _ = writeln!(std::io::stderr(), "{}", harmless(&line));
    }
}
