//! Goes through a script, and builds the order that its steps and their work keep in every run.

mod events;
mod streams;
mod totals;
mod waits;
mod words;

use std::collections::HashMap;

use super::order::{Clocks, Lane, Node, Order};
use super::script::{
    Actor, Awaited, Condition, Deed, Line, Object, Script, Source, Ticket, Touch, Word, Work, WorkKind,
};
use crate::api::Function;
use crate::program::NamedCalls;
use streams::Streams;
use totals::Totals;
pub use waits::Limits;
use waits::Waits;
use words::WordWait;

/// Where and when something was done.
#[derive(Clone, Copy)]
pub struct Doer {
    pub node: Node,
    /// The thread's step that did it or queued it.
    pub step: Node,
    pub thread: Actor,
    /// If it was queued.
    pub stream: Option<Object>,
    /// If it is a node of a graph.
    pub in_graph: Option<InGraph>,
}

/// The sites of the step that defined a node, and of the launch.
#[derive(Clone, Copy)]
pub struct InGraph {
    pub definition: u32,
    pub launch: u32,
}

pub struct Access<'a> {
    pub touch: &'a Touch,
    pub doer: Doer,
    pub site: u32,
    pub is_kernel: bool,
}

/// A stream starts to wait for a word.
pub struct Watch {
    pub word: Word,
    pub node: Node,
    pub site: u32,
}

/// Queued work that waits for something besides other work.
pub struct Hold {
    pub node: Node,
    pub site: u32,
    pub until: Until,
}

pub enum Until {
    Released(Ticket),
    /// The open node of a wait for a word.
    Written(Node),
}

impl Hold {
    fn is_over(&self, order: &Order, totals: &Totals) -> bool {
        match self.until {
            Until::Released(it) => totals.added(Source::Gate(it.process, it.gate)) >= it.release.into(),
            Until::Written(end) => order.is_settled(end),
        }
    }
}

/// The step that a thread entered and never left, with what that waits for.
pub type Stuck = (u32, Vec<Node>);

/// What one reading of a script comes to.
pub struct Replayed<'a> {
    pub order: Order<'a>,
    pub accesses: Vec<Access<'a>>,
    pub watches: Vec<Watch>,
    /// By actor.
    pub stuck: Vec<Option<Stuck>>,
    /// Those that nothing ended.
    pub holds: Vec<Hold>,
    /// Those for another reading, if this one found too much order.
    pub tighter_limits: Option<Limits>,
}

#[derive(Default)]
struct Thread {
    /// What its next node follows, besides its last.
    awaited: Vec<Node>,
    /// The site that it has entered and not left.
    inside: Option<u32>,
    started_by: Option<Node>,
    ready: Option<Node>,
    latest_work: Option<Node>,
    /// Each call that `wait_inside` could find it in, with its op and its function.
    calls: Vec<(Node, u32, Option<Function>)>,
    /// For each `when` that it is in, its nodes before and after the look at the condition.
    branches: Vec<(Node, Node)>,
    /// The work that it is the callback of.
    callback: Option<Doer>,
}

struct Replay<'a> {
    script: &'a Script<'a>,
    order: Order<'a>,
    /// By actor. An actor's number is also that of its lane.
    threads: Vec<Thread>,
    streams: Streams,
    waits: Waits,
    /// By number: the start of each in its stream, and the open node that ends it.
    callbacks: HashMap<usize, (Doer, Node)>,
    accesses: Vec<Access<'a>>,
    watches: Vec<Watch>,
    holds: Vec<Hold>,
}

pub fn replay<'a>(script: &'a Script, clocks: &'a mut Clocks, limits: Limits) -> Replayed<'a> {
    let mut order = Order::new(clocks);
    script.actors.iter().for_each(|_| _ = order.new_lane());
    let mut replay = Replay {
        script,
        order,
        threads: script.actors.iter().map(|_| Thread::default()).collect(),
        streams: Streams::default(),
        waits: Waits::new(script, limits),
        callbacks: HashMap::new(),
        accesses: Vec::new(),
        watches: Vec::new(),
        holds: Vec::new(),
    };
    for (number, line) in script.lines.iter().enumerate() {
        replay.take(number, line);
        replay.waits.words.catch_up(&mut replay.order);
    }
    replay.holds.retain(|hold| !hold.is_over(&replay.order, &replay.waits.totals));
    replay.order.nodes().for_each(|node| replay.force(node));
    let Replay { mut order, threads, waits, accesses, watches, holds, .. } = replay;
    let stuck = threads.into_iter().map(|thread| Some((thread.inside?, thread.awaited))).collect();
    Replayed { tighter_limits: waits.tighter_limits(&mut order), order, accesses, watches, stuck, holds }
}

