//! Stream capture: which streams belong to a capture, which nodes their work becomes, and what spoils it.

use std::collections::HashSet;

use super::graph::{Content, GraphId, Graphs, NodeId, Work};
use super::role::Role;
use crate::api::constants::{capture_mode, dependency_update};
use crate::api::{Backend, Status};

type Result<T = ()> = std::result::Result<T, Status>;

pub const GLOBAL: i32 = capture_mode::GLOBAL.value(Backend::Cpu) as i32;
const RELAXED: i32 = capture_mode::RELAXED.value(Backend::Cpu) as i32;
const SET_DEPENDENCIES: u32 = dependency_update::SET_CAPTURE_DEPENDENCIES.value(Backend::Cpu);

/// What these rules know of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamFacts {
    /// Tells it from every other stream.
    pub identity: usize,
    pub device: usize,
    pub role: Role,
}

/// The captures that have begun and not ended.
#[derive(Default)]
pub struct Captures {
    open: Vec<Capture>,
    begun: usize,
}

struct Capture {
    serial: usize,
    mode: i32,
    thread: usize,
    is_spoiled: bool,
    graph: GraphId,
    /// Whether the capture has made that, and so destroys it if it fails.
    owns_graph: bool,
    /// The stream that began it comes first.
    members: Vec<Member>,
}

struct Member {
    stream: StreamFacts,
    /// The nodes that its next work depends on, each once.
    follows: Vec<NodeId>,
    followed: HashSet<NodeId>,
}

/// A stream's place in a capture, which an event that is recorded there keeps.
#[derive(Clone)]
pub struct Position {
    pub serial: usize,
    pub graph: GraphId,
    pub follows: Vec<NodeId>,
}

pub enum State {
    None,
    Active(Position),
    Spoiled,
}

impl Capture {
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

    /// Whether something goes on from the latest work of each stream.
    fn is_joined<W: Work>(&self, graphs: &Graphs<W>) -> bool {
        let is_last = |node: &NodeId| {
            graphs.content(*node).is_ok()
                && graphs.get(self.graph).is_ok_and(|it| it.edges.is_leaf(node.index))
        };
        let mut latest = self.members.iter().flat_map(|member| &member.follows);
        latest.all(|node| self.members[0].followed.contains(node) || !is_last(node))
    }

    fn position(&self, member: usize) -> Position {
        Position { serial: self.serial, graph: self.graph, follows: self.members[member].follows.clone() }
    }
}

impl Member {
    fn new(stream: StreamFacts, nodes: &[NodeId]) -> Self {
        let mut member = Self { stream, follows: Vec::new(), followed: HashSet::new() };
        member.follow(nodes);
        member
    }

    fn follow(&mut self, nodes: &[NodeId]) {
        self.follows.extend(nodes.iter().filter(|&&node| self.followed.insert(node)));
    }
}

impl Captures {
    pub fn are_none(&self) -> bool {
        self.open.is_empty()
    }

    /// `into` is a graph of the caller's, and the nodes there that the first work depends on.
    pub fn begin<W: Work>(
        &mut self,
        graphs: &mut Graphs<W>,
        stream: StreamFacts,
        into: Option<(GraphId, &[NodeId])>,
        mode: i32,
        thread: usize,
    ) -> Result {
        if !(GLOBAL..=RELAXED).contains(&mode) {
            return Err(Status::INVALID_VALUE);
        }
        if stream.role == Role::Default {
            return Err(Status::STREAM_CAPTURE_UNSUPPORTED);
        }
        if self.holds(stream) {
            return Err(Status::ILLEGAL_STATE);
        }
        let (graph, first) = into.unwrap_or_else(|| (graphs.create(), &[]));
        graphs.indices_in(graph, first)?;
        self.begun += 1;
        self.open.push(Capture {
            serial: self.begun,
            mode,
            thread,
            is_spoiled: false,
            graph,
            owns_graph: into.is_none(),
            members: vec![Member::new(stream, first)],
        });
        Ok(())
    }

