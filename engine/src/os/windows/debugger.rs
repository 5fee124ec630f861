//! Working under a debugger, which the runner does not start here.

pub const WHY_NO_DEBUGGER: Option<&str> =
    Some("it needs Linux; run the case with --live, and attach to its PID");

pub const DEBUGGER_SIGNAL: i32 = 0;

pub fn is_traced() -> bool {
    false
}

pub fn stop_in_debugger() {}

pub fn places_in_files(_pid: u32) -> impl Fn(u64) -> Option<(std::path::PathBuf, u64)> {
    |_| None
}
