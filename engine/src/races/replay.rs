//! Goes through a recording, and builds the order of its steps. This file has the engine's own steps.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::calls::{Made, Sequel};
use super::objects::{Access, Doer, Manner, Object, Objects, Touch};
use super::order::{Lane, Node, Order};
use super::streams::{Capture, Event, Stream};
use crate::api::Status;
use crate::board::{Moment, Performer, Recorded, Role};
use crate::explain::Notation;
use crate::expr::{Expr, Input};
use crate::program::{Action, Case, ProcessAction, Program};
use crate::span::Location;

/// Something that steps post to and others wait at. All but the last two belong to a process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Channel {
    Latch(u32, u32),
    Counter(u32, u32),
    Gate(u32, u32),
    Ready(u32, u32),
    Barrier(u32, u32),
    /// A parent, and which of the program's children it started.
    Birth(u32, u32),
    Ipc(u32, u64),
    Signal,
}

/// What queued work waits for, besides other work.
#[derive(Clone, Copy)]
pub enum Condition {
    /// A process, its gate, and a count of releases.
    Gate(u32, u32, u64),
    /// A buffer and an offset.
    Word(Object, u64),
}

pub struct Hold {
    pub node: Node,
    pub site: u32,
    pub condition: Condition,
    pub is_over: bool,
}

pub struct Thread {
    pub who: Performer,
    lane: Lane,
    pub device: u64,
    /// What its next step follows, besides its last.
    follows: Vec<Node>,
    /// The barrier's generation that it last came to.
    generation: usize,
    /// The step that it has entered and not left, with the work that this waits for.
    pub inside: Option<(u32, Vec<Node>)>,
}

pub struct Replay<'a> {
    case: &'a Case,
    pub program: &'a Program,
    /// By site.
    pub steps: HashMap<u32, (&'a Action, Notation<'a>)>,
    pub order: Order,
    pub objects: Objects,
    pub accesses: Vec<Access>,
    pub threads: Vec<Thread>,
    pub streams: BTreeMap<Object, Stream>,
    pub standard_streams: HashMap<((u32, u64), Option<usize>), Object>,
    pub events: HashMap<Object, Event>,
    /// The original of each event that another process has opened.
    pub shared_events: HashMap<Object, Object>,
    pub captures: Vec<Capture>,
    pub graphs: HashMap<Object, usize>,
    pub holds: Vec<Hold>,
    /// Those that are queued and have not begun.
    pub callbacks: HashMap<(u32, u64), VecDeque<Doer>>,
    running_callbacks: HashMap<Performer, Doer>,
    thread_numbers: HashMap<(u32, Role), usize>,
    posts: HashMap<Channel, Vec<Node>>,
}

impl<'a> Replay<'a> {
    pub fn of(case: &'a Case, entries: &[Recorded]) -> Self {
        let program = &case.program;
        let steps = program.bodies().flat_map(|(main, body)| {
            let notation = Notation { program, main, body };
            body.every_step().into_iter().map(move |step| (step.site, (&step.action, notation)))
        });
        let mut replay = Self {
            case,
            program,
            steps: steps.collect(),
            order: Order::default(),
            objects: Objects::default(),
            accesses: Vec::new(),
            threads: Vec::new(),
            streams: BTreeMap::new(),
            standard_streams: HashMap::new(),
            events: HashMap::new(),
            shared_events: HashMap::new(),
            captures: Vec::new(),
            graphs: HashMap::new(),
            holds: Vec::new(),
            callbacks: HashMap::new(),
            running_callbacks: HashMap::new(),
            thread_numbers: HashMap::new(),
            posts: HashMap::new(),
        };
        let mut open_calls = HashMap::new();
        for (entry, status) in entries.iter().zip(statuses(entries)) {
            replay.take(entry, status, &mut open_calls);
        }
        replay
    }

    pub fn location(&self, site: u32) -> Location {
        self.case.sources.location(self.program.sites[site as usize].span)
    }

