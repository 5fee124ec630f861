//! Every limit on what a scenario may ask for. Each refusal names its limit.

pub const FILE_BYTES: u64 = 64 << 20;
/// Counted with aliases expanded.
pub const YAML_NODES: u64 = 10_000_000;
pub const YAML_DEPTH: usize = 128;
/// Counted with routines and `over` lists expanded.
pub const STEPS: usize = 2_000_000;
pub const ROUTINE_DEPTH: usize = 32;
pub const INCLUDE_DEPTH: usize = 32;
pub const EXPRESSION_DEPTH: usize = 128;
/// Counted before the matrix is expanded.
pub const CASES: u64 = 1_000_000;
pub const THREADS: u32 = 16_384;
/// Counted over the whole case, the first one and those that have ended included.
pub const PROCESSES: u32 = 256;
pub const IPC_HANDLES: u32 = 65_536;
/// The values that one thread can hold, which bounds its arrays.
pub const SLOTS: u32 = 1 << 22;
/// Of an array that a step makes without saying how long it is.
pub const IMPLIED_LENGTH: u32 = 1024;
/// The different texts that a runtime gives one process.
pub const FOUND_TEXTS: usize = 4096;
pub const KERNEL_ARGUMENTS: usize = 64;
/// In a struct that a scenario lays out for a kernel. Runtimes take far less, which a scenario may test.
pub const KERNEL_STRUCT_BYTES: u32 = 1 << 20;
/// Kept from each end of a case's output.
pub const OUTPUT_BYTES: usize = 1 << 20;
/// In one `bytes` argument of a `call`.
pub const C_BYTES: u32 = 1 << 16;
/// In one process, for `races`.
pub const RECORDED_STEPS: u64 = STEPS as u64;
/// The same for each candidate of `shrink`, beyond as many as it spells out. A long loop must not make each one slow.
pub const RECORDED_REPEATS: u64 = 100_000;
/// In one run of a case, for `--observe`. A step counts once for each thread that runs it.
pub const OBSERVED_STEPS: usize = 100_000;
/// Of those steps' distinct answers.
pub const OBSERVED_BYTES: usize = 32 << 20;
/// Of a refused file's faults, or of its warnings, on the terminal.
pub const SHOWN_FAULTS: usize = 50;
