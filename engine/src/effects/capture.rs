//! Stream capture: which streams belong to a capture, what work goes into it, and what spoils it.

use super::role::Role;
use crate::api::constants::capture_mode;
use crate::api::{Backend, Status};

type Result<T = ()> = std::result::Result<T, Status>;

pub const GLOBAL: i32 = capture_mode::GLOBAL.value(Backend::Cpu) as i32;
const RELAXED: i32 = capture_mode::RELAXED.value(Backend::Cpu) as i32;

/// What these rules know of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamFacts {
    /// Tells it from every other stream.
    pub identity: usize,
    pub device: usize,
    pub role: Role,
}

/// The captures that have begun and not ended.
pub struct Captures<Work> {
    open: Vec<Capture<Work>>,
    begun: usize,
}

impl<Work> Default for Captures<Work> {
    fn default() -> Self {
        Self { open: Vec::new(), begun: 0 }
    }
}

struct Capture<Work> {
    serial: usize,
    mode: i32,
    thread: usize,
    is_spoiled: bool,
    work: Vec<Work>,
    /// The stream that began it comes first.
    members: Vec<Member>,
}

struct Member {
    stream: StreamFacts,
    /// How much of each member's work its next work follows.
    follows: Vec<usize>,
}

/// Where an event was recorded in a capture.
#[derive(Clone)]
pub struct Position {
    serial: usize,
    follows: Vec<usize>,
}

/// A capture that has ended.
pub struct Ended<Work> {
    /// In the order of its capture, which respects every dependency.
    pub work: Vec<Work>,
    /// Why it makes no graph, if it does not.
    pub refusal: Option<Status>,
}

pub enum State {
    None,
    Active,
    Spoiled,
}

impl<Work> Capture<Work> {
    fn member(&self, stream: StreamFacts) -> Option<usize> {
        self.members.iter().position(|member| member.stream == stream)
    }

    /// Whether work in that stream would have to be ordered against the capture.
    fn is_implied_by(&self, stream: StreamFacts) -> bool {
        let is_ordered = |other: StreamFacts| {
            other.device == stream.device && stream.role.answers_for() == Some(other.role)
        };
        self.members.iter().any(|member| is_ordered(member.stream))
    }

    fn is_joined(&self) -> bool {
        let own = |member: &Member, index| member.follows.get(index).copied().unwrap_or(0);
        self.members
            .iter()
            .enumerate()
            .all(|(index, member)| own(&self.members[0], index) == own(member, index))
    }
}

impl Member {
    fn entry(&mut self, index: usize) -> &mut usize {
        self.follows.resize(self.follows.len().max(index + 1), 0);
        &mut self.follows[index]
    }
}

impl<Work> Captures<Work> {
    pub fn are_none(&self) -> bool {
        self.open.is_empty()
    }

    pub fn begin(&mut self, stream: StreamFacts, mode: i32, thread: usize) -> Result {
        if !(GLOBAL..=RELAXED).contains(&mode) {
            return Err(Status::INVALID_VALUE);
        }
        if stream.role == Role::Default {
            return Err(Status::STREAM_CAPTURE_UNSUPPORTED);
        }
        if self.holds(stream) {
            return Err(Status::ILLEGAL_STATE);
        }
        self.begun += 1;
        let members = vec![Member { stream, follows: Vec::new() }];
        self.open.push(Capture {
            serial: self.begun,
            mode,
            thread,
            is_spoiled: false,
            work: Vec::new(),
            members,
        });
        Ok(())
    }

    pub fn end(&mut self, stream: StreamFacts, thread: usize) -> Result<Ended<Work>> {
        let index =
            self.open.iter().position(|it| it.member(stream).is_some()).ok_or(Status::ILLEGAL_STATE)?;
        if self.open[index].member(stream) != Some(0) {
            self.open[index].is_spoiled = true;
            return Err(Status::STREAM_CAPTURE_UNMATCHED);
        }
        let capture = self.open.remove(index);
        let refusal = if capture.mode != RELAXED && capture.thread != thread {
            Some(Status::STREAM_CAPTURE_WRONG_THREAD)
        } else if capture.is_spoiled {
            Some(Status::STREAM_CAPTURE_INVALIDATED)
        } else {
            (!capture.is_joined()).then_some(Status::STREAM_CAPTURE_UNJOINED)
        };
        Ok(Ended { work: capture.work, refusal })
    }

