//! A recorded run in the analysis's own terms: who touched what, queued what, and waited for what.
//!
//! It holds no runtime function and no address, and says nothing yet of what comes before what.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::board::Performer;
use crate::effects::{self, Effect, Role, WordTest};
use crate::program::{Action, Case, NamedCalls, Site, Variable};
use crate::span::Location;

/// A buffer or a handle, as an index into [`Script::objects`].
pub type Object = usize;
/// A thread, or the callbacks that one thread gave one stream, as an index into [`Script::actors`].
pub type Actor = usize;
/// A process, and one of its devices.
pub type Home = (u32, u64);

pub struct Script<'a> {
    pub case: &'a Case,
    /// By site.
    pub actions: HashMap<u32, &'a Action>,
    pub objects: Vec<Facts>,
    pub actors: Vec<Performer>,
    /// In an order in which they could have happened.
    pub lines: Vec<Line>,
    /// By the site of the use.
    pub null_uses: BTreeMap<u32, NullUse<'a>>,
}

/// A thread used a buffer or a handle that the main thread had yet to make.
pub struct NullUse<'a> {
    pub actor: Actor,
    pub variable: &'a Variable,
    pub made_at: u32,
}

impl Script<'_> {
    pub fn site(&self, site: u32) -> &Site {
        &self.case.program.sites[site as usize]
    }

    pub fn location(&self, site: u32) -> Location {
        self.case.sources.location(self.site(site).span)
    }

    pub fn op(&self, site: u32) -> &str {
        let program = &self.case.program;
        &program.texts[self.site(site).op as usize]
    }

    /// The kind of effect that a site's call has.
    pub fn effect_at(&self, site: u32) -> Effect {
        match self.actions.get(&site) {
            Some(Action::Call(call)) => call.function().map_or(Effect::None, effects::kind_of),
            _ => Effect::None,
        }
    }

    pub fn thread_name(&self, actor: Actor) -> String {
        let (program, Performer { origin, role, .. }) = (&self.case.program, self.actors[actor]);
        let child =
            origin.map(|origin| &program.texts[program.children[origin.child as usize].name as usize]);
        format!(
            "thread {}{}",
            role.name(program),
            child.map(|name| format!(" of {name}")).unwrap_or_default()
        )
    }

    pub fn stream(&self, stream: Object) -> Stream {
        self.objects[stream].stream.expect("work goes to streams")
    }
}

#[derive(Default)]
pub struct Facts {
    pub name: String,
    /// Zero for a handle.
    pub size: u64,
    pub stream: Option<Stream>,
}

#[derive(Clone, Copy)]
pub struct Stream {
    pub home: Home,
    pub role: Role,
    /// For a branch of a graph, the stream that the graph was launched into.
    pub trunk: Option<Object>,
}

pub struct Line {
    pub actor: Actor,
    pub site: u32,
    pub deed: Deed,
}

pub enum Deed {
    /// A step starts. The deeds up to the actor's next `Enter` or `Leave` happen at that moment.
    Enter,
    /// A step ends, after all that the actor has awaited.
    Leave,
    Await(Awaited),
    Touch(Touch),
    Queue(Box<Work>),
    Post(Source, i64),
    /// Starts threads or processes.
    Start(Vec<Actor>),
    /// The thread has its declared resources.
    Ready,
    BeginCallback(usize),
    EndCallback(usize),
    /// The `Leave` just before found a `when` true.
    EnterBranch,
    /// Its steps are over. Unless they noted something in a name, the later ones run whether it was true or not.
    LeaveBranch {
        has_noted: bool,
    },
}

pub enum Awaited {
    Stream(Object),
    Device(Home),
    Event(Object),
    /// The work that the actor has just queued.
    Queued,
    Condition(Condition),
    Gate(Ticket),
    /// The opening that the actor's latest arrival belongs to.
    Barrier {
        arrivals: Source,
        parties: u32,
    },
    Ready(Vec<Actor>),
    Ended(Vec<Actor>),
    /// That each is inside a call, and one of these if they are named.
    Inside(Vec<Actor>, Option<NamedCalls>),
}

/// A total that steps add to. All but the last start with their process.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Latch(u32, u32),
    Counter(u32, u32),
    Gate(u32, u32),
    Barrier(u32, u32),
    /// One of the `ipc_handles`, and an index into it.
    Ipc(u32, u64),
}

/// A sum of totals, each with its factor.
pub type Sum = Vec<(Source, i64)>;

#[derive(Clone)]
pub enum Condition {
    AtLeast(Sum, i128),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn reaches(source: Source, total: i128) -> Self {
        Self::AtLeast(vec![(source, 1)], total)
    }
}

/// Which release of a gate a hold waited for in this run.
#[derive(Clone, Copy)]
pub struct Ticket {
    pub process: u32,
    pub gate: u32,
    pub release: u64,
}

#[derive(Clone)]
pub struct Work {
    pub site: u32,
    pub stream: Object,
    pub kind: WorkKind,
}

#[derive(Clone)]
pub enum WorkKind {
    Command {
        touches: Vec<Touch>,
        is_kernel: bool,
    },
    Record(Object),
    WaitForEvent(Object),
    WaitAtGate(Ticket),
    WaitForWord(Word, WordTest),
    /// Its number, which [`Deed::BeginCallback`] repeats.
    Callback(usize),
}

impl WorkKind {
    pub fn touching(touches: Vec<Touch>) -> Self {
        Self::Command { touches, is_kernel: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word {
    pub buffer: Object,
    pub offset: u64,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Needs the object to be alive, and touches no byte.
    Use,
    Read,
    Write,
    Create,
    End,
}

#[derive(Clone)]
pub struct Touch {
    pub object: Object,
    pub bytes: Range<u64>,
    pub manner: Manner,
    /// Of a write that is known to repeat eight bytes: those bytes.
    pub pattern: Option<u64>,
}

impl Touch {
    pub fn whole(object: Object, manner: Manner) -> Self {
        Self { object, bytes: 0..u64::MAX, manner, pattern: None }
    }

    /// The same write, known to store one value in each element.
    pub fn storing(self, value: u64, element_bytes: u64) -> Self {
        let element = value & u64::MAX >> (64 - 8 * element_bytes);
        let copies = (0..64).step_by(8 * element_bytes as usize).map(|shift| element << shift);
        Self { pattern: Some(copies.sum()), ..self }
    }

    /// The pattern as it starts at some bytes, if this writes all of them.
    pub fn pattern_over(&self, bytes: &Range<u64>) -> Option<u64> {
        let pattern =
            self.pattern.filter(|_| self.bytes.start <= bytes.start && bytes.end <= self.bytes.end)?;
        Some(pattern.rotate_right(8 * ((bytes.start - self.bytes.start) % 8) as u32))
    }
}
