//! Virtual memory: which memory a handle stands for, and where that is mapped.
//!
//! The memory is a buffer that never ends. A handle, a reservation and a mapping each have a life of their own.

use std::collections::{BTreeMap, HashMap};

use super::objects::{Details, Objects};
use crate::api::Memory;
use crate::api::types::{HandleKind, PhysicalMemory};
use crate::effects::{Output, Size, VirtualMemory};
use crate::races::script::{Facts, Home, Manner, Object, Touch};

#[derive(Default)]
pub struct Mappings {
    /// By their process and their start.
    reservations: BTreeMap<(u32, u64), Object>,
    /// Of each handle, its memory and how often it has yet to be released.
    handles: HashMap<Object, (Object, usize)>,
    /// The memory that each descriptor was last exported for. A process inherits descriptors by their numbers.
    descriptors: HashMap<u64, Object>,
}

/// A call that has succeeded.
pub struct Returned<'a> {
    pub home: Home,
    pub outputs: &'a [u64],
    pub name_of: &'a dyn Fn(Output) -> String,
}

impl Mappings {
    /// What the call has made, used and ended. It stops at anything that no known call has made.
    pub fn apply(
        &mut self,
        objects: &mut Objects,
        effect: VirtualMemory,
        call: &Returned,
    ) -> Option<Vec<Touch>> {
        let (process, device) = call.home;
        let touches = match effect {
            VirtualMemory::Reserve { range, .. } => {
                let Size::Given(size) = range.size else { return None };
                let facts = Facts { name: (call.name_of)(range.output), size: size as u64, stream: None };
                let reservation = objects.add(facts, Details::default());
                let start = call.outputs[range.output.position];
                self.reservations
                    .extract_if((process, start)..(process, start + size as u64), |_, _| true)
                    .for_each(drop);
                self.reservations.insert((process, start), reservation);
                vec![Touch::whole(reservation, Manner::Create)]
            }
            VirtualMemory::FreeAddresses { range } => {
                vec![Touch::whole(self.reservation(process, range.address)?, Manner::End)]
            }
            VirtualMemory::Create { handle, size, .. } => {
                let facts = Facts { name: (call.name_of)(handle), size: size as u64, stream: None };
                let memory =
                    objects.add(facts, Details { memory: Memory::Device, device, ..Details::default() });
                self.add_handle(objects, call, handle, memory)
            }
            VirtualMemory::Retain { handle, address } => {
                let value = PhysicalMemory(call.outputs[handle.position] as usize);
                match self.held(objects, process, value) {
                    Some((_, (_, count @ 1..))) => {
                        *count += 1;
                        Vec::new()
                    }
                    _ => {
                        let (memory, _) = objects.at(process, address as u64)?;
                        self.add_handle(objects, call, handle, memory)
                    }
                }
            }
            VirtualMemory::Release { handle } => {
                let (handle, (_, count)) = self.held(objects, process, handle)?;
                *count = count.saturating_sub(1);
                Vec::from_iter((*count == 0).then(|| Touch::whole(handle, Manner::End)))
            }
            VirtualMemory::Map { range, handle, .. } => {
                let (_, &mut (memory, _)) = self.held(objects, process, handle)?;
                let reservation = self.reservation(process, range.address)?;
                let facts = Facts {
                    name: objects.facts[reservation].name.clone(),
                    size: range.width as u64,
                    stream: None,
                };
                let mapping = objects.add(facts, Details::default());
                objects.map(process, range.address as u64, memory, mapping);
                vec![Touch::whole(reservation, Manner::Use), Touch::whole(mapping, Manner::Create)]
            }
            VirtualMemory::Unmap { range } => {
                let ended = objects.unmap(process, range.address as u64..range.addresses().end as u64);
                ended.into_iter().map(|mapping| Touch::whole(mapping, Manner::End)).collect()
            }
            VirtualMemory::SetAccess { range, .. } => {
                objects.touches(process, range.address as u64, range.width as u64, Manner::Use)
            }
            VirtualMemory::Export { descriptor, handle, .. } => {
                let (_, &mut (memory, _)) = self.held(objects, process, handle)?;
                self.descriptors.insert(call.outputs[descriptor.position], memory);
                Vec::new()
            }
            VirtualMemory::Import { handle, descriptor, .. } => {
                let memory = *self.descriptors.get(&(descriptor as u64))?;
                self.add_handle(objects, call, handle, memory)
            }
        };
        Some(touches)
    }

    fn reservation(&self, process: u32, address: usize) -> Option<Object> {
        self.reservations.range((process, 0)..=(process, address as u64)).next_back().map(|(_, &it)| it)
    }

    fn held(
        &mut self,
        objects: &Objects,
        process: u32,
        handle: PhysicalMemory,
    ) -> Option<(Object, &mut (Object, usize))> {
        let handle = *objects.handles.get(&(process, HandleKind::PhysicalMemory, handle.0 as u64))?;
        Some((handle, self.handles.get_mut(&handle)?))
    }

    fn add_handle(
        &mut self,
        objects: &mut Objects,
        call: &Returned,
        output: Output,
        memory: Object,
    ) -> Vec<Touch> {
        let handle =
            objects.add(Facts { name: (call.name_of)(output), size: 0, stream: None }, Details::default());
        objects
            .handles
            .insert((call.home.0, HandleKind::PhysicalMemory, call.outputs[output.position]), handle);
        self.handles.insert(handle, (memory, 1));
        vec![Touch::whole(handle, Manner::Create)]
    }
}
