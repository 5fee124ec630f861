//! Writes one call, after whatever it needs: the objects that it takes, and the waits that keep it from racing.

use fastrand::Rng;

use super::arguments::{Composed, Composer, Manner};
use super::choosing::{Chooser, Lack};
use super::device::Capture;
use super::ledger::Origin;
use super::menu::Menu;
use super::objects::{EVENT, EXECUTABLE, GRAPH, Id, Kind, NODE, STREAM};
use super::stage::{Performed, Ready, Stage};
use crate::api::types::HandleKind;
use crate::api::{Function, Memory};
use crate::fuzz::draft::SEEN;
use crate::fuzz::guide::Standing;

/// How often arguments are drawn before a call is given up.
const DRAWS: u32 = 8;
/// How deep the making of one object may need the making of another.
const DEEPEST: u32 = 3;
const MISTAKES_PERCENT: u32 = 7;
const BOLD_PERCENT: u32 = 10;
/// With the largest buffer, this caps a program's memory.
const MOST_OBJECTS_OF_A_KIND: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Middle,
    /// From here on no call can be done without, so nothing steers.
    Finishing,
    Destroying,
}

pub struct Writer<'a> {
    pub stage: Stage<'a>,
    pub menu: &'a Menu<'a>,
    pub random: Rng,
    pub act: Act,
    /// Whether it still makes calls that are known to go wrong. What follows one bug may be another.
    is_bold: bool,
    depth: u32,
}

