//! Chooses the objects that a call is given.

use fastrand::Rng;

use super::device::Capture;
use super::objects::{GRAPH, Id, Kind, NODE, Object, Objects, STREAM};
use crate::api::types::Stream;
use crate::fuzz::draft::SEEN;

/// What a program needs before a call can be written.
pub struct Lack(pub Kind);

/// Which thread a call is on, and what else may be running.
#[derive(Clone, Copy, Default)]
pub struct Situation {
    pub device: i32,
    /// How many the program uses.
    pub devices: i32,
    pub thread: Option<u32>,
    /// While two threads run at once, each keeps to the objects whose ids leave its remainder when halved.
    pub half: Option<usize>,
    pub is_gate_shut: bool,
}

impl Situation {
    pub fn may_use(&self, id: Id, object: &Object) -> bool {
        // That name would stand for more than one stream.
        let is_ambiguous = object.kind == STREAM
            && object.stream() == Stream::PER_THREAD
            && (self.thread.is_some() || self.devices > 1);
        !is_ambiguous && self.half.is_none_or(|half| id % 2 == half && object.is_owned)
    }
}

pub struct Chooser<'a> {
    pub objects: &'a Objects,
    pub random: &'a mut Rng,
    pub situation: Situation,
    /// Each is taken by the first argument that it suits.
    pub wishes: Vec<Id>,
    /// In the order of the arguments.
    pub chosen: Vec<Id>,
}

impl Chooser<'_> {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// `node` is the state of the kind of node that the call is for.
    pub fn handle(&mut self, kind: Kind, node: Option<&str>) -> Result<Id, Lack> {
        let objects = self.objects;
        let mut candidates = self.usable(kind);
        if let Some(wished) = self.take_wish(&candidates) {
            return Ok(wished);
        }
        if kind == STREAM {
            let is_standard = self.chance(20);
            self.prefer(&mut candidates, 60, |it| it.capture != Capture::None);
            candidates
                .retain(|&id| objects[id].is_owned != is_standard || objects[id].capture != Capture::None);
        }
        if let Some(graph) = self.graph() {
            match kind {
                NODE if self.chance(95) => candidates.retain(|&id| objects[id].graph == Some(graph)),
                _ if candidates.contains(&graph) && !self.chosen.contains(&graph) && self.chance(50) => {
                    candidates = vec![graph]
                }
                _ => {}
            }
        }
        // Such as a graph as its own child.
        if kind == GRAPH && self.chance(90) {
            candidates.retain(|id| !self.chosen.contains(id));
        }
        if let Some(node) = node.filter(|_| kind == NODE) {
            self.prefer(&mut candidates, 90, |it| it.is(node));
        }
        self.take_one(&candidates).ok_or(Lack(kind))
    }

    /// Some nodes of the graph that the call is about. The latest is the likeliest, so that graphs have long paths.
    pub fn nodes(&mut self, count: Option<usize>) -> Result<Vec<Id>, Lack> {
        let (objects, graph) = (self.objects, self.graph());
        let mut candidates = self.usable(NODE);
        if self.chance(97) {
            candidates.retain(|&id| objects[id].graph == graph && !self.chosen.contains(&id));
        }
        let wanted =
            count.unwrap_or_else(|| [0, 1, 1, 1, 1, 2, 2, 3][self.random.usize(..8)].min(candidates.len()));
        let mut nodes = Vec::new();
        for _ in 0..wanted {
            let node = self.take_one(&candidates).ok_or(Lack(NODE))?;
            candidates.retain(|&id| id != node);
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// Only a wish gets one that is unwritten.
    pub fn buffer(&mut self, suits: impl Fn(&Object) -> bool) -> Result<Id, Lack> {
        let objects = self.objects;
        let mut candidates = self.usable(Kind::Buffer);
        candidates.retain(|&id| suits(&objects[id]));
        if let Some(wished) = self.take_wish(&candidates) {
            return Ok(wished);
        }
        candidates.retain(|&id| objects[id].buffer.is_written && objects[id].name != SEEN);
        self.take_one(&candidates).ok_or(Lack(Kind::Buffer))
    }

    fn usable(&self, kind: Kind) -> Vec<Id> {
        self.objects.live(kind).filter(|&id| self.situation.may_use(id, &self.objects[id])).collect()
    }

    /// The one that the arguments so far are about.
    fn graph(&self) -> Option<Id> {
        self.chosen.iter().find_map(|&id| match self.objects[id].kind {
            GRAPH => Some(id),
            _ => self.objects[id].graph,
        })
    }

    fn prefer(&mut self, candidates: &mut Vec<Id>, percent: u32, is_better: impl Fn(&Object) -> bool) {
        if candidates.iter().any(|&id| is_better(&self.objects[id])) && self.chance(percent) {
            candidates.retain(|&id| is_better(&self.objects[id]));
        }
    }

    fn take_wish(&mut self, candidates: &[Id]) -> Option<Id> {
        let wished = self.wishes.remove(self.wishes.iter().position(|id| candidates.contains(id))?);
        self.chosen.push(wished);
        Some(wished)
    }

    fn take_one(&mut self, candidates: &[Id]) -> Option<Id> {
        let id = *if self.chance(35) { candidates.last() } else { self.random.choice(candidates) }?;
        self.chosen.push(id);
        Some(id)
    }
}
