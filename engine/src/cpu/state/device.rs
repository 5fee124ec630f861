//! One device: its streams, its memory's account and its limits.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use crate::api::Status;
use crate::api::types::Pool;
use crate::cpu::execution::{Point, Queue, finish};
use crate::cpu::limits::MEMORY_BYTES;
use crate::cpu::memory::Charge;
use crate::cpu::memory::GraphAccount;
use crate::cpu::result::{Result, require};
use crate::effects::Role;

/// The default and the greatest value of each of `constants::limit`. A limit has no effect on a kernel.
const LIMITS: [(usize, usize); 3] = [(1 << 10, 512 << 10), (1 << 20, MEMORY_BYTES), (8 << 20, MEMORY_BYTES)];

pub struct Device {
    pub ordinal: usize,
    /// Its ordinal where no device is hidden.
    pub index: usize,
    pub default_pool: Pool,
    pub current_pool: AtomicUsize,
    /// The devices that it has been given access to.
    pub peers: Mutex<BTreeSet<usize>>,
    pub graph_account: Arc<GraphAccount>,
    /// With destroyed streams, for as long as they may have work.
    queues: RwLock<Vec<Arc<Queue>>>,
    default_queue: OnceLock<Arc<Queue>>,
    starting_default: Mutex<()>,
    limits: [AtomicUsize; 3],
    allocated: Arc<AtomicUsize>,
}

/// A thread's own stream on one device, which ends with the thread.
struct PerThread(Arc<Queue>);

impl Drop for PerThread {
    fn drop(&mut self) {
        self.0.close();
    }
}

thread_local! {
    static PER_THREAD: RefCell<Vec<PerThread>> = const { RefCell::new(Vec::new()) };
}

impl Device {
    pub fn new(ordinal: usize, index: usize, default_pool: Pool) -> Self {
        Self {
            ordinal,
            index,
            default_pool,
            current_pool: default_pool.0.into(),
            peers: Mutex::default(),
            graph_account: Arc::default(),
            queues: RwLock::default(),
            default_queue: OnceLock::new(),
            starting_default: Mutex::default(),
            limits: LIMITS.map(|(usual, _)| usual.into()),
            allocated: Arc::default(),
        }
    }

    pub fn start_queue(&self, role: Role, priority: i32) -> Result<Arc<Queue>> {
        let queue = Arc::new(Queue::start(self.ordinal, role, priority)?);
        let mut queues = self.queues.write()?;
        queues.retain(|queue| !queue.is_retired());
        queues.push(Arc::clone(&queue));
        Ok(queue)
    }

    /// The default stream, or else this thread's own. Each starts when it is first asked for.
    pub fn standard_queue(&self, role: Role) -> Result<Arc<Queue>> {
        if role == Role::Default {
            let _starting =
                self.default_queue.get().is_none().then(|| self.starting_default.lock()).transpose()?;
            if let Some(queue) = self.default_queue.get() {
                return Ok(Arc::clone(queue));
            }
            let queue = self.start_queue(role, 0)?;
            return Ok(Arc::clone(self.default_queue.get_or_init(|| queue)));
        }
        let find_or_start = |owned: &RefCell<Vec<PerThread>>| {
            let mut owned = owned.borrow_mut();
            if let Some(PerThread(queue)) = owned.iter().find(|stream| stream.0.facts.device == self.ordinal)
            {
                return Ok(Arc::clone(queue));
            }
            let queue = self.start_queue(role, 0)?;
            owned.push(PerThread(Arc::clone(&queue)));
            Ok(queue)
        };
        PER_THREAD.try_with(find_or_start).unwrap_or(Err(Status::DEINITIALIZED))
    }

    /// The ends of the unfinished work in its streams of these roles, destroyed ones included.
    pub fn unfinished(&self, roles: &[Role]) -> Result<Vec<Point>> {
        // Most work asks this, and must not look at every stream for the answer.
        if let [Role::Default] = roles {
            return Ok(Vec::from_iter(self.default_queue.get().and_then(|queue| queue.unfinished())));
        }
        if roles.is_empty() {
            return Ok(Vec::new());
        }
        let queues = self.queues.read()?;
        let wanted = queues.iter().filter(|queue| roles.contains(&queue.facts.role));
        Ok(wanted.filter_map(|queue| queue.unfinished()).collect())
    }

    /// Waits for what has been queued so far.
    pub fn synchronize(&self) -> Result {
        finish(&self.unfinished(&Role::ALL)?)
    }

    pub fn reserve(&self, bytes: usize) -> Result {
        let add = |allocated: usize| allocated.checked_add(bytes).filter(|&total| total <= MEMORY_BYTES);
        require(self.allocated.fetch_update(Relaxed, Relaxed, add).is_ok(), Status::OUT_OF_MEMORY)
    }

    /// The same, for memory whose end no call marks.
    pub fn charge(&self, bytes: usize) -> Result<Charge> {
        self.reserve(bytes).map(|()| Charge { account: Arc::clone(&self.allocated), bytes })
    }

    pub fn release(&self, bytes: usize) {
        self.allocated.fetch_sub(bytes, Relaxed);
    }

    pub fn free_bytes(&self) -> usize {
        MEMORY_BYTES - self.allocated.load(Relaxed)
    }

    pub fn limit(&self, limit: i32) -> Result<usize> {
        Ok(self.limits.get(limit as usize).ok_or(Status::INVALID_VALUE)?.load(Relaxed))
    }

    pub fn set_limit(&self, limit: i32, value: usize) -> Result {
        let &(_, greatest) = LIMITS.get(limit as usize).ok_or(Status::INVALID_VALUE)?;
        require(value <= greatest, Status::INVALID_VALUE)?;
        self.limits[limit as usize].store(value, Relaxed);
        Ok(())
    }

    pub fn reset_settings(&self) -> Result {
        self.peers.lock()?.clear();
        self.limits.iter().zip(LIMITS).for_each(|(limit, (usual, _))| limit.store(usual, Relaxed));
        Ok(())
    }
}