impl<'a> Writer<'a> {
    pub fn new(stage: Stage<'a>, menu: &'a Menu<'a>, mut random: Rng) -> Self {
        Self { stage, menu, is_bold: random.u32(..100) < BOLD_PERCENT, random, act: Act::Middle, depth: 0 }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// A call that serves another, or the program's end. It has no mistake.
    pub fn usual(&mut self, function: Function, wishes: &[Id]) -> Option<Performed> {
        let ready = self.prepare_usual(function, wishes)?;
        Some(self.perform(ready, 1))
    }

    /// A call of any function with that kind of effect.
    pub fn any(&mut self, kind: &str, wishes: &[Id]) -> Option<Performed> {
        let ready = self.prepare_any(kind, wishes)?;
        Some(self.perform(ready, 1))
    }

    pub fn prepare_any(&mut self, kind: &str, wishes: &[Id]) -> Option<Ready> {
        self.prepare(wishes, &|writer| {
            let function = writer.menu.draw(kind, &mut writer.random)?;
            Some((function, if writer.chance(MISTAKES_PERCENT) { Manner::Mistaken } else { Manner::Free }))
        })
    }

    fn prepare_usual(&mut self, function: Function, wishes: &[Id]) -> Option<Ready> {
        self.prepare(wishes, &|writer| writer.menu.has(function).then_some((function, Manner::Usual)))
    }

    /// Draws until a call is allowed, and gives up as soon as it needs an object that cannot be made now.
    fn prepare(
        &mut self,
        wishes: &[Id],
        pick: &dyn Fn(&mut Self) -> Option<(Function, Manner)>,
    ) -> Option<Ready> {
        let (mut function, mut manner) = pick(self)?;
        for _ in 0..DRAWS {
            let Stage { objects, situation, device, .. } = &self.stage;
            let (wishes, chosen) = (wishes.to_vec(), Vec::new());
            let chooser =
                Chooser { objects, random: &mut self.random, situation: *situation, wishes, chosen };
            match Composer::compose(function, chooser, device, self.menu.release, manner) {
                Err(Lack(kind)) => _ = self.make(kind)?,
                Ok(composed) => match self.admit(composed, manner) {
                    Some(ready) => return Some(ready),
                    None => (function, manner) = pick(self)?,
                },
            }
        }
        None
    }

    /// Writes the waits that it needs.
    fn admit(&mut self, composed: Composed, manner: Manner) -> Option<Ready> {
        let (function, is_destroying) = (composed.function, self.act == Act::Destroying);
        let ready = self.stage.prepare(composed, is_destroying)?;
        let standing = self.menu.guide.standing(function, &ready.states);
        let percent = match standing {
            _ if self.act != Act::Middle => 100,
            Standing::Avoided => {
                if self.is_bold {
                    30
                } else {
                    0
                }
            }
            Standing::Familiar if manner != Manner::Usual => 75,
            Standing::Familiar | Standing::New => 100,
        };
        self.chance(percent).then_some(())?;
        for waits in 0..DRAWS {
            match self.stage.rival(&ready) {
                Some((origin, waiter)) => self.wait_for(origin, waiter)?,
                None if waits == 0 => return Some(ready),
                // Its states are those of the moment after the waits.
                None => return self.stage.prepare(ready.composed, is_destroying),
            }
        }
        None
    }

    pub fn perform(&mut self, ready: Ready, times: u32) -> Performed {
        let stream = self.stage.stream_of(ready.effect);
        let performed = self.stage.perform(ready, times, false);
        if let Some(buffer) = performed.made.filter(|&id| self.stage.objects[id].kind == Kind::Buffer) {
            self.write_all_of(buffer, stream);
        }
        performed
    }

    /// Gives the new object, if it could be made now.
    pub fn make(&mut self, kind: Kind) -> Option<Id> {
        if self.stage.objects.live(kind).count() >= MOST_OBJECTS_OF_A_KIND || self.depth == DEEPEST {
            return None;
        }
        self.depth += 1;
        let made = self.make_one(kind);
        self.depth -= 1;
        made
    }

    fn make_one(&mut self, kind: Kind) -> Option<Id> {
        let performed = match kind {
            STREAM => self.any("CreateStream", &[]),
            EVENT => self.any("CreateEvent", &[]),
            NODE => self.any("AddNode", &[]),
            EXECUTABLE => self.any("Instantiate", &[]),
            Kind::Handle(HandleKind::Pool) => self.any("Create", &[]),
            GRAPH => {
                let graph = self.usual(Function::GraphCreate, &[])?.made?;
                (0..self.random.u32(1..=3)).for_each(|_| _ = self.any("AddNode", &[graph]));
                return Some(graph);
            }
            Kind::Buffer => return self.make_buffer(),
            Kind::Handle(_) => None,
        };
        performed?.made
    }

    fn make_buffer(&mut self) -> Option<Id> {
        let objects = &self.stage.objects;
        let is_unused =
            |&id: &Id| !objects[id].is_owned && !objects[id].buffer.is_written && objects[id].name != SEEN;
        let unused = objects.live(Kind::Buffer).find(is_unused);
        match (unused, self.random.u32(..10)) {
            (Some(pageable), 0 | 1) if self.stage.situation.half.is_none() => {
                self.write_all_of(pageable, None);
                Some(pageable)
            }
            (_, 2) => self.any("AllocateInStream", &[])?.made,
            (_, 3..6) => self.usual(Function::Malloc, &[])?.made,
            _ => self.any("Allocate", &[])?.made,
        }
    }

    /// `stream` is the one that it was allocated in.
    fn write_all_of(&mut self, buffer: Id, stream: Option<Id>) {
        let objects = &self.stage.objects;
        // Memory that a capture allocates exists only while its graph runs.
        if stream.is_some_and(|id| objects[id].capture != Capture::None) {
            if self.chance(70) {
                self.usual(Function::FreeAsync, &[buffer, stream.unwrap_or_default()]);
            }
            return self.stage.objects.retire(buffer);
        }
        if objects[buffer].buffer.memory != Memory::Device {
            return self.stage.fill_from_the_host(buffer, self.random.u8(..250));
        }
        let performed = match stream {
            Some(stream) => self.usual(Function::MemsetAsync, &[buffer, stream]),
            None => self.usual(Function::Memset, &[buffer]),
        };
        self.stage.objects[buffer].buffer.is_written = performed.is_some_and(|it| it.succeeded);
    }

    /// Makes one stream wait for the work so far in another.
    pub fn link(&mut self, from: Id, to: Id) -> Option<()> {
        let event = self.record_in(from)?;
        self.usual(Function::StreamWaitEvent, &[to, event])?.succeeded.then_some(())
    }

    fn record_in(&mut self, stream: Id) -> Option<Id> {
        let Stage { objects, situation, .. } = &self.stage;
        let suits = |&id: &Id| objects[id].device == situation.device && situation.may_use(id, &objects[id]);
        let old = self.random.choice(Vec::from_iter(objects.live(EVENT).filter(suits)));
        let event = match old.filter(|_| self.chance(50)) {
            Some(event) => event,
            None => self.make(EVENT).or(old)?,
        };
        self.usual(Function::EventRecord, &[event, stream])?.succeeded.then_some(event)
    }

    /// The least that orders a stream, or else the host, after that work. So a wait that a runtime drops will show.
    pub fn wait_for(&mut self, Origin { stream, device }: Origin, waiter: Option<Id>) -> Option<()> {
        let (situation, is_capturing) = (self.stage.situation, self.stage.is_capturing());
        let source = &self.stage.objects[stream];
        let is_at_hand = source.is_live && device == situation.device && situation.may_use(stream, source);
        let host_may_wait = !situation.is_gate_shut && situation.half.is_none() && !is_capturing;
        let waited = match waiter {
            _ if source.capture != Capture::None => None,
            Some(waiter) if is_at_hand && (!host_may_wait || self.chance(75)) => {
                return self.link(stream, waiter);
            }
            _ if !host_may_wait => None,
            _ if is_at_hand && self.chance(60) => self.usual(Function::StreamSynchronize, &[stream]),
            _ if is_at_hand && self.chance(60) => {
                let event = self.record_in(stream)?;
                self.usual(Function::EventSynchronize, &[event])
            }
            _ if device == situation.device => self.usual(Function::DeviceSynchronize, &[]),
            _ => None,
        };
        waited?.succeeded.then_some(())
    }

    pub fn set_device(&mut self, device: i32) {
        // In the usual manner, a call names the device that the program is taken to be on.
        if std::mem::replace(&mut self.stage.situation.device, device) != device {
            self.vital(Function::SetDevice);
        }
    }

    /// A call that ends the process if it fails.
    pub fn vital(&mut self, function: Function) {
        if let Some(ready) = self.prepare_usual(function, &[]) {
            self.stage.perform(ready, 1, true);
        }
    }

    /// Has the host check all of a buffer, if it can wait for that now.
    pub fn check(&mut self, buffer: Id) -> Option<()> {
        let is_on_a_device = self.stage.objects[buffer].buffer.memory == Memory::Device;
        let visible = if is_on_a_device { self.stage.seen } else { buffer };
        if self.stage.is_capturing() || !self.stage.objects[buffer].buffer.is_written {
            return None;
        }
        if is_on_a_device {
            self.usual(Function::Memcpy, &[visible, buffer])?.succeeded.then_some(())?;
        }
        for _ in 0..DRAWS {
            let Some(origin) = self.stage.rival_of_the_host(visible) else {
                self.stage.check(buffer, visible);
                return Some(());
            };
            self.wait_for(origin, None)?;
        }
        None
    }
}
