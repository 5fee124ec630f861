//! Contexts, and each thread's stack of them.
//!
//! The contexts of one device share its default stream and its memory's account.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex};

use super::handles::Handles;
use crate::api::Status;
use crate::api::types::{Context, Handle};
use crate::cpu::result::{Result, require};

pub struct ContextState {
    pub device: usize,
    pub flags: AtomicU32,
    pub cache_config: AtomicI32,
    /// Nothing unless it is its device's primary context.
    primary: Option<Mutex<Holders>>,
    /// What ends with it. A primary context's end is a reset of its device, so it keeps no list.
    pub made: Mutex<Vec<Made>>,
}

pub enum Made {
    Handle(Handle),
    Buffer(usize),
}

/// Who keeps a primary context alive.
#[derive(Default)]
struct Holders {
    retains: usize,
    has_runtime: bool,
    is_active: bool,
}

pub struct Contexts {
    table: Handles<ContextState>,
    /// By device.
    primaries: Vec<Context>,
    /// Counts the ends of contexts, so that a thread knows when to look at its own again.
    endings: AtomicU64,
}

const NONE: Context = Context(0);

thread_local! {
    static DEVICE: Cell<usize> = const { Cell::new(0) };
    /// It is apart from the others, since an exit handler may need it after those are gone.
    static TOP: Cell<Context> = const { Cell::new(NONE) };
    static BELOW: RefCell<Vec<Context>> = const { RefCell::new(Vec::new()) };
    /// Whether the thread has set, pushed or popped one. Until then the driver's functions find one too.
    static IS_OWN_BUSINESS: Cell<bool> = const { Cell::new(false) };
    /// The count of endings at which the top one was last found alive.
    static CHECKED_AT: Cell<Option<u64>> = const { Cell::new(None) };
    static IS_IN_PRIMARY: Cell<bool> = const { Cell::new(true) };
}

impl ContextState {
    fn new(device: usize, flags: u32, is_primary: bool) -> Self {
        Self {
            device,
            flags: flags.into(),
            cache_config: 0.into(),
            primary: is_primary.then(Mutex::default),
            made: Mutex::default(),
        }
    }
}

impl Contexts {
    pub fn new(devices: usize) -> Self {
        let table = Handles::new();
        let primary = |device| Context(table.insert(ContextState::new(device, 0, true)).unwrap_or_default());
        Self { primaries: (0..devices).map(primary).collect(), table, endings: 0.into() }
    }

    pub fn current_device(&self) -> usize {
        DEVICE.get()
    }

    pub fn current(&self) -> Context {
        TOP.get()
    }

    pub fn get(&self, context: Context) -> Result<Arc<ContextState>> {
        self.table.get(context.0).or(Err(Status::INVALID_CONTEXT))
    }

    pub fn primary(&self, device: usize) -> Result<Arc<ContextState>> {
        self.get(self.primaries[device])
    }

    pub fn primary_handle(&self, device: usize) -> Context {
        self.primaries[device]
    }

    /// That which the thread works in, or would.
    pub fn working(&self) -> Result<Arc<ContextState>> {
        if TOP.get() == NONE { self.primary(DEVICE.get()) } else { self.get(TOP.get()) }
    }

    /// The current one, if it is no primary context.
    pub fn created_current(&self) -> Option<Arc<ContextState>> {
        (!IS_IN_PRIMARY.get()).then(|| self.get(TOP.get()).ok()).flatten()
    }

    /// Sees to it that the thread has a live context. The runtime starts its device's primary one, if need be.
    #[inline]
    pub fn enter(&self, is_for_driver: bool) -> Result {
        let endings = self.endings.load(SeqCst);
        if CHECKED_AT.get() != Some(endings) {
            self.bind(!is_for_driver || !IS_OWN_BUSINESS.get())?;
            CHECKED_AT.set(Some(endings));
        }
        Ok(())
    }

