//! The C++ that an export needs besides its steps. It gets only the pieces whose names it uses.

use std::collections::{BTreeSet, HashSet};

use crate::api::Backend;

struct Piece {
    file: &'static str,
    text: &'static str,
    /// What an export may call it by. No variable takes these names.
    names: &'static str,
    only_for: Option<Backend>,
}

macro_rules! pieces {
    ($($file:literal $($backend:ident)?: $names:literal,)*) => {&[$(Piece {
        file: $file,
        text: include_str!(concat!("support/", $file)),
        names: $names,
        only_for: *[$(Some(Backend::$backend),)? None].first().unwrap(),
    }),*]};
}

/// Each comes after those that it includes.
const PIECES: &[Piece] = pieces![
    "verdict.h": "ns us ms sec forever now sleep_for join_text print_line end_with fail hang_after call_limit make_call Returned",
    "arguments.h": "as output ignored Fields",
    "launches.h": "KernelArguments",
    "arithmetic.h": "align_up noise hex_text Wide align_up_wide",
    "data.h": "Elements whole hash_file",
    "threads.h": "wait_until Group Barrier Gate",
    "deferred.h": "closure run_closure run_stream_closure at_exit",
    "metrics.h": "Counter Histogram warm_from measured_until has_warmup",
    "thread_faults.h": "ThreadIds threads_except suspend_threads resume_threads kill_threads",
    "processes.h": "require_variable on_signal Child count_entries resident_bytes",
    "files.h": "count_or_status system_result file_status",
    "run_time_compiler.h": "",
    "hiprtc.h" Hip: "DeviceCode",
    "nvrtc.h" Cuda: "DeviceCode",
    "hip_registration.h" Hip: "fat_binary",
    "roctx.h" Hip: "roctxMarkA roctxRangePushA",
    "hip_file.h" Hip: "hipFileHandle_t hipFileDriverOpen hipFileDriverClose hipFileBufRegister hipFileBufDeregister",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    PIECES.iter().flat_map(|piece| piece.names.split_whitespace())
}

pub fn words(code: &str) -> HashSet<&str> {
    code.split(|character: char| !character.is_ascii_alphanumeric() && character != '_').collect()
}

/// The headers that the pieces include, and the pieces.
pub fn needed_by(code: &str, backend: Backend) -> (BTreeSet<&'static str>, String) {
    let (used, mut taken) = (words(code), Vec::<&Piece>::new());
    for piece in PIECES.iter().rev().filter(|piece| piece.only_for.is_none_or(|only| only == backend)) {
        let is_included =
            taken.iter().any(|later| later.text.contains(&format!("#include \"{}\"", piece.file)));
        if is_included
            || piece.file == PIECES[0].file
            || piece.names.split_whitespace().any(|name| used.contains(name))
        {
            taken.push(piece);
        }
    }
    let lines = taken.iter().flat_map(|piece| piece.text.lines());
    let headers = lines.filter_map(|line| line.strip_prefix("#include <")?.strip_suffix('>')).collect();
    let without_includes = |piece: &&Piece| {
        let lines = piece.text.lines().skip_while(|line| line.is_empty() || line.starts_with("#include"));
        lines.map(|line| format!("{line}\n")).collect::<String>()
    };
    (headers, taken.iter().rev().map(without_includes).collect::<Vec<_>>().join("\n"))
}
