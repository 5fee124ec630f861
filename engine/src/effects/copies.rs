//! What a copy moves, from whichever form its call gives that in.

use std::ops::Range;

use super::bytes::Bytes;
use super::call::{Call, StructAt};
use crate::api::constants::{Constant, direction, driver_memory_type};
use crate::api::structs::{Copy3D, DriverCopy2D, DriverCopy3D, Extent3D, PeerCopy3D, PitchedPtr, Position};
use crate::api::types::{Array, DeviceSymbol};
use crate::api::{Backend, Status};

/// Both ends of a copy, which have the same width, height and depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copying {
    pub to: Bytes,
    pub from: Bytes,
    pub direction: i32,
    /// Of a copy between devices, that of each end. Its synchronous form is ordered against their default streams.
    pub devices: Option<[i32; 2]>,
}

/// Why a call's arguments describe no bytes.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// CUDA refuses them.
    Status(Status),
    /// One end is an array, which has no address.
    Array,
    /// Any other form that nothing here has a model of, as a noun.
    Unmodelled(&'static str),
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        Self::Status(status)
    }
}

pub(super) type Result<T> = std::result::Result<T, Refusal>;

pub(super) fn require(condition: bool, otherwise: Status) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

pub(super) const fn number(constant: Constant) -> i32 {
    constant.value(Backend::Cpu) as i32
}

/// A copy as its call gives it.
#[derive(Clone, Copy, Debug)]
pub enum Copied {
    Plain(Copying),
    ToSymbol { symbol: DeviceSymbol, offset: usize, from: Bytes, direction: i32 },
    FromSymbol { to: Bytes, symbol: DeviceSymbol, offset: usize, direction: i32 },
    Copy3D(StructAt),
    PeerCopy3D(StructAt),
    DriverCopy2D(StructAt),
    DriverCopy3D(StructAt),
}

impl Copied {
    pub fn is_between_devices(self) -> bool {
        matches!(self, Self::Plain(Copying { devices: Some(_), .. }) | Self::PeerCopy3D(_))
    }

    /// `variable` gives the addresses of a registered variable.
    pub fn resolve(
        self,
        call: Call,
        variable: impl FnOnce(DeviceSymbol) -> std::result::Result<Range<usize>, Status>,
    ) -> Result<Copying> {
        let part = |symbol, offset: usize, width: usize, stated: i32, one_way| -> Result<Bytes> {
            let whole = variable(symbol)?;
            require(offset.saturating_add(width) <= whole.len(), Status::INVALID_VALUE)?;
            let directions = [one_way, direction::DEVICE_TO_DEVICE, direction::DEFAULT].map(number);
            require(directions.contains(&stated), Status::INVALID_MEMCPY_DIRECTION)?;
            Ok(Bytes::row(whole.start + offset, width))
        };
        match self {
            Self::Plain(copying) => Ok(copying),
            Self::ToSymbol { from: bytes, .. } | Self::FromSymbol { to: bytes, .. } if bytes.width == 0 => {
                Ok(Copying::nothing())
            }
            Self::ToSymbol { symbol, offset, from, direction } => {
                let to = part(symbol, offset, from.width, direction, direction::HOST_TO_DEVICE)?;
                Ok(Copying::new(to, from, direction))
            }
            Self::FromSymbol { to, symbol, offset, direction } => {
                let from = part(symbol, offset, to.width, direction, direction::DEVICE_TO_HOST)?;
                Ok(Copying::new(to, from, direction))
            }
            Self::Copy3D(at) => Copying::in_3d(&call.read(at).ok_or(Status::INVALID_VALUE)?),
            Self::PeerCopy3D(at) => {
                Copying::between_devices_in_3d(&call.read(at).ok_or(Status::INVALID_VALUE)?)
            }
            Self::DriverCopy2D(at) => Copying::by_driver_in_2d(&call.read(at).ok_or(Status::INVALID_VALUE)?),
            Self::DriverCopy3D(at) => Copying::by_driver_in_3d(&call.read(at).ok_or(Status::INVALID_VALUE)?),
        }
    }
}

impl Copying {
    pub fn new(to: Bytes, from: Bytes, direction: i32) -> Self {
        Self { to, from, direction, devices: None }
    }

    /// A copy of no bytes, whose other arguments CUDA does not look at.
    fn nothing() -> Self {
        Self::new(Bytes::row(0, 0), Bytes::row(0, 0), number(direction::DEFAULT))
    }

    pub fn in_3d(copy: &Copy3D) -> Result<Self> {
        let Extent3D { width, height, depth } = copy.extent;
        if is_empty(copy.extent) {
            return Ok(Self::nothing());
        }
        let end = |array: Array, memory: PitchedPtr, position| {
            require((array.0 == 0) != (memory.ptr == 0), Status::INVALID_VALUE)?;
            if array.0 != 0 {
                return Err(Refusal::Array);
            }
            require(height.max(depth) == 1 || width <= memory.pitch, Status::INVALID_PITCH_VALUE)?;
            require(depth == 1 || height <= memory.ysize, Status::INVALID_PITCH_VALUE)?;
            Ok(block(fitted(memory, position, copy.extent)?, position, copy.extent))
        };
        let from = end(copy.srcArray, copy.srcPtr, copy.srcPos)?;
        Ok(Self::new(end(copy.dstArray, copy.dstPtr, copy.dstPos)?, from, copy.kind))
    }

