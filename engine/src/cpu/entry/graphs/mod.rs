//! Graphs. Their structure and its rules are in [`effects::graph`](crate::effects::graph).

pub mod capture;
pub mod dot;
mod editing;
pub mod executables;
mod launch;
pub mod node_attributes;
pub mod node_memory;
pub mod node_parameters;
mod nodes;
pub mod queries;
pub mod user_objects;

use super::arguments::Accept;
use crate::api::types::Graph;
use crate::api::{Function, Status};
use crate::cpu::result::Result;
use crate::cpu::state::Runtime;
use crate::effects::Call;
use crate::effects::graph::OnGraph;
pub use editing::{destroy, destroy_node};

/// Whether the effect says all that a function does.
pub fn is_known(effect: OnGraph) -> bool {
    use OnGraph::*;
    !matches!(effect, ReadNode { .. } | FindCapture { .. } | Update { .. })
}

/// # Safety
/// Each address in the call must be null, or what the function's description says.
pub unsafe fn carry_out(runtime: &Runtime, call: Call, effect: OnGraph) -> Result {
    // SAFETY: that is all that accepting an output, or making a node's task, assumes.
    unsafe {
        match effect {
            OnGraph::Create { graph } => {
                let graph: &mut Graph = Accept::accept(graph)?;
                runtime.graphs.with(|graphs| Ok(graphs.create())).map(|made| *graph = Graph(made))
            }
            OnGraph::Clone { clone, original } => {
                let clone: &mut Graph = Accept::accept(clone)?;
                runtime.graphs.with(|graphs| graphs.clone_graph(original.0)).map(|made| *clone = Graph(made))
            }
            OnGraph::AddNode { node, graph, dependencies, defined } => {
                editing::add_node(runtime, call, Accept::accept(node)?, graph, dependencies, defined)
            }
            OnGraph::SetNode { node, defined } => editing::set_node(runtime, call, node.into(), defined),
            OnGraph::AddEdges { graph, from, to } => {
                editing::change_edges(runtime, call, graph, (from, to), |all, id, ends| {
                    all.add_edge(id, ends)
                })
            }
            OnGraph::RemoveEdges { graph, from, to } => {
                editing::change_edges(runtime, call, graph, (from, to), |all, id, ends| {
                    all.remove_edge(id, ends)
                })
            }
            OnGraph::ReadType { node, node_type } => {
                let is_driver = call.function != Function::GraphNodeGetType;
                queries::node_type(runtime, node, Accept::accept(node_type)?, is_driver)
            }
            OnGraph::FindChild { node, child } => queries::child(runtime, node, Accept::accept(child)?),

            OnGraph::BeginCapture { stream, into, dependencies, mode } => {
                capture::begin(runtime, stream, into, &editing::read_nodes(call, dependencies)?, mode)
            }
            OnGraph::EndCapture { stream, graph } => {
                capture::end(runtime, stream, Accept::accept(graph).ok())
            }
            OnGraph::DirectCapture { stream, dependencies, flags } => {
                capture::direct(runtime, stream, &editing::read_nodes(call, dependencies)?, flags)
            }

            OnGraph::Instantiate { executable, graph, how } => {
                executables::instantiate(runtime, Accept::accept(executable)?, graph, how)
            }
            OnGraph::Launch { executable, stream } => launch::launch(runtime, executable, stream),
            OnGraph::SetInExecutable { executable, node, defined } => {
                executables::set_node(runtime, call, executable, node.into(), defined)
            }
            OnGraph::Enable { executable, node, is_enabled } => {
                executables::enable(runtime, executable, node.into(), is_enabled != 0)
            }
            OnGraph::ReadNode { .. } | OnGraph::FindCapture { .. } | OnGraph::Update { .. } => {
                Err(Status::NOT_SUPPORTED)
            }
        }
    }
}
