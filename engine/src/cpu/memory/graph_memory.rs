//! The memory of allocation nodes. It has one address for good, and a life from each launch to the next free.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use crossbeam::queue::SegQueue;

use super::allocation::{Allocation, Origin};
use crate::api::Status;
use crate::cpu::result::{Result, require};
use crate::effects::graph::GraphId;

/// What a device sets aside for graphs at a time.
const CHUNK: usize = 32 << 20;

/// What a device has set aside for graphs.
#[derive(Default)]
pub struct GraphAccount {
    pub figures: Mutex<Figures>,
    /// The addresses of memory that can never live again. A stream's thread may add one, and takes no lock for it.
    pub abandoned: SegQueue<usize>,
}

/// While anything holds this, the memory keeps its bytes.
pub type Hold = Arc<dyn Send + Sync>;

#[derive(Default)]
pub struct Figures {
    live: usize,
    /// CUDA counts all of it as used too.
    pub reserved: usize,
    pub most_used: usize,
    pub most_reserved: usize,
}

impl Figures {
    pub fn trim(&mut self) {
        self.reserved = self.live.next_multiple_of(CHUNK);
    }
}

/// One life as the device sees it, which lasts until the free has run.
struct Life {
    allocation: Arc<Allocation>,
    _node: Hold,
}

impl Drop for Life {
    fn drop(&mut self) {
        self.allocation.end_life();
    }
}

/// A life begins and ends as the host queues that, as it does for memory from a pool.
pub struct GraphLife {
    size: usize,
    account: Arc<GraphAccount>,
    /// The graph with its allocation node, and those with a free node.
    owner: GraphId,
    freed_by: Mutex<BTreeSet<GraphId>>,
    /// Only while it lives.
    hold: Mutex<Option<Hold>>,
}

impl GraphLife {
    pub fn new(size: usize, account: Arc<GraphAccount>, owner: GraphId) -> Self {
        Self { size, account, owner, freed_by: Mutex::default(), hold: Mutex::default() }
    }

    pub fn is_live(&self) -> bool {
        self.hold.lock().is_ok_and(|hold| hold.is_some())
    }

    /// The present life, which lasts for the device until whoever ends it drops its hold.
    pub fn watch(&self) -> Result<Weak<dyn Send + Sync>> {
        self.hold.lock()?.as_ref().map(Arc::downgrade).ok_or(Status::INVALID_VALUE)
    }

    pub fn abandon(&self, address: usize) {
        self.account.abandoned.push(address);
    }

    /// Either its owner has a free node for it, or any number of other graphs have one each.
    pub fn note_free_node(&self, graph: GraphId) -> Result {
        let mut freed_by = self.freed_by.lock()?;
        let is_open = freed_by.is_empty() || graph != self.owner && !freed_by.contains(&self.owner);
        require(is_open && freed_by.insert(graph), Status::INVALID_VALUE)
    }

    pub fn forget_free_node(&self, graph: GraphId) -> Result {
        self.freed_by.lock()?.remove(&graph);
        Ok(())
    }

    /// One that has not ended goes on. It keeps `node` until it has.
    pub fn begin(allocation: &Arc<Allocation>, node: Hold) -> Result {
        let Origin::Graph(storage, life) = &allocation.origin else { return Err(Status::INVALID_VALUE) };
        let mut figures = life.account.figures.lock()?;
        let mut hold = life.hold.lock()?;
        if hold.is_none() {
            storage.reopen()?;
            *hold = Some(Arc::new(Life { allocation: Arc::clone(allocation), _node: node }));
            figures.live += life.size;
        }
        figures.reserved = figures.reserved.max(figures.live.next_multiple_of(CHUNK));
        figures.most_used = figures.most_used.max(figures.reserved);
        figures.most_reserved = figures.most_reserved.max(figures.reserved);
        Ok(())
    }

    /// The caller keeps the result until the work before the free has finished.
    pub fn end(allocation: &Allocation) -> Result<Hold> {
        let life = allocation.graph_life().ok_or(Status::INVALID_VALUE)?;
        let mut figures = life.account.figures.lock()?;
        let hold = life.hold.lock()?.take().ok_or(Status::INVALID_VALUE)?;
        figures.live -= life.size;
        allocation.notes.history.note_free();
        Ok(hold)
    }
}
