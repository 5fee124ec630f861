//! The structs that a query of a copy node gives, whichever form the node was made from.

use crate::api::constants::{direction, driver_memory_type};
use crate::api::structs::{Copy3D, DriverCopy3D, Extent3D, PitchedPtr, Position};
use crate::api::types::Array;
use crate::effects::bytes::Bytes;
use crate::effects::copies::{Copying, number};

const HOST: i32 = number(driver_memory_type::HOST);
const DEVICE: i32 = number(driver_memory_type::DEVICE);
const UNIFIED: i32 = number(driver_memory_type::UNIFIED);

/// Each direction, with what the driver calls its source and its destination.
const DIRECTIONS: [(i32, [i32; 2]); 4] = [
    (number(direction::HOST_TO_HOST), [HOST, HOST]),
    (number(direction::HOST_TO_DEVICE), [HOST, DEVICE]),
    (number(direction::DEVICE_TO_HOST), [DEVICE, HOST]),
    (number(direction::DEVICE_TO_DEVICE), [DEVICE, DEVICE]),
];

pub fn of(Copying { to, from, direction, .. }: Copying) -> Copy3D {
    let pitched = |bytes: Bytes| {
        let ysize = bytes.layer_height.unwrap_or(0);
        PitchedPtr { ptr: bytes.address, pitch: bytes.pitch, xsize: 0, ysize }
    };
    let origin = Position { x: 0, y: 0, z: 0 };
    Copy3D {
        srcArray: Array(0),
        srcPos: origin,
        srcPtr: pitched(from),
        dstArray: Array(0),
        dstPos: origin,
        dstPtr: pitched(to),
        extent: Extent3D { width: to.width, height: to.height, depth: to.depth },
        kind: direction,
    }
}

pub fn from_driver(copy: &DriverCopy3D) -> Copy3D {
    let pitched = |memory_type, host, device, pitch, ysize| PitchedPtr {
        ptr: if memory_type == HOST { host } else { device },
        pitch,
        xsize: 0,
        ysize,
    };
    let known = DIRECTIONS.iter().find(|(_, types)| *types == [copy.srcMemoryType, copy.dstMemoryType]);
    Copy3D {
        srcArray: Array(0),
        srcPos: Position { x: copy.srcXInBytes, y: copy.srcY, z: copy.srcZ },
        srcPtr: pitched(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch, copy.srcHeight),
        dstArray: Array(0),
        dstPos: Position { x: copy.dstXInBytes, y: copy.dstY, z: copy.dstZ },
        dstPtr: pitched(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch, copy.dstHeight),
        extent: Extent3D { width: copy.WidthInBytes, height: copy.Height, depth: copy.Depth },
        kind: known.map_or(number(direction::DEFAULT), |&(direction, _)| direction),
    }
}

pub fn for_driver(copy: &Copy3D) -> DriverCopy3D {
    let known = DIRECTIONS.iter().find(|&&(direction, _)| direction == copy.kind);
    let [from, to] = known.map_or([UNIFIED; 2], |&(_, types)| types);
    let addresses = |memory_type, address| if memory_type == HOST { (address, 0) } else { (0, address) };
    let ((from_host, from_device), (to_host, to_device)) =
        (addresses(from, copy.srcPtr.ptr), addresses(to, copy.dstPtr.ptr));
    DriverCopy3D {
        srcXInBytes: copy.srcPos.x,
        srcY: copy.srcPos.y,
        srcZ: copy.srcPos.z,
        srcLOD: 0,
        srcMemoryType: from,
        srcHost: from_host,
        srcDevice: from_device,
        srcArray: Array(0),
        reserved0: 0,
        srcPitch: copy.srcPtr.pitch,
        srcHeight: copy.srcPtr.ysize,
        dstXInBytes: copy.dstPos.x,
        dstY: copy.dstPos.y,
        dstZ: copy.dstPos.z,
        dstLOD: 0,
        dstMemoryType: to,
        dstHost: to_host,
        dstDevice: to_device,
        dstArray: Array(0),
        reserved1: 0,
        dstPitch: copy.dstPtr.pitch,
        dstHeight: copy.dstPtr.ysize,
        WidthInBytes: copy.extent.width,
        Height: copy.extent.height,
        Depth: copy.extent.depth,
    }
}
