//! The native stacks of a process that has hung or crashed, from `eu-stack` where it is installed.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::board::{Board, ProcessArea};
use crate::os;
use crate::outcome::NativeStack;
use crate::program::Program;

/// It has to stop each thread, which one inside a driver may never allow.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const DEEPEST: usize = 64;
/// Stands for each run of the engine's own frames, which say less than the thread's line does.
pub const ENGINE_FRAMES: &str = "(the runner)";

/// Threads with the same frames share one stack. The scenario's own come first.
pub fn of_case(board: &Board, program: &Program) -> Vec<NativeStack> {
    let mut stacks: Vec<(bool, NativeStack)> = Vec::new();
    for process in board.processes() {
        let Some(pid) = process.pid().filter(|&pid| os::children::descends_from_this_process(pid)) else {
            continue;
        };
        for (thread_id, frames) in parse(&dump(pid).unwrap_or_default()) {
            let is_foreign = process.slot_of(thread_id).is_none();
            let name = thread_name(board, program, process, thread_id);
            match stacks.iter_mut().find(|(_, stack)| stack.frames == frames) {
                Some((_, stack)) => stack.threads.push(name),
                None => stacks.push((is_foreign, NativeStack { threads: vec![name], frames })),
            }
        }
    }
    stacks.sort_by_key(|(is_foreign, _)| *is_foreign);
    stacks.into_iter().map(|(_, stack)| stack).collect()
}

/// The crashed thread's, from the frame that took the signal. The process must have stopped in its handler.
pub fn of_crash(board: &Board, program: &Program, process: ProcessArea) -> Option<NativeStack> {
    let threads = parse(&dump(process.pid()?).ok()?);
    let (thread_id, frames) = threads.into_iter().find(|&(id, _)| Some(id) == process.crashed_thread())?;
    // The handler's frames are the engine's, and the system's return from a signal follows them.
    let handler = frames.iter().position(|frame| frame == ENGINE_FRAMES)?;
    let frames = frames.get(handler + 2..)?.to_vec();
    Some(NativeStack { threads: vec![thread_name(board, program, process, thread_id)], frames })
}

fn thread_name(board: &Board, program: &Program, process: ProcessArea, thread_id: u32) -> String {
    let own = process.slot_of(thread_id).map(|slot| board.role(slot).name(program));
    let name = own.unwrap_or_else(|| format!("runtime thread {thread_id}"));
    match process.pid().filter(|_| process.index() != 0) {
        Some(pid) => format!("{name} of PID {pid}"),
        None => name,
    }
}

fn dump(pid: u32) -> std::io::Result<String> {
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new("eu-stack");
    command.args(["--module", "--build-id", "-n", &DEEPEST.to_string(), "-p", &pid.to_string()]);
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

/// Reads `TID 12:` lines, each followed by its frames.
fn parse(dump: &str) -> Vec<(u32, Vec<String>)> {
    let engine = std::env::current_exe().unwrap_or_default();
    let thread = |block: &str| {
        let (thread_id, frames) = block.split_once(':')?;
        let mut frames: Vec<_> = frames.split("\n#").filter_map(|text| frame(text, &engine)).collect();
        frames.dedup_by(|frame, previous| frame == ENGINE_FRAMES && frame == previous);
        Some((thread_id.parse().ok()?, frames))
    };
    dump.split("\nTID ").skip(1).filter_map(thread).collect()
}

/// Reads `0  0x7f… function - /path/library.so`, with `[build id]@base+offset` on the next line.
fn frame(text: &str, engine: &Path) -> Option<String> {
    let (first, second) = text.split_once('\n').unwrap_or((text, ""));
    let (_, from_address) = first.split_once(" 0x")?;
    let (address, rest) = from_address.split_once(' ').unwrap_or((from_address, ""));
    let (function, module) = rest.rsplit_once("- ").unwrap_or((rest, ""));
    let library = Path::new(module).file_name().unwrap_or_default().display();
    Some(match (function.trim(), second.trim().split_once('+')) {
        _ if Path::new(module) == engine => ENGINE_FRAMES.to_owned(),
        ("", Some((_, offset))) => format!("{library}+{offset}"),
        ("", None) => format!("0x{address} ({library})"),
        (function, _) => format!("{function} ({library})"),
    })
}
