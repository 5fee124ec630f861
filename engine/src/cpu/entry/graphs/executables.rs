//! Making an executable graph, and changing what its later launches do.

use std::sync::{Arc, Mutex};

use super::nodes;
use crate::api::constants::{Constant, instantiate_flag, instantiate_result, update_result};
use crate::api::structs::{InstantiateParameters, UpdateInfo};
use crate::api::types::{Graph, GraphExec, GraphNode, Stream};
use crate::api::{Backend, Status};
use crate::cpu::entry::arguments::Accept;
use crate::cpu::result::{Result, require, unmodelled};
use crate::cpu::state::{ExecutableState, Runtime, Task};
use crate::effects::Call;
use crate::effects::graph::{Content, Defined, Executable, Instantiation, Mismatch, NodeId, Reason, Unfit};

const AUTO_FREE: u64 = instantiate_flag::AUTO_FREE_ON_LAUNCH.value(Backend::Cpu) as u64;
const USE_PRIORITY: u64 = instantiate_flag::USE_NODE_PRIORITY.value(Backend::Cpu) as u64;
/// These have no portable names.
const UPLOAD: u64 = 2;
const DEVICE_LAUNCH: u64 = 4;
const ATTRIBUTES_CHANGED: i32 = 8;

fn number(constant: Constant) -> i32 {
    constant.value(Backend::Cpu) as i32
}

fn handle_of(node: Option<NodeId>) -> GraphNode {
    node.map_or(GraphNode(0), GraphNode::from)
}

pub fn find(runtime: &Runtime, executable: GraphExec) -> Result<Arc<Mutex<ExecutableState>>> {
    runtime.executables.get(executable.0).or(Err(Status::INVALID_VALUE))
}

/// # Safety
/// The address in `how` must be null, or that of its type.
pub unsafe fn instantiate(
    runtime: &Runtime,
    executable: &mut GraphExec,
    graph: Graph,
    how: Instantiation,
) -> Result {
    let made = match how {
        Instantiation::Flags(flags) => make(runtime, graph, flags, false),
        Instantiation::Logged(error_node) => make(runtime, graph, 0, false).inspect_err(|&(_, node)| {
            // SAFETY: the caller promises it.
            if let Ok(error_node) = unsafe { <&mut GraphNode>::accept(error_node) } {
                *error_node = handle_of(node);
            }
        }),
        Instantiation::Parameters(parameters) => {
            // SAFETY: the same.
            make_with(runtime, graph, unsafe { Accept::accept(parameters) }?)
        }
    };
    *executable = made.map_err(|(status, _)| status)?;
    Ok(())
}

fn make_with(
    runtime: &Runtime,
    graph: Graph,
    parameters: &mut InstantiateParameters,
) -> std::result::Result<GraphExec, Unfit> {
    let uploaded = match parameters.flags & UPLOAD {
        0 => Ok(()),
        _ => runtime
            .uncaptured_queue(parameters.uploadStream)
            .and_then(|queue| runtime.captures.if_any(|all| all.graph_of(queue.facts)))
            .map(drop),
    };
    let made = uploaded
        .map_err(|status| (status, None))
        .and_then(|()| make(runtime, graph, parameters.flags & !UPLOAD, parameters.flags & UPLOAD != 0));
    parameters.errNode_out = handle_of(made.err().and_then(|(_, node)| node));
    parameters.result_out = number(match made {
        Ok(_) => instantiate_result::SUCCESS,
        Err((_, Some(_))) => instantiate_result::INVALID_STRUCTURE,
        Err((_, None)) => instantiate_result::ERROR,
    });
    made
}

fn make(runtime: &Runtime, graph: Graph, flags: u64, uploads: bool) -> std::result::Result<GraphExec, Unfit> {
    let refuse = |status| (status, None);
    match flags & !USE_PRIORITY {
        // With an upload it is work for a stream, which a capture elsewhere does not forbid.
        0 | AUTO_FREE if uploads => {}
        0 | AUTO_FREE => runtime.captures.permit_unsafe_call().map_err(refuse)?,
        DEVICE_LAUNCH => return Err(refuse(unmodelled("a graph that a kernel may launch"))),
        _ => return Err(refuse(Status::INVALID_VALUE)),
    }
    let graph = runtime.graphs.with(|graphs| Ok(Executable::new(graphs, graph.0))).map_err(refuse)??;
    let state = ExecutableState { graph, frees_on_launch: flags & AUTO_FREE != 0, latest: None };
    runtime.executables.insert(Mutex::new(state)).map(GraphExec).map_err(refuse)
}

pub fn destroy(runtime: &Runtime, executable: GraphExec) -> Result {
    find(runtime, executable)?;
    runtime.captures.permit_unsafe_call()?;
    runtime.executables.remove(executable.0).map(drop).or(Err(Status::INVALID_VALUE))
}

