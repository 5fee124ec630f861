//! Reads a process's stacks from outside, with `eu-stack` from elfutils or else with gdb.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::os;

/// A tool has to stop each thread, which one inside a driver may never allow.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const DEEPEST: usize = 64;
/// Stands for each run of the engine's own frames, which say less than the thread's line does.
pub const ENGINE_FRAMES: &str = "(the runner)";

#[derive(Clone, Copy)]
enum Tool {
    EuStack,
    Gdb,
}

static INSTALLED: LazyLock<Option<Tool>> = LazyLock::new(|| {
    let is_there = |tool: &Tool| os::find_program(Path::new(tool.program())).is_some();
    [Tool::EuStack, Tool::Gdb].into_iter().find(|tool| os::WHY_NO_DEBUGGER.is_none() && is_there(tool))
});

pub fn is_installed() -> bool {
    INSTALLED.is_some()
}

/// Each thread's OS id and frames, innermost first.
pub fn read(pid: u32) -> Vec<(u32, Vec<String>)> {
    let Some(tool) = *INSTALLED else { return Vec::new() };
    let dump = output_of(tool.command(pid)).unwrap_or_default();
    let (place_of, engine) = (os::places_in_files(pid), std::env::current_exe().unwrap_or_default());
    let describe = |(address, function): (u64, Option<&str>)| {
        let Some((path, offset)) = place_of(address) else {
            return function.map_or_else(|| format!("{address:#x}"), str::to_owned);
        };
        let library = path.file_name().unwrap_or_default().display();
        match function {
            _ if path == engine => ENGINE_FRAMES.to_owned(),
            Some(function) => format!("{function} ({library})"),
            None => format!("{library}+{offset:#x}"),
        }
    };
    let thread = |block: &str| {
        let (heading, lines) = block.split_once('\n')?;
        let mut frames = Vec::from_iter(lines.lines().filter_map(|line| tool.frame(line)).map(describe));
        frames.dedup_by(|frame, previous| frame == ENGINE_FRAMES && frame == previous);
        Some((tool.thread_id(heading)?, frames))
    };
    dump.split(tool.thread_separator()).skip(1).filter_map(thread).collect()
}

impl Tool {
    fn program(self) -> &'static str {
        match self {
            Self::EuStack => "eu-stack",
            Self::Gdb => "gdb",
        }
    }

    fn command(self, pid: u32) -> Command {
        let mut command = Command::new(self.program());
        match self {
            Self::EuStack => command.args(["-n", &DEEPEST.to_string()]),
            Self::Gdb => command
                .args(["-nx", "-batch", "-ex", "set print frame-info location-and-address"])
                .args(["-ex", "set print frame-arguments presence", "-ex"])
                .arg(format!("thread apply all -ascending backtrace {DEEPEST}")),
        };
        // Either would otherwise fetch symbols over the network.
        command.args(["-p", &pid.to_string()]).env_remove("DEBUGINFOD_URLS");
        command
    }

    fn thread_separator(self) -> &'static str {
        match self {
            Self::EuStack => "\nTID ",
            Self::Gdb => "\nThread ",
        }
    }

    /// From what follows the separator: `12:`, or gdb's `1 (Thread 0x7f… (LWP 12) "name"):`.
    fn thread_id(self, heading: &str) -> Option<u32> {
        let from_id = heading.split_once("LWP ").map_or(heading, |(_, rest)| rest);
        from_id.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    }

    /// The address and the function in `#0  0x7f… function`, or in gdb's `#0  0x7f… in function (...) at file:1`.
    fn frame(self, line: &str) -> Option<(u64, Option<&str>)> {
        let after_number = line.strip_prefix('#')?.split_once(' ')?.1.trim();
        let Some(from_address) = after_number.strip_prefix("0x") else {
            // gdb's `<signal handler called>`
            return Some((0, Some(after_number)));
        };
        let (address, rest) = from_address.split_once(' ').unwrap_or((from_address, ""));
        let function = match self {
            Self::EuStack => rest.trim(),
            Self::Gdb => rest.strip_prefix("in ")?.rsplit_once(" (")?.0,
        };
        // gdb ends the stack of a kernel's fiber with a frame at zero.
        let address =
            u64::from_str_radix(address, 16).ok().filter(|&it| it != 0 || line.starts_with("#0 "))?;
        Some((address, Some(function).filter(|it| !matches!(*it, "" | "??"))))
    }
}

fn output_of(mut command: Command) -> std::io::Result<String> {
    let mut output = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null());
    let mut tool = os::children::tied_to_this_thread(&mut command).spawn()?;
    let started = Instant::now();
    while tool.try_wait()?.is_none() {
        if started.elapsed() > TIME_LIMIT {
            tool.kill()?;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let mut bytes = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut bytes))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