impl<'a> Replay<'a> {
    fn take(&mut self, number: usize, &Line { actor, site, ref deed }: &'a Line) {
        match deed {
            Deed::Enter => {
                let (node, at) = (self.advance(actor), self.script.site(site));
                let thread = &mut self.threads[actor];
                thread.inside = thread.callback.is_none().then_some(site);
                thread.calls.extend(at.is_under_stall().then_some((node, at.op, at.function)));
            }
            Deed::Leave => _ = self.advance(actor),
            Deed::Await(awaited) => {
                let nodes = self.awaited(number, site, actor, awaited);
                self.threads[actor].awaited.extend(nodes);
            }
            Deed::Touch(touch) => {
                let doer = self.doer(actor);
                self.access(Access { touch, doer, site, is_kernel: false });
            }
            Deed::Queue(work) => self.queue(number, actor, work),
            &Deed::Post(source, amount) => {
                let node = self.now(actor);
                self.waits.post(&mut self.order, source, node, amount);
            }
            Deed::Start(started) => {
                let node = self.now(actor);
                for &other in started {
                    self.threads[other] =
                        Thread { awaited: vec![node], started_by: Some(node), ..Thread::default() };
                }
            }
            Deed::Ready => self.threads[actor].ready = Some(self.now(actor)),
            Deed::BeginCallback(callback) => {
                let (start, _) = self.callbacks[callback];
                self.threads[actor] =
                    Thread { awaited: vec![start.node], callback: Some(start), ..Thread::default() };
                self.advance(actor);
            }
            Deed::EndCallback(callback) => {
                let last = self.now(actor);
                self.order.offer(self.callbacks[callback].1, last);
            }
            Deed::EnterBranch => {
                let around = (self.now(actor), self.advance(actor));
                self.threads[actor].branches.push(around);
            }
            Deed::LeaveBranch { has_noted } => {
                let node = self.advance(actor);
                if let Some((before, after)) = self.threads[actor].branches.pop().filter(|_| !has_noted) {
                    self.order.forget(node, before, after);
                }
            }
        }
    }

    /// Gives a thread a new node.
    fn advance(&mut self, actor: Actor) -> Node {
        let thread = &mut self.threads[actor];
        thread.inside = None;
        let node = self.order.add(Lane(actor), thread.awaited.drain(..));
        self.force(node);
        node
    }

    fn now(&mut self, actor: Actor) -> Node {
        self.order.latest(Lane(actor)).unwrap_or_else(|| self.advance(actor))
    }

    fn doer(&mut self, actor: Actor) -> Doer {
        let node = self.now(actor);
        let own = Doer { node, step: node, thread: actor, stream: None, in_graph: None };
        self.threads[actor].callback.map_or(own, |queued| Doer { node, ..queued })
    }

    /// Settles a node that the run is known to have reached. A wait that nothing known has ended gives no order.
    fn force(&mut self, node: Node) {
        let mut pending = vec![node];
        while let Some(&node) = pending.last() {
            if self.order.is_settled(node) {
                pending.pop();
            } else if let Some(input) = self.order.take_unsettled_input(node) {
                pending.push(input);
            } else {
                self.order.settle(node);
                self.waits.words.catch_up(&mut self.order);
            }
        }
    }

    fn access(&mut self, access: Access<'a>) {
        self.waits.words.touch(&mut self.order, access.touch, access.doer.node);
        self.accesses.push(access);
    }