    pub fn between_devices_in_3d(copy: &PeerCopy3D) -> Result<Self> {
        let PeerCopy3D { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, .. } = *copy;
        let kind = number(direction::DEVICE_TO_DEVICE);
        let plain =
            Self::in_3d(&Copy3D { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, kind })?;
        Ok(Self { devices: Some([copy.dstDevice, copy.srcDevice]), ..plain })
    }

    pub fn by_driver_in_2d(copy: &DriverCopy2D) -> Result<Self> {
        let to = DriverEnd {
            memory_type: copy.dstMemoryType,
            array: copy.dstArray,
            addresses: [copy.dstHost, copy.dstDevice],
            position: Position { x: copy.dstXInBytes, y: copy.dstY, z: 0 },
            pitch: copy.dstPitch,
            height: 0,
        };
        let from = DriverEnd {
            memory_type: copy.srcMemoryType,
            array: copy.srcArray,
            addresses: [copy.srcHost, copy.srcDevice],
            position: Position { x: copy.srcXInBytes, y: copy.srcY, z: 0 },
            pitch: copy.srcPitch,
            height: 0,
        };
        Self::by_driver(to, from, Extent3D { width: copy.WidthInBytes, height: copy.Height, depth: 1 })
    }

    pub fn by_driver_in_3d(copy: &DriverCopy3D) -> Result<Self> {
        let to = DriverEnd {
            memory_type: copy.dstMemoryType,
            array: copy.dstArray,
            addresses: [copy.dstHost, copy.dstDevice],
            position: Position { x: copy.dstXInBytes, y: copy.dstY, z: copy.dstZ },
            pitch: copy.dstPitch,
            height: copy.dstHeight,
        };
        let from = DriverEnd {
            memory_type: copy.srcMemoryType,
            array: copy.srcArray,
            addresses: [copy.srcHost, copy.srcDevice],
            position: Position { x: copy.srcXInBytes, y: copy.srcY, z: copy.srcZ },
            pitch: copy.srcPitch,
            height: copy.srcHeight,
        };
        Self::by_driver(
            to,
            from,
            Extent3D { width: copy.WidthInBytes, height: copy.Height, depth: copy.Depth },
        )
    }

    fn by_driver(to: DriverEnd, from: DriverEnd, extent: Extent3D) -> Result<Self> {
        if is_empty(extent) {
            return Ok(Self::nothing());
        }
        let direction = match [&from, &to].map(|end| end.memory_type == DEVICE) {
            [true, true] => direction::DEVICE_TO_DEVICE,
            [true, false] => direction::DEVICE_TO_HOST,
            [false, true] => direction::HOST_TO_DEVICE,
            [false, false] => direction::DEFAULT,
        };
        Ok(Self::new(to.bytes(extent)?, from.bytes(extent)?, number(direction)))
    }
}

const HOST: i32 = number(driver_memory_type::HOST);
const DEVICE: i32 = number(driver_memory_type::DEVICE);
const ARRAY: i32 = number(driver_memory_type::ARRAY);
const UNIFIED: i32 = number(driver_memory_type::UNIFIED);

/// What the driver's structs say of one end.
struct DriverEnd {
    memory_type: i32,
    array: Array,
    /// On the host and on the device. The type says which counts.
    addresses: [usize; 2],
    position: Position,
    pitch: usize,
    height: usize,
}

impl DriverEnd {
    fn bytes(&self, extent: Extent3D) -> Result<Bytes> {
        let ptr = match self.memory_type {
            HOST => self.addresses[0],
            DEVICE | UNIFIED => self.addresses[1],
            ARRAY if self.array.0 != 0 => return Err(Refusal::Array),
            _ => return Err(Status::INVALID_VALUE.into()),
        };
        require(ptr != 0, Status::INVALID_VALUE)?;
        let memory = PitchedPtr { ptr, pitch: self.pitch, xsize: 0, ysize: self.height };
        Ok(block(fitted(memory, self.position, extent)?, self.position, extent))
    }
}

impl Position {
    pub(super) const ORIGIN: Self = Self { x: 0, y: 0, z: 0 };
}

fn is_empty(extent: Extent3D) -> bool {
    [extent.width, extent.height, extent.depth].contains(&0)
}

/// Checks that a copy stays within a row and within a layer. A pitch or a height of zero means just enough.
pub(super) fn fitted(memory: PitchedPtr, position: Position, extent: Extent3D) -> Result<PitchedPtr> {
    let fit = |given: usize, start: usize, length: usize| {
        let needed = start.saturating_add(length);
        require(given == 0 || given >= needed, Status::INVALID_VALUE).map(|()| given.max(needed))
    };
    Ok(PitchedPtr {
        pitch: fit(memory.pitch, position.x, extent.width)?,
        ysize: fit(memory.ysize, position.y, extent.height)?,
        ..memory
    })
}

/// The part of pitched memory that starts at a position.
pub fn block(memory: PitchedPtr, Position { x, y, z }: Position, extent: Extent3D) -> Bytes {
    let (pitch, layer_pitch) = (memory.pitch, memory.pitch.saturating_mul(memory.ysize));
    let offset = layer_pitch.saturating_mul(z).saturating_add(pitch.saturating_mul(y)).saturating_add(x);
    let Extent3D { width, height, depth } = extent;
    let address = memory.ptr.saturating_add(offset);
    Bytes { address, element: 1, width, height, depth, pitch, layer_height: Some(memory.ysize) }
}
