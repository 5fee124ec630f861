//! The attributes of a kernel node. They are checked and kept. Only being cooperative changes how the kernel runs.

use std::collections::BTreeMap;

use super::node_parameters::task_of;
use crate::api::constants::{access_property, launch_attribute, sync_domain};
use crate::api::structs::{AttributeValue, SyncDomainMap};
use crate::api::types::GraphNode;
use crate::api::{Backend, Status};
use crate::cpu::entry::streams::{GREATEST_PRIORITY, LEAST_PRIORITY};
use crate::cpu::result::{Result, require, require_one_of, unmodelled};
use crate::cpu::state::{COOPERATIVE, Runtime, Task};
use crate::effects::graph::Content;

const WINDOW: i32 = launch_attribute::ACCESS_POLICY_WINDOW.value(Backend::Cpu) as i32;

const PRIORITY: i32 = launch_attribute::PRIORITY.value(Backend::Cpu) as i32;
const DOMAIN_MAP: i32 = launch_attribute::MEM_SYNC_DOMAIN_MAP.value(Backend::Cpu) as i32;
const DOMAIN: i32 = launch_attribute::MEM_SYNC_DOMAIN.value(Backend::Cpu) as i32;
/// Those of clusters, of updates from the device, of the shared memory's share and of NVLink.
const ONLY_CUDAS: [i32; 5] = [4, 5, 13, 14, 16];
/// As many as a Hopper GPU has.
const DOMAINS: u8 = 4;

fn require_known(attribute: i32) -> Result {
    match attribute {
        WINDOW | COOPERATIVE | PRIORITY | DOMAIN_MAP | DOMAIN => Ok(()),
        _ if ONLY_CUDAS.contains(&attribute) => Err(unmodelled("this attribute")),
        _ => Err(Status::INVALID_VALUE),
    }
}

fn attributes_of(runtime: &Runtime, node: GraphNode) -> Result<BTreeMap<i32, AttributeValue>> {
    let Task::Kernel(.., attributes) = task_of(runtime, node)? else { return Err(Status::INVALID_VALUE) };
    Ok(attributes)
}

fn change(
    runtime: &Runtime,
    node: GraphNode,
    change: impl FnOnce(&mut BTreeMap<i32, AttributeValue>),
) -> Result {
    let mut task = task_of(runtime, node)?;
    let Task::Kernel(.., attributes) = &mut task else { return Err(Status::INVALID_VALUE) };
    change(attributes);
    runtime.graphs.with(|graphs| graphs.set_node(node.into(), Content::Work(task)))
}

pub fn get(runtime: &Runtime, node: GraphNode, attribute: i32, value: &mut AttributeValue) -> Result {
    let attributes = attributes_of(runtime, node)?;
    require_known(attribute)?;
    let mut usual = AttributeValue { pad: [0; 64] };
    if attribute == DOMAIN_MAP {
        usual.memSyncDomainMap = SyncDomainMap { default_: 0, remote: 1 };
    }
    *value = attributes.get(&attribute).copied().unwrap_or(usual);
    Ok(())
}

pub fn set(runtime: &Runtime, node: GraphNode, attribute: i32, value: &AttributeValue) -> Result {
    require_known(attribute)?;
    let mut value = *value;
    match attribute {
        PRIORITY => value.priority = value.priority().clamp(GREATEST_PRIORITY, LEAST_PRIORITY),
        WINDOW => {
            let window = value.accessPolicyWindow();
            require((0.0..=1.0).contains(&window.hitRatio), Status::INVALID_VALUE)?;
            let persists = window.missProp as u32 == access_property::PERSISTING.value(Backend::Cpu);
            require(!persists, Status::INVALID_VALUE)?;
        }
        DOMAIN => require_one_of(value.memSyncDomain() as u32, sync_domain::ALL, Status::INVALID_VALUE)?,
        DOMAIN_MAP => {
            let map = value.memSyncDomainMap();
            require(map.default_.max(map.remote) < DOMAINS, Status::INVALID_VALUE)?;
        }
        _ => {}
    }
    change(runtime, node, |attributes| _ = attributes.insert(attribute, value))
}

/// CUDA takes the destination first, and HIP the source.
pub fn copy(runtime: &Runtime, to: GraphNode, from: GraphNode) -> Result {
    let copied = attributes_of(runtime, from)?;
    change(runtime, to, |attributes| *attributes = copied)
}