    fn queue(&mut self, line: usize, actor: Actor, &Work { site, stream, ref kind }: &'a Work) {
        let (by, order) = (self.doer(actor), &mut self.order);
        let awaited = match *kind {
            WorkKind::Command { .. } | WorkKind::Record(_) => None,
            WorkKind::WaitForEvent(event) => Some(self.waits.for_event(order, line, event, by.node)),
            WorkKind::WaitAtGate(ticket) => Some(self.waits.at_gate(order, line, ticket, by.node)),
            WorkKind::WaitForWord(..) | WorkKind::Callback(_) => Some(self.waits.open(order, line)),
        };
        let (start, end) = self.streams.queue(order, (stream, self.script.stream(stream)), by.node, awaited);
        self.threads[actor].latest_work = Some(end);
        let launch = self.script.lines[line].site;
        let in_graph = (launch != site).then_some(InGraph { definition: site, launch });
        let doer = Doer { node: start, stream: Some(stream), in_graph, ..by };
        match (kind, awaited) {
            (&WorkKind::Command { ref touches, is_kernel }, _) => {
                touches.iter().for_each(|touch| self.access(Access { touch, doer, site, is_kernel }));
            }
            (&WorkKind::Record(event), _) => self.waits.events.record(order, event, by.node, end),
            (&WorkKind::WaitAtGate(ticket), _) => {
                self.holds.push(Hold { node: end, site, until: Until::Released(ticket) })
            }
            (&WorkKind::WaitForWord(word, test), Some(open)) => {
                self.waits.for_word(order, line, WordWait { word, test, start, end: open });
                self.watches.push(Watch { word, node: start, site });
                self.holds.push(Hold { node: end, site, until: Until::Written(open) });
            }
            (&WorkKind::Callback(number), Some(open)) => _ = self.callbacks.insert(number, (doer, open)),
            _ => {}
        }
    }

    fn awaited(&mut self, line: usize, site: u32, actor: Actor, awaited: &Awaited) -> Vec<Node> {
        let Doer { node, step, .. } = self.doer(actor);
        let (order, threads) = (&mut self.order, &self.threads);
        match *awaited {
            Awaited::Stream(stream) => {
                self.streams.in_stream(order, (stream, self.script.stream(stream)), node)
            }
            Awaited::Device(home) => self.streams.on_device(order, home, node),
            Awaited::Event(event) => vec![self.waits.for_event(order, line, event, node)],
            Awaited::Queued => Vec::from_iter(threads[actor].latest_work),
            Awaited::Condition(ref condition) => vec![self.waits.for_condition(order, line, condition, node)],
            Awaited::Gate(ticket) => {
                self.holds.push(Hold { node, site, until: Until::Released(ticket) });
                vec![self.waits.at_gate(order, line, ticket, step)]
            }
            Awaited::Barrier { arrivals, parties } => {
                let opening =
                    Condition::reaches(arrivals, self.waits.totals.opening(order, arrivals, parties, node));
                vec![self.waits.for_condition(order, line, &opening, node)]
            }
            Awaited::Ready(ref members) => {
                members.iter().filter_map(|&member| threads[member].ready).collect()
            }
            Awaited::Ended(ref others) => {
                // A join that may come before the start finds nothing to wait for. A process ends with all its threads.
                let process = |actor: Actor| self.script.actors[actor].process;
                let has_started = |&&other: &&Actor| {
                    process(other) != process(actor)
                        || threads[other].started_by.is_some_and(|start| order.precedes(start, node))
                };
                others.iter().filter(has_started).filter_map(|&other| order.latest(Lane(other))).collect()
            }
            Awaited::Inside(ref others, ref named) => others
                .iter()
                .filter_map(|&other| threads[other].first_call_not_left(order, named.as_ref(), node))
                .collect(),
        }
    }
}

impl Thread {
    /// The earliest call that a step of another thread could find this one in.
    fn first_call_not_left(&self, order: &Order, named: Option<&NamedCalls>, step: Node) -> Option<Node> {
        let left = self.calls.partition_point(|&(call, ..)| order.is_passed(call, step));
        let counts = |op, function| named.is_none_or(|named| named.include(op, function));
        self.calls[left..].iter().find(|&&(_, op, function)| counts(op, function)).map(|&(call, ..)| call)
    }
}
