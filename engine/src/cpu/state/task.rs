//! What a node of a graph holds on `cpu`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::event::EventState;
use crate::api::constants::{launch_attribute, node_type};
use crate::api::structs::{
    AccessDescription, AllocationNode, AttributeValue, Copy3D, WordOperation, WordsNode,
};
use crate::api::types::Event;
use crate::api::{Backend, Memory};
use crate::cpu::execution::Command;
use crate::cpu::memory::{Allocation, Origin};
use crate::effects::graph::{Reason, WORDS_TYPE, Work, stated_copy};
use crate::effects::{Bytes, Copying};

pub const COOPERATIVE: i32 = launch_attribute::COOPERATIVE.value(Backend::Cpu) as i32;

/// The copies of a graph share what is behind each `Arc`, so an address that a query has given stays valid.
#[derive(Clone)]
pub enum Task {
    /// With the address of each argument's value, and the attributes that have been set. A null follows the addresses,
    /// so that they are refused if a query's caller hands them back with a kernel that takes more.
    Kernel(Arc<Command>, Arc<[usize]>, BTreeMap<i32, AttributeValue>),
    Copy(Arc<Command>, Arc<(Copying, Copy3D)>),
    Fill(Arc<Command>),
    /// A host function, or a captured transfer of a file.
    Host(Arc<Command>),
    /// One that was captured has no struct.
    Words(Arc<Command>, Option<(WordsNode, Arc<[WordOperation]>)>),
    Record(Event, Arc<EventState>),
    Wait(Event, Arc<EventState>),
    Allocate(Arc<NodeMemory>),
    Free(Arc<Allocation>),
}

pub struct NodeMemory {
    pub allocation: Arc<Allocation>,
    pub stated: AllocationNode,
    pub access: Vec<AccessDescription>,
}

/// Its nodes hold it, and so does each life until the free has run. So nothing can touch the bytes any more.
impl Drop for NodeMemory {
    fn drop(&mut self) {
        if let Origin::Graph(storage, life) = &self.allocation.origin {
            storage.discard();
            life.abandon(self.allocation.address);
        }
    }
}

impl Work for Task {
    fn allocates_or_frees(&self) -> bool {
        matches!(self, Self::Allocate(_) | Self::Free(_))
    }
}

impl Task {
    /// Nothing for a command that a graph cannot hold.
    pub fn of(mut command: Command) -> Option<Self> {
        // A captured memset's node has only the bits that are stored.
        if let Command::Fill { to, value } = &mut command {
            *value &= u32::MAX >> (32 - 8 * to.bytes.element);
        }
        let command = Arc::new(command);
        Some(match &*command {
            Command::Launch(launch, _) => {
                let places = launch.code.entry().parameters.iter();
                let addresses = places.map(|place| launch.arguments[place.start..].as_ptr() as usize);
                let mut attributes = BTreeMap::new();
                if launch.is_cooperative {
                    let mut value = AttributeValue { pad: [0; 64] };
                    value.cooperative = 1;
                    attributes.insert(COOPERATIVE, value);
                }
                Self::Kernel(Arc::clone(&command), addresses.chain([0]).collect(), attributes)
            }
            &Command::Copy { ref to, ref from, direction } => {
                let copying = Copying::new(to.bytes, from.bytes, direction);
                Self::Copy(command, Arc::new((copying, stated_copy::of(copying))))
            }
            Command::Fill { .. } => Self::Fill(command),
            Command::CallHost { .. } | Command::File { .. } => Self::Host(command),
            Command::Batch(_) | Command::Store(..) | Command::Await(_) => Self::Words(command, None),
            _ => return None,
        })
    }

    pub fn node_type(&self) -> i32 {
        let constant = match self {
            Self::Kernel(..) => node_type::KERNEL,
            Self::Copy(..) => node_type::MEMCPY,
            Self::Fill(_) => node_type::MEMSET,
            Self::Host(_) => node_type::HOST,
            Self::Words(..) => return WORDS_TYPE,
            Self::Record(..) => node_type::EVENT_RECORD,
            Self::Wait(..) => node_type::WAIT_EVENT,
            Self::Allocate(_) => node_type::MEM_ALLOC,
            Self::Free(_) => node_type::MEM_FREE,
        };
        constant.value(Backend::Cpu) as i32
    }

    /// Whether an executable graph lets this become that.
    pub fn judge_update(&self, new: &Self) -> Result<(), Reason> {
        let is_allowed = match (self, new) {
            _ if self.node_type() != new.node_type() => return Err(Reason::NodeType),
            (Self::Kernel(.., old), Self::Kernel(.., new)) if is_cooperative(old) != is_cooperative(new) => {
                return Err(Reason::Attributes);
            }
            (Self::Copy(old_command, old), Self::Copy(new_command, new)) => {
                let (old, new) = (old.0, new.0);
                let are_rows = old.to.row_count() == 1 && new.to.row_count() == 1;
                old == new
                    || are_rows && old.direction == new.direction && may_change(old_command, new_command)
            }
            (Self::Fill(old), Self::Fill(new)) | (Self::Words(old, _), Self::Words(new, _)) => {
                may_change(old, new)
            }
            _ => true,
        };
        if is_allowed { Ok(()) } else { Err(Reason::Parameters) }
    }
}

pub fn is_cooperative(attributes: &BTreeMap<i32, AttributeValue>) -> bool {
    attributes.get(&COOPERATIVE).is_some_and(|value| value.cooperative() != 0)
}

/// Memory must stay on its device, several rows must keep their shape, and a batch its kinds of operation.
fn may_change(old: &Command, new: &Command) -> bool {
    let stays = |old: &Option<Arc<Allocation>>, new: &Option<Arc<Allocation>>| match (old, new) {
        (Some(old), Some(new)) if [old.memory, new.memory] == [Memory::Device; 2] => old.device == new.device,
        _ => true,
    };
    match (old, new) {
        (Command::Copy { to, from, .. }, Command::Copy { to: new_to, from: new_from, .. }) => {
            stays(&to.extent.allocation, &new_to.extent.allocation)
                && stays(&from.extent.allocation, &new_from.extent.allocation)
        }
        (Command::Fill { to: old, .. }, Command::Fill { to: new, .. }) => {
            let are_rows = old.bytes.row_count() == 1 && new.bytes.row_count() == 1;
            let moved = Bytes { address: new.bytes.address, ..old.bytes };
            (are_rows || moved == new.bytes) && stays(&old.extent.allocation, &new.extent.allocation)
        }
        (Command::Batch(old), Command::Batch(new)) => {
            old.len() == new.len() && old.iter().zip(new.iter()).all(|(old, new)| may_change(old, new))
        }
        (Command::Store(old, _), Command::Store(new, _)) => old.size() == new.size(),
        (Command::Await(old), Command::Await(new)) => old.word.size() == new.word.size(),
        (Command::Batch(batch), only) | (only, Command::Batch(batch)) => {
            matches!(&batch[..], [item] if may_change(item, only))
        }
        _ => matches!((old, new), (Command::Mark(_), Command::Mark(_))),
    }
}
