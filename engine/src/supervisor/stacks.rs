//! The native stacks of a hung process, from `eu-stack` where it is installed.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::os;
use crate::outcome::NativeStack;
use crate::program::Program;

/// It has to stop each thread, which one inside a driver may never allow.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const DEEPEST: usize = 32;

/// Threads with the same frames share one stack. The scenario's own come first.
pub fn of_case(board: &Board, program: &Program) -> Vec<NativeStack> {
    let mut stacks: Vec<(bool, NativeStack)> = Vec::new();
    for process in board.processes() {
        let Some(pid) = process.pid().filter(|&pid| os::children::descends_from_this_process(pid)) else {
            continue;
        };
        for (thread_id, frames) in parse(&dump(pid).unwrap_or_default()) {
            let own = process.slot_of(thread_id).map(|slot| board.role(slot).name(program));
            let is_foreign = own.is_none();
            let mut name = own.unwrap_or_else(|| format!("runtime thread {thread_id}"));
            if process.index != 0 {
                name += &format!(" of PID {pid}");
            }
            match stacks.iter_mut().find(|(_, stack)| stack.frames == frames) {
                Some((_, stack)) => stack.threads.push(name),
                None => stacks.push((is_foreign, NativeStack { threads: vec![name], frames })),
            }
        }
    }
    stacks.sort_by_key(|(is_foreign, _)| *is_foreign);
    stacks.into_iter().map(|(_, stack)| stack).collect()
}

fn dump(pid: u32) -> std::io::Result<String> {
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new("eu-stack");
    command.args(["--module", "-n", &DEEPEST.to_string(), "-p", &pid.to_string()]);
    // It would otherwise fetch symbols over the network.
    command
        .env_remove("DEBUGINFOD_URLS")
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(Stdio::null());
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

/// Reads `TID 12:` lines, each followed by lines such as `#0  0x00007f… function - /path/library.so`.
fn parse(dump: &str) -> Vec<(u32, Vec<String>)> {
    let frame = |line: &str| {
        let (_, after_number) = line.strip_prefix('#')?.split_once(' ')?;
        let (address, rest) = after_number.trim_start().split_once(' ').unwrap_or((after_number.trim(), ""));
        let (function, module) = rest.rsplit_once("- ").unwrap_or((rest, ""));
        let function = Some(function.trim()).filter(|name| !name.is_empty()).unwrap_or(address);
        Some(format!("{function} ({})", module.rsplit('/').next().unwrap_or_default()))
    };
    let thread = |block: &str| {
        let (thread_id, frames) = block.split_once(':')?;
        Some((thread_id.parse().ok()?, frames.lines().filter_map(frame).collect()))
    };
    dump.split("\nTID ").skip(1).filter_map(thread).collect()
}
