//! The words that a `does` line may use besides numbers and its function's parameters.

use super::batches::Batch;
use super::bytes::Bytes;
use super::call::{Call, Items, StructAt};
use super::copies::{self, Copied, Copying, number};
use super::effect::{Dimensions, Form, Work};
pub use super::graph::words::*;
pub use super::launches::*;
use crate::api::Memory;
use crate::api::constants::direction;
use crate::api::structs::Position;
use crate::api::types::{DeviceSymbol, Pool};

pub fn synchronous() -> Form {
    Form::Synchronous
}

pub fn asynchronous() -> Form {
    Form::Asynchronous
}

pub fn current_device() -> Work {
    Work::Device
}

/// That of the stream's device.
pub fn current_pool() -> Option<Pool> {
    None
}

pub fn device_memory() -> &'static [Memory] {
    &[Memory::Device, Memory::Managed]
}

pub fn pinned_memory() -> &'static [Memory] {
    &[Memory::Pinned]
}

pub fn pageable_memory() -> &'static [Memory] {
    &[Memory::Pageable]
}

pub fn dimensions(x: u32, y: u32, z: u32) -> Dimensions {
    Dimensions::Given([x, y, z])
}

pub fn plain(to: Bytes, from: Bytes, direction: i32) -> Copied {
    Copied::Plain(Copying::new(to, from, direction))
}

pub fn host_to_device(to: Bytes, from: Bytes) -> Copied {
    plain(to, from, number(direction::HOST_TO_DEVICE))
}

pub fn device_to_host(to: Bytes, from: Bytes) -> Copied {
    plain(to, from, number(direction::DEVICE_TO_HOST))
}

pub fn device_to_device(to: Bytes, from: Bytes) -> Copied {
    plain(to, from, number(direction::DEVICE_TO_DEVICE))
}

pub fn between_devices(to: Bytes, to_device: i32, from: Bytes, from_device: i32) -> Copied {
    let direction = number(direction::DEVICE_TO_DEVICE);
    Copied::Plain(Copying { to, from, direction, devices: Some([to_device, from_device]) })
}

pub fn to_symbol(symbol: DeviceSymbol, offset: usize, from: Bytes, direction: i32) -> Copied {
    Copied::ToSymbol { symbol, offset, from, direction }
}

pub fn from_symbol(to: Bytes, symbol: DeviceSymbol, offset: usize, direction: i32) -> Copied {
    Copied::FromSymbol { to, symbol, offset, direction }
}

pub fn in_3d(copy: StructAt) -> Copied {
    Copied::Copy3D(copy)
}

pub fn between_devices_in_3d(copy: StructAt) -> Copied {
    Copied::PeerCopy3D(copy)
}

pub fn by_driver_in_2d(copy: StructAt) -> Copied {
    Copied::DriverCopy2D(copy)
}

pub fn by_driver_in_3d(copy: StructAt) -> Copied {
    Copied::DriverCopy3D(copy)
}

pub fn plain_batch(
    destinations: Items,
    sources: Items,
    sizes: Items,
    attributes: Items,
    firsts: Items,
) -> Batch {
    Batch::Plain { destinations, sources, sizes, attributes, firsts }
}

pub fn batch_in_3d(copies: Items, flags: u64) -> Batch {
    Batch::In3D { copies, flags }
}

/// The bytes of an extent at the start of pitched memory.
pub fn block(call: Call, memory: StructAt, extent: StructAt) -> Bytes {
    let Some((memory, extent)) = call.read(memory).zip(call.read(extent)) else { return Bytes::row(0, 0) };
    copies::block(memory, Position::ORIGIN, extent)
}
