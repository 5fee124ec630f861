//! Turns a launch of a graph into work in streams.
//!
//! The nodes are dealt into branches, each a chain. A branch is a stream that stands in for the launch's own, and an
//! edge from one branch to another is an event. The first branch is the launch's stream, and the others join it.

use std::collections::HashMap;
use std::rc::Rc;

use super::objects::{Details, Objects};
use crate::effects::Role;
use crate::effects::graph::{self, Executable, Order};
use crate::races::script::{Actor, Facts, Manner, Object, Stream, Touch, Work, WorkKind};

/// What a node does, each part with the site of the step that defined it.
#[derive(Clone)]
pub struct NodeWork(pub Rc<[(u32, WorkKind)]>);

impl NodeWork {
    /// The same work, in a node that another step defines.
    pub fn defined_at(&self, site: u32) -> Self {
        Self(self.0.iter().map(|(_, kind)| (site, kind.clone())).collect())
    }

    pub fn events(&self) -> impl Iterator<Item = Object> {
        self.0.iter().filter_map(|(_, kind)| match *kind {
            WorkKind::Record(event) | WorkKind::WaitForEvent(event) => Some(event),
            _ => None,
        })
    }
}

impl graph::Work for NodeWork {
    fn allocates_or_frees(&self) -> bool {
        let is_about_life = |touch: &Touch| matches!(touch.manner, Manner::Create | Manner::End);
        self.0.iter().any(|(_, kind)| matches!(kind, WorkKind::Command { touches, .. } if touches.iter().any(is_about_life)))
    }
}

/// Who launches a graph, where, and into which stream.
#[derive(Clone, Copy)]
pub struct Target {
    pub process: u32,
    pub actor: Actor,
    pub site: u32,
    pub stream: Object,
}

#[derive(Default)]
pub struct Launches {
    /// The stand-ins of each stream and thread. Each launch leaves them all joined, so the next can use them again.
    stand_ins: HashMap<(Object, Actor), StandIns>,
    /// Each launch gives a node's memory a new life, which is a buffer of its own. This has the first for each.
    first_lives: HashMap<Object, Object>,
    /// By the first.
    latest_lives: HashMap<Object, Object>,
}

#[derive(Default)]
struct StandIns {
    /// By branch.
    streams: Vec<Object>,
    /// By step.
    events: Vec<Object>,
}

/// The branch of each step. A step goes on from a dependency that is the last of its branch so far.
fn deal(order: &Order) -> Vec<usize> {
    let (mut branches, mut lasts) = (Vec::<usize>::new(), Vec::new());
    for (position, step) in order.steps.iter().enumerate() {
        let open =
            step.dependencies.iter().filter(|&&it| lasts[branches[it]] == it).map(|&it| branches[it]).min();
        match open {
            Some(branch) => lasts[branch] = position,
            None => lasts.push(position),
        }
        branches.push(open.unwrap_or(lasts.len() - 1));
    }
    branches
}

impl StandIns {
    fn provide(&mut self, objects: &mut Objects, trunk: Object, branches: usize, steps: usize) {
        let (name, stream) = (objects.facts[trunk].name.clone(), objects.facts[trunk].stream);
        let stream = stream.map(|it| Stream { role: Role::NonBlocking, trunk: Some(trunk), ..it });
        if self.streams.is_empty() {
            self.streams.push(trunk);
        }
        while self.streams.len() < branches {
            self.streams.push(objects.add(Facts { name: name.clone(), size: 0, stream }, Details::default()));
        }
        while self.events.len() < steps {
            self.events.push(objects.add(Facts::default(), Details::default()));
        }
    }
}

impl Launches {
    pub fn expand(
        &mut self,
        objects: &mut Objects,
        executable: &Executable<NodeWork>,
        target: Target,
    ) -> Vec<Work> {
        let (steps, branches) = (&executable.order.steps, deal(&executable.order));
        let mut stand_ins = self.stand_ins.remove(&(target.stream, target.actor)).unwrap_or_default();
        let count = branches.iter().max().map_or(0, |last| last + 1);
        stand_ins.provide(objects, target.stream, count, steps.len());
        let link = |branch: usize, kind| Work { site: target.site, stream: stand_ins.streams[branch], kind };
        let (mut work, mut joins) = (Vec::new(), Vec::new());
        for (position, (step, node)) in steps.iter().zip(executable.work()).enumerate() {
            let (branch, event) = (branches[position], stand_ins.events[position]);
            let is_elsewhere = |other: &&usize| branches[**other] != branch;
            let awaited = step.dependencies.iter().filter(is_elsewhere);
            work.extend(awaited.map(|&other| link(branch, WorkKind::WaitForEvent(stand_ins.events[other]))));
            for (site, kind) in node.iter().flat_map(|node| node.0.iter()) {
                work.push(Work {
                    site: *site,
                    ..link(branch, self.in_present_lives(objects, target.process, kind))
                });
            }
            let is_loose_end = step.dependents.is_empty() && branch != 0;
            if is_loose_end || step.dependents.iter().any(|other| is_elsewhere(&other)) {
                work.push(link(branch, WorkKind::Record(event)));
            }
            joins.extend(is_loose_end.then(|| link(0, WorkKind::WaitForEvent(event))));
        }
        self.stand_ins.insert((target.stream, target.actor), stand_ins);
        work.append(&mut joins);
        work
    }

    fn present_life(&self, buffer: Object) -> Option<Object> {
        self.latest_lives.get(self.first_lives.get(&buffer)?).copied()
    }

    /// An allocation begins a life. It ends the one before, in case the launch was to free that.
    fn in_present_lives(&mut self, objects: &mut Objects, process: u32, kind: &WorkKind) -> WorkKind {
        let mut kind = kind.clone();
        match &mut kind {
            WorkKind::Command { touches, .. }
                if let [Touch { object: first, manner: Manner::Create, .. }] = touches[..] =>
            {
                let previous = self.present_life(first);
                let life = previous.map_or(first, |_| objects.renew(process, first));
                self.first_lives.insert(life, first);
                self.latest_lives.insert(first, life);
                touches[0].object = life;
                touches.extend(previous.map(|previous| Touch::whole(previous, Manner::End)));
            }
            WorkKind::Command { touches, .. } => {
                touches
                    .iter_mut()
                    .for_each(|it| it.object = self.present_life(it.object).unwrap_or(it.object));
            }
            WorkKind::WaitForWord(word, _) => {
                word.buffer = self.present_life(word.buffer).unwrap_or(word.buffer)
            }
            _ => {}
        }
        kind
    }
}
