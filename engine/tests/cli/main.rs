//! Tests of the real binary. Those that need a POSIX shell, signals or the Linux loader are left out on Windows.

#[cfg(unix)]
mod allocation;
#[cfg(unix)]
mod any_function;
mod as_saved;
#[cfg(unix)]
mod bisect;
mod commands;
mod compare;
mod compare_steps;
mod compilation;
#[cfg(unix)]
mod debugging;
#[cfg(unix)]
mod discovery;
mod explore;
#[cfg(unix)]
mod export;
#[cfg(unix)]
mod fault_table;
mod faulty_runtime;
#[cfg(unix)]
mod files;
mod functions;
#[cfg(unix)]
mod fuzz;
mod github;
mod golden;
mod gpus;
mod graphs;
mod hints;
#[cfg(unix)]
mod installations;
#[cfg(unix)]
mod junit;
mod kernel_language;
mod kernel_structs;
mod known_lists;
mod layers;
#[cfg(unix)]
mod limits;
mod manual;
mod merge;
mod observe;
#[cfg(unix)]
mod other_tools;
mod outputs;
#[cfg(unix)]
mod processes;
mod races;
#[cfg(unix)]
mod real_runs;
#[cfg(unix)]
mod record;
#[cfg(unix)]
mod release;
mod reports;
#[cfg(unix)]
mod retries;
#[cfg(unix)]
mod scratch;
mod selection;
mod sharing;
mod shipped;
mod shrink;
#[cfg(unix)]
mod simulate;
#[cfg(unix)]
mod simulated_device;
mod starting;
mod statuses;
mod stored_formats;
mod strays;
mod support;
#[cfg(unix)]
mod terminal;
mod test_libraries;
mod thread_faults;
mod trace;
mod warnings;
#[cfg(unix)]
mod watched;
#[cfg(windows)]
mod windows;
