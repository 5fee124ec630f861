//! The words that a `does` line may use for a graph.

use super::definition::Defined;
use super::effect::{Dependencies, Instantiation};
use crate::api::types::{Event, Graph};
use crate::effects::call::{Items, Output, StructAt};
use crate::effects::copies::Copied;

const NO_ITEMS: Items = Items { address: 0, count: 0 };

pub fn edges(nodes: Items, data: Items) -> Dependencies {
    Dependencies { nodes, data }
}

pub fn plain_edges(nodes: Items) -> Dependencies {
    edges(nodes, NO_ITEMS)
}

pub fn no_edges() -> Dependencies {
    plain_edges(NO_ITEMS)
}

pub fn new_graph() -> Option<Graph> {
    None
}

pub fn with_flags(flags: u64) -> Instantiation {
    Instantiation::Flags(flags)
}

pub fn with_log(error_node: Output) -> Instantiation {
    Instantiation::Logged(error_node)
}

pub fn with_parameters(parameters: Output) -> Instantiation {
    Instantiation::Parameters(parameters)
}

/// A struct that the call also writes to.
pub fn exchanged(output: Output) -> StructAt {
    StructAt(output.address as u64)
}

pub fn empty_node() -> Defined {
    Defined::Empty
}

macro_rules! nodes {
    ($($word:ident($given:ty) => $variant:ident,)*) => {$(
        pub fn $word(given: $given) -> Defined {
            Defined::$variant(given)
        }
    )*};
}

nodes! {
    kernel_node(StructAt) => Kernel,
    driver_kernel_node(StructAt) => DriverKernel,
    copy_node(Copied) => Copy,
    fill_node(StructAt) => Fill,
    host_node(StructAt) => Host,
    child_node(Graph) => Child,
    record_node(Event) => Record,
    wait_node(Event) => Wait,
    allocation_node(StructAt) => Allocate,
    free_node(usize) => Free,
    words_node(StructAt) => Words,
    any_node(StructAt) => Any,
    driver_any_node(StructAt) => DriverAny,
}