    pub fn end<W: Work>(
        &mut self,
        graphs: &mut Graphs<W>,
        stream: StreamFacts,
        thread: usize,
    ) -> Result<GraphId> {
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
            (!capture.is_joined(graphs)).then_some(Status::STREAM_CAPTURE_UNJOINED)
        };
        if refusal.is_some() && capture.owns_graph {
            graphs.destroy(capture.graph)?;
        }
        refusal.map_or(Ok(capture.graph), Err)
    }

    /// For a stream that is destroyed. A capture that began there ends with no graph. Any other goes on without it.
    pub fn abandon<W: Work>(&mut self, graphs: &mut Graphs<W>, stream: StreamFacts) -> Result {
        let place = self.open.iter().enumerate().find_map(|(index, it)| Some((index, it.member(stream)?)));
        match place {
            None => {}
            Some((index, 0)) => {
                let capture = self.open.remove(index);
                if capture.owns_graph {
                    graphs.destroy(capture.graph)?;
                }
            }
            // Its latest work must still be joined, and no other stream has this identity.
            Some((index, member)) => {
                let stream = &mut self.open[index].members[member].stream;
                *stream = StreamFacts { role: Role::NonBlocking, ..*stream };
            }
        }
        Ok(())
    }

    /// Whether that position's capture is still open.
    pub fn has(&self, position: &Position) -> bool {
        self.open.iter().any(|capture| capture.serial == position.serial)
    }

    /// Whether that position's capture is still open, and may yet give a graph.
    pub fn has_unspoiled(&self, position: &Position) -> bool {
        self.open.iter().any(|capture| capture.serial == position.serial && !capture.is_spoiled)
    }

    pub fn is_filling(&self, graph: GraphId) -> bool {
        self.open.iter().any(|capture| capture.graph == graph)
    }

    pub fn holds(&self, stream: StreamFacts) -> bool {
        self.open.iter().any(|capture| capture.member(stream).is_some())
    }

    pub fn state(&self, stream: StreamFacts) -> Result<State> {
        if self.open.iter().any(|capture| capture.is_implied_by(stream)) {
            return Err(Status::STREAM_CAPTURE_IMPLICIT);
        }
        Ok(match self.open.iter().find_map(|capture| Some((capture, capture.member(stream)?))) {
            None => State::None,
            Some((capture, _)) if capture.is_spoiled => State::Spoiled,
            Some((capture, member)) => State::Active(capture.position(member)),
        })
    }

    /// The graph that takes the stream's work, if it is being captured.
    pub fn graph_of(&mut self, stream: StreamFacts) -> Result<Option<GraphId>> {
        Ok(self.taking(stream)?.map(|(capture, _)| capture.graph))
    }

    /// Makes a node of the next work of a stream that is being captured.
    pub fn add<W: Work>(&mut self, graphs: &mut Graphs<W>, stream: StreamFacts, work: W) -> Result<NodeId> {
        let (capture, member) = self.taking(stream)?.ok_or(Status::ILLEGAL_STATE)?;
        let node = graphs.add_node(capture.graph, &capture.members[member].follows, Content::Work(work))?;
        capture.members[member] = Member::new(stream, &[node]);
        Ok(node)
    }

    /// Adds to the nodes that a stream's next work depends on, or replaces them.
    pub fn direct<W: Work>(
        &mut self,
        graphs: &Graphs<W>,
        stream: StreamFacts,
        nodes: &[NodeId],
        flags: u32,
    ) -> Result {
        if flags > SET_DEPENDENCIES {
            return Err(Status::INVALID_VALUE);
        }
        let (capture, member) = self.taking(stream)?.ok_or(Status::ILLEGAL_STATE)?;
        graphs.indices_in(capture.graph, nodes)?;
        match flags {
            SET_DEPENDENCIES => capture.members[member] = Member::new(stream, nodes),
            _ => capture.members[member].follow(nodes),
        }
        Ok(())
    }

    pub fn position(&mut self, stream: StreamFacts) -> Result<Option<Position>> {
        Ok(self.taking(stream)?.map(|(capture, member)| capture.position(member)))
    }

    /// Makes a stream wait for a captured event, which pulls it into that capture.
    pub fn join(&mut self, stream: StreamFacts, position: &Position) -> Result {
        let is_wanted = |capture: &Capture| capture.serial == position.serial;
        if self.taking(stream)?.is_some_and(|(own, _)| !is_wanted(own)) {
            return self
                .spoil(|it| is_wanted(it) || it.member(stream).is_some(), Status::STREAM_CAPTURE_MERGE);
        }
        if stream.role == Role::Default {
            self.spoil(is_wanted, Status::STREAM_CAPTURE_IMPLICIT)?;
        }
        let capture =
            self.open.iter_mut().find(|it| is_wanted(it) && !it.is_spoiled).ok_or(Status::INVALID_VALUE)?;
        match capture.member(stream) {
            Some(member) => capture.members[member].follow(&position.follows),
            None => capture.members.push(Member::new(stream, &position.follows)),
        }
        Ok(())
    }

    /// For a call that allocates, frees or waits. A mode may forbid that, whichever stream it is about.
    pub fn permit_unsafe_call(&mut self, thread: usize, own_mode: i32) -> Result {
        let forbids = |capture: &Capture| match capture.thread == thread {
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
    fn spoil(&mut self, affected: impl Fn(&Capture) -> bool, status: Status) -> Result {
        let mut outcome = Ok(());
        for capture in self.open.iter_mut().filter(|capture| affected(capture)) {
            capture.is_spoiled = true;
            outcome = Err(status);
        }
        outcome
    }

    /// The capture that takes a stream's work, and the stream's index in it.
    fn taking(&mut self, stream: StreamFacts) -> Result<Option<(&mut Capture, usize)>> {
        self.spoil(|capture| capture.is_implied_by(stream), Status::STREAM_CAPTURE_IMPLICIT)?;
        match self.open.iter_mut().find_map(|capture| capture.member(stream).map(|index| (capture, index))) {
            Some((capture, _)) if capture.is_spoiled => Err(Status::STREAM_CAPTURE_INVALIDATED),
            found => Ok(found),
        }
    }
}
