//! Reads a location, and the access that one is given.

use crate::api::constants::{Constant, access_flag, location_type};
use crate::api::structs::Location;
use crate::api::{Backend, Release, Status};
use crate::cpu::memory::Access;
use crate::cpu::result::Result;

pub enum Place {
    /// Its index has not been checked.
    Device(i32),
    /// Or one of its NUMA nodes.
    Host,
}

pub fn place(location: Location) -> Result<Place> {
    let is_known = location_type::TYPE.member_with(location.r#type as u64, Release::CPU).is_some();
    match location.r#type as u32 {
        kind if kind == location_type::DEVICE.value(Backend::Cpu) => Ok(Place::Device(location.id)),
        1.. if is_known => Ok(Place::Host),
        _ => Err(Status::INVALID_VALUE),
    }
}

/// In the order of [`Access`].
const ACCESSES: [(Constant, Access); 3] = [
    (access_flag::NONE, Access::None),
    (access_flag::READ, Access::Read),
    (access_flag::READ_WRITE, Access::ReadWrite),
];

pub fn access(flags: i32) -> Result<Access> {
    let found = ACCESSES.into_iter().find(|(name, _)| name.value(Backend::Cpu) == flags as u32);
    Ok(found.ok_or(Status::INVALID_VALUE)?.1)
}

pub fn flags(access: Access) -> u32 {
    ACCESSES[access as usize].0.value(Backend::Cpu)
}
