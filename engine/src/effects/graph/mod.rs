//! Graphs: their nodes and edges, their copies, and the executable graphs that are made from them.
//!
//! Nothing here knows what a node's [`Work`] is. For `cpu` it is a command, and for `races` the bytes that it touches.

mod definition;
mod edges;
mod effect;
mod executable;
mod order;
mod pairing;
pub mod stated_copy;
mod store;
mod structure;
pub(super) mod words;

pub use definition::{Defined, Definition, KernelDefinition, WORDS_TYPE};
pub use effect::{Dependencies, Instantiation, OnGraph};
pub use executable::{Executable, Unfit};
pub use order::Order;
pub use pairing::{Mismatch, Reason};
pub use store::Graphs;
pub use structure::{Content, Graph, GraphId, NodeId, Work};

use crate::api::Status;

type Result<T = ()> = std::result::Result<T, Status>;

fn require(condition: bool, otherwise: Status) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}