    pub fn op(&self, site: u32) -> &'a str {
        &self.program.texts[self.program.sites[site as usize].op as usize]
    }

    pub fn thread_name(&self, thread: usize) -> String {
        let Performer { origin, role, .. } = self.threads[thread].who;
        let child = origin
            .map(|origin| &self.program.texts[self.program.children[origin.child as usize].name as usize]);
        format!(
            "thread {}{}",
            role.name(self.program),
            child.map(|name| format!(" of {name}")).unwrap_or_default()
        )
    }

    fn take<'e>(
        &mut self,
        entry: &'e Recorded,
        status: Option<Status>,
        open: &mut HashMap<Performer, (Made<'e>, Sequel)>,
    ) where
        'a: 'e,
    {
        let (&Recorded { by: who, site, ref moment }, process) = (entry, entry.by.process);
        if let Moment::Begin = moment {
            let queued = self.callbacks.get_mut(&(process, who.queued_by)).and_then(VecDeque::pop_front);
            return self.running_callbacks.extend(queued.map(|doer| (who, doer)));
        }
        let Some(&(action, _)) = self.steps.get(&site) else { return };
        match (moment, action) {
            (Moment::Enter { serial, words }, _) => {
                let Some(by) = self.advance(who, Vec::new()) else { return };
                let mut awaited = Vec::new();
                match action {
                    Action::Call(call) => {
                        let made = Made { call, site, serial: *serial, words, process, by };
                        let sequel = self.enter_call(made, status);
                        awaited.clone_from(&sequel.waits_for);
                        open.insert(who, (made, sequel));
                    }
                    _ => self.enter(by, process, site, action, words),
                }
                if by.stream.is_none() {
                    self.threads[by.thread].inside = Some((site, awaited));
                }
            }
            (Moment::Leave { status, words }, Action::Call(_)) => {
                let Some((made, sequel)) = open.remove(&who) else { return };
                let Some(by) = self.advance(who, sequel.waits_for.clone()) else { return };
                if let Some(object) = sequel.ends {
                    self.access(Access {
                        touch: Touch::whole(object, Manner::End),
                        doer: by,
                        site,
                        is_kernel: false,
                    });
                }
                if *status == Status::SUCCESS {
                    self.leave_call(Made { by, ..made }, words, &sequel);
                }
            }
            _ => {
                let awaited = self.awaited(who, action);
                self.advance(who, awaited);
            }
        }
    }

    /// Gives a thread a new node. All of a callback's steps share that of its place in its stream.
    fn advance(&mut self, who: Performer, after: Vec<Node>) -> Option<Doer> {
        if who.role == Role::Callback {
            let doer = *self.running_callbacks.get(&who)?;
            after.into_iter().for_each(|earlier| self.order.connect(earlier, doer.node));
            return Some(doer);
        }
        let thread = self.thread(who);
        let Thread { lane, follows, inside, .. } = &mut self.threads[thread];
        *inside = None;
        let node = self.order.add(*lane, follows.drain(..).chain(after));
        self.order.settle(node);
        Some(Doer { node, step: node, thread, stream: None })
    }

    /// Exit handlers go on from the main thread.
    fn thread(&mut self, who: Performer) -> usize {
        let role = if who.role == Role::ExitHandler { Role::Main } else { who.role };
        *self.thread_numbers.entry((who.process, role)).or_insert_with(|| {
            let birth =
                who.origin.and_then(|it| self.posts.get(&Channel::Birth(it.parent, it.child))?.last());
            let (lane, follows) = (self.order.new_lane(), Vec::from_iter(birth.copied()));
            self.threads.push(Thread {
                who: Performer { role, ..who },
                lane,
                device: 0,
                follows,
                generation: 0,
                inside: None,
            });
            self.threads.len() - 1
        })
    }

    fn post(&mut self, channel: Channel, node: Node) -> usize {
        let posts = self.posts.entry(channel).or_default();
        posts.push(node);
        posts.len()
    }

    fn posted(&self, channel: Channel) -> &[Node] {
        self.posts.get(&channel).map_or(&[], Vec::as_slice)
    }

    fn barrier(&self, process: u32, barrier: u32) -> (Channel, usize) {
        let declared = &self.program.barriers[barrier as usize];
        (
            Channel::Barrier(if declared.spans_processes { 0 } else { process }, barrier),
            declared.parties as usize,
        )
    }

    fn enter(&mut self, by: Doer, process: u32, site: u32, action: &Action, words: &[u64]) {
        let node = by.node;
        let who = self.threads[by.thread].who;
        match action {
            Action::Fill { .. } | Action::Check(_) | Action::Read { .. } | Action::Hash { .. } => {
                let manner = if let Action::Fill { .. } = action { Manner::Write } else { Manner::Read };
                if let Some(touch) = self.objects.touch(process, words[0], words[1], manner) {
                    self.access(Access { touch, doer: by, site, is_kernel: false });
                }
            }
            Action::Start(groups) => {
                for &group in groups {
                    for index in 0..self.program.groups[group as usize].count {
                        let member = self.thread(Performer { role: Role::Member { group, index }, ..who });
                        (self.threads[member].follows, self.threads[member].device) = (vec![node], 0);
                    }
                    self.posts.remove(&Channel::Ready(process, group));
                }
            }
            Action::Ready if let Role::Member { group, .. } = who.role => {
                _ = self.post(Channel::Ready(process, group), node)
            }
            Action::Barrier(barrier) => {
                let (channel, parties) = self.barrier(process, *barrier);
                self.threads[by.thread].generation = (self.post(channel, node) - 1) / parties;
            }
            Action::Raise(latch) => _ = self.post(Channel::Latch(process, *latch), node),
            Action::Increment { counter, .. } => {
                let lane = self.order.lane_of(node);
                let posts = self.posts.entry(Channel::Counter(process, *counter)).or_default();
                posts.retain(|&earlier| self.order.lane_of(earlier) != lane);
                posts.push(node);
            }
            Action::Release(gate) => {
                let count = self.post(Channel::Gate(process, *gate), node) as u64;
                let is_let_go = |hold: &mut Hold| matches!(hold.condition, Condition::Gate(p, g, ticket) if (p, g, ticket) == (process, *gate, count));
                self.holds.extract_if(.., is_let_go).for_each(|hold| self.order.connect(node, hold.node));
            }
            Action::WaitAtGate { gate, .. } => {
                self.hold(node, site, Condition::Gate(process, *gate, words[0]))
            }
            Action::Process(action) => match &**action {
                ProcessAction::Fork(child) | ProcessAction::Spawn { child, .. } => {
                    _ = self.post(Channel::Birth(process, *child), node)
                }
                ProcessAction::Publish { to, .. } => _ = self.post(Channel::Ipc(to.name, words[0]), node),
                ProcessAction::Receive { .. } => self.threads[by.thread].generation = words[0] as usize,
                ProcessAction::Signal { .. } => _ = self.post(Channel::Signal, node),
                ProcessAction::Join(_) | ProcessAction::Timer { .. } | ProcessAction::Exit { .. } => {}
            },
            _ => {}
        }
    }

    pub fn hold(&mut self, node: Node, site: u32, condition: Condition) {
        let earlier = match condition {
            Condition::Gate(process, gate, ticket) => {
                self.posted(Channel::Gate(process, gate)).get(ticket as usize - 1).copied()
            }
            // A write that another stream has queued may be the one.
            Condition::Word(buffer, offset) => self
                .accesses
                .iter()
                .rfind(|Access { touch, .. }| {
                    touch.object == buffer && touch.manner == Manner::Write && touch.bytes.contains(&offset)
                })
                .map(|access| access.doer.node),
        };
        earlier.inspect(|&earlier| self.order.connect(earlier, node));
        self.holds.retain(|hold| !hold.is_over && !self.order.is_settled(hold.node));
        if earlier.is_none() || matches!(condition, Condition::Word(..)) {
            self.holds.push(Hold { node, site, condition, is_over: false });
        }
    }

    /// What must have happened for one of the engine's steps to end.
    fn awaited(&mut self, who: Performer, action: &Action) -> Vec<Node> {
        let process = who.process;
        let generation =
            self.thread_numbers.get(&(process, who.role)).map_or(0, |&it| self.threads[it].generation);
        let in_group = |wanted: u32| {
            move |other: Performer| {
                other.process == process
                    && matches!(other.role, Role::Member { group, .. } if group == wanted)
            }
        };
        match action {
            Action::Start(groups) => groups
                .iter()
                .flat_map(|&group| self.posted(Channel::Ready(process, group)))
                .copied()
                .collect(),
            Action::Join { group, .. } => self.latest_of(in_group(*group)),
            Action::WaitInside(inside) => match inside.members {
                Some((group, _)) => self.latest_of(in_group(group)),
                None => self.latest_of(|other| (other.process, other.role) == (process, Role::Main)),
            },
            Action::Barrier(barrier) => {
                let (channel, parties) = self.barrier(process, *barrier);
                self.posted(channel).chunks(parties).nth(generation).unwrap_or_default().to_vec()
            }
            Action::WaitForLatch(latch) => self.observed(process, &Expr::Input(Input::Latch(*latch))),
            Action::WaitUntil(condition) | Action::If { condition, .. } => self.observed(process, condition),
            Action::Repeat(repeat) => {
                repeat.until.iter().flat_map(|until| self.observed(process, until)).collect()
            }
            Action::Process(action) => match &**action {
                ProcessAction::Join(child) => self.latest_of(|other| {
                    other.origin.is_some_and(|it| (it.parent, it.child) == (process, *child))
                }),
                ProcessAction::Receive { from, .. } => {
                    Vec::from_iter(self.posted(Channel::Ipc(from.name, generation as u64)).last().copied())
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn latest_of(&self, wanted: impl Fn(Performer) -> bool) -> Vec<Node> {
        self.threads
            .iter()
            .filter(|thread| wanted(thread.who))
            .filter_map(|thread| self.order.latest(thread.lane))
            .collect()
    }

    /// The steps that gave a condition's latches and counters their values.
    fn observed(&self, process: u32, condition: &Expr) -> Vec<Node> {
        match *condition {
            Expr::Input(Input::Counter(counter)) => self.posted(Channel::Counter(process, counter)).to_vec(),
            Expr::Input(Input::Latch(latch)) => {
                let is_signalled = self.program.signals.iter().any(|handler| handler.latch == Some(latch));
                let signal = self.posted(Channel::Signal).last().filter(|_| is_signalled);
                Vec::from_iter(self.posted(Channel::Latch(process, latch)).first().or(signal).copied())
            }
            _ => condition.operands().iter().flat_map(|operand| self.observed(process, operand)).collect(),
        }
    }
}

/// For each entry, the status with which its thread next leaves a step.
fn statuses(entries: &[Recorded]) -> Vec<Option<Status>> {
    let mut next = HashMap::new();
    let mut statuses = vec![None; entries.len()];
    for (entry, found) in entries.iter().zip(&mut statuses).rev() {
        match entry.moment {
            Moment::Leave { status, .. } => _ = next.insert(entry.by, status),
            _ => *found = next.remove(&entry.by),
        }
    }
    statuses
}
