//! How the cooperative and extended launches differ from a plain one. Its public functions are words for `does` lines.

use super::call::{Call, Items};
use super::effect::{Dimensions, Manner};
use crate::api::structs::{DriverLaunchConfig, LaunchConfig};
use crate::api::types::{Event, Stream};
use crate::api::{StructKind, Type};

pub fn usual() -> Manner {
    Manner::default()
}

pub fn cooperative() -> Manner {
    Manner { is_cooperative: true, ..Manner::default() }
}

pub fn between(start: Event, stop: Event, flags: u32) -> Manner {
    let events = [start, stop].map(|event| Some(event).filter(|event| event.0 != 0));
    Manner { events, is_unordered: flags != 0, ..Manner::default() }
}

pub fn counting_threads(start: Event, stop: Event, flags: u32) -> Manner {
    Manner { counts_threads: true, ..between(start, stop, flags) }
}

/// What the runtime's struct and the driver's both say.
#[derive(Default)]
struct Configuration {
    grid: [u32; 3],
    block: [u32; 3],
    shared: usize,
    stream: usize,
    attributes: Option<Items>,
}

/// That in a call's first argument. Without one, the launch has no threads.
fn configuration(call: Call) -> Configuration {
    let items = |address: usize, count: u32| Some(Items { address: address as u64, count: count as usize });
    let read = match call.function.description().parameters[0].kind.inner() {
        Some(Type::Struct(StructKind::LaunchConfig)) => {
            call.pointees.read(call.words[0]).map(|it: LaunchConfig| Configuration {
                grid: [it.gridDim.x, it.gridDim.y, it.gridDim.z],
                block: [it.blockDim.x, it.blockDim.y, it.blockDim.z],
                shared: it.dynamicSmemBytes,
                stream: it.stream.0,
                attributes: items(it.attrs.0, it.numAttrs),
            })
        }
        _ => call.pointees.read(call.words[0]).map(|it: DriverLaunchConfig| Configuration {
            grid: [it.gridDimX, it.gridDimY, it.gridDimZ],
            block: [it.blockDimX, it.blockDimY, it.blockDimZ],
            shared: it.sharedMemBytes as usize,
            stream: it.hStream.0,
            attributes: items(it.attrs.0, it.numAttrs),
        }),
    };
    read.unwrap_or_default()
}

pub fn grid_in(call: Call) -> Dimensions {
    Dimensions::Given(configuration(call).grid)
}

pub fn block_in(call: Call) -> Dimensions {
    Dimensions::Given(configuration(call).block)
}

pub fn shared_in(call: Call) -> usize {
    configuration(call).shared
}

pub fn stream_in(call: Call) -> Stream {
    Stream(configuration(call).stream)
}

pub fn attributes_in(call: Call) -> Manner {
    Manner { attributes: configuration(call).attributes, ..Manner::default() }
}
