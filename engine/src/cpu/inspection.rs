//! What an executable graph would do if it were launched now.

use super::execution::Command;
use super::state::{Runtime, Task};
use crate::api::Function;
use crate::api::types::GraphExec;
use crate::effects::Bytes;

pub struct NodeSummary {
    /// Positions in the same list, each before this node's.
    pub dependencies: Vec<usize>,
    pub work: NodeWork,
}

pub enum NodeWork {
    /// It touches no bytes that the device knows of.
    Other,
    Copy {
        to: Bytes,
        from: Bytes,
    },
    Fill(Bytes),
    Kernel {
        name: String,
        arguments: Vec<u64>,
    },
}

/// Nothing unless the handle is live.
pub fn nodes_of(executable: GraphExec) -> Option<Vec<NodeSummary>> {
    let runtime = Runtime::admit(Function::GraphLaunch.description()).ok()?;
    let executable = runtime.executables.get(executable.0).ok()?;
    let graph = &executable.lock().ok()?.graph;
    let nodes = graph.order.steps.iter().zip(graph.work());
    let summary = nodes.map(|(step, task)| NodeSummary {
        dependencies: step.dependencies.clone(),
        work: match task {
            Some(
                Task::Kernel(command, ..)
                | Task::Copy(command, _)
                | Task::Fill(command)
                | Task::Words(command, _),
            ) => work_of(command),
            _ => NodeWork::Other,
        },
    });
    Some(summary.collect())
}

fn work_of(command: &Command) -> NodeWork {
    match command {
        Command::Copy { to, from, .. } => NodeWork::Copy { to: to.bytes, from: from.bytes },
        Command::Fill { to, .. } => NodeWork::Fill(to.bytes),
        Command::Store(word, _) => NodeWork::Fill(word.bytes()),
        Command::Launch(launch, _) => {
            let entry = launch.code.entry();
            let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            NodeWork::Kernel {
                name: entry.name.to_string_lossy().into_owned(),
                arguments: entry
                    .parameters
                    .iter()
                    .map(|place| word(&launch.arguments[place.clone()]))
                    .collect(),
            }
        }
        _ => NodeWork::Other,
    }
}