    #[cold]
    fn bind(&self, may_start: bool) -> Result {
        if TOP.get() == NONE {
            require(may_start, Status::INVALID_CONTEXT)?;
            self.put_on_top(self.primaries[DEVICE.get()])?;
        }
        let context = self.get(TOP.get()).or(Err(Status::CONTEXT_IS_DESTROYED))?;
        let Some(holders) = &context.primary else { return Ok(()) };
        let mut holders = holders.lock()?;
        require(holders.is_active || may_start, Status::CONTEXT_IS_DESTROYED)?;
        holders.is_active = true;
        holders.has_runtime |= may_start;
        Ok(())
    }

    fn put_on_top(&self, context: Context) -> Result {
        let state = (context != NONE).then(|| self.get(context)).transpose()?;
        DEVICE.set(state.as_ref().map_or(DEVICE.get(), |state| state.device));
        IS_IN_PRIMARY.set(state.is_none_or(|state| state.primary.is_some()));
        TOP.set(context);
        CHECKED_AT.set(None);
        Ok(())
    }

    pub fn prefer(&self, device: usize) {
        if TOP.get() == NONE {
            DEVICE.set(device);
        }
    }

    pub fn set_device(&self, device: usize) -> Result {
        if TOP.get() != self.primaries[device] {
            self.put_on_top(self.primaries[device])?;
        }
        self.enter(false)
    }

    pub fn create(&self, device: usize, flags: u32) -> Result<Context> {
        let context = Context(self.table.insert(ContextState::new(device, flags, false))?);
        self.push(context).map(|()| context)
    }

    pub fn push(&self, context: Context) -> Result {
        let below = TOP.get();
        self.put_on_top(context)?;
        IS_OWN_BUSINESS.set(true);
        BELOW.try_with(|stack| stack.borrow_mut().push(below)).or(Err(Status::DEINITIALIZED))
    }

    pub fn pop(&self) -> Result<Context> {
        let top = TOP.get();
        IS_OWN_BUSINESS.set(true);
        require(top != NONE, Status::INVALID_CONTEXT)?;
        let below = BELOW.try_with(|stack| stack.borrow_mut().pop()).ok().flatten().unwrap_or(NONE);
        // One that has been destroyed meanwhile stays in the stack, and fails its calls.
        if self.put_on_top(below).is_err() {
            TOP.set(below);
            CHECKED_AT.set(None);
        }
        Ok(top)
    }

    pub fn set(&self, context: Context) -> Result {
        IS_OWN_BUSINESS.set(true);
        match (context, TOP.get()) {
            (NONE, NONE) => Ok(()),
            (NONE, _) => self.pop().map(drop),
            _ => self.put_on_top(context),
        }
    }

    /// Gives what was made in it.
    pub fn destroy(&self, context: Context) -> Result<Vec<Made>> {
        let state = self.get(context)?;
        require(state.primary.is_none(), Status::INVALID_CONTEXT)?;
        if TOP.get() == context {
            self.pop()?;
        }
        self.table.remove(context.0)?;
        self.endings.fetch_add(1, SeqCst);
        Ok(std::mem::take(&mut *state.made.lock()?))
    }

    fn with_holders<T>(&self, device: usize, action: impl FnOnce(&mut Holders) -> Result<T>) -> Result<T> {
        action(&mut *self.primary(device)?.primary.as_ref().expect("it is one").lock()?)
    }

    pub fn is_primary_active(&self, device: usize) -> Result<bool> {
        self.with_holders(device, |holders| Ok(holders.is_active))
    }

    pub fn retain_primary(&self, device: usize) -> Result<Context> {
        self.with_holders(device, |holders| {
            (holders.retains, holders.is_active) = (holders.retains + 1, true);
            Ok(self.primaries[device])
        })
    }

    /// Says whether nobody holds it any more.
    pub fn release_primary(&self, device: usize) -> Result<bool> {
        self.with_holders(device, |holders| {
            holders.retains = holders.retains.checked_sub(1).ok_or(Status::INVALID_CONTEXT)?;
            Ok(holders.retains == 0 && !holders.has_runtime)
        })
    }

    /// Those who have retained it still have to release it.
    pub fn end_primary(&self, device: usize) -> Result {
        self.primary(device)?.cache_config.store(0, SeqCst);
        self.with_holders(device, |holders| {
            (holders.is_active, holders.has_runtime) = (false, false);
            self.endings.fetch_add(1, SeqCst);
            Ok(())
        })
    }
}
