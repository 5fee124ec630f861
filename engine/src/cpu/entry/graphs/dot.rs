//! Writes a graph in Graphviz's language: each node with its type, and each edge. The flags add nothing to that.

use std::ffi::CStr;

use crate::api::Status;
use crate::api::types::Graph;
use crate::cpu::result::Result;
use crate::cpu::state::{Runtime, Task};
use crate::effects::graph::{Content, GraphId, Graphs};

pub fn write(runtime: &Runtime, graph: Graph, path: &CStr, _flags: u32) -> Result {
    let text = runtime.graphs.with(|graphs| describe(graphs, graph.0))?;
    let path = path.to_str().or(Err(Status::OPERATING_SYSTEM))?;
    std::fs::write(path, text).or(Err(Status::OPERATING_SYSTEM))
}

fn describe(graphs: &Graphs<Task>, first: GraphId) -> Result<String> {
    let (mut text, mut listed, mut number) = ("digraph dot {\n".to_owned(), vec![first], 0);
    while let Some(&id) = listed.get(number) {
        let (graph, name) = (graphs.get(id)?, |index| format!("\"graph_{number}_node_{index}\""));
        text += &format!("subgraph cluster_{number} {{\nlabel=\"graph_{number}\"\n");
        for (index, content) in graph.nodes() {
            let label = match content {
                Content::Empty => "EMPTY".to_owned(),
                Content::Work(task) => label_of(task).to_owned(),
                &Content::Child(child) => {
                    listed.push(child);
                    format!("graph_{}", listed.len() - 1)
                }
            };
            text += &format!("{}[label=\"{index}\\n{label}\"];\n", name(index));
        }
        text.extend(graph.edges.all().map(|(from, to)| format!("{} -> {};\n", name(from), name(to))));
        text += "}\n";
        number += 1;
    }
    Ok(text + "}\n")
}

fn label_of(task: &Task) -> &'static str {
    match task {
        Task::Kernel(..) => "KERNEL",
        Task::Copy(..) => "MEMCPY",
        Task::Fill(_) => "MEMSET",
        Task::Host(_) => "HOST",
        Task::Words(..) => "BATCH_MEM_OP",
        Task::Record(..) => "EVENT_RECORD",
        Task::Wait(..) => "EVENT_WAIT",
        Task::Allocate(_) => "MEM_ALLOC",
        Task::Free(_) => "MEM_FREE",
    }
}
