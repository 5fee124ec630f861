//! A generated program, before it is laid out as a scenario.

use serde::{Deserialize, Serialize};

use super::seen::Answer;
use crate::api::Function;
use crate::tree::{Step, Value};

/// The built-in kernels that programs launch. The others work on floats, whose NaNs differ between devices.
pub const KERNELS: [&str; 4] = ["set", "bump", "delay", "empty"];
/// Pageable memory that every program may use.
pub const PAGEABLE: [&str; 2] = ["pageable1", "pageable2"];
pub const PAGEABLE_BYTES: usize = 4096;
/// Pageable memory that a buffer is copied to, so that the host can check it.
pub const SEEN: &str = "seen";
pub const LARGEST_BUFFER: usize = 256 << 10;
pub const GATE: &str = "gate";

#[derive(Serialize, Deserialize)]
pub struct Draft {
    /// With the seed, it decides the program's choices.
    pub number: u64,
    /// In an order in which they may run.
    pub lines: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    /// The number of a thread other than the main one.
    pub thread: Option<u32>,
    pub deed: Deed,
}

#[derive(Serialize, Deserialize)]
pub enum Deed {
    Call(Call),
    /// A step that is not judged, such as a `fill`.
    Plain(Step),
    Hold(Step),
    Check(Check),
    /// Gives work that lacks an order the time to overtake a gate.
    Pause,
    Start(u32),
    Join(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub function: Function,
    pub step: Step,
    /// The key, the name and the options of a declaration that makes the same, if there is one.
    pub declaration: Option<(String, String, Value)>,
    pub times: u32,
    /// What `cpu` gave. All later lines count on its having succeeded, or failed, wherever they run.
    pub answer: Answer,
    /// Whether a capture was open, which an error may spoil.
    pub is_during_a_capture: bool,
    /// Whether it is unsafe or useless to go on once it has failed.
    pub is_vital: bool,
    /// What is special about its arguments and the moment, such as `legacy stream`.
    pub states: Vec<String>,
    /// The parameter and the name of each output that every runtime should agree on.
    pub outputs: Vec<(String, String)>,
}

/// What the host must find in a buffer.
#[derive(Serialize, Deserialize)]
pub struct Check {
    pub buffer: String,
    pub size: usize,
    pub answer: Answer,
    /// `check` steps that cover those bytes.
    pub pieces: Vec<Step>,
}

impl Call {
    pub fn reads_the_last_error(&self) -> bool {
        self.function.description().reports.is_the_last_error()
    }
}

impl Draft {
    pub fn call(&self, line: usize) -> Option<&Call> {
        match &self.lines[line].deed {
            Deed::Call(call) => Some(call),
            _ => None,
        }
    }
}