/// CUDA gives no other flag back.
pub fn flags(runtime: &Runtime, executable: GraphExec, flags: &mut u64) -> Result {
    *flags = if find(runtime, executable)?.lock()?.frees_on_launch { AUTO_FREE } else { 0 };
    Ok(())
}

/// The device has it already.
pub fn upload(runtime: &Runtime, executable: GraphExec, stream: Stream) -> Result {
    find(runtime, executable)?;
    runtime.uncaptured_queue(stream).map(drop)
}

/// # Safety
/// As for [`nodes::content`].
pub unsafe fn set_node(
    runtime: &Runtime,
    call: Call,
    executable: GraphExec,
    node: NodeId,
    defined: Defined,
) -> Result {
    let (executable, definition) = (find(runtime, executable)?, nodes::resolve(runtime, call, defined)?);
    let old = executable.lock()?.graph.content(node)?.clone();
    // SAFETY: the caller's promise is the same.
    match (unsafe { nodes::replacement(runtime, call, &old, definition) }?, old) {
        (Content::Work(new), Content::Work(old)) => {
            old.judge_update(&new).or(Err(Status::INVALID_VALUE))?;
            executable.lock()?.graph.set_work(node, new)
        }
        (Content::Child(child), _) => take_work(runtime, &executable, Some(node), Graph(child))?
            .or(Err(Status::GRAPH_EXEC_UPDATE_FAILURE)),
        _ => Ok(()),
    }
}

fn take_work(
    runtime: &Runtime,
    executable: &Mutex<ExecutableState>,
    child: Option<NodeId>,
    from: Graph,
) -> Result<std::result::Result<(), Mismatch>> {
    let mut snapshot = runtime.graphs.with(|graphs| graphs.snapshot(from.0))?;
    // The lock must be free by the time that the snapshot lets go of any user object.
    let outcome = executable.lock()?.graph.update(child, &mut snapshot, Task::judge_update);
    Ok(outcome)
}

pub fn update(
    runtime: &Runtime,
    executable: GraphExec,
    graph: Graph,
    information: Option<&mut UpdateInfo>,
) -> Result {
    let mismatch = take_work(runtime, &*find(runtime, executable)?, None, graph)?.err();
    if let Some(information) = information {
        *information = UpdateInfo {
            result: match mismatch.map(|it| it.reason) {
                None => number(update_result::SUCCESS),
                Some(Reason::Topology) => number(update_result::ERROR_TOPOLOGY_CHANGED),
                Some(Reason::NodeType) => number(update_result::ERROR_NODE_TYPE_CHANGED),
                Some(Reason::Parameters) => number(update_result::ERROR_PARAMETERS_CHANGED),
                Some(Reason::Attributes) => ATTRIBUTES_CHANGED,
            },
            errorNode: handle_of(mismatch.and_then(|it| it.node)),
            errorFromNode: handle_of(mismatch.and_then(|it| it.dependency)),
        };
    }
    require(mismatch.is_none(), Status::GRAPH_EXEC_UPDATE_FAILURE)
}

/// HIP's form.
pub fn update_with_two_outputs(
    runtime: &Runtime,
    executable: GraphExec,
    graph: Graph,
    node: Option<&mut GraphNode>,
    result: Option<&mut i32>,
) -> Result {
    let mut information = UpdateInfo { result: 0, errorNode: GraphNode(0), errorFromNode: GraphNode(0) };
    let outcome = update(runtime, executable, graph, Some(&mut information));
    if let Some(node) = node {
        *node = information.errorNode;
    }
    if let Some(result) = result {
        *result = information.result;
    }
    outcome
}

fn with_switch<T>(
    runtime: &Runtime,
    executable: GraphExec,
    node: NodeId,
    action: impl FnOnce(&mut Executable<Task>) -> Result<T>,
) -> Result<T> {
    let executable = find(runtime, executable)?;
    let graph = &mut executable.lock()?.graph;
    let has_switch =
        matches!(graph.content(node)?, Content::Work(Task::Kernel(..) | Task::Copy(..) | Task::Fill(_)));
    require(has_switch, Status::INVALID_VALUE)?;
    action(graph)
}

pub fn enable(runtime: &Runtime, executable: GraphExec, node: NodeId, is_enabled: bool) -> Result {
    with_switch(runtime, executable, node, |graph| graph.enable(node, is_enabled))
}

pub fn is_enabled(runtime: &Runtime, executable: GraphExec, node: GraphNode, is_enabled: &mut u32) -> Result {
    *is_enabled =
        with_switch(runtime, executable, node.into(), |graph| graph.is_enabled(node.into()))?.into();
    Ok(())
}
