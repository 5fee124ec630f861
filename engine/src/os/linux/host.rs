//! The machine's own name, and how its users write a command.

/// Empty if the system does not say.
pub fn host_name() -> String {
    std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default().trim_end().to_owned()
}

/// Nothing if a quote is not closed.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}
