//! Events: points in a stream that the host and other streams can wait for.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use crate::api::Memory;
use crate::cpu::execution::{Command, Point};
use crate::cpu::memory::{Allocation, Awaited, Origin, Storage, Word};
use crate::cpu::result::Result;
use crate::effects::WordTest;
use crate::effects::capture::Position;

pub struct EventState {
    pub device: usize,
    pub timed: bool,
    pub latest: Mutex<Option<Recording>>,
    /// If its latest recording was captured, which then stands for `latest`.
    pub captured: Mutex<Option<Position>>,
    /// If it is an interprocess event, whose recordings are all kept here.
    pub shared: Option<Recordings>,
}

/// Whoever waits holds the recording of that moment, so recording again or destroying changes nothing for them.
#[derive(Clone)]
pub struct Recording {
    pub point: Point,
    pub time: Option<Arc<OnceLock<Instant>>>,
}

impl EventState {
    pub fn new(device: usize, timed: bool, shared: Option<Recordings>) -> Self {
        Self { device, timed, latest: Mutex::default(), captured: Mutex::default(), shared }
    }

    pub fn latest(&self) -> Result<Option<Recording>> {
        Ok(self.latest.lock()?.clone())
    }

    /// An event that was never recorded has nothing to wait for.
    pub fn unfinished(&self) -> Result<Option<Point>> {
        Ok(self
            .latest
            .lock()?
            .as_ref()
            .map(|latest| &latest.point)
            .filter(|point| !point.is_reached())
            .cloned())
    }

    /// What makes a stream wait for its latest recording, unless there is nothing to wait for.
    pub fn wait_command(&self) -> Result<Option<Command>> {
        match &self.shared {
            Some(shared) => Ok(Some(Command::Await(shared.latest()))),
            None => Ok(self.unfinished()?.map(Command::Wait)),
        }
    }
}

/// An interprocess event: how often it has been recorded, and the latest recording that a stream has reached.
pub struct Recordings {
    pub page: Arc<Allocation>,
    issued: Word,
    reached: Word,
}

impl Recordings {
    pub fn create(device: usize) -> Result<Self> {
        const SIZE: usize = 2 * size_of::<u64>();
        let storage = Storage::shareable(SIZE)?;
        let (address, origin) = (storage.address(), Origin::Allocated(storage));
        Self::within(Allocation::new(address, SIZE, Memory::Device, device, origin))
    }

    pub fn within(page: Allocation) -> Result<Self> {
        let page = Arc::new(page);
        let word = |index| Word::new(page.part(index * size_of::<u64>(), size_of::<u64>()));
        Ok(Self { issued: word(0)?, reached: word(1)?, page })
    }

    /// Counts a recording, and gives the command that completes it.
    pub fn issue(&self) -> Command {
        Command::Raise(self.reached.clone(), self.issued.update(|count| Some(count + 1)) + 1)
    }

    pub fn latest(&self) -> Awaited {
        Awaited { word: self.reached.clone(), test: WordTest::at_least(self.issued.load()) }
    }
}