    pub fn holds(&self, stream: StreamFacts) -> bool {
        self.open.iter().any(|capture| capture.member(stream).is_some())
    }

    pub fn state(&self, stream: StreamFacts) -> Result<State> {
        if self.open.iter().any(|capture| capture.is_implied_by(stream)) {
            return Err(Status::STREAM_CAPTURE_IMPLICIT);
        }
        Ok(match self.open.iter().find(|capture| capture.member(stream).is_some()) {
            None => State::None,
            Some(capture) if capture.is_spoiled => State::Spoiled,
            Some(_) => State::Active,
        })
    }

    /// Takes the work out of its option if its stream is being captured.
    pub fn offer(&mut self, stream: StreamFacts, work: &mut Option<Work>) -> Result {
        if let Some((capture, index)) = self.taking(stream)? {
            capture.work.extend(work.take());
            *capture.members[index].entry(index) += 1;
        }
        Ok(())
    }

    pub fn position(&mut self, stream: StreamFacts) -> Result<Option<Position>> {
        let Some((capture, index)) = self.taking(stream)? else { return Ok(None) };
        Ok(Some(Position { serial: capture.serial, follows: capture.members[index].follows.clone() }))
    }

    /// Makes a stream wait for a captured event, which pulls it into that capture.
    pub fn join(&mut self, stream: StreamFacts, position: &Position) -> Result {
        let is_wanted = |capture: &Capture<Work>| capture.serial == position.serial;
        if self.taking(stream)?.is_some_and(|(own, _)| !is_wanted(own)) {
            return self
                .spoil(|it| is_wanted(it) || it.member(stream).is_some(), Status::STREAM_CAPTURE_MERGE);
        }
        if stream.role == Role::Default {
            self.spoil(is_wanted, Status::STREAM_CAPTURE_IMPLICIT)?;
        }
        let capture = self.open.iter_mut().find(|capture| is_wanted(capture)).ok_or(Status::INVALID_VALUE)?;
        let index = capture.member(stream).unwrap_or_else(|| {
            capture.members.push(Member { stream, follows: Vec::new() });
            capture.members.len() - 1
        });
        for (other, &count) in position.follows.iter().enumerate() {
            let followed = capture.members[index].entry(other);
            *followed = count.max(*followed);
        }
        Ok(())
    }

    /// For a call that allocates, frees or waits. A mode may forbid that, whichever stream it is about.
    pub fn permit_unsafe_call(&mut self, thread: usize, own_mode: i32) -> Result {
        let forbids = |capture: &Capture<Work>| match capture.thread == thread {
            true => capture.mode != RELAXED && own_mode != RELAXED,
            false => capture.mode == GLOBAL && own_mode == GLOBAL,
        };
        self.spoil(forbids, Status::STREAM_CAPTURE_UNSUPPORTED)
    }

    /// For what cannot be done to a stream that is being captured.
    pub fn refuse(&mut self, affected: impl Fn(StreamFacts) -> bool, status: Status) -> Result {
        self.spoil(|capture| capture.members.iter().any(|member| affected(member.stream)), status)
    }

    /// The host cannot ask about an event that was recorded in a capture.
    pub fn refuse_event(&mut self, position: &Position) -> Result {
        self.spoil(|capture| capture.serial == position.serial, Status::CAPTURED_EVENT)
    }

    /// Fails with the status if any capture is affected.
    fn spoil(&mut self, affected: impl Fn(&Capture<Work>) -> bool, status: Status) -> Result {
        let mut outcome = Ok(());
        for capture in self.open.iter_mut().filter(|capture| affected(capture)) {
            capture.is_spoiled = true;
            outcome = Err(status);
        }
        outcome
    }

    /// The capture that takes a stream's work, and the stream's index in it.
    fn taking(&mut self, stream: StreamFacts) -> Result<Option<(&mut Capture<Work>, usize)>> {
        self.spoil(|capture| capture.is_implied_by(stream), Status::STREAM_CAPTURE_IMPLICIT)?;
        match self.open.iter_mut().find_map(|capture| capture.member(stream).map(|index| (capture, index))) {
            Some((capture, _)) if capture.is_spoiled => Err(Status::STREAM_CAPTURE_INVALIDATED),
            found => Ok(found),
        }
    }
}
