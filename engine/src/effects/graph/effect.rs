//! The kinds of effect that are about graphs. A line such as `does on_graph(add_node(…))` names a variant.

use super::definition::Defined;
use crate::api::types::{Graph, GraphExec, GraphNode, Stream};
use crate::effects::call::{Items, Output};

/// Destroying a graph, a node or an executable graph is an ordinary [`Destroy`](crate::effects::Effect::Destroy).
#[derive(Clone, Copy, Debug)]
pub enum OnGraph {
    Create {
        graph: Output,
    },
    Clone {
        clone: Output,
        original: Graph,
    },
    AddNode {
        node: Output,
        graph: Graph,
        dependencies: Dependencies,
        defined: Defined,
    },
    SetNode {
        node: GraphNode,
        defined: Defined,
    },
    /// Each of `from` gets an edge to the node at its position in `to`.
    AddEdges {
        graph: Graph,
        from: Dependencies,
        to: Items,
    },
    RemoveEdges {
        graph: Graph,
        from: Dependencies,
        to: Items,
    },
    /// Gives a struct that points at what the node holds, and that may define another node.
    ReadNode {
        node: GraphNode,
        parameters: Output,
    },
    ReadType {
        node: GraphNode,
        node_type: Output,
    },
    /// Gives the graph that a node holds.
    FindChild {
        node: GraphNode,
        child: Output,
    },

    /// Without a graph to capture into, it makes one.
    BeginCapture {
        stream: Stream,
        into: Option<Graph>,
        dependencies: Dependencies,
        mode: i32,
    },
    EndCapture {
        stream: Stream,
        graph: Output,
    },
    /// Gives the graph that a stream's work is captured into.
    FindCapture {
        stream: Stream,
        graph: Output,
    },
    /// Says which nodes a stream's next captured work depends on.
    DirectCapture {
        stream: Stream,
        dependencies: Dependencies,
        flags: u32,
    },

    Instantiate {
        executable: Output,
        graph: Graph,
        how: Instantiation,
    },
    Launch {
        executable: GraphExec,
        stream: Stream,
    },
    SetInExecutable {
        executable: GraphExec,
        node: GraphNode,
        defined: Defined,
    },
    Enable {
        executable: GraphExec,
        node: GraphNode,
        is_enabled: u32,
    },
    Update {
        executable: GraphExec,
        graph: Graph,
    },
}

/// A list of nodes that edges start at.
#[derive(Clone, Copy, Debug)]
pub struct Dependencies {
    pub nodes: Items,
    /// An `EdgeData` for each. With a null address, all edges are plain ones.
    pub data: Items,
}

#[derive(Clone, Copy, Debug)]
pub enum Instantiation {
    Flags(u64),
    /// With no flags. A failure names its node there.
    Logged(Output),
    /// Its `InstantiateParameters` give the flags, and take the result.
    Parameters(Output),
}

impl OnGraph {
    pub fn stream(self) -> Option<Stream> {
        match self {
            Self::BeginCapture { stream, .. }
            | Self::EndCapture { stream, .. }
            | Self::FindCapture { stream, .. }
            | Self::DirectCapture { stream, .. }
            | Self::Launch { stream, .. } => Some(stream),
            _ => None,
        }
    }

    pub fn defined(self) -> Option<Defined> {
        match self {
            Self::AddNode { defined, .. }
            | Self::SetNode { defined, .. }
            | Self::SetInExecutable { defined, .. } => Some(defined),
            _ => None,
        }
    }

    /// Where it writes the handle of what it has made.
    pub fn created(self) -> Option<Output> {
        match self {
            Self::Create { graph: output }
            | Self::Clone { clone: output, .. }
            | Self::AddNode { node: output, .. }
            | Self::EndCapture { graph: output, .. }
            | Self::Instantiate { executable: output, .. } => Some(output),
            _ => None,
        }
    }
}
